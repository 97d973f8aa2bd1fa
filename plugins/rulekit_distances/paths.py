"""Distances that are the cost of a path."""

from functools import cached_property, lru_cache, partial
from threading import Event

import numpy as np

from rulekit.api import Codes, Index, Ontology, Scores
from rulekit_distances.search import Search, Table, way_back
from rulekit_distances.skeleton import skeleton_of
from rulekit_distances.units import in_units, units_in_one


def weighted(ontology: Ontology, a: Index, b: Index) -> Scores:
    """The cheapest path between two concepts, along arcs in either direction."""
    return _network(ontology, True).distances(a, b, one_turn=False)


def edges(ontology: Ontology, a: Index, b: Index) -> Scores:
    """The fewest arcs between two concepts, whatever their weights."""
    return _network(ontology, False).distances(a, b, one_turn=False)


def ancestor(ontology: Ontology, a: Index, b: Index) -> Scores:
    """The cheapest path that climbs to a common ancestor and descends from it."""
    return _network(ontology, True).distances(a, b, one_turn=True)


def weighted_path(ontology: Ontology, a: int, b: int) -> list[int]:
    return _network(ontology, True).path(a, b, one_turn=False)


def edges_path(ontology: Ontology, a: int, b: int) -> list[int]:
    return _network(ontology, False).path(a, b, one_turn=False)


def ancestor_path(ontology: Ontology, a: int, b: int) -> list[int]:
    return _network(ontology, True).path(a, b, one_turn=True)


def depth_in_costs(ontology: Ontology) -> float:
    return _network(ontology, True).depth


def depth_in_arcs(ontology: Ontology) -> float:
    return _network(ontology, False).depth


class Network:
    """An ontology's IS-A arcs and walked relations, with their own costs or all at 1. Costs are in whole units."""

    def __init__(self, ontology: Ontology, own_costs: bool) -> None:
        self.skeleton = skeleton = skeleton_of(ontology)
        self.relations = [ontology.relations[relation] for relation in ontology.walked]
        multiples = zip(self.relations, ontology.walked.values(), strict=True)
        costs = np.concatenate([ontology.arc_costs, *(ontology.weights[arcs.children] * m for arcs, m in multiples)])
        is_a = len(ontology.arc_costs)
        if not own_costs:
            costs[:] = 1
        depth = skeleton.depths(costs[:is_a]).max()
        costs = np.minimum(costs, 3 * depth)  # a relation that dear is on no cheapest path
        self.units = units_in_one(costs, depth)
        whole = in_units(costs, self.units)
        self.arc_costs, self.relation_costs = whole[:is_a], whole[is_a:]
        self.longest = depth if np.array_equal(whole, costs) else skeleton.depths(self.arc_costs).max()
        self.heights = skeleton.heights(self.arc_costs)

    @property
    def depth(self) -> float:
        return float(self.longest / self.units)

    def distances(self, a: Index, b: Index, one_turn: bool) -> Scores:
        def across_core(a: Codes, b: Codes) -> Scores:
            search = self._search
            return search.between(a, b, self._up_and_down if one_turn else partial(search.table, search.both_ways))

        rest = self.skeleton.by_pair(a, b, lambda fork: -2 * self.heights[fork], across_core)
        return (self.heights[a] + self.heights[b] + rest) / self.units

    def path(self, a: int, b: int, one_turn: bool) -> list[int]:
        up, down = self.skeleton.way_up(a), self.skeleton.way_up(b)[::-1]
        if up[-1] == down[0]:
            shared = len(set(up).intersection(down))
            return up[: len(up) - shared] + down[shared - 1 :]
        across = self._core_path(self.skeleton.anchors[[a, b]], one_turn)
        return up[:-1] + self.skeleton.core[across].tolist() + down[1:]

    def _core_path(self, ends: Codes, one_turn: bool) -> list[int]:
        """Among equally cheap paths one over a common ancestor, which is the easiest to read."""
        search = self._search
        from_a, from_b = search.table(search.up, ends).T
        over = from_a + from_b
        top = len(over) - 1 - int(over[::-1].argmin())
        if not one_turn:
            any_way = search.table(search.both_ways, ends[1:])[:, 0]
            if any_way[ends[0]] < over[top]:
                return way_back(any_way, search.both_ways, int(ends[0]))
        return way_back(from_a, search.up, top)[::-1] + way_back(from_b, search.up, top)[1:]

    @cached_property
    def _search(self) -> Search:
        children, parents, costs = self.skeleton.core_arcs(self.arc_costs)
        position = self.skeleton.core_position
        return Search(
            len(self.skeleton.core),
            np.concatenate([children, *(position[arcs.children] for arcs in self.relations)]),
            np.concatenate([parents, *(position[arcs.parents] for arcs in self.relations)]),
            np.concatenate([costs, self.relation_costs]),
            2 * self.longest,
        )

    def _up_and_down(self, sources: Index, stop: Event) -> Table:
        return self._search.extended(self._search.table(self._search.up, sources, stop), self._search.down, stop)


@lru_cache(maxsize=2)
def _network(ontology: Ontology, own_costs: bool) -> Network:
    """Kept, because the miner asks again and again."""
    return Network(ontology, own_costs)
