"""Which layout a table has, and which columns play which part. Each function returns the settings that it chose."""

import shlex
from typing import Any

import numpy as np

from rulekit.base.errors import UsageError
from rulekit.base.notices import note
from rulekit.base.spec import DataOptions
from rulekit.data import roles
from rulekit.data.numbers import numeric
from rulekit.data.shapes import SAMPLE_CELLS, SAMPLE_ROWS, Shape, runs_of_ids
from rulekit.data.tables import Column, Table, yes_or_no
from rulekit.data.texts import matching, numpy_of

Settings = dict[str, Any]

WRITTEN_LIST = r"(?s).*[^\d][,;|].*|.*[,;|][^\d].*|.*[;|].*|.*,.*,.*"


def settle_table(table: Table, options: DataOptions, has_columns: bool) -> Settings:
    """For the first piece of an input whose columns have names."""
    dropped = {table.position(name, "--drop") for name in options.drop}
    columns = [at for at in range(len(table.names)) if at not in dropped]
    layout = options.layout or _implied_layout(table, columns, options) or _layout(table, columns, has_columns)
    if layout == "long":
        return {"layout": layout, **_long_columns(table, columns, options)}
    if layout == "basket":
        return {"layout": layout, **_basket_columns(table, columns, options)}
    binned = {table.position(name, "--bins") for name in options.bins}
    ids = [table.names[at] for at in _id_columns(table, columns, layout) if at not in binned]
    for name in ids:
        note(f'Left out column "{name}", which only tells the rows apart or is empty.')
    return {"layout": layout, "drop": (*options.drop, *ids)} if ids else {"layout": layout}


def _implied_layout(table: Table, columns: list[int], options: DataOptions) -> str | None:
    if options.item_column and _holds_baskets(table, table.position(options.item_column, "--item-column")):
        # Or else they are product names with commas in them.
        if options.basket_column:
            ids = table.column(table.position(options.basket_column, "--basket-column"))
            return "basket" if _is_unique(ids) else "long"
        is_typed = table.holds_lists(table.position(options.item_column, "--item-column"))
        return "basket" if is_typed or not _basket_candidates(table, columns) else "long"
    if options.basket_column or options.item_column:
        return "long"
    return "table" if options.bins or options.domains is not None else None


def _layout(table: Table, columns: list[int], has_columns: bool) -> str:
    if any(map(table.holds_lists, columns)):
        return "basket"
    ids = _id_columns(table, columns, "onehot")
    yes_no = table.yes_no_columns()
    others = [at for at in columns if at not in ids and not yes_no[at]]
    if not others and len(columns) > len(ids):
        return "table" if _has_x_and_y(table, columns) else "onehot"
    if _has_item_slots(table):
        return "basket"
    basket, items = _basket_candidates(table, others), roles.best_named(table.names, others, roles.ITEM_NAMES)
    if not basket and any(roles.names_a_list(table.names[at]) and _holds_baskets(table, at) for at in others):
        return "basket"
    if basket and (items or len(_possible_items(table, columns, basket[0])) == 1):
        return "long"
    has_record_ids = bool(ids) and not items
    if len(columns) == 2 and len(items) == 1 and not ids:
        basket = [at for at in _possible_items(table, others, items[0]) if not _is_unique(table.column(at))]
    may_be_long = len(others) > 1 and not has_columns
    is_like_long = may_be_long and (runs_of_ids(table.column(others[0])) or _holds_pairs(table, columns))
    if not has_record_ids and (basket or is_like_long):
        name = shlex.quote(table.names[(basket or others)[0]])
        long = f"one row for each item of a basket (--basket-column {name} --item-column COLUMN)"
        raise two_readings(table.source, long, "one record a row (--layout table)")
    if others and (len(columns) - len(ids) >= 5 * len(others) or _holds_quantities(table, others)):
        column = table.column(others[0])
        odd = f'column "{table.names[others[0]]}" holds "{column.first(~yes_or_no(column.texts))[1]:.40}"'
        onehot = f"one column an item (--layout onehot, perhaps with --drop or --missing, since {odd})"
        raise two_readings(table.source, onehot, "one record a row (--layout table)")
    return "table"


def _id_columns(table: Table, columns: list[int], layout: str) -> list[int]:
    """Columns that number the rows, and empty ones without a name."""

    def is_id(at: int) -> bool:
        name = table.names[at]
        is_unnamed = name == f"column {at + 1}"
        if not (is_unnamed or roles.names_an_id(name) or (layout == "onehot" and at == 0)) or table.holds_lists(at):
            return False
        column = table.column(at)
        if is_unnamed and column.distinct == 0:
            return True
        if roles.names_an_id(name):
            return _is_unique(column) and (len(table) > 2 or layout == "onehot")
        return layout == "onehot" and at == 0 and _is_unique(column) and _are_labels(column, len(columns))

    return list(filter(is_id, columns)) if len(table) and len(columns) > 1 else []


def _are_labels(column: Column, width: int) -> bool:
    """Names or serial numbers beside one-hot columns, and not a measurement."""
    if width < 3 or yes_or_no(column.texts).all():
        return False
    if not numeric(column.texts)[1:].all():
        return True
    serials = column.texts[1:]
    return bool(matching(serials, r"\d{1,18}").all() and (np.diff(numpy_of(serials.cast("int64"), np.int64)) > 0).all())


