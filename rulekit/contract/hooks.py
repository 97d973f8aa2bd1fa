"""The five hooks. Each implementation yields descriptors and should import nothing heavy until they are called."""

from collections.abc import Iterable

import pluggy

from rulekit.contract.descriptors import Distance, Measure, OntologyLoader, Output, Phi, RuleSource, SetDistance

PROJECT = "rulekit"
hookimpl = pluggy.HookimplMarker(PROJECT)
hookspec = pluggy.HookspecMarker(PROJECT)


@hookspec
def rulekit_ontology_loaders() -> Iterable[OntologyLoader]:
    """Readers of ontology files."""
    return ()


@hookspec
def rulekit_rule_sources() -> Iterable[RuleSource]:
    """Miners and importers, for `--source`."""
    return ()


@hookspec
def rulekit_distances() -> Iterable[Distance | SetDistance]:
    """Distances between concepts, for `--distance`, and between a rule's sides, for `--set-distance`."""
    return ()


@hookspec
def rulekit_measures() -> Iterable[Measure | Phi]:
    """Scores for `--measure` and `--by`, and φ functions for `csiszar`."""
    return ()


@hookspec
def rulekit_outputs() -> Iterable[Output]:
    """Writers for `--format` and `--output`."""
    return ()
