import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from rulekit.cli.app import run
from rulekit.scaffold import KINDS

BASKETS = "apple,milk\napple,milk,butter\napple,kiwi\nbutter,kiwi\n"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with a new plugin of each kind, and a function that runs Python with them all installed."""
    folder = tmp_path_factory.mktemp("plugins")
    for kind in KINDS:
        assert run(["plugins", "new", str(folder / f"my-{kind}"), "--kind", kind]) == 0

    def python(*arguments, site="site", cwd=folder):
        environment = {**os.environ, "PYTHONPATH": str(folder / site)}
        command = [sys.executable, "-m", *map(str, arguments)]
        finished = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    # No index and no --no-deps: pip would fail here if a scaffold asked it to fetch anything.
    python("pip", "install", "--no-index", "--no-build-isolation", "--target", "site", *(f"./my-{k}" for k in KINDS))
    return folder, python


def test_the_installed_plugins_make_a_real_run_together(installed):
    folder, python = installed
    (folder / "baskets.csv").write_text(BASKETS)
    out = python(
        *["rulekit", "rank", "baskets.csv", "--layout", "basket", "--source", "my-source:top=4", "--top", "1"],
        *["--ontology", "my-loader/samples/shop.my-loader", "--distance", "my-distance"],
        *["--by", "my-measure", "--format", "my-output:column=my-measure"],
    )
    assert out == '1. ["milk"] -> ["apple"] (my-measure: 0.917)\n'  # (2 + 3/4) / (2 + 1)
    rows = json.loads(python("rulekit", "show", "latest", "--all", "--format", "json", site="nothing"))
    assert (len(rows), rows[0]["du"]) == (12, 4 / 5)


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_plugins_own_tests_pass(installed, kind):
    folder, python = installed
    site = "site" if kind == "loader" else "nothing"  # they pass before and after it is installed
    assert " passed" in python("pytest", "-q", "-p", "no:cacheprovider", site=site, cwd=folder / f"my-{kind}")


def test_an_installed_plugin_is_checked_by_name(installed):
    findings = json.loads(installed[1]("rulekit", "plugins", "check", "my-measure", "--format", "json"))
    assert {(finding["name"], finding["status"]) for finding in findings} == {("my-measure", "passed")}


def test_a_new_plugin_is_checked_by_folder_with_its_sample(cli):
    assert (
        "rulekit plugins check My_Format/rulekit_my_format.py"
        in cli("plugins", "new", "My_Format", "--kind", "loader").out
    )
    assert "passed   declaration, result, determinism" in cli("plugins", "check", "My_Format").out
    assert tomllib.loads(Path("My_Format/pyproject.toml").read_text())["project"]["dependencies"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lift"], "is taken"),
        (["measures"], "is taken"),
        (["workbench"], "is taken"),
        (['x"y'], "cannot name a plugin"),
        (["2nd"], "cannot name a plugin"),
        (["mine"], "already exists"),
        (["other", "--kind", "mesure"], 'Did you mean "measure"?'),
    ],
)
def test_a_wrong_call_writes_nothing(cli, write, tmp_path, arguments, message):
    kept = write("mine/README.md", "my work")
    status, _, err = cli("plugins", "new", *arguments)
    assert status == 2 and message in err
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [kept] and kept.read_text() == "my work"
