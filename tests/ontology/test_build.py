import logging
import random

import networkx as nx
import numpy as np
import pytest

from rulekit.base.errors import InputError
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyDraft
from rulekit.ontology.record import ontology_digest


def random_arcs(seed, cyclic=False):
    chance = random.Random(seed)
    pairs = [chance.sample(range(25), 2) for _ in range(35)]
    return [tuple(f"c{end}" for end in (pair if cyclic else sorted(pair))) for pair in pairs]


@pytest.mark.parametrize("seed", range(20))
def test_depths_ancestors_and_descendants_agree_with_networkx(seed):
    is_a = random_arcs(seed)
    weights = {child: 1 + len(child) * seed / 4 for child, _ in is_a[::3]}
    ontology = build(OntologyDraft(is_a, weights=weights))
    graph = nx.DiGraph(is_a)
    roots = [node for node in graph if graph.out_degree(node) == 0]
    graph.add_edges_from((root, "(root)") for root in roots if len(roots) > 1)
    nx.set_edge_attributes(graph, {arc: weights.get(arc[0], 1) for arc in graph.edges}, "weight")

    assert np.all(ontology.parents.codes < ontology.parents.rows)
    assert ontology.depth == pytest.approx(nx.dag_longest_path_length(graph))
    assert (ontology.summary()["roots"], ontology.summary()["edges"]) == (len(roots), len(set(is_a)))
    above = ontology.ancestors(range(len(ontology))).to_lists(ontology.ids)
    for concept, id in enumerate(ontology.ids):
        assert set(above[concept]) == nx.descendants(graph, id) | {id}
        assert set(np.array(ontology.ids)[ontology.under([concept])]) == nx.ancestors(graph, id) | {id}


@pytest.mark.parametrize("seed", range(20))
def test_cycles_merge_as_strong_components_in_any_order_of_rows_and_files(seed):
    is_a = random_arcs(seed, cyclic=True)
    ontology = build(OntologyDraft(is_a, merge_cycles=True))
    condensed = nx.condensation(nx.DiGraph(is_a))
    assert (ontology.summary()["concepts"], ontology.summary()["edges"]) == (len(condensed), len(condensed.edges))
    random.Random(seed).shuffle(is_a)
    halves = [OntologyDraft(half, merge_cycles=True) for half in (is_a[:10], is_a[10:])]
    assert ontology_digest(build(halves)) == ontology_digest(ontology)


def test_equivalents_become_one_concept_with_a_note(caplog):
    caplog.set_level(logging.INFO, "rulekit")
    draft = OntologyDraft([("x", "a"), ("y", "b")], ["a", "b"], {"b": "Bee"}, equivalents=[("a", "z"), ("z", "b")])
    ontology = build(draft)
    assert (ontology.ids, ontology.labels[0], ontology.aliases) == (["b", "x", "y"], "Bee", {"a": 0, "z": 0})
    assert "b = a = z" in caplog.text


def test_the_label_of_a_merged_concept_still_names_it():
    ontology = build(OntologyDraft(concepts=["a", "b"], labels={"a": "One", "b": "Two"}, equivalents=[("a", "b")]))
    assert (ontology.labels, ontology.synonyms) == (["One"], [("Two", 0)])


def test_a_typed_cycle_across_files_is_an_error_even_beside_owl():
    owl = OntologyDraft([("p", "q"), ("q", "p")], merge_cycles=True)
    first = OntologyDraft([("a", "b")], lines=[2], source="first.csv")
    second = OntologyDraft([("c", "a"), ("b", "a")], lines=[2, 3], source="second.csv")
    with pytest.raises(InputError, match=r'second.csv, line 3: "b" is its own ancestor \(b → a → b\)'):
        build([owl, first, second])


def test_a_long_cycle_is_shortened():
    with pytest.raises(InputError, match=r"… 990 more → 999\)"):
        build(OntologyDraft([(str(n), str((n + 1) % 1000)) for n in range(1000)]))


def test_replaced_terms_lead_to_their_successor_unless_there_are_several():
    chain = [(f"old{n}", f"old{n + 1}") for n in range(5000)] + [("old5000", "a")]
    replaced_by = [*chain, ("split", "a"), ("split", "b"), ("loop", "pool"), ("pool", "loop")]
    obsolete = {old for old, _ in replaced_by}
    ontology = build(OntologyDraft([("b", "a"), ("old0", "a")], obsolete=obsolete, replaced_by=replaced_by))
    assert ontology.ids == ["a", "b"]
    assert ontology.aliases == {old: 0 for old, _ in chain}
    assert ontology.synonyms == [("split", 0), ("split", 1)]


def test_a_table_extends_a_tree_by_name():
    tree = OntologyDraft()
    tree.add_path(["Food", "Fruit", "Apple"])
    ontology = build([tree, OntologyDraft([("Pear", "Fruit")])])
    assert ontology.parents.to_lists(ontology.labels) == [[], ["Food"], ["Fruit"], ["Fruit"]]


def test_the_virtual_root_takes_no_name_that_is_in_use():
    ontology = build(OntologyDraft(concepts=["(root)", "b"]))
    assert len(set(ontology.ids)) == 3
    assert ontology.summary() == {"concepts": 2, "edges": 0, "roots": 2, "depth": 1, "leaves": 2}
