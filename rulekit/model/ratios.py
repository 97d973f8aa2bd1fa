"""Support, confidence and lift: from counts where they are known, else as a rule file reported them."""

from collections.abc import Mapping

import numpy as np

from rulekit.model.arrays import Scores
from rulekit.model.statistics import Counts

_FORMULAS = {
    "support": lambda counts: counts.n_xy / counts.n,
    "confidence": lambda counts: counts.n_xy / counts.n_x,
    "lift": lambda counts: counts.n * counts.n_xy / (counts.n_x * counts.n_y),
}
RATIOS = tuple(_FORMULAS)


def ratio(name: str, counts: Counts, reported: Mapping[str, Scores]) -> Scores:
    """One of `RATIOS` for every rule."""
    with np.errstate(all="ignore"):
        counted = _FORMULAS[name](counts)
    return np.where(np.isnan(counted), reported[name], counted) if name in reported else counted
