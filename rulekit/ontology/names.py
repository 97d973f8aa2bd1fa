"""The other names that concepts go by: alternative ids, replaced terms, CURIEs and IRIs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from rulekit.ontology.draft import OntologyDraft

_IRI = re.compile(r"[A-Za-z][\w+.-]*:/|urn:")
_NAMESPACE = re.compile(r".*[#/]|.*:")


def some(names: Sequence[str], shown: int = 3) -> str:
    """`a, b, c and 7 more`."""
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more


def short_name(id: str) -> str:
    """The last part of an IRI. Any other id as it is."""
    return (_NAMESPACE.sub("", id.rstrip("#/"), count=1) or id) if _IRI.match(id) else id


def other_ids(whole: OntologyDraft, index: Mapping[str, int]) -> tuple[dict[str, int], list[tuple[str, int]]]:
    """The ids that stand for one concept, and (id, concept) for those that could mean several."""
    meanings: dict[str, set[int]] = defaultdict(set)
    for concept, alias in whole.aliases:
        if concept in index and alias not in index:
            meanings[alias].add(index[concept])
    meanings.update(_successors(whole, index, meanings))
    sure = {alias: min(concepts) for alias, concepts in meanings.items() if len(concepts) == 1}
    tied = [(alias, concept) for alias, concepts in meanings.items() if len(concepts) > 1 for concept in concepts]
    respelt = dict(_respelt(chain(index.items(), sure.items()), whole.prefixes)) if whole.prefixes else {}
    return {alias: concept for alias, concept in (respelt | sure).items() if alias not in index}, tied


def _successors(whole: OntologyDraft, index: Mapping[str, int], known: Mapping[str, set[int]]) -> dict[str, set[int]]:
    """The concepts that each replaced term leads to. Two are enough to know that it is ambiguous."""
    predecessors = defaultdict(list)
    for old, new in sorted(whole.replaced_by):
        if old not in index and old not in known:
            predecessors[new].append(old)
    found: dict[str, set[int]] = defaultdict(set)
    waiting = [(new, c) for new in predecessors for c in ([index[new]] if new in index else sorted(known.get(new, ())))]
    for new, concept in waiting:
        for old in predecessors.get(new, ()):
            if concept not in found[old] and len(found[old]) < 2:
                found[old].add(concept)
                waiting.append((old, concept))
    return found


def _respelt(ids: Iterable[tuple[str, int]], prefixes: Mapping[str, str]) -> Iterator[tuple[str, int]]:
    """Each CURIE as an IRI, and each IRI as a CURIE."""
    by_namespace = defaultdict(list)
    for prefix, namespace in prefixes.items():
        by_namespace[namespace].append(prefix)
    for id, concept in ids:
        prefix, colon, local = id.partition(":")
        if colon and prefix in prefixes and not local.startswith("/"):
            yield prefixes[prefix] + local, concept
        elif found := _NAMESPACE.match(id):
            for prefix in by_namespace.get(found[0], ())[:3]:
                yield f"{prefix}:{id[found.end() :]}", concept
