"""The cells of a file, before anything is known of what they mean."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.errors import InputError
from rulekit.data.files import Source
from rulekit.model.arrays import Codes, Index, Ragged, Selection

MAX_TITLE_ROWS = 30
_SAMPLE_ROWS = 200


def name_key(name: str) -> str:
    """What is left of a column's name without case, blanks and joining marks: `Order ID` and `order_id` are one."""
    return re.sub(r"[\s_.-]+", "", name.casefold())


def find_column(header: Sequence[str], *names: str) -> int | None:
    """The position of the first of `names` that the header has, as written or else in any case and spacing."""
    for name in names:
        if name in header:
            return header.index(name)
        for position, cell in enumerate(header):
            if cell and name_key(cell) == name_key(name):
                return position
    return None


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows of trimmed text. Rows may differ in length, and none is wholly empty. A header is a row like any other.

    ```
    grid = read_grid(path)
    header, body = grid.split_header("child", "parent")
    parents = body.column(find_column(header, "parent", "broader"))
    raise body.error("This parent is ...", row)
    ```
    """

    source: Source
    dictionary: Any
    """`texts` as an Arrow array."""
    cells: Ragged
    """Each row's cells as codes into `texts`."""
    lines: NDArray[np.int64]
    """Each row's line in a text file, or its row in a sheet or a Parquet file, from 1."""
    separator: str | None = None
    """None unless the file is delimited text."""

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def texts(self) -> NDArray[np.object_]:
        """The distinct texts, as an array of `str`. Code 0 is the empty text. Some may occur in no row."""
        return np.fromiter(self.dictionary.to_pylist(), object, len(self.dictionary))

    @cached_property
    def width(self) -> int:
        """The number of columns, up to the last one that holds something."""
        filled = np.flatnonzero(self.cells.codes)
        return int((filled - self.cells.offsets[self.cells.rows[filled]]).max(initial=-1)) + 1

    def row(self, row: int) -> list[str]:
        """One row's cells, with any empty ones at its end."""
        return [self.dictionary[code].as_py() for code in self.cells[row].tolist()]

    def rows(self) -> list[list[str]]:
        return self.cells.to_lists(self.texts.tolist())

    def codes(self, column: int) -> Codes:
        """One column as codes into `texts`: 0 where a cell is empty or a row is too short."""
        positions = self.cells.offsets[:-1] + column
        return self.cells.codes.take(positions, mode="clip") * (positions < self.cells.offsets[1:])

    def column(self, column: int) -> list[str]:
        """One column's cells, empty where a row is too short."""
        return self.texts[self.codes(column)].tolist()

    def take(self, rows: Selection) -> "Grid":
        return replace(self, cells=self.cells.take(rows), lines=self.lines[rows])

    def filled(self) -> Index:
        """For each row, how many of its cells hold something."""
        return np.diff(self.cells.keep(self.cells.codes != 0).offsets)

    def find_header(self, *names: str) -> int:
        """The header's row, under any title rows; the first row of the table if it has no header.

        That is the fullest of the top rows that hold any of `names`, else the first row that is about as full as most
        rows are.
        """
        top = self.take(slice(_SAMPLE_ROWS))
        filled = top.filled()
        keys = set(map(name_key, names))
        rows = range(min(len(top), MAX_TITLE_ROWS) if keys else 0)
        hits = [len(keys.intersection(map(name_key, top.row(row)))) for row in rows]
        if any(hits):
            return max(rows, key=lambda row: (filled[row] > 1, hits[row], -row))
        if len(top) == 0:
            return 0
        usual = np.sort(filled)[len(filled) // 2]
        for row in range(min(len(top) - 1, MAX_TITLE_ROWS)):
            over_index_column = filled[row] == usual - 1 and (top.cells[row][0] == 0 or usual > 3)
            stands_apart = top.lines[row + 1] > top.lines[row] + 1 and filled[row] < filled[row + 1]
            if (filled[row] >= usual or over_index_column) and not stands_apart:
                return row
        return 0

    def split_header(self, *names: str) -> tuple[list[str], "Grid"]:
        """The cells of the row that `find_header` finds, and the rows below it."""
        row = self.find_header(*names)
        return self.row(row), self.take(slice(row + 1, None))

    def place(self, row: int) -> int | str:
        """Where a row is, for an `InputError`."""
        return int(self.lines[row]) if self.separator else f"row {self.lines[row]}"

    def error(self, cause: str, row: int) -> InputError:
        return InputError(self.source, cause, self.place(row))

    def refuse_rules(self, wanted: str) -> None:
        """Rules and their figures would pass for a table of any kind."""
        top = self.take(slice(60))
        rows = [
            " ".join(top.dictionary[code].as_py() for code in top.cells[row][:40].tolist()) for row in range(len(top))
        ]
        with_arrows = [row for row, text in enumerate(rows) if re.search(r" (?:==?>|->|→) ", text)]
        measured = all(re.search(name, rows[0].lower()) for name in ("support", "confidence", "anteced|lhs|rule|lift"))
        if measured or len(with_arrows) > len(rows) / 2:
            raise self.error(
                f"These are rules, not {wanted}. Rules go with --rules.", 0 if measured else with_arrows[0]
            )

    def refuse_wider_rows(self, width: int) -> None:
        """Something beyond the header's last column means that a cell was split, and the rest have moved."""
        if len(self) and self.cells.sizes.max() > width:
            beyond = (cell_columns(self.cells) >= width) & (self.cells.codes != 0)
            if beyond.any():
                row = self.cells.rows[beyond.argmax()]
                cause = f"This row has {self.cells.sizes[row]} cells, but the header has {width}."
                raise self.error(f"{cause} A cell that holds the separator needs double quotes around it.", row)


def cell_columns(cells: Ragged) -> Index:
    """The column of each cell."""
    return np.arange(len(cells.codes)) - np.repeat(cells.offsets[:-1], cells.sizes)


def filled_rows(grid: Grid) -> Grid:
    """Without the rows that hold nothing."""
    if grid.cells.codes.all() and grid.cells.sizes.all():
        return grid
    holds = grid.filled() > 0
    return grid if holds.all() else grid.take(holds)


def joined(pieces: Iterable[Grid]) -> Grid:
    """The pieces of one file as one grid."""
    from rulekit.data.texts import merged

    grids = list(pieces)
    if len(grids) == 1:
        return grids[0]
    dictionary, recodes = merged([grid.dictionary for grid in grids])
    parts = (Ragged(grid.cells.offsets, recode[grid.cells.codes]) for grid, recode in zip(grids, recodes, strict=True))
    lines = np.concatenate([grid.lines for grid in grids])
    return replace(grids[0], dictionary=dictionary, cells=Ragged.concatenate(parts), lines=lines)
