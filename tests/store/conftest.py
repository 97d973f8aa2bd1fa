import pytest

from rulekit.store import open_store
from tests.postgres import postgres, postgres_server  # noqa: F401


@pytest.fixture(autouse=True)
def author(monkeypatch):
    monkeypatch.setenv("RULEKIT_AUTHOR", "analyst A")


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """Where a store could be built: each test runs on both databases."""
    return str(tmp_path / "team.db") if request.param == "sqlite" else request.getfixturevalue("postgres")


@pytest.fixture
def store(db):
    with open_store(db, create=True) as opened:
        yield opened


@pytest.fixture
def local():
    """The default store, in the test's own folder."""
    with open_store(create=True) as opened:
        yield opened
