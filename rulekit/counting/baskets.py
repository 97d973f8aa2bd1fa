"""Baskets laid out so that the items after any one item are quick to scan."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.base.errors import RulekitError
from rulekit.base.threads import for_spans, thread_count
from rulekit.counting import basket_kernels
from rulekit.counting.bits import RUN
from rulekit.model.arrays import Codes, Mask, offsets_of
from rulekit.model.dataset import Dataset

_MOST_ENTRIES = 2**31 - 1
_MOST_PIECES = 64


class RankedBaskets(NamedTuple):
    """Items are known by rank, from 0 to F − 1."""

    rows: NDArray[np.uint32]
    """Basket after basket: its ranks rising, then at least one end mark, F."""
    offsets: NDArray[np.int64]
    """Rank `r` stands in `rows` at `places[offsets[r]:offsets[r + 1]]`."""
    places: NDArray[np.uint32]

    @property
    def counts(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)


def rarest_first(item_counts: NDArray[np.int64], wanted: Mask) -> Codes:
    """The wanted items in the order that keeps searches small: a set's first item has the fewest baskets."""
    codes = np.flatnonzero(wanted).astype(np.int32)
    return codes[np.argsort(item_counts[codes], kind="stable")]


def ranks_of(ranked: Codes, item_count: int) -> Codes:
    """Each item's position in `ranked`, or `len(ranked)`."""
    ranks = np.full(item_count, len(ranked), np.int32)
    ranks[ranked] = np.arange(len(ranked))
    return ranks


def rank_baskets(data: Dataset, ranked: Codes, wanted: Mask | None = None) -> RankedBaskets:
    """Keep the `ranked` items of the `wanted` records."""
    offsets, codes = data.baskets.offsets, data.baskets.codes
    if len(codes) + len(data) > _MOST_ENTRIES:
        raise RulekitError("The data has over two billion entries. Split it into a folder and use --scheduler.")
    wanted = np.ones(len(data), bool) if wanted is None else wanted
    rank_of = ranks_of(ranked, len(data.items))
    pieces = min(len(codes) // 100_000 + 1, 2 * thread_count() + len(codes) // 4_000_000, _MOST_PIECES)
    cuts = np.linspace(0, len(data), pieces + 1).astype(np.int64)
    rows = np.empty(len(codes) + len(data) + RUN, np.uint32)
    tallies = np.zeros((pieces, len(ranked)), np.int64)

    def sort(piece: int, end: int) -> None:
        basket_kernels.sort_baskets(offsets, codes, wanted, rank_of, cuts[piece], cuts[end], rows, tallies[piece])

    for_spans(sort, pieces, 1)
    place_offsets = offsets_of(tallies.sum(axis=0))
    cursors = place_offsets[:-1] + np.cumsum(tallies, axis=0) - tallies
    places = np.empty(place_offsets[-1], np.uint32)
    bounds = offsets[cuts] + cuts

    def list_places(piece: int, end: int) -> None:
        basket_kernels.list_places(rows, bounds[piece], bounds[end], cursors[piece], places)

    for_spans(list_places, pieces, 1)
    return RankedBaskets(rows, place_offsets, places)
