import pytest

import rulekit
from rulekit.study import run_study
from tests.dask_cluster import Cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def scheduler(cluster):
    return cluster.address


def test_runs_that_share_a_rule_set_stay_together(cli, shop, calls, scheduler):
    assert len(cli("run", shop / "study.yaml", "--scheduler", scheduler, "--format", "json").json()) == 4
    assert (len(calls("mined")), len(calls("scored"))) == (2, 4)


def test_stored_names_reach_workers_that_cannot_see_the_store(cli, shop, write, whole, scheduler):
    rulekit.rank(shop / "baskets.csv", ontology=shop / "taxonomy.csv", min_support=0.02, db="rulekit.db")
    cli("publish", 1, "january")
    cli("ontology", "add", shop / "taxonomy.csv", "products")
    study = write("named.yaml", "rules: january@1\nontology: products\nsweep: {by: [lift, null]}")
    result = run_study(study, scheduler=scheduler)
    assert whole(result.runs[1].id) == whole(1)
    assert result.runs[1].settings["rules"] == "january@1"
    assert run_study(study).reused == 2


def test_attribute_rules_come_back_whole(write, whole, scheduler):
    write("table.csv", "a,b,c\n" + "".join(f"x{n % 2},y{n % 4},z{n % 3}\n" for n in range(50)))
    study = write(
        "s.yaml", "data: table.csv\nlayout: table\nsource: attributes\nby: general\nsweep: {by.alpha: [1, 2]}"
    )
    run_study(study, scheduler=scheduler)
    run_study(study, db="alone.db")
    assert whole(2) == whole(2, "--db", "alone.db") != []


def test_a_failure_on_a_worker_is_one_message(cli, shop, scheduler):
    (shop / "trap-1").write_text("raise")
    outcome = cli("run", shop / "study.yaml", "--scheduler", scheduler)
    assert outcome.status == 1
    assert "failed: ValueError: trapped" in outcome.err
    assert "2 other runs" in outcome.err


def test_a_folder_is_mined_by_all_workers_together(shop, write, whole, scheduler):
    for name in ("baskets.csv", "baskets-next-month.csv"):
        write(f"months/{name}", (shop / name).read_bytes())
    study = write("s.yaml", "data: months\nlayout: basket\nontology: shop/taxonomy.csv\nmin_support: 2%")
    run_study(study, scheduler=scheduler)
    run_study(study, db="alone.db")
    assert whole(1) == whole(1, "--db", "alone.db") != []


def test_a_cluster_stores_what_one_machine_does_although_a_worker_dies(cli, shop, calls, whole, cluster):
    (shop / "die-once-50").touch()
    spread = run_study(shop / "study.yaml", {"holdout": 0.5}, scheduler=cluster.address)
    assert not (shop / "die-once-50").exists()
    assert len(calls("mined")) >= 3
    assert run_study(shop / "study.yaml", {"holdout": 0.5}).reused == 4
    alone = run_study(shop / "study.yaml", {"holdout": 0.5}, db="alone.db")
    for there, here in zip(spread.runs, alone.runs, strict=True):
        assert whole(there.id) == whole(here.id, "--db", "alone.db")
    explained = [
        cli("explain", run.id, 1, "--db", db)
        for run, db in ((spread.runs[0], "rulekit.db"), (alone.runs[0], "alone.db"))
    ]
    assert explained[0].out.splitlines()[2:] == explained[1].out.splitlines()[2:] != []
