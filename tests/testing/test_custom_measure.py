"""A plugin's measure, through every command."""

import os
import subprocess
import sys

import pytest

import rulekit

PLUGIN = '''
from rulekit.api import Measure, hookimpl


def smoothed_confidence(rules, *, prior: float = 1.0):
    """Confidence that rare antecedents must earn."""
    counts = rules.counts
    return (counts.n_xy + prior) / (counts.n_x + 2 * prior)


@hookimpl
def rulekit_measures():
    yield Measure("smoothed-confidence", smoothed_confidence)
'''
NAME = "smoothed-confidence"
BASKETS = [["tea", "milk"]] * 8 + [["tea"], ["tea", "jam"], ["soap", "jam"], ["milk"]]
RANK = ["rank", "baskets.csv", "--layout", "basket", "--min-support", 1, "--min-confidence", 0]


@pytest.fixture(autouse=True)
def files(write):
    write("smooth.py", PLUGIN)
    write("baskets.csv", "".join(",".join(basket) + "\n" for basket in BASKETS))
    write("tree.csv", "child,parent\ntea,food\nmilk,food\njam,food\nsoap,home\n")


def assert_smoothed(rows, column=NAME, prior=1):
    expected = []
    for row in rows:
        with_x = [basket for basket in BASKETS if set(row["antecedent"]) <= set(basket)]
        with_both = [basket for basket in with_x if set(row["consequent"]) <= set(basket)]
        expected.append((len(with_both) + prior) / (len(with_x) + 2 * prior))
    assert len(rows) == 6 and [row[column] for row in rows] == expected == sorted(expected, reverse=True)


def command(*arguments, site):
    environment = {**os.environ, "PYTHONPATH": str(site)}
    return subprocess.run(
        [sys.executable, "-m", "rulekit", *map(str, arguments)], env=environment, capture_output=True, text=True
    )


def test_its_scores_are_stored_and_read_without_the_plugin(cli, tmp_path):
    rows = cli(*RANK, "--ontology", "tree.csv", "--plugin", "smooth.py", "--by", NAME, "--format", "json").json()
    assert_smoothed(rows)
    (tmp_path / "smooth.py").unlink()
    assert cli("show", "latest", "--format", "json").json() == rows
    assert cli("show", "latest", "--by", NAME, "--reverse", "--format", "json").json()[0][NAME] == rows[-1][NAME]
    assert NAME in cli("explain", "latest", 1).out
    assert NAME in cli("compare", "latest").out
    assert cli("report", "latest", "--output", "report.html").status == 0
    assert "Confidence that rare antecedents must earn." in (tmp_path / "report.html").read_text()


def test_it_scores_a_stored_run(cli):
    cli(*RANK)
    label = f"{NAME}:prior=3"
    assert_smoothed(cli("show", "latest", "--plugin", "smooth.py", "--by", label, "--format", "json").json(), label, 3)


def test_a_study_sweeps_its_parameter_and_notices_an_edit(cli, write):
    write("study/smooth.py", PLUGIN)
    settings = "data: ../baskets.csv\nlayout: basket\nmin_support: 1\nmin_confidence: 0\nplugins: [smooth.py]\n"
    study = write("study/study.yaml", f'{settings}sweep:\n  by: ["{NAME}:prior=1", "{NAME}:prior=5"]\n')
    for _ in range(2):
        assert cli("run", study).status == 0
    runs = sorted(run["id"] for run in cli("runs", "--format", "json").json())
    for run, prior in zip(runs, (1, 5), strict=True):
        assert_smoothed(cli("show", run, "--format", "json").json(), f"{NAME}:prior={prior}", prior)
    write("study/smooth.py", PLUGIN.replace("2 * prior", "3 * prior"))
    assert cli("run", study).status == 0
    assert len(cli("runs", "--format", "json").json()) == 4


def test_the_function_itself_is_a_measure_in_python():
    namespace = {}
    exec(PLUGIN, namespace)
    function = namespace["smoothed_confidence"]
    rulekit.rank(BASKETS, min_support=1, min_confidence=0, measures=[function], by=function, db="notebook.db")
    assert_smoothed(rulekit.show(db="notebook.db").to_pandas().to_dict("records"), "smoothed_confidence")


