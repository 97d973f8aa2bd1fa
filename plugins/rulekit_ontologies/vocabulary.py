"""The RDF, OWL, SKOS and OBO terms that matter here, and the ids under which IRIs are shown."""

import re
from collections.abc import Iterable

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
STANDARD_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": "http://www.w3.org/2001/XMLSchema#"}

BASE = "file:///"
"""For relative IRIs. Not the file's own place, so that moving it changes no id."""

TYPE = RDF + "type"
CLASS = OWL + "Class"
SUBCLASS_OF = RDFS + "subClassOf"
EQUIVALENT_CLASS = OWL + "equivalentClass"
LABEL = RDFS + "label"
DEPRECATED = OWL + "deprecated"
IMPORTS = OWL + "imports"
EXACT_SYNONYM = OBO_IN_OWL + "hasExactSynonym"

NOT_CONCEPTS = frozenset({OWL + "Thing", OWL + "Nothing", "owl:Thing", "owl:Nothing"})
CLASS_TYPES = frozenset({CLASS, RDFS + "Class", SKOS + "Concept", OWL + "DeprecatedClass"})
LABELS = (SKOS + "prefLabel", LABEL)
SYNONYMS = (EXACT_SYNONYM, SKOS + "altLabel", SKOS + "hiddenLabel")
OTHER_IDS = (OBO_IN_OWL + "hasAlternativeId", OBO_IN_OWL + "shorthand", SKOS + "notation")
SUCCESSORS = (OBO + "IAO_0100001", "http://purl.org/dc/terms/isReplacedBy")
TEXT_PROPERTIES = frozenset({*LABELS, *SYNONYMS, *OTHER_IDS, *SUCCESSORS, DEPRECATED, SKOS_XL + "literalForm"})

RELATION_SHORTHANDS = [("BFO:0000050", "part_of"), ("BFO:0000051", "has_part"), ("RO:0002202", "develops_from")]
"""Modules and slims often use these without declaring them."""

_PURL = re.compile(re.escape(OBO) + r"([A-Za-z][A-Za-z0-9]*)_([^/#]+)")


def curie(iri: str) -> str:
    """`HP:0000001` for an OBO address. Any other IRI as it is."""
    found = _PURL.fullmatch(iri)
    return f"{found[1]}:{found[2]}" if found else iri


def obo_prefixes(ids: Iterable[str]) -> dict[str, str]:
    """The namespace of each OBO prefix in `ids`."""
    prefixes = {id.partition(":")[0] for id in ids if ":" in id} - {"http", "https", "file", "urn"}
    return {prefix: f"{OBO}{prefix}_" for prefix in prefixes}
