"""Each constraint gives exactly the rules that filtering afterwards would, for mined and for given rules."""

import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import rulekit
from rulekit.api import Counts, GivenStatistics, RuleSet
from tests import brute_force
from tests.pipeline.small_ontology import above, du, under

NAMES = ["A", "B", "A1", "B1", "i0", "i1", "top"]


def constraints(rng, counts):
    """Options, and the test that each amounts to."""
    first, second, third = (rng.sample(NAMES, rng.choice([1, 2])) for _ in range(3))
    least = rng.choice([0.4, 0.5, 2 / 3, 1])
    return [
        ({"antecedent": first}, lambda x, y: x <= set().union(*map(under, first))),
        ({"consequent": second}, lambda x, y: y <= set().union(*map(under, second))),
        ({"involving": third}, lambda x, y: all((x | y) & under(name) for name in third)),
        ({"min_du": least}, lambda x, y: du(x, y) >= least),
        ({"non_redundant": True}, lambda x, y: not brute_force.is_redundant(counts, x, y)),
    ]


@pytest.mark.parametrize("seed", range(60))
def test_constraints_equal_filtering_afterwards(seed, taxonomy):
    rng, baskets = random.Random(seed), brute_force.random_baskets(seed)
    count, consequent = rng.choice([1, 2, 4]), rng.choice([1, 3])
    everything = brute_force.rules(baskets, count, "0.2", 5, consequent)
    possible = constraints(rng, brute_force.set_counts(baskets))
    chosen = [possible[seed % 5], *rng.sample(possible, rng.choice([0, 0, 1, 2]))]
    options = {name: value for option, _ in chosen for name, value in option.items()}
    expected = {rule: counts for rule, counts in everything.items() if all(test(*rule) for _, test in chosen)}

    thresholds = {"min_support": count, "min_confidence": 0.2, "max_length": 5, "max_consequent": consequent}
    mined = rulekit.rank(baskets, ontology=taxonomy, **thresholds, **options)
    assert brute_force.counted(mined.rules) == expected
    for (x, y), z in list(zip(brute_force.sides(mined.rules), mined.scores["evidence"], strict=True))[:10]:
        assert z == pytest.approx(brute_force.evidence(baskets, x, y), abs=1e-6)
    given = RuleSet.from_sides(brute_force.rules(baskets, 1, 0, 6, 2 if consequent == 1 else 4))
    assert (
        brute_force.counted(rulekit.mine(baskets, rules=given, ontology=taxonomy, **thresholds, **options)) == expected
    )


def test_only_rules_that_pass_min_du_count_against_max_rules(taxonomy):
    baskets = brute_force.random_baskets(5)
    everything = brute_force.rules(baskets, 1, "0.1")
    far = sum(du(x, y) == 1 for x, y in everything)
    assert 0 < far < len(everything)
    assert len(rulekit.mine(baskets, ontology=taxonomy, min_support=1, min_du=1, max_rules=far)) == far


@pytest.mark.parametrize("seed", range(12))
def test_propagate_adds_ancestors_but_never_pairs_them_with_a_descendant(seed, taxonomy):
    baskets = [basket[:4] for basket in brute_force.random_baskets(seed)]
    full = [set(basket).union(*map(above, basket)) for basket in baskets]
    everything = brute_force.rules(full, 2, "0.1", 3)
    nested = {
        rule for rule in everything for a, b in combinations(rule[0] | rule[1], 2) if a in above(b) or b in above(a)
    }
    expected = {rule: counts for rule, counts in everything.items() if rule not in nested}
    options = {"ontology": taxonomy, "min_support": 2, "max_length": 3, "propagate": True}
    assert brute_force.counted(rulekit.mine(baskets, **options)) == expected
    assert brute_force.counted(rulekit.mine(baskets, rules=RuleSet.from_sides(everything), **options)) == expected


@pytest.mark.parametrize("seed", range(8))
def test_level_and_exclude_change_the_baskets_before_mining(seed, taxonomy):
    baskets = [*brute_force.random_baskets(seed), ["i0", "i4"], ["i2", "i6"]]
    kept = [set(basket) - under("A2") for basket in baskets]
    lifted = [set().union(*map(above, basket)) & {"A", "B"} for basket in kept]
    options = {"ontology": taxonomy, "min_support": 1, "exclude": "A2"}
    assert brute_force.counted(rulekit.mine(baskets, **options)) == brute_force.rules(kept, 1, "0.1")
    assert brute_force.counted(rulekit.mine(baskets, **options, level=1)) == brute_force.rules(lifted, 1, "0.1")


@pytest.mark.parametrize("seed", range(10))
def test_without_data_a_rule_is_redundant_only_to_other_given_rules(seed):
    everything = brute_force.rules(brute_force.random_baskets(seed), 1, 0, 5, 2)
    given = {rule: counts for rule, counts in everything.items() if random.Random(str(counts)).random() < 0.6}
    confidence = {rule: Fraction(n_xy, n_x) for rule, (n_x, _, n_xy) in given.items()}
    known = Counts(np.full(len(given), 999.0), *np.array([*given.values()], float).reshape(-1, 3).T)
    kept = rulekit.mine(rules=RuleSet.from_sides(given, GivenStatistics(known)), non_redundant=True)
    beaten = {
        (x, y)
        for x, y in given
        for size in range(1, len(x))
        for subset in combinations(x, size)
        if confidence.get((frozenset(subset), y), -1) >= confidence[x, y]
    }
    assert set(brute_force.sides(kept)) == given.keys() - beaten


def test_holdout_mines_on_one_part_and_tests_on_the_other():
    baskets = [[*basket, f"id{number}"] for number, basket in enumerate(brute_force.random_baskets(5))]
    options = {"holdout": 0.25, "seed": 3}
    seen = {
        item
        for rule in brute_force.sides(rulekit.mine(baskets, min_support=1, max_length=2, **options))
        for item in rule[0]
    }
    filled = [basket for basket in baskets if len(basket) > 1]
    mined = [basket for basket in filled if basket[-1] in seen]
    assert len(mined) < len(filled) == len(baskets)
    held = [basket for basket in baskets if basket[-1] not in seen]
    assert len(held) == round(len(baskets) / 4)

    ranking = rulekit.rank(baskets, min_support=3, **options)
    assert brute_force.counted(ranking.rules) == brute_force.rules(mined, 3, "0.1")
    counts = brute_force.set_counts(held)
    for position, (x, y) in list(enumerate(brute_force.sides(ranking.rules)))[::5]:
        lift = len(held) * counts[x | y] / (counts[x] * counts[y]) if counts[x] and counts[y] else np.nan
        assert ranking.scores["holdout_lift"][position] == pytest.approx(lift, nan_ok=True)
        assert ranking.scores["holdout_evidence"][position] == pytest.approx(brute_force.evidence(held, x, y), abs=1e-6)
    assert brute_force.counted(rulekit.mine(baskets, min_support=3, holdout=0.25)) != brute_force.counted(ranking.rules)
