"""Costs as whole numbers of one small unit. Their sums are exact, so equal paths tie, whichever way they are added."""

import math
from fractions import Fraction

import numpy as np

from rulekit.api import Scores

_EXACT = 2.0**50
"""Sums of a few paths of this cost are still exact as floats."""
_MOST_FRACTIONS = 100
_TOLERANCE = 1e-15


def units_in_one(costs: Scores, longest: float) -> float:
    """How many units make a cost of 1: a common denominator of the costs, else as many as `longest` leaves room for."""
    distinct = np.unique(costs)
    room = min(_EXACT / longest, 1e300) if longest else 1.0
    for denominator in (*(10**digits for digits in range(10)), _common_denominator(distinct[:_MOST_FRACTIONS])):
        if denominator <= room:
            scaled = distinct * float(denominator)
            if (abs(scaled - scaled.round()) <= _TOLERANCE * scaled).all():
                return denominator / math.gcd(denominator, int(np.gcd.reduce(scaled.round().astype(np.int64))))
    return 2.0 ** math.floor(math.log2(room))


def in_units(costs: Scores, units: float) -> Scores:
    """No arc is free, however cheap."""
    return np.maximum((costs * units).round(), 1)


def _common_denominator(costs: Scores) -> int:
    return math.lcm(*(Fraction(cost).limit_denominator(10**4).denominator for cost in costs.tolist()))
