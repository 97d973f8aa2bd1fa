"""Which rules a report holds when it cannot hold them all."""

from typing import NamedTuple

import numpy as np

from rulekit.api import Index, Ranking
from rulekit.api.explanations import SweptRanking
from rulekit_outputs.report.branches import BranchMap


class Held(NamedTuple):
    rows: Index
    best: int
    """The first rows of the ranking are all there, up to this many."""
    others: list[str]
    """What the rest are, in words."""
    complete: bool = True
    """Whether there was room for all of those."""


def select(ranking: Ranking, branches: BranchMap | None, limit: int) -> Held:
    """Mostly the best rules; then others, so that a search or a click on the map seldom finds nothing."""
    if len(ranking) <= limit:
        return Held(np.arange(len(ranking)), len(ranking), [])
    kinds: dict[str, Index] = {"reviewed rules": np.fromiter(ranking.standing_reviews(), np.int64)}
    if isinstance(ranking, SweptRanking):
        leaders = np.fromiter(ranking.sweep.leaders, np.uint64)
        kinds["the best of the other runs"] = np.flatnonzero(np.isin(ranking.ranked_rules().ids, leaders))
    if branches:
        kinds["the best for each cell of the map"] = branches.examples
    kinds["the best for each item"] = _best_of_items(ranking)
    wanted = np.concatenate(list(kinds.values()))
    beyond = np.array(list(dict.fromkeys(wanted[wanted >= limit // 2].tolist())), np.int64)
    others = beyond[: limit // 2]
    # The best rules take whatever room the others leave.
    free = np.setdiff1d(np.arange(limit), others)[: limit - len(others)]
    rows = np.union1d(free, others)
    best = int(np.count_nonzero(rows == np.arange(limit)))
    named = [name for name, kind in kinds.items() if np.isin(kind, rows[best:]).any()]
    return Held(rows, best, named, len(others) == len(beyond))


def _best_of_items(ranking: Ranking) -> Index:
    """The first row that holds each item."""
    rules, absent = ranking.ranked_rules(), len(ranking)
    sides, x, y = rules.distinct_sides()
    of_side, of_item = np.full(len(sides), absent), np.full(len(rules.items), absent)
    for side in (x, y):
        np.minimum.at(of_side, side, np.arange(len(ranking)))
    np.minimum.at(of_item, sides.codes, of_side[sides.rows])
    return np.unique(of_item[of_item < absent])
