"""Digests of columns that do not depend on the order of the rows. Stores hold them, so the recipe must not change."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.threads import in_threads, spans

_ODD = np.uint64(0x9E3779B97F4A7C15)


def fingerprint(ids: NDArray[np.uint64], columns: Sequence[NDArray[Any]]) -> int:
    """The sum over the rows of a 64-bit hash of each row's id and values."""

    def of_span(span: tuple[int, int]) -> int:
        rows = slice(*span)
        hashes = ids[rows].copy()
        for column in columns:
            values = column[rows] + 0.0  # a copy in doubles, with no negative zero
            values[np.isnan(values)] = np.nan  # nor different kinds of NaN
            bits = values.view(np.uint64)
            hashes ^= bits ^ (bits >> np.uint64(32))
            hashes *= _ODD
            hashes ^= hashes >> np.uint64(29)
        return (int((hashes >> np.uint64(32)).sum()) << 32) + int(hashes.astype(np.uint32).sum(dtype=np.uint64))

    return sum(in_threads(of_span, spans(len(ids), 1 << 15)))
