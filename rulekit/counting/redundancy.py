"""X → Y is redundant when a non-empty proper subset of X predicts Y at least as confidently."""

import numpy as np

from rulekit.counting.itemsets import CountedStatistics, ItemSets
from rulekit.counting.recount import with_subsets
from rulekit.counting.trie import Trie
from rulekit.model.arrays import Mask, Ragged, Scores
from rulekit.model.ratios import ratio
from rulekit.model.rules import RuleSet


def redundant(rules: RuleSet) -> Mask:
    """By the data where the rules were counted on it; else by the other rules given."""
    confidence = ratio("confidence", rules.counts, rules.statistics.reported)
    if isinstance(rules.statistics, CountedStatistics):
        return rules.statistics.general_confidence(rules) >= confidence
    return _general_confidence_among(rules, confidence) >= confidence


def _general_confidence_among(rules: RuleSet, confidence: Scores) -> Scores:
    """Each rule becomes the set of its antecedent's items and a token for its consequent, in one lattice."""
    sides, x, y = rules.distinct_sides()
    antecedents, positions = sides.take(x), np.arange(len(rules))
    codes = np.concatenate([antecedents.codes, y + len(rules.items)])
    sets = Ragged.grouped(np.concatenate([antecedents.rows, positions]), codes, len(rules))
    ranks = np.arange(len(rules.items) + len(sides), dtype=np.int32)
    trie, nodes = Trie.holding(ranks, with_subsets(ranks, sets, repeatedly=True))
    nodes, lattice = nodes[: len(rules)], ItemSets.of(trie, np.zeros(len(trie), np.int32))
    own, below = np.full((2, len(trie)), np.nan)
    own[nodes] = np.where(antecedents.sizes > 0, confidence, np.nan)
    subsets, sizes = Ragged(lattice.sets.offsets, lattice.subsets), trie.shape[0]
    for size in range(3, sizes.max() + 1):
        smaller = subsets.take(sizes == size).codes.reshape(-1, size)
        below[sizes == size] = np.fmax.reduce(np.fmax(own[smaller], below[smaller]), axis=1)
    return below[nodes]
