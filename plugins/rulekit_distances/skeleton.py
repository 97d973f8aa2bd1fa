"""An ontology as a core, where paths can differ, with trees hanging from it, where they cannot.

Work on the trees takes a few NumPy passes, each of which doubles the length of the jumps towards the core.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

import numpy as np

from rulekit.api import Codes, Index, Mask, Ontology, Scores, for_spans


class Skeleton:
    """The core holds the root, the concepts with several parents, the ends of walked relations, and all above them.

    In a tree that is the root alone.
    """

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        parents = ontology.parents
        first_parents = np.zeros(len(ontology), np.int32)
        first_parents[1:] = parents.codes[parents.offsets[1:-1]]
        self.in_core = _with_all_above(self._junctions(), first_parents)
        self.core = np.flatnonzero(self.in_core)
        self.core_position = np.cumsum(self.in_core, dtype=np.int32) - np.int32(1)
        """Of the concepts that are in the core. Parents still come first."""
        self.jumps = list(_doubled(np.where(self.in_core, np.arange(len(ontology), dtype=np.int32), first_parents)))
        """`jumps[k]` leads 2**k arcs up a tree, or as far as the core."""
        self.anchors: Codes = self.core_position[self.jumps[-1]]
        """For each concept the position in the core of itself, or of the concept from which its tree hangs."""

    def _junctions(self) -> Mask:
        parents = self.ontology.parents
        marked = parents.sizes != 1
        marked[parents.codes[marked[parents.rows]]] = True
        for relation in self.ontology.walked:
            marked[np.concatenate(self.ontology.relations[relation])] = True
        return marked

    def heights(self, arc_costs: Scores) -> Scores:
        """The cost of the way from each concept up to the core."""
        heights = np.zeros(len(self.ontology))
        heights[~self.in_core] = arc_costs[self.ontology.parents.offsets[:-1][~self.in_core]]
        for jump in self.jumps:
            heights += heights[jump]
        return heights

    def depths(self, arc_costs: Scores) -> Scores:
        """Each concept's longest path from the root."""
        if len(self.core) == 1:
            return self.heights(arc_costs)
        children, parents, costs = self.core_arcs(arc_costs)
        depths = [0.0] * len(self.core)
        for child, parent, cost in zip(children.tolist(), parents.tolist(), costs.tolist(), strict=True):
            if depths[parent] + cost > depths[child]:
                depths[child] = depths[parent] + cost
        return np.array(depths)[self.anchors] + self.heights(arc_costs)

    def core_arcs(self, arc_costs: Scores) -> tuple[Codes, Codes, Scores]:
        """The core's IS-A arcs by rising child: children and parents as positions in the core, and costs."""
        children, parents = self.ontology.parents.rows, self.ontology.parents.codes
        inside = self.in_core[children]
        return self.core_position[children[inside]], self.core_position[parents[inside]], arc_costs[inside]

    def tree_sizes(self) -> Scores:
        """Each concept together with those that hang below it."""
        sizes = np.ones(len(self.ontology))
        for power, jump in enumerate(self.jumps):
            far_enough = self._steps >= 1 << power
            sizes += np.bincount(jump[far_enough], sizes[far_enough], len(sizes))
        return sizes

    def by_pair(
        self, a: Index, b: Index, in_tree: Callable[[Index], Scores], in_core: Callable[[Codes, Codes], Scores]
    ) -> Scores:
        """A number for each pair: `in_tree(lowest common ancestors)` where both hang from one concept of the core,
        else `in_core(their two positions in the core)`."""
        result = np.empty(len(a))
        from_a, from_b = self.anchors.take(a), self.anchors.take(b)
        apart = from_a != from_b

        def within_trees(start: int, stop: int) -> None:
            pairs = start + np.flatnonzero(~apart[start:stop])
            result[pairs] = in_tree(self._fork(a[pairs], b[pairs]))

        for_spans(within_trees, len(a))
        if apart.any():
            result[apart] = in_core(from_a[apart], from_b[apart])
        return result

    def way_up(self, concept: int) -> list[int]:
        """The concepts from this one to the core."""
        way, length = np.array([concept]), int(self._steps[concept]) + 1
        for jump in self.jumps[: (length - 1).bit_length()]:
            way = np.concatenate([way, jump[way]])
        return way[:length].tolist()

    @cached_property
    def _steps(self) -> Index:
        return self.heights(np.ones(len(self.ontology.parents.codes))).astype(np.int32)

    def _fork(self, a: Index, b: Index) -> Index:
        """The lowest common ancestors of concepts that have the same anchor."""
        gaps = self._steps[a] - self._steps[b]
        low, high, gaps = np.where(gaps > 0, a, b), np.where(gaps > 0, b, a), abs(gaps)
        for power, jump in enumerate(self.jumps):
            low = np.where(gaps & (1 << power), jump.take(low), low)
        for jump in reversed(self.jumps):
            above_low, above_high = jump.take(low), jump.take(high)
            differ = above_low != above_high
            low, high = np.where(differ, above_low, low), np.where(differ, above_high, high)
        return np.where(low == high, low, self.jumps[0].take(low))


@lru_cache(maxsize=1)
def skeleton_of(ontology: Ontology) -> Skeleton:
    return Skeleton(ontology)


def _doubled(jump: Codes) -> Iterator[Codes]:
    """Jumps of 1, 2, 4, … steps, until they go no further."""
    yield jump
    while not np.array_equal(further := jump[jump], jump):
        yield (jump := further)


def _with_all_above(marked: Mask, parents: Codes) -> Mask:
    for jump in _doubled(parents):
        marked[jump[marked]] = True
    return marked
