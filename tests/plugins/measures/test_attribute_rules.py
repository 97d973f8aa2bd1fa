import itertools
import math

import numpy as np
import pandas as pd
import pytest

import rulekit
from rulekit.api import Request, RuleSet, UsageError
from rulekit.api.attributes import TooManyRules, recount_attributes
from rulekit.counting import attribute_cells, attributes
from rulekit.counting.records import LocalRecords
from rulekit.model.sides import SideLimits
from rulekit_sources import attributes_search
from rulekit_sources.attributes import attribute_rules
from tests.plugins.measures.support import dense_table, links, random_frame, scored


def read(frame):
    return rulekit.read_data(frame, layout="table")


def mine(frame, **settings):
    return attribute_rules(Request(records=LocalRecords(read(frame)), **settings))


def pairs(rules):
    return [(tuple(x), tuple(y)) for x, y in zip(*rules.sides(), strict=True)]


def shape_of(table):
    """What is left of a table when its rows and columns may be in any order."""
    rows, columns = np.nonzero(table)
    return sorted(zip(table[rows, columns], table.sum(1)[rows], table.sum(0)[columns], strict=True))


def assert_counted_on(frame, rules):
    tables = [(batch.dense(i), batch.domain[i]) for batch in scored(rules).tables() for i in range(len(batch))]
    weakest = rules.statistics.weakest_links(rules)
    for (x, y), (table, domain), z, item in zip(pairs(rules), tables, weakest.z, weakest.item, strict=True):
        expected, tests = dense_table(frame, x, y), links(frame, x, y)
        assert shape_of(table) == shape_of(expected)
        assert domain == expected.shape[1]
        assert z == pytest.approx(min(tests.values()), abs=1e-7)
        assert z == pytest.approx(tests[None if item < 0 else rules.items[item]], abs=1e-7)


@pytest.mark.parametrize("seed", range(6))
def test_tables_and_evidence_match_brute_force(seed):
    frame = random_frame(seed, records=30 + 40 * seed)
    rules = mine(frame)
    assert len(rules) == 3**5 - 2 * 2**5 + 1
    assert_counted_on(frame, rules)


@pytest.mark.parametrize("kept", [0, 500, 1 << 26])
def test_small_pieces_and_cells_that_do_not_fit_change_nothing(monkeypatch, kept):
    monkeypatch.setattr(attribute_cells, "KEPT_NUMBERS", kept)
    monkeypatch.setattr(attribute_cells, "_STEPS_A_TASK", 1)
    monkeypatch.setattr(attributes, "_CELLS_A_BATCH", 20)
    monkeypatch.setattr(attributes, "_CELLS_AT_ONCE", 150)
    monkeypatch.setattr(attributes_search, "_RULES_A_BATCH", 7)
    frame = random_frame(11)
    rules = mine(frame, max_length=4)
    assert (rules.statistics.counted.counts.cells is None) == (kept < 1000)
    assert_counted_on(frame, rules.take(np.random.default_rng(0).permutation(len(rules))))


@pytest.mark.parametrize("seed", range(40))
def test_limits_give_exactly_the_rules_that_filtering_would(seed):
    rng, frame = np.random.default_rng(seed), random_frame(0, records=10, columns=6)
    names = np.array(frame.columns)
    left, right, *involving = rng.random((2 + seed % 3, 6)) < [[0.7], [0.6], [0.3], [0.4]][: 2 + seed % 3]
    length, consequent = int(rng.integers(2, 8)), int(rng.integers(1, 4))
    expected = []
    for roles in map(np.array, itertools.product("xy-", repeat=6)):
        x, y = roles == "x", roles == "y"
        sized = x.any() and 0 < y.sum() <= consequent and (x | y).sum() <= length
        if sized and left[x].all() and right[y].all() and all(mask[x | y].any() for mask in involving):
            expected.append((tuple(names[x]), tuple(names[y])))
    request = {"max_length": length, "max_consequent": consequent, "limits": SideLimits(left, right, tuple(involving))}
    rules = mine(frame, max_rules=len(expected), **request)
    assert sorted(pairs(rules)) == sorted(expected)
    assert rules.searched == 6
    if expected:
        with pytest.raises(TooManyRules):
            mine(frame, max_rules=len(expected) - 1, **request)


