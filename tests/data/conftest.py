import pytest

from rulekit.base.notices import collected_notes
from rulekit.data import files
from tests.postgres import postgres, postgres_server  # noqa: F401


@pytest.fixture
def notes():
    with collected_notes() as said:
        yield said


@pytest.fixture
def small_blocks(monkeypatch):
    """Files are read in many pieces."""
    monkeypatch.setattr(files, "BLOCK_BYTES", 400)
