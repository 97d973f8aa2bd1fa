"""What only a real process shows."""

import signal
import subprocess
import sys

import numpy as np
import pytest

RULEKIT = [sys.executable, "-m", "rulekit"]


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *RULEKIT[1:], *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_commands_import_only_what_they_use(shop):
    heavy = {"pandas", "rdflib", "jinja2", "scipy.linalg", "distributed"}
    assert not imported_by("rank", *shop) & heavy
    assert not imported_by("show", "latest") & (heavy | {"numba", "pyarrow", "alembic"})
    assert not imported_by("plugins", "list") & (heavy | {"numba", "pyarrow", "sqlalchemy"})
    assert not imported_by("--help") & (heavy | {"numpy", "sqlalchemy"})


def test_ctrl_c_stops_a_search_that_would_take_hours(write, cli):
    rows = np.random.default_rng(0).random((60_000, 120)) < 0.5
    data = write("dense.csv", "\n".join(",".join(f"i{item}" for item in np.flatnonzero(row)) for row in rows))
    command = [*RULEKIT, "rank", data, "--layout", "basket", "--min-support", "2100", "--min-confidence", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        assert any(line.startswith("Mining") for line in child.stderr)
        child.send_signal(signal.SIGINT)
        assert "Traceback" not in child.stderr.read()
    assert child.returncode == 130
    assert cli("runs", "--format", "json").json() == []


@pytest.mark.parametrize("format", ["csv", "json", "table"])
def test_a_reader_that_leaves_early_is_no_error(write, cli, format):
    data = write("baskets.csv", (",".join(f"i{item}" for item in range(12)) + "\ni0\n") * 2)
    command = [*RULEKIT, "rank", data, "--layout", "basket", "--min-support", "1", "--all", "--format", format]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        child.stdout.close()
        assert "Error" not in child.stderr.read()
    assert len(cli("runs", "--format", "json").json()) == 1