def test_only_rules_that_are_kept_count_against_the_limit():
    def keep(rules):
        return np.array([y == ("c1",) for _, y in pairs(rules)])

    frame = random_frame(3)
    rules = mine(frame, keep=keep, max_rules=15)
    assert len(rules) == 15
    assert_counted_on(frame, rules)
    with pytest.raises(TooManyRules, match="more than 14 "):
        mine(frame, keep=keep, max_rules=14)


def test_a_wide_table_is_refused_with_a_length_that_fits_but_answers_a_narrow_question():
    frame = random_frame(1, records=40, columns=400)
    with pytest.raises(TooManyRules, match="--max-length 2 gives 159,600"):
        mine(frame, max_length=50, max_consequent=1)
    involving = tuple(np.arange(400) == column for column in (7, 300, 399))
    rules = mine(frame, max_length=4, max_consequent=1, limits=SideLimits(involving=involving))
    assert len(rules) == 3 + 397 * 4
    assert_counted_on(frame, rules.take(slice(None, None, 97)))


def test_columns_of_unique_values_cost_only_the_cells_seen():
    frame = pd.DataFrame(
        {name: [f"k{i * step % 20_011}" for i in range(20_011)] for step, name in enumerate("abcd", 1)}
    )
    rules = scored(mine(frame))
    assert rules.score("mutual-information") == pytest.approx(math.log(20_011))
    assert not rules.score("evidence").any()


def test_a_rule_and_its_mirror_tie_whatever_the_order_of_the_records():
    frame = random_frame(5, records=500)
    found, shuffled = (
        dict(zip(pairs(rules), scored(rules).score("evidence"), strict=True))
        for rules in (mine(frame), mine(frame.sample(frac=1, random_state=0)))
    )
    assert found == shuffled == {(y, x): z for (x, y), z in found.items()}


def test_independent_columns_are_never_solid():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 4, (3000, 25))).map("v{}".format).add_prefix("c")
    assert not rulekit.rank(frame, layout="table", source="attributes").to_pandas()["solid"].any()


def test_one_hot_columns_are_attributes_with_two_values():
    frame = random_frame(2) == "v0"
    rules = attribute_rules(Request(records=LocalRecords(rulekit.read_data(frame, layout="onehot")), max_length=3))
    assert_counted_on(frame, rules)


def test_given_rules_are_matched_by_name_and_may_be_long_or_have_an_empty_side():
    frame = random_frame(4, records=200, columns=12)
    sides = [(["c9", "c2"], ["c0"]), ([f"c{i}" for i in range(2, 12)], ["c1", "c0"]), ([], ["c3"])]
    given = RuleSet.from_sides(sides, kind="attributes")
    rules = recount_attributes(given, read(frame))
    assert list(rules.items) == list(frame.columns)
    assert rules.ids.tolist() == given.ids.tolist()
    assert_counted_on(frame, rules)


@pytest.mark.parametrize(
    ("sides", "message"),
    [((["c1"], ["C2"]), 'Did you mean "c2"'), ((["c1", "c2"], ["c2"]), "c1, c2 → c2 has an attribute on both sides")],
)
def test_given_rules_that_cannot_be_counted_are_named(sides, message):
    with pytest.raises(UsageError, match=message):
        recount_attributes(RuleSet.from_sides([sides], kind="attributes"), read(random_frame(0)))


def test_baskets_have_no_attributes():
    with pytest.raises(UsageError, match="--layout table"):
        attribute_rules(Request(records=LocalRecords(rulekit.read_data([["a", "b"], ["b"]]))))


def test_one_column_gives_no_rules_and_a_hint(caplog):
    rules = mine(random_frame(0, columns=1))
    assert len(rules) == 0
    assert "needs two columns" in caplog.text
    assert list(scored(rules).tables()) == []
