import json
import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import rulekit
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyDraft
from rulekit.ontology.grounding import find_concept
from tests.support import CONFIG

PATHS = ["weighted", "edges", "ancestor"]
DISTANCES = [*PATHS, "wu-palmer", "jiang-conrath"]
WEIGHTS = {
    "unit": lambda rng: Fraction(1),
    "whole": lambda rng: Fraction(rng.choice([1, 2, 7, 40])),
    "tenths": lambda rng: Fraction(rng.randint(1, 9), 10),
    "thirds": lambda rng: Fraction(rng.randint(1, 9), 3),
    "wide": lambda rng: Fraction(rng.choice([1, 5000, 10**6]), 100),
    "any": lambda rng: Fraction(rng.uniform(0.01, 5)),
}


def random_ontology(seed, weights, size=None):
    """An ontology, and its arcs from child to parent with exact costs: those of IS-A, and all that are walked."""
    rng = random.Random(seed)
    names = [f"c{i}" for i in range(size or rng.randint(2, 30))]
    tangle, reach = rng.choice([0, 0.1, 0.6]), rng.choice([3, len(names)])
    is_a = {
        (child, names[rng.randrange(max(i - reach, 0), i)])
        for i, child in enumerate(names[1:], 1)
        for _ in range((rng.random() > 0.08) + (rng.random() < tangle))
    }
    weight = {name: WEIGHTS[weights](rng) for name in names}
    membership = {arc: Fraction(rng.randint(1, 10), 10) for arc in sorted(is_a) if weights != "unit" and seed % 2}
    related = [rng.sample(names, 2) for _ in range(rng.choice([0, 0, 5]))]
    multiple = rng.choice([Fraction(1, 2), 1, 2, 10**6])
    ontology = build(
        OntologyDraft(
            is_a=sorted(is_a),
            concepts=names,
            weights={name: float(value) for name, value in weight.items()},
            memberships={arc: float(value) for arc, value in membership.items()},
            relations=[(a, "part_of", b) for a, b in related] + [(names[0], "ignored", names[-1])],
        )
    )
    code = {id: concept for concept, id in enumerate(ontology.ids)}
    tree = nx.MultiDiGraph()
    tree.add_nodes_from(range(len(ontology)))
    for child, parent in is_a:
        tree.add_edge(code[child], code[parent], cost=weight[child] * (2 - membership.get((child, parent), 1)))
    for name in names:
        if code[name] and not tree.out_degree(code[name]):
            tree.add_edge(code[name], 0, cost=weight[name])
    walked = tree.copy()
    for a, b in related:
        walked.add_edge(code[a], code[b], cost=weight[a] * multiple)
    return replace(ontology, walked={"part_of": float(multiple)} if related else {}), tree, walked


def undirected(graph):
    return nx.MultiGraph(list(graph.edges(data=True)))


def longest_paths(tree, cost):
    depths = {}
    for concept in reversed(list(nx.topological_sort(tree))):
        arcs = tree.out_edges(concept, data="cost")
        depths[concept] = max((depths[parent] + (price if cost else 1) for _, parent, price in arcs), default=0)
    return depths


def by_definition(name, tree, walked):
    """The distance as a function of two concepts, and D."""
    own_costs = name in ("weighted", "ancestor")
    depths = longest_paths(tree, own_costs)
    above = {concept: nx.descendants(tree, concept) | {concept} for concept in tree}
    content = {c: 1 - math.log(len(nx.ancestors(tree, c)) + 1) / math.log(len(tree)) for c in tree}
    graph = walked if name == "ancestor" else undirected(walked)
    cheapest = dict(nx.all_pairs_dijkstra_path_length(graph, weight="cost" if own_costs else None))

    def distance(a, b):
        if name == "ancestor":
            return min(cheapest[a][c] + cheapest[b][c] for c in cheapest[a].keys() & cheapest[b].keys())
        if name == "wu-palmer":
            return 1 - Fraction(2 * max(depths[c] + 1 for c in above[a] & above[b]), depths[a] + depths[b] + 2)
        if name == "jiang-conrath":
            return content[a] + content[b] - 2 * max(content[c] for c in above[a] & above[b])
        return cheapest[a][b]

    return distance, max(depths.values())


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("name", DISTANCES)
def test_distances_follow_their_definitions(geometry, name, weights):
    for seed in range(14):
        ontology, tree, walked = random_ontology(seed, weights)
        distance, depth = by_definition(name, tree, walked)
        found = geometry(ontology, name)
        a, b = np.indices((len(ontology),) * 2).reshape(2, -1)
        expected = [float(distance(*pair)) for pair in zip(a.tolist(), b.tolist(), strict=True)]
        table = found.distance(ontology, a, b)  # as the plugin gives it, before the host orders pairs or trims results
        if weights == "any" or name == "jiang-conrath":
            assert table == pytest.approx(expected, abs=1e-11)
        else:
            assert table.tolist() == expected  # so equal paths tie
        table = table.reshape(len(ontology), -1)
        assert found.depth == pytest.approx(float(depth), rel=1e-13)
        assert found.scale == {"wu-palmer": 1, "jiang-conrath": 2}.get(name, 2 * found.depth)
        assert (table == table.T).all() and not table.diagonal().any()
        assert table.min() >= 0 and table.max() <= found.scale


