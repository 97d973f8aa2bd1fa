"""Which layout an input has, and which columns play which part. Each function returns the settings that it chose."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rulekit.base.errors import UsageError
from rulekit.base.notices import note
from rulekit.base.spec import DataOptions
from rulekit.data import roles
from rulekit.data.grid import Grid
from rulekit.data.headers import basket_header, find_start, is_header, sample_of, shape_below
from rulekit.data.shapes import SAMPLE_CELLS, SAMPLE_ROWS, Shape, runs_of_ids
from rulekit.data.tables import Column, GridTable, Table, column_names, yes_or_no
from rulekit.data.texts import matching

Settings = dict[str, Any]

_BASKET: Settings = {"layout": "basket"}
_HOLDS_A_LIST = r"(?s).*[^\d][,;|].*|.*[,;|][^\d].*|.*[;|].*|.*,.*,.*"


def settle_grid(grid: Grid, options: DataOptions, expected: Sequence[str]) -> Settings:
    """For the first piece of a file, which may or may not have a header."""
    sample, chosen = sample_of(grid), {}
    if not options.columns and options.layout != "basket" and not _has_named_header(sample, expected):
        chosen = _without_header(sample, options, bool(expected)) or {}
        options = replace(options, **chosen)
    start, header = find_start(sample, options, expected)
    if header is None:
        return chosen
    body = GridTable.of(grid.take(slice(start, None)), column_names(header), options.missing)
    return chosen | settle_table(body, options)


def _has_named_header(sample: Grid, expected: Sequence[str]) -> bool:
    return any(name in sample.row(sample.find_header(*expected)) for name in expected)


def _without_header(sample: Grid, options: DataOptions, needs_names: bool) -> Settings | None:
    """None if the file is a table with a header."""
    row, whole = sample.find_header(), shape_below(sample, -1)
    headed = is_header(sample, row)
    if options.layout is not None or needs_names:
        if headed or (options.layout != "long" and not _is_data(sample, row)):
            return None
        if options.layout == "long" and sample.width == 2 and not needs_names:
            return {"columns": ("basket", "item")}
        raise sample.error("This row is data, not a header. Name the columns with --columns a,b,c.", row)
    if (wide := basket_header(sample)) is not None:
        return _BASKET if len(sample.row(wide)) < sample.width else None
    if sample.width == 1:
        if matching(sample.dictionary, _HOLDS_A_LIST)[whole.filled.codes].mean() < 0.5:
            return _BASKET
        return None if roles.names_a_list(sample.row(0)[0]) else {"columns": ("items",), "item_column": "items"}
    if headed and not (sample.separator == " " and whole.is_number[whole.filled.codes].all()):
        return _under_possible_header(sample, row)
    body = shape_below(sample, row - 1)
    if body.is_ragged() or body.is_padded():
        return _BASKET
    if sample.width == 2 and runs_of_ids(Column.of(sample.dictionary, sample.codes(0)[row:])):
        raise _two_readings(sample.source, "(basket, item) pairs (--layout long)", "baskets (--layout basket)")
    if body.repeats_within_rows() or body.has_measurements():
        table = "a table without a header (name its columns with --columns a,b,c)"
        raise _two_readings(sample.source, table, "baskets of one size (--layout basket)")
    return _BASKET


def _is_data(sample: Grid, row: int) -> bool:
    """Most of the row's cells occur again in their own columns."""
    body, cells = sample.take(slice(row + 1, None)), sample.cells[row][:100]
    again = [code in body.codes(column) for column, code in enumerate(cells) if code]
    return len(body) > 2 and sum(again) * 2 > len(again)


def _under_possible_header(sample: Grid, row: int) -> Settings | None:
    """The first full row shares nothing with the rest, as a header would, or a basket of rare items."""
    body, header = shape_below(sample, row), sample.row(row)
    too_long = np.count_nonzero(body.filled.sizes > len(header))
    has_known_names = any(roles.names_an_id(name) or roles.names_an_item(name) for name in header)
    like_baskets = body.crosses_columns() and not body.repeats_within_rows()
    if has_known_names or len(body.cells) == 0:
        return None if has_known_names else _BASKET
    if body.is_ragged() and (too_long or like_baskets or len(body.cells) < 5 or not body.has_measurements()):
        return _BASKET
    if body.is_padded() and body.filled.sizes.max() > np.count_nonzero(sample.cells[row]):
        return _BASKET
    if like_baskets:
        raise _two_readings(sample.source, "a table with a header (--layout table)", "baskets (--layout basket)")
    return None


