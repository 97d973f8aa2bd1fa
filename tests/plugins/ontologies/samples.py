"""One small ontology in every syntax of OWL and OBO.

Apple and Kiwi are Fruit, Fruit and Pip are Food, Pip is part of Apple, Jam is Food made of Fruit by definition, and
the obsolete Old was replaced by Older, which was replaced by Kiwi.
"""

import json

import rdflib

OBO = "http://purl.obolibrary.org/obo/"
ARCS = {("Apple", "Fruit"), ("Kiwi", "Fruit"), ("Fruit", "Food"), ("Pip", "Food"), ("Jam", "Food")}
NAMES = dict(enumerate(["Food", "Fruit", "Apple", "Kiwi", "Pip", "Jam", "Old", "Older"], 1))
PARENTS = {2: 1, 3: 2, 4: 2, 5: 1}


def arcs(ontology):
    """(child, parent) by label, without the virtual root."""
    pairs = zip(ontology.parents.rows, ontology.parents.codes, strict=True)
    return {(ontology.labels[c], ontology.labels[p]) for c, p in pairs if p >= ontology.virtual_root}


FLAT = """format-version: 1.2
ontology: x

[Term]
id: X:1
name: Food

[Term]
id: X:2
name: Fruit
is_a: X:1 ! Food

[Term]
id: X:3
name: Apple
alt_id: X:33
synonym: "Malus" EXACT []
synonym: "Pome" BROAD []
xref: Wiki:a\\:b
is_a: X:2 {source="y"} ! Fruit

[Term]
id: X:4
name: Kiwi
is_a: X:2

[Term]
id: X:5
name: Pip
is_a: X:1
relationship: part_of X:3 ! Apple

[Term]
id: X:6
name: Jam
intersection_of: X:1
intersection_of: made_of X:2

[Term]
id: X:7
name: Old
is_obsolete: true
replaced_by: X:8

[Term]
id: X:8
name: Older
is_obsolete: true
replaced_by: X:4

[Instance]
id: X:9
name: Gala
instance_of: X:3

[Typedef]
id: made_of
name: made of
xref: R:1
is_a: part_of
"""

PREFIXES = {
    "obo": OBO,
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "oio": "http://www.geneontology.org/formats/oboInOwl#",
}

TURTLE = (
    "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
    + "".join(f'obo:X_{n} a owl:Class ; rdfs:label "{name}" .\n' for n, name in NAMES.items())
    + "".join(f"obo:X_{child} rdfs:subClassOf obo:X_{parent} .\n" for child, parent in PARENTS.items())
    + """obo:X_1 rdfs:subClassOf owl:Thing .
obo:X_3 oio:hasAlternativeId "X:33" ; oio:hasExactSynonym "Malus" ; oio:hasBroadSynonym "Pome" .
obo:X_5 rdfs:subClassOf [ a owl:Restriction ; owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:X_3 ] .
obo:X_6 owl:equivalentClass [ owl:intersectionOf ( obo:X_1 [ owl:onProperty obo:R_1 ; owl:someValuesFrom obo:X_2 ] ) ] .
obo:X_4 rdfs:subClassOf [ owl:unionOf ( obo:X_5 obo:X_6 ) ] .
obo:X_7 owl:deprecated true ; obo:IAO_0100001 "X:8" .
obo:X_8 owl:deprecated true ; obo:IAO_0100001 obo:X_4 .
obo:X_9 a owl:NamedIndividual, obo:X_3 ; rdfs:label "Gala" .
obo:R_1 a owl:ObjectProperty ; rdfs:label "made of" .
"""
)

FUNCTIONAL = (
    "".join(f"Prefix({prefix}:=<{iri}>)\n" for prefix, iri in PREFIXES.items())
    + "Ontology(<http://example.org/x>\n# a comment (\n"
    + "".join(
        f'Declaration(Class(obo:X_{n}))\nAnnotationAssertion(rdfs:label <{OBO}X_{n}> "{name}"^^xsd:string)\n'
        for n, name in NAMES.items()
    )
    + "".join(f'SubClassOf(Annotation(rdfs:comment "\\")") obo:X_{c} obo:X_{p})\n' for c, p in PARENTS.items())
    + """SubClassOf(obo:X_1 owl:Thing)
AnnotationAssertion(oio:hasAlternativeId obo:X_3 "X:33")
AnnotationAssertion(oio:hasExactSynonym obo:X_3 "Malus"@en)
SubClassOf(obo:X_5 ObjectSomeValuesFrom(obo:BFO_0000050 obo:X_3))
EquivalentClasses(obo:X_6 ObjectIntersectionOf(obo:X_1 ObjectSomeValuesFrom(obo:R_1 obo:X_2)))
SubClassOf(obo:X_4 ObjectUnionOf(obo:X_5 obo:X_6))
AnnotationAssertion(owl:deprecated obo:X_7 "true"^^xsd:boolean)
AnnotationAssertion(owl:deprecated obo:X_8 "true"^^xsd:boolean)
AnnotationAssertion(obo:IAO_0100001 obo:X_7 "X:8")
AnnotationAssertion(obo:IAO_0100001 obo:X_8 obo:X_4)
ClassAssertion(obo:X_3 obo:X_9)
AnnotationAssertion(rdfs:label obo:X_9 "Gala")
AnnotationAssertion(rdfs:label obo:R_1 "made of")
)
"""
)


