"""Compiled loops over the core of an ontology. A tree needs neither."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.api import Codes, Index, kernel


@kernel
def relax(tails: Codes, heads: Codes, costs: NDArray[Any], table: NDArray[Any], changed: Index, clock: int) -> bool:
    """Go once through the arcs for many sources at a time, and say whether any path got cheaper.

    `table[concept, source]` is the cheapest path known. The clock counts the arcs gone through, and `changed[concept]`
    is when that row last changed: an arc whose tail has not changed since the last round has nothing new to offer.
    """
    number = table.dtype.type
    improved = False
    for arc in range(len(tails)):
        if changed[tails[arc]] < clock + arc - len(tails):
            continue
        tail, head, cost = table[tails[arc]], table[heads[arc]], costs[arc]
        difference = number(0)
        for source in range(len(head)):
            cheaper = number(min(head[source], number(tail[source] + cost)))
            difference = number(difference | number(cheaper ^ head[source]))
            head[source] = cheaper
        if difference:
            changed[heads[arc]] = clock + arc
            improved = True
    return improved


@kernel
def add_to_ancestors(offsets: Index, parents: Codes, sizes: Index, start: int, stop: int) -> Index:
    """For each concept, the sum of `sizes` over the concepts from `start` to `stop` that are at or below it.

    64 concepts at a time go up the arcs as the bits of a word; `sums[byte, bits]` adds up the sizes of eight.
    """
    totals = np.zeros(len(sizes), np.int64)
    below = np.zeros(len(sizes), np.int64)
    sums = np.zeros((8, 256), np.int64)
    for first in range(start, stop, 64):
        last = min(first + 64, stop)
        for lane in range(last - first):
            below[first + lane] = 1 << lane
            bit = 1 << (lane & 7)
            for lower_bits in range(bit):
                sums[lane >> 3, bit + lower_bits] = sums[lane >> 3, lower_bits] + sizes[first + lane]
        for concept in range(last - 1, -1, -1):
            bits = below[concept]
            if bits:
                below[concept] = 0
                for byte in range(8):
                    totals[concept] += sums[byte, (bits >> 8 * byte) & 255]
                for arc in range(offsets[concept], offsets[concept + 1]):
                    below[parents[arc]] |= bits
    return totals
