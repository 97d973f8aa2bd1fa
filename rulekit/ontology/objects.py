"""Ontologies that are already in memory."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rulekit.base.errors import InputError, UsageError
from rulekit.base.spec import OntologyOptions
from rulekit.model.ontology import Ontology
from rulekit.ontology.draft import OntologyDraft, OntologyFile


@contextmanager
def file_of(source: Any, options: OntologyOptions) -> Iterator[OntologyFile]:
    """An `rdflib.Graph`, a nested mapping or a DataFrame as a file, so that the same loaders read it."""
    if hasattr(source, "triples"):
        yield OntologyFile(Path("graph.ttl"), _turtle(source).encode(), options)
    elif isinstance(source, Mapping):
        text = json.dumps(dict(source), ensure_ascii=False, default=lambda value: sorted(value, key=str), indent=0)
        yield OntologyFile(Path("mapping.json"), text.encode(), options)
    elif hasattr(source, "to_csv"):
        with TemporaryDirectory() as folder:
            path = Path(folder, "DataFrame.csv")
            source.to_csv(path, index=any(source.index.names))
            try:
                yield OntologyFile(path, path.read_bytes(), options)
            except InputError as error:
                raise InputError("The DataFrame", error.cause, error.place) from error
    else:
        kinds = "a path, an Ontology, an rdflib.Graph, a nested dict or a DataFrame"
        raise UsageError(f"An ontology is {kinds}, not {type(source).__name__}.")


def _turtle(graph: Any) -> str:
    prefixes = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in graph.namespaces())
    try:
        return prefixes + str(graph.serialize(format="nt"))
    except Exception as error:  # rdflib raises a bare Exception for a malformed IRI
        raise InputError("The graph", str(error)) from error


def draft_of(ontology: Ontology) -> OntologyDraft:
    """For merging with others."""
    ids, first = ontology.ids, int(ontology.virtual_root)
    arcs = zip(
        ontology.parents.rows.tolist(), ontology.parents.codes.tolist(), ontology.memberships.tolist(), strict=True
    )
    memberships = {(ids[child], ids[parent]): degree for child, parent, degree in arcs if parent >= first}
    translated = {concept for texts in ontology.translations.values() for concept in texts}
    labels = {ids[concept]: ontology.labels[concept] for concept in range(first, len(ids)) if concept not in translated}
    return OntologyDraft(
        is_a=list(memberships),
        concepts=list(ids[first:]),
        labels=labels | {id: label for id, (label, _) in ontology.individuals.items()},
        translations=[
            (ids[concept], language, text)
            for language, by_concept in ontology.translations.items()
            for concept, texts in by_concept.items()
            for text in texts
        ],
        synonyms=[(ids[concept], text) for text, concept in ontology.synonyms],
        aliases=[(ids[concept], alias) for alias, concept in ontology.aliases.items()]
        + [(id, name) for name, id in ontology.relation_names.items()],
        weights={id: weight for id, weight in zip(ids, ontology.weights.tolist(), strict=True) if weight != 1},
        memberships={arc: degree for arc, degree in memberships.items() if degree != 1},
        relations=[
            (ids[child], relation, ids[parent])
            for relation, ends in ontology.relations.items()
            for child, parent in zip(ends.children.tolist(), ends.parents.tolist(), strict=True)
        ],
        instances=[(id, ids[concept]) for id, (_, classes) in ontology.individuals.items() for concept in classes],
        paths=ontology.paths,
        levels=ontology.levels,
    )
