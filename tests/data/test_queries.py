import sqlite3
import traceback
from contextlib import closing
from pathlib import Path

import pytest

from rulekit.base.errors import InputError, RulekitError
from tests.data.samples import read, records
from tests.postgres import OWNER, execute

SCRIPT = """
    CREATE TABLE sales (order_id integer, product text);
    INSERT INTO sales VALUES (1, '007'), (2, '50%'), (1, 'a:b;'), (2, NULL)
"""


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request):
    if request.param == "postgresql":
        execute(address := request.getfixturevalue("postgres"), SCRIPT)
        return address
    with closing(sqlite3.connect("shop #1.db")) as connection:
        connection.executescript(SCRIPT)
    return "sqlite:///shop #1.db"


def test_rows_of_a_query(url):
    query = "-- all of it\nSELECT * FROM sales WHERE product LIKE '%' OR product = 'a:b;';"
    assert records(data_url=url, query=query) == [["007", "a:b;"], ["50%"]]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM sales RETURNING *",
        "SELECT 1; COMMIT; DELETE FROM sales",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT * FROM gone",
        "WITH one AS (SELECT 1) DELETE FROM sales RETURNING *",
        "SELECT * INTO copied FROM sales",
        "VACUUM INTO 'copy.db'",
    ],
)
def test_the_database_is_only_read(url, query):
    with pytest.raises(RulekitError):
        read(data_url=url, query=query)
    assert len(read(data_url=url, query="SELECT * FROM sales")) == 2
    assert not Path("copy.db").exists()


def test_a_function_cannot_write_either(postgres):
    execute(postgres, "CREATE SEQUENCE numbers")
    with pytest.raises(InputError, match="read-only"):
        read(data_url=postgres, query="SELECT nextval('numbers')")


def test_the_database_says_what_is_wrong_with_a_query(url):
    with pytest.raises(InputError, match="nowhere"):
        read(data_url=url, query="SELECT * FROM nowhere")


def test_a_missing_sqlite_file_is_not_created():
    with pytest.raises(InputError, match="no such SQLite file"):
        read(data_url="sqlite:///nothing.db", query="SELECT 1")
    assert not Path("nothing.db").exists()


def test_a_password_works_unescaped_and_is_never_shown(postgres_server, postgres, notes):
    password = "p@ss%1"
    execute(postgres, f"CREATE ROLE query_reader LOGIN PASSWORD '{password}'")
    place = postgres.rpartition("@")[2]
    assert len(read(data_url=f"postgresql://query_reader:{password}@{place}", query="SELECT 'a' AS x")) == 1
    with pytest.raises(InputError, match="authentication failed") as caught:
        read(data_url=f"postgresql://{OWNER}:{password}@{place}", query="SELECT 1")
    assert "ss%1" not in "".join([*traceback.format_exception(caught.value), *notes])
