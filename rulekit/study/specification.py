"""A stored run's specification as a study file."""

from typing import Any

import yaml

from rulekit.base.notices import plural, warn
from rulekit.base.text import printable
from rulekit.results.run import Run
from rulekit.study.layers import FIELDS


def study_text(run: Run) -> str:
    """Running it on the same inputs gives the same ranking. What the run chose for itself is pinned."""
    typed = run.settings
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
