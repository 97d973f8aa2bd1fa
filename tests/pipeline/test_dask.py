import os
import random
import shutil
import socket
from pathlib import Path

import pandas as pd
import pytest

import rulekit
from rulekit.base.errors import RulekitError
from rulekit.base.spec import Spec
from rulekit.pipeline import cluster as clusters
from rulekit.pipeline import parts
from tests.dask_cluster import Cluster

PLUGIN = """
from rulekit.api import Measure, hookimpl

@hookimpl
def rulekit_measures():
    yield Measure("mine", lambda rules: rules.counts.n_xy * 2)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def folder(write, monkeypatch):
    """Months that differ in their tastes, their size and the items on sale."""
    monkeypatch.setattr(parts, "PART_BYTES", 4000)
    rng = random.Random(0)
    for month, size in enumerate([300, 500, 2, 400, 0, 350]):
        chances = {f"i{item}": rng.random() ** 2 for item in rng.sample(range(9), 7)}
        baskets = [[item for item, chance in chances.items() if rng.random() < chance] for _ in range(size)]
        write(f"months/{month}.csv", "".join(",".join(basket) + "\n" for basket in baskets))
    return Path("months")


def assert_same(cluster, data, **options):
    here = rulekit.rank(data, **options)
    there = rulekit.rank(data, **options, scheduler=cluster.address)
    assert len(here) > 5
    assert any("parts on the workers" in note for note in there.run.notes)
    pd.testing.assert_frame_equal(there.to_pandas(), here.to_pandas(), check_exact=True)


@pytest.mark.parametrize(
    "options",
    [
        {"min_support": 10, "max_consequent": 3},
        {},
        {"min_support": 0.01, "consequent": "B1", "min_du": 0.7, "non_redundant": True},
        {"min_support": 20, "propagate": True, "exclude": "i0", "max_length": 3},
        {"min_support": 5, "level": 2, "holdout": 0.3},
    ],
)
def test_a_folder_gives_the_rules_counts_and_evidence_of_one_machine(cluster, folder, taxonomy, options):
    assert_same(cluster, folder, ontology=taxonomy, layout="basket", **options)


def test_given_rules_are_recounted_on_the_workers(cluster, folder, write):
    rules = write("rules.txt", "".join(f"i{n}, i{n + 1} -> i{n + 2}\n" for n in range(8)))
    assert_same(cluster, folder, layout="basket", rules=rules)


def test_tables_need_fixed_bins(cluster, write):
    for part in range(3):
        write(
            f"people/{part}.csv",
            "age,job\n" + "".join(f"{20 + 15 * part + n % 15},j{n % (part + 2)}\n" for n in range(200)),
        )
    assert_same(cluster, "people", layout="table", bins="age=30,50", min_support=5)
    for bins in ("age=q4", None):
        with pytest.raises(RulekitError, match="--bins age="):
            rulekit.rank("people", layout="table", bins=bins, scheduler=cluster.address)


def test_a_basket_must_not_be_split_between_parts(cluster, write):
    for part in range(2):
        write(f"till/{part}.csv", "order,product\n" + "".join(f"{part}-{n // 3},p{n % 7}\n" for n in range(300)))
    options = {"basket_column": "order", "item_column": "product", "min_support": 5}
    assert_same(cluster, "till", **options)
    write("till/2.csv", "order,product\n0-7,p1\n")
    with pytest.raises(RulekitError, match="all rows of a basket must be in one file"):
        rulekit.rank("till", **options, scheduler=cluster.address)


@pytest.mark.parametrize("moment", ["Counting items", "Mining the parts", "Counting on all the parts"])
def test_a_worker_killed_midway_changes_nothing(cluster, folder, taxonomy, monkeypatch, moment):
    results, killed = clusters.results, []

    def results_after_a_kill(futures, description):
        if description == moment and not killed:
            held = cluster.client.has_what()
            killed.append(cluster.client.run(os.getpid)[max(held, key=lambda worker: len(held[worker]))])
            cluster.kill(next(worker for worker in cluster.workers if worker.pid == killed[0]))
        return results(futures, description)

    monkeypatch.setattr(clusters, "results", results_after_a_kill)
    try:
        assert_same(cluster, folder, ontology=taxonomy, layout="basket", min_support=10)
    finally:
        cluster.add_workers(2 - len(cluster.workers))
    assert killed


def test_a_worker_with_another_version_is_named(cluster, folder, cli, tmp_path):
    other = shutil.copytree(
        Path(rulekit.__file__).parent, tmp_path / "other/rulekit", ignore=shutil.ignore_patterns("*.nb?")
    )
    (other / "__init__.py").write_text((other / "__init__.py").read_text() + '__version__ = "99.0"\n')
    cluster.add_workers(1, PYTHONPATH=str(other.parent))
    try:
        status, _, message = cli("rank", folder, "--scheduler", cluster.address)
    finally:
        cluster.kill(cluster.workers[-1])
    assert status == 1
    assert "The worker tcp://127.0.0.1:" in message
    assert "has rulekit 99.0" in message


def test_a_worker_that_lacks_a_plugin_is_named(cluster, folder, write):
    only_here = write("only_here.py", f"import os\nassert os.getpid() == {os.getpid()}, 'not here'\n{PLUGIN}")
    with clusters.connect(cluster.address) as client:
        clusters.require_plugins(client, Spec.of({"data": folder, "plugin": write("p.py", PLUGIN), "by": "mine"}))
        with pytest.raises(RulekitError, match=r"The worker tcp://.* lacks the plugin only_here.py"):
            clusters.require_plugins(client, Spec.of({"data": folder, "plugin": only_here, "by": "mine"}))


def test_a_scheduler_that_does_not_answer_is_one_message(folder, cli, monkeypatch):
    monkeypatch.setattr(clusters, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, message = cli("rank", folder, "--scheduler", f"127.0.0.1:{closed.getsockname()[1]}")
    assert status == 1
    assert message.startswith("Error: No Dask scheduler answers at 127.0.0.1:")
