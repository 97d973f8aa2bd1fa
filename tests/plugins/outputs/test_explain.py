import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rulekit
from rulekit.base.errors import UsageError
from rulekit.results.explanation import explanations
from rulekit.results.lookup import find_row
from tests.support import CONFIG

FOOD = CONFIG / "food.yaml"


def flat(text):
    return " ".join(str(text).split())


@pytest.fixture
def given(write):
    return lambda rules, **settings: rulekit.rank(rules=write("rules.txt", rules), **{"ontology": FOOD, **settings})


def test_the_path_is_drawn_up_to_where_the_items_meet(given):
    text = str(given("Apple -> Carrots").explain(1))
    tree = ["Vegetable-dishes", "├─ Fruit", "│  └─ Apple  ◀ if", "└─ Vegetables", "   └─ Carrots  ◀ then"]
    assert "\n".join("    " + line for line in tree) in text
    assert "= 4 ÷ (2 × 3) = 0.67" in text
    assert "counts to compare with chance are not known" in flat(text)


def test_the_deciding_pair_is_the_furthest_from_its_nearest(given):
    found = given("Apple, Beef -> Kiwi").explain(1).to_dict()
    assert found["pair"] == {"antecedent": "Beef", "consequent": "Kiwi", "distance": 6}
    assert [step["label"] for step in found["path"]] == [
        "Beef",
        "Red Meat",
        "Meat",
        "Food",
        "Vegetable-dishes",
        "Fruit",
        "Kiwi",
    ]
    assert found["meet"] == "Food"


def test_weights_show_as_costs_that_add_up(given):
    explanation = given("Apple -> Kiwi", weight={"Kiwi": 7}).explain(1)
    assert [step["cost"] for step in explanation.to_dict()["path"]] == [None, 1, 7]
    assert "Kiwi (costs 7)" in str(explanation)
    assert "8 ÷ (2 × 9) = 0.44" in str(explanation)


def test_an_ancestor_is_the_top_of_the_tree(given):
    assert "    Fruit  ◀ if\n    └─ Apple  ◀ then" in str(given("Fruit -> Apple").explain(1))


def test_a_short_cut_is_not_passed_off_as_a_common_ancestor(given, write):
    tree = "concepts: {Top: {A: {A1: {A2: [a, both]}}, B: {B1: {B2: [b]}}}}\nparents: {both: [B2]}"
    text = flat(given("a -> b", ontology=write("o.yaml", tree)).explain(1))
    assert "4 steps apart by a short cut" in text
    assert "B2 (a parent of the one above)" in text


def test_a_walked_relation_is_named(given, write):
    rows = "child,parent,relation\nA,Top,\nB,Top,\nhand,A,\narm,B,\nhand,arm,part_of\n"
    text = flat(given("hand -> arm", ontology=write("o.csv", rows), relation="part_of=2").explain(1))
    assert "linked by part_of; costs 2" in text


def test_a_very_long_path_is_shortened_for_people_only(given, write):
    rows = "child,parent\n" + "".join(f"c{number + 1},c{number}\n" for number in range(300))
    explanation = given("c0 -> c300", ontology=write("chain.csv", rows)).explain(1)
    assert "288 more concepts" in str(explanation)
    assert len(explanation.to_dict()["path"]) == 301


def test_a_distance_without_a_path_gives_its_number(given):
    explanation = given("Apple -> Kiwi", distance="wu-palmer").explain(1)
    assert "are 0.25 apart by the distance wu-palmer" in flat(explanation)
    assert (explanation.to_dict()["path"], explanation.to_dict()["meet"]) == (None, "Fruit")


def test_a_teammate_needs_neither_the_files_nor_the_plugin(cli, write, baskets):
    plugin = write(
        "flat.py",
        "from rulekit.api import Distance, hookimpl\n"
        "@hookimpl\n"
        "def rulekit_distances():\n"
        "    yield Distance('flat', lambda ontology, a, b: (a != b) * 0.5, scale=1)\n",
    )
    files = [write("baskets.csv", "\n".join(map(",".join, baskets))), write("food.yaml", FOOD.read_text()), plugin]
    options = ["--layout", "basket", "--ontology", files[1], "--min-support", 50]
    assert cli("rank", files[0], *options, "--name", "usual").status == 0
    assert cli("rank", files[0], *options, "--plugin", plugin, "--distance", "flat").status == 0
    for file in files:
        file.unlink()
    assert "└─ Red Meat" in cli("explain", "usual", 1).out
    text = flat(cli("explain", "latest", 1).out)
    assert "The sides are 0.5 apart" in text
    assert "0.5 ÷ 1 = 0.50" in text


def test_unmatched_items_and_no_ontology_are_said(given):
    text = flat(given("Apple -> Kiwi\nAple -> Kiwi").explain(2))
    assert "no concept for “Aple”" in text
    assert "may mean “Apple”" in text
    assert "no ontology" in flat(given("a -> b", ontology=None).explain(1))
    assert "One side of the rule is empty" in flat(given("{} => {Kiwi}").explain(1))


def z_score(records, has_a, has_b):
    table = np.zeros((2, 2))
    for record in records:
        table[int(has_a <= record), int(has_b <= record)] += 1
    expected = np.outer(table.sum(1), table.sum(0)) / table.sum()
    g = 2 * sum(seen * math.log(seen / due) for seen, due in zip(table.flat, expected.flat, strict=True) if seen)
    return math.copysign(math.sqrt(max(g, 0)), table[1, 1] - expected[1, 1])


