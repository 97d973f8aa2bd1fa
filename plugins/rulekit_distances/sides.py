"""The Hausdorff distance and its variants."""

import math
from fractions import Fraction
from typing import Annotated, Literal

import numpy as np

from rulekit.api import Interval, Scores
from rulekit.api.distances import SidePairs

Over = Literal["max", "mean", "min"] | Annotated[Fraction, Interval(gt=0, le=1)]
Combine = Literal["max", "min", "mean", "weighted", "forward", "backward"]


def hausdorff(pairs: SidePairs, *, over: Over = "max", combine: Combine = "max") -> Scores:
    """How far the items of each side are from their nearest item on the other side.

    `over` sums up one side's items, and `combine` the two directions.
    """
    forward = _summed_up(pairs.distances.min(axis=2), over)
    backward = _summed_up(pairs.reverse.min(axis=2), over)
    match combine:
        case "max":
            return np.maximum(forward, backward)
        case "min":
            return np.minimum(forward, backward)
        case "mean":
            return (forward + backward) / 2
        case "weighted":
            _, x_size, y_size = pairs.distances.shape
            mean = (x_size * forward + y_size * backward) / (x_size + y_size)
            return mean.clip(np.minimum(forward, backward), np.maximum(forward, backward))
    return forward if combine == "forward" else backward


def modified_hausdorff(pairs: SidePairs, *, combine: Combine = "max") -> Scores:
    """The Hausdorff distance with the mean over each side's items, so that one far item counts for less."""
    return hausdorff(pairs, over="mean", combine=combine)


def _summed_up(nearest: Scores, over: Over) -> Scores:
    size = nearest.shape[1]
    if over == "max" or size == 1:
        return nearest.max(axis=1)
    if over == "min":
        return nearest.min(axis=1)
    rising = _sorted_columns(nearest)
    if over == "mean":  # added in rising order and kept in range, so that rounding cannot part equal rules
        return (np.add.reduce(rising) / size).clip(rising[0], rising[-1])
    return rising[max(math.ceil(Fraction(over).limit_denominator(10**9) * size), 1) - 1]


def _sorted_columns(nearest: Scores) -> Scores:
    """Shape (items, rules). For a few items, swapping whole columns is far quicker than sorting each rule."""
    size = nearest.shape[1]
    if size > 8:
        return np.ascontiguousarray(np.sort(nearest, axis=1).T)
    columns = nearest.T.copy()
    for turn in range(size):
        left, right = columns[turn % 2 : size - 1 : 2], columns[turn % 2 + 1 :: 2]
        left[:], right[:] = np.minimum(left, right), np.maximum(left, right)
    return columns
