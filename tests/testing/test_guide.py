"""docs/plugins.md is run as a reader would run it."""

import importlib
import pkgutil
import re
import shlex
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import rulekit.api
from rulekit.api import Rules
from rulekit.host.registry import HOOK_NAMES, Host
from rulekit.testing import check_plugin, sample_rules
from rulekit.testing.checks import CONTRACTS
from tests.support import ROOT

GUIDE = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```$", GUIDE, re.M | re.S)
FILES = {named[1]: text for _, text in BLOCKS if (named := re.match(r"# (\S+\.\w+)\n", text))}
PLUGINS = [name for name, text in FILES.items() if "@hookimpl" in text]
SUBMODULES = [f"rulekit.api.{module.name}" for module in pkgutil.iter_modules(rulekit.api.__path__)]


@pytest.fixture(autouse=True)
def guide_files(write):
    for name, text in FILES.items():
        write(name, text)


def test_every_command_and_snippet_runs(cli):
    for language, text in BLOCKS:
        if language == "python" and text not in FILES.values():
            exec(text, {})
        for line in text.splitlines() if language == "sh" else ():
            outcome = cli(*shlex.split(line)[1:])
            assert outcome.status == 0, (line, outcome.err)
            if line.startswith("rulekit rank") and "--output" not in line:
                assert len(outcome.out.splitlines()) > 2, line
    assert '"nappies" -> "lager"' in Path("rules.dot").read_text()


def test_the_examples_cover_every_kind_and_pass_the_checks():
    findings = [finding for name in PLUGINS for finding in check_plugin(name, samples=["shelves.org"])]
    passed = {finding.kind for finding in findings if finding[2:4] == ("result", "passed")}
    assert passed == {kind.role for kind in CONTRACTS}
    assert {type(descriptor) for _, descriptor in Host().offers} == set(CONTRACTS)


def test_the_example_test_passes():
    finished = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_wilson.py"], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout


def test_every_hook_descriptor_keyword_and_check_is_documented():
    assert [hook for hook in HOOK_NAMES if f"def {hook}(" not in GUIDE or f"`{hook}`" not in GUIDE] == []
    for kind, contract in CONTRACTS.items():
        section = GUIDE.split(f"### {kind.__name__}\n")[1].split("\n### ")[0]
        assert [entry.name for entry in fields(kind) if entry.kw_only and f"`{entry.name}" not in section] == []
        assert [check for check in contract.checks if not re.search(rf"^\| [^|]*{check}", GUIDE, re.M)] == []


@pytest.mark.parametrize("module", ["rulekit.api", *SUBMODULES, "rulekit.testing"])
def test_every_exported_name_is_documented(module):
    assert f"`{module}`" in GUIDE
    assert [name for name in importlib.import_module(module).__all__ if not re.search(rf"`{name}[`(]", GUIDE)] == []


def test_the_reference_names_nothing_that_is_gone():
    module = ""
    for first, names in re.findall(r"^\| ?(`rulekit[\w.]+`|) \| (`.*?) \|", GUIDE.split("### Submodules")[1], re.M):
        module = first.strip("`") or module
        assert set(re.findall(r"`(\w+)`", names)) <= set(importlib.import_module(module).__all__), module
    assert module


def test_all_that_a_measure_can_reach_is_documented():
    offered = GUIDE.split("| `rules` offers |")[1].split("\n\n")[0]
    public = [name for name in {*vars(Rules), *vars(sample_rules())} if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"`{name}[`(]", offered)] == []
