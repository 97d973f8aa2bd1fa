"""A store on a PostgreSQL server."""

import zlib
from collections.abc import Callable
from contextlib import closing
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from rulekit.base.errors import UsageError
from rulekit.base.notices import progress
from rulekit.data.urls import scrub, with_escaped_password, without_password
from rulekit.store.database import Batch, Database, Mode
from rulekit.store.errors import StoreError
from rulekit.store.tables import metadata, runs

_LOCK_SPACE = 0x726B6974  # "rkit": keeps our advisory locks apart from other programs'
_CONNECTION_DEFAULTS = {"connect_timeout": "10", "application_name": "rulekit", "keepalives_idle": "60"}
_WIRE_TYPES = {sa.Integer: "int4", sa.BigInteger: "int8", sa.Double: "float8", sa.Boolean: "bool", sa.Text: "text"}
_LACKS_PRIVILEGE = ("42501", "25006")


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        self.url = url
        parsed = _parsed(url).set(drivername="postgresql+psycopg")
        parsed = parsed.set(query={**_CONNECTION_DEFAULTS, **parsed.query, "client_encoding": "utf8"})
        try:
            self.engine = sa.create_engine(parsed, pool_pre_ping=True, use_native_hstore=False)
        except ImportError:
            raise StoreError(
                'PostgreSQL needs a driver, which is not installed. Run: pip install "psycopg[binary]"'
            ) from None

    def __str__(self) -> str:
        return without_password(self.url)

    def _begin(self, connection: sa.Connection, mode: Mode) -> None:
        if mode == "read":
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            return
        # Whoever waited for a lock must then see what its holder wrote.
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        self._wait_for(connection, "pg_advisory_xact_lock_shared" if mode == "write" else "pg_advisory_xact_lock", 0)

    def require_writable(self) -> None:
        with self.transaction("write") as connection:
            connection.execute(runs.insert().from_select(["uuid"], sa.select(runs.c.uuid).where(sa.false())))

    def lock(self, connection: sa.Connection, topic: str) -> None:
        self._wait_for(connection, "pg_advisory_xact_lock", zlib.crc32(topic.encode()) >> 1 | 1)

    def _wait_for(self, connection: sa.Connection, function: str, number: int) -> None:
        with progress(f"Waiting for another writer to {self}"):
            connection.exec_driver_sql(f"SELECT {function}({_LOCK_SPACE}, {number})").close()

    def _explain(self, error: Exception) -> str:
        cause = scrub(str(error), self.url).partition("\n")[0].rstrip(".")
        if getattr(error, "sqlstate", None) in _LACKS_PRIVILEGE:
            return f"{cause}. This role may not do that, and nothing was changed. docs/store.md lists the grants."
        return f"{cause}."

    def appender(self, table: sa.Table) -> Callable[[sa.Connection, int, Batch], None]:
        def append(connection: sa.Connection, key: int, batch: Batch) -> None:
            types = [_WIRE_TYPES[type(table.c[name].type)] for name in batch]
            columns = list(map(_cells, batch.values(), types))
            statement = f"COPY {table.name} (key, {', '.join(batch)}) FROM STDIN (FORMAT BINARY)"
            with closing(connection.connection.cursor()) as cursor, cursor.copy(statement) as copy:
                copy.set_types(["int8", *types])
                for row in zip(range(key, key + len(columns[0])), *columns, strict=True):
                    copy.write_row(row)

        return append

    def size(self, connection: sa.Connection) -> int:
        sizes = (sa.func.pg_total_relation_size(sa.func.to_regclass(name)) for name in metadata.tables)
        return sum(size or 0 for size in connection.execute(sa.select(*sizes)).one())


def _parsed(url: str) -> sa.URL:
    try:
        return sa.make_url(with_escaped_password(url))
    except (ValueError, sa.exc.ArgumentError):
        raise UsageError("The store's URL cannot be read. Its form is postgresql://USER@HOST:PORT/DATABASE.") from None


def _cells(column: NDArray[Any], wire_type: str) -> list[Any]:
    if column.dtype.kind != "f":
        return (column.astype(bool) if wire_type == "bool" else column).tolist()
    unknown = np.isnan(column)
    dtype: Any = {"float8": np.float64, "bool": bool}.get(wire_type, np.int64)
    cells = np.where(unknown, 0, column).astype(dtype).astype(object)
    cells[unknown] = None
    return cells.tolist()
