"""The attribute rules that a request admits, counted and listed without trying the others.

Columns that the request's limits treat alike form a class. Which rules a set of columns gives depends only on how
many it takes from each class, so the rules can be counted by arithmetic and listed from any position on.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rulekit.api import Index, Request, spans
from rulekit.api.attributes import Members, no_members

_RULES_A_BATCH = 1 << 17


@dataclass(frozen=True, eq=False)
class ColumnClass:
    columns: Index
    in_antecedent: bool
    in_consequent: bool
    involved: frozenset[int]
    """The `involving` conditions that each of its columns meets."""


@dataclass(frozen=True, eq=False)
class Shape:
    """The rules whose columns are of these classes, one a position, and whose consequent has so many of them."""

    classes: tuple[ColumnClass, ...]
    consequent_size: int

    @property
    def set_count(self) -> int:
        return math.prod(math.comb(len(kind.columns), taken) for kind, taken in Counter(self.classes).items())

    @property
    def rule_count(self) -> int:
        bound, free = self._consequent_positions()
        spare = self.consequent_size - len(bound)
        return self.set_count * math.comb(len(free), spare) if spare >= 0 else 0

    def batches(self, width: int, attributes: int) -> Iterator[tuple[Members, Members]]:
        """Antecedents and consequents. The rules of one set follow each other, so they can share its cells."""
        bound, free = self._consequent_positions()
        splits = [[*bound, *chosen] for chosen in combinations(free, self.consequent_size - len(bound))]
        rests = [sorted(set(range(len(self.classes))) - set(split)) for split in splits]

        def sides(sets: Index, positions: list[list[int]]) -> Members:
            members = no_members(len(sets) * len(splits), width, attributes)
            members[:, : len(positions[0])] = np.sort(sets[:, positions], axis=2).reshape(len(members), -1)
            return members

        for start, stop in spans(self.set_count, max(_RULES_A_BATCH // len(splits), 1)):
            sets = self._sets(np.arange(start, stop))
            yield sides(sets, rests), sides(sets, splits)

    def _consequent_positions(self) -> tuple[list[int], list[int]]:
        """Those that must be in the consequent, and those that may be on either side."""
        allowed = [(position, kind) for position, kind in enumerate(self.classes) if kind.in_consequent]
        return [p for p, kind in allowed if not kind.in_antecedent], [p for p, kind in allowed if kind.in_antecedent]

    def _sets(self, numbers: Index) -> Index:
        """The sets with these numbers, by the combinatorial number system."""
        positions = []
        for kind, taken in Counter(self.classes).items():
            choices = math.comb(len(kind.columns), taken)
            numbers, rank = np.divmod(numbers, choices)
            for left in range(taken, 0, -1):
                before = np.array([min(math.comb(column, left), choices) for column in range(len(kind.columns))])
                chosen = np.searchsorted(before, rank, side="right") - 1
                rank = rank - before[chosen]
                positions.append(kind.columns[::-1][chosen])
        return np.column_stack(positions)


def shapes(request: Request, attributes: int) -> Iterator[Shape]:
    """The shapes that have rules, shortest first."""
    classes = _classes(request, attributes)
    most_consequent = request.max_consequent or attributes
    grown: list[tuple[ColumnClass, ...]] = [(kind,) for kind in classes]
    for length in range(2, min(request.max_length or attributes, attributes) + 1):
        grown = [
            (*taken, kind)
            for taken in grown
            for kind in classes[classes.index(taken[-1]) :]
            if taken.count(kind) < len(kind.columns)
            and sum(not other.in_antecedent for other in (*taken, kind)) <= most_consequent
        ]
        for taken in grown:
            if len(frozenset().union(*(kind.involved for kind in taken))) == len(request.limits.involving):
                candidates = (Shape(taken, size) for size in range(1, min(most_consequent, length - 1) + 1))
                yield from (shape for shape in candidates if shape.rule_count)


def _classes(request: Request, attributes: int) -> list[ColumnClass]:
    antecedent, consequent, involving = request.limits
    sides = [np.ones(attributes, bool) if allowed is None else allowed for allowed in (antecedent, consequent)]
    traits, class_of = np.unique(np.column_stack([*sides, *involving]), axis=0, return_inverse=True)
    return [
        ColumnClass(np.flatnonzero(class_of == number), left, right, frozenset(np.flatnonzero(met).tolist()))
        for number, (left, right, *met) in enumerate(traits.tolist())
        if left or right
    ]
