"""Classical measures that compare a rule with its more general ones, whether or not those were mined."""

import math

import numpy as np

from rulekit.api import Measure, Rules, Scores


def improvement(rules: Rules) -> Scores:
    """Confidence less the best that any smaller part of X reaches, the empty one included."""
    return rules.score("confidence") - _confidence_to_beat(rules)


def boost(rules: Rules) -> Scores:
    """Confidence over the best that any smaller part of X reaches, the empty one included."""
    return rules.score("confidence") / _confidence_to_beat(rules)


def _confidence_to_beat(rules: Rules) -> Scores:
    counts = rules.counts
    return np.fmax(rules.general_confidence, counts.n_y / counts.n)


IMPROVEMENT = (
    Measure("improvement", improvement, range=(-1, 1), needs=("counts", "data")),
    Measure("boost", boost, range=(0, math.inf), needs=("counts", "data")),
    # The rules compared share their Y, so a ratio of lifts is the same ratio of confidences.
    Measure("lic", boost, range=(0, math.inf), needs=("counts", "data")),
)
