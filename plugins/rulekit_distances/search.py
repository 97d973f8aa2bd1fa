"""Cheapest paths in the core, from many sources at once.

Parents come before their children, so one sweep through the arcs in order finds every path that only climbs, or only
descends, however long. Cheapest paths turn just a few times, so a few sweeps find them all. Each concept has a row
with one whole number for each source, as narrow as the costs allow, which the processor treats as a vector.
"""

from collections.abc import Callable
from functools import cached_property
from threading import Event
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.api import Codes, Index, Scores, in_threads, progress, spans

Table = NDArray[Any]
"""One row a concept, one column a source."""

_ROW_BYTES = 256
_TABLE_BYTES = 64 << 20


class Arcs(NamedTuple):
    """Directed arcs in the order of a sweep."""

    tails: Codes
    heads: Codes
    costs: NDArray[Any]

    def backwards(self) -> "Arcs":
        return Arcs(self.heads[::-1].copy(), self.tails[::-1].copy(), self.costs[::-1].copy())


class Search:
    """Over a core of `size` concepts, for paths that cost whole numbers up to `longest`."""

    def __init__(self, size: int, children: Codes, parents: Codes, costs: Scores, longest: float) -> None:
        self.size = size
        self._number = next(t for t in (np.uint8, np.uint16, np.int32, np.int64) if 2 * (longest + 1) < np.iinfo(t).max)
        self.unreached = self._number(int(longest) + 1)
        self._arcs = Arcs(children, parents, np.minimum(costs, self.unreached).astype(self._number))
        order = np.argsort(-children, kind="stable")
        self.up = Arcs(children[order], parents[order], self._arcs.costs[order])
        self.down = self.up.backwards()

    @cached_property
    def both_ways(self) -> Arcs:
        """Towards the root and away from it, by true distance. Cheapest paths turn less in this order than in the
        order of the hierarchy, which in a deep one they leave again and again for a shortcut."""
        from_root = self.table(self._there_and_back(np.arange(self.size)), np.zeros(1, np.int32))[:, 0]
        return self._there_and_back(from_root.astype(np.int64))

    def _there_and_back(self, heights: Index) -> Arcs:
        children, parents, costs = self._arcs
        as_given = heights[children] >= heights[parents]
        tails, heads = np.where(as_given, children, parents), np.where(as_given, parents, children)
        order = np.lexsort((tails, heights[tails]))[::-1]
        inwards = Arcs(tails[order], heads[order], costs[order])
        return Arcs(*map(np.concatenate, zip(inwards, inwards.backwards(), strict=True)))

    def table(self, arcs: Arcs, sources: Index, stop: Event | None = None) -> Table:
        """The cheapest paths along `arcs` from each of the sources."""
        table = np.full((self.size, len(sources)), self.unreached)
        table[sources, np.arange(len(sources))] = 0
        return self.extended(table, arcs, stop, sources)

    def extended(self, table: Table, arcs: Arcs, stop: Event | None, starts: Index | slice = slice(None)) -> Table:
        """The same table, with its paths continued along `arcs` from the rows `starts`."""
        from rulekit_distances.kernels import relax

        changed = np.full(self.size, -1, np.int64)
        clock = len(arcs.tails)
        changed[starts] = clock
        while relax(*arcs, table, changed, clock) and not (stop and stop.is_set()):
            clock += len(arcs.tails)
        return table

    def between(self, a: Codes, b: Codes, table_from: Callable[[Index, Event], Table]) -> Scores:
        """For each pair its entry in a table from either end, which must be the same from both."""
        ends = np.bincount(a, minlength=self.size) + np.bincount(b, minlength=self.size)
        from_a = ends[a] >= ends[b]  # the end that is in more pairs, so that few searches cover them all
        sources, targets = np.where(from_a, a, b), np.where(from_a, b, a)
        by_source = np.sort(sources.astype(np.int64) << 32 | np.arange(len(a)))
        distinct = np.flatnonzero(np.bincount(sources))
        bounds = np.searchsorted(by_source, np.append(distinct, self.size) << 32)
        column = np.zeros(self.size, np.int32)
        width = max(min(_ROW_BYTES, _TABLE_BYTES // self.size) // 64, 1) * 64 // self.unreached.itemsize
        column[distinct] = np.arange(len(distinct)) % width
        result, stop = np.empty(len(a)), Event()

        def search(span: tuple[int, int]) -> int:
            batch = distinct[slice(*span)]
            whole_vectors = min(width, -len(batch) % 32 + len(batch))
            table = table_from(np.resize(batch, whole_vectors), stop)
            pairs = by_source[bounds[span[0]] : bounds[span[1]]].astype(np.int32)
            result[pairs] = table[targets[pairs], column[sources[pairs]]]
            return len(batch)

        with progress("Finding distances", len(distinct)) as advance:
            for done in in_threads(search, spans(len(distinct), width), stop.set):
                advance(done)
        return result


def way_back(costs: Table, arcs: Arcs, end: int) -> list[int]:
    """From `end` to the source, given one column of a table that was made along `arcs`."""
    on_a_cheapest_path = costs.take(arcs.tails) + arcs.costs == costs.take(arcs.heads)
    previous = np.zeros(len(costs), np.int32)
    previous[arcs.heads[on_a_cheapest_path]] = arcs.tails[on_a_cheapest_path]
    way = [end]
    while costs[way[-1]]:
        way.append(int(previous[way[-1]]))
    return way