def settle_table(table: Table, options: DataOptions) -> Settings:
    """For the first piece of an input whose columns have names."""
    dropped = {table.position(name, "--drop") for name in options.drop}
    columns = [at for at in range(len(table.names)) if at not in dropped]
    layout = options.layout or _implied_layout(table, options) or _layout(table, columns)
    if layout == "long":
        return {"layout": layout, **_long_columns(table, columns, options)}
    if layout == "basket":
        return {"layout": layout, **_basket_columns(table, columns, options)}
    binned = {table.position(name, "--bins") for name in options.bins}
    ids = [table.names[at] for at in _id_columns(table, columns, layout) if at not in binned]
    for name in ids:
        note(f'Left out column "{name}", which only tells the rows apart or is empty.')
    return {"layout": layout, "drop": (*options.drop, *ids)} if ids else {"layout": layout}


def _implied_layout(table: Table, options: DataOptions) -> str | None:
    if options.item_column and _holds_baskets(table, table.position(options.item_column, "--item-column")):
        basket = options.basket_column and table.column(table.position(options.basket_column, "--basket-column"))
        return "basket" if not basket or _is_unique(basket) else "long"
    if options.basket_column or options.item_column:
        return "long"
    return "table" if options.bins or options.domains is not None else None


def _layout(table: Table, columns: list[int]) -> str:
    if any(map(table.holds_lists, columns)):
        return "basket"
    ids = _id_columns(table, columns, "onehot")
    yes_no = table.yes_no_columns()
    others = [at for at in columns if at not in ids and not yes_no[at]]
    if not others and len(columns) > len(ids):
        return "onehot"
    if _has_item_slots(table):
        return "basket"
    basket, items = _basket_candidates(table, others), roles.best_named(table.names, others, roles.ITEM_NAMES)
    if not basket and any(roles.names_a_list(table.names[at]) and _holds_baskets(table, at) for at in others):
        return "basket"
    if basket and (items or len(_possible_items(table, others, basket[0])) == 1):
        return "long"
    if basket or (len(others) > 1 and runs_of_ids(table.column(others[0]))):
        name = shlex.quote(table.names[(basket or others)[0]])
        long = f"one row for each item of a basket (--basket-column {name} --item-column COLUMN)"
        raise _two_readings(table.source, long, "one record a row (--layout table)")
    if len(columns) - len(ids) >= 5 * len(others) or _holds_quantities(table, others):
        name = shlex.quote(table.names[others[0]])
        onehot = f"one column an item (--layout onehot; --drop {name} if that is none)"
        raise _two_readings(table.source, onehot, "one record a row (--layout table)")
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
        return layout == "onehot" and at == 0 and _is_unique(column) and not yes_or_no(column.texts).all()

    return list(filter(is_id, columns)) if len(table) and len(columns) > 1 else []


def _basket_candidates(table: Table, columns: list[int]) -> list[int]:
    """The best-named of the columns of ids that repeat. A few repeats count only where the name is that of an order."""
    for pattern, most in zip(roles.BASKET_NAMES, (1, 0.9, 0.9), strict=True):
        named = [(at, table.column(at)) for at in roles.best_named(table.names, columns, [pattern])]
        if found := [at for at, ids in named if 0 < ids.distinct < most * np.count_nonzero(ids.codes)]:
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


def _holds_baskets(table: Table, column: int) -> bool:
    if table.holds_lists(column):
        return True
    cells = _sample(table).column(column)
    return 2 * np.count_nonzero(matching(cells.texts, _HOLDS_A_LIST)[cells.codes]) >= max(len(cells.codes), 1)


def _holds_quantities(table: Table, columns: list[int]) -> bool:
    """Whole numbers, most of them zero or missing."""
    if len(table.names) < 3:
        return False
    sample, nothing = _sample(table), 0
    for at in columns[:50]:
        cells = sample.column(at)
        if not matching(cells.texts, r"\d*(\.0)?").all():
            return False
        nothing += np.count_nonzero(matching(cells.texts, r"0?(\.0)?")[cells.codes])
    return 2 * nothing > len(sample) * len(columns[:50])


def _sample(table: Table) -> Table:
    return table.take(np.arange(min(len(table), SAMPLE_ROWS, SAMPLE_CELLS // len(table.names) + 50)))


def _is_unique(column: Column) -> bool:
    return column.distinct == np.count_nonzero(column.codes) >= len(column.codes) - 1


def _the_one(table: Table, columns: list[int], option: str, what: str) -> int:
    if len(columns) != 1:
        names = ", ".join(table.names[at] for at in (columns or range(len(table.names)))[:30])
        raise UsageError(f"{table.source}: Which column holds the {what}? Give {option} with one of: {names}.")
    return columns[0]


def _two_readings(source: object, one: str, other: str) -> UsageError:
    return UsageError(f"{source}: This could be {one}, or {other}. Say which.")
