import pytest

import rulekit
from rulekit.base.errors import InputError
from tests.plugins.ontologies.samples import arcs
from tests.support import CONFIG

TREE = "concepts:\n  Food:\n    Fruit: [Apple, Kiwi, Other]\n    Preserves: [Jam, Other]\n"


def test_parents_weights_memberships_labels_and_synonyms(load):
    details = (
        "parents: {Jam: [Fruit]}\nweights: {Kiwi: 7, Fruit > Other: 2}\nmemberships: {Jam: {Fruit: 0.5}}\n"
        "labels: {Apple: {de: Apfel}}\nsynonyms: {Kiwi: [Kiwifruit]}\n"
    )
    ontology = load("t.yaml", TREE + details)
    assert [ontology.distance(name, "Fruit") for name in ("Kiwifruit", "Jam", "Food > Fruit > Other")] == [7, 1.5, 2]
    assert "Apple" in ontology.labels
    assert "Apfel" in load("t.yaml", TREE + details, language="de").labels


@pytest.mark.parametrize(
    "text",
    [
        "Food:\n  Fruit: [Apple]\n  Salt:\n",
        "Food:\n  - Fruit:\n    - Apple\n  - Salt\n",
        "- Food:\n    Fruit: Apple\n    Salt: ~\n",
        '{"Food": {"Fruit": ["Apple"], "Salt": null}}',
        "name: shop\nConcepts: {Food: [{Fruit: [Apple]}, Salt]}\nweights:\n",
    ],
)
def test_ways_to_write_a_tree(load, text):
    assert arcs(load("t.yaml", text)) == {("Fruit", "Food"), ("Apple", "Fruit"), ("Salt", "Food")}


def test_a_tree_in_a_text_file_or_a_dict(load):
    assert arcs(load("t.txt", TREE)) == arcs(load("t.yml", TREE))
    assert arcs(rulekit.load_ontology({"Fruit": ["Apple", 7]})) == {("Apple", "Fruit"), ("7", "Fruit")}


def test_names_stay_text(load):
    names = ["no", "on", "010", "10", "1.10", "null", "a > b"]
    assert {child for child, _ in arcs(load("t.yaml", f"top: [{', '.join(names)}]"))} == set(names)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TREE + "parents:\n  Food: [Jam]", r'line 6: "Food" is its own ancestor \(Food → Jam → Preserves → Food\)'),
        (TREE + "weights: {Kiwi: -1}", 'line 5: The weight of "Kiwi" must be a positive'),
        (TREE + "weights: {Kiwii: 2}", 'line 5: "Kiwii" is not among the concepts. Did you mean "Kiwi"'),
        (TREE + "weights: {Other: 2}", 'could be "Food > Fruit > Other" or "Food > Preserves > Other"'),
        (TREE + "weigths: {Kiwi: 2}", 'Did you mean "weights"'),
        (TREE + "memberships: {Jam: {Fruit: 0.5}}", '"Fruit" is not a parent of "Jam"'),
        ("Food:\n  Fruit: Apple, Kiwi\n", "line 2: .* one name or several"),
        ("Food:\n  Fruit:\n    Apple\n    Kiwi\n", 'line 3: "Apple" and the line below it would be one name'),
        ("Food:\n  Fruit:\n    -Apple\n    -Kiwi\n", 'line 3: .* Start each with "- "'),
        (TREE + "  weights: {Kiwi: 2}", 'line 5: "weights" is indented under "concepts"'),
        ("Concepts:\n  Fruit: [Kiwi]\n  weights: {Kiwi: 2}", 'line 3: "weights" is indented'),
        ("name: shop\ndata: baskets.csv\n", "line 1: .* Is this an ontology"),
        ("concept:\n  a: [b]\nweights: {b: 2}\n", 'under the key "concepts"'),
        ("concepts:\n", "no classes, terms or concepts"),
        ("just words", "Expected a tree"),
    ],
)
def test_mistakes_are_named(load, text, message):
    with pytest.raises(InputError, match=message):
        load("t.yaml", text)


def test_the_census_ontologies():
    plain, weighted = (rulekit.load_ontology(CONFIG / name) for name in ("census.yaml", "census-bachelors.yaml"))
    assert (len(plain), plain.depth, weighted.depth) == (81, 3, 9)
    assert list(plain.ids) == list(weighted.ids)
    assert [o.distance("education=Bachelors", "age=[30,50)") for o in (plain, weighted)] == [6, 12]
