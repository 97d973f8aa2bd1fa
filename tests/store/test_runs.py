import json
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import sqlalchemy as sa

from rulekit.base.errors import UsageError
from rulekit.model.rule_ids import id_text
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import Counts, GivenStatistics
from rulekit.store import StoreError
from tests.store.rankings import assert_same, made_up, mined_rules, ranked
from tests.store.sql import query, rows_in

NAN, INF = np.nan, np.inf
ODD_ITEMS = [
    "007",
    "7",
    "1.10",
    "NA",
    "a, b",
    "q\"uote'",
    "back\\slash",
    "nul\0",
    "new\nline]\n[",
    "\udc80",
    "%s ? :x",
    "Käse 🧀",
]


def imported_rules():
    """Partly known figures that differ from rule to rule, an empty side, and one rule twice."""
    sides = [(["a"], ["b"]), (["a"], ["c"]), ([], ["b"]), (["a"], ["b"]), (["c", "b"], ["a"])]
    counts = [[100, 100, NAN, 9e11, 100], [10, 11, NAN, 8e11, 0], [20, 30, NAN, 7e11, 5], [5, NAN, NAN, 6e11, 0]]
    ratios = {"support": np.array([0.05, 0.07, 0.2, NAN, 0]), "lift": np.array([2.5, INF, 1, NAN, NAN])}
    return RuleSet.from_sides(sides, GivenStatistics(Counts(*np.array(counts)), ratios))


def attribute_rules():
    rules = mined_rules(40)
    counts = Counts(rules.counts.n, *np.full((3, 40), NAN))
    return replace(rules, kind="attributes", statistics=replace(rules.statistics, known=counts))


RANKINGS = {
    "mined": lambda: made_up(700, extra=np.arange(700) / 7),
    "by a measure": lambda: made_up(300, by="extra", extra=np.random.default_rng(1).random(300)),
    "no ontology": lambda: made_up(weight=None),
    "imported": lambda: ranked(imported_rules(), conviction=[INF, -INF, NAN, 5e-324, 1.7e308]),
    "attributes": lambda: ranked(attribute_rules()),
    "odd items": lambda: ranked(RuleSet.from_sides([([item, "x"], ["y"]) for item in ODD_ITEMS]), weight=None),
    "one rule": lambda: made_up(1),
    "no rules": lambda: made_up(0, extra=[]),
}


@pytest.mark.parametrize("kind", RANKINGS)
def test_a_ranking_comes_back_whole_and_in_part_and_sql_sees_the_same(store, db, kind):
    store.save(made_up(seed=9, extra=np.ones(50)))
    ranking = RANKINGS[kind]()
    run = store.save(ranking)
    for top in (None, 0, 1, 3, 200, 10**9):
        loaded = store.load(run, top=top)
        assert_same(loaded, ranking.take(slice(top)))
        assert len(loaded.rules) == len(loaded)

    standard = ["count", "support", "confidence", "lift", "distance", "du", "evidence", "solid"]
    select = f"SELECT rank, id, antecedent, consequent, {', '.join(standard)} FROM rulekit_ranked_rules"
    rows = query(db, f"{select} WHERE run = {run.id} ORDER BY rank")
    rules = ranking.ranked_rules()
    expected = zip(ranking.ranks, map(id_text, rules.ids), *rules.sides(), strict=True)
    assert [(rank, id, json.loads(x), json.loads(y)) for rank, id, x, y, *_ in rows] == list(expected)
    for place, name in enumerate(standard, 4):
        np.testing.assert_array_equal(np.array([row[place] for row in rows], float), ranking.column(name), name)
    for name in set(ranking.scores) - set(standard):
        select = f"SELECT value FROM rulekit_rule_scores WHERE run = {run.id} AND measure = '{name}' ORDER BY rank"
        np.testing.assert_array_equal(np.array(query(db, select), float).ravel(), ranking.column(name))


def test_rules_from_a_file_keep_their_order(store):
    rules = imported_rules()
    assert store.load(store.save(ranked(rules))).rules.sides() == rules.sides()


def test_a_standard_score_that_does_not_follow_from_the_counts_is_kept(store):
    ranking = made_up()
    ranking = replace(ranking, scores={**ranking.scores, "lift": np.arange(50.0)})
    assert_same(store.load(store.save(ranking)), ranking)


def test_a_run_keeps_its_record_and_gains_an_id_a_time_and_an_author(store):
    ranking = made_up(name="März's 100% run")
    settings = {"where": ["a\0b"], "min_support": 0.07}
    run = store.save(replace(ranking, run=replace(ranking.run, settings=settings, notes=["n"], depth=2.0)))
    assert store.run(run.id) == run
    assert (run.id, run.author, run.settings) == (1, "analyst A", settings)
    assert timedelta(0) <= datetime.now(UTC) - run.created < timedelta(minutes=5)


def test_the_ontology_and_mapping_are_read_on_first_use_even_after_closing(store):
    ranking = made_up(weight=7.0)
    with store:
        loaded = store.load(store.save(ranking), top=1)
    grounding, expected = loaded.grounding(), ranking.grounding()
    assert list(grounding.ontology.ids) == expected.ontology.ids
    assert set(grounding.ontology.weights) == {7.0}
    np.testing.assert_array_equal(grounding.concepts, expected.concepts)
    assert store.load(store.save(made_up(weight=None))).grounding() is None


