"""The repository: rule sets and ontologies under a name, in numbered versions that never change."""

import re
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import sqlalchemy as sa

from rulekit.base.errors import UsageError, suggestion
from rulekit.store.authors import current_author
from rulekit.store.tables import names
from rulekit.store.transactions import Transaction

NameKind = Literal["rules", "ontology"]
_NAME = re.compile(r"\w([\w .+-]{0,198}[\w+-])?")
_VERSIONED = re.compile(r"(.*)@([0-9]{1,9})", re.DOTALL)


class Entry(NamedTuple):
    """One version of a name. `str()` gives `NAME@VERSION`."""

    kind: NameKind
    name: str
    version: int
    size: int
    """Rules or concepts."""
    author: str
    created: datetime
    description: str
    run_id: int | None = None
    ontology_id: int | None = None

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"


def checked(name: str) -> str:
    """A name that can be told from a version, a run's id and a path."""
    name = name.strip()
    if not _NAME.fullmatch(name) or name.isdecimal() or name == "latest":
        raise UsageError(
            f'"{name}" cannot be a name. Use up to 200 letters, digits, blanks and . _ + -, starting with a letter or '
            'digit; not a number or "latest". Versions are numbered for you.'
        )
    return name


def listed(transaction: Transaction, *conditions: sa.ColumnElement[bool]) -> list[Entry]:
    """By name, then oldest first."""
    rows = transaction.execute(sa.select(*(names.c[name] for name in Entry._fields)).where(*conditions))
    return sorted(map(Entry._make, rows), key=lambda entry: (entry.name, entry.kind, entry.version))


def matching(transaction: Transaction, name_at_version: str, kind: NameKind | None = None) -> list[Entry]:
    """Every version of `NAME`, or just `NAME@2`. Empty if there is no such name; a missing version is an error."""
    versioned = _VERSIONED.fullmatch(name_at_version.strip())
    name = versioned[1] if versioned else name_at_version.strip()
    entries = [entry for entry in listed(transaction, names.c.name == name) if kind in (None, entry.kind)]
    if not versioned or not entries:
        return entries
    chosen = [entry for entry in entries if entry.version == int(versioned[2])]
    if not chosen:
        versions = ", ".join(map(str, sorted({entry.version for entry in entries})))
        raise UsageError(f'"{name}" has no version {versioned[2]} in {transaction.database}. Versions: {versions}.')
    return chosen


def required(transaction: Transaction, name_at_version: str, kind: NameKind | None = None) -> list[Entry]:
    """`matching`, where an unknown name is an error too."""
    entries = matching(transaction, name_at_version, kind)
    if not entries:
        near = suggestion(name_at_version, {entry.name for entry in listed(transaction) if kind in (None, entry.kind)})
        what = "No rule set" if kind == "rules" else "Nothing"
        raise UsageError(f'{what} is published as "{name_at_version}" in {transaction.database}.{near}')
    return entries


def next_entry(transaction: Transaction, kind: NameKind, name: str, size: int, description: str) -> Entry:
    """The name's next version, which nobody else can take until the transaction ends."""
    name = checked(name)
    transaction.lock(f"name {name}")
    version = max((entry.version for entry in matching(transaction, name, kind)), default=0) + 1
    return Entry(kind, name, version, size, current_author(), datetime.now(UTC), description)


def add(transaction: Transaction, entry: Entry) -> Entry:
    transaction.insert(names, **entry._asdict())
    return entry
