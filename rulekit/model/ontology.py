"""A hierarchy of concepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rulekit.model.arrays import Codes, Ragged, Scores


class Arcs(NamedTuple):
    """The pairs of concepts that one relation links."""

    children: Codes
    parents: Codes


@dataclass(frozen=True, eq=False, repr=False)
class Ontology:
    """A directed acyclic graph with one root. A concept is a position in `ids`.

    Every parent comes before its children, so concept 0 is the root.
    """

    ids: Sequence[str]
    """A CURIE for OBO terms, an IRI, a table's id, or `A > B > C` where a concept is its whole path."""
    labels: Sequence[str]
    """What to show to people. Never empty."""
    parents: Ragged
    """The IS-A arcs: one row a concept."""
    weights: Scores
    """One a concept."""
    memberships: Scores
    """One for each entry of `parents.codes`, in (0, 1]."""
    virtual_root: bool
    """Whether concept 0 was added above several roots."""
    aliases: Mapping[str, int] = field(default_factory=dict)
    """Other ids: full IRIs, `alt_id`s, merged equivalents, and obsolete terms that were replaced."""
    translations: Mapping[str, Mapping[int, Sequence[str]]] = field(default_factory=dict)
    """By language tag (empty for untagged), each concept's labels, the preferred one first. May be left empty
    where `labels` says it all."""
    synonyms: Sequence[tuple[str, int]] = ()
    """Exact synonyms."""
    paths: bool = False
    """Whether concepts are whole paths, so that among equal labels the lowest wins."""
    levels: Sequence[str] = ()
    """The names of the level columns, from the top, if it came from such a table."""
    individuals: Mapping[str, tuple[str, Sequence[int]]] = field(default_factory=dict)
    """Named individuals by id: a label and their classes. They become leaves when an item names them."""
    relations: Mapping[str, Arcs] = field(default_factory=dict)
    """Relations other than IS-A, by id."""
    relation_names: Mapping[str, str] = field(default_factory=dict)
    """Labels and other spellings of those relations, to their ids."""
    walked: Mapping[str, float] = field(default_factory=dict)
    """The relations that distances walk besides IS-A, by id, each with its multiple of the cost."""

    def __len__(self) -> int:
        """Concepts, the virtual root included."""
        return len(self.ids)
