"""Tells an author whether a plugin keeps its contract. `rulekit plugins check` runs the same checks.

```
@parametrize_with_checks(my_plugin)
def test_contract(check):
    check()
```
"""

from collections.abc import Iterable
from typing import Any

from rulekit.testing.checks import Check, Files, Finding, checks_of
from rulekit.testing.contract import CheckFailed
from rulekit.testing.samples import rules_with_counts, sample_data, sample_ontology, sample_rules

__all__ = [
    "Check",
    "CheckFailed",
    "Finding",
    "check_plugin",
    "checks_of",
    "parametrize_with_checks",
    "rules_with_counts",
    "sample_data",
    "sample_ontology",
    "sample_rules",
]


def check_plugin(plugin: Any, *, samples: Files = (), plugins: Iterable[Any] = ()) -> list[Finding]:
    """Run every check, and raise an `AssertionError` that lists those that failed. `checks_of` has the arguments."""
    findings = [check.run() for check in checks_of(plugin, samples=samples, plugins=plugins)]
    if failed := [found for found in findings if found.status == "failed"]:
        raise CheckFailed("\n".join(f"{found.kind} {found.name}: {found.check}. {found.detail}" for found in failed))
    return findings


def parametrize_with_checks(plugin: Any, *, samples: Files = (), plugins: Iterable[Any] = ()) -> Any:
    """A pytest decorator that runs a test once for each check, which it gets as the argument `check`."""
    import pytest

    return pytest.mark.parametrize("check", checks_of(plugin, samples=samples, plugins=plugins), ids=str)
