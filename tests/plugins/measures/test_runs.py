"""Measures and attribute rules as a user meets them."""

import re
import shlex
import subprocess
import sys

import numpy as np
import pytest

import rulekit
from rulekit.counting.records import LocalRecords
from rulekit.pipeline.preparing import split
from tests.plugins.measures.support import random_frame
from tests.support import CONFIG, ROOT

ALL = ("--all", "--format", "json")


def by_sides(rows):
    return {(", ".join(row["antecedent"]), ", ".join(row["consequent"])): row for row in rows}


def prepare_census(*files):
    subprocess.run([sys.executable, CONFIG / "prepare_census.py", *files, "census.csv"], check=True)


@pytest.fixture
def table(write):
    return write("table.csv", random_frame(1, records=300).to_csv(index=False))


def test_the_mushroom_values(cli, shared):
    expected = [
        ("odor", "class", "mutual-information", 0.62804332),
        ("odor", "class", "general:alpha=2,a=1", 0.94285164),
        ("odor", "class", "general:alpha=1.5,a=0.25", 0.77302045),
        ("odor", "class", "csiszar:phi=hellinger", 0.48386110),
        ("class", "odor, spore-print-color", "general:alpha=2,a=0", 9.16709246),
        ("class", "odor, ring-type", "general:alpha=2,a=0", 6.15014655),
        ("odor", "class, stalk-root", "general:alpha=2,a=0.5", 3.11131033),
        ("odor", "class, stalk-root", "general:alpha=2,a=1", 4.11700100),
        ("odor", "class, stalk-root", "csiszar:phi=jensen-shannon,a=0.5", 0.28826081),
    ]
    measures = [part for _, _, label, _ in expected for part in ("--measure", label)]
    command = ("rank", shared / "tables" / "mushroom.csv", "--source", "attributes", "--max-consequent", 2, "--no-save")
    rows = by_sides(cli(*command, *measures, *ALL).json())
    assert [rows[x, y][label] for x, y, label, _ in expected] == pytest.approx([e[-1] for e in expected], abs=1e-7)
    assert next(x for x, y in rows if y == "class") == "odor"
    assert rows["odor", "class"]["evidence"] == pytest.approx(100.6938, abs=5e-5)
    assert rows["odor, spore-print-color", "class"]["evidence"] == pytest.approx(25.2967, abs=5e-5)

    domains = ("--domains", shared / "tables" / "mushroom-domains.yaml", "--antecedent", "class")
    rows = by_sides(cli(*command, *domains, *measures, *ALL).json())
    assert rows["class", "odor, ring-type"]["general:alpha=2,a=0"] == pytest.approx(9.84023448, abs=1e-7)


def test_the_census_rules_and_the_weight_of_bachelors(cli, shared):
    prepare_census(shared / "tables" / "adult.data", shared / "tables" / "adult.test")

    def ranked(ontology, *options):
        command = ("rank", "census.csv", "--ontology", CONFIG / ontology, "--min-confidence", 0.2, "--no-save")
        outcome = cli(*command, *options, *ALL)
        assert "48,842 records" in outcome.err
        return by_sides(outcome.json())

    unit, weighted = (ranked(name, "--min-support", 0.2) for name in ("census.yaml", "census-bachelors.yaml"))
    assert len(unit) == len(weighted) == 393
    assert len(ranked("census.yaml", "--min-support", 0.2, "--max-consequent", 9)) == 888
    # Bachelors is too rare for these rules, so its weight only deepens the tree from 3 to 9.
    for sides, row in unit.items():
        assert (weighted[sides]["distance"], weighted[sides]["du"]) == (row["distance"], pytest.approx(row["du"] / 3))

    options = ("--min-support", 0.05, "--max-length", 2)
    unit, weighted = (ranked(name, *options) for name in ("census.yaml", "census-bachelors.yaml"))
    added = {sides: weighted[sides]["distance"] - row["distance"] for sides, row in unit.items()}
    assert added == {sides: 6 * ("education=Bachelors" in sides) for sides in unit}
    assert max(added.values()) == 6


