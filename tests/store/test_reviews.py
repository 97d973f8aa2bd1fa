import pytest

from rulekit.base.errors import UsageError
from rulekit.model.rules import RuleSet
from tests.store.rankings import id_at, made_up, mined_rules, ranked
from tests.store.sql import query


def test_a_verdict_follows_its_rule_into_every_run_and_keeps_its_history(store, db, cli, monkeypatch):
    first = made_up()
    store.save(first)
    rule = id_at(first, 7)
    assert cli("review", rule[:8].upper(), "--as", "Known", "-m", "it's <b>old</b>\0", "--db", db).status == 0
    monkeypatch.setenv("RULEKIT_AUTHOR", "analyst B")
    assert cli("review", 7, "--run", "latest", "--as", "spurious", "--db", db).status == 0

    later = store.load(store.save(ranked(mined_rules(50).take(first.order[5:]))))
    assert {row: review.verdict for row, review in later.standing_reviews().items()} == {1: "spurious"}
    history = cli("review", rule, "--db", db, "--format", "json").json()
    assert [(row["id"], row["verdict"], row["author"], row["comment"]) for row in history] == [
        (rule, "known", "analyst A", "it's <b>old</b>\\x00"),
        (rule, "spurious", "analyst B", ""),
    ]
    assert (history[0]["antecedent"], history[0]["consequent"]) == tuple(
        side[6] for side in first.ranked_rules().sides()
    )
    seen_in_sql = query(
        db, "SELECT run, rank, verdict FROM rulekit_ranked_rules WHERE verdict IS NOT NULL ORDER BY run"
    )
    assert seen_in_sql == [(1, 7, "spurious"), (2, 2, "spurious")]


def test_every_rank_and_every_id_names_its_own_rule(store):
    store.save(made_up(12))
    ranking = made_up(12, by="extra", extra=[number * 7 % 12 for number in range(12)])
    for each, run in ((made_up(12), 1), (ranking, store.save(ranking))):
        for rank, rule_id in enumerate(each.ranked_rules().ids.tolist(), 1):
            assert store.review(rank, "known", run=run).rule_id == rule_id
            assert store.review_history(id_at(each, rank)[:9])[-1].rule_id == rule_id


def test_both_gives_the_verdict_to_the_mirror_image_in_later_runs_too(local, cli):
    local.save(ranked(RuleSet.from_sides([(["a", "b"], ["c"])])))
    assert cli("review", 1, "--run", 1, "--as", "known", "--both").status == 0
    mirror = ranked(RuleSet.from_sides([(["c"], ["b", "a"])]))
    assert [review.antecedent for review in local.review_history(id_at(mirror, 1))] == [["c"]]
    assert local.load(local.save(mirror)).standing_reviews()[0].verdict == "known"


def test_the_history_can_be_narrowed_to_a_run(local, cli):
    for seed in range(2):
        local.review(1, "known", str(seed), run=local.save(made_up(seed=seed)))
    assert [row["comment"] for row in cli("review", "--format", "json").json()] == ["0", "1"]
    assert [row["comment"] for row in cli("review", "--run", 2, "--format", "json").json()] == ["1"]


def test_a_new_verdict_stands_although_an_earlier_clock_was_ahead(local):
    local.review(1, "known", run=local.save(made_up()))
    query(local.url, "UPDATE rulekit_reviews SET created = '2999-01-01 00:00:00.000000'")
    local.review(1, "interesting", run=1)
    assert local.load(1).standing_reviews()[0].verdict == "interesting"


def test_a_prefix_of_two_ids_is_refused(local):
    local.save(made_up(2))
    query(local.url, "UPDATE rulekit_rules SET id = key % 2")
    with pytest.raises(UsageError, match="0000000000000000, 0000000000000001"):
        local.review("00000000", "known")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([3, "--as", "known"], "--run latest"),
        ([51, "--run", 1, "--as", "known"], "the run has 50 rules"),
        ([0, "--run", 1, "--as", "known"], "No rule has rank 0"),
        (["abcdef12", "--as", "known"], "No rule"),
        (["abc", "--as", "known"], "names no rule"),
        ([1, "--run", 1, "--as", "knwon"], 'Did you mean "known"'),
        ([1, "--run", 1, "-m", "why"], "--as"),
        (["--as", "known"], "Name the rule"),
        ([1, "--run", 1, "--as", "known", "--format", "xml"], "Unknown format"),
    ],
)
def test_a_wrong_call_records_nothing(local, cli, arguments, message):
    local.save(made_up())
    outcome = cli("review", *arguments)
    assert outcome.status == 2 and message in outcome.err
    assert local.reviews() == {}
