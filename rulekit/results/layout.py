"""Text in columns that fit a terminal. Nothing here is markup, so users' text comes out as it went in."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TextIO

from rulekit.base.text import printable

GAP = "  "
UNLIMITED = 1 << 30
_NARROWEST = 12

Cell = str | Sequence[str]
"""Text, or phrases that go on one line each rather than being broken."""


def terminal_width(stream: TextIO) -> int:
    """`$COLUMNS`, else the terminal's. A pipe or file has no limit, so that a row stays one line for `grep`."""
    if os.environ.get("COLUMNS", "").isdecimal():
        return int(os.environ["COLUMNS"]) or UNLIMITED
    return (os.get_terminal_size(stream.fileno()).columns or 80) if stream.isatty() else UNLIMITED


def figure(value: float, digits: int = 3) -> str:
    """A number for people: about `digits` significant digits, and nothing for an undefined one."""
    if not math.isfinite(value):
        return "" if math.isnan(value) else "∞" if value > 0 else "-∞"
    if 10 ** (digits - 1) <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"


def width_of(text: str) -> int:
    """Terminal cells: a Chinese character takes two, a combining accent none."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def one_line(cell: Cell) -> str:
    return printable(cell if isinstance(cell, str) else " ".join(cell))


def wrapped(cell: Cell, width: int) -> list[str]:
    """Lines of at most `width`, broken between phrases, else between words, else anywhere."""
    if width_of(whole := one_line(cell)) <= width:
        return [whole]
    lines: list[str] = []
    for piece in _pieces([cell] if isinstance(cell, str) else cell, max(width, 2)):
        if lines and width_of(lines[-1]) + 1 + width_of(piece) <= width:
            lines[-1] += " " + piece
        else:
            lines.append(piece)
    return lines


def _pieces(phrases: Sequence[str], width: int) -> Iterator[str]:
    from rich.cells import chop_cells

    for phrase in map(printable, phrases):
        if width_of(phrase) <= width:
            yield phrase
        else:
            for word in phrase.split(" "):
                yield from chop_cells(word, width)


@dataclass
class TextColumn:
    header: str
    cells: Sequence[Cell]
    numeric: bool = False
    """Numbers stand to the right and are never broken."""

    def __post_init__(self) -> None:
        self.widest_cell = max(map(width_of, map(one_line, self.cells)), default=0)
        self.width = max(self.widest_cell, width_of(one_line(self.header)))

    def padded(self, text: str) -> str:
        blanks = " " * (self.width - width_of(text))
        return blanks + text if self.numeric else text + blanks


def total_width(columns: Sequence[TextColumn]) -> int:
    return sum(column.width for column in columns) + len(GAP) * (len(columns) - 1)


def squeeze(columns: Sequence[TextColumn], width: int) -> None:
    """Narrow the widest columns of text until all fit, or none can give more."""
    texts = [column for column in columns if not column.numeric]
    for column in texts:
        column.width = min(column.width, max(width, _NARROWEST))
    for _ in range(total_width(columns) - width):
        widest = max(texts, key=lambda column: column.width, default=None)
        if widest is None or widest.width <= _NARROWEST:
            return
        widest.width -= 1


def row_lines(columns: Sequence[TextColumn], cells: Sequence[Cell]) -> Iterator[str]:
    """One row, on as many lines as its cells need."""
    stacks = [wrapped(cell, column.width) for column, cell in zip(columns, cells, strict=True)]
    for parts in zip_longest(*stacks, fillvalue=""):
        yield GAP.join(map(TextColumn.padded, columns, parts)).rstrip()


def header_lines(columns: Sequence[TextColumn]) -> Iterator[str]:
    yield from row_lines(columns, [column.header for column in columns])
    yield GAP.join("─" * column.width for column in columns)


def table_lines(columns: Sequence[TextColumn]) -> Iterator[str]:
    yield from header_lines(columns)
    for cells in zip(*(column.cells for column in columns), strict=True):
        yield from row_lines(columns, cells)
