"""Thresholds as comparisons of whole numbers."""

from fractions import Fraction
from typing import NamedTuple


class ConfidenceTest(NamedTuple):
    """A rule passes when `n_xy * denominator - n_x * numerator >= margin`."""

    numerator: int
    denominator: int
    margin: int

    @classmethod
    def of(cls, confidence: Fraction, records: int) -> "ConfidenceTest":
        """Exact, with products that fit in 64 bits: no rule's confidence lies between `nearest` and `confidence`."""
        nearest = confidence.limit_denominator(max(records, 1))
        return cls(nearest.numerator, nearest.denominator, int(nearest < confidence))
