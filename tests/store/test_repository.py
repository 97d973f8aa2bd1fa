import csv
import io
import json
from pathlib import Path

import pytest

from rulekit.base.errors import UsageError
from rulekit.model.rules import RuleSet
from rulekit.store import Conflict, open_store
from tests.store.rankings import assert_same, id_at, made_up, ranked, shelves
from tests.store.sql import rows_in


def test_publishing_numbers_the_versions(store, db, cli):
    for seed in range(2):
        store.save(made_up(seed=seed))
        assert cli("publish", "latest", "shop", "-m", f"month {seed}", "--db", db).out == f"shop@{seed + 1}\n"
    assert store.add_ontology(shelves(["milk"]).ontology, "shop", "aisles") == 1
    assert [store.published(name).id for name in ("shop@1", "shop@2", "shop")] == [1, 2, 2]
    assert store.named_ontology("shop@1").labels[-1] == "milk"
    assert store.published("other") is store.named_ontology("other@1") is None
    with pytest.raises(UsageError, match=r"no version 3.*Versions: 1, 2"):
        store.published("shop@3")
    listed = cli("repo", "list", "--db", db, "--format", "json").json()
    assert [[row[key] for key in ("kind", "version", "size", "author", "description")] for row in listed] == [
        ["ontology", 1, 4, "analyst A", "aisles"],
        ["rules", 1, 50, "analyst A", "month 0"],
        ["rules", 2, 50, "analyst A", "month 1"],
    ]
    assert [run["published"] for run in cli("runs", "--db", db, "--format", "json").json()] == [["shop@2"], ["shop@1"]]


@pytest.mark.parametrize("name", ["", "shop@2", "12", "latest", "a/b", "..", "a\nb", "x" * 300])
def test_a_name_that_could_be_taken_for_something_else_is_refused(local, cli, name):
    local.save(made_up())
    assert cli("publish", 1, name).status == 2
    assert local.entries() == []


def test_push_and_pull_carry_everything_and_can_be_repeated(local, db, cli, monkeypatch):
    rankings = [made_up(seed=seed, name="monthly", weight=2.0, extra=range(50)) for seed in range(2)]
    for ranking in rankings:
        local.publish(local.save(ranking), "shop", "described")
    local.review(3, "known", "carried", run="shop@1")
    local.review(1, "known", "about another rule set", run=local.save(made_up(seed=5)))
    monkeypatch.setenv("RULEKIT_AUTHOR", "analyst B")

    assert cli("push", "shop", "--to", db).out == "shop@1 (50 rules): copied, 1 new review\nshop@2 (50 rules): copied\n"
    assert cli("push", "shop", "--to", db).out.count("already there\n") == 2
    assert cli("pull", "shop", "--from", db, "--db", "b.db").status == 0
    with open_store("b.db") as other:
        assert other.entries() == local.entries()
        for version, ranking in enumerate(rankings, 1):
            loaded = other.load(f"shop@{version}")
            assert_same(loaded, ranking)
            assert loaded.run == local.run(version)
            assert set(loaded.grounding().ontology.weights) == {2.0}
        other.review(3, "interesting", "sent back", run="shop@1")
        assert [(copy.added, copy.reviews) for copy in other.push("shop", db)] == [(False, 1), (False, 0)]
    local.pull("shop@1", db)
    history = local.review_history(id_at(rankings[0], 3))
    assert [(review.author, review.comment) for review in history] == [
        ("analyst A", "carried"),
        ("analyst B", "sent back"),
    ]
    assert (rows_in(db, "runs"), rows_in(db, "reviews"), len(local.runs())) == (2, 2, 3)


def test_a_name_means_the_newest_run_even_after_an_older_one_was_pulled(local, store):
    store.publish(store.save(made_up(name="monthly")), "shop")
    newest = local.save(made_up(seed=1, name="monthly"))
    local.pull("shop", store)
    assert local.run("monthly") == newest


def test_one_version_keeps_its_number_and_a_named_ontology_travels_too(local, store):
    for items in (["milk"], ["tea"]):
        local.add_ontology(shelves(items).ontology, "shelves")
    local.push("shelves@2", store)
    assert [str(entry) for entry in store.entries()] == ["shelves@2"]
    assert [copy.added for copy in store.pull("shelves", local)] == [True, False]
    assert [store.named_ontology(name).labels[-1] for name in ("shelves@1", "shelves")] == ["milk", "tea"]


@pytest.mark.parametrize("theirs", [{"seed": 1}, {"weight": 2.0}, {"extra": range(1, 51)}, {"more": range(50)}])
def test_different_content_is_never_overwritten(local, store, theirs):
    ours, theirs = made_up(extra=range(50)), made_up(**{"extra": range(50), **theirs})
    store.publish(store.save(theirs), "shop")
    for _ in range(2):
        local.publish(local.save(ours), "shop")
    with pytest.raises(Conflict, match="--as NAME"):
        local.push("shop", store)
    assert len(store.runs()) == 1
    local.push("shop", store, new_name="shop-a")
    assert_same(store.load("shop"), theirs)
    assert_same(store.load("shop-a@2"), ours)


