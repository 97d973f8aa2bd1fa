"""OBO Graphs JSON."""

from typing import Any

from rulekit.api.ontologies import OntologyDraft, OntologyFile
from rulekit.api.reading import read_json
from rulekit_ontologies import vocabulary as terms
from rulekit_ontologies.statements import Statements

_EDGES = {"is_a": terms.SUBCLASS_OF, "subClassOf": terms.SUBCLASS_OF, "type": terms.TYPE}


def read_obo_graphs(file: OntologyFile) -> OntologyDraft:
    document = read_json(file.text, file.path)
    graphs = document.get("graphs", [document]) if isinstance(document, dict) else None
    if not isinstance(graphs, list) or not all(isinstance(graph, dict) for graph in graphs):
        raise file.error('Expected OBO Graphs: an object with a list of "graphs".')
    statements = Statements(file)
    for graph in graphs:
        if isinstance(graph.get("id"), str):
            statements.link(graph["id"], terms.TYPE, terms.OWL + "Ontology")
        for section, add in _SECTIONS.items():
            number = 0
            try:
                for number, entry in enumerate(graph.get(section) or ()):  # noqa: B007
                    add(statements, entry)
            except (KeyError, TypeError, AttributeError) as error:
                cause = f"It has no {error}." if isinstance(error, KeyError) else "It is not of the form of OBO Graphs."
                raise file.error(cause, f'entry {number + 1} of "{section}"') from error
    return statements.draft()


def _add_node(statements: Statements, node: dict[str, Any]) -> None:
    id, meta = node["id"], node.get("meta") or {}
    if node.get("type", "CLASS") == "CLASS":
        statements.link(id, terms.TYPE, terms.CLASS)
    texts = [(terms.LABEL, node.get("lbl")), (terms.DEPRECATED, str(meta.get("deprecated")))]
    texts += [(terms.OBO_IN_OWL + entry.get("pred", ""), entry.get("val")) for entry in meta.get("synonyms") or ()]
    texts += [(entry.get("pred"), entry.get("val")) for entry in meta.get("basicPropertyValues") or ()]
    for predicate, text in texts:
        if isinstance(text, str):
            statements.text(id, predicate, text)


def _add_edge(statements: Statements, edge: dict[str, Any]) -> None:
    statements.link(edge["sub"], _EDGES.get(edge["pred"], edge["pred"]), edge["obj"])


def _add_definition(statements: Statements, axiom: dict[str, Any]) -> None:
    for genus in axiom.get("genusIds") or ():
        statements.link(axiom["definedClassId"], terms.SUBCLASS_OF, genus)
    for restriction in filter(None, axiom.get("restrictions") or ()):
        if restriction.get("propertyId") and restriction.get("fillerId"):
            statements.link(axiom["definedClassId"], restriction["propertyId"], restriction["fillerId"])


def _add_equivalents(statements: Statements, equivalents: dict[str, Any]) -> None:
    for id in equivalents["nodeIds"][1:]:
        statements.link(equivalents["nodeIds"][0], terms.EQUIVALENT_CLASS, id)


_SECTIONS = {
    "nodes": _add_node,
    "edges": _add_edge,
    "logicalDefinitionAxioms": _add_definition,
    "equivalentNodesSets": _add_equivalents,
}
