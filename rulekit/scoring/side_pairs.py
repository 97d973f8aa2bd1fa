"""Rules in batches whose sides have equal sizes, so that a set distance is a few lines of NumPy."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rulekit.base.threads import spans
from rulekit.model.arrays import Codes, Index, Scores
from rulekit.model.rules import RuleSet

_PAIRS_A_BATCH = 1 << 18


@dataclass(frozen=True, eq=False)
class SidePairs:
    """A batch of rules that all have |X| and |Y| items. No side is empty, and every item has a concept.

    The items of a side come in no particular order. The arrays are read-only.
    """

    distances: Scores
    """Shape (rules, |X|, |Y|): the distance from each item of the antecedent to each item of the consequent."""
    reverse: Scores
    """Shape (rules, |Y|, |X|): the way back. The same numbers, unless the distance is not symmetric."""
    x: Codes
    """Shape (rules, |X|): the antecedent's concepts."""
    y: Codes
    """Shape (rules, |Y|): the consequent's concepts."""
    scale: float
    """The largest distance possible. A result must lie between 0 and this."""

    def __len__(self) -> int:
        return len(self.distances)


class Batch(NamedTuple):
    """Some rules of one shape. In its arrays the rules are the last axis, along which NumPy then runs its loops."""

    rules: RuleSet
    rows: Codes
    x_size: int
    y_size: int

    def items(self) -> tuple[Codes, Codes]:
        """Shapes (|X|, rules) and (|Y|, rules)."""
        return self._side(self.rules.x, self.x_size), self._side(self.rules.y, self.y_size)

    def _side(self, sides: Codes, size: int) -> Codes:
        sets = self.rules.sets
        return sets.codes.take(sets.offsets.take(sides.take(self.rows)) + np.arange(size)[:, None])


def batches_of(rules: RuleSet, start: int, stop: int) -> Iterator[Batch]:
    """The rules from `start` to `stop` that have no empty side."""
    x_sizes, y_sizes = _sizes(rules, rules.x[start:stop]), _sizes(rules, rules.y[start:stop])
    for x_size in _occurring(x_sizes):
        of_size = np.flatnonzero(x_sizes == x_size)
        their_y_sizes = y_sizes.take(of_size)
        for y_size in _occurring(their_y_sizes):
            rows = (of_size[their_y_sizes == y_size] + start).astype(np.int32)
            for first, last in spans(len(rows), max(_PAIRS_A_BATCH // (x_size * y_size), 1)):
                yield Batch(rules, rows[first:last], x_size, y_size)


def _sizes(rules: RuleSet, sides: Codes) -> Index:
    return rules.sets.offsets[1:].take(sides) - rules.sets.offsets.take(sides)


def _occurring(sizes: Index) -> list[int]:
    low, high = int(sizes.min()), int(sizes.max())
    found = [low] if low == high else np.flatnonzero(np.bincount(sizes)).tolist()
    return [size for size in found if size]