def test_the_two_census_files_become_one_table(write, tmp_path):
    record = "{}, ?, 1, Masters, {}, Divorced, Sales, Wife, Other, Female, 0, 0, 9, Peru, >50K{}\n"
    first = write("adult.data", record.format(29, 14, "") + "\n")
    prepare_census(first, write("adult.test", "|a remark\n" + record.format(50, 15, ".")))
    assert (tmp_path / "census.csv").read_text().splitlines()[1:] == [
        '<30,,Masters,"[13,15)",Divorced,Sales,Wife,Other,Female,>50K',
        ">=50,,Masters,>=15,Divorced,Sales,Wife,Other,Female,>50K",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--measure general:alpha=0", "greater than 0"),
        ("--by general:a=1.5", "less than or equal to 1"),
        ("--measure general:alfa=2", "Its parameters: alpha=1.0, a=1.0"),
        ("--measure csiszar:phi=helinger", "Choices: chi2, hellinger,"),
        ("--measure fishers-exact-test:adjust=fdr", "'holm' or 'bh'"),
        ("--measure convicton", 'Did you mean "conviction"? Choices: added-value,'),
        ("--measure du", "needs an ontology"),
        ("--source attributes --measure conviction", "This run can have: chi-squared, csiszar,"),
    ],
)
def test_a_wrong_measure_is_refused_before_the_data_is_read(cli, table, options, message):
    status, out, err = cli("rank", table, *options.split())
    assert (status, out) == (2, "")
    assert message in " ".join(err.split())
    assert "300 records" not in err


@pytest.mark.parametrize("name", ["conviction", "general", "improvement"])
def test_rules_without_counts_cannot_be_measured(cli, write, name):
    status, _, err = cli("rank", "--rules", write("rules.txt", "a -> b\n"), "--measure", name)
    assert status == 2
    assert f'"{name}" needs' in err


def test_a_stored_run_of_attribute_rules_can_be_scored_later(cli, table):
    now = cli("rank", table, "--source", "attributes", "--by", "general:alpha=2,a=0", "--no-save", *ALL).json()
    assert cli("rank", table, "--source", "attributes").status == 0
    later = cli("show", "latest", "--by", "general:alpha=2,a=0", *ALL).json()
    assert later == now
    assert {row["support"] for row in now} == {None}


def test_attribute_rules_have_a_du_that_can_steer_them(cli, table, write):
    ontology = write("columns.yaml", "all:\n  left: [c0, c1]\n  right: [c2, c3, c4]\n")
    command = ("rank", table, "--source", "attributes", "--ontology", ontology, "--no-save", *ALL)
    rows = by_sides(cli(*command).json())
    assert (rows["c0", "c1"]["du"], rows["c0", "c2"]["du"]) == (0.5, 1)
    assert by_sides(cli(*command, "--min-du", 1).json()).keys() == {sides for sides in rows if rows[sides]["du"] == 1}
    narrow = by_sides(cli(*command, "--consequent", "left", "--exclude", "c4").json())
    assert narrow.keys() == {(x, y) for x, y in rows if y in ("c0", "c1") and "c4" not in x}


def test_given_attribute_rules_are_recounted_on_columns_in_another_order(table):
    frame = random_frame(2, records=200)
    given = rulekit.mine(table, source="attributes")
    settings = {"layout": "table", "measures": ["general"]}
    recounted = rulekit.rank(frame[frame.columns[::-1]], rules=given, consequent="c0", **settings).to_pandas()
    mined = rulekit.rank(frame, source="attributes", consequent="c0", **settings).to_pandas()
    recounted, mined = (rows.set_index("id").sort_index()[["evidence", "general"]] for rows in (recounted, mined))
    assert recounted.index.equals(mined.index)
    np.testing.assert_allclose(recounted, mined, atol=1e-12)


def test_the_holdout_has_the_evidence_of_its_own_records(table):
    ranking = rulekit.rank(table, source="attributes", holdout=0.5)
    _, held_out = split(LocalRecords(rulekit.read_data(table)), 0.5, seed=0)
    alone = rulekit.rank(held_out.data, source="attributes")
    found = dict(zip(ranking.rules.ids, ranking.scores["holdout_evidence"], strict=True))
    assert found == dict(zip(alone.rules.ids, alone.scores["evidence"], strict=True))


def test_the_commands_of_the_reference_page_work(cli, write):
    assert cli("demo", "--files", ".").status == 0
    frame = random_frame(1).rename(columns={"c0": "class"})
    write("mushroom.csv", frame.to_csv(index=False))
    commands = re.findall(r"^rulekit (.*)", (ROOT / "docs" / "measures.md").read_text(), re.M)
    write("census.csv", "education,sex\n" + "Bachelors,Male\nMasters,Female\n" * 5)
    assert commands
    for command in commands:
        status, _, message = cli(*shlex.split(command.replace("config/", f"{CONFIG}/")))
        assert status == 0, message
