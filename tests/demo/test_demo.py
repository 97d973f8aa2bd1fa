import re
from pathlib import Path

import pytest

import rulekit
from rulekit.demo import shop


def pairs(rows):
    return {frozenset(row["antecedent"] + row["consequent"]) for row in rows}


def test_the_planted_surprises_come_first_and_lift_misses_them(cli):
    planted = set(map(frozenset, shop.SURPRISES[0]))
    assert pairs(cli("demo", "--format", "json", "--top", 10).json()) == planted
    assert not pairs(cli("show", "demo", "--by", "lift", "--format", "json").json()) & planted


@pytest.mark.parametrize(("month", "file"), [(0, "baskets.csv"), (1, "baskets-next-month.csv")])
def test_the_files_give_each_month_s_surprises_with_no_options(cli, month, file):
    assert cli("demo", "--files", "shop").out.count("\n") == 3
    assert not Path("rulekit.db").exists()
    rows = rulekit.rank(f"shop/{file}", ontology="shop/taxonomy.csv", top=10).to_pandas().to_dict("records")
    assert pairs(rows) == set(map(frozenset, shop.SURPRISES[month]))


@pytest.mark.parametrize("width", [60, 80, 100])
def test_it_fits_one_screen_and_says_that_it_is_synthetic(cli, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    out = cli("demo").out
    assert max(map(len, out.splitlines())) <= width
    assert out.count("\n") <= (24 if width >= 80 else 32)
    assert "synthetic" in out
    assert re.search("conditioner ⇄ shampoo +nappies ⇄ lager", out)


def test_every_suggested_command_works(cli):
    commands = re.findall(r"^  rulekit (\S+(?: \S+)*)", cli("demo").out, re.MULTILINE)
    assert len(commands) == 4
    outcomes = [cli(*command.split()) for command in commands]
    assert [outcome.status for outcome in outcomes] == [0] * 4
    assert "nappies" in outcomes[0].out


def test_without_saving_it_suggests_nothing_that_needs_the_store(cli):
    assert "explain" not in cli("demo", "--no-save").out
    assert not Path("rulekit.db").exists()


def test_a_report_is_written_beside_the_table_and_its_path_printed(cli):
    out = cli("demo", "--output", "report.html", "--db", "other.db").out
    assert "The best by lift" in out
    assert str(Path("report.html").absolute()) in out
    assert "A synthetic shop" in Path("report.html").read_text()
    assert cli("show", "demo", "--db", "other.db").status == 0


def test_files_are_repeatable_and_never_replace_the_user_s_own(cli, write):
    assert cli("demo", "--files", "shop").status == cli("demo", "--files", "shop").status == 0
    own = write("mine/taxonomy.csv", "child,parent\n")
    outcome = cli("demo", "--files", "mine")
    assert outcome.status == 1
    assert "taxonomy.csv" in outcome.err
    assert list(own.parent.iterdir()) == [own]
    assert own.read_text() == "child,parent\n"
