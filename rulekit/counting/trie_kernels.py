"""Kernels that walk a `Trie`. `offsets`, `codes` and `subsets` are those of `ItemSets`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.jit import inlined, kernel
from rulekit.counting.bits import popcount

Array = NDArray[Any]


@kernel
def describe(parent: Array, item: Array, ranks: int, sizes: Array, firsts: Array, children: Array) -> None:
    """Fill the arrays of `Trie.shape`, which start as zeros."""
    for node in range(1, len(parent)):
        above, from_top = parent[node], ranks - 1 - item[node]
        sizes[node] = sizes[above] + 1
        firsts[node] = firsts[above] if above else item[node]
        children[above, 0] = children[above, 0] if children[above, 0] else node
        children[above, 1] = node + 1
        children[above, 2 + (from_top >> 5 & 1)] |= (from_top < 64) << (from_top & 31)


@inlined
def _child(item: Array, children: Array, ranks: int, node: int, rank: int) -> int:
    """The child of `node` that adds `rank`, or -1."""
    if node <= 0:
        return rank + 1 if node == 0 else -1
    from_top = ranks - 1 - rank
    if from_top < 64:  # most sets end in one of the commonest items
        held = np.uint64(np.uint32(children[node, 2])) | np.uint64(np.uint32(children[node, 3])) << np.uint64(32)
        up_to = held << np.uint64(63 - from_top)
        return children[node, 1] - popcount(up_to) if up_to >> np.uint64(63) else -1
    low = np.int64(children[node, 0])
    size = children[node, 1] - low
    if size == 0:
        return -1
    while size > 1:
        half = size >> 1
        low += half * (item[np.uint64(low + half)] <= rank)
        size -= half
    return int(low) if item[low] == rank else -1


@kernel
def link(
    parent: Array,
    item: Array,
    ranked: Array,
    firsts: Array,
    children: Array,
    span: tuple[int, int],
    share: tuple[int, int],
    offsets: Array,
    codes: Array,
    subsets: Array,
) -> None:
    """Fill `codes` and `subsets` for the nodes of `span` whose first rank is `share[0]` modulo `share[1]`.

    A node needs only its parent's entries, which has the same first rank, so the shares can run side by side.
    """
    last_first, mine = -1, False
    for node in range(span[0], span[1]):
        if firsts[node] != last_first:
            last_first = firsts[node]
            mine = last_first % share[1] == share[0]
        if node == 0 or not mine:
            continue
        above, rank, entry = parent[node], item[node], np.uint64(offsets[node])
        for inherited in range(np.uint64(offsets[above]), np.uint64(offsets[above + 1])):
            codes[entry] = codes[inherited]
            subsets[entry] = _child(item, children, len(ranked), subsets[inherited], rank)
            entry += np.uint64(1)
        codes[entry], subsets[entry] = ranked[rank], above


@kernel
def split_in_two(
    offsets: Array,
    codes: Array,
    subsets: Array,
    counts: Array,
    item: Array,
    children: Array,
    rank_of: Array,
    eligible: Array,
    in_x: Array,
    in_y: Array,
    span: tuple[int, int],
    max_consequent: int,
    confidence: tuple[int, int, int],
    rules: Array,
) -> int:
    """Write the confident rules of the eligible sets as columns (X, Y, X ∪ Y) of `rules`, and return how many.

    `in_x` and `in_y` say which item codes each side may hold. A consequent grows one item at a time, and stops
    growing once the rule fails, because confidence can then only fall.
    """
    numerator, denominator, margin = confidence
    frames = np.empty((64, 3), np.int64)  # next position, X and Y; no set with all its subsets has 64 items
    written = 0
    for whole in range(span[0], span[1]):
        if not eligible[whole]:
            continue
        start, size = offsets[whole], offsets[whole + 1] - offsets[whole]
        need = counts[whole] * denominator - margin
        last_forced = size - 1  # the last item that only the consequent may hold
        while last_forced >= 0 and in_x[codes[start + last_forced]]:
            last_forced -= 1
        deepest = min(max_consequent, size - 1) - 1
        depth, position, x, y = 0, 0, whole, 0
        while True:
            if position == size:
                if depth == 0:
                    break
                depth -= 1
                position, x, y = frames[depth, 0], frames[depth, 1], frames[depth, 2]
                continue
            code = codes[start + position]
            new_x = subsets[offsets[x] + position - depth]
            passes = in_y[code] & (counts[new_x] * numerator <= need)
            new_y = rank_of[code] + 1
            if depth and passes:
                new_y = _child(item, children, children[0, 1] - 1, y, rank_of[code])
            rules[0, written], rules[1, written], rules[2, written] = new_x, new_y, whole
            written += passes & (position >= last_forced)
            following = position + 1 if in_x[code] else size
            if depth < deepest and passes:
                frames[depth, 0], frames[depth, 1], frames[depth, 2] = following, x, y
                depth, position, x, y = depth + 1, position + 1, new_x, new_y
            else:
                position = following
    return written


@kernel
def general_confidence(
    offsets: Array,
    codes: Array,
    subsets: Array,
    counts: Array,
    x: Array,
    y: Array,
    xy: Array,
    rules: Array,
    best: Array,
) -> None:
    """For each of `rules`, the highest confidence for its Y of a non-empty proper subset of its X, or -1.

    What is found below one set is remembered while Y stays the same, so `rules` should be grouped by Y.
    """
    below, known_for = np.empty(len(counts)), np.zeros(len(counts), np.int32)
    frames = np.empty((64, 3), np.int64)  # next position of X to drop, X and X ∪ Y
    for rule in rules:
        depth, mark = 0, y[rule] + 1
        frames[0, 0], frames[0, 1], frames[0, 2] = 0, x[rule], xy[rule]
        if known_for[xy[rule]] == mark:
            depth = -1
        else:
            below[xy[rule]] = -1.0
        while depth >= 0:
            position, side, whole = frames[depth, 0], frames[depth, 1], frames[depth, 2]
            size = offsets[side + 1] - offsets[side]
            if position == size or size < 2:
                known_for[whole] = mark
                depth -= 1
                continue
            entry = offsets[whole] + position
            while codes[entry] != codes[offsets[side] + position]:
                entry += 1
            less_x, less_xy = subsets[offsets[side] + position], subsets[entry]
            if known_for[less_xy] == mark:
                confidence = counts[less_xy] / counts[less_x] if counts[less_x] else -1.0
                below[whole] = max(below[whole], below[less_xy], confidence)
                frames[depth, 0] += 1
            else:
                depth += 1
                frames[depth, 0], frames[depth, 1], frames[depth, 2] = 0, less_x, less_xy
                below[less_xy] = -1.0
        best[rule] = below[xy[rule]]
