import numpy as np
import pytest

import rulekit
from rulekit.base.errors import InputError, RulekitError, UsageError
from rulekit.base.notices import collected_notes
from rulekit.base.spec import OntologyOptions
from rulekit.model.dataset import Columns
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyDraft
from rulekit.ontology.grounding import find_concept, ground, ground_names
from rulekit.ontology.selection import select_items
from rulekit.ontology.spelling import folded

NS = "http://example.org/food#"


def paths(*lines):
    draft = OntologyDraft()
    for line in lines:
        draft.add_path(line.split("/"))
    return build(draft)


@pytest.fixture
def food():
    names = ["Milk", "RedMeat", "Lime", "LimeTree", "Polish", "polish", "Cheese"]
    return build(
        OntologyDraft(
            is_a=[(NS + name, NS + "Food") for name in names],
            labels={NS + "Milk": "milk", NS + "Lime": "lime", NS + "LimeTree": "lime", NS + "Cheese": "Fromage"},
            synonyms=[(NS + "Milk", "cow juice"), (NS + "Cheese", "milk")],
            aliases=[(NS + "Milk", "OLD:1"), (NS + "RedMeat", "Fromage")],
            obsolete={"GONE:1", "GONE:2"},
            replaced_by=[("GONE:1", "GONE:2"), ("GONE:2", NS + "Milk")],
            prefixes={"food": NS},
            instances=[(NS + "Brie", NS + "Cheese"), (NS + "Feta", NS + "Cheese")],
            relations=[(NS + "Cheese", NS + "madeFrom", NS + "Milk")],
        )
    )


@pytest.fixture
def shop():
    return paths(
        "meat/sausage/sausage", "meat/sausage/ham", "meat/Other", "dairy/Other", "dairy/milk", "soap/cleaner/soap"
    )


@pytest.fixture
def census():
    return paths(
        "Education/education/Higher/Bachelors", "Education/education/Other", "Personal/race/Other", "Work/income/<=50K"
    )


def matched(ontology, items, columns=None, **settings):
    grounding, _ = ground(ontology, items, OntologyOptions.of(settings), columns=columns)
    return [grounding.ontology.ids[c].removeprefix(NS) if c >= 0 else None for c in grounding.concepts]


@pytest.mark.parametrize(
    ("item", "concept"),
    [
        (NS + "Milk", "Milk"),
        ("food:Milk", "Milk"),
        ("OLD:1", "Milk"),
        ("GONE:1", "Milk"),
        ("Fromage", "RedMeat"),  # an id before a label
        ("milk", "Milk"),  # a label before a synonym
        ("LimeTree", "LimeTree"),
        ("Lime", "Lime"),  # an exact local name before two loose labels
        ("Cow_Juice", "Milk"),
        ("red meat", "RedMeat"),
        ("polish", "polish"),
        ("POLISH", None),
        ("lime", None),
        ("food:Brie", "Brie"),
        ("brie", "Brie"),
    ],
)
def test_the_order_of_names(food, item, concept):
    assert matched(food, [item, "milk"])[0] == concept


@pytest.mark.parametrize(("a", "b"), [("-5", "5"), ("1-2", "12"), ("Rh-", "Rh"), ("x=-5", "x=5"), ("007", "7")])
def test_a_sign_or_range_is_no_mere_hyphen(a, b):
    assert folded(a) != folded(b)


@pytest.mark.parametrize(("a", "b"), [("B-12", "b12"), ("cafe\u0301", "CAFÉ"), ("a = 5", "A=5"), ("1 - 2", "1-2")])
def test_spellings_that_are_one(a, b):
    assert folded(a) == folded(b)


def test_among_paths_the_lowest_wins_and_equals_are_reported(shop):
    assert matched(shop, ["sausage", "SOAP", "meat > sausage", "soap (top level)"]) == [
        "meat > sausage > sausage",
        "soap > cleaner > soap",
        "meat > sausage",
        "soap",
    ]
    _, unmatched = ground(shop, ["Other", "ham"], OntologyOptions())
    assert sorted(unmatched[0]["tied"]) == ["dairy > Other", "meat > Other"]


def test_unmatched_items_come_most_frequent_first_with_near_spellings(shop):
    with collected_notes() as notes:
        _, unmatched = ground(shop, ["zebra", "ham", "mlik"], OntologyOptions(), counts=np.array([2, 9, 5]))
    assert unmatched == [{"item": "mlik", "count": 5, "near": ["milk"]}, {"item": "zebra", "count": 2, "near": []}]
    assert '2 of 3 items: "mlik" (did you mean "milk"?), "zebra"' in notes[0]


def test_no_match_at_all_is_an_error(shop):
    with pytest.raises(RulekitError, match=r"No item matches.*mlik.*--map"):
        ground(shop, ["mlik"], OntologyOptions())


def test_a_value_is_looked_for_under_its_attribute(census):
    items = ["race=Other", "education=other", "education=Bachelors", "income=<=50K", "race=Bachelors", "size=9"]
    assert matched(census, items) == [
        "Personal > race > Other",
        "Education > education > Other",
        "Education > education > Higher > Bachelors",
        "Work > income > <=50K",
        "race=Bachelors",
        None,
    ]