def test_a_loaded_run_can_be_saved_again_unless_it_was_pruned_meanwhile(store):
    run = store.save(made_up())
    assert store.load(store.save(store.load(run))).grounding()
    loaded = store.load(run)
    store.prune([run])
    with pytest.raises(StoreError, match="pruned"):
        store.save(loaded)


def test_rules_ontologies_and_scores_are_stored_once_in_whatever_order_they_come(store, db):
    rules, extra = mined_rules(200), np.random.default_rng(0).random(200)
    shuffle = np.random.default_rng(1).permutation(200)
    rankings = [
        ranked(rules, extra=extra),
        ranked(rules.take(shuffle), by="extra", extra=extra[shuffle]),
        ranked(rules, weight=2.0),
    ]
    runs = [store.save(ranking) for ranking in rankings]
    store.save(ranked(store.load(runs[0]).rules))
    assert [rows_in(db, table) for table in ("rules", "scores", "ontologies")] == [200, 200, 2]
    for run, ranking in zip(runs, rankings, strict=True):
        assert_same(store.load(run), ranking)


def test_the_same_rules_with_one_other_count_are_another_rule_set(store):
    rules = mined_rules(50)
    store.save(ranked(rules))
    rules.counts.n_xy[[3, 4]] += [1, -1]
    assert_same(store.load(store.save(ranked(rules))), ranked(rules))


def test_a_rule_that_a_source_gave_twice_keeps_its_own_scores(store):
    rules = replace(imported_rules(), in_file_order=False)
    for extra in ([1, 2, 3, 4, 5], [5, 4, 3, 2, 1]):
        ranking = ranked(rules, by="extra", extra=extra)
        assert_same(store.load(store.save(ranking)), ranking)


def test_part_of_a_ranking_is_refused(store):
    with pytest.raises(UsageError, match="whole ranking"):
        store.save(made_up().head(3))


def test_runs_are_found_by_id_name_key_and_latest(store):
    with pytest.raises(UsageError, match="no runs yet"):
        store.run("latest")
    for seed, name in enumerate(["march", "march", None]):
        store.save(made_up(seed=seed // 2, name=name, key=name or "", rules_key=name or ""))
    assert [store.run(name).id for name in ("latest", "march", "1", 1)] == [3, 2, 1, 1]
    assert [run.id for run in store.runs()] == [3, 2, 1]
    assert [run.id for run in store.runs_with_key("march")] == [2, 1]
    rules, first = store.rule_set("march")
    assert (first.id, set(rules.ids)) == (1, set(mined_rules(50).ids))
    assert (store.runs_with_key(""), store.rule_set(""), store.rule_set("other")) == ([], None, None)
    for wrong, message in [("mrach", 'Did you mean "march"'), (4, 'no run "4"'), ("9" * 30, "no run")]:
        with pytest.raises(UsageError, match=message):
            store.run(wrong)


def test_a_study_remembers_its_latest_runs(store):
    runs = [store.save(made_up(seed=seed)) for seed in range(3)]
    store.record_study("shop", [1])
    store.record_study("shop", [3, 1, 2])
    store.prune([runs[0]])
    assert (store.study("shop"), store.study("other")) == ([runs[2], runs[1]], [])


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM rulekit_rules WHERE key % 7 = 0",
        "UPDATE rulekit_rules SET antecedent = 999999",
        "UPDATE rulekit_rules SET link_item = 999999",
        "UPDATE rulekit_sides SET items = '[\"stranger\"]'",
        "UPDATE rulekit_stretches SET rule = -5",
        "UPDATE rulekit_stretches SET rule = 0",
        "UPDATE rulekit_stretches SET length = 0",
    ],
)
def test_rows_changed_by_hand_give_a_message_and_no_wrong_rules(local, damage):
    run = local.save(made_up())
    query(local.url, damage)
    with pytest.raises(StoreError, match="damaged"):
        local.load(run)


def test_no_statement_grows_with_the_number_of_rules(store, db):
    sizes = []

    def measure(connection, cursor, statement, parameters, *_):
        sizes.append(len(statement) + len(parameters or ()))

    ranking = made_up(300_000)
    sa.event.listen(sa.Engine, "before_cursor_execute", measure)
    try:
        run = store.save(ranking)
        np.testing.assert_array_equal(store.load(run).ranked_rules().ids, ranking.ranked_rules().ids)
        assert_same(store.load(run, top=5000), ranking.head(5000))
        store.prune(store.prunable())
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", measure)
    assert max(sizes) < 30_000
    assert rows_in(db, "rules") == rows_in(db, "sides") == 0


def test_showing_the_best_rules_imports_nothing_heavy(local):
    local.save(made_up())
    script = "import sys; from rulekit.store import open_store; open_store().load(1, top=20); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "sqlalchemy" in imported
    assert not {"numba", "pandas", "pyarrow", "alembic", "psycopg", "sqlalchemy.orm"} & set(imported)
