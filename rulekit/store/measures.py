"""Scores beyond the standard ones. Any measure fits, and equal scores are stored once."""

import numpy as np
import sqlalchemy as sa

from rulekit.base.digests import digest
from rulekit.base.notices import progress
from rulekit.model.arrays import Index, Scores
from rulekit.store import tables
from rulekit.store.bulk import read_rows, write_rows
from rulekit.store.transactions import Transaction


def write(transaction: Transaction, run: int, rule_set: int, name: str, values: Scores) -> None:
    """`values` are in the rule set's stored order."""
    content = digest(rule_set, values)
    series = transaction.execute(sa.select(tables.series.c.id).where(tables.series.c.digest == content)).scalar()
    if series is None:
        series = transaction.insert(tables.series, digest=content)
        with progress(f"Saving {name}", len(values)) as advance:
            write_rows(transaction, tables.scores, series, len(values), lambda rows: {"value": values[rows]}, advance)
    transaction.insert(tables.measures, run_id=run, name=name, series_id=series)


def read(transaction: Transaction, run: int, positions: int | Index) -> dict[str, Scores]:
    listed = transaction.execute(tables.measures.select().where(tables.measures.c.run_id == run)).all()
    with progress("Reading scores"):
        return {
            row.name: read_rows(transaction, tables.scores, row.series_id, positions, {"value": np.float64})["value"]
            for row in listed
        }
