import hashlib
import re
import shlex
import sqlite3
from pathlib import Path

import pytest

import rulekit
from rulekit.api import Measure, RuleSet, RuleSource
from rulekit.pipeline import thresholds
from tests import brute_force
from tests.support import CONFIG

JSON = ("--format", "json", "--all")


@pytest.mark.parametrize("suffix", ["yaml", "csv", "ttl"])
def test_the_papers_food_example(cli, suffix):
    rows = cli("rank", "--rules", CONFIG / "food-rules.txt", "--ontology", CONFIG / f"food.{suffix}", *JSON).json()
    assert [(row["antecedent"], row["consequent"], row["distance"], row["du"]) for row in rows] == [
        (["Carrots", "Pepper"], ["Chicken", "Turkey"], 6, 1),
        (["Apple"], ["Carrots"], 4, 2 / 3),
        (["Apple"], ["Kiwi"], 2, 1 / 3),
    ]


def test_groceries_are_ranked_and_shown_again_alike(cli, shared):
    files = shared / "baskets/groceries.csv", "--ontology", shared / "baskets/groceries-taxonomy.csv"
    rows = cli("rank", *files, "--min-support", "0.001", *JSON).json()
    assert len(rows) == 32_783
    assert rows == sorted(
        rows, key=lambda row: (*(-row[k] for k in ("solid", "du", "evidence", "lift", "confidence")), row["id"])
    )
    assert cli("show", "latest", *JSON).json() == rows


def test_rows_have_the_documented_columns_and_the_api_gives_the_same(cli, shop, taxonomy):
    rows = cli("rank", *shop, "--min-support", "5", "--measure", "general:alpha=2,a=0", *JSON).json()
    assert list(rows[0]) == [
        *("rank", "id", "antecedent", "consequent", "count", "support", "confidence", "lift"),
        *("distance", "du", "evidence", "solid", "general:alpha=2,a=0"),
    ]
    Path("rulekit.db").unlink()
    ranking = rulekit.rank(shop[0], layout="basket", ontology=taxonomy, min_support=5, measures=["general:alpha=2,a=0"])
    assert ranking.to_pandas().to_dict("records") == rows
    assert not Path("rulekit.db").exists()


def test_a_run_records_its_settings_inputs_and_versions(cli, shop):
    assert cli("rank", *shop, "--name", "june").status == 0
    run = rulekit.show("june").run
    assert run.settings["data"] == [str(shop[0])]
    assert {
        "role": "data",
        "name": str(shop[0]),
        "digest": hashlib.sha256(shop[0].read_bytes()).hexdigest(),
    } in run.inputs
    assert (run.versions["rulekit"], run.depth, run.chosen["min_support"]) == (rulekit.__version__, 3, 5)


def test_a_misspelt_item_is_reported_and_never_first(cli, write):
    ontology = write("food.yaml", "Food:\n  Dairy: [milk, butter]\n  Bakery: [bread]\n")
    result = cli("rank", "--rules", write("rules.txt", "mlik -> bread\nmilk -> butter"), "--ontology", ontology, *JSON)
    assert [(row["antecedent"], row["du"]) for row in result.json()] == [(["milk"], 0.5), (["mlik"], None)]
    assert 'did you mean "milk"' in result.err


