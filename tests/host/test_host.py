import math
import os
import subprocess
import sys
from typing import Annotated, Literal

import pytest

from rulekit.api import Interval, Measure
from rulekit.base.errors import PluginError, UsageError
from rulekit.host.registry import Host

PLUGIN = """
from rulekit.api import Measure, hookimpl
{imports}

@hookimpl
def rulekit_measures():
    yield Measure("{name}", lambda rules: rules.counts.n_xy)
"""


def tunable(rules, *, share: Annotated[float, Interval(ge=0, le=1)] = 0.5, mode: Literal["a", 2] = "a", text: str = ""):
    return rules.counts.n_xy


def bind(label):
    return Host([Measure("tunable", tunable)]).bind(Measure, label)


def test_parameters_take_the_types_of_their_annotations():
    assert bind("tunable:share=1, mode=2,text=7,8").parameters == {"share": 1.0, "mode": 2, "text": "7,8"}


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("tunable:share=2", "less than or equal to 1"),
        ("tunable:share=nan", "share=nan"),
        ("tunable:mode=b", "'a' or 2"),
        ("tunable:shar=1", 'Did you mean "share"'),
        ("tunable:1", "key=value"),
        ("tunible", 'Did you mean "tunable"'),
    ],
)
def test_a_wrong_name_or_parameter_is_refused_with_the_choices(label, words):
    with pytest.raises(UsageError, match=words):
        bind(label)


def test_two_plugins_that_claim_one_name_are_both_named(write):
    with pytest.raises(PluginError, match=r"rulekit_measures and mine\.py"):
        Host([write("mine.py", PLUGIN.format(name="lift", imports=""))])


def with_helper(write, path, top="", inside="pass", value="0"):
    """A plugin whose function ignores its argument and returns a value from a helper."""
    source = PLUGIN.format(name=path.replace("/", "-"), imports=f"{top}\ndef f(_):\n    {inside}\n    return {value}")
    return write(path, source.replace("lambda rules: rules.counts.n_xy", "f"))


def loaded(path):
    plugin, measure = Host([path]).offers[-1]
    return measure.function(None), plugin.digest


@pytest.mark.parametrize(
    "use",
    [
        {"top": "import math, tuning as t", "value": "t.VALUE"},
        {"top": "from tuning import VALUE", "value": "VALUE"},
        {"inside": "from tuning import VALUE", "value": "VALUE"},
        {"top": "from my_tools.inner import VALUE", "value": "VALUE"},
    ],
)
def test_an_edited_helper_changes_the_result_and_the_digest_even_with_its_old_time(write, monkeypatch, use):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    path = with_helper(write, "mine.py", **use)
    write("my_tools/__init__.py", "")
    write("my_tools/inner.py", "from tuning import VALUE")
    results = []
    for value in (1, 2, 2):
        os.utime(write("tuning.py", f"VALUE = {value}"), (0, 0))
        results.append(loaded(path))
        write("unrelated.py", f"VALUE = {len(results)}")
    values, digests = zip(*results, strict=True)
    assert values == (1, 2, 2)
    assert digests[0] != digests[1] == digests[2]


def test_plugins_in_two_folders_never_get_each_others_helper(write):
    paths = [with_helper(write, f"{v}/{v}.py", top="import tuning", value="tuning.VALUE") for v in ("old", "new")]
    write("old/tuning.py", "VALUE = 1")
    write("new/tuning.py", "VALUE = 2")
    assert [loaded(path)[0] for path in paths * 2] == [1, 2, 1, 2]
    with pytest.raises(PluginError, match='different modules named "tuning"'):
        Host(paths)


def test_a_file_beside_a_plugin_does_not_replace_an_installed_module(write):
    write("numpy.py", "pi = 3")
    assert loaded(with_helper(write, "mine.py", top="import numpy", value="numpy.pi"))[0] == math.pi


def test_two_plugin_files_of_one_name_are_refused_since_a_run_could_record_only_one(write):
    with pytest.raises(PluginError, match=r"Two plugins are named mine\.py"):
        Host([with_helper(write, f"{folder}/mine.py") for folder in "ab"])


def test_a_misspelt_hook_is_named_with_the_nearest(write):
    source = PLUGIN.format(name="mine", imports="").replace("rulekit_measures", "rulekit_measure")
    with pytest.raises(PluginError, match=r'mine\.py.*"rulekit_measure". Did you mean "rulekit_measures"'):
        Host([write("mine.py", source)])


def test_an_installed_plugin_that_fails_on_import_is_named_and_the_rest_work(write, tmp_path):
    write("site/broken.py", "raise KeyError('oops')")
    write("site/broken-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: broken\nVersion: 1\n")
    write("site/broken-1.dist-info/entry_points.txt", "[rulekit]\nbroken = broken\n")
    command = [sys.executable, "-m", "rulekit", "rank", "--rules", write("rules.txt", "a -> b"), "--no-save"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}, capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "a → b" in done.stdout
    assert done.stderr.splitlines()[0].endswith(
        "broken failed to load and is left out: KeyError: 'oops' (broken.py, line 1)"
    )
    assert "Traceback" not in done.stderr
