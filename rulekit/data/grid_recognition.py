"""Whether a file of cells is baskets or has a header. Each function returns the settings that it chose."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rulekit.base.spec import DataOptions
from rulekit.data import roles
from rulekit.data.grid import Grid
from rulekit.data.headers import (
    basket_header,
    ends_in_total,
    find_start,
    is_header,
    sample_of,
    shape_below,
    without_copies,
)
from rulekit.data.recognition import WRITTEN_LIST, Settings, settle_table, two_readings
from rulekit.data.shapes import runs_of_ids
from rulekit.data.tables import Column, GridTable, column_names
from rulekit.data.texts import matching

_BASKET: Settings = {"layout": "basket"}


def settle_grid(grid: Grid, options: DataOptions, expected: Sequence[str]) -> Settings:
    """For the first piece of a file, which may or may not have a header."""
    sample, chosen = sample_of(grid), {}
    if not options.columns and options.layout != "basket" and not _has_named_header(sample, expected):
        chosen = _without_header(sample, options, bool(expected)) or {}
        options = replace(options, **chosen)
    start, header = find_start(sample, options, expected)
    if header is None:
        return chosen
    body = without_copies(grid.take(slice(start, -1 if ends_in_total(grid) else None)), header)
    return chosen | settle_table(GridTable.of(body, column_names(header), options.missing), options)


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
    if sample.width == 2 and runs_of_ids(Column.of(sample.dictionary, sample.codes(0)[row:])):
        raise two_readings(sample.source, "(basket, item) pairs (--layout long)", "baskets (--layout basket)")
    if body.repeats_within_rows() or body.has_measurements():
        table = "a table without a header (name its columns with --columns a,b,c)"
        raise two_readings(sample.source, table, "baskets of one size (--layout basket)")
    return _BASKET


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
    if any(roles.names_an_id(name) or roles.names_an_item(name) for name in header):
        return None
    if body.has_measurements() or body.repeats_within_rows():
        return None
    is_uneven = row > 0 or has_longer_rows or not all(header)
    if body.is_ragged() or (body.cells.sizes < np.count_nonzero(sample.cells[row])).all():
        return _BASKET
    if body.is_padded() and (is_uneven or not body.has_values()):
        return _BASKET
    if body.has_values() and not body.crosses_columns():
        return None
    if is_uneven:
        return _BASKET
    raise two_readings(sample.source, "a table with a header (--layout table)", "baskets (--layout basket)")
