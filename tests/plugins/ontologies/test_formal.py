import gzip
import logging

import pytest
import rdflib

import rulekit
from rulekit.base.errors import InputError
from rulekit.ontology.record import ontology_digest
from tests.plugins.ontologies.samples import ARCS, FORMAL, OBO, TURTLE, arcs

SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix t: <http://example.org/t/> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
t:1 a skos:Concept ; skos:prefLabel "Food"@en, "Essen"@de ; rdfs:label "Aliment"@en ; skos:narrower t:2 .
t:2 a skos:Concept ; skos:prefLabel "Fruit"@en-GB, "Obst"@de-AT ; skos:altLabel "Fruits"@en ; skos:notation "F2" .
t:3 skos:broader t:2 ; skos:prefLabel "Pomme"@fr ; skos:related t:4 .
t:4 skos:broader t:1 ; xl:prefLabel [ xl:literalForm "Cider"@en ] .
"""
RDF_XML = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE rdf:RDF [<!ENTITY e 'http://example.org/e#'>]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
<rdfs:Class rdf:about="&e;a"><rdfs:label>Café</rdfs:label><rdfs:subClassOf rdf:resource="&e;b"/></rdfs:Class>
{}</rdf:RDF>"""


@pytest.mark.parametrize("name", FORMAL)
def test_every_syntax_gives_the_same_ontology(load, name):
    ontology = load(name, FORMAL[name])
    assert arcs(ontology) == ARCS
    assert list(ontology.ids) == ["X:1", "X:2", "X:5", "X:6", "X:3", "X:4"]
    assert ontology.individuals == {"X:9": ("Gala", [4])}
    for apple in ("X:33", "Malus", OBO + "X_3", "X_3"):
        assert ontology.distance(apple, "Apple") == 0
    assert ontology.distance("X:7", "Kiwi") == ontology.distance("Old", "Kiwi") == 0
    assert "Pome" not in dict(ontology.synonyms)
    assert ontology_digest(ontology) == ontology_digest(load("reference.obo", FORMAL["x.obo"]))


@pytest.mark.parametrize("name", FORMAL)
def test_relations_are_walked_by_name_in_every_syntax(load, name):
    assert load(name, FORMAL[name]).distance("Pip", "Apple") == 3
    assert load(name, FORMAL[name], relation="part_of=2").distance("Pip", "Apple") == 2
    assert load(name, FORMAL[name], relation="made_of").distance("Jam", "Fruit") == 1


@pytest.mark.parametrize("name", FORMAL)
def test_the_content_decides_whatever_the_name_or_encoding(load, name):
    text = FORMAL[name]
    assert arcs(load("x.owl", text)) == arcs(load("download", gzip.compress(text.encode()))) == ARCS
    assert arcs(load("bom.txt", text.replace("\n", "\r\n").encode("utf-8-sig"))) == ARCS
    assert arcs(load("wide.txt", text.encode("utf-16"))) == ARCS


def test_an_rdflib_graph_is_read(load):
    from_graph = rulekit.load_ontology(rdflib.Graph().parse(data=TURTLE, format="turtle"))
    assert ontology_digest(from_graph) == ontology_digest(load("x.ttl", TURTLE))


def test_skos_in_a_chosen_language(load, caplog):
    assert arcs(load("t.ttl", SKOS)) == {("Fruit", "Food"), ("Pomme", "Fruit"), ("Cider", "Food")}
    german = load("t.ttl", SKOS, language="de", relation="related")
    assert list(german.labels) == ["Essen", "Obst", "Cider", "Pomme"]
    assert [german.distance("Obst", name) for name in ("Fruit", "Fruits", "F2", "t:2")] == [0, 0, 0, 0]
    assert german.distance("Pomme", "Cider") == 1
    load("t.ttl", SKOS, language="fi")
    assert 'no labels in "fi"' in caplog.text


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_rdf_xml_with_entities_in_any_encoding(load, encoding):
    assert arcs(load("e.owl", RDF_XML.format(encoding, "").encode(encoding))) == {("Café", "b")}


def test_a_fault_in_rdf_xml_has_its_line(load):
    with pytest.raises(InputError, match="line 5: Not valid RDF/XML"):
        load("e.owl", RDF_XML.format("UTF-8", '<rdfs:Class rdf:about="&e;c" rdf:nodeID="n"/>'))
    with pytest.raises(InputError, match="line 5: Not well-formed XML: mismatched tag"):
        load("e.owl", RDF_XML.format("UTF-8", "<rdfs:Class>"))


def test_an_import_is_reported_unless_its_file_is_given(write, caplog):
    caplog.set_level(logging.INFO, "rulekit")
    main = write("main.ttl", TURTLE + "<urn:main> a owl:Ontology ; owl:imports <urn:part> .")
    part = write("part.ofn", f"Ontology(<urn:part> SubClassOf(<urn:x:Pear> <{OBO}X_2>))")
    assert arcs(rulekit.load_ontology(main, part)) == ARCS | {("Pear", "Fruit")}
    assert "import" not in caplog.text
    rulekit.load_ontology(main)
    assert "did not follow the import of urn:part" in caplog.text


def test_obo_as_people_type_it(load):
    ontology = load(
        "typed.obo",
        '[Term]\n  name: Yahoo! a\\, b {source="s"} ! remark\n  id: a\n! a comment\nis_a: b\n'
        'is_a: c {gci_relation="part_of", gci_filler="d"}\n[Term] ! next\nid:b\n[Term]\nid: c\nequivalent_to: b',
    )
    assert arcs(ontology) == {("Yahoo! a, b", "b")}
    assert ontology.distance("c", "b") == 0
