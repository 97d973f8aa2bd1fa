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


def test_a_plugins_digest_follows_the_modules_beside_it(write):
    path = write("mine.py", PLUGIN.format(name="mine", imports="import my_constants"))
    digests = []
    for value in (1, 2, 2):
        write("my_constants.py", f"VALUE = {value}")
        digests.append(Host([path]).plugins["mine.py"].digest)
    assert digests[0] != digests[1] == digests[2]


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
