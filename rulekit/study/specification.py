"""A stored run's specification as a study file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from rulekit.base.notices import plural, warn
from rulekit.base.spec import OntologyOptions, Spec
from rulekit.base.text import printable
from rulekit.host.registry import Host
from rulekit.ontology.record import ontology_digest
from rulekit.pipeline import ontologies
from rulekit.pipeline.inputs import Inputs
from rulekit.pipeline.plan import Plan
from rulekit.results.run import Run
from rulekit.study.layers import FIELDS

if TYPE_CHECKING:
    from rulekit.store import Store


def study_text(run: Run, store: "Store") -> str:
    """Running it on the same inputs gives the same ranking. What the run chose for itself is pinned."""
    typed = {**run.settings, **_versioned_names(run, store)}
    chosen = {
        name: {**value, **typed.get(name, {})} if isinstance(value, dict) else value
        for name, value in run.chosen.items()
        if value != typed.get(name) and value is not None
    }
    order = [name for name in dict.fromkeys(["name", *FIELDS]) if name not in chosen]
    parts = [_comments(_provenance(run)), _yaml({name: typed[name] for name in order if name in typed})]
    if chosen:
        parts.append(_comments(["Chosen by the run:"]) + _yaml(chosen))
    if objects := [name for name, value in typed.items() if _is_object(value) and name != "name"]:
        warn(f"Run {run.id} took {' and '.join(objects)} from memory. Replace each <…> before you run this study.")
    return "\n".join(parts)


def _provenance(run: Run) -> list[str]:
    when = f" on {run.created:%Y-%m-%d %H:%M} UTC" if run.created else ""
    return [
        f"Run {run.id}, made by {run.author}{when}: {plural(run.rule_count, 'rule')}.",
        ", ".join(f"{name} {version}" for name, version in run.versions.items()),
        *(f"{entry['role']} {entry['name']} sha256:{entry['digest']}" for entry in run.inputs),
        *(
            " ".join(f"plugin {name} {each['version']} {each['digest'][:12]}".split())
            for name, each in run.plugins.items()
        ),
    ]


def _versioned_names(run: Run, store: "Store") -> dict[str, Any]:
    """A stored name without a version means the newest, which may no longer be the one that the run used."""
    pinned: dict[str, Any] = {}
    for record in run.inputs:
        role, name = record["role"], record["name"]
        if role not in ("ontology", "rules") or Path(name).is_absolute():
            continue
        for entry in store.entries():
            candidate = f"{entry.name}@{entry.version}"
            if (entry.kind, entry.name) == (role, name) and _digest(role, candidate, run, store) == record["digest"]:
                pinned[role] = candidate
    return pinned


def _digest(role: str, name: str, run: Run, store: "Store") -> str:
    if role == "rules":
        return Inputs(store).fingerprints(Plan.of(Spec.of({"rules": name})))[-1]["digest"]
    options = OntologyOptions.of({"ontology": name, "language": run.settings.get("language")})
    return ontology_digest(ontologies.load(options, Host(), store))


def _is_object(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_is_object, value))
    return isinstance(value, str) and value.startswith("<") and value.endswith(">")


def _comments(lines: list[str]) -> str:
    """Split wherever YAML sees the end of a line, so that no name can become a setting."""
    return "".join(f"# {part}\n" for line in lines for part in printable(line).splitlines())


def _yaml(settings: dict[str, Any]) -> str:
    """Lists on one line, as people write them."""

    class Dumper(yaml.SafeDumper):
        def represent_list(self, data: Any) -> yaml.SequenceNode:
            return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=True)

    Dumper.add_representer(list, Dumper.represent_list)
    return yaml.dump(settings, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=1 << 20) if settings else ""
