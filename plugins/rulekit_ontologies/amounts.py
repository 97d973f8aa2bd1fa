"""Weights and memberships as people type them."""

import math


def positive_number(text: object, most: float = math.inf) -> float | None:
    """`2`, `0.5` or `50%` as a finite number in (0, `most`], else None."""
    try:
        number = float(str(text).removesuffix("%")) / (100 if str(text).endswith("%") else 1)
    except ValueError:
        return None
    return number if 0 < number <= most and math.isfinite(number) else None
