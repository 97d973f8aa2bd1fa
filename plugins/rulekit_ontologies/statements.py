"""What RDF statements say about a hierarchy. Every RDF and OWL syntax is read into these."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

from rulekit.api.ontologies import OntologyDraft, OntologyFile
from rulekit_ontologies import vocabulary as terms
from rulekit_ontologies.vocabulary import OWL, RDF, SKOS, SKOS_XL

BLANK = "_:"
MAX_GROWTH = 50
"""How many times its own size a file may grow to through prefixes, entities or shared class expressions."""
FREE_GROWTH = 1 << 23


class Ids(dict[str, str]):
    """Each IRI's id, made once."""

    def __init__(self, file: OntologyFile) -> None:
        self.file = file
        self.room = FREE_GROWTH + MAX_GROWTH * len(file.content)

    def __missing__(self, iri: str) -> str:
        self.spend(len(iri))
        id = self[iri] = terms.curie(iri)
        return id

    def spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise self.file.error(f"Its names and definitions expand past the limit of {MAX_GROWTH} times its size.")


class Statements:
    """Triples by the id of their predicate. The id of a blank node starts with `BLANK`."""

    def __init__(self, file: OntologyFile) -> None:
        self.ids = Ids(file)
        self.links: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.texts: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        """(subject, language, text) by the predicate's IRI, for `TEXT_PROPERTIES` only."""
        self.prefixes: dict[str, str] = {}

    def link(self, subject: str, predicate: str, target: str) -> None:
        """Add a triple of IRIs."""
        self.links[self.ids[predicate]].append((self.ids[subject], self.ids[target]))

    def text(self, subject: str, predicate: str, text: str, language: str | None = None) -> None:
        """Add a triple that ends in a literal."""
        if predicate in terms.TEXT_PROPERTIES:
            self.texts[predicate].append((self.ids[subject], language or "", text))

    def draft(self) -> OntologyDraft:
        draft = OntologyDraft(merge_cycles=True, aliases=list(terms.RELATION_SHORTHANDS))
        self._read_types(draft)
        self._read_hierarchy(draft)
        self._read_labels(draft)
        self._read_annotations(draft)
        draft.imports = [target for _, target in self._take(terms.IMPORTS)]
        draft.iris += [target for _, target in self._take(OWL + "versionIRI")]
        for relation, pairs in self.links.items():
            if not relation.startswith(OWL) or relation == OWL + "sameAs":
                draft.relations += [(a, relation, b) for a, b in pairs]
        draft.prefixes = terms.obo_prefixes(id for iri, id in self.ids.items() if id is not iri)
        draft.prefixes |= {prefix: namespace for prefix, namespace in self.prefixes.items() if prefix}
        return draft

    def _take(self, predicate: str) -> list[tuple[str, str]]:
        return self.links.pop(self.ids[predicate], [])

    def _read_types(self, draft: OntologyDraft) -> None:
        for subject, kind in self._take(terms.TYPE):
            if not _is_named(subject):
                continue
            if kind in terms.CLASS_TYPES:
                draft.concepts.append(subject)
                if kind == OWL + "DeprecatedClass":
                    draft.obsolete.add(subject)
            elif kind == OWL + "Ontology":
                draft.iris.append(subject)
            else:
                draft.instances.append((subject, kind))

    def _read_hierarchy(self, draft: OntologyDraft) -> None:
        above = self._take(terms.SUBCLASS_OF) + self._take(SKOS + "broader")
        above += [(child, parent) for parent, child in self._take(SKOS + "narrower")]
        for pair in self._take(terms.EQUIVALENT_CLASS):
            if all(map(_is_named, pair)):
                draft.equivalents.append(pair)
            else:
                above += [(a, b) for a, b in (pair, pair[::-1]) if b.startswith(BLANK)]
        members = defaultdict(list)
        for predicate in (OWL + "intersectionOf", RDF + "first", RDF + "rest"):
            for node, member in self._take(predicate):
                if not node.startswith(BLANK):
                    above += [(node, member)] * (predicate == OWL + "intersectionOf")
                elif member != RDF + "nil":
                    members[node].append(member)
        properties, fillers = dict(self._take(OWL + "onProperty")), dict(self._take(OWL + "someValuesFrom"))

        for child, expression in above:
            if not _is_named(child):
                continue
            for node in self._conjuncts(expression, members) if expression in members else (expression,):
                if _is_named(node):
                    draft.is_a.append((child, node))
                elif node in terms.NOT_CONCEPTS:
                    draft.concepts.append(child)
                elif node in fillers and _is_named(properties.get(node, BLANK)):
                    draft.relations.append((child, properties[node], fillers[node]))
        tops = [top for top, _ in self._take(SKOS + "topConceptOf")]
        draft.concepts += filter(_is_named, tops + [top for _, top in self._take(SKOS + "hasTopConcept")])

    def _conjuncts(self, expression: str, members: dict[str, list[str]]) -> Iterator[str]:
        """Everything in an intersection and in those nested in it."""
        seen, waiting = {expression}, [expression]
        for node in waiting:
            self.ids.spend(8 * (1 + len(members.get(node, ()))))
            yield node
            for member in members.get(node, ()):
                if member not in seen:
                    seen.add(member)
                    waiting.append(member)

    def _read_labels(self, draft: OntologyDraft) -> None:
        forms = {label: (language, text) for label, language, text in self.texts[SKOS_XL + "literalForm"]}
        for kind in ("prefLabel", "altLabel"):
            self.texts[SKOS + kind] += [
                (id, *forms[label]) for id, label in self._take(SKOS_XL + kind) if label in forms
            ]
        counts = Counter(entry[0] for predicate in terms.LABELS for entry in self.texts[predicate])
        for predicate in terms.LABELS:
            several = []
            for id, language, text in self.texts[predicate]:
                if language or counts[id] > 1:
                    several.append((id, language.lower(), text.strip()))
                else:
                    draft.labels[id] = text.strip()
            draft.translations += sorted(several)

    def _read_annotations(self, draft: OntologyDraft) -> None:
        def values(*predicates: str) -> list[tuple[str, str]]:
            return [(id, text.strip()) for id, _, text in chain(*map(self.texts.__getitem__, predicates))]

        draft.synonyms = values(*terms.SYNONYMS)
        draft.aliases += values(*terms.OTHER_IDS)
        draft.obsolete.update(id for id, flag in values(terms.DEPRECATED) if flag.lower() in ("true", "1"))
        draft.replaced_by = [(old, terms.curie(new)) for old, new in values(*terms.SUCCESSORS)]
        draft.replaced_by += chain(*map(self._take, terms.SUCCESSORS))


def _is_named(id: str) -> bool:
    return not id.startswith(BLANK) and id not in terms.NOT_CONCEPTS
