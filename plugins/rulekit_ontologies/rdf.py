"""RDF/XML, Turtle, N-Triples and JSON-LD.

Oxigraph's parsers do the work. They are native code that recurses on some inputs, so those are measured first.
"""

import logging
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from rulekit.api.ontologies import OntologyDraft, OntologyFile
from rulekit.api.reading import read_json
from rulekit_ontologies.safe_xml import checked_xml, parse_xml, seems_deep
from rulekit_ontologies.statements import BLANK, Statements
from rulekit_ontologies.vocabulary import BASE, OBO_IN_OWL, OWL, RDF, TEXT_PROPERTIES

MAX_QUOTING = 100
"""Triples quoted within triples, and JSON-LD terms defined through other terms."""

_UNUSED = frozenset(
    {OWL + "annotatedSource", OWL + "annotatedProperty", OWL + "annotatedTarget", OBO_IN_OWL + "hasDbXref"}
)
_ENDS_WITH_ROOT = re.compile(rb"</(?:[\w.-]+:)?RDF\s*>\s*(?:<!--(?:(?!-->).)*+-->\s*)*+\Z", re.DOTALL)
_TRIPLE_ELEMENT = re.compile(rb"""parseType\s*=\s*["'](?!Collection|Resource|Literal)""")
_TURTLE_TOKEN = re.compile(
    r"""(<<)|(>>)|<[^>]*+>?|#[^\r\n]*+|\\.|("{3}|'{3}|["'])(?:\\.|(?!\3).)*+\3?""",
    re.DOTALL,
)


def read_rdf_xml(file: OntologyFile) -> OntologyDraft:
    content = checked_xml(file)
    if not content.startswith(b"<"):
        raise file.error("This is not RDF/XML, OWL/XML, Turtle or functional syntax. Manchester syntax is not read.", 1)
    if RDF.encode() not in content:
        root = re.search(rb"<([A-Za-z][\w:.-]{0,40})", content)
        what = f"XML or HTML that starts with <{root[1].decode()}>" if root else "XML without elements"
        raise file.error(f"This is {what}, not an ontology in RDF/XML or OWL/XML.", 1)
    # Oxigraph takes the end of a cut-off file for the end of the document.
    suspect = not _ENDS_WITH_ROOT.search(content[-4096:]) or _TRIPLE_ELEMENT.search(content) or seems_deep(content)
    if suspect:
        parse_xml(file, content)
    try:
        return _parsed(file, content, RdfFormat.RDF_XML).draft()
    except SyntaxError:
        if not suspect:
            parse_xml(file, content)
        return _parsed_by_rdflib(file, content).draft()


def read_turtle(file: OntologyFile) -> OntologyDraft:
    if file.text.count("<<") > MAX_QUOTING:
        depth = 0
        for token in _TURTLE_TOKEN.finditer(file.text):
            depth = max(depth + bool(token[1]) - bool(token[2]), 0)
            if depth > MAX_QUOTING:
                line = file.text.count("\n", 0, token.start()) + 1
                raise file.error(f"Quoted triples are nested past the limit of {MAX_QUOTING} levels.", line)
    return _draft(file, file.text, RdfFormat.TURTLE)


def read_json_ld(file: OntologyFile) -> OntologyDraft:
    for context in _contexts(read_json(file.text, file.path)):
        if isinstance(context, str) or "@import" in context:
            address = context if isinstance(context, str) else context["@import"]
            raise file.error(
                f'It needs the context "{address}", and rulekit fetches nothing. Put the context in the file.'
            )
        uses = {term: [name for name in _names_in(term, context[term]) if name in context] for term in context}
        if sum(bool(uses[term]) for term in set(chain(*uses.values()))) > MAX_QUOTING:
            raise file.error(f"Its context chains terms through other terms past the limit of {MAX_QUOTING}.")
    return _draft(file, file.text, RdfFormat.JSON_LD)


def _contexts(document: Any) -> Iterator[str | dict[str, Any]]:
    waiting = [document]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict):
            found = node.get("@context")
            yield from (
                part for part in (found if isinstance(found, list) else [found]) if isinstance(part, str | dict)
            )
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node


def _names_in(term: str, definition: Any) -> set[str]:
    texts = [term, *(definition.values() if isinstance(definition, dict) else [definition])]
    return {part for text in texts if isinstance(text, str) for part in (text, text.partition(":")[0])} - {term}


def _draft(file: OntologyFile, content: str, format: RdfFormat) -> OntologyDraft:
    try:
        return _parsed(file, content, format).draft()
    except SyntaxError as error:
        cause = re.sub(r"^Parser error (?:at|between) line[^:]*: ", "", error.msg)[:200].rstrip(".")
        raise file.error(f"Not valid {format.name}: {cause}.", error.lineno) from error


def _parsed(file: OntologyFile, content: bytes | str, format: RdfFormat) -> Statements:
    statements = Statements(file)
    ids, links, texts = statements.ids, statements.links, statements.texts
    parser = parse(content, format, base_iri=BASE, lenient=True)
    first = next(parser, None)
    statements.prefixes = dict(parser.prefixes)  # XML prefixes are gone once their element is closed
    for quad in chain([first] if first else [], parser):
        predicate = quad.predicate.value
        if predicate in _UNUSED:
            continue
        target = quad.object
        if type(target) is Literal and predicate not in TEXT_PROPERTIES:
            continue
        node = quad.subject
        subject = ids[node.value] if type(node) is NamedNode else str(node)
        if type(target) is NamedNode:
            links[ids[predicate]].append((subject, ids[target.value]))
        elif type(target) is Literal:
            texts[predicate].append((subject, target.language or "", target.value))
        elif type(target) is BlankNode:
            links[ids[predicate]].append((subject, str(target)))
    statements.prefixes |= parser.prefixes
    return statements


def _parsed_by_rdflib(file: OntologyFile, content: bytes) -> Statements:
    """rdflib is far slower, but reads the loose RDF/XML of older editors, and gives the line of a real fault."""
    import rdflib

    graph, logger = rdflib.Graph(bind_namespaces="none"), logging.getLogger("rdflib.term")
    disabled, logger.disabled = logger.disabled, True  # it logs a traceback for each odd literal
    try:
        graph.parse(data=content, format="xml", publicID=BASE)
    except Exception as error:  # rdflib has no one class for bad input
        found = re.search(r":(\d+):\d+: (.*)", str(error))
        cause = (found[2] if found else str(error))[:200].rstrip(".")
        raise file.error(f"Not valid RDF/XML: {cause}.", int(found[1]) if found else None) from error
    finally:
        logger.disabled = disabled
    statements = Statements(file)
    statements.prefixes = {prefix: str(namespace) for prefix, namespace in graph.namespaces()}
    for triple in graph:
        subject, predicate, target = (BLANK * isinstance(term, rdflib.BNode) + str(term) for term in triple)
        if isinstance(triple[2], rdflib.Literal):
            statements.text(subject, predicate, target, triple[2].language)
        else:
            statements.link(subject, predicate, target)
    return statements
