"""Finding and counting item sets in baskets that are in memory, on all cores."""

import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rulekit.base.errors import TooManyRules, TooManySets
from rulekit.base.notices import progress
from rulekit.base.threads import in_threads, spans, thread_count
from rulekit.counting import eclat_kernels
from rulekit.counting.baskets import RankedBaskets
from rulekit.counting.eclat_kernels import CELLS, COUNT, ITEM, NODES_FULL, PARENT, POOL_FULL, SURE, USED
from rulekit.counting.search import Search
from rulekit.counting.trie import Trie
from rulekit.model.arrays import Codes

_UNLIMITED = 2**62


@dataclass
class _Scratch:
    """One thread's working arrays. Pages that are never touched cost no memory."""

    projected: NDArray[np.uint32]
    starts: NDArray[np.int64]
    pool: NDArray[np.uint64]
    nodes: Codes


def frequent_sets(baskets: RankedBaskets, search: Search) -> tuple[Trie, Codes]:
    """The single ranks and all frequent sets, with their counts. The empty set's count is left at 0."""
    ranks = len(search.ranked)
    thresholds = (search.min_count, min(search.max_length or ranks, ranks), *search.confidence)
    limits = (search.max_cells, _UNLIMITED if search.max_rules is None else search.max_rules)
    stop, local = np.zeros(1, bool), threading.local()

    def search_span(span: tuple[int, int]) -> tuple[Codes, NDArray[np.int64]]:
        if not hasattr(local, "scratch"):
            local.scratch = _new_scratch(baskets)
        scratch, totals = local.scratch, np.zeros(3, np.int64)
        fixed = (*baskets, search.conflicts.offsets, search.conflicts.codes, span, thresholds, limits, stop)
        while status := eclat_kernels.search(
            *fixed, scratch.projected, scratch.starts, scratch.pool, scratch.nodes, totals
        ):
            if status == NODES_FULL:
                scratch.nodes = np.empty((3, 4 * scratch.nodes.shape[1]), np.int32)
            elif status == POOL_FULL:
                scratch.pool = np.empty(4 * len(scratch.pool), np.uint64)
            else:
                return scratch.nodes[:, :0], totals
        return scratch.nodes[:, : totals[USED]].copy(), totals

    blocks, totals, tasks = [], np.zeros(3, np.int64), _first_item_spans(baskets)
    with progress("Mining", len(tasks)) as advance:
        for nodes, found in in_threads(search_span, tasks, cancel=lambda: stop.fill(True)):
            nodes[PARENT] += (nodes[PARENT] > ranks) * np.int32(totals[USED])
            blocks.append(nodes)
            totals += found
            if totals[SURE] > limits[1] or totals[CELLS] > limits[0]:
                stop.fill(True)
                raise TooManyRules if totals[SURE] > limits[1] else TooManySets
            advance(1)
    trie = Trie.from_blocks(search.ranked, [nodes[PARENT] for nodes in blocks], [nodes[ITEM] for nodes in blocks])
    return trie, np.concatenate([[0], baskets.counts, *(nodes[COUNT] for nodes in blocks)], dtype=np.int32)


def count_sets(baskets: RankedBaskets, trie: Trie) -> Codes:
    """The baskets that hold each node's set. The empty set's count is left at 0."""
    sizes, _, children = trie.shape
    counts, stop, longest = np.zeros(len(trie), np.int32), np.zeros(1, bool), int(sizes.max())
    counts[1 : len(trie.ranked) + 1] = baskets.counts

    def count_span(span: tuple[int, int]) -> None:
        eclat_kernels.count_sets(*baskets, trie.item, children, span, longest, stop, counts)

    tasks = _first_item_spans(baskets)
    with progress("Counting", len(tasks)) as advance:
        for _ in in_threads(count_span, tasks, cancel=lambda: stop.fill(True)):
            advance(1)
    return counts


def _first_item_spans(baskets: RankedBaskets) -> list[tuple[int, int]]:
    """Many more tasks than threads, because first items differ widely in cost."""
    ranks = len(baskets.offsets) - 1
    return spans(ranks, ranks // (24 * thread_count() + len(baskets.rows) // 500_000) + 1)


def _new_scratch(baskets: RankedBaskets) -> _Scratch:
    return _Scratch(
        projected=np.empty(len(baskets.rows), np.uint32),
        starts=np.empty(baskets.counts.max(initial=0) + 2, np.int64),
        pool=np.empty(max(1 << 18, len(baskets.rows) // 16), np.uint64),
        nodes=np.empty((3, (1 << 20) + len(baskets.offsets)), np.int32),
    )
