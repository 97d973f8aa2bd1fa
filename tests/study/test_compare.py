from itertools import combinations

import numpy as np
import pytest
from scipy.stats import spearmanr

import rulekit
from rulekit.api import Measure
from rulekit.study import run_study
from rulekit.study.compare import compare


@pytest.fixture(scope="module")
def ranking(shop_files):
    return rulekit.rank(shop_files / "baskets.csv", ontology=shop_files / "taxonomy.csv", min_support=20, holdout=0.5)


def by_name(comparison):
    return {row["name"]: row for row in comparison.rows()}


def test_correlations_are_scipy_s_and_respect_each_measure_s_direction(ranking):
    rarity = Measure("rarity", lambda rules: 1 / rules.score("lift"), higher_is_better=False)
    rows, frame = by_name(compare(ranking, measures=[rarity, "conviction"])), ranking.to_pandas()
    for a, b in combinations(["support", "confidence", "lift", "du", "evidence"], 2):
        assert rows[a]["correlation"][b] == pytest.approx(spearmanr(frame[a], frame[b]).statistic, abs=1e-11)
    assert rows["du"]["tied"] == 1
    assert rows["lift"]["tied"] == pytest.approx(frame["lift"].duplicated(keep=False).mean())
    assert rows["rarity"]["correlation"]["lift"] == pytest.approx(1)


def test_the_holdout_check_follows_its_definition(ranking, shop_files):
    ontology = rulekit.load_ontology(shop_files / "taxonomy.csv")
    assert ranking.run.median_distance == ontology.distance("milk", "lager")
    frame = ranking.to_pandas()
    frame["items"] = (frame["antecedent"] + frame["consequent"]).map(frozenset)
    rows = by_name(compare(ranking, top=30))
    for name, ordered in (("default order", frame), ("evidence", frame.sort_values("evidence", ascending=False))):
        best = ordered.drop_duplicates("items").head(30)
        holds = best["holdout_evidence"] > 1.645
        expected = 30, holds.sum(), (holds & (best["distance"] >= 6)).sum()
        assert (rows[name]["tested"], rows[name]["hold"], rows[name]["hold_far"]) == expected


def noise(rules):
    return (rules.rule_set.ids % np.uint64(10007)).astype(float)


def odds(rules):
    n, n_x, n_y, n_xy = rules.counts
    return np.log(n_xy * (n - n_x - n_y + n_xy) / ((n_x - n_xy) * (n_y - n_xy)))


def constant(rules):
    return np.ones(len(rules))


def backwards(rules):
    return -rules.score("evidence")


def oracle(rules):
    return rules.score("holdout_evidence") + 0.0


@pytest.mark.parametrize(
    ("measure", "words"),
    [
        (noise, ["noise is new", "worse than the default order's"]),
        (odds, ["odds is not new"]),
        (constant, ["does not tell these rules apart"]),
        (backwards, ["it is evidence in reverse"]),
        (oracle, ["better than the default order's"]),
    ],
)
def test_the_verdict_says_whether_a_measure_is_new_and_better(ranking, measure, words):
    verdict = by_name(compare(ranking, measures=[measure], top=1000))[measure.__name__]["verdict"]
    assert all(phrase in verdict for phrase in words), verdict


def test_a_plugin_s_measure_is_added_to_a_stored_run_and_an_edit_is_noticed(cli, shop, monkeypatch):
    options = ["--plugin", shop / "spy.py", "--measure", "smoothed"]
    cli("rank", shop / "baskets.csv", "--min-support", 0.01, *options)
    monkeypatch.setenv("COLUMNS", "80")
    out = cli("compare", "latest").out
    assert "orders these rules as laplace does" in " ".join(out.split())
    assert "--holdout" in out
    assert max(map(len, out.splitlines())) <= 80
    (shop / "spy.py").write_text((shop / "spy.py").read_text().replace("return (rules", "return -(rules"))
    assert "laplace in reverse" in " ".join(cli("compare", *options).out.split())


def test_a_study_s_name_stands_for_its_last_runs(cli, shop):
    run_study(shop / "study.yaml", {"min_support": 0.03})
    result = run_study(shop / "study.yaml")
    rows = cli("compare", "shop", "--format", "json").json()
    assert [row["run"] for row in rows if row["compares"] == "runs"] == [run.id for run in result.runs]
    assert [row["name"] for row in rows].count("lift") == 2
    assert [row["correlation"] for row in rows[:4]] == [row["correlation"] for row in result.summary.rows()]


def test_a_reversed_run_disagrees_with_the_plain_one(shop_files):
    plain, turned = (
        rulekit.rank(shop_files / "baskets.csv", min_support=0.02, by="lift", reverse=r) for r in (False, True)
    )
    assert by_name(compare(plain, turned))["ranking 1"]["correlation"] == {"ranking 2": -1}


@pytest.mark.parametrize("options", [["--top", 0], ["--format", "xlsx"], ["--measure", "lfit"], ["nothing"]])
def test_a_wrong_call_is_refused(cli, shop, options):
    cli("rank", shop / "baskets.csv", "--min-support", 0.05)
    assert cli("compare", *options).status == 2


def test_on_groceries_the_orders_hold_as_often_as_the_reference_says(shared):
    settings = {
        "ontology": shared / "baskets/groceries-taxonomy.csv",
        "min_support": 5,
        "max_length": 3,
        "holdout": 0.5,
    }
    data = rulekit.read_data(shared / "baskets/groceries.csv")
    splits = [by_name(compare(rulekit.rank(data, seed=seed, measures="leverage", **settings))) for seed in range(5)]
    expected = {"lift": 0.14, "leverage": 0.59, "du": 0.16, "default order": 0.99}
    found = {name: np.mean([rows[name]["hold_far"] for rows in splits]) / 50 for name in expected}
    assert found == pytest.approx(expected, abs=0.06)


def test_stored_attribute_rules_are_counted_again_to_find_the_nearest_measure(cli, write):
    cells = np.random.default_rng(0).choice(list("xyz"), (200, 5))
    write("t.csv", "a,b,c,d,e\n" + "".join(",".join(row) + "\n" for row in cells))
    cli("rank", "t.csv", "--layout", "table", "--source", "attributes", "--measure", "general:alpha=2")
    assert "orders these rules as chi-squared does" in " ".join(cli("compare").out.split())
    write("t.csv", "changed")
    assert "--data" in cli("compare").err
