import gzip
import logging
import random
import subprocess
import sys

import pandas as pd
import pytest

import rulekit
from rulekit.base.errors import InputError, UsageError
from tests.plugins.ontologies.samples import arcs
from tests.support import CONFIG

TREE = {("Fruit", "Food"), ("Meat", "Food"), ("Apple", "Fruit"), ("Kiwi", "Fruit"), ("Beef", "Meat")}
SAME_TREE = {
    "child, parent": "child,parent/Fruit,Food/Meat,Food/Apple,Fruit/Kiwi,Fruit/Beef,Meat",
    "parent first": "Parent;Child/Food;Fruit/Food;Meat/Fruit;Apple/Fruit;Kiwi/Meat;Beef",
    "own parent": "child,parent/Food,Food/Fruit,Food/Meat,Food/Apple,Fruit/Kiwi,Fruit/Beef,Meat",
    "no header": "Fruit,Food/Meat,Food/Apple,Fruit/Kiwi,Fruit/Beef,Meat",
    "no header, parent first": "Food,Fruit/Food,Meat/Fruit,Apple/Fruit,Kiwi/Meat,Beef",
    "other names": "Begriff,Oberbegriff/Fruit,Food/Meat,Food/Apple,Fruit/Kiwi,Fruit/Beef,Meat",
    "ids": "id,name,parent_id/1,Food,NULL/2,Fruit,1/3,Meat,1/4,Apple,2/5,Kiwi,2/6,Beef,3",
    "ids from pandas": ",id,name,parent_id/0,1,Food,/1,2,Fruit,1.0/2,3,Meat,1.0"
    "/3,4,Apple,2.0/4,5,Kiwi,2.0/5,6,Beef,3.0",
    "parents by name": "id,name,parent/1,Food,/2,Fruit,Food/3,Meat,Food/4,Apple,Fruit/5,Kiwi,Fruit/6,Beef,Meat",
    "title": "Our range//child,parent/Fruit,Food//Meat,Food/Apple,Fruit/child,parent/Kiwi,Fruit/Beef,Meat",
    "total": "child,parent,weight/Fruit,Food,1/Meat,Food,1/Apple,Fruit,1/Kiwi,Fruit,1/Beef,Meat,1.5/Total,,5.5",
    "counted": "child,parent/Fruit,Food/Meat,Food/Apple,Fruit/Kiwi,Fruit/Beef,Meat/Total,5",
    "fenced": "```csv/child,parent/Fruit,Food/Meat,Food/Apple,Fruit/Kiwi,Fruit/Beef,Meat/```",
    "parents in capitals": "child,parent/Fruit,Food/Meat,FOOD/Apple,fruit/Kiwi,Fruit/Beef,Meat",
    "groups in capitals": "a,b,c/Food,Fruit,Apple/FOOD,Fruit,Kiwi/Food,Meat,Beef//Source: the buyers",
    "levels down": "a,b,c/Food,Fruit,Apple/Food,Fruit,Kiwi/Food,Meat,Beef",
    "levels up": "item,level1,level2/Apple,Fruit,Food/Kiwi,Fruit,Food/Beef,Meat,Food",
    "levels, no header": "Apple,Fruit,Food/Kiwi,Fruit,Food/Beef,Meat,Food",
    "levels, shuffled": "item,department,aisle/Apple,Food,Fruit/Kiwi,Food,Fruit/Beef,Food,Meat",
    "grandparent": "item,parent,grandparent/Apple,Fruit,Food/Kiwi,Fruit,Food/Beef,Meat,Food",
    "ragged down": "Food/Food,Fruit/Food,Fruit,Apple/Food,Fruit,Kiwi/Food,Meat/Food,Meat,Beef",
    "ragged up": "x,y,z/Apple,Fruit,Food/Kiwi,Fruit,Food/Beef,Meat,Food/Meat,Food,",
    "merged cells": "Dept,Shelf,Item/Food,Fruit,Apple/,,Kiwi/,Meat,Beef",
    "outline": "L1,L2,L3/Food,,/,Fruit,/,,Apple/,,Kiwi/,Meat,/,,Beef",
    "prices": "product,price,category,department,is_active"
    "/Apple,1.5,Fruit,Food,y/Kiwi,2,Fruit,Food,y/Beef,9,Meat,Food,y",
    "sku": "sku,name,category,department/007,Apple,Fruit,Food/7,Kiwi,Fruit,Food/8,Beef,Meat,Food",
    "twin columns": "product_id,product_name,aisle_id,aisle,department_id,department"
    "/1,Apple,1,Fruit,1,Food/2,Kiwi,1,Fruit,1,Food/3,Beef,2,Meat,1,Food",
    "codes and names": "Segment,Segment Name,Family,Family Name,Commodity,Commodity Name"
    "/1,Food,11,Fruit,111,Apple/1,Food,11,Fruit,112,Kiwi/1,Food,12,Meat,121,Beef",
    "numbered paths": "1,Food,,/2,Food,Fruit,/3,Food,Fruit,Apple/4,Food,Fruit,Kiwi/5,Food,Meat,/6,Food,Meat,Beef",
    "item and path": "item,category/Apple,Food > Fruit/Kiwi,Food > Fruit/Beef,Food > Meat",
    "id and path": "id,path/1,Food/2,Food > Fruit/3,Food > Fruit > Apple/4,Food > Fruit > Kiwi/5,Food > Meat > Beef",
    "path lines": "Food > Fruit > Apple/Food > Fruit > Kiwi/Food > Meat > Beef",
    "tight path lines": "Category/Food>Fruit>Apple/Food>Fruit>Kiwi/Food>Meat>Beef",
    "path lines with ids": "# v1/1 - Food/3 - Food > Fruit > Apple/4 - Food > Fruit > Kiwi/5 - Food > Meat > Beef",
}


