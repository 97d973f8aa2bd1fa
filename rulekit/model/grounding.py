"""Where items stand in an ontology."""

from dataclasses import dataclass
from typing import NotRequired, TypedDict

from rulekit.model.arrays import Codes
from rulekit.model.ontology import Ontology


@dataclass(frozen=True, eq=False)
class Grounding:
    """The result of matching a vocabulary of items."""

    ontology: Ontology
    """With the run's weights and relations, and any leaves that were added for items."""
    concepts: Codes
    """For each item its concept, or -1."""


class Unmatched(TypedDict):
    item: str
    count: int
    """Records that hold it; without data, rules."""
    near: list[str]
    """Concepts of a similar spelling."""
    tied: NotRequired[list[str]]
    """The concepts that it fits equally well, if that is why it is unmatched."""