def test_counts_and_the_weakest_link_agree_with_the_baskets(food, baskets):
    records, sides_tested = list(map(set, baskets)), set()
    for explanation in explanations(food):
        found, text = explanation.to_dict(), flat(explanation)
        x, y = set(found["antecedent"]), set(found["consequent"])
        n_x, n_y = (sum(side <= record for record in records) for side in (x, y))
        assert found["expected"] == pytest.approx(n_x * n_y / len(records))
        tested = {found["weakest_link"]["item"]} if found["weakest_link"] else x
        own, other = (x, y) if tested <= x else (y, x)
        sides_tested.add((tested == own, own is x))
        held = [record for record in records if own - tested <= record]
        assert z_score(held, tested, other) == pytest.approx(found["evidence"], abs=1e-6)
        for group in ([r for r in held if tested <= r], [r for r in held if not tested <= r]):
            assert f"({sum(other <= record for record in group)} of {len(group)})" in text
        assert ("it is solid" in text) == found["solid"]
    assert sides_tested >= {(True, True), (False, True), (False, False)}


def test_attribute_rules_name_their_weakest_column(cli):
    a, noise = np.random.default_rng(0).integers(0, 3, (2, 300))
    table = pd.DataFrame({"a": a, "b": a, "noise": noise}).map("v{}".format)
    rulekit.rank(table, source="attributes", measures=["mutual-information"], db="rulekit.db")
    rule = next(row for row in cli("show", "--all", "--format", "json").json() if row["antecedent"] == ["a", "noise"])
    text = flat(cli("explain", "latest", rule["id"][:8]).out)
    assert "The weakest link is “noise”: how much more it tells about “b” for records that agree on “a”." in text
    assert "in 300 records" in text
    assert f"mutual-information = {rule['mutual-information']:.3f}" in text


@pytest.mark.parametrize("seed", range(3))
def test_attribute_rules_show_their_strongest_cell_as_a_crosstab_does(cli, seed):
    chance = np.random.default_rng(seed)
    table = pd.DataFrame({name: chance.choice(list("uvw"), 400, p=[0.5, 0.3, 0.2]) for name in "abcdefg"})
    table["b"] = table["b"].mask(table["a"] == "w", "")
    table.to_csv("table.csv", index=False)
    rows = cli("rank", "table.csv", "--layout", "table", "--source", "attributes", "--all", "--format", "json").json()
    assert cli("explain", "latest", len(rows), "--format", "json").json()["strongest_cell"] is None
    for row, data in ((rows[0], ()), (rows[30], ()), (rows[-1], ("--data", "table.csv"))):
        cell = cli("explain", "latest", row["rank"], *data, "--format", "json").json()["strongest_cell"]
        seen = pd.crosstab(table[row["antecedent"]].sum(axis=1), table[row["consequent"][0]]).to_numpy()
        expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / len(table)
        most = (seen * np.log(np.maximum(seen, 1) / expected)).max()
        assert cell["count"] * math.log(cell["count"] / cell["expected"]) == pytest.approx(most)
        holds = [table[name] == (item or "").partition("=")[2] for name, item in cell["values"].items()]
        assert np.all(holds, axis=0).sum() == cell["count"]
    assert "is “a=w” with no “b”: observed in" in flat(
        cli("explain", "latest", "1").out + cli("explain", "latest", 2).out
    )


def test_reviews_come_newest_first_and_json_starts_as_the_rules_row(cli, awkward):
    with rulekit.open_store("rulekit.db") as store:
        store.review(1, "interesting", "on second thoughts", run="latest")
    text = flat(cli("explain", "latest", 1).out)
    assert text.index("Marked interesting") < text.index("on second thoughts") < text.index("Earlier marked known")
    found, row = cli("explain", "latest", 2, "--format", "json").json(), cli("show", "--format", "json").json()[1]
    assert all(found[name] == row[name] for name in row if name not in ("verdict", "author", "comment"))


@pytest.mark.parametrize(
    ("rule", "message"), [(0, "has 14 rules"), (15, "has 14 rules"), ("abc", "names no rule"), ("0" * 9, "starts with")]
)
def test_a_rule_that_is_not_there_is_a_wrong_call(cli, awkward, rule, message):
    outcome = cli("explain", "latest", rule)
    assert (outcome.status, message in outcome.err) == (2, True)


def test_a_prefix_must_be_unique(food):
    class Rules:
        ids = np.array([0x1234567800000001, 0x12345678F0000000], np.uint64)

        def take(self, _):
            return self

    ranking = replace(food.head(2), rules=Rules())
    assert find_row(ranking, "12345678F") == 1
    with pytest.raises(UsageError, match="starts several ids"):
        find_row(ranking, "12345678")


def test_a_stored_rule_is_explained_as_it_is_in_memory_by_rank_and_by_id(cli):
    baskets = np.random.default_rng(0).choice(["Apple", "Kiwi", "Beef", "Turkey", "Pepper"], (200, 3)).tolist()
    for by in (None, "conviction"):  # the second run ranks the first one's stored rules in another order
        ranking = rulekit.rank(baskets, ontology=FOOD, min_support=3, by=by, db="rulekit.db")
        for rank in (1, 7, len(ranking)):
            expected = ranking.explain(rank).to_dict()
            for name in (rank, expected["id"][:8]):
                assert cli("explain", "latest", name, "--format", "json").json() == expected
