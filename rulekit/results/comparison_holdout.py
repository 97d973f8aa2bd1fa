"""Whether an order's best rules hold on records that were kept out of mining."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rulekit.model.arrays import Codes, Mask, Scores
from rulekit.model.rules import RuleSet
from rulekit.results.comparison_levels import best_of
from rulekit.scoring.geometry import Geometry

HOLDS_ABOVE = 1.645
"""Evidence on the fresh records: a one-sided test at 5%."""
_ALL_PAIRS_UP_TO = 500


class Held(NamedTuple):
    """Counts among the best rules with distinct item sets. With ties they are means over all ways to break them."""

    tested: int
    hold: float
    hold_far: float
    """Those that hold and whose sides are far apart. NaN without an ontology."""


def median_distance(geometry: Geometry, frequent: Mask) -> float | None:
    """The median distance between two frequent items; of a seeded sample where there are over 500 of them."""
    concepts = geometry.grounding.concepts[frequent]
    concepts = concepts[concepts >= 0]
    if len(concepts) > _ALL_PAIRS_UP_TO:
        concepts = np.random.default_rng(0).choice(concepts, _ALL_PAIRS_UP_TO, replace=False)
    a, b = np.triu_indices(len(concepts), 1)
    return float(np.median(geometry.between(concepts[a], concepts[b]))) if len(a) else None


class HoldoutCheck:
    """Judges orders of one rule set. A rule and its rearrangements are one finding, so each item set counts once."""

    def __init__(self, rules: RuleSet, scores: Mapping[str, Scores], far: float | None) -> None:
        marks = np.random.default_rng(0).integers(2**64, size=len(rules.items), dtype=np.uint64)
        sides = rules.sets.sum(marks)
        distinct, self._item_set = np.unique(sides[rules.x] + sides[rules.y], return_inverse=True)
        self._item_sets = len(distinct)
        self._holds = scores["holdout_evidence"] > HOLDS_ABOVE
        self._far = None if far is None else scores["distance"] >= far

    def __call__(self, levels: Codes, places: int) -> Held:
        set_levels = np.full(self._item_sets, -1, np.int32)
        np.maximum.at(set_levels, self._item_set, levels)
        best = best_of(set_levels, places)
        # An item set is represented by its best rule; where several tie, by each in equal part.
        leaders = np.flatnonzero(levels == set_levels[self._item_set])
        sets = self._item_set[leaders]
        shares = np.zeros(self._item_sets)
        shares[best.rules] = best.shares / np.bincount(sets, minlength=self._item_sets)[best.rules]
        held = shares[sets] * self._holds[leaders]
        far = np.nan if self._far is None else held[self._far[leaders]].sum()
        return Held(round(best.shares.sum()), round(float(held.sum()), 9), round(float(far), 9))
