import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from rulekit.study import run_study
from tests.support import CONFIG, ROOT

STUDIES = CONFIG / "studies"


def test_the_food_study_gives_the_paper_s_order(cli, whole):
    assert "Apple → Kiwi" in cli("run", STUDIES / "food.yaml").out
    assert [row["distance"] for row in whole("food")] == [6, 4, 2]


def test_the_census_study_has_both_weightings(shared, whole):
    files = [shared / "tables/adult.data", shared / "tables/adult.test"]
    subprocess.run([sys.executable, CONFIG / "prepare_census.py", *files, "census.csv"], check=True)
    result = run_study(STUDIES / "census.yaml", {"data": "census.csv"})
    assert [(run.name, run.rule_count, run.depth) for run in result.runs] == [
        ("census-unit", 393, 3),
        ("census-bachelors", 393, 9),
    ]
    assert not any(run.unmatched for run in result.runs)


def test_the_census_study_weighs_bachelors(write, whole):
    write("census.csv", "education,sex\n" + "Bachelors,Male\nMasters,Female\n" * 5)
    run_study(STUDIES / "census.yaml", {"data": "census.csv"})
    assert [{row["distance"] for row in whole(name)} for name in ("census-unit", "census-bachelors")] == [{6}, {6, 12}]


def test_the_mushroom_study_meets_the_reference_values(shared, whole):
    result = run_study(STUDIES / "mushroom.yaml", {"data": shared / "tables/mushroom.csv"})
    runs = {run.settings["by"]: run.id for run in result.runs}
    for measure, expected in (("general:alpha=2,a=1", 0.94285164), ("general:alpha=1,a=0.5", 0.62804332)):
        (odor,) = (row for row in whole(runs[measure]) if row["antecedent"] == ["odor"])
        assert odor[measure] == pytest.approx(expected, abs=1e-7)


def test_the_mushroom_study_sweeps_both_parameters(write):
    write("m.csv", "class,odor,cap\n" + "e,n,x\np,f,x\ne,a,b\n" * 5)
    assert len({run.settings["by"] for run in run_study(STUDIES / "mushroom.yaml", {"data": "m.csv"}).runs}) == 12


def test_the_manual_s_examples_run(cli):
    page, ran = (ROOT / "docs/studies.md").read_text(), 0
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        if named := re.match(r"# (\S+\.(?:yaml|py))\n", block):
            Path(named[1]).write_text(block)
        elif language == "python":
            exec(block, {})
        for command in re.findall(r"^\$ rulekit (.*)", block, re.MULTILINE):
            command, _, file = command.partition(" > ")
            outcome, ran = cli(*shlex.split(command)), ran + 1
            assert outcome.status == 0, outcome.err
            if file:
                Path(file).write_text(outcome.out)
    assert ran >= 8
