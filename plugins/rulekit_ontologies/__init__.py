"""The built-in ontology loaders."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from rulekit.api import OntologyLoader, hookimpl
from rulekit_ontologies import recognition


def _reader(module: str, function: str, summary: str) -> Callable[[Any], Any]:
    """A reader that is imported when a file needs it."""

    def read(file: Any) -> Any:
        return getattr(import_module(f"{__name__}.{module}"), function)(file)

    read.__doc__ = summary
    return read


@hookimpl
def rulekit_ontology_loaders() -> Iterator[OntologyLoader]:
    yield OntologyLoader(
        "obo", _reader("obo", "read_obo", "OBO flat files."), suffixes=(".obo",), recognises=recognition.is_obo
    )
    yield OntologyLoader(
        "rdf-xml",
        _reader("rdf", "read_rdf_xml", "OWL, RDFS and SKOS in RDF/XML."),
        suffixes=(".owl", ".rdf", ".rdfs", ".skos", ".xml"),
        recognises=recognition.is_other_xml,
    )
    yield OntologyLoader(
        "owl-xml", _reader("owl", "read_owl_xml", "OWL/XML."), suffixes=(".owx",), recognises=recognition.is_owl_xml
    )
    yield OntologyLoader(
        "turtle",
        _reader("rdf", "read_turtle", "OWL, RDFS and SKOS in Turtle or N-Triples."),
        suffixes=(".ttl", ".nt", ".n3"),
        recognises=recognition.is_turtle,
    )
    yield OntologyLoader(
        "owl-functional",
        _reader("owl", "read_functional", "OWL functional syntax."),
        suffixes=(".ofn",),
        recognises=recognition.is_functional,
    )
    yield OntologyLoader(
        "obo-graphs", _reader("obo_graphs", "read_obo_graphs", "OBO Graphs JSON."), recognises=recognition.is_obo_graphs
    )
    yield OntologyLoader(
        "json-ld",
        _reader("rdf", "read_json_ld", "OWL, RDFS and SKOS in JSON-LD."),
        suffixes=(".jsonld",),
        recognises=recognition.is_json_ld,
    )
    yield OntologyLoader(
        "tree",
        _reader("tree", "read_tree", "A nested tree in YAML or JSON."),
        suffixes=(".yaml", ".yml", ".json"),
        recognises=recognition.is_tree,
    )
    yield OntologyLoader(
        "paths",
        _reader("path_lines", "read_path_lines", "One A > B > C path a line."),
        recognises=recognition.is_path_lines,
    )
    yield OntologyLoader(
        "table",
        _reader("tables", "read_table", "A parent column or level columns, in CSV, TSV, Excel or Parquet."),
        suffixes=(".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet"),
        recognises=recognition.is_workbook,
    )
