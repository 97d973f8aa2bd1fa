"""What a run records about itself, and what people said about rules."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypedDict

from rulekit.model.grounding import Unmatched
from rulekit.model.rules import Kind
from rulekit.model.statistics import StrongestCell

STANDARD_COLUMNS = ("count", "support", "confidence", "lift", "distance", "du", "evidence", "solid")
"""Every ranking has these, in this order, empty where they do not apply."""

Verdict = Literal["known", "interesting", "spurious"]


class Review(NamedTuple):
    verdict: Verdict
    comment: str
    author: str
    created: datetime


class InputRecord(TypedDict):
    role: str
    """The setting that named it: data, ontology, rules, map, domains; or parameter."""
    name: str
    digest: str


class PluginRecord(TypedDict):
    version: str
    digest: str


class ColumnRecord(TypedDict):
    higher_is_better: bool
    summary: str


@dataclass(frozen=True, kw_only=True)
class Run:
    """Apart from `created`, every field is plain JSON."""

    id: int | None = None
    """None until it is stored."""
    name: str | None = None
    created: datetime | None = None
    author: str = ""
    key: str = ""
    """A digest of all that decides the ranking: settings, inputs and plugins. Empty if it can never be reused."""
    rules_key: str = ""
    """The same for the rule set and its counts alone."""
    settings: dict[str, Any] = field(default_factory=dict)
    """The specification as typed, with absolute paths and without passwords."""
    chosen: dict[str, Any] = field(default_factory=dict)
    """Settings that the run picked itself, such as `min_support`."""
    inputs: list[InputRecord] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    plugins: dict[str, PluginRecord] = field(default_factory=dict)
    kind: Kind = "items"
    rule_count: int = 0
    records: int | None = None
    depth: float | None = None
    scale: float | None = None
    median_distance: float | None = None
    """With a holdout and an ontology: the median distance between frequent items, from which rules count as far."""
    solid_at: dict[str, float] = field(default_factory=dict)
    """By rule length, the evidence that makes a rule solid."""
    columns: dict[str, ColumnRecord] = field(default_factory=dict)
    """The score columns in their order: the standard ones, then the rest."""
    unmatched: list[Unmatched] = field(default_factory=list)
    """Most frequent first."""
    notes: list[str] = field(default_factory=list)
    meets: dict[str, str] = field(default_factory=dict)
    """By rule id, where the two sides of the best rules meet, so that showing them needs no distance plugin."""
    labels: dict[str, str] = field(default_factory=dict)
    """For the items of those rules that are opaque ids, their concepts' labels."""
    cells: dict[str, StrongestCell] = field(default_factory=dict)
    """By rule id, for the best attribute rules, since the store holds no contingency tables."""
