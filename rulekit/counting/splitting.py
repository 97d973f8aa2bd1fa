"""From counted item sets to rules, in batches of bounded size."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from rulekit.base.notices import progress
from rulekit.base.threads import in_threads
from rulekit.counting import trie_kernels
from rulekit.counting.baskets import ranks_of
from rulekit.counting.itemsets import ItemSets
from rulekit.counting.thresholds import ConfidenceTest
from rulekit.model.arrays import Codes, Index, offsets_of
from rulekit.model.sides import SideLimits

_BATCH = 1 << 18


def split_sets(
    table: ItemSets,
    *,
    item_count: int,
    min_count: int,
    confidence: ConfidenceTest,
    max_consequent: int | None,
    limits: SideLimits,
) -> Iterator[Codes]:
    """Batches of rules, each as three rows of nodes: X, Y and X ∪ Y."""
    trie = table.trie
    sizes, _, children = trie.shape
    anything = np.ones(item_count, bool)
    in_x, in_y = (anything if side is None else np.array(side) for side in (limits.antecedent, limits.consequent))
    eligible = (table.counts >= min_count) & (sizes > 1)
    for wanted in limits.involving:
        eligible &= table.sets.sum(wanted) > 0
    longest = min(max_consequent or item_count, int(sizes.max()))
    choices = sizes if limits.consequent is None else table.sets.sum(in_y)
    room = offsets_of(_most_rules(choices * eligible, longest))
    cuts = [0, *(np.flatnonzero(np.diff(room[:-1] // _BATCH)) + 1).tolist(), len(trie)]
    fixed = (*table.arrays, trie.item, children, ranks_of(trie.ranked, item_count), eligible, in_x, in_y)

    def split(span: tuple[int, int]) -> Codes:
        rules: Codes = np.empty((3, room[span[1]] - room[span[0]] + 1), np.int32)
        return rules[:, : trie_kernels.split_in_two(*fixed, span, longest, (*confidence,), rules)]

    with progress("Making rules", len(cuts) - 1) as advance:
        for batch in in_threads(split, pairwise(cuts)):
            yield batch
            advance(1)


def _most_rules(choices: Index, longest: int) -> Index:
    """How many consequents of up to `longest` items can be picked from each number of `choices`."""
    ways = [sum(math.comb(n, size) for size in range(1, longest + 1)) for n in range(choices.max() + 1)]
    return np.array(ways, np.int64).take(choices)
