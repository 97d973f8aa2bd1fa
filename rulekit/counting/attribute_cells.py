"""The joint distributions of attribute sets: each set is counted once, on all cores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.base.notices import progress
from rulekit.base.threads import in_threads, spans
from rulekit.counting.attribute_sets import Family, Members, is_member
from rulekit.model.arrays import Codes, Index, Mask, Scores, offsets_of
from rulekit.model.dataset import Columns, Dataset

KEPT_NUMBERS = 1 << 26
"""Cells are kept for measures while they fit in 256 MiB. Past that they are counted again, batch by batch."""
_STEPS_A_TASK = 1 << 22


class SetCounts(NamedTuple):
    """One entry a set."""

    seen: NDArray[np.int64]
    """Cells that hold a record."""
    information: NDArray[np.int64]
    """Σ n·ln n over them, in whole multiples of `ColumnIndex.unit`."""
    cells: Codes | None
    """The cells themselves, set after set, as `attribute_kernels` describes."""


@dataclass(frozen=True, eq=False)
class ColumnIndex:
    """For each value of each column the records that hold it, leaving out one value a column.

    That is the missing value where there is one, so that a one-hot column lists only its ones; else the commonest.
    """

    records: int
    first_list: NDArray[np.int64]
    """The values of column `c` have the lists from `first_list[c]` to `first_list[c + 1]`."""
    lists: NDArray[np.int64]
    """List `i` is `holders[lists[i]:lists[i + 1]]`."""
    holders: NDArray[np.uint32]
    domains: Scores
    """For each column, how many values it could take."""
    n_log_n: NDArray[np.int64]
    """In fixed point, so that sums are exact: neither the order of the records nor of the cells can break a tie."""
    unit: float
    items: Sequence[str]
    listed: Index
    """The item of each list."""
    unlisted: Index
    """For each column, the item that was left out; -1 for the missing value."""

    @classmethod
    def of(cls, data: Dataset, columns: Columns, wanted: Mask) -> "ColumnIndex":
        """Lists are made for the `wanted` columns only."""
        from rulekit.counting.attribute_kernels import list_holders

        counts, column_of, width = data.item_counts, columns.of_item, len(columns.names)
        has_missing = np.bincount(column_of, counts, width) < len(data)
        items = np.flatnonzero((counts > 0) & wanted[column_of])
        items = items[np.lexsort((-counts[items], column_of[items]))]
        declared = [len(columns.domains.get(name, ())) for name in columns.names]
        domains = np.maximum(np.bincount(column_of[items], minlength=width), declared) + has_missing
        is_commonest = np.diff(column_of[items], prepend=-1) != 0
        is_listed, unlisted = has_missing[column_of[items]] | ~is_commonest, np.full(width, -1)
        unlisted[column_of[items[~is_listed]]] = items[~is_listed]
        items = items[is_listed]

        list_of = np.full(len(counts), -1, np.int64)
        list_of[items] = np.arange(len(items))
        lists = offsets_of(counts[items])
        ends, holders = lists.copy(), np.empty(lists[-1], np.uint32)
        for start, stop in spans(len(data), 1 << 16):
            list_holders(data.baskets.offsets, data.baskets.codes, start, stop, list_of, ends, holders)

        n_log_n = np.arange(len(data) + 1.0)
        n_log_n[1:] *= np.log(n_log_n[1:])
        unit = max(n_log_n[-1], 1) / 2**60
        first_list = offsets_of(np.bincount(column_of[items], minlength=width))
        fixed = np.rint(n_log_n / unit).astype(np.int64)
        names = data.items, items, unlisted
        return cls(len(data), first_list, lists, holders, domains.astype(np.float64), fixed, unit, *names)

    def item(self, column: int, value: int) -> str | None:
        """What a value in a cell stands for. None is the missing value."""
        code = self.listed[self.first_list[column] + value - 1] if value else self.unlisted[column]
        return self.items[code] if code >= 0 else None

    def count(self, family: Family) -> SetCounts:
        """Count all the sets, and keep their cells if they fit."""
        seen, information = np.empty(len(family), np.int64), np.empty(len(family), np.int64)
        kept: list[Codes] = [np.empty(0, np.int32)]
        room = KEPT_NUMBERS

        def count_span(span: slice) -> tuple[slice, SetCounts]:
            return span, self._count(family.members[span], with_cells=room >= 0)

        with progress("Counting attribute sets", len(family)) as advance:
            for span, part in in_threads(count_span, self._tasks(family.members)):
                seen[span], information[span] = part.seen, part.information
                room -= int(part.seen @ (family.sizes[span] + 1))
                if room >= 0 and part.cells is not None:
                    kept.append(part.cells)
                advance(len(part.seen))
        return SetCounts(seen, information, np.concatenate(kept) if room >= 0 else None)

    def cells(self, members: Members) -> Codes:
        """The cells of one or more sets."""
        parts = in_threads(lambda span: self._count(members[span], with_cells=True), self._tasks(members))
        return np.concatenate([part.cells for part in parts if part.cells is not None])

    def _tasks(self, members: Members) -> Iterator[slice]:
        """Pieces that are short and small, yet long enough to repay splitting by their first prefix."""
        for start, stop in spans(len(members), 1 << 18):
            entries, most_cells = self._bounds(members[start:stop])
            steps = entries // members.shape[1] + 2 * members.shape[1] * most_cells
            for piece in pieces(steps, max(_STEPS_A_TASK, 8 * self.records)):
                yield slice(start + piece.start, start + piece.stop)

    def _bounds(self, members: Members) -> tuple[Index, Index]:
        """For each set, its members' listed entries, and the most cells that it can have."""
        filled = is_member(members)
        columns = np.where(filled, members, 0)
        entries = np.diff(self.lists[self.first_list])[columns].sum(axis=1, where=filled)
        with np.errstate(over="ignore"):
            combinations = (np.diff(self.first_list) + 1.0)[columns].prod(axis=1, where=filled)
        return entries, np.minimum(combinations, np.minimum(entries + 1, self.records)).astype(np.int64)

    def _count(self, members: Members, with_cells: bool) -> SetCounts:
        from rulekit.counting.attribute_kernels import count_sets

        sizes, (_, most_cells) = is_member(members).sum(axis=1), self._bounds(members)
        nodes = int((most_cells * sizes).max()) + 1
        scratch = np.zeros(self.records, np.uint32), np.empty((4, nodes), np.uint32), np.empty(nodes, np.uint32)
        seen, information = np.empty(len(members), np.int64), np.empty(len(members), np.int64)
        cells = np.empty(int(most_cells @ (sizes + 1)) if with_cells else 0, np.int32)
        index = self.first_list, self.lists, self.holders, self.n_log_n
        used = count_sets(members.astype(np.int64), sizes, *index, *scratch, seen, information, cells)
        return SetCounts(seen, information, cells[:used].copy() if with_cells else None)


def pieces(costs: Index, limit: int) -> list[slice]:
    """Consecutive runs that each cost no more than `limit` plus one entry."""
    cuts = np.flatnonzero(np.diff(offsets_of(costs)[:-1] // limit, prepend=-1))
    return [slice(start, stop) for start, stop in pairwise([*cuts.tolist(), len(costs)])]
