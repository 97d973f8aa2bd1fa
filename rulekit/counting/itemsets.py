"""Counted item sets, each linked to its subsets of one item less. Rules and their evidence are look-ups here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rulekit.base.threads import for_spans, spans, thread_count
from rulekit.counting import trie_kernels
from rulekit.counting.evidence import weakest_links
from rulekit.counting.trie import Trie
from rulekit.model.arrays import Codes, Ragged, Scores, Selection, offsets_of, read_only
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import Counts, Statistics, WeakestLinks

_NODES_A_ROUND = 1 << 21
_NODES_FOR_A_THREAD = 1 << 13


@dataclass(frozen=True, eq=False)
class ItemSets:
    """One row for each node of a trie."""

    sets: Ragged
    """Item codes, in rising rank."""
    subsets: Codes
    """For each entry of `sets.codes`, the row of its set without that item; -1 where there is none."""
    counts: Codes
    trie: Trie

    @classmethod
    def of(cls, trie: Trie, counts: Codes) -> "ItemSets":
        sizes, firsts, children = trie.shape
        offsets = offsets_of(sizes)
        codes, subsets = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int32)
        shares = min(thread_count(), len(trie) // _NODES_FOR_A_THREAD + 1)

        def link(span: tuple[int, int], share: int, _end: int) -> None:
            walk = (trie.parent, trie.item, trie.ranked, firsts, children)
            trie_kernels.link(*walk, span, (share, shares), offsets, codes, subsets)

        for span in spans(len(trie), _NODES_A_ROUND):
            for_spans(partial(link, span), shares, 1)
        return cls(Ragged(offsets, codes), subsets, counts, trie)

    @property
    def arrays(self) -> tuple[np.ndarray, Codes, Codes, Codes]:
        """Offsets, codes, subsets and counts, as kernels take them."""
        return self.sets.offsets, self.sets.codes, self.subsets, self.counts

    def rules(self, items: Sequence[str], x: Codes, y: Codes, xy: Codes, searched: int | None) -> RuleSet:
        """The rules whose sides and whole are these rows."""
        table = replace(self, trie=replace(self.trie))  # a copy of the trie does not keep its large `shape` alive
        return RuleSet("items", items, self.sets, x, y, CountedStatistics(table, xy), searched)


@dataclass(eq=False)
class CountedStatistics(Statistics):
    """For rules whose `sets` are those of `table`."""

    table: ItemSets
    xy: Codes
    """The row of each rule's two sides together."""
    with_all_subsets: Callable[[RuleSet], RuleSet] | None = None
    """Counts rules again with every subset, where the table has only those of one item less."""
    links: WeakestLinks | None = None
    known: Counts | None = None

    def take(self, rules: Selection) -> "CountedStatistics":
        return replace(self, xy=self.xy[rules], links=self.links and self.links.take(rules), known=None)

    def counts(self, rules: RuleSet) -> Counts:
        if self.known is None:
            counts, columns = self.table.counts, [np.empty(len(rules)) for _ in range(3)]

            def fill(start: int, stop: int) -> None:
                for column, rows in zip(columns, (rules.x, rules.y, self.xy), strict=True):
                    column[start:stop] = counts.take(rows[start:stop])

            for_spans(fill, len(rules))
            self.known = Counts(np.broadcast_to(float(counts[0]), len(rules)), *map(read_only, columns))
        return self.known

    def weakest_links(self, rules: RuleSet) -> WeakestLinks:
        if self.links is None:
            self.links = weakest_links(self.table.arrays, rules.x, rules.y, self.xy)
        return self.links

    def general_confidence(self, rules: RuleSet) -> Scores:
        if self.with_all_subsets is not None:
            closed = self.with_all_subsets(rules)
            return closed.statistics.general_confidence(closed)
        x, y, xy = map(np.ascontiguousarray, (rules.x, rules.y, self.xy))
        best, by_consequent = np.empty(len(rules)), np.argsort(y)

        def find(start: int, stop: int) -> None:
            trie_kernels.general_confidence(*self.table.arrays, x, y, xy, by_consequent[start:stop], best)

        for_spans(find, len(rules), 1 << 17)
        return np.where(best < 0, np.nan, best)
