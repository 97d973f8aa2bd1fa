"""OWL/XML and the functional syntax: two spellings of one tree of axioms."""

import re
from typing import Any, NamedTuple

from rulekit.api.ontologies import OntologyDraft, OntologyFile
from rulekit_ontologies import vocabulary as terms
from rulekit_ontologies.safe_xml import MAX_NESTING, checked_xml, parse_xml
from rulekit_ontologies.statements import BLANK, Statements

Node = list[Any]
"""A constructor's name, then its arguments: nodes, IRIs and `Text`s."""

_ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:")
_TOKEN = re.compile(
    r"""(?:\s++|\#[^\r\n]*+)*+(?:
        (?P<open>[A-Za-z]*+)\s*+\(
        | (?P<close>\))
        | <(?P<iri>[^<>\n]*+)>
        | (?P<literal>"(?P<text>(?:[^"\\]++|\\.)*+)"(?:@(?P<language>[\w-]++)|\s*+\^\^\s*+(?:<[^>]*+>|[^\s()]++))?)
        | (?P<name>[^\s()<>"=]++)\s*+=?
        | (?P<end>\Z)
        | (?P<stray>.)
    )""",
    re.VERBOSE | re.DOTALL,
)


class Text(NamedTuple):
    text: str
    language: str | None


def read_owl_xml(file: OntologyFile) -> OntologyDraft:
    statements = Statements(file)
    statements.prefixes = dict(terms.STANDARD_PREFIXES)
    stack: list[tuple[Node, dict[str, str]]] = []
    characters: list[str] = []
    base = terms.BASE

    def full(iri: str) -> str:
        # The OWL API writes what is left after cutting off the base, which is not a relative URL.
        return iri if _ABSOLUTE.match(iri) else base + iri

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal base
        if not stack:
            base = attributes.get("xml:base") or attributes.get("ontologyIRI") or base
            _add_ontology(statements, [attributes[key] for key in ("ontologyIRI", "versionIRI") if key in attributes])
        stack.append(([name], attributes))
        characters.clear()

    def end() -> None:
        node, attributes = stack.pop()
        name, text = node[0], "".join(characters).strip()
        characters.clear()
        value: Any = node
        if name == "Prefix":
            statements.prefixes[attributes.get("name", "")] = attributes.get("IRI", "")
        elif name == "Literal":
            value = Text(text, attributes.get("xml:lang"))
        elif name == "Import":
            node.append(text)
        elif name == "IRI" or "IRI" in attributes:
            value = full(attributes.get("IRI", text))
        elif name == "AbbreviatedIRI" or "abbreviatedIRI" in attributes:
            value = _expanded(statements, attributes.get("abbreviatedIRI", text))
        if len(stack) == 1 and isinstance(value, list):
            _add_axiom(statements, value)
        elif stack:
            stack[-1][0].append([name, value] if stack[-1][0][0] == "Declaration" and value is not node else value)

    parse_xml(file, checked_xml(file), start, end, characters.append)
    return statements.draft()


def read_functional(file: OntologyFile) -> OntologyDraft:
    statements = Statements(file)
    statements.prefixes = dict(terms.STANDARD_PREFIXES)
    stack: list[Node] = []
    for token in _TOKEN.finditer(file.text):
        try:
            _take_token(statements, stack, token)
        except ValueError as error:
            raise file.error(str(error), file.text.count("\n", 0, token.start(token.lastgroup or 0)) + 1) from error
    return statements.draft()


def _take_token(statements: Statements, stack: list[Node], token: re.Match[str]) -> None:
    kind = token.lastgroup or "end"
    if kind == "open":
        if len(stack) == MAX_NESTING:
            raise ValueError(f"Brackets are nested past the limit of {MAX_NESTING:,} levels.")
        if not stack and token[kind] not in ("Prefix", "Ontology"):
            raise ValueError(f'Expected Prefix( or Ontology(, not "{token[kind][:40]}(". Do the brackets above match?')
        stack.append([token[kind]])
    elif kind == "end":
        if stack:
            raise ValueError(f"{stack[-1][0]}( is never closed: the file seems to be cut off.")
    elif kind == "stray" or not stack:
        raise ValueError(f'Unexpected "{token[kind][:40]}" in OWL functional syntax.')
    elif kind == "close":
        node = stack.pop()
        if len(stack) > 1:
            stack[-1].append(node)
        elif stack:
            _add_axiom(statements, node)
        elif node[0] == "Ontology":
            _add_ontology(statements, [iri for iri in node[1:] if isinstance(iri, str)])
        elif len(node) == 3 and all(isinstance(part, str) for part in node):
            statements.prefixes[node[1].removesuffix(":")] = node[2]
        else:
            raise ValueError("Write a prefix as Prefix(name:=<IRI>).")
    elif kind == "literal":
        stack[-1].append(Text(re.sub(r"\\(.)", r"\1", token["text"]), token["language"]))
    elif kind == "name" and ":" in token[kind] and stack[0][0] == "Ontology":
        stack[-1].append(_expanded(statements, token[kind]))
    else:
        stack[-1].append(token[kind])


def _expanded(statements: Statements, name: str) -> str:
    if name.startswith(BLANK):
        return name
    prefix, _, local = name.partition(":") if ":" in name else ("", "", name)
    if prefix not in statements.prefixes:
        raise ValueError(f'The prefix of "{name[:60]}" is not declared.')
    statements.ids.spend(len(statements.prefixes[prefix]) // 8)
    return statements.prefixes[prefix] + local


def _add_ontology(statements: Statements, iris: list[str]) -> None:
    for iri in iris:
        statements.link(iri, terms.TYPE, terms.OWL + "Ontology")


def _add_axiom(statements: Statements, axiom: Node) -> None:
    match [part for part in axiom if not (isinstance(part, list) and part[0] == "Annotation")]:
        case ["Declaration", ["Class", str(iri)]]:
            statements.link(iri, terms.TYPE, terms.CLASS)
        case ["SubClassOf", child, parent]:
            if isinstance(child, str):
                statements.link(child, terms.TYPE, terms.CLASS)
                _add_superclass(statements, child, parent)
        case ["EquivalentClasses", *classes]:
            named = [part for part in classes if isinstance(part, str)]
            for iri in named:
                statements.link(iri, terms.TYPE, terms.CLASS)
            for iri in named[1:]:
                statements.link(named[0], terms.EQUIVALENT_CLASS, iri)
            for expression in classes:
                if named and isinstance(expression, list):
                    _add_superclass(statements, named[0], expression)
        case ["AnnotationAssertion", str(predicate), str(subject), Text(text, language)]:
            statements.text(subject, predicate, text, language)
        case ["AnnotationAssertion" | "ObjectPropertyAssertion", str(predicate), str(subject), str(target)]:
            statements.link(subject, predicate, target)
        case ["ClassAssertion", str(kind), str(individual)]:
            statements.link(individual, terms.TYPE, kind)
        case ["Import", str(iri)]:
            statements.link(BLANK, terms.IMPORTS, iri)
        case ["SubClassOf", *classes]:
            raise ValueError(f"SubClassOf takes two classes, not {len(classes)}.")


def _add_superclass(statements: Statements, child: str, expression: Any) -> None:
    waiting = [expression]
    while waiting:
        match waiting.pop():
            case str(parent):
                statements.link(child, terms.SUBCLASS_OF, parent)
            case ["ObjectIntersectionOf", *members]:
                waiting += members
            case ["ObjectSomeValuesFrom", str(relation), str(filler)]:
                statements.link(child, relation, filler)