def rows(text):
    return text.replace("/", "\n") + "\n"


@pytest.mark.parametrize("form", SAME_TREE)
def test_one_tree_however_it_is_laid_out(load, form):
    ontology = load("t.csv", rows(SAME_TREE[form]))
    assert arcs(ontology) == TREE
    assert len(ontology) == 6


@pytest.mark.parametrize("name", ["food.yaml", "food.csv", "food.ttl"])
def test_the_food_example(name):
    food = rulekit.load_ontology(CONFIG / name)
    assert (len(food), food.depth) == (16, 3)
    pairs = [("Apple", "Kiwi"), ("Carrots", "Pepper"), ("Apple", "Meat"), ("Fruit", "Red Meat")]
    assert [food.distance(a, b) for a, b in pairs] == [2, 2, 4, 4]


def test_excel_tsv_gzip_and_frames(load, tmp_path):
    frame = pd.DataFrame(sorted(TREE), columns=["child", "parent"])
    frame.to_excel(tmp_path / "t.xlsx", index=False, startrow=2)
    assert arcs(rulekit.load_ontology(tmp_path / "t.xlsx")) == arcs(rulekit.load_ontology(frame)) == TREE
    assert arcs(load("t.tsv.gz", gzip.compress(frame.to_csv(sep="\t").encode()))) == TREE


def test_in_level_columns_a_concept_is_its_whole_path(load):
    ontology = load("t.csv", rows("level1,level2,item/Food,Other,salt/Drink,Other,cola/Food,sausage,sausage"))
    assert ontology.distance("salt", "cola") == 6
    assert ontology.distance("sausage", "Food") == 2
    assert ontology.levels == ("level1", "level2", "item")


def test_shelves_of_one_name_in_every_department(load):
    text = rows("department,category,product/Men,Shoes,a/Men,Hats,b/Women,Shoes,c/Women,Hats,d/Kids,Hats,e")
    assert [load("t.csv", text).distance("a", other) for other in "bc"] == [4, 6]
    assert load("t.csv", rows("a,b,c/Food,Other,salt/Drink,Other,cola/Food,Other,rice")).distance("salt", "cola") == 6


def test_an_item_without_groups_does_not_inherit_those_above_it(load):
    ontology = load("t.csv", rows("dept,shelf,item/Food,Fruit,Apple/Food,Fruit,Kiwi/,,Bag/Food,,Salt"))
    assert arcs(ontology) == {("Fruit", "Food"), ("Apple", "Fruit"), ("Kiwi", "Fruit"), ("Salt", "Food")}


def test_two_unnamed_columns_are_links_unless_they_are_items_and_group_numbers(load):
    assert load("t.csv", rows("Begriff,Gruppe/a,X/b,Y/c,Z/d,a")).distance("d", "X") == 2
    assert load("t.csv", rows("item,group/1,2/2,1/3,1/4,2")).distance("2 > 1", "4") == 2


def test_columns_given_by_number_keep_a_first_row_that_shares_nothing(load):
    text = rows("Ham,Meat/Apple,Fruit/Kiwi,Fruit")
    for options in ({"levels": "2,1"}, {"id_column": "1", "parent_column": "2"}):
        assert arcs(load("t.csv", text, **options)) == {("Ham", "Meat"), ("Apple", "Fruit"), ("Kiwi", "Fruit")}
    assert len(load("t.csv", rows("item,group/Apple,Fruit"), levels="2,1")) == 2


def test_an_item_shows_that_a_first_row_is_no_header(tmp_path):
    def rank(text, **options):
        (tmp_path / "t.csv").write_text(rows(text))
        return rulekit.rank([["ham", "Apple"], ["Kiwi"]] * 3, ontology="t.csv", min_support=2, **options)

    with pytest.raises(InputError, match='line 1: "Ham, Meat" looks like a header, but names an item'):
        rank("Ham,Meat/Apple,Fruit/Kiwi,Fruit")
    for ranking in (
        rank("Ham,Meat/Apple,Fruit/Kiwi,Fruit", levels="2,1"),
        rank("Ware,Gruppe/Ham,Meat/Apple,Fruit/Kiwi,Fruit"),
    ):
        assert ranking.to_pandas()["distance"].tolist() == [4, 4]


def test_a_concept_may_be_called_total(load):
    assert ("Total", "1") in arcs(load("t.csv", rows("child,parent/1,/Skyr,1/Total,1")))