def _class(number):
    return f'<Class IRI="X_{number}"/>'


def _some(relation, number):
    return f'<ObjectSomeValuesFrom><ObjectProperty IRI="{relation}"/>{_class(number)}</ObjectSomeValuesFrom>'


def _said(predicate, subject, text):
    return (
        f'<AnnotationAssertion><AnnotationProperty abbreviatedIRI="{predicate}"/>'
        f"<AbbreviatedIRI>obo:{subject}</AbbreviatedIRI><Literal>{text}</Literal></AnnotationAssertion>"
    )


OWL_XML = "\n".join(
    [
        f'<?xml version="1.0"?>\n<Ontology xmlns="{PREFIXES["owl"]}" xml:base="{OBO}">',
        *(f'<Prefix name="{prefix}" IRI="{iri}"/>' for prefix, iri in PREFIXES.items()),
        *(f"<Declaration>{_class(n)}</Declaration>{_said('rdfs:label', f'X_{n}', name)}" for n, name in NAMES.items()),
        *(f"<SubClassOf>{_class(child)}{_class(parent)}</SubClassOf>" for child, parent in PARENTS.items()),
        f"<SubClassOf>{_class(5)}{_some('BFO_0000050', 3)}</SubClassOf>",
        f"<EquivalentClasses>{_class(6)}<ObjectIntersectionOf>{_class(1)}{_some('R_1', 2)}</ObjectIntersectionOf>",
        f'</EquivalentClasses><ClassAssertion>{_class(3)}<NamedIndividual IRI="X_9"/></ClassAssertion>',
        _said("oio:hasAlternativeId", "X_3", "X:33") + _said("oio:hasExactSynonym", "X_3", "Malus"),
        _said("owl:deprecated", "X_7", "true") + _said("obo:IAO_0100001", "X_7", "X:8"),
        _said("owl:deprecated", "X_8", "true") + _said("obo:IAO_0100001", "X_8", "X:4"),
        _said("rdfs:label", "X_9", "Gala") + _said("rdfs:label", "R_1", "made of"),
        "</Ontology>\n",
    ]
)

_META = {
    3: {
        "synonyms": [{"pred": "hasExactSynonym", "val": "Malus"}, {"pred": "hasBroadSynonym", "val": "Pome"}],
        "basicPropertyValues": [{"pred": PREFIXES["oio"] + "hasAlternativeId", "val": "X:33"}],
    },
    7: {"deprecated": True, "basicPropertyValues": [{"pred": OBO + "IAO_0100001", "val": "X:8"}]},
    8: {"deprecated": True, "basicPropertyValues": [{"pred": OBO + "IAO_0100001", "val": OBO + "X_4"}]},
}
_EDGES = [*((child, "is_a", parent) for child, parent in PARENTS.items()), (5, OBO + "BFO_0000050", 3), (9, "type", 3)]
_GRAPH = {
    "nodes": [
        *({"id": f"{OBO}X_{n}", "lbl": name, "type": "CLASS", "meta": _META.get(n)} for n, name in NAMES.items()),
        {"id": OBO + "X_9", "lbl": "Gala", "type": "INDIVIDUAL"},
        {"id": OBO + "R_1", "lbl": "made of", "type": "PROPERTY"},
    ],
    "edges": [{"sub": f"{OBO}X_{a}", "pred": relation, "obj": f"{OBO}X_{b}"} for a, relation, b in _EDGES],
    "logicalDefinitionAxioms": [
        {
            "definedClassId": OBO + "X_6",
            "genusIds": [OBO + "X_1"],
            "restrictions": [{"propertyId": OBO + "R_1", "fillerId": OBO + "X_2"}],
        }
    ],
}

_RDF = rdflib.Graph().parse(data=TURTLE, format="turtle")
FORMAL = {
    "x.obo": FLAT,
    "x.ttl": TURTLE,
    "x.nt": _RDF.serialize(format="nt"),
    "x.rdf": _RDF.serialize(format="xml"),
    "x.jsonld": _RDF.serialize(format="json-ld", auto_compact=True),
    "x.ofn": FUNCTIONAL,
    "x.owx": OWL_XML,
    "x.json": json.dumps({"graphs": [_GRAPH]}, indent=1),
}
