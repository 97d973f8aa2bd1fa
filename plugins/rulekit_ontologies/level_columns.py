"""Which columns of a table are its levels, and which end is the top."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rulekit.api import Codes, InputError
from rulekit.api.ontologies import MAX_LEVELS
from rulekit_ontologies.spellings import usual_spellings
from rulekit_ontologies.table import DESCRIPTION, DETAIL, GROUP, IDENTIFIER, ITEM, LABEL, NUMBERED_LEVEL, Table

_DECIMAL = r"[-+$€£]?\s?\d*[.,]\d+(e-?\d+)?\s?[%€]?|[-+$€£]?\d+"
_NESTED_SHARE = 0.75
"""Of a level's names, those that must have one parent."""
_CATCH_ALL = re.compile(r"other|misc|general|unknown|various", re.IGNORECASE)


class Levels(NamedTuple):
    columns: list[int]
    """From the top."""
    label: int | None = None
    id: int | None = None
    """Another name for each row's last concept."""


def level_columns(table: Table) -> Levels:
    options = table.file.options
    label = table.chosen(options.label_column, "--label-column") if options.label_column else None
    id = table.chosen(options.id_column, "--id-column") if options.id_column else None
    if options.levels:
        columns = [table.chosen(name, "--levels") for name in options.levels]
        return _with_id(table, columns, label, None if id in columns else id)
    if len(table.header) > MAX_LEVELS:
        raise _unclear(table, "It has too many columns for a hierarchy")

    columns = [
        column for column in range(len(table.header)) if column not in (label, id) and _may_be_level(table, column)
    ]
    twins = _twins(table, columns)
    if id is None and len(columns) > 2:
        id = _id_column(table, columns, twins)
    names = [column for column in table.matching(LABEL) if column in columns]
    descriptions = [column for column in table.matching(DESCRIPTION) if column in columns and len(columns) > 2]
    has_item_column = any(column in columns and column not in names for column in table.matching(ITEM))
    if label is None and id is not None:
        label = twins.get(id, next(iter(names + descriptions), None))
    elif label is None and has_item_column and len(columns) > 2:
        label = next(iter(names), None)
    columns = [column for column in columns if column not in (label, id, *descriptions, *twins)]
    if len(columns) + (id is not None) < 2:
        raise _unclear(table, "A hierarchy needs a column of parents or at least two columns of levels")
    return _with_id(table, _ordered(table, columns), label, id)


def _unclear(table: Table, cause: str) -> InputError:
    advice = (
        "If it is an ontology, give --levels with its level columns from the top, or --id-column and --parent-column"
    )
    return table.file.error(f"{cause}. {advice}. Its columns: {table.names(range(len(table.header)))}.")


def _may_be_level(table: Table, column: int) -> bool:
    key = table.keys[column]
    if not len(table.values(column)):
        return False
    if any(pattern.fullmatch(key) for pattern in (NUMBERED_LEVEL, GROUP, ITEM, IDENTIFIER)):
        return True
    if DETAIL.fullmatch(key) or (table.all_match(column, _DECIMAL) and not table.all_match(column, r"\d+")):
        return False
    row_numbers = table.has_header and key == "column1" and table.all_match(column, r"\d+")
    return not row_numbers


def _id_column(table: Table, columns: list[int], twins: dict[int, int]) -> int | None:
    """A column of codes with one value a row."""
    coded = [column for column in table.matching(IDENTIFIER) if column in columns] + list(twins)[::-1]
    if not table.has_header:
        coded = [column for column in columns if table.all_match(column, r"\d+")]
    return next((column for column in coded if len(table.values(column)) > 0.9 * len(table.body)), None)


def _with_id(table: Table, columns: list[int], label: int | None, id: int | None) -> Levels:
    """An id either names the last concept of its row, or is an item under it."""
    if id is None:
        return Levels(columns, label)
    cells = np.column_stack([table.body.codes(column) for column in columns])
    own_rows = len(np.unique(cells, axis=0)) == len(table.values(id))
    ends_in_items = ITEM.fullmatch(table.keys[columns[-1]]) or not cells.all()
    return Levels(columns, label, id) if own_rows and ends_in_items else Levels([*columns, id], label)


def _twins(table: Table, columns: list[int]) -> dict[int, int]:
    """Each column of codes that has a column of names beside it: `aisle_id` and `aisle`, `Family` and `Family Name`."""
    by_key = {table.keys[column]: column for column in columns}
    twins: dict[int, int] = {}
    for key, column in by_key.items():
        stem = re.sub(r"(id|code)$", "", key)
        for other in (stem + "name", stem + "title", stem):
            if stem and other != key and other in by_key:
                twins.setdefault(column, by_key[other])
    return twins


def _ordered(table: Table, columns: list[int]) -> list[int]:
    numbers = {c: int(found[2]) for c in columns if (found := NUMBERED_LEVEL.fullmatch(table.keys[c]))}
    others = [column for column in columns if column not in numbers]
    if numbers and len(others) <= 1:
        levels = _top_first(table, sorted(numbers, key=numbers.__getitem__))
        if not others or ITEM.fullmatch(table.keys[others[0]]) or _nests(table, levels[-1], others[0]):
            return levels + others
    in_file_order = _top_first(table, columns)
    for order in (in_file_order, sorted(columns, key=lambda column: len(table.values(column)))):
        if all(_nests(table, upper, lower) for upper, lower in pairwise(order)):
            return order
    # Shoes may be under both Men and Women.
    if all(GROUP.fullmatch(table.keys[column]) or ITEM.fullmatch(table.keys[column]) for column in columns):
        return in_file_order
    raise _unclear(table, "Its columns do not nest as the levels of a hierarchy do")


def _nests(table: Table, upper: int, lower: int) -> bool:
    """Whether most names of the lower column have one parent in the upper one."""
    groups = table.values(upper)
    code_of = dict(zip(table.body.texts[groups], groups.tolist(), strict=True))
    usual = np.arange(len(table.body.texts))
    for name, meant in usual_spellings(code_of.keys()).items():
        usual[code_of[name]] = code_of[meant]
    above, below = usual[table.body.codes(upper)], table.body.codes(lower)
    both = (above > 0) & (below > 0)
    pairs = np.unique(below[both].astype(np.int64) << 32 | above[both])
    names, parent_counts = np.unique(pairs >> 32, return_counts=True)
    shared = [name for name in table.body.texts[names[parent_counts > 1]] if not _CATCH_ALL.match(name)]
    one_allowed = len(names) > len(np.unique(above[both]))
    return len(shared) <= max(one_allowed, (1 - _NESTED_SHARE) * len(names))


def _top_first(table: Table, columns: list[int]) -> list[int]:
    """The columns or their reverse: the top is the end with fewer names."""
    cells = np.column_stack([table.body.codes(column) for column in columns])

    def breadth(end: int, rows: Codes) -> tuple[int, ...]:
        outermost = rows[np.arange(len(rows)), (rows > 0).argmax(axis=1)]
        key = table.keys[end]
        is_items = bool(ITEM.fullmatch(key))
        return is_items, len(np.unique(outermost)), rows[0, 0] == 0, len(table.values(end)), key.startswith("sub")

    # A sheet with one cell a row has as many outermost names at either end, so its first row decides.
    return columns if breadth(columns[0], cells) <= breadth(columns[-1], cells[:, ::-1]) else columns[::-1]
