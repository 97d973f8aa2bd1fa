"""A hierarchy of concepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rulekit.base.errors import InputError
from rulekit.model.arrays import Codes, Index, Mask, Ragged, Scores, read_only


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
    left_out: Mapping[str, InputError] = field(default_factory=dict)
    """As in `OntologyDraft`. It is about the file, and so is not stored."""

    def __len__(self) -> int:
        """Concepts, the virtual root included."""
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Ontology of {len(self) - self.virtual_root:,} concepts, depth {self.depth:g}>"

    @cached_property
    def children(self) -> Ragged:
        """The IS-A arcs read downwards: one row a concept."""
        return Ragged.grouped(self.parents.codes, self.parents.rows, len(self))

    @cached_property
    def arc_costs(self) -> Scores:
        """For each entry of `parents.codes`, the child's weight × (2 − membership)."""
        return self.weights[self.parents.rows] * (2 - self.memberships)

    def depths(self, costs: Scores | None = None) -> Scores:
        """Each concept's longest path from the root, in `costs` (one an arc), by default `arc_costs`."""
        if costs is None:
            return self._own_depths.copy()
        depths = [0.0] * len(self)
        arcs = zip(self.parents.rows.tolist(), self.parents.codes.tolist(), costs.tolist(), strict=True)
        for child, parent, cost in arcs:
            if depths[parent] + cost > depths[child]:
                depths[child] = depths[parent] + cost
        return np.array(depths)

    @cached_property
    def _own_depths(self) -> Scores:
        return read_only(self.depths(self.arc_costs))

    @property
    def depth(self) -> float:
        """D: the longest path from the root to a leaf, in `arc_costs`."""
        return float(self._own_depths.max())

    def ancestors(self, concepts: Index | Sequence[int]) -> Ragged:
        """A sorted row for each of `concepts`: itself and all that is above it."""
        distinct, positions = np.unique(np.asarray(concepts, np.int64), return_inverse=True)
        return Ragged.of([sorted(_reached(self.parents, [concept])) for concept in distinct.tolist()]).take(positions)

    def under(self, concepts: Index | Sequence[int]) -> Mask:
        """Marks `concepts` and all that is below them."""
        marked = np.zeros(len(self), bool)
        marked[list(_reached(self.children, np.ravel(concepts).tolist()))] = True
        return marked

    def in_language(self, tag: str) -> "Ontology":
        """With each label in that language where there is one, else English, else untagged, else any."""
        wanted = tag.lower().replace("_", "-")

        def rank(language: str) -> tuple[Any, ...]:
            main = language.partition("-")[0]
            return language != wanted, main != wanted.partition("-")[0], main != "en", language

        labels = list(self.labels)
        for language in sorted(self.translations, key=rank, reverse=True):
            for concept, texts in self.translations[language].items():
                labels[concept] = texts[0]
        return replace(self, labels=labels)

    def summary(self) -> dict[str, Any]:
        """Sizes as plain numbers. The virtual root counts only towards `depth`."""
        roots = len(self.children[0]) if self.virtual_root else 1
        return {
            "concepts": len(self) - self.virtual_root,
            "edges": len(self.parents.codes) - roots * self.virtual_root,
            "roots": roots,
            "depth": int(self.depth) if self.depth.is_integer() else self.depth,
            "leaves": int(np.count_nonzero(self.children.sizes == 0)),
        }


def _reached(arcs: Ragged, starts: list[int]) -> set[int]:
    offsets, codes = arcs.offsets.data, arcs.codes.data  # memoryviews give plain ints, several times as fast
    seen, waiting = set(starts), list(starts)
    for concept in waiting:
        for other in codes[offsets[concept] : offsets[concept + 1]]:
            if other not in seen:
                seen.add(other)
                waiting.append(other)
    return seen
