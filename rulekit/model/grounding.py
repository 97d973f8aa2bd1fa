"""Where items stand in an ontology."""

from dataclasses import dataclass

from rulekit.model.arrays import Codes
from rulekit.model.ontology import Ontology


@dataclass(frozen=True, eq=False)
class Grounding:
    """The result of matching a vocabulary of items."""

    ontology: Ontology
    """With the run's weights and relations, and any leaves that were added for items."""
    concepts: Codes
    """For each item its concept, or -1."""