def test_the_chosen_support_is_reported_and_is_the_lowest_that_fits(monkeypatch):
    baskets = brute_force.random_baskets(5)
    monkeypatch.setattr(thresholds, "USEFUL_RULES", 40)
    ranking = rulekit.rank(baskets)
    count = ranking.run.chosen["min_support"]
    assert brute_force.counted(ranking.rules) == brute_force.rules(baskets, count, "0.1", 4)
    assert 0 < len(ranking) <= 40 < len(brute_force.rules(baskets, count // 2, "0.1", 4))
    assert any(f"--min-support {count}" in note for note in ranking.run.notes)


def test_one_long_basket_is_refused_with_thresholds_that_fit(cli, write):
    data = write("baskets.csv", "a,b\nb,c,d\n" * 10 + ",".join(f"item{n}" for n in range(40)))
    status, out, message = cli("rank", data, "--layout", "basket", "--min-support", "1")
    assert (status, out) == (1, "")
    suggestions = re.findall(r"(--[\w-]+) (\d+) gives ([\d,]+) rules", message)
    assert [option for option, _, _ in suggestions] == ["--min-support", "--max-length"]
    for option, value, count in suggestions:
        settings = {"min_support": 1, option[2:].replace("-", "_"): value}
        assert f"{len(rulekit.mine(data, layout='basket', **settings)):,}" == count
    assert cli("runs", "--format", "json").json() == []


def test_no_rules_is_a_success_with_a_header_and_a_hint_that_works(cli, shop):
    status, out, message = cli("rank", *shop, "--min-support", "0.9", "--format", "csv")
    assert status == 0
    assert out.splitlines() == [
        "rank,id,antecedent,consequent,count,support,confidence,lift,distance,du,evidence,solid"
    ]
    hint = re.search(r"No rule passes these thresholds\. (.*) gives (\d+)", message)
    assert len(cli("rank", *shop, *shlex.split(hint[1]), *JSON).json()) == int(hint[2]) > 0


def test_infinite_conviction_sorts_first_and_survives_the_store(cli, shop):
    rows = cli("rank", *shop, "--min-support", "5", "--by", "conviction", *JSON).json()
    assert [row["conviction"] == "Infinity" for row in rows] == sorted(
        (row["confidence"] == 1 for row in rows), reverse=True
    )
    assert rows[0]["conviction"] == "Infinity" != rows[-1]["conviction"]
    assert cli("show", "latest", *JSON).json() == rows


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--by", "lfit"], 'Did you mean "lift"'),
        (["--by", "du"], "needs an ontology"),
        (["--min-du", "0.5"], "--min-du needs an ontology"),
        (["--measure", "holdout_lift"], "--holdout"),
        (["--measure", "general:a=2"], "a=2"),
        (["--source", "attributes", "--by", "conviction"], "does not apply to attribute rules"),
        (["--source", "attributes", "--min-support", "2"], "does not apply to attribute rules"),
        (["--output", "out.doc"], ".parquet"),
        (["--format", "yaml"], "json"),
        (["--top", "3", "--all"], "not both"),
        (["--output", "data.csv"], "would overwrite"),
        (["--no-such-option"], "No such option"),
    ],
)
def test_a_wrong_call_is_refused_before_the_data_is_read(cli, write, arguments, words):
    status, _, message = cli("rank", write("data.csv", b"\x00\x01\x02 no data"), *arguments)
    assert status == 2
    assert words in message
    assert not Path("rulekit.db").exists()


def test_a_missing_file_is_one_line(cli):
    assert cli("rank", "nowhere.csv")[::2] == (1, "Error: nowhere.csv: No such file or directory.\n")


def test_a_measure_that_needs_counts_is_refused_for_rules_without_them(cli, write):
    status, _, message = cli("rank", "--rules", write("rules.txt", "a -> b"), "--measure", "conviction")
    assert status == 2
    assert "give the data as well" in message


def test_only_typed_options_filter_given_rules(cli, shop, write):
    given = ["--rules", write("rules.txt", "i0 -> i5\ni2 -> i4, i6\ni0 -> i1\nnever -> i1")]
    result = cli("rank", *shop, *given, *JSON)
    assert sorted(row["count"] for row in result.json()) == [0, 0, 20, 30]
    assert 'No record holds 1 item of the rules: "never"' in result.err
    assert [
        row["count"]
        for row in cli("rank", *shop, *given, "--min-confidence", "6/11", "--max-length", "2", *JSON).json()
    ] == [30]


def test_a_plugins_rules_are_counted_on_the_data(taxonomy):
    source = RuleSource(
        "pairs", lambda request: RuleSet.from_sides([([request.data.items[0]], ["i8"]), (["i1"], ["i0"])])
    )
    frame = rulekit.rank([["i0", "i1"], ["i0"]], source=source, ontology=taxonomy).to_pandas()
    assert frame[["consequent", "count", "confidence"]].to_numpy().tolist() == [[["i0"], 1, 1], [["i8"], 0, 0]]


