"""Which runs make up a study. The newest row of a name counts, so writers need no more than INSERT."""

from collections.abc import Sequence

import sqlalchemy as sa

from rulekit.results.run import Run
from rulekit.store import runs, tables
from rulekit.store.tables import studies
from rulekit.store.transactions import Transaction


def _run_ids(transaction: Transaction, name: str) -> list[int]:
    newest = sa.select(studies.c.run_ids).where(studies.c.name == name).order_by(studies.c.id.desc()).limit(1)
    return transaction.execute(newest).scalar() or []


def record(transaction: Transaction, name: str, run_ids: Sequence[int]) -> None:
    if list(run_ids) != _run_ids(transaction, name):
        transaction.insert(studies, name=name, run_ids=list(run_ids))


def read(transaction: Transaction, name: str) -> list[Run]:
    return [run for run_id in _run_ids(transaction, name) for run in runs.find(transaction, tables.runs.c.id == run_id)]
