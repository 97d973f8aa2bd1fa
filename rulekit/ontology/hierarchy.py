"""The IS-A graph of some drafts: equivalents merged, cycles dealt with, parents first."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from operator import itemgetter

import numpy as np

from rulekit.base.errors import InputError
from rulekit.base.notices import note, plural
from rulekit.model.arrays import Codes, Ragged
from rulekit.ontology.draft import OntologyDraft
from rulekit.ontology.names import short_name, some

ROOT_NAME = "(root)"
_SHOWN_OF_CYCLE = 12


@dataclass(frozen=True, eq=False)
class Hierarchy:
    ids: list[str]
    parents: Ragged
    virtual_root: bool
    index: dict[str, int]
    """Every declared id to its concept. Merged ids share one."""


def coded(index: Mapping[str, int], pairs: Iterable[tuple[str, str]]) -> tuple[Codes, Codes]:
    """Both ends of the pairs that link two different known concepts."""
    ends = np.fromiter(map(index.get, chain.from_iterable(pairs), repeat(-1)), np.int32).reshape(-1, 2)
    ends = ends[(ends.min(axis=1) >= 0) & (ends[:, 0] != ends[:, 1])]
    return ends[:, 0].copy(), ends[:, 1].copy()


def hierarchy_of(drafts: Sequence[OntologyDraft], whole: OntologyDraft) -> Hierarchy:
    """`whole` is the drafts put together. The order depends only on the graph and the ids, not on the files."""
    declared = {*whole.concepts, *map(itemgetter(0), whole.is_a)}
    undeclared = set(map(itemgetter(1), whole.is_a)) - declared - whole.obsolete
    spelt_as_path = _paths_by_name(drafts)
    undeclared -= spelt_as_path.keys()
    known = (declared | undeclared) - whole.obsolete - spelt_as_path.keys()
    # An id that is only ever called equivalent to a concept joins it, and may join two of them.
    guests = {id for pair in whole.equivalents if not known.isdisjoint(pair) for id in pair} - known - whole.obsolete
    names = sorted(known | guests)
    if not names:
        cause = "All its terms are obsolete." if whole.obsolete else "It holds no classes, terms or concepts."
        raise InputError(whole.source, cause)
    if undeclared:
        count = "1 parent is" if len(undeclared) == 1 else f"{len(undeclared):,} parents are"
        shown = some(sorted(map(short_name, undeclared)))
        note(f"{whole.source}: {count} used but never declared, and kept at the top: {shown}.")
    index = dict(zip(names, range(len(names)), strict=True))
    index.update((name, index[path]) for name, path in spelt_as_path.items())

    children, parents = coded(index, whole.is_a)
    levels = _levels(children, parents, len(names))
    if levels.min() < 0:
        _refuse_typed_cycle([draft for draft in drafts if not draft.merge_cycles], index, len(names))
    if levels.min() < 0 or len(coded(index, whole.equivalents)[0]):
        names, index = _merged(whole, names, index, guests)
        children, parents = coded(index, whole.is_a)
        levels = _levels(children, parents, len(names))

    order = np.argsort(levels, kind="stable")
    roots = np.count_nonzero(levels == 0)
    virtual_root = bool(roots > 1)
    position = np.empty(len(names), np.int32)
    position[order] = np.arange(len(names)) + virtual_root
    ids = list(map(names.__getitem__, order.tolist()))
    children, parents = position[children], position[parents]
    if virtual_root:
        root = ROOT_NAME
        while root in index:
            root = f"({root})"
        ids.insert(0, root)
        children = np.concatenate([children, np.arange(1, roots + 1)])
        parents = np.concatenate([parents, np.zeros(roots, np.int32)])
    index = dict(zip(index, position[list(index.values())].tolist(), strict=True))
    return Hierarchy(ids, Ragged.grouped(children, parents, len(ids)), virtual_root, index)


def _paths_by_name(drafts: Sequence[OntologyDraft]) -> dict[str, str]:
    """When a table says `Fruit` and a tree that is merged with it has one `Food > Fruit`, they mean the same."""
    plain = [draft for draft in drafts if not draft.paths]
    if not plain:
        return {}
    paths = defaultdict(set)
    for draft in drafts:
        for path, name in draft.labels.items() if draft.paths else ():
            paths[name].add(path)
    if not paths:
        return {}
    used = {name for draft in plain for name in chain(draft.concepts, *draft.is_a)}
    return {name: min(paths[name]) for name in used & paths.keys() if len(paths[name]) == 1 and name not in paths[name]}


def _levels(children: Codes, parents: Codes, count: int) -> Codes:
    """Each concept's longest path from a root, in arcs; -1 on or below a cycle."""
    below = Ragged.grouped(parents, children, count)
    unplaced_parents = np.bincount(below.codes, minlength=count)
    layer, waiting = np.flatnonzero(unplaced_parents == 0).tolist(), unplaced_parents.tolist()
    offsets, codes = below.offsets.data, below.codes.data
    levels, level = [-1] * count, 0
    while layer:
        next_layer = []
        for concept in layer:
            levels[concept] = level
            for child in codes[offsets[concept] : offsets[concept + 1]]:
                waiting[child] -= 1
                if not waiting[child]:
                    next_layer.append(child)
        layer, level = next_layer, level + 1
    return np.array(levels, np.int32)


