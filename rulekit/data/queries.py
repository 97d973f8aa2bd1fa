"""Data from a database, which is only read."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from rulekit.base.errors import InputError, UsageError
from rulekit.data.typed import TypedTable, typed_tables
from rulekit.data.urls import scrub, with_escaped_password, without_password

_PIECE_ROWS = 1 << 17
_HAVE_READ_ONLY_TRANSACTIONS = ("postgresql", "mysql", "mariadb", "oracle")
_STRINGS_AND_COMMENTS = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/""", re.DOTALL)
_ONE_QUERY = re.compile(r"[\s(]*(select|with|values|table)\b[^;]*[;\s]*", re.IGNORECASE)


def query_tables(url: str, query: str, missing: Sequence[str]) -> Iterator[TypedTable]:
    """The query's rows in pieces. Its transaction is never committed."""
    source = without_password(url)
    if not _ONE_QUERY.fullmatch(_STRINGS_AND_COMMENTS.sub(" ", query)):
        raise UsageError("--query takes one SELECT statement: the database is only read.")
    try:
        with _engine(url).connect() as connection:
            if connection.dialect.name in _HAVE_READ_ONLY_TRANSACTIONS:
                connection.exec_driver_sql("SET TRANSACTION READ ONLY")
            result = connection.execution_options(no_parameters=True, stream_results=True).exec_driver_sql(query)
            pieces = (
                [np.fromiter(column, object, len(rows)) for column in zip(*rows, strict=True)]
                for rows in result.partitions(_PIECE_ROWS)
            )
            yield from typed_tables(source, result.keys(), pieces, missing)
            return
    except ImportError as error:
        cause = f'Its driver is not installed: there is no module "{error.name}".'
    except (sa.exc.SQLAlchemyError, ValueError) as error:
        cause = scrub(" ".join(str(getattr(error, "orig", error)).split()), url)
    raise InputError(source, cause)  # outside the handlers, so that no traceback shows the driver's own words


def _engine(text: str) -> sa.Engine:
    is_path = "://" not in text
    url = sa.URL.create("sqlite", database=text) if is_path else sa.make_url(with_escaped_password(text))
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        return sa.create_engine(url, poolclass=sa.NullPool)
    path = Path((url.database or "").removeprefix("file:")).expanduser()
    if not path.is_file():
        raise InputError(without_password(text), "There is no such SQLite file.")
    read_only = f"{path.resolve().as_uri()}?mode=ro"
    return sa.create_engine("sqlite://", creator=lambda: sqlite3.connect(read_only, uri=True), poolclass=sa.NullPool)
