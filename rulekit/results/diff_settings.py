"""What was different about the making of two runs."""

from pathlib import PurePath
from typing import Any, NamedTuple

from rulekit.results.plain_rows import readable
from rulekit.results.run import Run

_DIGITS = 8


class Difference(NamedTuple):
    what: str
    before: str
    after: str


def differences(before: Run, after: Run) -> list[Difference]:
    """Inputs are compared by content, and settings by the value that applied, whether typed or chosen."""
    roles = dict.fromkeys(entry["role"] for run in (before, after) for entry in run.inputs)
    found = [
        Difference(role, _inputs(before, role), _inputs(after, role))
        for role in roles
        if _digests(before, role) != _digests(after, role)
    ]
    old, new = _applied(before), _applied(after)
    found += [
        Difference(name, _setting(before, name), _setting(after, name))
        for name in {**old, **new}
        if name not in roles and name != "name" and old.get(name) != new.get(name)
    ]
    old, new = _outcomes(before), _outcomes(after)
    return found + [Difference(name, old[name], new[name]) for name in old if new.get(name, old[name]) != old[name]]


def _digests(run: Run, role: str) -> list[str]:
    return [entry["digest"] for entry in run.inputs if entry["role"] == role]


def _inputs(run: Run, role: str) -> str:
    entries = [entry for entry in run.inputs if entry["role"] == role]
    names = (entry["name"] if "://" in entry["name"] else PurePath(entry["name"]).name for entry in entries)
    texts = [f"{name} ({entry['digest'][:_DIGITS]})" for name, entry in zip(names, entries, strict=True)]
    return ", ".join(texts) or "none"


def _applied(run: Run) -> dict[str, Any]:
    """As text too, since a support of 1 is not a support of 1.0."""
    return {name: (value, isinstance(value, float)) for name, value in {**run.settings, **run.chosen}.items()}


def _setting(run: Run, name: str) -> str:
    value = {**run.settings, **run.chosen}.get(name, "default")
    return (repr(value) if isinstance(value, float) else readable(value)) + (" (chosen)" if name in run.chosen else "")


def _outcomes(run: Run) -> dict[str, Any]:
    """What explains a change although nobody set it."""
    records = "unknown" if run.records is None else f"{run.records:,}"
    outcomes = {"records": records, "depth": readable(run.depth) or "none", **run.versions}
    for name, plugin in run.plugins.items():
        outcomes[f"plugin {name}"] = f"{plugin['version']} ({plugin['digest'][:_DIGITS]})".strip()
    return outcomes
