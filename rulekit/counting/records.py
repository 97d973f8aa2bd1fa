"""Records that can be counted, wherever they are."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rulekit.model.arrays import Codes, Mask
from rulekit.model.dataset import Columns, Dataset

if TYPE_CHECKING:
    from rulekit.counting.search import Search
    from rulekit.counting.trie import Trie


class Records(ABC):
    """What mining and recounting ask of the data."""

    @property
    @abstractmethod
    def items(self) -> Sequence[str]:
        """The text of each item code."""

    @property
    @abstractmethod
    def columns(self) -> Columns | None:
        """For the table and one-hot layouts."""

    @property
    @abstractmethod
    def item_counts(self) -> NDArray[np.int64]:
        """For each item, the records that hold it."""

    @abstractmethod
    def __len__(self) -> int:
        """The number of records."""

    @property
    @abstractmethod
    def pattern(self) -> Dataset:
        """A data set on which to drop, add or replace items, for `reshaped`."""

    @abstractmethod
    def reshaped(self, pattern: Dataset) -> "Records":
        """These records, changed as `pattern` was."""

    @abstractmethod
    def take(self, wanted: Mask) -> "Records":
        """Some of the records."""

    @abstractmethod
    def frequent_sets(self, search: "Search") -> tuple["Trie", Codes]:
        """The sets searched for, perhaps with some rarer ones, and all their subsets; and each one's count."""

    @abstractmethod
    def count_sets(self, trie: "Trie") -> Codes:
        """For each node, the records that hold its set."""


@dataclass(frozen=True, eq=False)
class LocalRecords(Records):
    """Records in this process's memory."""

    data: Dataset

    @property
    def items(self) -> Sequence[str]:
        return self.data.items

    @property
    def columns(self) -> Columns | None:
        return self.data.columns

    @property
    def item_counts(self) -> NDArray[np.int64]:
        return self.data.item_counts

    def __len__(self) -> int:
        return len(self.data)

    @property
    def pattern(self) -> Dataset:
        return self.data

    def reshaped(self, pattern: Dataset) -> "LocalRecords":
        return LocalRecords(pattern)

    def take(self, wanted: Mask) -> "LocalRecords":
        return LocalRecords(self.data.take(wanted))

    def frequent_sets(self, search: "Search") -> tuple["Trie", Codes]:
        from rulekit.counting import eclat
        from rulekit.counting.baskets import rank_baskets

        # A wanted set occurs only in records that hold a required item, so a narrow question searches few records.
        # The others add only to the counts of its subsets.
        relevant = np.ones(len(self), bool)
        for required in search.required:
            relevant &= self.data.baskets.sum(required) > 0
        trie, counts = eclat.frequent_sets(rank_baskets(self.data, search.ranked, relevant), search)
        if not relevant.all():
            counts += eclat.count_sets(rank_baskets(self.data, search.ranked, ~relevant), trie)
        counts[0] = len(self)
        return trie, counts

    def count_sets(self, trie: "Trie") -> Codes:
        from rulekit.counting import eclat
        from rulekit.counting.baskets import rank_baskets

        counts = eclat.count_sets(rank_baskets(self.data, trie.ranked), trie)
        counts[0] = len(self)
        return counts
