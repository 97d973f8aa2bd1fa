"""Finding a plugin's descriptors, and the checks for each."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple
from unittest import SkipTest

from rulekit.base.errors import InputError, PluginError, RulekitError, UsageError, suggestion
from rulekit.base.notices import logger
from rulekit.contract import descriptors as kinds
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import Descriptor, Measure
from rulekit.contract.hooks import PROJECT
from rulekit.host.parameters import parameters_of, split_label
from rulekit.host.plugins import Plugin
from rulekit.host.registry import Host
from rulekit.testing.contract import CheckFailed, Contract, NotChecked
from rulekit.testing.distances import DistanceContract, SetDistanceContract
from rulekit.testing.loaders import LoaderContract
from rulekit.testing.measures import MeasureContract, PhiContract
from rulekit.testing.outputs import OutputContract
from rulekit.testing.sources import SourceContract

Files = Iterable[str | os.PathLike[str]]

CONTRACTS: dict[type[Descriptor], Any] = {
    kinds.Measure: MeasureContract,
    kinds.Phi: PhiContract,
    kinds.Distance: DistanceContract,
    kinds.SetDistance: SetDistanceContract,
    kinds.OntologyLoader: LoaderContract,
    kinds.RuleSource: SourceContract,
    kinds.Output: OutputContract,
}


class Finding(NamedTuple):
    kind: str
    name: str
    check: str
    status: Literal["passed", "failed", "skipped"]
    detail: str


@dataclass(frozen=True)
class Check:
    """One check of one descriptor. Call it in a test, which then fails or is skipped, or `run` it for a finding."""

    contract: Contract[Any]
    name: str
    obstacle: str = ""
    """Why it cannot run, if that is known beforehand."""

    def __str__(self) -> str:
        return f"{self.contract.descriptor.role} {self.contract.bound.label}: {self.name}"

    def __call__(self) -> None:
        finding = self.run()
        if finding.status == "failed":
            raise CheckFailed(f"{self}. {finding.detail}")
        if finding.status == "skipped":
            raise SkipTest(finding.detail)

    def run(self) -> Finding:
        found = partial(Finding, self.contract.descriptor.role, self.contract.bound.label, self.name)
        if self.obstacle:
            return found("skipped", self.obstacle)
        try:
            with _quiet():
                getattr(self.contract, self.name.replace(" ", "_"))()
        except NotChecked as reason:
            return found("skipped", str(reason))
        except (CheckFailed, RulekitError) as failure:
            logger.debug(f"{self} failed:", exc_info=True)
            return found("failed", str(failure))
        return found("passed", "")


def checks_of(plugin: Any, *, samples: Files = (), plugins: Iterable[Any] = ()) -> list[Check]:
    """The checks for a plugin's file, module or name, for `NAME:k=v` of one descriptor, a descriptor, or a measure.

    `samples` are files for a loader or importer to read. `plugins` are others that it needs and that are not installed.
    """
    files = [Path(sample) for sample in samples]
    for file in files:
        if not file.exists():
            raise InputError(file, "There is no such sample.")
    others = [Path(other) if isinstance(other, str) else other for other in plugins]
    host, choices = _choices(plugin, others)
    checks = []
    for owner, descriptor, choice in choices:
        role = next(role for role in CONTRACTS if isinstance(descriptor, role))
        obstacle = "" if isinstance(choice, str) else _lacking_parameter(descriptor)
        bound = Bound(descriptor, descriptor.name, "") if obstacle else host.bind(role, choice)
        contract = CONTRACTS[role](bound, host, files or _samples_beside(owner))
        checks += [Check(contract, name, obstacle) for name in contract.checks]
    return checks


def _lacking_parameter(descriptor: Descriptor) -> str:
    lacking = [f"{name}=…" for name, entry in parameters_of(descriptor).items() if entry.default is entry.empty]
    return f"Check it by name, with its parameters: {descriptor.name}:{','.join(lacking)}" if lacking else ""


def _choices(target: Any, others: Sequence[Any]) -> tuple[Host, list[tuple[Plugin | None, Descriptor, Any]]]:
    """A host that has the target, and for each of its descriptors the owner and what to bind."""
    if isinstance(target, Descriptor) or callable(target):
        host = Host(others)
        descriptor = target if isinstance(target, Descriptor) else host.bind(Measure, target).descriptor
        return host, [(None, descriptor, descriptor)]
    if isinstance(target, os.PathLike) or (isinstance(target, str) and target.endswith(".py")):
        target = Path(target)
    host = Host(others)
    if isinstance(target, str):
        offers = [(plugin, found, found) for plugin, found in host.offers if _is_named(plugin, target)]
        named = [(plugin, found, target) for plugin, found in host.offers if found.name == split_label(target)[0]]
        if offers or named:
            return host, [*offers] or [*named]
        target = _module_in(target, host)
    host = Host([*(other for other in others if other != target), target])
    owner = host.offers[-1][0]
    return host, [(plugin, found, found) for plugin, found in host.offers if plugin is owner]


def _is_named(plugin: Plugin, name: str) -> bool:
    entry = plugin.entry_point
    return name in (plugin.name, entry and entry.name, entry and entry.dist and entry.dist.name)


def _module_in(name: str, host: Host) -> Path:
    """The module of a folder that `plugins new` wrote, if the name is no installed plugin's."""
    if len(modules := list(Path(name).glob("rulekit_*.py"))) == 1:
        return modules[0]
    if any(name in (entry.name, entry.module) for entry in entry_points(group=PROJECT)):
        raise PluginError(f"The plugin {name} is installed, but fails to load or offers nothing.")
    hint = suggestion(name, [*host.plugins, *(descriptor.name for _, descriptor in host.offers)])
    raise UsageError(f'"{name}" is no .py file, installed plugin or name in `rulekit plugins list`.{hint}')


def _samples_beside(plugin: Plugin | None) -> list[Path]:
    file = getattr(plugin.namespace, "__file__", None) if plugin and isinstance(plugin.namespace, ModuleType) else None
    return sorted(Path(file).parent.glob("samples/*")) if file else []


@contextmanager
def _quiet() -> Iterator[None]:
    """Notes about the made-up inputs would only confuse."""
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
