"""Kernels that lay baskets out for counting. See `RankedBaskets` for the arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.jit import kernel

Array = NDArray[Any]
_SHORT_BASKET = 96


@kernel
def sort_baskets(
    offsets: Array, codes: Array, wanted: Array, rank_of: Array, start: int, stop: int, rows: Array, tally: Array
) -> None:
    """Fill the rows of baskets `start` to `stop`, and count each rank in `tally`. Unranked items have rank F."""
    end_mark = len(tally)
    kept = np.empty(end_mark + 1, np.uint32)
    for basket in range(start, stop):
        size = 0
        if wanted[basket]:
            for entry in range(np.uint64(offsets[basket]), np.uint64(offsets[basket + 1])):
                rank = rank_of[np.uint32(codes[entry])]
                kept[size] = rank
                size += rank != end_mark
        row = offsets[basket] + basket
        for place in range(row + size, offsets[basket + 1] + basket + 1):
            rows[place] = end_mark
        if size > _SHORT_BASKET:
            _shell_sort(kept, size)
        for entry in range(size):
            rank, place = kept[entry], entry
            if size <= _SHORT_BASKET:  # counting the smaller ranks has no branch to mispredict
                place = 0
                for other in range(size):
                    place += kept[other] < rank
            rows[row + place] = rank
            tally[rank] += 1


@kernel
def _shell_sort(values: Array, size: int) -> None:
    gap = size
    while gap > 1:
        gap = max(gap * 4 // 9, 1)
        for start in range(gap, size):
            value, place = values[start], start
            while place >= gap and values[place - gap] > value:
                values[place] = values[place - gap]
                place -= gap
            values[place] = value


@kernel
def list_places(rows: Array, start: int, stop: int, cursors: Array, places: Array) -> None:
    """Append each position of `rows[start:stop]` to its rank's list, whose next free entry is `cursors[rank]`."""
    for place in range(np.uint64(start), np.uint64(stop)):
        rank = rows[place]
        if rank != len(cursors):
            places[np.uint64(cursors[rank])] = place
            cursors[rank] += 1
