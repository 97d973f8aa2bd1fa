"""All that can be done with a store. Each method is one transaction, apart from `push` and `pull`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from typing import Self, get_args
from uuid import uuid4

import sqlalchemy as sa

from rulekit.base.errors import UsageError, suggestion, unknown
from rulekit.model.grounding import Grounding
from rulekit.model.ontology import Ontology
from rulekit.model.rules import RuleSet
from rulekit.results.ranking import Ranking
from rulekit.results.run import Review, Run, Verdict
from rulekit.store import names, ontologies, reviews, rule_sets, runs, schema, tables
from rulekit.store.authors import current_author
from rulekit.store.bulk import Transaction
from rulekit.store.database import Database, Mode
from rulekit.store.names import Entry
from rulekit.store.reviews import ReviewRecord

RunName = Run | str | int
"""A run, its id, its name (the newest of that name), `latest`, or a published `NAME` or `NAME@2`."""


class Store:
    """Made by `open_store`. `str()` of it holds no password."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def __str__(self) -> str:
        return str(self._database)

    def __repr__(self) -> str:
        return f"<Store: {self}>"

    @property
    def url(self) -> str:
        """For opening the store in another process. It may hold a password."""
        return self._database.url

    @contextmanager
    def transaction(self, mode: Mode = "read") -> Iterator[Transaction]:
        with self._database.transaction(mode) as connection:
            if mode != "read":  # a newer release may have upgraded the store since it was opened
                schema.stored_version(self._database, connection)
            yield Transaction(self._database, connection)

    def save(self, ranking: Ranking) -> Run:
        """Store a whole ranking, or nothing. The run comes back with its id, time and author."""
        if len(ranking) != len(ranking.rules):
            raise UsageError("Only a whole ranking can be stored, and rows were taken out of this one.")
        run = replace(ranking.run, created=datetime.now(UTC), author=ranking.run.author or current_author())
        with self.transaction("write") as transaction:
            return runs.write(transaction, replace(ranking, run=run), uuid4().hex)

    def run(self, name: RunName) -> Run:
        with self.transaction() as transaction:
            return _resolve(transaction, name)

    def runs(self) -> list[Run]:
        """Newest first."""
        with self.transaction() as transaction:
            return runs.find(transaction)

    def runs_with_key(self, key: str) -> list[Run]:
        """Newest first."""
        with self.transaction() as transaction:
            return runs.find(transaction, tables.runs.c.key == key) if key else []

    def load(self, run: RunName, *, top: int | None = None) -> Ranking:
        """A run as it was ranked. With `top`, only the best rules are read. The ontology is read on first use."""
        with self.transaction() as transaction:
            found = _resolve(transaction, run)
            ranking = replace(runs.read(transaction, found, top), reviews=reviews.by_rule(transaction))
        return replace(ranking, grounding=cache(lambda: self._grounding(found)))

    def _grounding(self, run: Run) -> Grounding | None:
        # A ranking outlives its `with` block, so leave no connection open.
        with self, self.transaction() as transaction:
            return ontologies.read_grounding(transaction, run)

    def rule_set(self, rules_key: str) -> tuple[RuleSet, Run] | None:
        """The rules stored under this key, and the run that first stored them."""
        first = sa.select(sa.func.min(tables.runs.c.id)).where(tables.runs.c.rules_key == rules_key)
        with self.transaction() as transaction:
            run_id = transaction.execute(first).scalar() if rules_key else None
            if run_id is None:
                return None
            run = _resolve(transaction, run_id)
            return rule_sets.read(transaction, runs.column(transaction, run, "rule_set_id"))[0], run

    def reviews(self) -> dict[int, list[Review]]:
        """By rule id, oldest first."""
        with self.transaction() as transaction:
            return reviews.by_rule(transaction)

    def review(self, rule: int | str, verdict: str, comment: str = "", *, run: RunName | None = None) -> ReviewRecord:
        """Give a verdict on the rule with this id or id prefix, or with this rank in `run`."""
        verdicts = {choice: choice for choice in get_args(Verdict)}
        if verdict.lower() not in verdicts:
            raise unknown("verdict", verdict, verdicts)
        with self.transaction("write") as transaction:
            subject = reviews.find_subject(transaction, rule, None if run is None else _resolve(transaction, run))
            return reviews.add(transaction, subject, verdicts[verdict.lower()], comment, current_author())

    def review_history(self, rule: int | str | None = None, *, run: RunName | None = None) -> list[ReviewRecord]:
        """Every verdict on one rule, on a run's rules or on all, oldest first."""
        with self.transaction() as transaction:
            found = None if run is None else _resolve(transaction, run)
            if rule is not None:
                return reviews.history(transaction, reviews.find_subject(transaction, rule, found).rule_id)
            return reviews.history(transaction) if found is None else reviews.of_run(transaction, found)

    def publish(self, run: RunName, name: str, description: str = "") -> Entry:
        """Make a run the next version of a name."""
        with self.transaction("write") as transaction:
            found = _resolve(transaction, run)
            entry = names.next_entry(transaction, "rules", name, found.rule_count, description)
            return names.add(transaction, entry._replace(run_id=found.id))

    def add_ontology(self, ontology: Ontology, name: str, description: str = "") -> int:
        """Make an ontology the next version of a name, and return that version."""
        with self.transaction("write") as transaction:
            entry = names.next_entry(transaction, "ontology", name, len(ontology) - ontology.virtual_root, description)
            return names.add(transaction, entry._replace(ontology_id=ontologies.place(transaction, ontology))).version

    def entries(self, name_at_version: str | None = None) -> list[Entry]:
        """The published versions of one name or of all: by name, then oldest first."""
        with self.transaction() as transaction:
            return (
                names.listed(transaction) if name_at_version is None else names.required(transaction, name_at_version)
            )

    def published(self, name_at_version: str) -> Run | None:
        """The run behind `NAME@2`, or behind the newest version of `NAME`. None if no rule set has that name."""
        with self.transaction() as transaction:
            return _published(transaction, name_at_version)

    def named_ontology(self, name_at_version: str) -> Ontology | None:
        """None if no ontology has that name."""
        with self.transaction() as transaction:
            entries = names.matching(transaction, name_at_version, "ontology")
            return ontologies.read(transaction, entries[-1].ontology_id) if entries else None


def _published(transaction: Transaction, name_at_version: str) -> Run | None:
    entries = names.matching(transaction, name_at_version, "rules")
    return runs.find(transaction, tables.runs.c.id == entries[-1].run_id)[0] if entries else None


def _resolve(transaction: Transaction, name: RunName) -> Run:
    typed = str(name.id if isinstance(name, Run) else name).strip()
    if typed == "latest":
        found = runs.find(transaction, limit=1)
    elif typed.isdecimal():
        found = runs.find(transaction, tables.runs.c.id == int(typed)) if len(typed) < 10 else []
    else:
        found = runs.find(transaction, tables.runs.c.name == typed, limit=1)
    run = found[0] if found else _published(transaction, typed)
    if run is not None:
        return run
    known = set(transaction.execute(sa.select(tables.runs.c.name).distinct()).scalars())
    if not known:
        raise UsageError(f"{transaction.database} holds no runs yet. `rulekit rank` stores one.")
    known |= {entry.name for entry in names.listed(transaction, tables.names.c.kind == "rules")}
    near = suggestion(typed, [*filter(None, known), "latest"])
    raise UsageError(f'There is no run "{typed}" in {transaction.database}.{near} `rulekit runs` lists them.')
