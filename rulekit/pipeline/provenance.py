"""What a run records about where it came from, and the keys by which unchanged work is recognised."""

import platform
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import rulekit
from rulekit.base.digests import digest
from rulekit.base.spec import DataOptions, DistanceOptions, MiningOptions, OntologyOptions, SideOptions, Spec
from rulekit.data.urls import without_password
from rulekit.host.plugins import Plugin
from rulekit.host.registry import Host
from rulekit.pipeline import ontologies
from rulekit.pipeline.plan import Plan
from rulekit.results.run import InputRecord, PluginRecord, Run

_FILE_SETTINGS = ("data", "ontology", "rules", "map", "domains", "plugins")
_STEERED_BY_ONTOLOGY = ("exclude", "level", "propagate", "min_du", "antecedent", "consequent", "involving")
_LIBRARIES = ("numpy", "numba")


@cache
def own_digest() -> str:
    """Of rulekit's version and source, since two installs from git can differ and share a version."""
    return Plugin("rulekit", rulekit).digest


def new_run(plan: Plan, inputs: list[InputRecord]) -> Run:
    """A run's record as far as it is known before any work."""
    spec = plan.spec
    settings = recorded_settings(spec)
    # Files count by their content and not by their names.
    decisive = {
        name: value for name, value in settings.items() if name not in {r["role"] for r in inputs} | {"plugins"}
    }
    bound = [plan.source, plan.distance, plan.set_distance, *plan.columns.measures.values()]
    groups: list[Any] = [DataOptions, MiningOptions, SideOptions]
    if any(name in settings for name in _STEERED_BY_ONTOLOGY):
        groups += [OntologyOptions] if spec.min_du is None else [OntologyOptions, DistanceOptions]
    for_rules = spec.settings(*groups).keys() | {"parameter"} | ({"data"} if spec.has_data else set())

    def key(names: Collection[str], plugins: Collection[str]) -> str:
        digests = [plan.host.used[name].digest for name in plugins] + [
            r["digest"] for r in inputs if r["role"] in names
        ]
        chosen = {name: value for name, value in decisive.items() if name in names}
        roles = [record["role"] for record in inputs if record["role"] in names]
        return digest(own_digest(), chosen, roles, digests) if all(digests) else ""

    loaders = sorted({loader.plugin for loader in ontologies.loaders(plan.host)}) if spec.ontology else []
    rule_plugins = [plan.source.plugin, *(loaders if "ontology" in for_rules else ())]
    if spec.min_du is not None:
        rule_plugins += [plan.distance.plugin, plan.set_distance.plugin]
    return Run(
        name=spec.name,
        key=key(settings.keys() | for_rules, [*(each.plugin for each in bound), *loaders]),
        rules_key=key(for_rules, rule_plugins),
        settings=settings,
        inputs=inputs,
        versions=_versions(),
    )


def recorded_settings(spec: Spec) -> dict[str, Any]:
    """As JSON, with absolute paths and no password."""

    def absolute(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(absolute, value))
        return value.absolute() if isinstance(value, Path) and value.exists() else value

    changes: dict[str, Any] = {name: absolute(getattr(spec, name)) for name in _FILE_SETTINGS}
    return replace(spec, **changes, data_url=spec.data_url and without_password(spec.data_url)).settings()


def plugin_records(host: Host) -> dict[str, PluginRecord]:
    return {name: {"version": plugin.version, "digest": plugin.digest} for name, plugin in sorted(host.used.items())}


def plugins_unchanged(recorded: Mapping[str, PluginRecord], host: Host) -> bool:
    """Covers plugins that a run came to use while it worked, as when one measure asks for another."""
    plugins = host.plugins
    return all(name in plugins and plugins[name].digest == record["digest"] for name, record in recorded.items())


@cache
def _versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in _LIBRARIES}
    return {"rulekit": rulekit.__version__, "python": platform.python_version(), **libraries}