@pytest.mark.parametrize("weights", ["unit", "any"])
@pytest.mark.parametrize("name", DISTANCES)
def test_more_sources_than_one_search_takes(geometry, name, weights):
    ontology, tree, walked = random_ontology(5, weights, size=600 if weights == "unit" else 150)
    distance, _ = by_definition(name, tree, walked)
    a, b = np.random.default_rng(0).integers(len(ontology), size=(2, 1500))
    expected = [float(distance(*pair)) for pair in zip(a.tolist(), b.tolist(), strict=True)]
    assert geometry(ontology, name).between(a, b) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("weights", ["unit", "tenths", "any"])
@pytest.mark.parametrize("name", PATHS)
def test_a_path_costs_the_distance(geometry, name, weights):
    for seed in range(14):
        ontology, _, walked = random_ontology(seed, weights)
        found, arcs = geometry(ontology, name), undirected(walked)
        for a, b in np.random.default_rng(seed).integers(len(ontology), size=(15, 2)).tolist():
            path = found.path(a, b)
            steps = [
                min(1 if name == "edges" else arc["cost"] for arc in arcs[u][v].values()) for u, v in pairwise(path)
            ]
            assert (path[0], path[-1]) == (a, b) and ontology.under([found.meeting_point(a, b)])[[a, b]].all()
            if name != "ancestor" or not ontology.walked:  # there a cheaper arc may run the wrong way
                assert float(sum(steps)) == pytest.approx(found.between([a], [b])[0])


def test_a_shared_child_is_a_shortcut_except_for_ancestor(geometry):
    arcs = ["a1 root", "a2 a1", "a3 a2", "b1 root", "b2 b1", "b3 b2", "both a3", "both b3"]
    ontology = build(OntologyDraft(is_a=[tuple(arc.split()) for arc in arcs]))
    a, b = find_concept(ontology, "a3"), find_concept(ontology, "b3")
    assert [ontology.ids[c] for c in geometry(ontology).path(a, b)] == ["a3", "both", "b3"]
    assert geometry(ontology, "ancestor").between([a], [b]) == 6
    assert geometry(ontology, "wu-palmer").path(a, b) is None
    assert ontology.ids[geometry(ontology, "wu-palmer").meeting_point(a, b)] == "root"


def test_among_equal_paths_the_one_over_an_ancestor_is_shown(geometry):
    ontology = build(OntologyDraft(is_a=[("a", "top"), ("b", "top"), ("both", "a"), ("both", "b")]))
    path = geometry(ontology).path(find_concept(ontology, "a"), find_concept(ontology, "b"))
    assert [ontology.ids[concept] for concept in path] == ["a", "top", "b"]


@pytest.mark.parametrize("name", DISTANCES)
def test_one_concept_has_no_scale(geometry, name):
    found = geometry(build(OntologyDraft(concepts=["only"])), name)
    assert found.between([0], [0]) == 0 and found.depth == 0 and math.isnan(found.scale)


@pytest.fixture(scope="module", params=["plain", "with a fork at the end"])
def chain(request):
    is_a = [(f"c{i}", f"c{i - 1}") for i in range(1, 100_001)]
    return build(OntologyDraft(is_a=is_a + [("c100000", "c99998")] * (request.param != "plain")))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, 99_980) for name in PATHS),
        ("wu-palmer", 1 - 2 * 11 / (11 + 99_991)),
        ("jiang-conrath", math.log(99_991 / 11) / math.log(100_001)),
    ],
)
def test_a_chain_100_000_deep(geometry, chain, name, expected):
    found = geometry(chain, name)
    assert found.between([10], [99_990]) == pytest.approx([expected])
    assert found.depth == 100_000 and found.meeting_point(99_990, 10) == 10


@pytest.mark.parametrize("file", ["food.yaml", "food.csv", "food.ttl"])
def test_the_food_example_of_the_paper(cli, write, file):
    for a, b, expected in [
        ("Apple", "Kiwi", 2),
        ("Carrots", "Pepper", 2),
        ("Apple", "Meat", 4),
        ("Fruit", "Red Meat", 4),
    ]:
        assert float(cli("ontology", "distance", CONFIG / file, a, b).out) == expected
    rules = write("rules.txt", "Apple -> Kiwi\nApple -> Carrots\nPepper, Carrots -> Turkey, Chicken\n")
    rows = cli("rank", "--rules", rules, "--ontology", CONFIG / file, "--format", "json", "--no-save").json()
    assert [(row["distance"], row["du"]) for row in rows] == [(6, 1), (4, 2 / 3), (2, 1 / 3)]


@pytest.mark.parametrize(
    "file",
    ["hp.obo.gz", "pato.obo", "goslim_generic.obo", "pizza.owl", "unesco-thesaurus.ttl.gz", "google_taxonomy.txt"],
)
def test_pairs_of_public_ontologies(geometry, shared, file):
    pairs = json.loads((shared / "ontologies" / "expected.json").read_text())[file]["pairs"]
    ontology = rulekit.load_ontology(shared / "ontologies" / file)
    a, b = ([find_concept(ontology, pair[end]) for pair in pairs] for end in "ab")
    for name, key in [("weighted", "undirected"), ("edges", "undirected"), ("ancestor", "via_common_ancestor")]:
        assert geometry(ontology, name).between(a, b).tolist() == [pair[key] for pair in pairs]
