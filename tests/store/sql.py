"""Looking at a store as a teammate would: with the database's own driver."""

import sqlite3
from contextlib import closing

from tests import postgres


def query(db, statement):
    if str(db).startswith("postgres"):
        return postgres.execute(db, statement)
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def rows_in(db, table):
    return query(db, f"SELECT count(*) FROM rulekit_{table}")[0][0]
