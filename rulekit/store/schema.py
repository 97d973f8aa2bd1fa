"""A store's schema version, and the migrations that build and upgrade it."""

from pathlib import Path

import sqlalchemy as sa

from rulekit.base.notices import progress, warn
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


def no_store(database: Database) -> NoStore:
    return NoStore(f"{database} holds no store yet. `rulekit rank`, `push` or `db upgrade` makes one.")


def prepare(database: Database, create: bool) -> None:
    """Build a missing store if asked to, and upgrade an old file. Others share a server, so that is left to them."""
    version = current_version(database)
    if version == VERSIONS[-1]:
        return
    if version is None and not create:
        raise no_store(database)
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
        if version is not None and isinstance(database, SqliteDatabase):
            copy = database.back_up(connection, version)
            warn(f"Upgrading {database} to schema {VERSIONS[-1]}. The old store is kept as {copy.name}.")
        config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with progress("Upgrading the store"):
            command.upgrade(config, VERSIONS[-1])
        return version
