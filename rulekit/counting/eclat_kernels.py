"""Eclat over bitsets: find the frequent item sets, or count given ones.

Sets are taken by their first item. Its bitsets cover only the baskets that hold it, which suits sparse and dense data
alike. `rows`, `offsets` and `places` are those of `RankedBaskets`; nodes are those of `Trie`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.jit import inlined, kernel
from rulekit.counting.bits import BLOCK, RUN, copy_run, intersect_block, popcount

Array = NDArray[Any]

PARENT, ITEM, COUNT = range(3)
"""The rows of `nodes`."""
USED, CELLS, SURE = range(3)
"""The entries of `totals`: nodes written, items in all their sets, and sets that surely give a rule."""
DONE, NODES_FULL, POOL_FULL, STOPPED = range(4)

_ONE = np.uint64(1)


@inlined
def _words_for(bits: int) -> int:
    return (bits + 64 * BLOCK - 1) // (64 * BLOCK) * BLOCK


@inlined
def _intersect(pool: Array, words: int, left: int, right: int, result: int) -> int:
    """Bitset `result` becomes `left & right`. Returns its size."""
    size, word = 0, 0
    while word < words:
        size += intersect_block(pool, left * words + word, right * words + word, result * words + word)
        word += BLOCK
    return size


@kernel
def _gather(rows: Array, places: Array, end_mark: int, projected: Array) -> int:
    """Copy what follows each place, up to and with its end mark. Returns the length."""
    length = 0
    for entry in range(len(places)):
        place, before = places[entry] + 1, RUN
        while before == RUN:
            before = copy_run(rows, place, projected, length, end_mark)
            place += RUN
            length += before
        length += 1
    return length


@kernel
def _narrow(projected: Array, length: int, slot_of: Array, slots: int, starts: Array) -> int:
    """Rewrite ranks as slots, with `slots` as the end mark. Ranks to drop have a slot above that.

    Returns the number of baskets; each begins at its entry of `starts`.
    """
    kept = np.uint64(0)
    for entry in range(np.uint64(length)):
        slot = slot_of[projected[entry]]
        projected[kept] = slot
        kept += np.uint64(slot <= slots)
    baskets, starts[0] = np.uint64(0), 0
    for entry in range(kept):
        starts[baskets + _ONE] = entry + _ONE
        baskets += np.uint64(projected[entry] == slots)
    return np.int64(baskets)  # type: ignore[return-value]


@inlined
def _tally_members(pool: Array, words: int, bitset: int, projected: Array, starts: Array, tally: Array) -> None:
    """Count the slots in the baskets of one bitset."""
    for word in range(words):
        bits = pool[bitset * words + word]
        while bits:
            basket = word * 64 + popcount((bits - _ONE) & ~bits)
            bits &= bits - _ONE
            for entry in range(np.uint64(starts[basket]), np.uint64(starts[basket + 1])):
                tally[projected[entry]] += 1


@kernel
def search(
    rows: Array,
    offsets: Array,
    places: Array,
    conflict_offsets: Array,
    conflicts: Array,
    first_items: tuple[int, int],
    thresholds: tuple[int, int, int, int, int],
    limits: tuple[int, int],
    stop: Array,
    projected: Array,
    starts: Array,
    pool: Array,
    nodes: Array,
    totals: Array,
) -> int:
    """Write the frequent sets of two or more items that begin with `first_items` to `nodes`, numbered from F + 1.

    `thresholds` are the least count, the greatest length and a `ConfidenceTest`. The search ends early when `stop[0]`
    is set or `totals[CELLS]` or `totals[SURE]` passes its entry of `limits`. `projected`, `starts` and `pool` are
    scratch space.
    """
    min_count, max_length, numerator, denominator, margin = thresholds
    ranks = len(offsets) - 1
    tally, touched = np.zeros(ranks + 1, np.int32), np.empty(ranks + 2, np.uint32)
    slot_of = np.full(ranks + 1, ranks + 1, np.uint32)
    banned_by = np.full(ranks, -1, np.int64)
    slot_tally, slot_at = np.zeros(ranks + 1, np.int32), np.empty(len(pool) // BLOCK, np.uint32)
    # One frame for each block of siblings on the current path: next node, end of the block, next node's bitset.
    frames = np.empty((min(ranks, max_length) + 2, 3), np.int64)
    used = cells = sure = 0
    status = DONE
    for first in range(first_items[0], first_items[1]):
        first_count = offsets[first + 1] - offsets[first]
        if first_count < min_count:
            continue
        if used + ranks - first > nodes.shape[1]:
            status = NODES_FULL
            break
        length = _gather(rows, places[offsets[first] : offsets[first + 1]], ranks, projected)
        seen = 0
        if length > ranks - first:
            for entry in range(length):
                tally[projected[entry]] += 1
            for rank in range(first + 1, ranks):
                touched[seen] = rank
                seen += tally[rank] >= min_count
        else:
            for entry in range(length):
                rank = projected[entry]
                tally[rank] += 1
                if tally[rank] == min_count and rank != ranks:
                    place = seen
                    while place and touched[place - 1] > rank:
                        touched[place] = touched[place - 1]
                        place -= 1
                    touched[place] = rank
                    seen += 1
        for entry in range(conflict_offsets[first], conflict_offsets[first + 1]):
            banned_by[conflicts[entry]] = -2 - first
        block = used
        for entry in range(seen):
            rank = touched[entry]
            if banned_by[rank] != -2 - first:
                nodes[PARENT, used], nodes[ITEM, used], nodes[COUNT, used] = first + 1, rank, tally[rank]
                sure += tally[rank] * denominator - first_count * numerator >= margin
                used += 1
        if length > ranks - first:
            tally[first:] = 0
        else:
            for entry in range(length):
                tally[projected[entry]] = 0
        slots = used - block
        cells += 2 * slots
        if stop[0] or cells > limits[0] or sure > limits[1]:
            status = STOPPED
            break
        if slots < 2 or max_length < 3:
            continue

        for slot in range(slots):
            slot_of[nodes[ITEM, block + slot]] = slot
        slot_of[ranks] = slots
        baskets = _narrow(projected, length, slot_of, slots, starts)
        for slot in range(slots):
            slot_of[nodes[ITEM, block + slot]] = ranks + 1
        if baskets < min_count:
            continue
        words = _words_for(baskets)
        if (slots + 1) * words > len(pool):
            status = POOL_FULL
            break
        pool[: slots * words] = 0
        basket = 0
        for entry in range(starts[baskets]):
            slot = projected[entry]  # end marks fill one bitset more, which is then overwritten
            pool[np.uint64(slot * words + (basket >> 6))] |= _ONE << np.uint64(basket & 63)
            basket += slot == slots
        for slot in range(slots):
            slot_at[slot] = slot
        scan_cost = starts[baskets] // baskets + 12

        depth = 0
        frames[0, 0], frames[0, 1], frames[0, 2] = block, used, 0
        while depth >= 0:
            node, end, bitset = frames[depth, 0], frames[depth, 1], frames[depth, 2]
            siblings = end - node - 1
            if siblings < 1:
                depth -= 1
                continue
            frames[depth, 0], frames[depth, 2] = node + 1, bitset + 1
            free = bitset + siblings + 1
            if used + siblings > nodes.shape[1]:
                status = NODES_FULL
            elif (free + siblings) * words > len(pool):
                status = POOL_FULL
            elif stop[0] or cells > limits[0] or sure > limits[1]:
                status = STOPPED
            if status != DONE:
                break
            rank, node_count = nodes[ITEM, node], nodes[COUNT, node]
            for entry in range(conflict_offsets[rank], conflict_offsets[rank + 1]):
                banned_by[conflicts[entry]] = node
            # Where the set has few baskets and many siblings, scanning the baskets beats intersecting with each.
            scanned = node_count * scan_cost + slots // 8 < siblings * (words // 4 + 4)
            if scanned:
                slot_tally[: slots + 1] = 0
                _tally_members(pool, words, bitset, projected, starts, slot_tally)
            children = 0
            for step in range(1, siblings + 1):
                if scanned and slot_tally[slot_at[bitset + step]] < min_count:
                    continue
                count = _intersect(pool, words, bitset, bitset + step, free + children)
                if count >= min_count and banned_by[nodes[ITEM, node + step]] != node:
                    nodes[PARENT, used], nodes[ITEM, used] = ranks + 1 + node, nodes[ITEM, node + step]
                    nodes[COUNT, used], slot_at[free + children] = count, slot_at[bitset + step]
                    sure += count * denominator - node_count * numerator >= margin
                    children += 1
                    used += 1
            cells += children * (depth + 3)
            if children > 1 and depth + 3 < max_length:
                depth += 1
                frames[depth, 0], frames[depth, 1], frames[depth, 2] = used - children, used, free
        if status != DONE:
            break
    totals[USED], totals[CELLS], totals[SURE] = used, cells, sure
    return status


@kernel
def count_sets(
    rows: Array,
    offsets: Array,
    places: Array,
    item: Array,
    children: Array,
    first_items: tuple[int, int],
    longest: int,
    stop: Array,
    counts: Array,
) -> None:
    """Fill `counts` for the nodes below `first_items`. `children` is that of `Trie.shape`."""
    ranks = len(offsets) - 1
    slot_of, slotted = np.full(ranks + 1, -1, np.int64), np.empty(ranks, np.int64)
    frames = np.empty((longest + 1, 2), np.int64)
    for first in range(first_items[0], first_items[1]):
        words = _words_for(offsets[first + 1] - offsets[first])
        slots, pool = 0, np.empty(0, np.uint64)
        # The first walk gives each item below `first` a bitset; the second intersects them.
        for counting in (False, True):
            depth = 0 if words else -1
            frames[0, 0], frames[0, 1] = children[first + 1, 0], children[first + 1, 1]
            while depth >= 0 and not stop[0]:
                node = frames[depth, 0]
                if node == frames[depth, 1]:
                    depth -= 1
                    continue
                frames[depth, 0] += 1
                slot = slot_of[item[node]]
                if counting:
                    counts[node] = _intersect(pool, words, slot, slots + depth - 1 if depth else slot, slots + depth)
                elif slot < 0:
                    slot_of[item[node]], slotted[slots] = slots, item[node]
                    slots += 1
                if counts[node] or not counting:
                    depth += 1
                    frames[depth, 0], frames[depth, 1] = children[node, 0], children[node, 1]
            if counting or not slots:
                break
            pool = np.zeros((slots + longest) * words, np.uint64)
            for basket in range(offsets[first + 1] - offsets[first]):
                place = places[offsets[first] + basket] + 1
                while rows[place] != ranks:
                    slot = slot_of[rows[place]]
                    if slot >= 0:
                        pool[slot * words + (basket >> 6)] |= _ONE << np.uint64(basket & 63)
                    place += 1
        for slot in range(slots):
            slot_of[slotted[slot]] = -1
