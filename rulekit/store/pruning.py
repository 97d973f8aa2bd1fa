"""Removing runs that nobody published or reviewed, with whatever only they used."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from rulekit.base.errors import UsageError
from rulekit.base.notices import progress
from rulekit.results.run import Run
from rulekit.store import runs, tables
from rulekit.store.bulk import owned_by
from rulekit.store.transactions import Transaction


def _protected(transaction: Transaction) -> dict[int | None, str]:
    reviewed = transaction.execute(sa.select(tables.reviewed_runs.c.run_id)).scalars().all()
    published = transaction.execute(sa.select(tables.names.c.run_id)).scalars().all()
    return dict.fromkeys(reviewed, "reviewed") | dict.fromkeys(published, "published")


def choose(
    transaction: Transaction, named: Sequence[Run], name: str | None, older_than: timedelta | None, keep: int
) -> list[Run]:
    """The runs that pass every selector, newest first."""
    if keep < 0 or (older_than is not None and older_than < timedelta(0)):
        raise UsageError("--keep and --older-than cannot be negative.")
    protected = _protected(transaction)
    for run in named:
        if run.id in protected:
            raise UsageError(f"Run {run.id} is {protected[run.id]}, so it is never pruned.")
    wanted, now = {run.id for run in named}, datetime.now(UTC)
    chosen = [run for run in runs.find(transaction) if (not named or run.id in wanted) and name in (None, run.name)]
    if older_than is not None:
        return [run for run in chosen[keep:] if run.id not in protected and now - (run.created or now) >= older_than]
    return [run for run in chosen[keep:] if run.id not in protected]


def remove(transaction: Transaction, doomed: Sequence[Run]) -> list[Run]:
    """A run that was published or reviewed since it was chosen stays."""
    protected = _protected(transaction)
    present = set(transaction.execute(sa.select(tables.runs.c.id)).scalars())
    removed = {run.id: run for run in doomed if run.id is not None and run.id in present and run.id not in protected}
    with progress("Pruning"):
        for run in removed:
            transaction.execute(tables.stretches.delete().where(owned_by(tables.stretches, run)))
            transaction.execute(tables.measures.delete().where(tables.measures.c.run_id == run))
            transaction.execute(tables.runs.delete().where(tables.runs.c.id == run))
        _remove_unused(transaction, tables.series, [tables.measures.c.series_id], [tables.scores])
        _remove_unused(transaction, tables.rule_sets, [tables.runs.c.rule_set_id], [tables.rules, tables.sides])
        _remove_unused(transaction, tables.ontologies, [tables.runs.c.ontology_id, tables.names.c.ontology_id], [])
    return list(removed.values())


def _remove_unused(
    transaction: Transaction, owners: sa.Table, references: Sequence[sa.ColumnElement[int]], owned: Sequence[sa.Table]
) -> None:
    unused = [~sa.exists().where(reference == owners.c.id) for reference in references]
    for owner in transaction.execute(sa.select(owners.c.id).where(*unused)).scalars().all():
        for table in owned:
            transaction.execute(table.delete().where(owned_by(table, owner)))
        transaction.execute(owners.delete().where(owners.c.id == owner))
