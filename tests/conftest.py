import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest

from rulekit.cli.app import run
from tests.support import ROOT, skip_unless

SHARED = Path(os.environ.get("RULEKIT_DATA", ROOT.parent / "shared" / "data")).resolve()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets."""
    skip_unless(SHARED.is_dir(), "RULEKIT_DATA does not name the folder of public data sets")
    return SHARED


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, and so has a store of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RULEKIT_DB", raising=False)
    monkeypatch.setenv("COLUMNS", "120")


@pytest.fixture
def cli(capsys):
    """`cli("rank", file, "--top", 3)` runs a command in this process."""

    def call(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture
def write(tmp_path):
    """`write("name.csv", text_or_bytes)` makes a file and returns its path."""

    def make(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make
