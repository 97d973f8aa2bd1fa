"""All that can be done with a store. Each method is one transaction, apart from `push` and `pull`."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, Self
from uuid import uuid4

import sqlalchemy as sa

from rulekit.base.errors import UsageError
from rulekit.model.grounding import Grounding
from rulekit.model.ontology import Ontology
from rulekit.model.rules import RuleSet
from rulekit.results.ranking import Ranking
from rulekit.results.run import Review, Run
from rulekit.store import (
    names,
    ontologies,
    pruning,
    reviews,
    rule_sets,
    run_names,
    runs,
    schema,
    search,
    studies,
    tables,
    transfer,
)
from rulekit.store.authors import current_author
from rulekit.store.database import Database, Mode
from rulekit.store.location import Location, connect
from rulekit.store.names import Entry
from rulekit.store.reviews import ReviewRecord
from rulekit.store.rule_lookup import rank_in
from rulekit.store.run_names import RunName
from rulekit.store.search import Found
from rulekit.store.transactions import Transaction, transaction_on
from rulekit.store.transfer import Copied


class Store:
    """Use it in a `with` block. `str()` of it holds no password."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @classmethod
    def open(cls, db: Location = None, *, create: bool = False) -> Self:
        database = connect(db, create)
        try:
            schema.prepare(database, create)
        except BaseException:
            database.close()
            raise
        return cls(database)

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

    def _transaction(self, mode: Mode = "read") -> AbstractContextManager[Transaction]:
        return transaction_on(self._database, mode)

    def save(self, ranking: Ranking) -> Run:
        """Store a whole ranking, or nothing. The run comes back with its id, time and author."""
        if len(ranking) != len(ranking.rules):
            raise UsageError("Only a whole ranking can be stored, and rows were taken out of this one.")
        run = replace(ranking.run, created=datetime.now(UTC), author=ranking.run.author or current_author())
        grounding = ranking.grounding()  # it may read this very store, so not inside the transaction
        with self._transaction("write") as transaction:
            return runs.write(transaction, replace(ranking, run=run), grounding, uuid4().hex)

    def run(self, name: RunName) -> Run:
        with self._transaction() as transaction:
            return run_names.resolve(transaction, name)

    def runs(self) -> list[Run]:
        """Newest first."""
        with self._transaction() as transaction:
            return runs.find(transaction)

    def runs_with_key(self, key: str) -> list[Run]:
        """Newest first."""
        with self._transaction() as transaction:
            return runs.find(transaction, tables.runs.c.key == key) if key else []

    def load(self, run: RunName, *, top: int | None = None, rule: int | str | None = None) -> Ranking:
        """A run as it was ranked, or only its `top` rules, or one `rule`. The ontology is read on first use."""
        with self._transaction() as transaction:
            found = run_names.resolve(transaction, run)
            if rule is None:
                ranking = runs.read(transaction, found, top)
            else:
                ranking = runs.read_rank(transaction, found, rank_in(transaction, found, rule))
            ranking = replace(ranking, reviews=reviews.by_rule(transaction))
        return replace(ranking, grounding=cache(lambda: self._grounding(found)))

    def _grounding(self, run: Run) -> Grounding | None:
        # A ranking outlives its `with` block, so leave no connection open.
        with self, self._transaction() as transaction:
            return ontologies.read_grounding(transaction, run)

    def rule_set(self, rules_key: str) -> tuple[RuleSet, Run] | None:
        """The rules stored under this key, and the run that first stored them."""
        first = sa.select(sa.func.min(tables.runs.c.id)).where(tables.runs.c.rules_key == rules_key)
        with self._transaction() as transaction:
            run_id = transaction.execute(first).scalar() if rules_key else None
            if run_id is None:
                return None
            run = run_names.resolve(transaction, run_id)
            return rule_sets.read(transaction, runs.column(transaction, run, "rule_set_id"))[0], run

    def record_study(self, name: str, run_ids: Sequence[int]) -> None:
        """From now on the study of this name consists of these runs."""
        with self._transaction("write") as transaction:
            studies.record(transaction, name, run_ids)

    def study(self, name: str) -> list[Run]:
        """In the recorded order, less those that were pruned. Empty for an unknown name."""
        with self._transaction() as transaction:
            return studies.read(transaction, name)

    def reviews(self) -> dict[int, list[Review]]:
        """By rule id, oldest first."""
        with self._transaction() as transaction:
            return reviews.by_rule(transaction)

    def review(
        self, rule: int | str, verdict: str, comment: str = "", *, run: RunName | None = None, both: bool = False
    ) -> ReviewRecord:
        """Give a verdict on the rule with this id, or this rank in `run`; with `both` also on its mirror image."""
        known = reviews.checked(verdict)
        with self._transaction("write") as transaction:
            found = None if run is None else run_names.resolve(transaction, run)
            subject = reviews.find_subject(transaction, rule, found)
            if both:
                reviews.add(transaction, subject.mirrored(), known, comment)
            return reviews.add(transaction, subject, known, comment)

    def review_history(self, rule: int | str | None = None, *, run: RunName | None = None) -> list[ReviewRecord]:
        """Every verdict on one rule, on a run's rules or on all, oldest first."""
        with self._transaction() as transaction:
            found = None if run is None else run_names.resolve(transaction, run)
            if rule is not None:
                return reviews.history_of(transaction, rule, found)
            return reviews.history(transaction) if found is None else reviews.of_run(transaction, found)

    def publish(self, run: RunName, name: str, description: str = "") -> Entry:
        """Make a run the next version of a name."""
        with self._transaction("write") as transaction:
            found = run_names.resolve(transaction, run)
            entry = names.next_entry(transaction, "rules", name, found.rule_count, description)
            return names.add(transaction, entry._replace(run_id=found.id))

    def add_ontology(self, ontology: Ontology, name: str, description: str = "") -> int:
        """Make an ontology the next version of a name, and return that version."""
        with self._transaction("write") as transaction:
            entry = names.next_entry(transaction, "ontology", name, len(ontology) - ontology.virtual_root, description)
            return names.add(transaction, entry._replace(ontology_id=ontologies.place(transaction, ontology))).version

    def entries(self, name_at_version: str | None = None) -> list[Entry]:
        """The published versions of one name or of all: by name, then oldest first."""
        with self._transaction() as transaction:
            return (
                names.listed(transaction) if name_at_version is None else names.required(transaction, name_at_version)
            )

    def published(self, name_at_version: str) -> Run | None:
        """The run behind `NAME@2`, or behind the newest version of `NAME`. None if no rule set has that name."""
        with self._transaction() as transaction:
            return run_names.published(transaction, name_at_version)

    def named_ontology(self, name_at_version: str) -> Ontology | None:
        """None if no ontology has that name."""
        with self._transaction() as transaction:
            entries = names.matching(transaction, name_at_version, "ontology")
            return ontologies.read(transaction, entries[-1].ontology_id) if entries else None

    def search(self, *terms: str, within: Sequence[str] = (), all_versions: bool = False) -> list[Found]:
        """Published rules that hold, for each term, that item or one under that concept.

        It looks in the newest version of each name, or of each of `within`.
        """
        with self._transaction() as transaction:
            return search.search(transaction, terms, [within] if isinstance(within, str) else within, all_versions)

    def push(self, name: str, to: "Store | Location", *, new_name: str | None = None) -> list[Copied]:
        """Copy `NAME@2`, or every version of `NAME`, with its ontology, scores and reviews."""
        # A mistyped name must not leave a new, empty store behind.
        found = self.entries(name)[0].name
        new_name = names.checked(found if new_name is None else new_name)
        with nullcontext(to) if isinstance(to, Store) else Store.open(to, create=True) as target:
            return transfer.copy(self._database, target._database, name, new_name)

    def pull(self, name: str, source: "Store | Location", *, new_name: str | None = None) -> list[Copied]:
        """`push` from another store to this one."""
        with nullcontext(source) if isinstance(source, Store) else Store.open(source) as other:
            return other.push(name, self, new_name=new_name)

    def prunable(
        self, *chosen: RunName, name: str | None = None, older_than: timedelta | None = None, keep: int = 0
    ) -> list[Run]:
        """Runs that are neither published nor reviewed, and pass every selector. `keep` spares the newest."""
        with self._transaction() as transaction:
            return pruning.choose(
                transaction, [run_names.resolve(transaction, run) for run in chosen], name, older_than, keep
            )

    def prune(self, doomed: Sequence[Run]) -> list[Run]:
        """Remove runs that `prunable` gave, and return those that were removed."""
        with self._transaction("prune") as transaction:
            return pruning.remove(transaction, doomed)

    def info(self) -> dict[str, Any]:
        """The schema version, the size in bytes, and how much the store holds."""
        return schema.describe(self._database)
