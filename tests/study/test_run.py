import csv
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from scipy.stats import spearmanr

from rulekit.study import run_study


def run_ids(cli, *arguments):
    return [row["run"] for row in cli("run", *arguments, "--format", "json").json()]


@pytest.mark.parametrize("jobs", [1, 2])
def test_sweeping_a_measure_mines_once_and_a_second_run_computes_nothing(cli, shop, calls, whole, jobs):
    first = run_ids(cli, shop / "study.yaml", "--jobs", jobs)
    assert (len(calls("mined")), len(calls("scored"))) == (2, 4)
    assert (str(os.getpid()) in calls("mined")) == (jobs == 1)
    assert run_ids(cli, shop / "study.yaml", "--jobs", jobs) == first
    assert (len(calls("mined")), len(calls("scored"))) == (2, 4)
    options = ["--ontology", shop / "taxonomy.csv", "--plugin", shop / "spy.py", "--by", "smoothed:prior=50"]
    alone = cli("rank", shop / "baskets.csv", *options, "--min-support", 0.02, "--all", "--format", "json").json()
    assert whole(first[2]) == alone


def test_a_longer_sweep_takes_its_rules_from_the_store(shop, calls):
    run_study(shop / "study.yaml")
    result = run_study(shop / "study.yaml", {"sweep.smoothed.prior": [1, 7]})
    assert (len(result.runs), result.reused, len(calls("mined"))) == (4, 2, 2)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("baskets.csv", "milk", "eggs"), ("taxonomy.csv", "Fruit,limes", "Dogs,limes"), ("spy.py", "+ 2 *", "+ 3 *")],
)
def test_a_changed_file_or_plugin_is_noticed_even_with_its_old_time(shop, file, old, new):
    settings = {"min_support": 0.02, "smoothed.prior": 1}
    run_study(shop / "study.yaml", settings)
    times = (shop / file).stat()
    (shop / file).write_text((shop / file).read_text().replace(old, new, 1))
    os.utime(shop / file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert run_study(shop / "study.yaml", settings).reused == 0
    (shop / file).touch()
    assert run_study(shop / "study.yaml", settings).reused == 1


def test_an_interrupted_study_goes_on_where_it_stopped(shop, calls):
    (shop / "trap-50").write_text("interrupt")
    with pytest.raises(KeyboardInterrupt):
        run_study(shop / "study.yaml")
    (shop / "trap-50").unlink()
    assert run_study(shop / "study.yaml").reused == 1
    assert len(calls("mined")) == 2


def test_a_failing_run_is_named_and_the_others_are_kept(cli, shop):
    (shop / "trap-1").write_text("raise")
    outcome = cli("run", shop / "study.yaml")
    assert outcome.status == 1
    assert "(smoothed.prior=1, min_support=0.02) and 1 more" in outcome.err
    assert "trapped" in outcome.err
    assert len(cli("runs", "--format", "json").json()) == 2


@pytest.mark.parametrize(
    ("assignment", "status", "message"),
    [
        ("sweep.smoothed.prior=[1, much]", 2, "prior=much"),
        ("sweep.set_distance=[hausdorff, hausdorf]", 2, 'Did you mean "hausdorff"?'),
        ("sweep.data=[shop/baskets.csv, gone.csv]", 1, "gone.csv"),
        ("sweep.ontology=[shop/taxonomy.csv, gone@2]", 1, "gone@2"),
    ],
)
def test_the_last_combination_is_checked_before_the_first_is_run(cli, shop, calls, assignment, status, message):
    outcome = cli("run", shop / "study.yaml", "--set", assignment)
    assert (outcome.status, calls("mined")) == (status, [])
    assert message in outcome.err


def test_a_dead_process_gives_a_message_and_loses_no_finished_run(cli, shop):
    (shop / "trap-50").write_text("die")
    outcome = cli("run", shop / "study.yaml", "--jobs", 2)
    assert outcome.status == 1
    assert "worker process died" in outcome.err
    (shop / "trap-50").unlink()
    assert run_study(shop / "study.yaml").reused >= 1


def test_ctrl_c_ends_the_worker_processes(shop, calls):
    (shop / "trap-50").write_text("hang")
    command = [sys.executable, "-m", "rulekit", "run", shop / "study.yaml", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while len(calls("hanging")) < 2 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    for worker in calls("hanging"):
        with pytest.raises(ProcessLookupError):
            os.kill(int(worker), 0)


def test_the_summary_has_rule_counts_overlap_and_rank_correlation(cli, shop, whole):
    rows = cli("run", shop / "study.yaml", "--format", "json").json()
    first, last = whole(rows[0]["run"]), whole(rows[3]["run"])
    assert (rows[0]["rules"], rows[3]["rules"]) == (len(first), len(last))
    assert rows[3]["settings"] == {"min_support": "0.01", "by": "smoothed:prior=50"}
    scores = {row["id"]: row["smoothed:prior=50"] for row in last}
    expected = spearmanr([row["smoothed:prior=1"] for row in first], [scores[row["id"]] for row in first]).statistic
    assert rows[0]["correlation"][rows[3]["name"]] == pytest.approx(expected)
    common = {row["id"] for row in first[:50]} & {row["id"] for row in last[:50]}
    assert rows[0]["overlap"][rows[3]["name"]] == pytest.approx(len(common) / 50, abs=0.02)


def test_swept_columns_are_compared_in_the_summary(shop):
    result = run_study(shop / "study.yaml", {"by": None, "measures": "smoothed", "min_support": 0.02})
    assert {"smoothed:prior=1", "smoothed:prior=50"} <= set(result.summary.to_pandas()["name"])


def test_a_run_without_rules_is_no_failure(cli, shop):
    outcome = cli("run", shop / "study.yaml", "--set", "sweep.min_support=[0.02, 0.9]", "--set", "holdout=0.5")
    assert outcome.status == 0
    assert cli("compare", "shop").status == 0


def test_output_is_the_report_or_the_summary_and_never_an_input(cli, shop, calls):
    assert cli("run", shop / "study.yaml", "--output", shop / "baskets.csv").status == 2
    assert cli("run", shop / "study.yaml", "--output", "x.pdf").status == 2
    assert not calls("mined")
    assert "rank correlation" in cli("run", shop / "study.yaml", "--output", "report.html").out
    assert "smoothed:prior=50" in Path("report.html").read_text()
    cli("run", shop / "study.yaml", "--output", "summary.csv")
    assert [row["run"] for row in csv.DictReader(Path("summary.csv").read_text().splitlines())] == list("1324")


def test_a_long_study_s_table_compares_each_run_with_the_first(cli, write):
    write("b.csv", "a,b\na,b,c\nb,c\na\n")
    study = write("s.yaml", f"data: b.csv\nlayout: basket\nmin_support: 1\nsweep: {{seed: {list(range(25))}}}")
    assert cli("run", study).out.count("1.00     100%") == 25
