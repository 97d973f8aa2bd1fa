import shutil
from pathlib import Path

import pytest

from rulekit.demo.shop import write_files
from tests.postgres import postgres, postgres_server  # noqa: F401

SPY = """
import os
import time
from contextlib import suppress
from pathlib import Path

from rulekit.api import Measure, RuleSource, hookimpl
from rulekit_sources import frequent_source

HERE = Path(__file__).parent


def log(name):
    with (HERE / name).open("a") as stream:
        print(os.getpid(), file=stream)


def spied(request):
    log("mined.log")
    return frequent_source(request)


def smoothed(rules, *, prior: float = 1.0):
    log("scored.log")
    trap = HERE / f"trap-{prior:g}"
    action = trap.read_text() if trap.exists() else ""
    if action == "raise":
        raise ValueError("trapped")
    if action == "interrupt":
        raise KeyboardInterrupt
    if action == "hang":
        log("hanging.log")
        time.sleep(120)
    if action == "die":
        os._exit(9)
    with suppress(FileNotFoundError):  # of two workers that come here together, one removes the file
        (HERE / f"die-once-{prior:g}").unlink()
        os._exit(9)
    return (rules.counts.n_xy + prior) / (rules.counts.n_x + 2 * prior)


@hookimpl
def rulekit_rule_sources():
    yield RuleSource("spied", spied, searches=True)


@hookimpl
def rulekit_measures():
    yield Measure("smoothed", smoothed)
"""
STUDY = """\
name: shop
data: baskets.csv
ontology: taxonomy.csv
plugins: spy.py
source: spied
by: smoothed
sweep:
  smoothed.prior: [1, 50]
  min_support: [0.02, 0.01]
"""


@pytest.fixture(scope="session")
def shop_files(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("shop"))[0].parent


@pytest.fixture
def shop(shop_files, tmp_path):
    """A folder with the demo's files, a plugin that logs its calls, and a study of two rule sets and four runs."""
    folder = Path(shutil.copytree(shop_files, tmp_path / "shop"))
    (folder / "spy.py").write_text(SPY)
    (folder / "study.yaml").write_text(STUDY)
    return folder


@pytest.fixture
def calls(shop):
    """`calls("mined")` is the process id of each call so far."""
    return lambda name: log.read_text().split() if (log := shop / f"{name}.log").exists() else []


@pytest.fixture
def whole(cli):
    """Every row of a stored run."""
    return lambda run, *options: cli("show", run, "--all", "--format", "json", *options).json()
