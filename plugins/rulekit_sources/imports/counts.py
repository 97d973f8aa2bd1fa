"""Whole counts from printed ratios, where only one whole number fits the digits."""

from collections.abc import Mapping

import numpy as np

from rulekit.api import Counts, Mask, Scores
from rulekit_sources.imports.figures import COUNTS, SHARES, Range, as_rounded, significant_digits, to_digits

_TELLING_DIGITS = 6
_HAIR = 1e-14


def certain_counts(columns: Mapping[str, Scores], rule_count: int, digits: int) -> tuple[Counts, Mask]:
    """The counts, NaN where uncertain, and the rules whose figures no counts can give.

    `digits` is a precision that the ratios are known to have, although their values may not show it.
    """
    unknown = np.broadcast_to(np.nan, rule_count)
    stated = Counts(*(columns.get(name, unknown) for name in COUNTS))
    if "n" not in columns and "n_xy" not in columns:  # ratios alone fit every multiple of the data
        return stated, np.zeros(rule_count, bool)
    ratios = {name: columns[name] for name in (*SHARES, "lift") if name in columns}
    # A support of 0.25 beside a lift of 1.333333 has only lost its trailing zeros, if all the figures then agree.
    digits = max([digits, *map(significant_digits, ratios.values())])
    if digits >= _TELLING_DIGITS and "lift" in ratios:
        counts, clashing = _solved(stated, {name: to_digits(column, digits) for name, column in ratios.items()})
        if not clashing.any():
            return counts, clashing
    return _solved(stated, {name: as_rounded(column) for name, column in ratios.items()})


def _solved(stated: Counts, ratios: Mapping[str, Range]) -> tuple[Counts, Mask]:
    """Narrow the range of each count by each ratio in turn."""
    n, n_x, n_y, n_xy = (Range(column, column) for column in stated)
    with np.errstate(all="ignore"):
        if "support" in ratios:
            n_xy = _both(n_xy, _times(n, ratios["support"]))
            n = _both(n, _over(n_xy, ratios["support"]))
        if "confidence" in ratios:
            n_x = _both(n_x, _over(n_xy, ratios["confidence"]))
        if "x_support" in ratios:
            n = _both(n, _over(n_x, ratios["x_support"]))
        n = _shared(n)
        if "x_support" in ratios:
            n_x = _both(n_x, _times(n, ratios["x_support"]))
        if "confidence" in ratios:
            n_xy = _both(n_xy, _times(n_x, ratios["confidence"]))
        if "y_support" in ratios:
            n_y = _both(n_y, _times(n, ratios["y_support"]))
        if "lift" in ratios:
            n_y = _both(n_y, _over(_times(n, n_xy), _times(n_x, ratios["lift"])))
    ranges = (n, n_x, n_y, n_xy)
    clashing = np.logical_or.reduce([bounds.low > bounds.high for bounds in ranges])
    clashing |= (n_xy.low > n_x.high) | (n_xy.low > n_y.high) | (n_x.low > n.high) | (n_y.low > n.high)
    clashing |= n_x.low + n_y.low - n_xy.high > n.high
    certain = (
        np.where((bounds.low == bounds.high) & np.isfinite(bounds.low) & ~clashing, bounds.low, given)
        for bounds, given in zip(ranges, stated, strict=True)
    )
    n_all, with_x, with_y, with_both = certain
    return Counts(np.where(with_x + with_y - with_both > n_all, np.nan, n_all), with_x, with_y, with_both), clashing


def _times(a: Range, b: Range) -> Range:
    return Range(a.low * b.low, a.high * b.high)


def _over(a: Range, b: Range) -> Range:
    return Range(a.low / b.high, a.high / b.low)


def _both(count: Range, estimate: Range) -> Range:
    """The whole numbers that are in both ranges."""
    low, high = np.ceil(estimate.low * (1 - _HAIR)), np.floor(estimate.high * (1 + _HAIR))
    return Range(np.fmax(count.low, low), np.fmin(count.high, high))


def _shared(n: Range) -> Range:
    """The rules of one file were counted on the same records, unless their figures say otherwise."""
    low, high = np.fmax.reduce(n.low), np.fmin.reduce(n.high)
    return Range(np.full_like(n.low, low), np.full_like(n.high, high)) if low <= high else n
