"""The columns of delimited files, workbooks, Parquet, JSON and objects in memory."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from rulekit.api import InputError, UsageError
from rulekit.api.reading import Grid, read_grid, read_json
from rulekit_sources.imports.columns import read_columns, side_columns
from rulekit_sources.imports.lines import read_lines
from rulekit_sources.imports.listing import Listing, Origin

HEADER_LINES = 30
SHEET_ROWS = 1 << 20
_ANY_VALUES, _VALUES_A_BYTE = 1 << 24, 200
_SIDES = ("antecedent", "consequent")
_END_OF_RECORD = re.compile(r"\}(?=[ \t]*\n\s*\{)")
_RULE_ATTRIBUTES = ("lhs", "rhs", "count_full", "count_lhs", "count_rhs", "num_transactions")


def read_workbook(path: Path) -> list[Listing]:
    """rulekit goes on in the sheets `rules 2`, `rules 3`… when one is full."""
    grids = [read_grid(path)]
    with suppress(UsageError):  # there is no such sheet
        while len(grids[-1]) == SHEET_ROWS:
            grids.append(read_grid(path, sheet=f"rules {len(grids) + 1}"))
    return [read_cells(grid) for grid in grids]


def read_cells(grid: Grid, ends_mid_line: bool = False) -> Listing:
    """The rows of a delimited file or a sheet."""
    path = grid.source
    top = next((row for row in range(min(len(grid), HEADER_LINES)) if _is_header(grid, row)), None)
    if top is None and grid.width == 1:
        return read_lines(zip(grid.lines.tolist(), grid.column(0), strict=True), str(path))
    top = grid.find_header() if top is None else top
    header, body = grid.row(top), grid.take(slice(top + 1, None))
    while not header[-1]:
        header.pop()
    body = body.take(~_repeats(grid, top)[top + 1 :])
    if _has_row_names(header, body):
        header.insert(0, "")
    if side_columns(header):
        _refuse_ragged(body, len(header), ends_mid_line)
    return read_columns(header, lambda at: body.dictionary.take(body.codes(at)), Origin(str(path), body.place))


def _is_header(grid: Grid, row: int) -> bool:
    """A title such as `Rules` above the real header is not it."""
    cells = grid.row(row)
    return bool(side_columns(cells)) and (sum(map(bool, cells)) > 1 or grid.width == 1)


def _repeats(grid: Grid, top: int) -> Any:
    """The rows that say the header again, as where files were joined."""
    same = np.ones(len(grid), bool)
    for column, code in enumerate(grid.cells[top][:3].tolist()):
        same &= grid.codes(column) == code
    return same


def _has_row_names(header: Sequence[str], body: Grid) -> bool:
    """R's `write.table` starts each row with a name, and gives that column no place in the header."""
    if not len(body) or len(header) < 2 or header[0] not in ("rules", "LHS", "lhs"):
        return False
    first = [*body.row(0), ""]
    return not first[0].startswith("{") and first[1].startswith("{") and len(first) > len(header) + 1


def _refuse_ragged(body: Grid, width: int, ends_mid_line: bool) -> None:
    sizes = body.cells.sizes
    if body.separator and (sizes > width).any():
        places = np.arange(len(body.cells.codes)) - body.cells.offsets[body.cells.rows]
        if len(surplus := body.cells.rows[(places >= width) & (body.cells.codes != 0)]):
            way_out = f'Put double quotes around a cell that holds "{body.separator}".'
            raise body.error(f"The row has more cells than the header's {width}. {way_out}", surplus[0])
    if ends_mid_line and len(body) and sizes[-1] < sizes[:-1].min(initial=width):
        raise body.error(f"The file ends in the middle of this row, after {sizes[-1]} of {width} cells.", len(body) - 1)