def test_ids_stay_text(load):
    ontology = load("t.csv", rows("child,parent/007,NA/7,NA/1.10,None/1.1,None"))
    assert arcs(ontology) == {("007", "NA"), ("7", "NA"), ("1.10", "None"), ("1.1", "None")}


def test_weight_membership_relation_and_label_columns(load):
    text = rows("child;parent;weight;membership;relation;label/a;top;2,5;;is_a;Aa/b;top;;0.5;;/c;top/c;a;;;part_of;")
    ontology = load("t.csv", text)
    assert [ontology.distance(name, "top") for name in ("Aa", "b", "c")] == [2.5, 1.5, 1]
    assert ontology.distance("c", "a") == 3.5
    assert load("t.csv", text, relation="part_of").distance("c", "a") == 1


def test_several_parents_in_rows_cells_or_columns(load):
    expected = {("jam", "a"), ("jam", "b")}
    assert arcs(load("t.csv", rows("child,parent/jam,a/jam,b"))) == expected
    assert arcs(load("t.csv", rows("child,parents/a,/b,/jam,a|b"))) == expected
    assert arcs(load("t.csv", rows("child,parent 1,parent 2/jam,a,b"))) == expected


def test_options_name_the_columns(load):
    lines = [f"s{n},n{n},brand{n % 3},cat{n % 4},dept{n % 2}" for n in range(12)]
    text = rows("sku,text,maker,kind,area/" + "/".join(lines))
    with pytest.raises(InputError, match=r"--levels.*sku, text, maker, kind, area"):
        load("t.csv", text)
    ontology = load("t.csv", text, levels="area,kind,sku", label_column="text")
    assert (ontology.distance("s0", "n4"), ontology.distance("s0", "s2"), ontology.distance("s0", "s1")) == (2, 4, 6)
    assert "n0" in ontology.labels
    assert ("s5", "brand2") in arcs(load("t.csv", text, id_column="SKU", parent_column="maker"))
    with pytest.raises(UsageError, match=r'no column "knid"\. Did you mean "kind"'):
        load("t.csv", text, levels="area,knid")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("child,parent/a,Fruit/Produce,Fruit/Fruit,Produce", r'line 4: "Fruit" is .* \(Fruit → Produce → Fruit\)'),
        ("child,parent,weight/a,b,0", 'line 2: The weight "0"'),
        ("child,parent,weight/a,b,1/c,b,inf", 'line 3: The weight "inf"'),
        ("child,parent,weight/a,b,1/a,c,2", "line 3: The weight 2 contradicts 1"),
        ("child,parent,membership/a,b,1.5", "line 2: The membership .* at most 1"),
        ("child,parent/a,b/,b", 'line 3: The parent "b" has no concept'),
        ("child,parent/pepper,Spice/salt, fine,Spice", "line 3: This row has 3 cells, but the header has 2"),
        ("level1,level2/Spice,salt, fine/Spice,pepper", "line 2: This row has 3 cells"),
        ("child,parent", "no rows below the header"),
        ("child,parent/a,/b,", "No row has a parent"),
        ("milk/bread/eggs", "at least two columns"),
        ("1 - A > B/1 - A > C", 'line 2: The id 1 is already that of "A > B"'),
    ],
)
def test_mistakes_are_shown_where_they_are(load, text, message):
    with pytest.raises(InputError, match=message):
        load("t.csv", rows(text))


@pytest.mark.parametrize("seed", range(5))
def test_baskets_are_not_taken_for_an_ontology(load, seed):
    chance = random.Random(seed)
    baskets = [chance.sample([f"item {n}" for n in range(30)], chance.randint(1, 5)) for _ in range(100)]
    with pytest.raises(InputError):
        load("baskets.csv", "\n".join(map(",".join, baskets)))
    with pytest.raises(InputError):
        load("long.csv", "basket,item\n" + "".join(f"{n},{item}\n" for n, row in enumerate(baskets) for item in row))


def test_an_undeclared_parent_is_said_once(load, caplog):
    caplog.set_level(logging.INFO, "rulekit")
    load("t.csv", rows("child,parent/Food,/Apple,Fruit/Kiwi,Fruit"))
    assert [message.split(": ", 1)[1] for message in caplog.messages] == [
        "1 parent is used but never declared, and kept at the top: Fruit."
    ]


def test_a_chain_100000_deep(load):
    ontology = load("chain.csv", "child,parent\n" + "".join(f"c{n + 1},c{n}\n" for n in range(100_000)))
    assert ontology.depth == 100_000
    assert ontology.ancestors([100_000]).sizes.tolist() == [100_001]


def test_small_ontologies_need_no_heavy_library(write):
    files = [CONFIG / "food.csv", CONFIG / "food.yaml", write("x.obo", "[Term]\nid: a\nis_a: b\n")]
    files.append(write("levels.csv", rows(SAME_TREE["sku"])))
    code = "import rulekit, sys; rulekit.load_ontology(*sys.argv[1:]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, *files], capture_output=True, text=True, check=True).stdout
    assert {"pandas", "numba", "rdflib", "scipy"}.isdisjoint(modules.split())
