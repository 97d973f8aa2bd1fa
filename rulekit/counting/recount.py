"""Counting given item rules on data."""

from dataclasses import replace
from functools import partial

import numpy as np

from rulekit.base.errors import RulekitError
from rulekit.counting.baskets import ranks_of, rarest_first
from rulekit.counting.itemsets import CountedStatistics, ItemSets
from rulekit.counting.records import Records
from rulekit.counting.trie import Trie
from rulekit.model.arrays import Codes, Ragged, offsets_of
from rulekit.model.rules import RuleSet

_MOST_CELLS = 400_000_000


def recount(rules: RuleSet, records: Records, *, all_subsets: bool = False) -> RuleSet:
    """The rules with their counts in `records`, which must have the rules' vocabulary.

    The subsets of one item less are counted too, for evidence; smaller ones only with `all_subsets`.
    """
    known = rules.statistics
    if isinstance(known, CountedStatistics) and known.with_all_subsets is None:
        table = replace(known.table, counts=records.count_sets(known.table.trie))
        return replace(rules, statistics=CountedStatistics(table, known.xy))
    sides, x, y = rules.distinct_sides()
    ranked = rarest_first(records.item_counts, np.bincount(sides.codes, minlength=len(rules.items)) > 0)
    sides = sides.recoded(ranks_of(ranked, len(rules.items)))
    distinct, which = _distinct(ranked, Ragged.concatenate([sides, _unions(sides, x, y)]))
    trie, nodes = Trie.holding(ranked, with_subsets(ranked, distinct, all_subsets))
    nodes = nodes[which]
    table = ItemSets.of(trie, records.count_sets(trie))
    deeper = None if all_subsets else partial(recount, records=records, all_subsets=True)
    statistics = CountedStatistics(table, nodes[len(sides) :], deeper)
    return replace(rules, sets=table.sets, x=nodes[x], y=nodes[y], statistics=statistics)


def _unions(sides: Ragged, x: Codes, y: Codes) -> Ragged:
    left, right = sides.take(x), sides.take(y)
    return Ragged.grouped(np.concatenate([left.rows, right.rows]), np.concatenate([left.codes, right.codes]), len(x))


def _distinct(ranked: Codes, sets: Ragged) -> tuple[Ragged, Codes]:
    """The different rows, and which of them each row is."""
    trie, nodes = Trie.holding(ranked, sets)
    example = np.full(len(trie), -1)
    example[nodes] = np.arange(len(nodes))
    return sets.take(example[example >= 0]), np.cumsum(example >= 0, dtype=np.int32)[nodes] - np.int32(1)


def with_subsets(ranked: Codes, sets: Ragged, repeatedly: bool) -> Ragged:
    """`sets`, then their subsets of one item less, and if `repeatedly` those subsets' own."""
    layers = [sets]
    while len(layers[-1].codes) and (repeatedly or len(layers) == 1):
        sizes = layers[-1].sizes
        if np.dot(sizes, sizes) + sum(len(layer.codes) for layer in layers) > _MOST_CELLS:
            raise RulekitError(f"Rules of {sets.sizes.max()} items have too many subsets to count: set --max-length.")
        smaller = _one_less(layers[-1])
        layers.append(_distinct(ranked, smaller)[0] if repeatedly else smaller)
    return Ragged.concatenate(layers)


def _one_less(sets: Ragged) -> Ragged:
    """For each entry of `sets.codes`, its row without it."""
    rows = sets.rows
    copies = sets.take(rows)
    kept = np.ones(len(copies.codes), bool)
    kept[copies.offsets[:-1] + np.arange(len(rows)) - sets.offsets[rows]] = False
    return Ragged(offsets_of(copies.sizes - 1), copies.codes[kept])
