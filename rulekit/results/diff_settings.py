"""What was different about the making of two runs."""

from dataclasses import replace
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
    for name in {**old, **new}:
        # As text, since a support of 1 is not a support of 1.0.
        if name not in (*roles, "name") and repr(old.get(name)) != repr(new.get(name)):
            found.append(Difference(name, _setting(before, old, name), _setting(after, new, name)))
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
    """Each entry of a setting such as `weight` stands on its own. A column that is not binned needs no mention."""
    applied: dict[str, Any] = {}
    for name, value in (*run.settings.items(), *run.chosen.items()):
        entries = value.items() if isinstance(value, dict) else ()
        applied |= {f"{name}.{key}": entry for key, entry in entries if (name, entry) != ("bins", "none")}
        if not isinstance(value, dict):
            applied[name] = value
    return applied


def _setting(run: Run, applied: dict[str, Any], name: str) -> str:
    if name not in applied:
        return "default"
    text = repr(applied[name]) if isinstance(applied[name], float) else readable(applied[name])
    return text if name in _applied(replace(run, chosen={})) else f"{text} (chosen)"


def _outcomes(run: Run) -> dict[str, Any]:
    """What explains a change although nobody set it."""
    records = "unknown" if run.records is None else f"{run.records:,}"
    outcomes = {"records": records, "depth": readable(run.depth) or "none", **run.versions}
    for name, plugin in run.plugins.items():
        outcomes[f"plugin {name}"] = f"{plugin['version']} ({plugin['digest'][:_DIGITS]})".strip()
    return outcomes
