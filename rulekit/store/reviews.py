"""Verdicts on rules. They are only ever added, and the latest on a rule stands."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, get_args
from uuid import uuid4

import numpy as np
import sqlalchemy as sa

from rulekit.base.errors import UsageError, unknown
from rulekit.results.lookup import rank_of
from rulekit.results.run import Review, Run, Verdict
from rulekit.store import rule_sets, runs, stretches, tables
from rulekit.store.authors import current_author
from rulekit.store.bulk import owned_by
from rulekit.store.rule_lookup import places_of, rank_in, signed, starts_with, unsigned
from rulekit.store.tables import reviewed_runs, reviews
from rulekit.store.transactions import Transaction


class ReviewRecord(NamedTuple):
    """A review with the rule that it is about."""

    rule_id: int
    antecedent: list[str]
    consequent: list[str]
    verdict: Verdict
    comment: str
    author: str
    created: datetime
    uuid: str
    """The same in every store that the review is copied to."""


class Subject(NamedTuple):
    """A rule to review, and the runs that the reviewer may have seen it in."""

    rule_id: int
    antecedent: list[str]
    consequent: list[str]
    runs: list[int]
    mirror_id: int

    def mirrored(self) -> "Subject":
        return Subject(self.mirror_id, self.consequent, self.antecedent, self.runs, self.rule_id)


def checked(verdict: str) -> Verdict:
    for known in get_args(Verdict):
        if verdict.strip().lower() == known:
            return known
    raise unknown("verdict", verdict, get_args(Verdict))


def history(transaction: Transaction, rule_id: int | None = None) -> list[ReviewRecord]:
    """Oldest first."""
    select = sa.select(*(reviews.c[name] for name in ReviewRecord._fields))
    if rule_id is not None:
        select = select.where(reviews.c.rule_id == signed(rule_id))
    rows = transaction.execute(select.order_by(reviews.c.created, reviews.c.uuid))
    return [ReviewRecord._make(row)._replace(rule_id=unsigned(row.rule_id)) for row in rows]


def history_of(transaction: Transaction, rule: int | str, run: Run | None) -> list[ReviewRecord]:
    """A reviewed rule is known by its id even if no run holds it."""
    if rank_of(rule) is None:
        matching = sa.select(reviews.c.rule_id).where(starts_with(reviews.c.rule_id, str(rule).strip())).distinct()
        ids = transaction.execute(matching).scalars().all()
        if len(ids) == 1:
            return history(transaction, unsigned(ids[0]))
    return history(transaction, find_subject(transaction, rule, run).rule_id)


def by_rule(transaction: Transaction) -> dict[int, list[Review]]:
    found: dict[int, list[Review]] = {}
    for record in history(transaction):
        found.setdefault(record.rule_id, []).append(
            Review(record.verdict, record.comment, record.author, record.created)
        )
    return found


def add(transaction: Transaction, subject: Subject, verdict: Verdict, comment: str) -> ReviewRecord:
    transaction.lock("reviews")
    # A new verdict stands even if the clock of whoever gave the last one was ahead.
    earlier = [record.created + timedelta(microseconds=1) for record in history(transaction, subject.rule_id)]
    created = max([datetime.now(UTC), *earlier])
    record = ReviewRecord(*subject[:3], verdict, comment, current_author(), created, uuid4().hex)
    _insert(transaction, record)
    marked = set(transaction.execute(reviewed_runs.select()).scalars())
    for run in set(subject.runs) - marked:
        transaction.insert(reviewed_runs, run_id=run)
    return record


def merge(transaction: Transaction, records: Iterable[ReviewRecord]) -> int:
    """Add those that the store lacks, and count them."""
    transaction.lock("reviews")
    present = set(transaction.execute(sa.select(reviews.c.uuid)).scalars())
    missing = [record for record in records if record.uuid not in present]
    for record in missing:
        _insert(transaction, record)
    return len(missing)


def _insert(transaction: Transaction, record: ReviewRecord) -> None:
    transaction.insert(reviews, **{**record._asdict(), "rule_id": signed(record.rule_id)})


def find_subject(transaction: Transaction, rule: int | str, run: Run | None) -> Subject:
    """The rule with this id or id prefix, or with this rank in `run`."""
    if rank_of(rule) is None:
        places = places_of(transaction, str(rule), run)
        sets = {rule_set for rule_set, _ in places}
        everyone = transaction.execute(sa.select(tables.runs.c.id, tables.runs.c.rule_set_id))
        seen_in = [row.id for row in everyone if row.rule_set_id in sets and (run is None or row.id == run.id)]
        return _at(transaction, *places[0], seen_in)
    if run is None or run.id is None:
        raise UsageError(f"Rank {rank_of(rule)} of which run? Add --run latest, or give the rule's id.")
    (position,), _ = stretches.read_rank(transaction, run.id, rank_in(transaction, run, rule))
    return _at(transaction, runs.column(transaction, run, "rule_set_id"), position, [run.id])


def _at(transaction: Transaction, rule_set: int, position: int, seen_in: list[int]) -> Subject:
    rules, _ = rule_sets.read(transaction, rule_set, np.array([position]))
    (antecedent,), (consequent,) = rules.sides()
    return Subject(int(rules.ids[0]), antecedent, consequent, seen_in, int(replace(rules, x=rules.y, y=rules.x).ids[0]))


def of_run(transaction: Transaction, run: Run) -> list[ReviewRecord]:
    """The history of the run's rules and of their mirror images, so that a verdict on both stays whole."""
    if transaction.execute(reviews.select().limit(1)).first() is None:
        return []
    within = owned_by(tables.rules, runs.column(transaction, run, "rule_set_id"))
    reviewed = sa.select(tables.rules.c.id).where(within, tables.rules.c.id.in_(sa.select(reviews.c.rule_id)))
    ids = set(transaction.execute(reviewed).scalars())
    records = history(transaction)
    held = {_both_sides(record) for record in records if signed(record.rule_id) in ids}
    return [record for record in records if _both_sides(record) in held]


def _both_sides(record: ReviewRecord) -> frozenset[frozenset[str]]:
    return frozenset(map(frozenset, (record.antecedent, record.consequent)))
