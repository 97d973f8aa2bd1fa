"""An ontology over the items of `brute_force.random_baskets`, and its distances by networkx."""

import networkx as nx

ARCS = [
    ("A", "top"), ("B", "top"), ("A1", "A"), ("A2", "A"), ("B1", "B"),
    ("i0", "A1"), ("i1", "A1"), ("i2", "A2"), ("i3", "A2"), ("i3", "B1"),
    ("i4", "B1"), ("i5", "B1"), ("i6", "B"), ("i7", "A"), ("i8", "B1"),
]  # fmt: skip
TAXONOMY = "child,parent\n" + "".join(f"{child},{parent}\n" for child, parent in ARCS)
UPWARDS = nx.DiGraph(ARCS)
STEPS = dict(nx.all_pairs_shortest_path_length(UPWARDS.to_undirected()))


def above(concept):
    return nx.descendants(UPWARDS, concept)


def under(concept):
    return nx.ancestors(UPWARDS, concept) | {concept}


def du(x, y):
    return max(min(STEPS[a][b] for b in other) for side, other in ((x, y), (y, x)) for a in side) / 6
