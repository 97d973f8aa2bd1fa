"""Copying a name between two stores. Versions keep their numbers, so `NAME@2` means one thing to the whole team."""

from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from rulekit.results.ranking import Ranking
from rulekit.store import names, ontologies, reviews, runs, tables
from rulekit.store.database import Database
from rulekit.store.errors import Conflict
from rulekit.store.names import Entry
from rulekit.store.transactions import Transaction, transaction_on


class Copied(NamedTuple):
    entry: Entry
    """As the target has it."""
    added: bool
    """False if the target had it already."""
    reviews: int
    """How many the target lacked."""


def copy(source: Database, target: Database, name_at_version: str, name: str) -> list[Copied]:
    """Copy to `name`. Each version arrives whole or not at all, and none arrives if one is known to conflict."""
    with transaction_on(source) as reading:
        entries = names.required(reading, name_at_version)
    present = [_present(source, target, entry, name) for entry in entries]
    return [_copy_version(source, target, entry, name, there) for entry, there in zip(entries, present, strict=True)]


def _copy_version(source: Database, target: Database, entry: Entry, name: str, there: Entry | None) -> Copied:
    with transaction_on(source) as reading:
        verdicts = reviews.of_run(reading, runs.of_entry(reading, entry)) if entry.kind == "rules" else []
    added = None if there else _add(source, target, entry, name)
    there = there or added or _present(source, target, entry, name)
    assert there is not None
    with transaction_on(target, "write") as writing:
        return Copied(there, added is not None, reviews.merge(writing, verdicts))


def _add(source: Database, target: Database, entry: Entry, name: str) -> Entry | None:
    """None if someone else has taken the version meanwhile. No lock on the source is held while writing."""
    with transaction_on(source) as reading:
        if entry.kind == "ontology":
            ontology = ontologies.read(reading, entry.ontology_id)
        else:
            run = runs.of_entry(reading, entry)
            uuid, grounding = runs.column(reading, run, "uuid"), ontologies.read_grounding(reading, run)
            ranking = runs.read(reading, run)
    with transaction_on(target, "write") as writing:
        writing.lock(f"name {name}")
        if _counterpart(writing, entry, name):
            return None
        if entry.kind == "ontology":
            return names.add(writing, entry._replace(name=name, ontology_id=ontologies.place(writing, ontology)))
        writing.lock(f"run {uuid}")
        known = runs.find(writing, tables.runs.c.uuid == uuid) or [runs.write(writing, ranking, grounding, uuid)]
        return names.add(writing, entry._replace(name=name, run_id=known[0].id))


def _counterpart(transaction: Transaction, entry: Entry, name: str) -> Entry | None:
    versions = names.matching(transaction, name, entry.kind)
    return next((other for other in versions if other.version == entry.version), None)


def _present(source: Database, target: Database, entry: Entry, name: str) -> Entry | None:
    """The target's version of this number, if it has one. It must have the same content."""
    with transaction_on(target) as reading:
        there = _counterpart(reading, entry, name)
    if there is None:
        return None
    (ontology, run), (their_ontology, their_run) = _identity(source, entry), _identity(target, there)
    if ontology == their_ontology and (run == their_run or _alike(_ranking(source, entry), _ranking(target, there))):
        return there
    raise Conflict(
        f"{there} in {target} (by {there.author}, {there.created:%Y-%m-%d}) differs from {entry} in {source} "
        f"(by {entry.author}, {entry.created:%Y-%m-%d}), and a published version is never overwritten. "
        "Copy it under another name with --as NAME."
    )


def _identity(database: Database, entry: Entry) -> tuple[str | None, str | None]:
    """The digest of the entry's ontology and the uuid of its run, where it has them."""
    with transaction_on(database) as reading:
        ontology, uuid = entry.ontology_id, None
        if entry.kind == "rules":
            run = runs.of_entry(reading, entry)
            ontology, uuid = runs.column(reading, run, "ontology_id"), runs.column(reading, run, "uuid")
        digest = sa.select(tables.ontologies.c.digest).where(tables.ontologies.c.id == ontology)
        return reading.execute(digest).scalar(), uuid


def _ranking(database: Database, entry: Entry) -> Ranking:
    with transaction_on(database) as reading:
        return runs.read(reading, runs.of_entry(reading, entry))


def _alike(a: Ranking, b: Ranking) -> bool:
    """Whether two runs, made apart, put the same rules in the same order with the same scores."""
    return (
        np.array_equal(a.rules.ids[a.order], b.rules.ids[b.order])
        and set(a.scores) == set(b.scores)
        and all(runs.same(a.column(name), b.column(name)) for name in a.scores)
    )
