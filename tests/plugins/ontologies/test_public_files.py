import json

import pytest

import rulekit
from rulekit.base.errors import InputError

FILES = """hp.obo.gz hp.owl.gz hp.ttl.gz pizza.owl pizza_v1.5.owl pizza.owx wine.rdf food.rdf wine.rdf+food.rdf
foodon_meat_cuts.ofn cl_general_slim.obo cl_general_slim.owl.gz cl_general_slim.json.gz goslim_generic.obo pato.obo
schemaorg.ttl.gz schemaorg.jsonld.gz unesco-thesaurus.ttl.gz google_taxonomy.txt google_taxonomy_with_ids.txt
harmonized_system.csv iab_content_3.1.tsv"""
# The reference does not merge equivalent classes. These are the concepts, edges and roots that merging takes away.
MERGED = {"cl_general_slim": (1, 2, 0), "wine.rdf+food": (1, 0, 1), "schemaorg": (68, 0, 68)}


@pytest.mark.parametrize("name", FILES.split())
def test_figures_labels_and_distances(shared, name):
    expected = json.loads((shared / "ontologies/expected.json").read_text())[name]
    ontology = rulekit.load_ontology(*(shared / "ontologies" / part for part in name.split("+")))
    concepts, edges, roots = next((less for start, less in MERGED.items() if name.startswith(start)), (0, 0, 0))
    found = ontology.summary()
    assert found["concepts"] == expected["concepts"] - concepts
    assert found["edges"] == expected["edges_with_intersections"] - edges
    assert found["roots"] == expected["roots"] - roots
    assert found["depth"] == expected["depth"]
    index = {id: concept for concept, id in enumerate(ontology.ids)} | dict(ontology.aliases)
    for pair in expected["pairs"]:
        a, b = pair["a"], pair["b"]
        assert pair["a_label"] in (None, ontology.labels[index[a]])
        distances = ontology.distance(a, b), ontology.distance(a, b, "ancestor")
        assert distances == (pair["undirected"], pair["via_common_ancestor"]), pair


@pytest.mark.parametrize("names", [("hp.obo.gz", "hp.owl.gz"), ("cl_general_slim.obo", "cl_general_slim.json.gz")])
def test_forms_of_one_ontology_agree_concept_by_concept(shared, names):
    a, b = (rulekit.load_ontology(shared / "ontologies" / name) for name in names)
    assert (a.ids, a.aliases, a.synonyms) == (b.ids, b.aliases, b.synonyms)
    # This term has a skos:prefLabel beside its OBO name.
    assert {id for id, one, other in zip(a.ids, a.labels, b.labels, strict=True) if one != other} <= {"GO:0098643"}
    assert a.parents.to_lists(a.ids) == b.parents.to_lists(b.ids)


@pytest.mark.parametrize(
    "name",
    [
        "baskets/groceries.csv",
        "baskets/chess.dat.gz",
        "tables/mushroom.csv",
        "tables/adult.data",
        "exports/arules-write.csv",
        "exports/arules-dataframe.csv",
        "exports/arules-inspect.txt",
        "exports/arules-pmml.xml",
        "exports/mlxtend-index.csv",
        "exports/mlxtend-columns.json",
        "exports/efficient-apriori.txt",
        "exports/spmf-rules.txt",
        "exports/weka39-apriori.txt",
    ],
)
def test_data_and_rules_are_not_taken_for_an_ontology(shared, name):
    with pytest.raises(InputError):
        rulekit.load_ontology(shared / name)
