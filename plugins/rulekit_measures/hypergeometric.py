"""Kernels for the count n11 of a 2×2 table with fixed margins and independent sides.

A table is its cells a = n11, b = n10, c = n01 and d = n00: whole numbers held as floats.
"""

import math

from rulekit.api import Scores, kernel


@kernel
def _stirling_rest(k: float) -> float:
    """ln k! − (k·ln k − k)."""
    if k < 30:
        return math.lgamma(k + 1) - k * math.log(max(k, 1)) + k
    square = k * k
    return math.log(2 * math.pi * k) / 2 + (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / square) / square) / square) / k


@kernel
def _cell_term(count: float, excess: float, margins: float) -> float:
    return count * math.log1p(excess / margins) + _stirling_rest(count) if count else 0.0


@kernel
def _log_probability(a: float, b: float, c: float, d: float) -> float:
    """The huge terms of the factorials cancel on paper, which keeps the digits that lgamma would lose."""
    x, not_x, y, not_y, excess = a + b, c + d, a + c, b + d, a * d - b * c
    margins = (_stirling_rest(x) + _stirling_rest(not_x)) + (_stirling_rest(y) + _stirling_rest(not_y))
    agreeing = _cell_term(a, excess, x * y) + _cell_term(d, excess, not_x * not_y)
    disagreeing = _cell_term(b, -excess, x * not_y) + _cell_term(c, -excess, not_x * y)
    return margins - _stirling_rest(x + not_x) - agreeing - disagreeing


@kernel
def _falling_tail(a: float, b: float, c: float, d: float) -> float:
    """P(n11 ≥ a), for an `a` above the mean, where the terms only fall."""
    first = _log_probability(a, b, c, d)
    term = total = 1.0
    while term > 1e-17 * total and first > -800:
        a, d = a + 1, d + 1
        term *= b * c / (a * d)
        b, c = b - 1, c - 1
        total += term
    return math.exp(first + math.log(total))


@kernel
def _at_least(a: float, b: float, c: float, d: float) -> float:
    """P(n11 ≥ a)."""
    if min(b, c) < 0 or min(a, d) == 0:
        return 0.0 if min(b, c) < 0 else 1.0
    return _falling_tail(a, b, c, d) if a * d > b * c else 1 - _falling_tail(b + 1, a - 1, d - 1, c + 1)


@kernel
def upper_tails(a: Scores, b: Scores, c: Scores, d: Scores, tails: Scores) -> None:
    """P(n11 ≥ a) for each table. Its b and c may be −1, one step past the last table possible."""
    for i in range(len(tails)):
        tails[i] = math.nan if math.isnan(a[i] + b[i] + c[i] + d[i]) else _at_least(a[i], b[i], c[i], d[i])


@kernel
def quantiles(n: Scores, x: Scores, y: Scores, level: float, found: Scores) -> None:
    """For each table's margins, the least k with P(n11 ≤ k) ≥ level."""
    level *= 1 - 1e-12  # so that rounding cannot hide a probability that equals the level
    for i in range(len(found)):
        if not n[i] + x[i] + y[i] > 0:
            found[i] = math.nan
            continue
        a = min(max(x[i] * y[i] // n[i], x[i] + y[i] - n[i]), x[i], y[i])
        b, c, d = x[i] - a, y[i] - a, n[i] - x[i] - y[i] + a
        term, below = math.exp(_log_probability(a, b, c, d)), _at_least(b, a, d, c)
        while below < level and term > 0 and min(b, c) > 0:
            term *= b * c / ((a + 1) * (d + 1))
            a, b, c, d, below = a + 1, b - 1, c - 1, d + 1, below + term
        while below - term >= level and term > 0 and min(a, d) > 0:
            below -= term
            term *= a * d / ((b + 1) * (c + 1))
            a, b, c, d = a - 1, b + 1, c + 1, d - 1
        found[i] = a
