"""All that a plugin may import.

This module has the hooks, the descriptors and the data types, and imports nothing heavier than NumPy. Its submodules
have the tools for one kind of plugin each.
"""

from annotated_types import Interval

from rulekit.base.errors import InputError, MissingInput, RulekitError, UsageError
from rulekit.base.jit import kernel
from rulekit.base.notices import note, plural, progress, warn
from rulekit.base.threads import for_spans, in_threads, spans
from rulekit.contract.descriptors import Distance, Measure, OntologyLoader, Output, Phi, RuleSource, SetDistance
from rulekit.contract.hooks import hookimpl
from rulekit.model.arrays import Codes, Index, Mask, Ragged, Scores
from rulekit.model.dataset import Dataset
from rulekit.model.ontology import Ontology
from rulekit.model.ratios import ratio
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import Counts, GivenStatistics
from rulekit.model.tables import Cells, Tables
from rulekit.results.ranking import Ranking
from rulekit.scoring.request import Request
from rulekit.scoring.rules import Rules

__all__ = [
    "Cells",
    "Codes",
    "Counts",
    "Dataset",
    "Distance",
    "GivenStatistics",
    "Index",
    "InputError",
    "Interval",
    "Mask",
    "Measure",
    "MissingInput",
    "Ontology",
    "OntologyLoader",
    "Output",
    "Phi",
    "Ragged",
    "Ranking",
    "Request",
    "RuleSet",
    "RuleSource",
    "RulekitError",
    "Rules",
    "Scores",
    "SetDistance",
    "Tables",
    "UsageError",
    "for_spans",
    "hookimpl",
    "in_threads",
    "kernel",
    "note",
    "plural",
    "progress",
    "ratio",
    "spans",
    "warn",
]
