"""The ways in which users name a run."""

import sqlalchemy as sa

from rulekit.base.errors import UsageError, suggestion
from rulekit.results.run import Run
from rulekit.store import names, runs, tables
from rulekit.store.transactions import Transaction

RunName = Run | str | int
"""A run, its id, its name (the newest of that name), `latest`, or a published `NAME` or `NAME@2`."""

_MOST_ID_DIGITS = 9


def published(transaction: Transaction, name_at_version: str) -> Run | None:
    entries = names.matching(transaction, name_at_version, "rules")
    return runs.of_entry(transaction, entries[-1]) if entries else None


def resolve(transaction: Transaction, name: RunName) -> Run:
    typed = str(name.id if isinstance(name, Run) else name).strip()
    if "@" in typed and (version := published(transaction, typed)):
        return version  # a run that is named like a version must not stand in for it
    if typed == "latest":
        found = runs.find(transaction, limit=1)
    elif typed.isdecimal() and len(typed) <= _MOST_ID_DIGITS:
        found = runs.find(transaction, tables.runs.c.id == int(typed))
    else:
        # By time and not by id, since an old run may have been pulled only now.
        named = sa.select(tables.runs.c.id).where(tables.runs.c.name == typed).order_by(tables.runs.c.created.desc())
        found = runs.find(transaction, tables.runs.c.id == named.limit(1).scalar_subquery())
    run = found[0] if found else published(transaction, typed)
    if run is not None:
        return run
    known = set(transaction.execute(sa.select(tables.runs.c.name).distinct()).scalars())
    if not known:
        raise UsageError(f"{transaction.database} holds no runs yet. `rulekit rank` stores one.")
    known |= {entry.name for entry in names.listed(transaction, tables.names.c.kind == "rules")}
    near = suggestion(typed, [*filter(None, known), "latest"])
    raise UsageError(f'There is no run "{typed}" in {transaction.database}.{near} `rulekit runs` lists them.')
