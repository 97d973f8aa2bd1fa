import numpy as np
import pytest

import rulekit
from rulekit.api import Ragged, RuleSet
from rulekit.model.rule_ids import id_text
from tests import brute_force


def test_an_id_never_changes_and_depends_only_on_the_kind_and_the_sides():
    first = RuleSet.from_sides([(["Pepper", "Carrots"], ["Turkey"]), (["Turkey"], ["Pepper", "Carrots"])])
    second = RuleSet.from_sides([(["other"], ["Turkey"]), (["Carrots", "Pepper"], ["Turkey"])])
    attributes = RuleSet.from_sides([(["Carrots", "Pepper"], ["Turkey"])], kind="attributes")
    assert id_text(first.ids[0]) == id_text(second.ids[1]) == "651b59282bf3ea1e"
    assert len({*first.ids, *second.ids, *attributes.ids}) == 4


def test_mined_and_written_rules_have_the_same_ids():
    mined = rulekit.mine(brute_force.random_baskets(5), min_support=1, max_consequent=3)
    assert np.array_equal(mined.ids, RuleSet.from_sides(brute_force.sides(mined)).ids)
    assert len(set(mined.ids)) == len(mined)


def test_a_frame_has_sorted_sides_that_share_no_list():
    frame = rulekit.mine([["b", "a", "c"]] * 3 + [["a"]], min_support=1).to_pandas()
    row = frame[frame.antecedent.map(lambda side: side == ["a", "b"])].iloc[0]
    assert row[["consequent", "count", "support", "confidence"]].tolist() == [["c"], 3, 0.75, 1]
    assert row.lift == 4 / 3
    assert len({id(side) for side in [*frame.antecedent, *frame.consequent]}) == 2 * len(frame)


@pytest.mark.parametrize("piece", [1, 100])
def test_ragged_rows_with_empty_ones_among_them(piece, monkeypatch):
    monkeypatch.setattr("rulekit.model.arrays._ENTRIES_A_PIECE", piece)
    rows = Ragged.of([[], [2, 0], [], [1], []])
    assert rows.sum(np.array([1, 10, 100])).tolist() == [0, 101, 0, 10, 0]
    assert rows.take(np.array([3, 0, 1])).to_lists("abc") == [["b"], [], ["c", "a"]]
    assert rows.keep(rows.codes > 0).to_lists("abc") == [[], ["c"], [], ["b"], []]
    assert rows.recoded(np.array([1, 0, 1])).to_lists("abc") == [[], ["b"], [], ["a"], []]