def _basket_candidates(table: Table, columns: list[int]) -> list[int]:
    """The best-named of the columns of ids that repeat. A few repeats count only where the name is that of an order."""
    for pattern, most in zip(roles.BASKET_NAMES, (1, 0.9, 0.9), strict=True):
        fitting = roles.best_named(table.names, columns, [pattern])
        named = [(at, table.column(at)) for at in fitting if not table.holds_lists(at)]
        if found := [at for at, ids in named if 0 < ids.distinct < most * len(ids.codes)]:
            return found
    return []


def _possible_items(table: Table, columns: list[int], basket: int) -> list[int]:
    others = [at for at in columns if at != basket]
    return [at for at in others if not roles.names_an_amount_or_time(table.names[at])]


def _long_columns(table: Table, columns: list[int], options: DataOptions) -> Settings:
    basket = table.position(options.basket_column, "--basket-column") if options.basket_column else None
    item = table.position(options.item_column, "--item-column") if options.item_column else None
    if basket is None:
        free = [at for at in columns if at != item]
        found = _basket_candidates(table, free) or roles.best_named(table.names, free, roles.BASKET_NAMES)
        if not found and len(columns) == 2:
            found = [at for at in free if not roles.names_an_item(table.names[at])][:1]
        basket = _the_one(table, found or free, "--basket-column", "basket ids")
    if item is None:
        free = _possible_items(table, columns, basket)
        item = _the_one(table, roles.best_named(table.names, free, roles.ITEM_NAMES) or free, "--item-column", "items")
    if basket == item:
        raise UsageError("--basket-column and --item-column must be two columns.")
    return {"basket_column": table.names[basket], "item_column": table.names[item]}


def _basket_columns(table: Table, columns: list[int], options: DataOptions) -> Settings:
    """The column that holds each row's list, else the columns that hold no items."""
    if options.item_column:
        return {}
    if slots := roles.numbered(table.names):
        before = [table.names[at] for at in columns if at < slots[0]]
    else:
        ids = _id_columns(table, columns, "basket")
        before, others = [table.names[at] for at in ids], [at for at in columns if at not in ids]
        lists = list(filter(table.holds_lists, others)) or [
            at
            for at in others
            if (len(others) == 1 or roles.names_a_list(table.names[at])) and _holds_baskets(table, at)
        ]
        if lists:
            return {"item_column": table.names[_the_one(table, lists, "--item-column", "baskets")]}
    return {"drop": (*options.drop, *before)} if before else {}


def _has_item_slots(table: Table) -> bool:
    """Columns such as `Item 1`, `Item 2` that hold a basket's items in turn."""
    slots = roles.numbered(table.names)
    if slots is None:
        return False
    shape = Shape(*_sample(table).cells(range(slots[0])))
    is_like_baskets = roles.names_an_item(slots[1]) or shape.crosses_columns() or shape.is_padded()
    return is_like_baskets and not shape.repeats_within_rows()


def _has_x_and_y(table: Table, columns: list[int]) -> bool:
    """Either may mean yes, but a file with both has them as values."""
    sample = _sample(table)
    return all(any(matching(sample.column(at).texts, mark).any() for at in columns[:50]) for mark in "xy")


def _holds_pairs(table: Table, columns: list[int]) -> bool:
    """Two columns whose values repeat though the rows hardly do. Read as records, they would give next to no rules."""
    if len(columns) != 2:
        return False
    first, second = map(table.column, columns)
    if any(
        side.distinct > 0.75 * len(table) or matching(side.texts, r"-?\d*[.,]\d+").any() for side in (first, second)
    ):
        return False
    pairs = first.codes.astype(np.int64) * len(second.texts) + second.codes
    return len(np.unique(pairs)) >= 0.99 * len(table)


def _holds_baskets(table: Table, column: int) -> bool:
    if table.holds_lists(column):
        return True
    cells = _sample(table).column(column)
    return 2 * int(matching(cells.texts, WRITTEN_LIST)[cells.codes].sum()) >= max(len(cells.codes), 1)


def _holds_quantities(table: Table, columns: list[int]) -> bool:
    """Whole numbers, most of them zero or missing."""
    if len(table.names) < 3:
        return False
    sample, nothing = _sample(table), 0
    for at in columns[:50]:
        cells = sample.column(at)
        if not matching(cells.texts, r"\d*(\.0)?").all():
            return False
        nothing += int(matching(cells.texts, r"0?(\.0)?")[cells.codes].sum())
    return 2 * nothing > len(sample) * len(columns[:50])


def _sample(table: Table) -> Table:
    return table.take(np.arange(min(len(table), SAMPLE_ROWS, SAMPLE_CELLS // len(table.names) + 50)))


def _is_unique(column: Column) -> bool:
    return column.distinct == int(np.count_nonzero(column.codes)) >= len(column.codes) - 1


def _the_one(table: Table, columns: list[int], option: str, what: str) -> int:
    if len(columns) != 1:
        names = ", ".join(table.names[at] for at in (columns or range(len(table.names)))[:30])
        raise UsageError(f"{table.source}: Which column holds the {what}? Give {option} with one of: {names}.")
    return columns[0]


def two_readings(source: object, one: str, other: str) -> UsageError:
    return UsageError(f"{source}: This could be {one}, or {other}. Say which.")
