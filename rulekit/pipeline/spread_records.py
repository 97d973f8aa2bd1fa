"""Records held in parts by Dask workers, and mined exactly.

A set that is frequent in the whole is frequent, in proportion, in some part. So the parts are mined on their own,
and whatever any of them found is then counted on all.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.errors import TooManySets
from rulekit.base.threads import spans
from rulekit.counting.records import LocalRecords, Records
from rulekit.counting.search import Search
from rulekit.counting.trie import Trie
from rulekit.model.arrays import Codes, Mask, Ragged, offsets_of
from rulekit.model.dataset import Columns, Dataset
from rulekit.pipeline import cluster

if TYPE_CHECKING:
    from distributed import Client, Future

_RECORDS_A_PIECE = 1 << 16


@dataclass(frozen=True, eq=False)
class SpreadRecords(Records):
    client: "Client"
    parts: Sequence["Future[Ragged]"]
    """Each part's baskets, in the codes of `vocabulary`."""
    sizes: Sequence[int]
    vocabulary: Dataset
    """Only its items and columns are used."""

    @property
    def items(self) -> Sequence[str]:
        return self.vocabulary.items

    @property
    def columns(self) -> Columns | None:
        return self.vocabulary.columns

    @cached_property
    def item_counts(self) -> NDArray[np.int64]:
        return self._total("Counting items", _item_counts, len(self.items))

    def __len__(self) -> int:
        return sum(self.sizes)

    @cached_property
    def pattern(self) -> Dataset:
        """A record for each item, so that a changed copy tells what each item becomes."""
        codes = np.arange(len(self.items), dtype=np.int32)
        return replace(self.vocabulary, baskets=Ragged(np.arange(len(codes) + 1), codes))

    def reshaped(self, pattern: Dataset) -> "SpreadRecords":
        if pattern.baskets is self.pattern.baskets:
            return replace(self, vocabulary=pattern)
        becomes = self._shared(pattern.baskets)
        parts = [cluster.submit(self.client, _replaced, part, becomes) for part in self.parts]
        return replace(self, parts=parts, vocabulary=pattern)

    def take(self, wanted: Mask) -> "SpreadRecords":
        masks = [wanted[start:stop] for start, stop in pairwise(offsets_of(np.array(self.sizes)))]
        pairs = zip(self.parts, masks, strict=True)
        parts = [cluster.submit(self.client, _taken, part, np.packbits(mask)) for part, mask in pairs]
        return replace(self, parts=parts, sizes=[int(mask.sum()) for mask in masks])

    def frequent_sets(self, search: Search) -> tuple[Trie, Codes]:
        # A set below every one of these counts has fewer than `min_count` records in all.
        counts = [(search.min_count - 1) * size // len(self) + 1 for size in self.sizes]
        searches = [replace(search, min_count=count, max_rules=None) for count in counts]
        pairs = zip(self.parts, searches, strict=True)
        found = [cluster.submit(self.client, _frequent, part, own, len(self.items)) for part, own in pairs]
        candidates = Trie.from_blocks(search.ranked, [], [])
        for leaves in cluster.results(found, "Mining the parts"):
            candidates = Trie.holding(search.ranked, Ragged.concatenate([candidates.leaves(), leaves]))[0]
            if candidates.shape[0].sum() > search.max_cells:
                raise TooManySets
        return candidates, self.count_sets(candidates)

    def count_sets(self, trie: Trie) -> Codes:
        shared = self._shared(Trie(trie.ranked, trie.parent, trie.item))
        return self._total("Counting on all the parts", _set_counts, shared, len(self.items)).astype(np.int32)

    def _total(self, description: str, count: Callable[..., Any], *arguments: Any) -> NDArray[np.int64]:
        futures = [cluster.submit(self.client, count, part, *arguments) for part in self.parts]
        return reduce(np.add, (counts.astype(np.int64) for counts in cluster.results(futures, description)))

    def _shared(self, value: Any) -> "Future[Any]":
        """Sent once. Unlike scattered data it survives the loss of a worker, since the scheduler keeps the task."""
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Dask's advice against large tasks
            return cluster.submit(self.client, _same, value)


def _same(value: Any) -> Any:
    return value


def _records(baskets: Ragged, item_count: int) -> LocalRecords:
    return LocalRecords(Dataset([""] * item_count, baskets))


def _item_counts(baskets: Ragged, item_count: int) -> NDArray[np.int64]:
    return _records(baskets, item_count).item_counts


def _frequent(baskets: Ragged, search: Search, item_count: int) -> Ragged:
    return _records(baskets, item_count).frequent_sets(search)[0].leaves()


def _set_counts(baskets: Ragged, trie: Trie, item_count: int) -> Codes:
    return _records(baskets, item_count).count_sets(trie)


def _taken(baskets: Ragged, wanted: NDArray[np.uint8]) -> Ragged:
    return baskets.take(np.unpackbits(wanted, count=len(baskets)).view(bool))


def _replaced(baskets: Ragged, becomes: Ragged) -> Ragged:
    pieces = (baskets.take(slice(*span)) for span in spans(len(baskets), _RECORDS_A_PIECE))
    return Ragged.concatenate(piece.through(becomes) for piece in pieces)
