"""Contingency tables of many rules at once, holding only the cells seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.threads import spans
from rulekit.model.arrays import Index, Mask, Scores, offsets_of

if TYPE_CHECKING:
    from rulekit.model.statistics import Counts

_ITEM_RULES_A_BATCH = 1 << 13  # small enough for a measure's temporaries to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Cells:
    """Counts above zero, rule after rule. Those of rule `i` are `counts[offsets[i]:offsets[i + 1]]`: never none."""

    offsets: NDArray[np.int64]
    counts: Scores

    @cached_property
    def seen(self) -> NDArray[np.int64]:
        """How many cells each rule has."""
        return np.diff(self.offsets)

    def sum(self, values: NDArray[Any]) -> Scores:
        """From one value a cell to their total for each rule."""
        return np.add.reduceat(values, self.offsets[:-1], dtype=np.float64)

    def repeat(self, values: NDArray[Any]) -> NDArray[Any]:
        """From one value a rule to one for each of its cells."""
        return np.repeat(values, self.seen)


@dataclass(frozen=True, eq=False)
class Tables:
    """The joint distributions of a batch of rules: a row for each value of X, a column for each value of Y.

    The likelihood-ratio statistic of every rule in the batch is::

        cells = tables.cells
        expected = tables.n_x * tables.n_y / cells.repeat(tables.n)
        g = 2 * cells.sum(cells.counts * np.log(cells.counts / expected))

    Where a rule's counts are unknown its cells are NaN, and so is whatever is computed from them.
    """

    n: Scores
    """For each rule, the records in all."""
    cells: Cells
    rows: Cells
    """The row totals: the distribution of X."""
    columns: Cells
    """The column totals: the distribution of Y."""
    row: Index
    """For each cell, where its row is in `rows.counts`."""
    column: Index
    """For each cell, where its column is in `columns.counts`."""
    domain: Scores
    """For each rule, how many values Y could take, seen or not."""

    def __len__(self) -> int:
        return len(self.n)

    @cached_property
    def n_x(self) -> Scores:
        """For each cell, the total of its row."""
        return self.rows.counts.take(self.row)

    @cached_property
    def n_y(self) -> Scores:
        """For each cell, the total of its column."""
        return self.columns.counts.take(self.column)

    def dense(self, rule: int) -> Scores:
        """One rule's table as a matrix of the rows and columns seen, to look at or to check a formula against."""
        cells = slice(*self.cells.offsets[rule : rule + 2])
        table = np.zeros((self.rows.seen[rule], self.columns.seen[rule]))
        places = self.row[cells] - self.rows.offsets[rule], self.column[cells] - self.columns.offsets[rule]
        table[places] = self.cells.counts[cells]
        return table


def two_by_two(counts: "Counts") -> Iterator[Tables]:
    """The tables of item rules: a record holds all of X or not, and all of Y or not."""
    for start, stop in spans(len(counts.n), _ITEM_RULES_A_BATCH):
        n, n_x, n_y, n_xy = counts.take(slice(start, stop))
        n11, n10, n01, n00 = n_xy, n_x - n_xy, n_y - n_xy, n - n_x - n_y + n_xy
        known = (np.minimum(np.minimum(n11, n10), np.minimum(n01, n00)) >= 0) & (n > 0)
        cells, has_cell = _seen(known, n11, n10, n01, n00)
        rows, _ = _seen(known, n_x, n - n_x)
        columns, _ = _seen(known, n_y, n - n_y)
        # Where both rows are seen, the first and the last are two rows; otherwise they are the same one.
        top, bottom = rows.offsets[:-1], rows.offsets[1:] - 1
        left, right = columns.offsets[:-1], columns.offsets[1:] - 1
        row = np.column_stack([top, top, bottom, bottom])[has_cell]
        column = np.column_stack([left, right, left, right])[has_cell]
        yield Tables(np.where(known, n, np.nan), cells, rows, columns, row, column, np.full(len(n), 2.0))


def _seen(known: Mask, *counts: Scores) -> tuple[Cells, Mask]:
    """The counts that are not zero, and which those are."""
    table = np.column_stack(counts)
    table[~known] = np.nan
    filled = table != 0
    return Cells(offsets_of(filled.ravel())[:: len(counts)], table[filled]), filled
