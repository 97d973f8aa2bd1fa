"""Distances that compare two concepts with the best of their common ancestors. They follow IS-A arcs alone."""

from functools import cached_property, lru_cache
from threading import Event

import numpy as np

from rulekit.api import Codes, Index, Ontology, Scores, in_threads, progress, spans
from rulekit_distances.search import Search, Table
from rulekit_distances.skeleton import Skeleton, skeleton_of


def wu_palmer(ontology: Ontology, a: Index, b: Index) -> Scores:
    """One less the depth of the deepest common ancestor over the mean depth of the two concepts."""
    depths = _depths(ontology)
    both = depths.of[a] + depths.of[b]
    return (both - 2 * depths.of_best_ancestor(a, b)) / both


def jiang_conrath(ontology: Ontology, a: Index, b: Index) -> Scores:
    """The information content that two concepts do not share, judged by their numbers of descendants."""
    sizes = _sizes(ontology)
    # IC(a) + IC(b) − 2·IC(c) as one logarithm of whole numbers, so that equal ratios tie.
    ratios = sizes.of_best_ancestor(a, b) ** 2 / (sizes.of[a] * sizes.of[b])
    return np.minimum(np.log(ratios) / np.log(max(len(ontology), 2)), 2)


class Specificity:
    """A number for each concept that strictly rises, or strictly falls, on every way down."""

    def __init__(self, skeleton: Skeleton, of: Scores, rising: bool) -> None:
        self.skeleton, self.of = skeleton, of
        values, ranks = np.unique(of[skeleton.core], return_inverse=True)
        self._best_first, self._ranks = (values[::-1], len(values) - 1 - ranks) if rising else (values, ranks)

    def of_best_ancestor(self, a: Index, b: Index) -> Scores:
        """The number of each pair's most specific common ancestor."""

        def across_core(a: Codes, b: Codes) -> Scores:
            return self._best_first[self._search.between(a, b, self._best_ranks).astype(np.intp)]

        return self.skeleton.by_pair(a, b, self.of.take, across_core)

    @cached_property
    def _search(self) -> Search:
        free_arcs = self.skeleton.core_arcs(np.zeros(len(self.skeleton.ontology.parents.codes)))
        return Search(len(self.skeleton.core), *free_arcs, len(self._best_first))

    def _best_ranks(self, sources: Index, stop: Event) -> Table:
        """A cheapest path where the arcs are free, and turning at an ancestor costs its rank."""
        table = self._search.table(self._search.up, sources, stop)
        np.maximum(table, self._ranks.astype(table.dtype)[:, None], out=table)
        return self._search.extended(table, self._search.down, stop)


@lru_cache(maxsize=1)
def _depths(ontology: Ontology) -> Specificity:
    """The concepts on the longest path from the root."""
    skeleton = skeleton_of(ontology)
    return Specificity(skeleton, skeleton.depths(np.ones(len(ontology.parents.codes))) + 1, rising=True)


@lru_cache(maxsize=1)
def _sizes(ontology: Ontology) -> Specificity:
    """A concept together with its distinct descendants."""
    skeleton = skeleton_of(ontology)
    sizes = skeleton.tree_sizes()
    if len(skeleton.core) > 1:
        sizes[skeleton.core] = _summed_over_descendants(skeleton, sizes[skeleton.core].astype(np.int64))
    return Specificity(skeleton, sizes, rising=False)


def _summed_over_descendants(skeleton: Skeleton, sizes: Index) -> Index:
    from rulekit_distances.kernels import add_to_ancestors

    parents = skeleton.ontology.parents.take(skeleton.core)
    positions = skeleton.core_position[parents.codes]

    def add(span: tuple[int, int]) -> Index:
        return add_to_ancestors(parents.offsets, positions, sizes, *span)

    totals, pieces = np.zeros(len(sizes), np.int64), spans(len(sizes), 4096)
    with progress("Counting descendants", len(pieces)) as advance:
        for part in in_threads(add, pieces):
            totals += part
            advance(1)
    return totals
