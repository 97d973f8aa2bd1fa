"""Array types, and rows of unequal length as two flat arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rulekit.base.threads import for_spans

Scores = NDArray[np.float64]
"""One number a rule. NaN is undefined."""
Codes = NDArray[np.int32]
Index = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Selection = Index | Mask | slice

_ENTRIES_A_PIECE = 1 << 20


def offsets_of(sizes: Index | Mask) -> NDArray[np.int64]:
    """Where each row starts, and then where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A view that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view


@dataclass(frozen=True, eq=False)
class Ragged:
    """Row `i` is `codes[offsets[i]:offsets[i + 1]]`."""

    offsets: NDArray[np.int64]
    codes: Codes

    def __post_init__(self) -> None:
        # One layout, so that each kernel is compiled once.
        object.__setattr__(self, "offsets", np.require(self.offsets, np.int64, ["C", "W"]))
        object.__setattr__(self, "codes", np.require(self.codes, np.int32, ["C", "W"]))

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Ragged":
        sizes = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls(offsets_of(sizes), np.fromiter(chain.from_iterable(rows), np.int32))

    @classmethod
    def grouped(cls, rows: Index, codes: Index, row_count: int) -> "Ragged":
        """From (row, code) pairs in any order. Each row comes out sorted and without repeats."""
        keys = np.sort(rows.astype(np.int64) << 32 | codes)
        keys = keys[np.diff(keys, prepend=-1) != 0]
        return cls(offsets_of(np.bincount(keys >> 32, minlength=row_count)), keys.astype(np.int32))

    @classmethod
    def concatenate(cls, parts: Iterable["Ragged"]) -> "Ragged":
        parts = [cls.of([]), *parts]
        return cls(offsets_of(np.concatenate([p.sizes for p in parts])), np.concatenate([p.codes for p in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __sizeof__(self) -> int:
        """Dask places and spills work by this."""
        return self.offsets.nbytes + self.codes.nbytes

    def __getitem__(self, row: int) -> Codes:
        return self.codes[self.offsets[row] : self.offsets[row + 1]]

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    @property
    def rows(self) -> Codes:
        """The row of each entry of `codes`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def take(self, rows: Selection) -> "Ragged":
        starts = self.offsets[:-1][rows]
        offsets = offsets_of(self.offsets[1:][rows] - starts)
        codes = np.empty(offsets[-1], np.int32)

        def copy(first: int, last: int) -> None:
            bounds = offsets[first : last + 1]
            positions = np.repeat(starts[first:last] - bounds[:-1], np.diff(bounds))
            positions += np.arange(bounds[0], bounds[-1])
            codes[bounds[0] : bounds[-1]] = self.codes.take(positions)

        _for_row_spans(copy, offsets)
        return Ragged(offsets, codes)

    def keep(self, entries: Mask) -> "Ragged":
        """The same rows with only the marked entries of `codes`."""
        return Ragged(offsets_of(self._row_sums(entries.__getitem__, np.int64)), self.codes[entries])

    def recoded(self, new_codes: Index) -> "Ragged":
        """With `new_codes[code]` for each code, and each row sorted again. The new codes must not be negative."""
        return Ragged.grouped(self.rows, new_codes[self.codes], len(self))

    def through(self, becomes: "Ragged") -> "Ragged":
        """With each code replaced by its row of `becomes`, and each row sorted and without repeats."""
        replaced = becomes.take(self.codes)
        return Ragged.grouped(np.repeat(self.rows, replaced.sizes), replaced.codes, len(self))

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each row, the sum of `values[code]` over its codes. Booleans are counted."""
        dtype = np.int64 if values.dtype == bool else values.dtype
        return self._row_sums(lambda entries: values.take(self.codes[entries]), dtype)

    def _row_sums(self, values_at: Callable[[slice], NDArray[Any]], dtype: DTypeLike) -> NDArray[Any]:
        totals = np.zeros(len(self), dtype)

        def add(first: int, last: int) -> None:
            bounds = self.offsets[first : last + 1]
            filled, values = bounds[1:] > bounds[:-1], values_at(slice(bounds[0], bounds[-1]))
            totals[first:last][filled] = np.add.reduceat(values, bounds[:-1][filled] - bounds[0], dtype=totals.dtype)

        _for_row_spans(add, self.offsets)
        return totals

    def to_lists(self, names: Sequence[Any]) -> list[list[Any]]:
        """Each row as a list of `names[code]`."""
        flat = np.fromiter(names, object, len(names))[self.codes].tolist()
        bounds = self.offsets.tolist()
        return list(map(flat.__getitem__, map(slice, bounds, bounds[1:])))


def _for_row_spans(function: Callable[[int, int], None], offsets: NDArray[np.int64]) -> None:
    """In pieces, so that temporary arrays stay small and Ctrl-C is noticed."""
    rows = len(offsets) - 1
    if offsets[-1] <= _ENTRIES_A_PIECE:
        function(0, rows)
    else:
        for_spans(function, rows, _ENTRIES_A_PIECE * rows // int(offsets[-1]) + 1)
