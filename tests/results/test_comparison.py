from itertools import permutations

import numpy as np
import pytest
from scipy.stats import rankdata, spearmanr

from rulekit.model.rules import RuleSet
from rulekit.results.comparison_holdout import HoldoutCheck
from rulekit.results.comparison_levels import Levels, correlations, levels_by, levels_of, overlaps


def order(scores, ids=None):
    return Levels(np.asarray(range(len(scores)) if ids is None else ids, np.uint64), levels_of(np.array(scores, float)))


@pytest.mark.parametrize("seed", range(10))
def test_correlation_is_scipy_s_on_the_rules_that_both_score(seed):
    generator = np.random.default_rng(seed)
    values = [-np.inf, -1, -0.0, 0, 0.5, 1, 2, np.inf, np.nan]
    table = np.stack([generator.choice(values, 300), generator.normal(size=300), *generator.integers(5, size=(3, 300))])
    present = generator.random(table.shape) < [[1], [0.7], [1], [1], [0.4]]
    found = correlations([order(row[mask], np.flatnonzero(mask)) for row, mask in zip(table, present, strict=True)])
    scored = present & ~np.isnan(table)
    for a, b in np.ndindex(found.shape):
        both = scored[a] & scored[b]
        assert found[a, b] == pytest.approx(spearmanr(table[a, both], table[b, both]).statistic, abs=1e-11)


def test_correlation_is_undefined_for_a_constant_or_without_shared_rules():
    found = correlations([order([1, 2, 3]), order([5, 5, 5]), order([1, 2], [7, 8]), order([])])
    assert np.isnan(found[0, 1:]).all()


def test_several_keys_rank_as_tuples_do_with_empty_values_worst():
    keys = np.random.default_rng(0).choice([0, 1, 2, np.nan], (3, 200))
    expected = rankdata(np.nan_to_num(keys, nan=-1).T @ [100, 10, 1], "dense") - 1
    assert levels_by(list(keys)).tolist() == expected.tolist()


def test_overlap_without_ties_is_the_share_of_common_best_rules():
    a, b = np.random.default_rng(1).normal(size=(2, 100))
    expected = len(set(np.argsort(-a)[:30]) & set(np.argsort(-b)[:30])) / 30
    assert overlaps([order(a), order(b)], 30)[0, 1] == pytest.approx(expected)


def test_tied_rules_share_the_last_places():
    found = overlaps([order([9, 1, 1, 1, 1]), order([9, 8, 0, 0, 0]), order([np.nan] * 4 + [1])], 2)
    assert found[0].tolist() == [1, (1 + 1 / 4) / 2, (1 / 4) / 2]


def test_the_share_tied_counts_scored_rules_only():
    assert order([1, 1, 2, 3, np.nan, np.nan]).tied == 0.5


def test_the_holdout_check_is_the_mean_over_all_ways_to_break_ties():
    sides = [("a", "b"), ("b", "a"), ("a", "c"), ("ab", "c"), ("ac", "b"), ("c", "d")]
    scores = np.array([3.0, 3, 3, 1, 3, 5])
    fresh, distance = np.array([2.0, 1.645, 9, 9, 0, 2]), np.array([4.0, 4, 2, 4, 4, np.nan])
    check = HoldoutCheck(RuleSet.from_sides(sides), {"holdout_evidence": fresh, "distance": distance}, 4)
    item_sets = [frozenset(x + y) for x, y in sides]
    distinct, outcomes = list(set(item_sets)), []
    for set_order in permutations(distinct):
        for step in (1, -1):
            ranked = sorted(range(6)[::step], key=lambda rule: (-scores[rule], set_order.index(item_sets[rule])))
            best = [
                rule for at, rule in enumerate(ranked) if item_sets[rule] not in [item_sets[r] for r in ranked[:at]]
            ]
            holds = fresh[best[:3]] > 1.645
            outcomes.append((holds.sum(), (holds & (distance[best[:3]] >= 4)).sum()))
    assert tuple(check(levels_of(scores), 3)) == pytest.approx((3, *np.mean(outcomes, axis=0)))