def test_a_different_ontology_is_never_overwritten(local, store):
    local.add_ontology(shelves(["milk"]).ontology, "shelves")
    store.add_ontology(shelves(["tea"]).ontology, "shelves")
    with pytest.raises(Conflict):
        local.push("shelves", store)


def test_equal_results_made_apart_are_no_conflict(local, store):
    for each in (local, store):
        each.publish(each.save(made_up()), "shop")
    assert [copy.added for copy in local.push("shop", store)] == [False]
    assert [copy.added for copy in local.push("shop", local)] == [False]


def test_a_mistyped_name_or_store_copies_nothing(local, cli):
    local.publish(local.save(made_up()), "shop")
    assert 'Did you mean "shop"' in cli("push", "shpo", "--to", "new.db").err
    assert cli("push", "shop", "--to", "new.db", "--as", "a/b").status == cli("push", "shop", "--to", "").status == 2
    assert cli("pull", "shop", "--from", "new.db").status == 1
    assert not Path("new.db").exists()


def test_search_finds_rules_by_item_or_by_a_concept_above_it(store):
    ranking = made_up(400)
    store.publish(store.save(ranking), "shop")
    store.save(made_up(seed=1))
    sides = zip(*ranking.ranked_rules().sides(), strict=True)
    numbers = {rank: {int(item.split()[1]) for item in x + y} for rank, (x, y) in enumerate(sides, 1)}
    for terms, holds in [
        (["item 7"], lambda rule: 7 in rule),
        (["ODD"], lambda rule: any(number % 2 for number in rule)),
        (["odd", "item 8"], lambda rule: 8 in rule and any(number % 2 for number in rule)),
        (["shop"], bool),
    ]:
        (found,) = store.search(*terms)
        assert found.ranking.ranks.tolist() == [rank for rank, rule in numbers.items() if holds(rule)]
    with pytest.raises(UsageError, match='Did you mean "even"'):
        store.search("evne")


def test_a_term_that_is_ambiguous_in_one_rule_set_is_not_passed_over(local):
    for name, sides in (("plain", (["milk"], ["tea"])), ("mixed", (["Milk"], ["MILK"]))):
        local.publish(local.save(ranked(RuleSet.from_sides([sides]), weight=None)), name)
    with pytest.raises(UsageError, match="mixed@1"):
        local.search("milk")


def test_search_lists_rules_of_several_names_with_their_reviews(local, cli):
    def rules(*texts):
        return RuleSet.from_sides([(text.split()[:-1], text.split()[-1:]) for text in texts])

    local.publish(local.save(ranked(rules("milk old"))), "shop")
    local.publish(local.save(ranked(rules("tea milk", "tea jam", "milk jam bread"))), "shop")
    local.publish(local.save(ranked(rules("cereal milk"), weight=None, extra=[0.5])), "kiosk")
    local.publish(local.save(ranked(rules("nails hammer"))), "tools")
    local.review(1, "known", "breakfast", run="kiosk")
    local.review(id_at(ranked(rules("tea milk")), 1), "spurious")

    rows = cli("repo", "search", "milk", "--format", "json").json()
    keys = ("name", "version", "antecedent", "consequent", "extra", "verdict")
    assert sorted([row[key] for key in keys] for row in rows) == [
        ["kiosk", 1, ["cereal"], ["milk"], 0.5, "known"],
        ["shop", 2, ["jam", "milk"], ["bread"], None, None],
        ["shop", 2, ["tea"], ["milk"], None, "spurious"],
    ]
    table = list(csv.DictReader(io.StringIO(cli("repo", "search", "milk", "--format", "csv").out)))
    assert [json.loads(row["antecedent"]) for row in table] == [row["antecedent"] for row in rows]
    for options, versions in [(["--in", "shop@1"], [1]), (["--in", "shop", "--all-versions", "--top", 1], [1, 2])]:
        assert [
            row["version"] for row in cli("repo", "search", "milk", *options, "--format", "json").json()
        ] == versions
    assert all(text in cli("repo", "search", "milk").out for text in ("kiosk@1", "cereal → milk", "known", "shop@2"))
    assert cli("repo", "search", "milk", "nails", "--format", "json").json() == []


def test_a_run_named_like_a_version_does_not_stand_in_for_it(local):
    local.publish(local.save(made_up()), "shop")
    local.save(made_up(seed=1, name="shop@1"))
    local.save(made_up(seed=2, name="shop@noon"))
    assert [local.run(name).id for name in ("shop@1", "shop@noon")] == [1, 3]


def test_a_verdict_on_both_directions_travels_whole_although_the_run_holds_one(cli, write):
    cli("rank", "--rules", write("march.txt", "a -> b"))
    cli("publish", "latest", "shop")
    cli("review", 1, "--run", "shop", "--as", "known", "--both")
    assert cli("push", "shop", "--to", "b.db").out == "shop@1 (1 rule): copied, 2 new reviews\n"
    april = write("april.txt", "a -> b\nb -> a\nb -> c")
    rows = cli("rank", "--rules", april, "--hide", "known", "--db", "b.db", "--format", "json").json()
    assert [row["consequent"] for row in rows] == [["c"]]
