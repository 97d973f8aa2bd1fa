"""The way through the ontology from one concept to another."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rulekit.model.ontology import Ontology
from rulekit.scoring.geometry import Geometry

_LONGEST_BRANCH = 18


class Step(NamedTuple):
    """A concept on a path, and the arc that led to it. The first has no arc."""

    id: str
    label: str
    arc: str | None = None
    """`parent`, `child`, or the name of another relation."""
    cost: float | None = None
    """None unless the costs of all the arcs are known to add up to the distance."""


class Node(NamedTuple):
    label: str
    note: str = ""


class Tree(NamedTuple):
    """A path folded where its ends meet. Both branches run from the top down to an item, and may be empty."""

    top: str
    antecedent: list[Node]
    consequent: list[Node]


class Route(NamedTuple):
    distance: float
    meet: str
    path: list[Step] | None
    """None where the distance has none."""
    top: int = 0
    """The place in `path` of its highest concept."""

    @property
    def is_direct(self) -> bool:
        """Whether the path only climbs and then only descends, so that the concepts meet in an ancestor of both."""
        arcs = [step.arc for step in self.path or ()][1:]
        return arcs == ["parent"] * self.top + ["child"] * (len(arcs) - self.top)

    def tree(self) -> Tree | None:
        if self.path is None:
            return None
        weighted = any(step.cost not in (None, 1) for step in self.path)
        nodes = [
            _node(before, step, "parent", weighted) if place < self.top else _node(step, step, "child", weighted)
            for place, (before, step) in enumerate(pairwise(self.path))
        ]
        return Tree(self.path[self.top].label, _shortened(nodes[: self.top][::-1]), _shortened(nodes[self.top :]))


def route(geometry: Geometry, a: int, b: int, distance: float) -> Route:
    ontology, concepts, meet = geometry.grounding.ontology, geometry.path(a, b), geometry.meeting_point(a, b)
    if not concepts:
        return Route(distance, ontology.labels[meet], None)
    arcs = [_arc(ontology, before, after) for before, after in pairwise(concepts)]
    costs: list[float | None] = [None] * len(arcs)
    if math.isclose(sum(cost for _, cost in arcs), distance):
        costs = [cost for _, cost in arcs]
    elif distance == len(arcs):
        costs = [1.0] * len(arcs)
    steps = zip(concepts, [None, *(arc for arc, _ in arcs)], [None, *costs], strict=True)
    path = [Step(ontology.ids[concept], ontology.labels[concept], arc, cost) for concept, arc, cost in steps]
    return Route(distance, ontology.labels[meet], path, geometry.summit(concepts))


def _arc(ontology: Ontology, before: int, after: int) -> tuple[str, float]:
    """What `after` is to `before`, and the cost of that arc."""
    parent, child = sorted((before, after))
    parents = ontology.parents[child].tolist()
    if parent in parents:
        cost = ontology.arc_costs[ontology.parents.offsets[child] + parents.index(parent)]
        return "parent" if after == parent else "child", float(cost)
    for relation, multiple in ontology.walked.items():
        subjects, objects = ontology.relations[relation]
        for subject, other in ((before, after), (after, before)):
            if np.any((subjects == subject) & (objects == other)):
                names = (name for name, named in ontology.relation_names.items() if named == relation)
                return next((name for name in names if ":" not in name), relation), multiple * ontology.weights[subject]
    return "other", math.nan


def _node(concept: Step, arc: Step, usual: str, weighted: bool) -> Node:
    """A path need not go straight up and then down, so an arc that is not from parent to child is named."""
    notes = []
    if arc.arc != usual:
        notes.append("a parent of the one above" if arc.arc in ("parent", "child") else f"linked by {arc.arc}")
    if weighted:
        notes.append(f"costs {arc.cost:g}")
    return Node(concept.label, "; ".join(notes))


def _shortened(branch: list[Node]) -> list[Node]:
    if len(branch) <= _LONGEST_BRANCH:
        return branch
    kept = _LONGEST_BRANCH // 3
    return [*branch[:kept], Node("…", f"{len(branch) - 2 * kept:,} more concepts"), *branch[-kept:]]
