"""The likelihood-ratio test of a 2×2 table, and the weakest such test of a rule."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.jit import kernel

Array = NDArray[Any]


@kernel
def _term(observed: int, margins: int, excess: int) -> float:
    """observed · ln(observed / expected), given n · expected and n · (observed − expected)."""
    if observed == 0:
        return 0.0
    if abs(excess) > margins >> 6:
        return observed * math.log((margins + excess) / margins)
    return observed * math.log1p(excess / margins)  # slower, but keeps its digits near independence


@kernel
def _signed_g(n: int, a: int, b: int, both: int) -> float:
    """G for `n` records of which `a` hold one thing, `b` another and `both` both; negative if `both` is low.

    Swapping `a` and `b` gives the very same bits, so that a rule and its mirror image tie.
    """
    excess = both * n - a * b
    if excess == 0:
        return 0.0
    agree = _term(both, a * b, excess) + _term(n - a - b + both, (n - a) * (n - b), excess)
    differ = _term(a - both, a * (n - b), -excess) + _term(b - both, (n - a) * b, -excess)
    return math.copysign(2 * (agree + differ), excess)


@kernel
def sides_z(n: Array, n_x: Array, n_y: Array, n_xy: Array, z: Array) -> None:
    """z of X against Y, from float counts; NaN where one is unknown."""
    for rule in range(len(z)):
        z[rule] = np.nan
        if not math.isnan(n[rule] + n_x[rule] + n_y[rule] + n_xy[rule]):
            g = _signed_g(int(n[rule]), int(n_x[rule]), int(n_y[rule]), int(n_xy[rule]))
            z[rule] = math.copysign(math.sqrt(abs(g)), g)


@kernel
def weakest(
    offsets: Array,
    codes: Array,
    subsets: Array,
    counts: Array,
    x: Array,
    y: Array,
    xy: Array,
    span: tuple[int, int],
    z: Array,
    tests: Array,
) -> None:
    """Fill `z`, and the rows of `tests` with the item, `held` and `held_other` of `WeakestLinks`."""
    for rule in range(span[0], span[1]):
        both = int(counts[xy[rule]])
        least = _signed_g(int(counts[0]), int(counts[x[rule]]), int(counts[y[rule]]), both)
        item = held = held_other = -1
        for side in (x[rule], y[rule]):
            if offsets[side + 1] - offsets[side] < 2:
                continue
            in_whole = offsets[xy[rule]]
            for entry in range(offsets[side], offsets[side + 1]):
                while codes[in_whole] != codes[entry]:
                    in_whole += 1
                rest, rest_other = int(counts[subsets[entry]]), int(counts[subsets[in_whole]])
                g = _signed_g(rest, int(counts[side]), rest_other, both)
                if g < least:
                    least, item, held, held_other = g, codes[entry], rest, rest_other
        z[rule] = math.copysign(math.sqrt(abs(least)), least)
        tests[0, rule], tests[1, rule], tests[2, rule] = item, held, held_other