def test_a_function_cannot_take_the_name_of_another_column():
    with pytest.raises(rulekit.RulekitError, match='already a column "lift"'):
        rulekit.rank([["a", "b"]], measures=[Measure("lift", lambda rules: rules.counts.n)])


def test_an_output_that_fails_loses_neither_the_old_file_nor_the_run(cli, shop, write):
    plugin = """
from rulekit.api import Output, hookimpl

@hookimpl
def rulekit_outputs():
    yield Output("bad", lambda ranking, stream: stream.write("half") / 0)
"""
    old = write("out.txt", "precious")
    assert cli("rank", *shop, "--plugin", write("bad.py", plugin), "--format", "bad", "--output", old).status == 1
    assert old.read_text() == "precious"
    assert not list(old.parent.glob(".*partial"))
    assert cli("show", "latest", *JSON).json() == cli("rank", *shop, *JSON).json()


def test_the_store_is_never_an_output(cli, shop):
    assert cli("rank", *shop).status == 0
    assert cli("show", "latest", "--format", "csv", "--output", "rulekit.db").status == 2
    assert sqlite3.connect("rulekit.db").execute("SELECT count(*) FROM rulekit_runs").fetchone() == (1,)


def test_an_export_keeps_its_evidence_also_once_it_is_published(cli, shop, taxonomy):
    def scores(rows):
        return {row["id"]: {**row, "rank": None} for row in rows}

    rows = cli("rank", *shop, *JSON).json()
    assert cli("show", "latest", "--output", "rules.csv").status == 0
    assert cli("rank", "--rules", "rules.csv", "--ontology", taxonomy, *JSON).json() == rows
    assert "exported from" in " ".join(cli("explain", "latest", "1").out.split())
    assert cli("publish", "latest", "again").status == 0
    assert scores(cli("rank", "--rules", "again", "--ontology", taxonomy, *JSON).json()) == scores(rows)


def test_a_stored_name_wins_over_a_folder_and_is_recorded_with_its_version(cli, shop, taxonomy, write):
    write("shop/notes.txt", "not rules")
    rows = cli("rank", *shop, *JSON).json()
    assert cli("publish", "latest", "shop").status == cli("ontology", "add", taxonomy, "shop").status == 0
    again = cli("rank", "--rules", "shop", "--ontology", "shop", *JSON).json()
    assert again == rows
    assert rulekit.show().run.settings == {"rules": "shop@1", "ontology": ["shop@1"]}


def test_items_that_differ_only_in_case_stay_apart_and_are_named(cli, write):
    data = write("b.csv", "milk,bread\nMilk,bread,jam\nmilk,jam\n")
    assert "3 baskets, 4 items" in (said := cli("rank", data, "--no-save").err) and '"milk" and "Milk"' in said


def test_a_word_of_an_item_suggests_it(cli, write):
    data = write("b.csv", "whole milk,bread\nbuttermilk,bread,jam\nwhole milk,jam\n")
    assert 'Did you mean "whole milk"?' in cli("rank", data, "--consequent", "milk").err


@pytest.mark.parametrize("rows", ["sun,calm\nrain,gale\nfog,breeze\n", "sun,calm\nsun,gale\nfog,calm\nfog,gale\n"])
def test_attribute_rules_settle_that_a_small_file_is_a_table(cli, write, rows):
    data = write("t.csv", "sky,wind\n" + rows)
    assert "--layout table" in cli("rank", data).err and cli("rank", data).status == 2
    assert len(cli("rank", data, "--source", "attributes", "--format", "json").json()) == 2


def test_a_plugins_attribute_rules_settle_it_too(cli, write):
    plugin = """
from rulekit.api import RuleSource, hookimpl
from rulekit_sources import attributes_source

@hookimpl
def rulekit_rule_sources():
    yield RuleSource("mine", attributes_source, kind="attributes", searches=True)
"""
    data = write("t.csv", "sky,wind\nsun,calm\nrain,gale\nfog,breeze\n")
    rows = cli("rank", data, "--plugin", write("mine.py", plugin), "--source", "mine", "--format", "json").json()
    assert len(rows) == 2