def _refuse_typed_cycle(drafts: Sequence[OntologyDraft], index: Mapping[str, int], count: int) -> None:
    children, parents = coded(index, chain.from_iterable(draft.is_a for draft in drafts))
    stuck = _levels(children, parents, count) < 0
    if not stuck.any():
        return
    # Every stuck concept has a stuck parent, so walking up from one must come round.
    up = dict(zip(children[stuck[parents]].tolist(), parents[stuck[parents]].tolist(), strict=True))
    walk: dict[int, int] = {}
    concept = next(iter(up))
    while concept not in walk:
        walk[concept] = len(walk)
        concept = up[concept]
    cycle = set(list(walk)[walk[concept] :])
    rows = {
        index[child]: (draft, row)
        for draft in drafts
        for row, (child, parent) in enumerate(draft.is_a)
        if index.get(child) in cycle and up[index[child]] == index.get(parent)
    }
    concept = list(rows)[-1]
    last, last_row = rows[concept]
    shown = []
    for _ in range(len(cycle) + 1):
        draft, row = rows[concept]
        child = draft.is_a[row][0]
        shown.append(draft.labels.get(child, child) if draft.paths else child)
        concept = up[concept]
    if len(shown) > _SHOWN_OF_CYCLE:
        shown[_SHOWN_OF_CYCLE - 2 : -1] = [f"… {len(shown) - _SHOWN_OF_CYCLE + 1:,} more"]
    cause = f'"{shown[0]}" is its own ancestor ({" → ".join(shown)}). Remove one of these links.'
    raise InputError(last.source, cause, last.lines[last_row] if last_row < len(last.lines) else None)


def _merged(
    whole: OntologyDraft, names: list[str], index: dict[str, int], guests: set[str]
) -> tuple[list[str], dict[str, int]]:
    """Equivalents are cycles of two, so each strongly connected component becomes one concept."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    arcs = coded(index, chain(whole.is_a, whole.equivalents, (pair[::-1] for pair in whole.equivalents)))
    graph = coo_array((np.ones(len(arcs[0])), arcs), shape=(len(names), len(names)))
    components = connected_components(graph, connection="strong")[1].tolist()
    labelled = {*whole.labels, *map(itemgetter(0), whole.translations)}
    members = defaultdict(list)
    for name in sorted(names, key=lambda name: (name in guests, name not in labelled)):
        members[components[index[name]]].append(name)
    groups = [group for group in members.values() if len(group) > 1]
    equations = (" = ".join(group[:3]) + " = …" * (len(group) > 3) for group in groups)
    shown = some(sorted(equations), 2)
    merged = plural(sum(map(len, groups)), "term")
    note(f"{whole.source}: merged {merged} that are equivalent or in an IS-A cycle into {len(groups):,}: {shown}.")
    kept = sorted(members, key=lambda component: members[component][0])
    position = {component: at for at, component in enumerate(kept)}
    return [members[c][0] for c in kept], {name: position[components[old]] for name, old in index.items()}