def test_an_entry_point_loads_it_beside_one_that_is_broken(write):
    write("site/smooth.py", PLUGIN)
    write("site/broken.py", "raise RuntimeError('no licence')\n")
    write("site/smooth-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: smooth\nVersion: 1.0\n")
    site = write("site/smooth-1.0.dist-info/entry_points.txt", "[rulekit]\nsmooth = smooth\nbroken = broken\n").parents[
        1
    ]
    finished = command(*RANK, "--by", NAME, "--format", "csv", site=site)
    assert finished.returncode == 0 and finished.stdout.splitlines()[1].endswith(str(9 / 11))
    (line,) = (line for line in finished.stderr.splitlines() if "broken" in line)
    assert "no licence" in line and "Traceback" not in finished.stderr
    checked = command("plugins", "check", "broken", site=site)
    assert checked.returncode == 1 and "fails to load" in checked.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("from rulekit.api", "import not_installed\nfrom rulekit.api", "failed to load: ModuleNotFoundError"),
        ("def smoothed_confidence(", "def smoothed_confidence((", "failed to load: SyntaxError"),
        ("counts.n_x +", "counts.n_z +", "no attribute 'n_z' (smooth.py, line 8)"),
        ("return (", "return 1.0 or (", "expected 6 numbers"),
    ],
)
def test_a_failing_plugin_is_named_in_one_line_and_nothing_is_stored(cli, write, old, new, message):
    assert cli(*RANK).status == 0
    write("smooth.py", PLUGIN.replace(old, new))
    status, out, err = cli(*RANK, "--plugin", "smooth.py", "--by", NAME)
    assert (status, out) == (1, "") and "Traceback" not in err
    assert [line for line in err.splitlines() if "smooth.py" in line and message in line] == err.splitlines()[-1:]
    assert "Traceback" in cli(*RANK, "--plugin", "smooth.py", "--by", NAME, "--debug").err
    assert len(cli("runs", "--format", "json").json()) == 1
    status, out, err = cli("plugins", "check", "smooth.py")
    assert status == 1 and "Traceback" not in out + err


def test_plugins_list_shows_its_parameters(cli):
    rows = cli("plugins", "list", "--plugin", "smooth.py", "--kind", "measures", "--format", "json").json()
    assert {row["kind"] for row in rows} == {"measure"}
    assert (rows[-1]["name"], rows[-1]["parameters"], rows[-1]["plugin"]) == (NAME, "prior=1.0", "smooth.py")
    assert "hausdorff" in cli("plugins", "list", "--kind", "set-distance").out
    assert cli("plugins", "list", "--kind", "nothing").status == 2


def test_plugins_list_imports_nothing_heavy():
    heavy = "{'numba', 'pandas', 'pyarrow', 'rdflib', 'scipy', 'sqlalchemy'}"
    code = f"import sys, rulekit.cli.app as app; app.run(['plugins', 'list']); assert not {heavy} & set(sys.modules)"
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert finished.returncode == 0 and "hausdorff" in finished.stdout, finished.stderr


def test_plugins_check_takes_a_file_or_a_name_with_parameters(cli):
    assert cli("plugins", "check", "smooth.py").status == 0
    findings = cli("plugins", "check", f"{NAME}:prior=2", "--plugin", "smooth.py", "--format", "json").json()
    assert {(finding["name"], finding["status"]) for finding in findings} == {(f"{NAME}:prior=2", "passed")}
    status, _, err = cli("plugins", "check", "convicton")
    assert status == 2 and 'Did you mean "conviction"?' in err


def test_plugins_check_says_what_failed(cli, write):
    write("smooth.py", PLUGIN.replace("smoothed_confidence)", "smoothed_confidence, range=(0, 0.5))"))
    status, out, err = cli("plugins", "check", "smooth.py")
    assert status == 1 and "failed 1 of 7 checks" in err
    assert "FAILED   range. On item rules: it returned" in out
    assert "Traceback" in cli("plugins", "check", "smooth.py", "--debug").err
