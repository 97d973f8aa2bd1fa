"""A store's schema version, and the migrations that build and upgrade it."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from rulekit.base.notices import progress
from rulekit.store import tables
from rulekit.store.database import Database
from rulekit.store.errors import NoStore, StoreError
from rulekit.store.sqlite import SqliteDatabase

VERSIONS = ("0001",)
"""The migrations, oldest first. They are listed here so that opening a store need not import Alembic."""
VERSION_TABLE = "rulekit_version"

_PACKAGE = Path(__file__).resolve().parent.parent
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent / "migrations"


def stored_version(database: Database, connection: sa.Connection) -> str | None:
    """None where no store has been built. A version from a later release is refused."""
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    version = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()
    if version is not None and version not in VERSIONS:
        raise StoreError(
            f"{database}: this store was written by a newer rulekit (schema {version}; this one knows up to "
            f"{VERSIONS[-1]}). It was left untouched. Upgrade rulekit to use it."
        )
    return version


def current_version(database: Database) -> str | None:
    with database.transaction("read") as connection:
        return stored_version(database, connection)


def _no_store(database: Database) -> NoStore:
    return NoStore(f"{database} holds no store yet. `rulekit rank`, `push` or `db upgrade` makes one.")


def describe(database: Database) -> dict[str, Any]:
    with database.transaction("read") as connection:
        version = stored_version(database, connection)
        if version is None:
            raise _no_store(database)
        facts: dict[str, Any] = {"store": str(database), "database": connection.dialect.name, "schema": version}
        facts |= {"newest_schema": VERSIONS[-1], "bytes": database.size(connection)}
        if version != VERSIONS[-1]:
            return facts
        totals = {
            "runs": sa.func.count(tables.runs.c.id),
            "rule_sets": sa.func.count(tables.rule_sets.c.id),
            "rules": sa.func.sum(tables.rule_sets.c.rule_count),
            "ontologies": sa.func.count(tables.ontologies.c.id),
            "published": sa.func.count(tables.names.c.name),
            "reviews": sa.func.count(tables.reviews.c.id),
        }
        return facts | {name: connection.scalar(sa.select(total)) or 0 for name, total in totals.items()}


def prepare(database: Database, create: bool) -> None:
    """Build a missing store if asked to, and upgrade an old file. Others share a server, so that is left to them."""
    version = current_version(database)
    if version == VERSIONS[-1]:
        if create:
            database.require_writable()
        return
    if version is None and not create:
        raise _no_store(database)
    if version is not None and not isinstance(database, SqliteDatabase):
        raise StoreError(
            f"{database}: this store has the older schema {version}. Back it up, then run `rulekit db upgrade`; "
            "after that everyone who uses it needs this version of rulekit."
        )
    upgrade(database)


def upgrade(database: Database) -> str | None:
    """Run the missing migrations in one transaction, and return the version from before."""
    from alembic import command
    from alembic.config import Config

    with database.transaction("migrate") as connection:
        version = stored_version(database, connection)
        if version == VERSIONS[-1]:
            return version
        config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        guarded = database.upgrading(connection, version) if version and isinstance(database, SqliteDatabase) else None
        with guarded or nullcontext(), progress("Upgrading the store" if version else "Building the store"):
            command.upgrade(config, VERSIONS[-1])
        return version
