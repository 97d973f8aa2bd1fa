import json
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import rulekit
from rulekit.base.errors import TooManyRules
from tests import brute_force

FILES = {"groceries": "baskets/groceries.csv", "mushroom": "tables/mushroom.csv"}


@pytest.mark.parametrize("seed", range(60))
def test_rules_and_counts_equal_brute_force(seed):
    rng, baskets = random.Random(seed), brute_force.random_baskets(seed)
    count, confidence = rng.choice([1, 2, 3, 10]), rng.choice(["0", "0.1", "0.5", "1/3", "0.9", "1"])
    length, consequent = rng.choice([None, None, 2, 3, 4]), rng.choice([1, 1, 2, 9])
    mined = rulekit.mine(
        baskets, min_support=count, min_confidence=confidence, max_length=length, max_consequent=consequent
    )
    assert brute_force.counted(mined) == brute_force.rules(baskets, count, confidence, length, consequent)
    assert (mined.counts.n == len(baskets)).all()


@pytest.mark.parametrize("threads", ["1", "5"])
def test_sparse_data_with_many_items_equals_brute_force(threads, monkeypatch):
    monkeypatch.setenv("RULEKIT_THREADS", threads)
    rng = np.random.default_rng(1)
    baskets = [sorted({f"i{item}" for item in rng.zipf(1.25, rng.integers(1, 9)) % 3000}) for _ in range(30_000)]
    mined = rulekit.mine(baskets, min_support=2, min_confidence="0.3")
    assert brute_force.counted(mined) == brute_force.rules(baskets, 2, "0.3")


def test_long_baskets_in_any_order_give_every_pair():
    rng = random.Random(0)
    baskets = [rng.sample([str(item) for item in range(300)], rng.choice([5, 150, 250])) for _ in range(12)]
    pairs = Counter(frozenset(pair) for basket in baskets for pair in combinations(basket, 2))
    mined = brute_force.counted(rulekit.mine(baskets, min_support=6, min_confidence=0, max_length=2))
    assert {x | y: n_xy for (x, y), (_, _, n_xy) in mined.items()} == {p: n for p, n in pairs.items() if n >= 6}


def test_a_search_that_outgrows_its_first_arrays_loses_nothing():
    rules = rulekit.mine([[str(item) for item in range(22)]] * 2, min_support=2, consequent="0", max_rules=3_000_000)
    assert len(rules) == 2**21 - 1


@pytest.mark.parametrize("case", range(8))
def test_published_rule_counts(shared, case):
    case = json.loads((shared / "oracle/rule-counts.json").read_text())["cases"][case]
    data = rulekit.read_data(shared / FILES.get(case["dataset"], f"baskets/{case['dataset']}.dat.gz"))
    assert len(data) == case["transactions"]
    thresholds = {name: case[name] for name in ("min_support", "min_confidence")}
    rules = rulekit.mine(data, **thresholds)
    assert (len(rules), len(rules.sets) - 1) == (case["rules_single_consequent"], case["frequent_itemsets"])
    if case["rules_any_consequent"]:
        assert len(rulekit.mine(data, **thresholds, max_consequent=99)) == case["rules_any_consequent"]


@pytest.mark.parametrize(
    ("both", "antecedent", "records", "thresholds"),
    [
        (7, 7, 100, {"min_support": 0.07}),
        (7, 7, 100, {"min_support": "7%"}),
        (10, 10, 9835, {"min_support": 10 / 9835}),
        (53, 265, 300, {"min_support": 1, "min_confidence": 0.2}),
        (7, 25, 30, {"min_support": 1, "min_confidence": 0.28}),
        (5, 6, 30, {"min_support": 1, "min_confidence": 5 / 6}),
    ],
)
def test_thresholds_are_inclusive_and_exact(both, antecedent, records, thresholds):
    def passes(both):
        baskets = [["a", "b"]] * both + [["a"]] * (antecedent - both) + [["c"]] * (records - antecedent)
        return ({"a"}, {"b"}) in brute_force.sides(rulekit.mine(baskets, **thresholds))

    assert passes(both)
    assert not passes(both - 1)


def test_a_confidence_just_above_a_rules_own_rejects_it():
    baskets = [["a", "b"], ["a"], ["b"]]
    assert len(rulekit.mine(baskets, min_support=1, min_confidence="0.5")) == 2
    assert len(rulekit.mine(baskets, min_support=1, min_confidence="0.500000000001")) == 0


def test_max_rules_is_exact_and_never_truncates():
    baskets = brute_force.random_baskets(5)
    count = len(brute_force.rules(baskets, 1, "0.1"))
    assert len(rulekit.mine(baskets, min_support=1, max_rules=count)) == count
    with pytest.raises(TooManyRules):
        rulekit.mine(baskets, min_support=1, max_rules=count - 1)
