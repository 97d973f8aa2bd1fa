"""Which branches of the ontology the solid rules link, counted over the whole ranking."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.api import Index, Mask, Ontology, Ranking, RuleSet
from rulekit.api.results import Grounding, scores_of

_FEWEST, _MOST = 6, 24
_MOST_SPLITS = 50
_EXAMPLES = 3

Bits = NDArray[np.int64]
"""One bit a branch."""


class BranchMap(NamedTuple):
    noun: str
    """What the branches are: `branches`, or a table's `columns` where there is no ontology."""
    names: list[str]
    of_item: Bits
    solid_only: bool
    """False where no rule is solid, so that all are counted."""
    counts: list[list[int]]
    """Rules with an item of the row's branch in the antecedent and one of the column's in the consequent."""
    examples: Index
    """The rows of each cell's best rules: every cell's best, then every cell's second best, and so on."""


def branch_map(ranking: Ranking) -> BranchMap | None:
    solid = scores_of(ranking, "solid") == 1
    rows = np.flatnonzero(solid) if solid.any() else np.arange(len(ranking))
    rules, grounding = ranking.take(rows).ranked_rules(), ranking.grounding()
    used = rules.used_items()
    names, of_item = _branches(grounding, used) if grounding else _columns(rules, used)
    if len(names) < 2:
        return None
    sides, x, y = rules.distinct_sides()
    of_side = np.zeros(len(sides), np.int64)
    np.bitwise_or.at(of_side, sides.rows, of_item[sides.codes])
    of_x, of_y = of_side[x], of_side[y]
    counts = np.zeros((len(names), len(names)), np.int64)
    examples = np.full((_EXAMPLES, *counts.shape), -1)
    for start in range(len(names)):
        starting = np.flatnonzero(of_x & 1 << start)
        ends = of_y[starting]
        for end in range(len(names)):
            linking = np.flatnonzero(ends & 1 << end)
            counts[start, end] = len(linking)
            examples[: len(linking), start, end] = rows[starting[linking[:_EXAMPLES]]]
    if not counts.any():
        return None
    noun = "branches" if grounding else "columns"
    return BranchMap(noun, names, of_item, bool(solid.any()), counts.tolist(), examples[examples >= 0])


def _branches(grounding: Grounding, used: Mask) -> tuple[list[str], Bits]:
    ontology, concepts = grounding.ontology, grounding.concepts
    matched = concepts >= 0
    tops = _tops(ontology, _loads(ontology, concepts[used & matched]))
    members = [ontology.under([top])[concepts] & matched for top in tops[:_MOST]]
    return _with_rest([ontology.labels[top] for top in tops], members, used & matched)


def _columns(rules: RuleSet, used: Mask) -> tuple[list[str], Bits]:
    """Without an ontology, the items of a table still belong to its columns."""
    items = [item for item, is_used in zip(rules.items, used.tolist(), strict=True) if is_used]
    if rules.kind == "items" and not all("=" in item for item in items):
        return [], np.zeros(len(used), np.int64)
    prefixes = [item.partition("=")[0] for item in rules.items] if rules.kind == "items" else rules.items
    names, column = np.unique(np.array(prefixes, object), return_inverse=True)
    loads = np.bincount(column[used], minlength=len(names))
    tops = np.argsort(-loads, kind="stable")[: np.count_nonzero(loads)]
    return _with_rest(names[tops].tolist(), [column == top for top in tops[:_MOST]], used)


def _with_rest(names: list[str], members: list[Mask], wanted: Mask) -> tuple[list[str], Bits]:
    """One more branch takes the wanted items that are in none."""
    names, bits = names[: len(members)], np.zeros(len(wanted), np.int64)
    for place, member in enumerate(members):
        bits[member] |= 1 << place
    if (rest := wanted & (bits == 0)).any():
        bits[rest] = 1 << len(names)
        names.append("(all others)")
    return names, bits


def _loads(ontology: Ontology, concepts: Index) -> list[float]:
    """How many of `concepts` lie under each concept. One with several parents is shared among them."""
    loads: list[float] = np.bincount(concepts, minlength=len(ontology)).tolist()
    children, sizes = ontology.parents.rows.tolist(), ontology.parents.sizes.tolist()
    for child, parent in zip(reversed(children), reversed(ontology.parents.codes.tolist()), strict=True):
        loads[parent] += loads[child] / sizes[child]
    return loads


def _tops(ontology: Ontology, loads: list[float]) -> list[int]:
    """Branches to draw, largest first. The largest is split while it holds most items or there are too few."""

    def parts(concept: int) -> list[int]:
        while len(below := [child for child in ontology.children[concept].tolist() if loads[child]]) == 1:
            concept = below[0]
        return below

    tops = parts(0)
    for _ in range(_MOST_SPLITS):
        largest = max(filter(parts, tops), key=loads.__getitem__, default=None)
        if largest is None:
            break
        split = list(dict.fromkeys([*(top for top in tops if top != largest), *parts(largest)]))
        if loads[largest] <= loads[0] / 2 and (len(tops) >= _FEWEST or len(split) > _MOST):
            break
        tops = split
    return sorted(tops, key=loads.__getitem__, reverse=True)
