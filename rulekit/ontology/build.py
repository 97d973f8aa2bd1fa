"""From what loaders found to an `Ontology`."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import chain

import numpy as np

from rulekit.base.errors import InputError
from rulekit.base.notices import note
from rulekit.model.arrays import Ragged, Scores
from rulekit.model.ontology import Arcs, Ontology
from rulekit.ontology.draft import OntologyDraft
from rulekit.ontology.hierarchy import Hierarchy, coded, hierarchy_of
from rulekit.ontology.names import other_ids, short_name, some


def build(drafts: OntologyDraft | Iterable[OntologyDraft], language: str = "en") -> Ontology:
    """Merge drafts into one ontology, with labels in `language`. Where they disagree on a weight, the last wins."""
    drafts = [drafts] if isinstance(drafts, OntologyDraft) else list(drafts)
    whole = drafts[0] if len(drafts) == 1 else _put_together(drafts)
    hierarchy = hierarchy_of(drafts, whole)
    ids, index = hierarchy.ids, hierarchy.index
    _note_imports(whole)

    names = _preferred_labels(whole, language)
    aliases, tied = other_ids(whole, index)
    if len(index) > len(ids) - hierarchy.virtual_root:
        aliases |= {id: concept for id, concept in index.items() if ids[concept] != id}
    synonyms = {(text, index[id]) for id, text in whole.synonyms if id in index}
    synonyms.update(tied, ((names[id], aliases[id]) for id in aliases.keys() & names.keys()))
    relations = _relations(whole, index)
    ontology = Ontology(
        ids=ids,
        labels=[names.get(id) or short_name(id) for id in ids],
        parents=hierarchy.parents,
        weights=_weights(whole, hierarchy),
        memberships=_memberships(whole, hierarchy),
        virtual_root=hierarchy.virtual_root,
        aliases=aliases,
        translations=_translations(whole, index),
        synonyms=sorted(synonyms),
        paths=whole.paths,
        levels=tuple(whole.levels),
        individuals=_individuals(whole, index, names),
        relations=relations,
        relation_names=_relation_names(whole, relations, names),
        left_out=whole.left_out,
    )
    return ontology.in_language(language) if ontology.translations else ontology


def _put_together(drafts: Sequence[OntologyDraft]) -> OntologyDraft:
    whole = OntologyDraft(source=", ".join(dict.fromkeys(draft.source for draft in drafts)))
    for draft in drafts:
        # A second label must not displace the first.
        whole.translations += [
            (id, "", text) for id, text in draft.labels.items() if whole.labels.get(id, text) != text
        ]
        first_labels = dict(whole.labels)
        for entry in fields(whole):
            part = getattr(whole, entry.name)
            if isinstance(part, list | dict | set):
                (part.extend if isinstance(part, list) else part.update)(getattr(draft, entry.name))
        whole.labels.update(first_labels)
        whole.paths |= draft.paths
        whole.levels = whole.levels or draft.levels
    return whole


def _note_imports(whole: OntologyDraft) -> None:
    loaded = {iri.rstrip("#/") for iri in whole.iris}
    if missing := sorted({iri for iri in whole.imports if iri.rstrip("#/") not in loaded}):
        note(f"{whole.source}: did not follow the import of {some(missing)}. Add such a file with another --ontology.")


def _preferred_labels(whole: OntologyDraft, language: str) -> Mapping[str, str]:
    """For what `Ontology.in_language` does not reach: individuals, relations and obsolete terms."""
    if not whole.translations:
        return whole.labels
    main = language.lower().partition("-")[0]
    best_last = sorted(whole.translations, key=lambda entry: (entry[1] != main, entry[1] != "en", entry[1]))[::-1]
    return {id: text for id, _, text in best_last} | whole.labels


def _translations(whole: OntologyDraft, index: Mapping[str, int]) -> dict[str, dict[int, list[str]]]:
    translated = {id for id, _, _ in whole.translations}
    untagged = ((id, "", whole.labels[id]) for id in sorted(translated & whole.labels.keys()))
    texts: dict[str, dict[int, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for id, language, text in chain(untagged, whole.translations):
        if text and id in index:
            texts[language.lower()][index[id]][text] = None
    return {language: {c: list(found) for c, found in texts[language].items()} for language in sorted(texts)}


def _weights(whole: OntologyDraft, hierarchy: Hierarchy) -> Scores:
    weights = np.ones(len(hierarchy.ids))
    for id, weight in whole.weights.items():
        if not 0 < weight < math.inf:
            raise InputError(whole.source, f'The weight of "{id}" must be a positive, finite number, not {weight}.')
        if id in hierarchy.index:
            weights[hierarchy.index[id]] = weight
    return weights


def _memberships(whole: OntologyDraft, hierarchy: Hierarchy) -> Scores:
    by_arc = {}
    for (child, parent), membership in whole.memberships.items():
        if not 0 < membership <= 1:
            cause = f'The membership of "{child}" in "{parent}" must be above 0 and at most 1, not {membership}.'
            raise InputError(whole.source, cause)
        by_arc[hierarchy.index.get(child), hierarchy.index.get(parent)] = membership
    if not by_arc:
        return np.ones(len(hierarchy.parents.codes))
    arcs = zip(hierarchy.parents.rows.tolist(), hierarchy.parents.codes.tolist(), strict=True)
    return np.array([by_arc.get(arc, 1.0) for arc in arcs], np.float64)


def _individuals(
    whole: OntologyDraft, index: Mapping[str, int], names: Mapping[str, str]
) -> dict[str, tuple[str, Sequence[int]]]:
    classes = defaultdict(set)
    for id, concept in whole.instances:
        if concept in index and id not in index and id not in whole.obsolete:
            classes[id].add(index[concept])
    return {id: (names.get(id) or short_name(id), sorted(classes[id])) for id in sorted(classes)}


def _relations(whole: OntologyDraft, index: Mapping[str, int]) -> dict[str, Arcs]:
    pairs = defaultdict(list)
    for child, relation, parent in whole.relations:
        if child in index and parent in index and index[child] != index[parent]:
            pairs[relation].append((child, parent))
    relations = {}
    for relation in sorted(pairs):
        arcs = Ragged.grouped(*coded(index, pairs[relation]), row_count=0)
        relations[relation] = Arcs(arcs.rows, arcs.codes)
    return relations


def _relation_names(whole: OntologyDraft, relations: Mapping[str, Arcs], names: Mapping[str, str]) -> dict[str, str]:
    spellings = [(short_name(id), id) for id in relations]
    spellings += [(names[id], id) for id in relations if id in names]
    spellings += sorted((alias, id) for id, alias in whole.aliases if id in relations)
    return {name.replace(" ", "_"): id for name, id in spellings} | dict(spellings)
