"""Rule files through the whole command."""

import random

import numpy as np
import pytest

import rulekit
from rulekit_sources.imports import read_rules
from tests.plugins.imports.writers import EVERYTHING, known_counts

SUFFIXES = ["csv", "json", "parquet", "xlsx"]
KEPT = ["id", "antecedent", "consequent", "count", "support", "confidence", "lift"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_our_own_export_comes_back_without_loss(suffix):
    draw, items = random.Random(0), [*EVERYTHING, "two\nlines", "tab\there", "_x0041_", "'quoted'", "+1", "@x"]
    ranking = rulekit.rank([draw.sample(items, 8) for _ in range(100)], min_support=5, max_length=3, max_consequent=2)
    rulekit.write(ranking, f"out.{suffix}")
    rules, original = read_rules(f"out.{suffix}"), ranking.ranked_rules()
    assert set(rules.items) == set(items)
    assert rules.to_pandas()[KEPT].equals(original.to_pandas()[KEPT])
    assert known_counts(rules) == known_counts(original)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_round_figures_of_our_own_are_exact_but_those_passed_on_are_not(suffix, write):
    rulekit.write(rulekit.rank([["a", "b"]] * 500 + [["c"]] * 500, min_support=1), f"mined.{suffix}")
    assert known_counts(read_rules(f"mined.{suffix}")) == [[1000, 500, 500, 500]] * 2
    rounded = write("rounded.csv", "lhs,rhs,support,confidence,lift,count\na,b,0.01,0.5,2,2\n")
    rulekit.write(rulekit.rank(rules=rounded), f"passed.{suffix}")
    assert known_counts(read_rules(f"passed.{suffix}")) == [[None, 4, None, 2]]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_attribute_rules_stay_attribute_rules(suffix, write):
    data = write("table.csv", "odor,class,cap\n" + "foul,bad,red\nnone,good,red\nnone,good,white\n" * 5)
    ranking = rulekit.rank(data, layout="table", source="attributes")
    rulekit.write(ranking, f"out.{suffix}")
    assert read_rules(f"out.{suffix}").kind == "attributes"
    again = rulekit.rank(data, layout="table", rules=f"out.{suffix}").to_pandas()
    assert again[["id", "evidence"]].equals(ranking.to_pandas()[["id", "evidence"]])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_export_without_rules_comes_back_empty(suffix):
    rulekit.write(rulekit.rank([["a"], ["b"]], min_support=1), f"out.{suffix}")
    assert len(read_rules(f"out.{suffix}")) == 0


def test_given_data_the_rules_are_recounted(cli, write):
    rules = write("rules.csv", "lhs,rhs,support,confidence\n{a},{b},0.9,0.9\n")
    data = write("baskets.csv", "a,b\na,b\na,c\nc,d\n")
    (row,) = cli("rank", data, "--layout", "basket", "--rules", rules, "--format", "json").json()
    assert (row["count"], row["support"], row["confidence"]) == (2, 0.5, 2 / 3)
    assert np.isfinite(row["evidence"])


def test_an_empty_antecedent_is_kept_without_a_du(cli, write):
    rules, tree = write("rules.txt", "{} => {b}\na -> b\n"), write("tree.csv", "child,parent\na,top\nb,top\n")
    rows = cli("rank", "--rules", rules, "--ontology", tree, "--format", "json").json()
    assert [(row["antecedent"], row["du"]) for row in rows] == [(["a"], 1), ([], None)]


def test_an_impossible_figure_is_one_line_and_stores_nothing(cli, write):
    status, out, err = cli("rank", "--rules", write("rules.csv", "lhs,rhs,confidence\na,b,1.5\n"))
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert "rules.csv, line 2" in err
    assert cli("runs", "--format", "json").out.strip() in ("", "[]")
