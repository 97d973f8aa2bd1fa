"""Whether a file of cells is baskets or has a header. Each function returns the settings that it chose."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rulekit.base.notices import note
from rulekit.base.spec import DataOptions
from rulekit.data import roles
from rulekit.data.grid import Grid, cell_columns
from rulekit.data.headers import (
    basket_header,
    end_of_data,
    find_start,
    header_row,
    is_header,
    sample_of,
    shape_below,
    without_copies,
)
from rulekit.data.recognition import WRITTEN_LIST, Settings, settle_table, two_readings
from rulekit.data.shapes import Shape, runs_of_ids
from rulekit.data.tables import Column, GridTable, column_names
from rulekit.data.texts import matching

_BASKET: Settings = {"layout": "basket"}
_FEW_ROWS = 12


def settle_grid(grid: Grid, options: DataOptions, expected: Sequence[str], has_columns: bool) -> Settings:
    """For the first piece of a file, which may or may not have a header."""
    sample, chosen = sample_of(grid), {}
    if not options.columns and options.layout != "basket" and not _has_named_header(sample, expected):
        plainly_headed = (
            has_columns and is_header(sample, header_row(sample)) and not shape_below(sample, -1).is_ragged()
        )
        chosen = {} if plainly_headed else _without_header(sample, options, bool(expected)) or {}
        if chosen == _BASKET and _starts_with_serials(sample):
            note("Left out the first cell of each line, which only numbers the baskets.")
            return chosen | {"columns": ("id",), "drop": ("id",)}
        options = replace(options, **chosen)
    start, header = find_start(sample, options, expected)
    if header is None:
        return chosen
    body = without_copies(grid.take(slice(start, end_of_data(grid))), header)
    return chosen | settle_table(GridTable.of(body, column_names(header), options.missing), options, has_columns)


def _has_named_header(sample: Grid, expected: Sequence[str]) -> bool:
    return any(name in sample.row(sample.find_header(*expected)) for name in expected)


def _without_header(sample: Grid, options: DataOptions, needs_names: bool) -> Settings | None:
    """None if the file is a table with a header."""
    row, whole = header_row(sample), shape_below(sample, -1)
    headed = is_header(sample, row)
    if options.layout is not None or needs_names:
        if headed or (options.layout != "long" and not _is_data(sample, row)):
            return None
        if options.layout == "long" and sample.width == 2 and not needs_names:
            return {"columns": ("basket", "item")}
        raise sample.error("This row is data, not a header. Name the columns with --columns a,b,c.", row)
    if (wide := basket_header(sample)) is not None:
        return _BASKET if roles.numbered(sample.row(wide)) is None and sample.filled()[wide] < sample.width else None
    if sample.width == 1:
        if matching(sample.dictionary, WRITTEN_LIST)[whole.filled.codes].mean() < 0.5:
            return _BASKET
        return None if roles.names_a_list(sample.row(0)[0]) else {"columns": ("items",), "item_column": "items"}
    if headed and not (sample.separator == " " and whole.is_number[whole.filled.codes].all()):
        return _under_possible_header(sample, row)
    body = shape_below(sample, row - 1)
    if body.is_ragged() or body.is_padded():
        return _BASKET
    if sample.width == 2 and runs_of_ids(Column.of(sample.dictionary, sample.codes(0)[row:]), most=1):
        raise two_readings(sample.source, "(basket, item) pairs (--layout long)", "baskets (--layout basket)")
    if body.repeats_within_rows() or body.has_measurements():
        table = "a table without a header (name its columns with --columns a,b,c)"
        raise two_readings(sample.source, table, "baskets of one size (--layout basket)")
    return _BASKET


def _starts_with_serials(sample: Grid) -> bool:
    """Textbooks write `T1,milk,bread`: ids that rise in even steps, and that no item looks like."""
    ids = [re.fullmatch(r"(?i:t|tid|tx|order|basket)?\W?(\d{1,18})", cell) for cell in sample.column(0)]
    if len(ids) < 3 or not all(ids):
        return False
    steps = np.unique(np.diff([int(id[1]) for id in ids if id]))
    items = Shape(sample.dictionary, sample.cells.keep(cell_columns(sample.cells) > 0))
    if len(steps) > 1 or steps[0] <= 0 or items.is_number[items.filled.codes].all():
        return False
    return not np.isin(items.forms[sample.codes(0)], items.forms[items.filled.codes]).any()


def _is_data(sample: Grid, row: int) -> bool:
    """Most of the row's cells occur again in their own columns."""
    body, cells = sample.take(slice(row + 1, None)), sample.cells[row][:100]
    again = [code in body.codes(column) for column, code in enumerate(cells) if code]
    return len(body) > 2 and sum(again) * 2 > len(again)


def _under_possible_header(sample: Grid, row: int) -> Settings | None:
    """The first full row shares nothing with the rest, as a header would, or a basket of rare items."""
    body, header = shape_below(sample, row), sample.row(row)
    has_longer_rows = bool((body.filled.sizes > len(header)).any())
    if body.is_ragged() and has_longer_rows:
        return _BASKET
    if body.has_answers():
        return None
    if any(roles.names_an_id(name) or roles.names_an_item(name) for name in header):
        return None
    if body.has_measurements() and not body.is_number[sample.cells[row]].any():
        return None
    may_be_chance = len(body.cells) <= _FEW_ROWS and not _is_plain(sample, row)
    if (body.has_measurements() or body.repeats_within_rows()) and not may_be_chance:
        return None
    is_uneven = row > 0 or has_longer_rows or not all(header)
    if body.is_ragged() or (body.cells.sizes < np.count_nonzero(sample.cells[row])).all():
        return _BASKET
    if body.is_padded() and (is_uneven or not body.has_values()):
        return _BASKET
    if body.has_values() and not body.crosses_columns() and not may_be_chance:
        return None
    if is_uneven:
        return _BASKET
    raise two_readings(sample.source, "a table with a header (--layout table)", "baskets (--layout basket)")


def _is_plain(sample: Grid, row: int) -> bool:
    """Over a few rows, a first basket can look like a header by chance, so nothing may speak against a table."""
    body, top = Shape(sample.dictionary, sample.cells.take(slice(row + 1, None))), sample.take(slice(row + 1))
    if np.isin(top.cells.codes, body.filled.codes).any():
        return False
    names_over_numbers = body.is_number[body.filled.codes].any() and not body.is_number[sample.cells[row]].any()
    return bool(names_over_numbers) or body.rows_with_repeats > 1 or body.keeps_to_columns()
