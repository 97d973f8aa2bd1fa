"""One transaction on a store, as the modules that read and write its tables see it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import sqlalchemy as sa

from rulekit.store import schema
from rulekit.store.database import Database, Mode
from rulekit.store.errors import StoreError


class Transaction(NamedTuple):
    database: Database
    connection: sa.Connection

    def execute(self, statement: sa.Executable) -> sa.CursorResult[Any]:
        return self.connection.execute(statement)

    def insert(self, table: sa.Table, **values: Any) -> Any:
        """Insert one row and return its id."""
        return self.connection.execute(table.insert(), values).inserted_primary_key[0]  # type: ignore[index]

    def lock(self, topic: str) -> None:
        self.database.lock(self.connection, topic)

    def damaged(self, what: str) -> StoreError:
        return StoreError(f"{self.database}: the store is damaged ({what}). Restore it from a copy.")


@contextmanager
def transaction_on(database: Database, mode: Mode = "read") -> Iterator[Transaction]:
    with database.transaction(mode) as connection:
        if mode != "read":  # a newer release may have upgraded the store since it was opened
            schema.stored_version(database, connection)
        yield Transaction(database, connection)
