import csv
import io
import json

import numpy as np
import pytest

import rulekit
from rulekit.study.diff import diff


@pytest.fixture
def rank(cli, shop):
    def store(*options, data="baskets.csv", support=0.005):
        outcome = cli("rank", shop / data, "--ontology", shop / "taxonomy.csv", "--min-support", support, *options)
        assert outcome.status == 0, outcome.err

    return store


@pytest.fixture
def months(rank):
    rank("--name", "jan")
    rank("--name", "feb", data="baskets-next-month.csv")


def changes(cli, *options):
    return cli("diff", 1, 2, "--format", "json", *options).json()


def test_the_surprises_that_came_and_went_are_the_biggest_news(cli, months):
    rows = changes(cli)
    assert len(rows) == 20
    assert [(row["change"], {*row["antecedent"], *row["consequent"]}) for row in rows[:4]] == [
        *[("added", {"cold remedy", "lemons"})] * 2,
        *[("removed", {"ice cream", "tissues"})] * 2,
    ]


def test_every_row_has_both_runs_figures(cli, months, whole):
    before, after = ({row["id"]: row for row in whole(run)} for run in ("jan", "feb"))
    rows = changes(cli, "--all")
    assert {row["id"] for row in rows if row["change"] == "added"} == after.keys() - before.keys()
    assert {row["id"] for row in rows if row["change"] == "removed"} == before.keys() - after.keys()
    for row in rows:
        source = after.get(row["id"]) or before[row["id"]]
        assert (row["antecedent"], row["consequent"]) == (source["antecedent"], source["consequent"])
        for when, run in (("before", before), ("after", after)):
            for name in ("rank", "count", "lift", "du", "evidence", "solid"):
                assert row[f"{name}_{when}"] == run.get(row["id"], {}).get(name)


def test_rules_do_not_move_because_others_came_above_them(cli, rank):
    rank("--by", "lift", support=0.02)
    rank("--by", "lift", "--min-confidence", 0.05, support=0.02)
    assert {row["change"] for row in changes(cli, "--all")} == {"added"}


def test_a_rule_that_leaps_does_not_move_those_that_it_overtakes():
    def ranking(scores):
        baskets = [["hub", f"item{number:02}"] for number in range(30)]

        def score(rules):
            return np.array(scores)[[int(side[0][4:]) for side in rules.rule_set.sides()[0]]]

        return rulekit.rank(baskets, min_support=1, consequent="hub", by=score)

    frame = diff(ranking(range(30)), ranking([99, *range(1, 30)])).to_pandas()
    assert frame[["change", "antecedent", "rank_before", "rank_after"]].values.tolist() == [
        ["moved", ["item00"], 30, 1]
    ]


def test_another_order_moves_rules_whose_figures_are_the_same(cli, rank):
    rank(support=0.02)
    rank("--by", "confidence", support=0.02)
    rows = changes(cli)
    assert {row["change"] for row in rows} == {"moved"}
    assert min(rows[0]["rank_before"], rows[0]["rank_after"]) <= 3


def test_a_run_does_not_differ_from_itself_or_fail_against_an_empty_one(cli, rank):
    rank(support=0.02)
    rank(support=0.9)
    assert cli("diff", 1, 1, "--format", "json").json() == cli("diff", 2, 2, "--format", "json").json() == []
    assert "The settings and inputs are the same." in cli("diff", 1, 1).out
    assert {row["change"] for row in changes(cli)} == {"removed"}
    assert "added" in cli("diff", 2, 1).out.splitlines()[-2]


def test_settings_and_changed_content_are_listed_apart_from_the_rows(cli, rank, shop):
    rank(support=0.02)
    (shop / "baskets.csv").write_bytes((shop / "baskets-next-month.csv").read_bytes())
    rank("--weight", "gin=3", support=0.03)
    listed = {difference.what: difference[1:] for difference in diff(1, 2).settings}
    assert listed.keys() == {"data", "min_support", "weight.gin", "records", "depth"}
    assert (listed["min_support"], listed["weight.gin"]) == (("0.02", "0.03"), ("default", "3.0"))
    outcome = cli("diff", 1, 2, "--format", "csv", "--top", 3)
    assert "min_support" in outcome.err
    rows = list(csv.DictReader(io.StringIO(outcome.out)))
    assert [json.loads(row["antecedent"]) for row in rows] == [row["antecedent"] for row in changes(cli, "--top", 3)]


def test_verdicts_show_and_can_be_hidden(cli, months, monkeypatch):
    first = changes(cli)[0]["id"]
    cli("review", first, "--as", "known")
    assert [row["verdict"] for row in changes(cli, "--top", 2)] == ["known", None]
    assert first not in [row["id"] for row in changes(cli, "--hide", "known")]
    monkeypatch.setenv("COLUMNS", "80")
    lines = cli("diff", "jan", "feb").out.splitlines()
    assert any("cold remedy" in line and line.endswith("known") for line in lines)
    assert max(map(len, lines)) <= 80