def test_a_new_leaf_deepens_the_ontology_and_can_be_weighted():
    table = paths("top/a=b", "top/a", "top/colour=red")
    columns = Columns(["a=b", "colour"], np.array([0, 1], np.int32))
    grounding, _ = ground(table, ["a=b=c", "colour=red"], OntologyOptions(weight={"a=b=c": 3}), columns=columns)
    grown, (leaf, named) = grounding.ontology, grounding.concepts
    assert [grown.ids[parent] for parent in grown.parents[leaf]] == ["top > a=b"]
    assert (grown.ids[named], grown.depth, table.depth) == ("top > colour=red", 4, 1)


def test_only_the_individuals_that_items_name_become_leaves(food):
    grounding, _ = ground(food, ["Brie", "brie"], OntologyOptions(weight={"Feta": 2}))
    assert grounding.concepts.tolist() == [len(food)] * 2 and len(grounding.ontology) == len(food) + 1
    assert grounding.ontology.parents[len(food)].tolist() == [find_concept(food, "Cheese")]


@pytest.mark.parametrize(
    "text",
    [
        "item,concept\n0117,ham\nmilk,dairy > Other\nunused,nowhere\n",
        "0117\tham\nmilk\tdairy > Other\n",
        "My map\n\nConcept;Item\nham;0117\n\nDAIRY > other;Milk\n",
        "note,Item,Concept\nx,0117,ham\ny,milk,dairy > Other\nz,117,\n",
        "sku,category\n0117,ham\n0117,HAM\nmilk,dairy > Other\n",
    ],
)
def test_a_map_comes_before_names(shop, write, text):
    expected = ["meat > sausage > ham", "dairy > Other", None]
    assert matched(shop, ["0117", "milk", "117"], map=write("map.csv", text)) == expected


def test_a_map_from_python_can_name_attributes(shop):
    assert matched(shop, ["7", "kind=ham", "kind=new"], map={7: "milk", "kind": "meat"}) == [
        "dairy > milk",
        "meat > sausage > ham",
        "kind=new",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,concept\na,mlik\n", r'line 2: .*no concept "mlik". Did you mean "milk"'),
        ("item,concept\na,Other\n", r'line 2: "Other" could mean'),
        ("item,concept\na,ham\na,milk\n", "line 3: .*second concept"),
        ("a,b,c\nd,e,f\n", "two columns"),
    ],
)
def test_a_faulty_map_names_the_place(shop, write, text, message):
    with pytest.raises(InputError, match=message):
        matched(shop, ["a"], map=write("map.csv", text))


def test_a_map_that_names_no_item_is_pointed_out(shop):
    with collected_notes() as notes:
        matched(shop, ["ham"], map={"milk": "ham"})
    assert "--map names none" in notes[0]


def test_weights_and_relations_change_distances(food):
    ontology = ground_names(food, [], OntologyOptions.of({"weight": "milk=5", "relation": "made from=0.5"})).ontology
    assert rulekit.load_ontology(ontology).distance("Cheese", "milk") == 0.5
    assert rulekit.load_ontology(ontology).distance("red meat", "milk") == 1 + 1 + 0.5
    assert ontology.depth == 5
    assert rulekit.load_ontology(food).distance("Brie", "milk") == 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"weight": "mlik=2"}, 'Did you mean "milk"'),
        ({"weight": "lime=2"}, "could mean"),
        ({"relation": "x"}, "madeFrom"),
    ],
)
def test_unknown_weights_and_relations_are_refused(food, settings, message):
    with pytest.raises(UsageError, match=message):
        matched(food, ["milk"], **settings)


def selected(names, items, ontology=None, columns=None):
    grounding = ontology and ground(ontology, items, OntologyOptions())[0]
    return [items[code] for code in np.flatnonzero(select_items(names, items, grounding, columns, "--involving"))]


def test_selecting_a_concept_leaves_out_the_items_of_its_near_namesake(food):
    assert selected(["polish"], ["Polish", "milk"], food) == []


def test_selecting_by_item_attribute_or_concept(shop, census):
    items = ["ham", "sausage", "milk", "Bag", "Other"]
    assert selected(["meat", "bag"], items, shop) == ["ham", "sausage", "Bag"]
    assert selected(["Other", "cleaner"], items, shop) == ["Other"]
    with collected_notes() as notes:
        assert selected(["sausage"], items, shop) == ["sausage"]
    assert '"meat > sausage"' in notes[-1]
    values = ["race=Other", "education=Bachelors", "education=Other"]
    assert selected(["education=Higher"], values, census) == ["education=Bachelors"]
    assert selected(["Education"], values) == values[1:]
    assert selected(["race"], values, columns=Columns(["race", "education"], np.array([0, 1, 1]))) == values[:1]


@pytest.mark.parametrize(
    ("name", "message"), [("hma", "no item"), ("diary", 'Did you mean "dairy"'), ("Other", "could mean")]
)
def test_selecting_an_unknown_name_is_refused(shop, name, message):
    with pytest.raises(UsageError, match=f"--involving: .*{message}"):
        selected([name], ["ham"], shop)
