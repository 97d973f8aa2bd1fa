import io
from datetime import timedelta

import pytest

from rulekit.base.errors import UsageError
from tests.store.rankings import assert_same, id_at, made_up, shelves
from tests.store.sql import query, rows_in


def ids(runs):
    return [run.id for run in runs]


def test_pruning_spares_what_is_published_or_reviewed_and_all_that_it_shares(store, db, cli):
    kept = [made_up(extra=range(50)), made_up(seed=1)]
    store.publish(store.save(kept[0]), "shop")
    store.review(id_at(kept[1], 1), "known", run=store.save(kept[1]))
    store.add_ontology(shelves(["milk"]).ontology, "shelves")
    tables = ("runs", "rule_sets", "rules", "sides", "stretches", "series", "scores", "measures", "ontologies")
    before = [rows_in(db, table) for table in tables]
    store.save(made_up(by="extra", extra=range(50)))
    store.save(made_up(seed=2, weight=3.0, extra=range(50)))

    assert [run["id"] for run in cli("db", "prune", "--yes", "--db", db, "--format", "json").json()] == [4, 3]
    assert [rows_in(db, table) for table in tables] == before
    for run, ranking in enumerate(kept, 1):
        assert_same(store.load(run), ranking)
    assert store.named_ontology("shelves") and store.load(1).grounding() and store.reviews()
    assert store.save(made_up()).id == 5
    for run, why in [(1, "published"), (2, "reviewed")]:
        with pytest.raises(UsageError, match=why):
            store.prunable(run)


def test_a_review_by_id_protects_the_runs_that_held_the_rule_at_the_time(store):
    for seed in (0, 1, 0):
        store.save(made_up(seed=seed))
    store.review(id_at(made_up(), 1), "known")
    store.save(made_up())
    assert ids(store.prunable()) == [4, 2]


def test_a_run_that_was_published_while_the_question_was_open_stays(store):
    store.save(made_up())
    doomed = store.prunable()
    store.publish(1, "shop")
    assert store.prune(doomed) == []
    assert_same(store.load(1), made_up())


def test_selectors_combine(local):
    for name in ("a", "b", "a", "a", None):
        local.save(made_up(name=name))
    query(local.url, "UPDATE rulekit_runs SET created = '2020-01-01 00:00:00.000000' WHERE id < 4")
    assert ids(local.prunable("b", "latest")) == [5, 2]
    assert ids(local.prunable(keep=2)) == [3, 2, 1]
    assert ids(local.prunable(name="a", keep=1)) == [3, 1]
    assert ids(local.prunable(name="a", older_than=timedelta(days=30))) == [3, 1]
    assert ids(local.prunable(older_than=timedelta(days=30), keep=3)) == [2, 1]


@pytest.mark.parametrize(
    ("answer", "options", "status", "left"),
    [("y\n", [], 0, 0), ("n\n", [], 1, 1), ("", [], 1, 1), ("y\n", ["--dry-run", "--yes"], 0, 1)],
)
def test_it_shows_the_runs_and_asks(local, cli, monkeypatch, answer, options, status, left):
    local.save(made_up(name="scratch"))
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    outcome = cli("db", "prune", *options)
    assert "scratch" in outcome.out
    assert (outcome.status, len(local.runs())) == (status, left)


def test_the_file_shrinks(local):
    empty = local.info()["bytes"]
    local.save(made_up(50_000))
    assert local.info()["bytes"] > 2 * empty
    local.prune(local.prunable())
    assert local.info()["bytes"] == empty
