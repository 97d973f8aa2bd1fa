"""A store in one file.

It keeps SQLite's rollback journal: new rows are written once, the file alone is the store, and it can be read from
a folder that cannot be written to.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from rulekit.base.notices import progress, warn
from rulekit.store.database import Batch, Database, Mode
from rulekit.store.errors import StoreError

_PATIENCE_SECONDS = 3600
_TRY_SECONDS = 0.5
_ROWS_A_STATEMENT = 64
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "this is not a SQLite database, so it cannot be a store.",
    sqlite3.SQLITE_FULL: "the disk is full. Nothing was changed.",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Nothing was changed.",
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened. Check its permissions.",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only.",
    sqlite3.SQLITE_CORRUPT: "the file is damaged or cut short. Restore it from a copy.",
    sqlite3.SQLITE_BUSY: "another process has kept the store locked for an hour.",
}


class SqliteDatabase(Database):
    def __init__(self, path: Path, create: bool) -> None:
        self.path, self._shown = path.absolute(), str(path)
        self.url = str(self.path)
        if create:
            self.require_writable()
        address = f"{self.path.as_uri()}?mode={'rwc' if create else 'rw'}"
        self.engine = sa.create_engine("sqlite://", creator=lambda: _connect(address), poolclass=sa.NullPool)

    def __str__(self) -> str:
        return self._shown

    def require_writable(self) -> None:
        if not self.path.parent.is_dir():
            raise StoreError(f"{self}: its folder does not exist.")
        if not all(os.access(path, os.W_OK) for path in (self.path.parent, self.path) if path.exists()):
            raise StoreError(f"{self}: {_CAUSES[sqlite3.SQLITE_READONLY]} Name another store with --db.")

    def _begin(self, connection: sa.Connection, mode: Mode) -> None:
        if mode == "read":
            statements = ["BEGIN", "PRAGMA schema_version"]
        elif mode == "migrate":
            # Rebuilding a table drops it for a moment; the rows and views that refer to it must be left alone.
            statements = ["PRAGMA foreign_keys = OFF", "PRAGMA legacy_alter_table = ON", "BEGIN EXCLUSIVE"]
            if self.path.stat().st_size == 0:
                statements[:0] = ["PRAGMA page_size = 16384", "PRAGMA auto_vacuum = FULL"]
        else:
            statements = ["PRAGMA foreign_keys = ON", "BEGIN EXCLUSIVE"]
        with progress(f"Waiting for another process to finish with {self}"):
            for statement in statements:
                _patiently(connection, statement)

    def _explain(self, error: Exception) -> str:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        return _CAUSES.get(code, f"{error}. Nothing was changed.")

    def lock(self, connection: sa.Connection, topic: str) -> None:
        """A writer already has the whole file."""

    def appender(self, table: sa.Table) -> Callable[[sa.Connection, int, Batch], None]:
        def append(connection: sa.Connection, key: int, batch: Batch) -> None:
            cells = np.empty((len(next(iter(batch.values()))), len(batch)), object)
            for place, column in enumerate(batch.values()):
                cells[:, place] = column
            columns, row = ", ".join(batch), ", ".join("?" * len(batch))
            # OR FAIL spares a journal for each statement. After a failure the whole transaction is undone anyway.
            insert = f"INSERT OR FAIL INTO {table.name} ({columns}) VALUES ({row})"
            whole = len(cells) - (len(cells) - 1) % _ROWS_A_STATEMENT
            with closing(connection.connection.cursor()) as cursor:
                # A new owner's keys are the table's highest, so SQLite itself counts on from the first.
                cursor.execute(f"INSERT INTO {table.name} (key, {columns}) VALUES (?, {row})", [key, *cells[0]])
                many = cells[1:whole].reshape(-1, _ROWS_A_STATEMENT * len(batch))
                cursor.executemany(insert + f", ({row})" * (_ROWS_A_STATEMENT - 1), many.tolist())
                cursor.executemany(insert, cells[whole:].tolist())

        return append

    def size(self, connection: sa.Connection) -> int:
        return self.path.stat().st_size

    @contextmanager
    def upgrading(self, connection: sa.Connection, version: str) -> Iterator[None]:
        """Around the migrations of a filled store. A rebuilt table forgets which ids it has given out."""
        copy = self._back_up(connection, version)
        warn(f"Upgrading {self}. The old store is kept as {copy.name}.")
        counters = connection.exec_driver_sql("SELECT name, seq FROM sqlite_sequence").all()
        yield
        for name, last in counters:
            connection.exec_driver_sql("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", (last, name))
        dangling = "SELECT 1 FROM pragma_foreign_key_check WHERE \"table\" GLOB 'rulekit_*'"
        if connection.exec_driver_sql(dangling).first():
            raise StoreError(f"{self}: the upgrade would have lost rows, so it was undone.")

    def _back_up(self, connection: sa.Connection, version: str) -> Path:
        """Copy the file at the start of a migration, without letting go of its lock."""
        copy = self.path.with_name(f"{self.path.name}.{version}.{datetime.now(UTC):%Y%m%dT%H%M%S%f}.bak")
        copy.touch(self.path.stat().st_mode & 0o777, exist_ok=False)
        try:
            connection.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE").close()
            connection.exec_driver_sql("COMMIT")
            with closing(sqlite3.connect(copy)) as target, progress("Backing up"):
                connection.connection.backup(target, pages=1000, progress=lambda *_: None)
        except BaseException:
            copy.unlink()
            raise
        connection.exec_driver_sql("BEGIN EXCLUSIVE")
        return copy


def _connect(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(address, uri=True, isolation_level=None, timeout=_TRY_SECONDS)
    # Coming back to Python now and then lets Ctrl-C end a long statement.
    connection.set_progress_handler(lambda: 0, 1_000_000)
    return connection


def _patiently(connection: sa.Connection, statement: str) -> None:
    """Wait for a lock in short tries, since SQLite's own waiting is deaf to Ctrl-C."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            connection.exec_driver_sql(statement).close()
            return
        except sa.exc.OperationalError as error:
            if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
