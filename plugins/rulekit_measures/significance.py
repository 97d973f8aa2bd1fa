"""Exact tests of a rule's count against independence, and their adjustment for many tests."""

import math
from typing import Annotated, Literal

import numpy as np

from rulekit.api import Interval, Measure, Rules, RuleSet, Scores
from rulekit_measures.fourfold import INF, Formulas, Fourfold, evaluate

Adjustment = Literal["none", "bonferroni", "holm", "bh"]
Tests = Literal["search", "rules"] | Annotated[int, Interval(ge=1)]

SIGNIFICANCE = Formulas()
measure = SIGNIFICANCE.add


@measure("hyper-confidence", range=(0, 1))
def hyper_confidence(t: Fourfold) -> Scores:
    """The chance that independent sides would occur together less often than they do."""
    return _upper_tails(t.n10 + 1, t.n11 - 1, t.n00 - 1, t.n01 + 1)


@measure("hyper-lift", range=(0, INF))
def hyper_lift(t: Fourfold, *, level: Annotated[float, Interval(gt=0, lt=1)] = 0.99) -> Scores:
    """The count over the quantile, at this level, of the count that independent sides would have."""
    from rulekit_measures.hypergeometric import quantiles

    by_chance = np.empty(len(t.n))
    quantiles(np.array(t.n), np.array(t.x), np.array(t.y), level, by_chance)
    return t.n11 / by_chance


def fishers_exact_test(rules: Rules, *, adjust: Adjustment = "none", tests: Tests = "search") -> Scores:
    """The chance that independent sides would occur together at least this often; adjust is bonferroni, holm or bh."""
    p = evaluate(lambda t: _upper_tails(np.array(t.n11), t.n10, t.n01, t.n00), rules)
    if adjust == "none":
        return p
    known = ~np.isnan(p)
    if tests != "search" or rules.rule_set.searched is None:
        p[known] = _adjusted(p[known], adjust, 0 if isinstance(tests, str) else tests)
        return p
    # Short rules are few and long ones countless, so each length gets an equal share of the error rate.
    lengths, candidates = rules.rule_set.lengths, _candidates(rules.rule_set, rules.rule_set.searched)
    for length, count in candidates.items():
        family = known & (lengths == length)
        p[family] = np.minimum(len(candidates) * _adjusted(p[family], adjust, count), 1)
    return p


SIGNIFICANCE.append(
    Measure(
        "fishers-exact-test",
        fishers_exact_test,
        range=(0, 1),
        higher_is_better=False,
        needs=("counts",),
        per_rule=False,
    )
)


def _upper_tails(a: Scores, b: Scores, c: Scores, d: Scores) -> Scores:
    from rulekit_measures.hypergeometric import upper_tails

    tails = np.empty(len(a))
    upper_tails(a, b, c, d, tails)
    return tails


def _candidates(rules: RuleSet, items: int) -> dict[int, int]:
    """For each length found, the rules that so many items can form with consequents as large as any found."""
    largest = max(int(rules.sets.sizes[rules.y].max(initial=0)), 1)
    return {
        length: math.comb(items, length) * sum(math.comb(length, size) for size in range(1, min(largest + 1, length)))
        for length in np.flatnonzero(np.bincount(rules.lengths)).tolist()
    }


def _adjusted(p: Scores, adjust: Adjustment, tests: int) -> Scores:
    """As if `p` came from so many tests, and those not shown all had p = 1."""
    m = float(min(max(tests, len(p)), 10**308))
    if adjust == "bonferroni":
        return np.minimum(m * p, 1)
    order, rank = np.argsort(p), np.arange(1, len(p) + 1)
    adjusted = np.empty(len(p))
    if adjust == "holm":
        adjusted[order] = np.maximum.accumulate((m - rank + 1) * p[order])
    else:
        adjusted[order] = np.minimum.accumulate((m / rank * p[order])[::-1])[::-1]
    return np.minimum(adjusted, 1)
