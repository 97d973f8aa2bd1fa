"""A piece of input with named columns, whatever it came from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.base.errors import InputError, UsageError, suggestion
from rulekit.data.files import Source
from rulekit.data.grid import Grid, cell_columns, find_column
from rulekit.data.texts import Texts, among, matching, take
from rulekit.model.arrays import Codes, Index, Mask, Ragged

_YES = r"1([.,]0+)?(e\+?0+)?|true|t|yes|y|x|✓|✔|wahr|ja|vrai|oui|verdadero|s[iíì]"
_NO = r"|0([.,]0+)?(e\+?0+)?|false|f|no|n|falsch|nein|faux|non|falso"
_COUNT = r"\d+([.,]\d+)?"
_NAMES_SHOWN = 30


class Column(NamedTuple):
    """Each row's cell as a code into `texts`. Code 0 is a missing cell, and every other code occurs."""

    texts: Texts
    codes: Codes

    @classmethod
    def of(cls, texts: Texts, codes: Codes) -> "Column":
        """From a dictionary that may hold more than this column uses."""
        used = np.zeros(len(texts), bool)
        used[codes] = used[0] = True
        if used.all():
            return cls(texts, codes)
        return cls(take(texts, np.flatnonzero(used)), (np.cumsum(used, dtype=np.int32) - 1).take(codes))

    @property
    def distinct(self) -> int:
        return len(self.texts) - 1

    def first(self, marked_texts: Mask) -> tuple[int, str]:
        """The first row whose text is marked, and that text."""
        row = int(marked_texts[self.codes].argmax())
        return row, self.texts[int(self.codes[row])].as_py()


def yes_or_no(texts: Texts) -> Mask:
    return matching(texts, f"{_YES}|{_NO}")


def answers(texts: Texts) -> NDArray[np.int8]:
    """What each text says in a one-hot column: 1 for yes or a quantity, 0 for no, -1 for neither."""
    return np.where(matching(texts, _NO), 0, np.where(matching(texts, f"{_YES}|{_COUNT}"), 1, -1)).astype(np.int8)


def without_missing(texts: Texts, codes: Codes, missing: Sequence[str]) -> Codes:
    """With code 0 for the cells that `--missing` names."""
    return codes * ~among(texts, missing)[codes] if missing else codes


@dataclass(frozen=True, eq=False)
class Table(ABC):
    """Some rows of one input. Columns are given by their position in `names`."""

    source: Source
    names: Sequence[str]
    separator: str | None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Index) -> "Table":
        """These rows, which are in rising order."""

    @abstractmethod
    def place(self, row: int) -> int | str: ...

    @abstractmethod
    def column(self, column: int) -> Column: ...

    @abstractmethod
    def cells(self, without: Sequence[int] = ()) -> tuple[Texts, Ragged]:
        """Each row's cells as codes, leaving out some columns. Code 0 is a missing cell."""

    @abstractmethod
    def yes_no_columns(self) -> Mask:
        """Which columns hold nothing but yes and no."""

    @abstractmethod
    def marks(self, columns: Sequence[int]) -> Ragged:
        """For each row, the positions in `columns` of those that say yes."""

    def lists(self, column: int) -> tuple[Texts, Ragged] | None:
        """Each row's list as codes, if the column's cells are lists."""
        return None

    def holds_lists(self, column: int) -> bool:
        return False

    def position(self, name: str, option: str) -> int:
        """The column that an option names."""
        position = find_column(self.names, name)
        if position is None:
            shown = ", ".join(self.names[:_NAMES_SHOWN]) + ", …" * (len(self.names) > _NAMES_SHOWN)
            near = suggestion(name, self.names)
            raise UsageError(f'{option}: {self.source} has no column "{name}".{near} Its columns: {shown}.')
        return position

    def error(self, cause: str, row: int) -> InputError:
        return InputError(self.source, cause, self.place(row))

    def not_yes_or_no(self, text: str, column: int, row: int) -> InputError:
        cause = f'"{text}" in column "{self.names[column]}" is neither yes nor no'
        return self.error(f"{cause}. Mend it, or use --missing, --drop or --layout table.", row)


@dataclass(frozen=True, eq=False)
class GridTable(Table):
    """The rows below a header. Baskets need no header, and then there are no names."""

    grid: Grid

    @classmethod
    def of(cls, grid: Grid, names: Sequence[str], missing: Sequence[str]) -> "GridTable":
        if missing:
            cells = Ragged(grid.cells.offsets, without_missing(grid.dictionary, grid.cells.codes, missing))
            grid = replace(grid, cells=cells)
        return cls(grid.source, names, grid.separator, grid)

    def __len__(self) -> int:
        return len(self.grid)

    def take(self, rows: Index) -> "GridTable":
        return replace(self, grid=self.grid.take(rows))

    def place(self, row: int) -> int | str:
        return self.grid.place(row)

    def column(self, column: int) -> Column:
        return Column.of(self.grid.dictionary, self.grid.codes(column))

    def cells(self, without: Sequence[int] = ()) -> tuple[Texts, Ragged]:
        cells = self.grid.cells
        return self.grid.dictionary, cells.keep(~np.isin(cell_columns(cells), without)) if without else cells

    def yes_no_columns(self) -> Mask:
        cells = self.grid.cells
        others = cell_columns(cells)[~yes_or_no(self.grid.dictionary)[cells.codes]]
        return np.bincount(others, minlength=len(self.names))[: len(self.names)] == 0

    def marks(self, columns: Sequence[int]) -> Ragged:
        cells, answer = self.grid.cells, answers(self.grid.dictionary)
        found = np.flatnonzero((answer != 0).take(cells.codes))
        offsets = np.searchsorted(found, cells.offsets)
        position_of = np.full(len(self.names), -1)
        position_of[list(columns)] = np.arange(len(columns))
        marks = Ragged(offsets, position_of[found - np.repeat(cells.offsets[:-1], np.diff(offsets))])
        if (wrong := (answer[cells.codes[found]] < 0) & (marks.codes >= 0)).any():
            at = wrong.argmax()
            text = self.grid.texts[cells.codes[found[at]]]
            raise self.not_yes_or_no(text, columns[marks.codes[at]], marks.rows[at])
        return marks.keep(marks.codes >= 0)


def column_names(header: Sequence[str]) -> list[str]:
    """A column without a name is called by its number."""
    return [name or f"column {number}" for number, name in enumerate(header, 1)]
