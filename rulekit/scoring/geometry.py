"""Distances between the sides of rules, by the plugins that a run chose."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rulekit.base.errors import PluginError
from rulekit.base.threads import in_threads, spans
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import Distance, SetDistance
from rulekit.model.arrays import Codes, Index, Scores, read_only
from rulekit.model.grounding import Grounding
from rulekit.model.rules import RuleSet
from rulekit.scoring.pair_numbers import Keys, PairNumbers
from rulekit.scoring.side_pairs import Batch, SidePairs, batches_of

_PIECE = 1 << 16
_ROUNDING = 1e-9
"""The share of the scale by which a plugin's arithmetic may overshoot."""


class _Numbered(NamedTuple):
    batch: Batch
    pairs: list[Codes]
    """The numbers of its concept pairs, from X to Y and, if that differs, from Y to X."""


class Geometry:
    """Remembers the concept distances it has computed, since the miner asks about batch after batch of rules.

    Only pairs that are asked about are ever computed. Use one geometry from one thread at a time.
    """

    def __init__(self, grounding: Grounding, distance: Bound[Distance], set_distance: Bound[SetDistance]) -> None:
        self.grounding, self.distance, self.set_distance = grounding, distance, set_distance
        self._pairs = PairNumbers()
        self._distances = np.full(1, np.nan)
        self._computed = 1
        self._last_path: tuple[int, ...] = ()
        self._all_matched = bool((grounding.concepts >= 0).all())

    @cached_property
    def depth(self) -> float:
        """D."""
        with self.distance.blamed():
            own = self.distance.descriptor.depth
            return float(own(self.grounding.ontology) if own else self.grounding.ontology.depth)

    @property
    def scale(self) -> float:
        """What DU divides by. NaN where D = 0."""
        return self._largest if self.depth > 0 else math.nan

    @cached_property
    def _largest(self) -> float:
        declared = self.distance.descriptor.scale
        return 2 * self.depth if declared is None else float(declared)

    def between(self, a: Index, b: Index) -> Scores:
        """The distance from concept `a[i]` to `b[i]`; NaN where either is -1."""
        a, b = np.broadcast_arrays(np.asarray(a, np.int64), np.asarray(b, np.int64))
        if np.maximum(a, b).max(initial=-1) >= len(self.grounding.ontology):
            raise IndexError(f"The ontology has only {len(self.grounding.ontology):,} concepts.")
        matched = (a >= 0) & (b >= 0)
        keys = self._keys(a[matched], b[matched])
        numbers = np.empty(len(keys), np.int32)
        for start, stop in spans(len(keys), _PIECE):
            numbers[start:stop] = self._pairs.numbers(keys[start:stop])
        self._compute_new_pairs()
        distances = np.full(a.shape, np.nan)
        distances[matched] = self._distances[numbers]
        return distances

    def of_rules(self, rules: RuleSet) -> Scores:
        """The set distance of each rule; NaN with an empty side or an unmatched item."""
        distances = np.full(len(rules), np.nan)

        def score(batch: Batch, pairs: SidePairs) -> None:
            distances[batch.rows] = self._set_distances(pairs)

        self._for_batches(rules, score)
        return distances

    def deciding_pairs(self, rules: RuleSet) -> tuple[Index, Index, Scores]:
        """For each rule the item of X and the item of Y that decide its distance (or -1), and how far apart they are.

        Where the set distance is an average, it is the pair of nearest neighbours that comes closest to it.
        """
        sides, x, y = rules.sorted_sides()  # so that ties go the same way whatever the items' codes are
        x_items, y_items = np.full((2, len(rules)), -1, np.int32)
        apart = np.full(len(rules), np.nan)

        def decide(batch: Batch, pairs: SidePairs) -> None:
            distances = self._set_distances(pairs)
            defined = np.flatnonzero(~np.isnan(distances))
            in_x, in_y, chosen = _deciding(pairs, distances)
            (of_x, of_y), rows = batch.items(), batch.rows[defined]
            x_items[rows], y_items[rows] = of_x[in_x[defined], defined], of_y[in_y[defined], defined]
            apart[rows] = chosen[defined]

        self._for_batches(replace(rules, sets=sides, x=x, y=y), decide)
        return x_items, y_items, apart

    def path(self, a: int, b: int) -> list[int] | None:
        """The concepts from `a` to `b`, or None where the distance has no path."""
        find, ontology = self.distance.descriptor.path, self.grounding.ontology
        if find is None:
            return None
        if self._last_path and (self._last_path[0], self._last_path[-1]) == (a, b):
            return list(self._last_path)
        with self.distance.blamed():
            path = list(map(int, self.distance.call(find, ontology, int(a), int(b))))
        if not path or (path[0], path[-1]) != (a, b) or min(path) < 0 or max(path) >= len(ontology):
            raise PluginError(f"{self.distance} returned a path that does not lead from concept {a} to concept {b}.")
        self._last_path = tuple(path)
        return path

    def meeting_point(self, a: int, b: int) -> int:
        """An ancestor of both: the top of their path if that only climbs and descends, else the deepest one."""
        if path := self.path(a, b):
            top, parents = self.summit(path), self.grounding.ontology.parents
            climbs = (*pairwise(path[: top + 1]), *pairwise(path[top:][::-1]))
            if all(parent in parents[child] for child, parent in climbs):
                return path[top]
        above = self.grounding.ontology.ancestors([a, b])
        common = np.intersect1d(above[0], above[1], assume_unique=True)
        return int(common[self._levels[common].argmax()])

    def summit(self, path: list[int]) -> int:
        """The place of a path's highest concept."""
        return int(self._levels[path].argmin())

    @cached_property
    def _levels(self) -> Scores:
        ontology = self.grounding.ontology
        return ontology.depths(np.ones(len(ontology.parents.codes)))

    def _for_batches(self, rules: RuleSet, use: Callable[[Batch, SidePairs], None]) -> None:
        """Find all the concept pairs first, because a distance shares its work among those it is given at once."""

        def keyed(span: tuple[int, int]) -> list[tuple[Batch, list[Keys]]]:
            return [self._keyed(batch) for batch in batches_of(rules, *span)]

        def handed_over(piece: list[_Numbered]) -> None:
            for batch, numbers in piece:
                use(batch, self._side_pairs(batch, numbers))

        pieces = [
            [
                _Numbered(batch, [self._pairs.numbers(keys.ravel()).reshape(keys.shape) for keys in directions])
                for batch, directions in piece
                if len(batch.rows)
            ]
            for piece in in_threads(keyed, spans(len(rules), _PIECE))
        ]
        self._compute_new_pairs()
        for _ in in_threads(handed_over, pieces):
            pass

    def _concepts(self, batch: Batch) -> tuple[Codes, Codes]:
        x, y = batch.items()
        return self.grounding.concepts.take(x), self.grounding.concepts.take(y)

    def _keyed(self, batch: Batch) -> tuple[Batch, list[Keys]]:
        """The batch without the rules that have an unmatched item, and the keys of its pairs."""
        x, y = self._concepts(batch)
        if not self._all_matched:
            matched = (x.min(axis=0) >= 0) & (y.min(axis=0) >= 0)
            batch, x, y = batch._replace(rows=batch.rows[matched]), x.compress(matched, 1), y.compress(matched, 1)
        directions = [(x, y)] if self.distance.descriptor.symmetric else [(x, y), (y, x)]
        return batch, [self._keys(start[:, None], end) for start, end in directions]

    def _keys(self, a: Index, b: Index) -> Keys:
        if self.distance.descriptor.symmetric:
            a, b = np.minimum(a, b), np.maximum(a, b)
        return a.astype(np.int64) << 32 | b

    def _compute_new_pairs(self) -> None:
        keys = self._pairs.keys[self._computed :]
        if not len(keys):
            return
        a, b = (keys >> 32).astype(np.int32), keys.astype(np.int32)
        found = self._checked(self.distance, self.distance.numbers(len(keys), self.grounding.ontology, a, b))
        total = self._computed + len(keys)
        if total > len(self._distances):
            self._distances = np.resize(self._distances, max(total, 2 * len(self._distances)))
        self._distances[self._computed : total] = found
        self._computed = total

    def _side_pairs(self, batch: Batch, numbers: list[Codes]) -> SidePairs:
        forward, *backward = (read_only(self._distances.take(part)).transpose(2, 0, 1) for part in numbers)
        x, y = (read_only(side).T for side in self._concepts(batch))
        return SidePairs(forward, backward[0] if backward else forward.swapaxes(1, 2), x, y, self._largest)

    def _set_distances(self, pairs: SidePairs) -> Scores:
        distances = self._checked(self.set_distance, self.set_distance.numbers(len(pairs), pairs))
        if np.isnan(pairs.distances.min()) or np.isnan(pairs.reverse.min()):
            undefined = np.isnan(pairs.distances + pairs.reverse.swapaxes(1, 2)).any(axis=(1, 2))
            return np.where(undefined, np.nan, distances)
        return distances

    def _checked(self, plugin: Bound[Any], distances: Scores) -> Scores:
        """DU must stay between 0 and 1."""
        low, high, scale = np.fmin.reduce(distances), np.fmax.reduce(distances), self._largest
        if low < -_ROUNDING * scale or high > (1 + _ROUNDING) * scale:
            wrong = low if low < 0 else high
            raise PluginError(f"{plugin} returned {wrong:g}; a distance must lie between 0 and its scale, {scale:g}.")
        return distances.clip(0, scale) if low < 0 or high > scale else distances


def _deciding(pairs: SidePairs, set_distances: Scores) -> tuple[Index, Index, Scores]:
    """For each rule a position in X, a position in Y, and the distance between those two items."""
    forward, backward = pairs.distances, pairs.reverse.swapaxes(1, 2)
    both = np.stack([forward, backward], axis=1).reshape(len(pairs), -1)
    is_nearest = np.stack(
        [forward == forward.min(axis=2, keepdims=True), backward == backward.min(axis=1, keepdims=True)], axis=1
    ).reshape(both.shape)
    # A set distance that exceeds every item's nearest neighbour was decided by some other pair.
    is_nearest |= (set_distances > np.where(is_nearest, both, 0).max(axis=1))[:, None]
    best = np.where(is_nearest, abs(both - set_distances[:, None]), np.inf).argmin(axis=1)
    _, in_x, in_y = np.unravel_index(best, (2, *forward.shape[1:]))
    return in_x, in_y, both[np.arange(len(pairs)), best]
