import math

import numpy as np
import pytest
from scipy import stats

import rulekit
from rulekit.api import Counts, RuleSet
from rulekit.counting.evidence import sides_evidence, solid_thresholds
from tests import brute_force


def by_rule(ranking, column):
    return dict(zip(brute_force.sides(ranking.rules), ranking.scores[column], strict=True))


@pytest.mark.parametrize("seed", range(15))
def test_evidence_is_the_weakest_link(seed):
    baskets = brute_force.random_baskets(seed)
    ranking = rulekit.rank(baskets, min_support=1, min_confidence=0, max_length=4, max_consequent=3)
    for (x, y), z in list(by_rule(ranking, "evidence").items())[::7]:
        assert z == pytest.approx(brute_force.evidence(baskets, x, y), abs=1e-6)


@pytest.mark.parametrize("seed", range(15))
def test_given_rules_get_their_counts_and_full_evidence_from_the_data(seed):
    baskets, other = brute_force.random_baskets(seed), brute_force.random_baskets(seed + 100)
    given = [*list(brute_force.rules(other, 1, 0, 5, 3))[::11], (frozenset(), frozenset({"i0"}))]
    ranking = rulekit.rank(baskets, rules=RuleSet.from_sides(given))
    counts = brute_force.set_counts(baskets)
    assert brute_force.counted(ranking.rules) == {(x, y): (counts[x], counts[y], counts[x | y]) for x, y in given}
    for (x, y), z in by_rule(ranking, "evidence").items():
        assert z == pytest.approx(brute_force.evidence(baskets, x, y), abs=1e-6)


def test_a_rule_and_its_mirror_image_tie_exactly():
    evidence = by_rule(
        rulekit.rank(brute_force.random_baskets(5), min_support=1, min_confidence=0, max_consequent=9), "evidence"
    )
    assert len(evidence) > 50
    assert all(evidence[y, x] == z for (x, y), z in evidence.items())


def test_counts_in_the_hundreds_of_millions_agree_with_scipy():
    n, n_x, n_y, n_xy = 900_000_000, 400_000_000, 300_000_000, 133_400_000
    table = [[n_xy, n_x - n_xy], [n_y - n_xy, n - n_x - n_y + n_xy]]
    g = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    assert sides_evidence(Counts(*np.array([[n], [n_x], [n_y], [n_xy]], float)))[0] == pytest.approx(math.sqrt(g))


def test_solid_allows_for_all_the_sets_that_the_search_could_pick():
    baskets = [*brute_force.random_baskets(5), ["rare"], *[["p", "q"]] * 9]
    ranking = rulekit.rank(baskets, min_support=2)
    frequent = sum(len(items) == 1 and count >= 2 for items, count in brute_force.set_counts(baskets).items())
    needed = stats.norm.isf(0.05 / np.array([math.comb(frequent, k) for k in ranking.rules.lengths]))
    assert np.array_equal(ranking.scores["solid"], ranking.scores["evidence"] >= needed)
    assert 0 < ranking.scores["solid"].sum() < len(ranking)
    assert rulekit.rank(baskets, min_support=2, involving="i0").run.solid_at["2"] == ranking.run.solid_at["2"]


def test_the_threshold_stays_finite_for_very_long_rules():
    rules = RuleSet.from_sides([(map(str, range(200)), ["y"])])
    assert 40 < solid_thresholds(RuleSet(**{**vars(rules), "searched": 100_000}))[201] < 60


def test_independent_items_give_rules_but_none_is_solid():
    rng, baskets = np.random.default_rng(0), [[] for _ in range(20_000)]
    for item in range(2000):
        for basket in rng.choice(len(baskets), 30, replace=False):
            baskets[basket].append(f"item {item}")
    ranking = rulekit.rank(baskets, min_support=3)
    assert len(ranking) > 0
    assert not ranking.scores["solid"].any()
