"""Finding one stored rule by its id or rank, without reading the others."""

import sqlalchemy as sa

from rulekit.base.errors import UsageError
from rulekit.model.rule_ids import id_text
from rulekit.results.lookup import no_such_rank, rank_of
from rulekit.results.run import Run
from rulekit.store import runs, stretches, tables
from rulekit.store.bulk import owned_by
from rulekit.store.transactions import Transaction


def signed(rule_id: int) -> int:
    """SQL has no unsigned 64-bit integers."""
    return rule_id - (1 << 64) if rule_id >> 63 else rule_id


def unsigned(stored: int) -> int:
    return stored % (1 << 64)


def starts_with(column: sa.ColumnElement[int], prefix: str) -> sa.ColumnElement[bool]:
    return column.between(signed(int(prefix.ljust(16, "0"), 16)), signed(int(prefix.ljust(16, "f"), 16)))


def places_of(transaction: Transaction, prefix: str, run: Run | None) -> list[tuple[int, int]]:
    """Each rule set that holds the one rule whose id starts so, and its position there."""
    prefix = prefix.strip().lower()
    holding = sa.select(tables.rules.c.key, tables.rules.c.id).where(starts_with(tables.rules.c.id, prefix))
    if run is not None:
        holding = holding.where(owned_by(tables.rules, runs.column(transaction, run, "rule_set_id")))
    found = transaction.execute(holding).all()
    ids = sorted({id_text(unsigned(row.id)) for row in found})
    if not ids:
        where = f"run {run.id}" if run else transaction.database
        raise UsageError(f'No rule in {where} has an id that starts with "{prefix}".')
    if len(ids) > 1:
        raise UsageError(f'Several rules have an id that starts with "{prefix}": {", ".join(ids)}. Give more of it.')
    return [divmod(row.key, tables.KEY_STRIDE) for row in found]


def rank_in(transaction: Transaction, run: Run, rule: int | str) -> int:
    """The rank of a rule that is named by rank or id."""
    assert run.id is not None
    rank = rank_of(rule)
    if rank is None:
        return stretches.rank_at(transaction, run.id, places_of(transaction, str(rule), run)[0][1])
    if not 1 <= rank <= run.rule_count:
        raise no_such_rank(rank, run.rule_count)
    return rank
