"""Evidence for item rules, and how much of it makes a rule solid."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from rulekit.base.threads import for_spans
from rulekit.model.arrays import Codes, Scores
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import Counts, WeakestLinks

FALSE_ALARM_RATE = 0.05


def weakest_links(table: tuple[Any, Any, Any, Any], x: Codes, y: Codes, xy: Codes) -> WeakestLinks:
    """For rules given as rows of `ItemSets.arrays`."""
    from rulekit.counting import evidence_kernels

    z, tests = np.empty(len(x)), np.empty((3, len(x)), np.int32)
    x, y, xy = map(np.ascontiguousarray, (x, y, xy))
    for_spans(lambda *span: evidence_kernels.weakest(*table, x, y, xy, span, z, tests), len(z))
    return WeakestLinks(z, *tests)


def sides_evidence(counts: Counts) -> Scores:
    """The test of X against Y alone; NaN where a count is unknown."""
    z = np.full(len(counts.n), np.nan)
    if not np.isnan(sum(counts)).all():
        from rulekit.counting import evidence_kernels

        n, n_x, n_y, n_xy = (np.array(column, np.float64) for column in counts)
        evidence_kernels.sides_z(n, n_x, n_y, n_xy, z)
    return z


def solid_thresholds(rules: RuleSet) -> dict[int, float]:
    """By rule length k, the least evidence of a solid rule: Φ⁻¹(1 − 0.05/m).

    m is the number of sets of k that the search could have picked; without data, the number of rules. Rules that
    bring their verdicts from an export have no thresholds.
    """
    if "solid" in rules.statistics.reported:
        return {}
    lengths = np.flatnonzero(np.bincount(rules.lengths)).tolist()
    if rules.searched is None:
        return dict.fromkeys(lengths, _threshold(len(rules)))
    return {length: _threshold(math.comb(rules.searched, length)) for length in lengths}


def _threshold(tests: int) -> float:
    if tests < 1e300:
        return -NormalDist().inv_cdf(FALSE_ALARM_RATE / max(tests, 1))
    from scipy.special import ndtri_exp

    return -float(ndtri_exp(math.log(FALSE_ALARM_RATE) - math.log(tests)))
