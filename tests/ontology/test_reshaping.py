import random

import networkx as nx
import numpy as np
import pytest

from rulekit.base.errors import UsageError
from rulekit.base.spec import OntologyOptions
from rulekit.model.arrays import Ragged
from rulekit.model.dataset import Columns, Dataset
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyDraft
from rulekit.ontology.grounding import ground
from rulekit.ontology.reshaping import at_level, has_nested_items, propagated


def grounded(ontology, baskets, columns=None, **settings):
    items = list(dict.fromkeys(item for basket in baskets for item in basket))
    data = Dataset(items, Ragged.of([list(map(items.index, basket)) for basket in baskets]), columns)
    return data, ground(ontology, items, OntologyOptions.of(settings))[0]


def sets(data):
    rows = data.baskets.to_lists(data.items)
    assert len(set(data.items)) == len(data.items) and all(len(set(row)) == len(row) for row in rows)
    return list(map(set, rows))


def paths(*lines, levels=()):
    draft = OntologyDraft(levels=levels)
    for line in lines:
        draft.add_path(line.split("/"))
    return build(draft)


@pytest.fixture
def shop():
    lines = ["meat/sausage/sausage", "meat/sausage/ham", "meat/Other/tripe", "soap/Other/soap"]
    return paths(*lines, levels=["Department", "Shelf", "Product"])


def random_case(seed):
    rng = random.Random(seed)
    is_a = [(f"c{i}", f"c{rng.randrange(i)}") for i in range(1, 25) for _ in range(rng.choice([1, 1, 2]))]
    graph = nx.DiGraph(is_a)
    graph.add_node("unmatched")
    baskets = [rng.sample(sorted(graph), rng.randint(0, 3)) for _ in range(10)]
    above = {name: nx.descendants(graph, name) | {name} for name in graph}
    return graph, above, baskets, *grounded(build(OntologyDraft(is_a=is_a)), baskets)


@pytest.mark.parametrize("seed", range(20))
def test_a_level_replaces_items_by_all_their_ancestors_there(seed):
    graph, above, baskets, data, grounding = random_case(seed)
    depths = {name: nx.dag_longest_path_length(graph.subgraph(above[name])) for name in graph}
    for level in range(1, max(depths.values()) + 1):
        becomes = {name: {c for c in above[name] if depths[c] == level} or {name} for name in graph}
        found, placed = at_level(data, grounding, str(level))
        assert sets(found) == [set().union(*map(becomes.get, basket)) for basket in baskets]
        assert [placed.ontology.ids[c] if c >= 0 else "unmatched" for c in placed.concepts] == found.items


@pytest.mark.parametrize("seed", range(20))
def test_propagating_adds_all_ancestors(seed):
    _, above, baskets, data, grounding = random_case(seed)
    found, placed, conflicts = propagated(data, grounding)
    assert sets(found) == [set().union(*map(above.get, basket)) for basket in baskets]
    assert [placed.ontology.ids[c] if c >= 0 else "unmatched" for c in placed.concepts] == found.items
    assert list(map(set, conflicts.to_lists(found.items))) == [above[item] - {item} for item in found.items]
    present = np.arange(len(data.items)) % 4 == 0
    chosen = data.items[::4]
    assert has_nested_items(grounding, present) == any(a != b and a in above[b] for a in chosen for b in chosen)


def test_a_level_names_groups_by_label_where_that_is_plain(shop):
    data, grounding = grounded(shop, [["ham", "sausage"], ["tripe", "soap"]])
    assert sets(at_level(data, grounding, "shelf")[0]) == [{"sausage"}, {"meat > Other", "soap > Other"}]
    assert sets(at_level(data, grounding, "1")[0]) == [{"meat"}, {"meat", "soap"}]


@pytest.mark.parametrize("level", ["0", "4", "Shelve"])
def test_an_unknown_level_is_refused(shop, level):
    with pytest.raises(UsageError, match="from 1 to 3 or one of the level columns Department, Shelf, Product"):
        at_level(*grounded(shop, [["ham"]]), level)


def test_the_text_of_an_added_ancestor_leads_back_to_it(shop):
    found, placed, _ = propagated(*grounded(shop, [["ham"], ["soap"]]))
    assert sets(found) == [{"ham", "meat > sausage", "meat"}, {"soap", "soap > Other", "soap (top level)"}]
    assert ground(shop, found.items, OntologyOptions())[0].concepts.tolist() == placed.concepts.tolist()


def test_ancestors_are_spelt_as_the_data_spells_its_items():
    labels = {"X:1": "All", "X:2": "Fruit", "X:3": "Apple"}
    ontology = build(OntologyDraft(is_a=[("X:2", "X:1"), ("X:3", "X:2")], labels=labels))
    assert sets(propagated(*grounded(ontology, [["X:3"]]))[0]) == [set(labels)]
    assert sets(propagated(*grounded(ontology, [["apple"], ["FRUIT"]]))[0])[0] == {"apple", "FRUIT", "All"}


def test_a_mapped_item_does_not_stand_for_its_concept(shop):
    data, grounding = grounded(shop, [["ham"], ["pie"]], map={"pie": "meat"})
    found, _, conflicts = propagated(data, grounding)
    assert sets(found) == [{"ham", "meat > sausage", "meat"}, {"pie", "meat"}]
    assert conflicts.to_lists(found.items)[found.items.index("pie")] == ["meat"]
    assert sets(at_level(data, grounding, "1")[0]) == [{"meat"}, {"meat"}]


def test_a_table_stays_one_while_values_stay_in_their_columns():
    ontology = paths("person/degree/Higher/BA", "person/degree/Higher/MA", "person/sex/F")
    columns = Columns(["degree", "sex"], np.array([0, 1, 0], np.int32), {"degree": ["BA", "MA"], "sex": ["F", "M"]})
    data, grounding = grounded(ontology, [["degree=BA", "sex=F"], ["degree=MA"]], columns)
    found, _ = at_level(data, grounding, "2")
    assert sets(found) == [{"degree=Higher", "sex=F"}, {"degree=Higher"}]
    assert [found.columns.names[c] for c in found.columns.of_item] == [item.split("=")[0] for item in found.items]
    assert list(found.columns.domains) == ["sex"]


def test_propagating_a_very_deep_chain_is_refused_but_a_level_works():
    chain = build(OntologyDraft(is_a=[(str(i), str(i - 1)) for i in range(1, 20_000)]))
    data, grounding = grounded(chain, [["19999"]])
    assert sets(at_level(data, grounding, "5")[0]) == [{"5"}]
    with pytest.raises(UsageError, match="Too many ancestors"):
        propagated(data, grounding)