def read_parquet(content: bytes, source: str) -> Listing:
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(content))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
        if values > max(_ANY_VALUES, _VALUES_A_BYTE * len(content)):
            raise InputError(source, f"It unpacks to over {_VALUES_A_BYTE} values a byte, the limit.")
        table = file.read()
        table.validate(full=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(source, f"The Parquet file is damaged or cut short ({error}).") from error
    return _read_arrow(table, source)


def read_json_rules(text: str, source: str) -> Listing:
    """An array of objects, one object a line, or any of pandas' orientations."""
    if text.lstrip().startswith("{") and _END_OF_RECORD.search(text):
        text = f"[{_END_OF_RECORD.sub('},', text)}]"
    document = read_json(text, source)
    if isinstance(document, dict) and isinstance(rows := document.get("data", document.get("rules")), list):
        if isinstance(names := document.get("columns"), list) and all(isinstance(row, list) for row in rows):
            rows = [dict(zip(map(str, names), row, strict=False)) for row in rows]
        document = rows if all(isinstance(row, dict) for row in rows) else document
    if isinstance(document, dict):
        document = _json_object(document)
    return read_object(document, source)


def _json_object(document: dict[str, Any]) -> Any:
    """Index → row, column → index → value, column → values, or a file of lines that has only one."""
    values = list(document.values())
    nested = all(isinstance(value, dict) for value in values)
    if not side_columns(list(document)):
        return values if nested else [document]
    if nested:
        index = list(dict.fromkeys(key for column in values for key in column))
        return {name: list(map(column.get, index)) for name, column in document.items()}
    is_table = all(isinstance(value, list) for value in values)
    is_table = is_table and (len(values) > 2 or any(isinstance(cell, list) for value in values for cell in value))
    return document if is_table else [document]


def read_object(rules: Any, source: str) -> Listing:
    """A DataFrame, an Arrow table, columns in a dict, or a list of dicts, pairs or efficient-apriori's rules."""
    if hasattr(rules, "iloc") and hasattr(rules, "columns"):
        origin = Origin(source, lambda row: f"row {rules.index[row]}")
        return read_columns([str(name) for name in rules.columns], lambda at: _cells(rules.iloc[:, at]), origin)
    if hasattr(rules, "__arrow_c_stream__") and hasattr(rules, "schema"):
        return _read_arrow(pa.table(rules), source)
    if isinstance(rules, list | tuple):
        records = [_record(rule, row, source) for row, rule in enumerate(rules)]
        names = list({name: None for record in records[:100] for name in record}) or list(_SIDES)
        return read_columns(
            [str(name) for name in names], lambda at: [record.get(names[at]) for record in records], _by_row(source)
        )
    if isinstance(rules, Mapping) and all(isinstance(column, list) for column in rules.values()):
        if len({len(column) for column in rules.values()}) > 1:
            raise InputError(source, "Its columns differ in length.")
        return read_columns([str(name) for name in rules], list(rules.values()).__getitem__, _by_row(source))
    raise InputError(source, f"Expected a table or a list of rules, not {type(rules).__name__}.")


def _record(rule: Any, row: int, source: str) -> Mapping[Any, Any]:
    if isinstance(rule, dict):
        return rule
    if hasattr(rule, "lhs"):
        return {name: getattr(rule, name, None) or None for name in _RULE_ATTRIBUTES} | {"lhs": rule.lhs}
    if isinstance(rule, list | tuple) and len(rule) == 2:
        return dict(zip(_SIDES, rule, strict=True))
    raise _by_row(source).error(row, "Expected a rule with an antecedent and a consequent.")


def _cells(column: Any) -> Any:
    if column.dtype == np.float64:
        return column.to_numpy()
    if column.dtype == np.float32:
        return pa.array(column)
    return column.to_numpy(object, na_value=None).tolist()


def _read_arrow(table: pa.Table, source: str) -> Listing:
    return read_columns(table.column_names, lambda at: table.column(at).combine_chunks(), _by_row(source))


def _by_row(source: str) -> Origin:
    return Origin(source, lambda row: f"row {row + 1}")
