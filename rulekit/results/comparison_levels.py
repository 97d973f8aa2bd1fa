"""Scores reduced to their order, with ties kept as ties, and how far two such orders agree."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from rulekit.base.digests import digest
from rulekit.base.threads import in_threads
from rulekit.model.arrays import Codes, Index, Scores
from rulekit.model.rule_ids import Ids
from rulekit.scoring.order import Key, sort_by


class Best(NamedTuple):
    """The best rules by one order. Rules that tie for the last places share them."""

    rules: Index
    shares: Scores


class Levels(NamedTuple):
    """One order of one set of rules."""

    ids: Ids
    """Rising."""
    levels: Codes
    """For each rule, how many distinct scores are worse than its own; -1 where it has no score."""

    @property
    def scored(self) -> int:
        return int(np.count_nonzero(self.levels >= 0))

    @property
    def tied(self) -> float:
        """The share of the scored rules whose score is also another's."""
        sizes = np.bincount(self.levels + 1)[1:]
        return float(sizes[sizes > 1].sum() / sizes.sum()) if len(sizes) else np.nan


def levels_of(scores: Scores) -> Codes:
    """Dense ranks, where higher is better."""
    defined = np.flatnonzero(~np.isnan(scores))
    rising = defined[np.argsort(scores[defined])]
    in_order = scores[rising]
    levels = np.full(len(scores), -1, np.int32)
    levels[rising[:1]] = 0
    levels[rising[1:]] = np.cumsum(in_order[1:] != in_order[:-1], dtype=np.int32)
    return levels


def levels_by(keys: Sequence[Scores]) -> Codes:
    """Dense ranks by the first key, then the next and so on. Higher is better, and an empty value is worst."""
    rising = sort_by([Key(key) for key in keys], np.arange(len(keys[0]), dtype=np.uint64))[::-1]
    differs = np.zeros(len(rising), bool)
    for key in keys:
        values = key[rising]
        differs[1:] |= (values[1:] != values[:-1]) & ~(np.isnan(values[1:]) & np.isnan(values[:-1]))
    levels = np.empty(len(rising), np.int32)
    levels[rising] = np.cumsum(differs, dtype=np.int32)
    return levels


def best_of(levels: Codes, places: int) -> Best:
    """Each rule's chance of being among the best if ties were broken at random."""
    places = min(places, int(np.count_nonzero(levels >= 0)))
    if places == 0:
        return Best(np.empty(0, np.int64), np.empty(0))
    last = np.partition(levels, -places)[-places]
    rules = np.flatnonzero(levels >= last)
    tied = levels[rules] == last
    return Best(rules, np.where(tied, (places - np.count_nonzero(~tied)) / np.count_nonzero(tied), 1.0))


def shared_rows(first: Ids, second: Ids) -> tuple[Index, Index]:
    """Where the ids that both rising arrays hold stand in each."""
    if len(first) > len(second):
        return shared_rows(second, first)[::-1]
    found = np.searchsorted(second, first).clip(max=len(second) - 1)
    shared = np.flatnonzero(second[found] == first)
    return shared, found[shared]


def overlaps(orders: Sequence[Levels], places: int) -> Scores:
    """For each two orders, the share of their best rules that they have in common."""
    bests = [best_of(order.levels, places) for order in orders]
    ids = [order.ids[best.rules] for order, best in zip(orders, bests, strict=True)]
    matrix = np.full((len(orders), len(orders)), np.nan)
    for a, b in combinations_with_replacement(range(len(orders)), 2):
        if size := round(max(bests[a].shares.sum(), bests[b].shares.sum())):
            in_a, in_b = shared_rows(ids[a], ids[b])
            matrix[a, b] = matrix[b, a] = np.minimum(bests[a].shares[in_a], bests[b].shares[in_b]).sum() / size
    return matrix.round(12)


def correlations(orders: Sequence[Levels]) -> Scores:
    """For each two orders, Spearman's ρ over the rules that both score. NaN where one of them is constant there."""
    alike: dict[str, tuple[Ids, list[int]]] = {}
    for position, order in enumerate(orders):
        scored = order.ids[order.levels >= 0]
        alike.setdefault(digest(scored), (scored, []))[1].append(position)

    def standardised(positions: list[int], rows: Index) -> Scores:
        def one(position: int) -> Scores:
            levels = orders[position].levels
            return _unit_ranks(levels[levels >= 0][rows])

        return np.stack(list(in_threads(one, positions)))

    matrix = np.full((len(orders), len(orders)), np.nan)
    for (ids_a, a), (ids_b, b) in combinations_with_replacement(alike.values(), 2):
        rows_a, rows_b = shared_rows(ids_a, ids_b)
        if len(rows_a):
            ranks = standardised(a, rows_a)
            block = ranks @ (ranks if a is b else standardised(b, rows_b)).T
            matrix[np.ix_(a, b)], matrix[np.ix_(b, a)] = block, block.T
    return matrix.round(12)


def _unit_ranks(levels: Codes) -> Scores:
    """Mean ranks, centred and scaled to length 1, so that a dot product is a correlation."""
    sizes = np.bincount(levels)
    ranks = np.cumsum(sizes) - (sizes + len(levels)) / 2
    with np.errstate(invalid="ignore", divide="ignore"):
        return (ranks / np.sqrt(sizes @ ranks**2))[levels]
