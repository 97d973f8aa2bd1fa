"""Rules in delimited files and workbooks."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from rulekit.api import Index, InputError, Mask, UsageError
from rulekit.api.reading import Grid, open_grids, read_grid
from rulekit_sources.imports.columns import read_columns, side_columns
from rulekit_sources.imports.lines import read_lines
from rulekit_sources.imports.listing import Listing, Origin

SHEET_ROWS = 1 << 20
_TITLE_LINES = 30
_PIECES_AT_ONCE = 12
_ROW_NAME = re.compile(r"\[?[\d.]+\]?")
_BORDER = re.compile(r"[-+=:]{3,}")  # of a table that was drawn in text or pasted from Markdown


def has_header(text: str) -> bool:
    """Whether one of the first lines names the columns of a table of rules."""
    for line in text.split("\n", _TITLE_LINES)[:_TITLE_LINES]:
        cells = [cell.strip(' "') for cell in re.split("[,;|\t]", line)]
        if ">" not in line and side_columns(cells) and sum(map(bool, cells)) > 1:
            return True
    return False


def read_delimited(path: Path) -> Iterator[Listing]:
    with path.open("rb") as file:
        file.seek(-1, 2)
        ends_mid_line = file.read() not in b"\r\n\0"
    return _read_pieces(open_grids(path, None, None) or iter(()), str(path), ends_mid_line)


def read_workbook(path: Path) -> Iterator[Listing]:
    """The sheet `rules`, else the largest. rulekit goes on in the sheets `rules 2`, `rules 3`… when one is full."""
    sheet, sheets = _sheet(path, "rules") or read_grid(path), 1
    if sheet.width == 1:
        yield read_lines(zip(sheet.lines.tolist(), sheet.column(0), strict=True), str(path))
        return
    yield from _read_pieces(iter([sheet]), str(path))
    while len(sheet) == SHEET_ROWS and (following := _sheet(path, f"rules {sheets + 1}")):
        sheet, sheets = following, sheets + 1
        yield from _read_pieces(iter([sheet]), f"{path}, sheet rules {sheets}")


def _sheet(path: Path, name: str) -> Grid | None:
    try:
        return read_grid(path, sheet=name)
    except UsageError:  # there is no such sheet
        return None


def _read_pieces(pieces: Iterator[Grid], source: str, ends_mid_line: bool = False) -> Iterator[Listing]:
    first = next(pieces, None)
    if first is None:
        raise InputError(source, "The file holds no rules.")
    top = next((row for row in range(min(len(first), _TITLE_LINES)) if _is_header(first.row(row))), 0)
    as_written = first.row(top)
    bodies = (_rule_rows(piece, as_written) for piece in chain([first.take(slice(top + 1, None))], pieces))
    group = list(islice(bodies, _PIECES_AT_ONCE))
    header = _header(as_written, next((body.row(0) for body in group if len(body)), []))
    while group:
        lines = np.concatenate([body.lines for body in group])
        origin = Origin(source, partial(_place, lines, first.separator is not None))
        following = list(islice(bodies, _PIECES_AT_ONCE))
        if side_columns(header):
            _refuse_ragged(group, len(header), ends_mid_line and not following, origin)
        yield read_columns(header, partial(_column, group), origin)
        group = following


def _is_header(cells: Sequence[str]) -> bool:
    """A title such as `Rules` above the real header is not it."""
    return bool(side_columns(cells)) and sum(map(bool, cells)) > 1


def _header(cells: list[str], first_row: Sequence[str]) -> list[str]:
    """R's `write.table` starts each row with a name, and gives that column no place in the header."""
    names = cells[: max(position for position, cell in enumerate(cells) if cell) + 1]
    if names[0] in ("rules", "LHS", "lhs") and len(first_row) > len(names):
        return ["", *names] if _ROW_NAME.fullmatch(first_row[0]) and first_row[1].startswith("{") else names
    return names


def _rule_rows(piece: Grid, header: Sequence[str]) -> Grid:
    """Without borders, and without rows that say the header again, as where files were joined."""
    dropped: Mask = np.ones(len(piece), bool)
    for position, name in enumerate(header[:3]):
        dropped &= piece.codes(position) == piece.dictionary.index(name).as_py()
    for row in (0, len(piece) - 1) if len(piece) else ():
        dropped[row] |= bool(_BORDER.fullmatch("".join(piece.row(row))))
    return piece.take(~dropped) if dropped.any() else piece


def _column(group: Sequence[Grid], position: int) -> pa.Array:
    return pa.concat_arrays([body.dictionary.take(body.codes(position)) for body in group])


def _place(lines: Index, is_text: bool, rule: int) -> int | str:
    return int(lines[rule]) if is_text else f"row {lines[rule]}"


def _refuse_ragged(group: Sequence[Grid], width: int, ends_mid_line: bool, origin: Origin) -> None:
    for body in group:
        if body.separator:
            body.refuse_wider_rows(width)
    sizes = np.concatenate([body.cells.sizes for body in group])
    if ends_mid_line and len(sizes) and sizes[-1] < sizes[:-1].min(initial=width):
        raise origin.error(len(sizes) - 1, f"The file ends in this row, after {sizes[-1]} of its {width} cells.")
