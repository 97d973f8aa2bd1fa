"""A run's own view of an ontology: where its items stand, and the weights and relations that it chose."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rulekit.base.errors import RulekitError, UsageError, unknown
from rulekit.base.notices import plural, warn
from rulekit.base.spec import OntologyOptions
from rulekit.model.arrays import Index, Ragged
from rulekit.model.dataset import Columns
from rulekit.model.grounding import Grounding, Unmatched
from rulekit.model.ontology import Ontology
from rulekit.ontology.item_map import read_item_map
from rulekit.ontology.lookup import lookup_of
from rulekit.ontology.matching import Leaf, Match, Matcher, Tie, find_concept
from rulekit.ontology.spelling import either, folded

__all__ = ["find_concept", "ground", "ground_names"]

_SUGGESTED = 20
"""How many unmatched items get near spellings. Each is a search through all the ontology's names."""
_SHOWN = 5


def ground(
    ontology: Ontology,
    items: Sequence[str],
    options: OntologyOptions,
    *,
    columns: Columns | None = None,
    counts: Index | None = None,
) -> tuple[Grounding, list[Unmatched]]:
    """Match the items. Also returns, and warns of, those that are unmatched, by falling `counts`."""
    item_map = None if options.map is None else read_item_map(options.map, items)
    matcher = Matcher(lookup_of(ontology), item_map)
    if columns is not None and len(columns.of_item) == len(items):
        matches = list(map(matcher.match, items, map(columns.names.__getitem__, columns.of_item.tolist())))
    else:
        matches = list(map(matcher.match, items))
    if item_map and items and not item_map.is_used:
        warn(
            f'--map names none of the items, such as "{items[0]}". Its first column is for items, its second concepts.'
        )
    unmatched = _unmatched(matcher, items, matches, counts)
    _refuse_wrong_guess(ontology, [entry["item"] for entry in unmatched])
    if unmatched and len(unmatched) == len(items):
        examples = either(ontology.labels[-3:])
        raise RulekitError(
            f"No item matches a concept of the ontology: {_listed(unmatched)}. Its concepts have names such as "
            f"{examples}. Link the two with --map FILE, a table of items and concepts."
        )
    grounding = _grounding(ontology, matches, options)
    if unmatched:
        warn(
            f"No concept for {len(unmatched):,} of {plural(len(items), 'item')}: {_listed(unmatched)}. "
            "Rules with such an item have no DU and come last; --map gives items their concepts."
        )
    return grounding, unmatched


def ground_names(ontology: Ontology, names: Sequence[str], options: OntologyOptions) -> Grounding:
    """For names that a user typed, each of which must match. Unlike `find_concept` it can add leaves for them."""
    matcher = Matcher(lookup_of(ontology), None if options.map is None else read_item_map(options.map, names))
    matches = [matcher.match(name.strip()) for name in names]
    for name, match in zip(names, matches, strict=True):
        if not isinstance(match, int | Leaf):
            _refuse_wrong_guess(ontology, [name])
            raise UsageError(matcher.problem(name, match))
    return _grounding(ontology, matches, options)


def _refuse_wrong_guess(ontology: Ontology, unmatched: Sequence[str]) -> None:
    errors = {folded(name): error for name, error in ontology.left_out.items()}
    if errors and (error := next(filter(None, map(errors.get, map(folded, unmatched))), None)):
        raise error


def _grounding(ontology: Ontology, matches: Sequence[Match], options: OntologyOptions) -> Grounding:
    # In the order of their ids, so that the order of the data does not change the ontology.
    leaves = sorted({match for match in matches if isinstance(match, Leaf)}, key=lambda leaf: leaf.id)
    added: dict[Match, int] = {leaf: concept for concept, leaf in enumerate(leaves, len(ontology))}
    concepts = [added[m] if isinstance(m, Leaf) else m if isinstance(m, int) else -1 for m in matches]
    if leaves:
        ontology = _with_leaves(ontology, leaves)
    if options.weight:
        ontology = _with_weights(ontology, options.weight)
    if options.relation:
        walked = {_relation(ontology, name): multiple for name, multiple in options.relation.items()}
        ontology = replace(ontology, walked={**ontology.walked, **walked})
    return Grounding(ontology, np.array(concepts, np.int32))


def _with_leaves(ontology: Ontology, leaves: Sequence[Leaf]) -> Ontology:
    parents = Ragged.of([leaf.parents for leaf in leaves])
    ids = [leaf.id for leaf in leaves]
    values = [(leaf.value, concept) for concept, leaf in enumerate(leaves, len(ontology)) if leaf.value]
    promoted = set(ids)
    return replace(
        ontology,
        ids=[*ontology.ids, *ids],
        labels=[*ontology.labels, *(leaf.label for leaf in leaves)],
        parents=Ragged.concatenate([ontology.parents, parents]),
        weights=np.concatenate([ontology.weights, np.ones(len(leaves))]),
        memberships=np.concatenate([ontology.memberships, np.ones(len(parents.codes))]),
        synonyms=[*ontology.synonyms, *values],
        individuals={id: individual for id, individual in ontology.individuals.items() if id not in promoted},
    )


def _with_weights(ontology: Ontology, given: Mapping[str, float]) -> Ontology:
    matcher = Matcher.of(ontology)
    weights = ontology.weights.copy()
    for name, weight in given.items():
        match = matcher.match(name)
        if isinstance(match, int):
            weights[match] = weight
        elif not (isinstance(match, Leaf) and match.id in ontology.individuals):  # one that no item names
            raise UsageError(f"--weight: {matcher.problem(name, match)}")
    return replace(ontology, weights=weights)


def _relation(ontology: Ontology, name: str) -> str:
    known = {**ontology.relation_names, **{id: id for id in ontology.relations}}
    if name in known:
        return known[name]
    fitting = sorted({id for spelling, id in known.items() if folded(spelling) == folded(name)})
    if len(fitting) > 1:
        raise UsageError(f'--relation: "{name}" could mean {either(fitting)}. Write one of these.')
    if not fitting:
        readable = {id: spelling for spelling, id in sorted(known.items(), key=lambda entry: entry[0].islower())}
        raise unknown("relation", name, readable.values())
    return fitting[0]


def _unmatched(
    matcher: Matcher, items: Sequence[str], matches: Sequence[Match], counts: Index | None
) -> list[Unmatched]:
    found = []
    for code, match in enumerate(matches):
        if match is None or isinstance(match, Tie):
            found.append(Unmatched(item=items[code], count=0 if counts is None else int(counts[code]), near=[]))
            if match:
                found[-1]["tied"] = match.names
    found.sort(key=lambda entry: (-entry["count"], entry["item"]))
    for entry in found[:_SUGGESTED]:
        if "tied" not in entry:
            entry["near"] = matcher.near(entry["item"])
    return found


def _listed(unmatched: Sequence[Unmatched]) -> str:
    more = f" and {len(unmatched) - _SHOWN:,} more" if len(unmatched) > _SHOWN else ""
    return ", ".join(map(_described, unmatched[:_SHOWN])) + more


def _described(entry: Unmatched) -> str:
    if "tied" in entry:
        return f'"{entry["item"]}" (could be {either(entry["tied"], 3)})'
    return f'"{entry["item"]}"' + (f" (did you mean {either(entry['near'][:1])}?)" if entry["near"] else "")
