"""Classical measures of how strongly X and Y go together. They are the same for a rule and its mirror image."""

from typing import Annotated

import numpy as np

from rulekit.api import Interval, Scores
from rulekit_measures.fourfold import INF, Formulas, Fourfold, x_log_ratio

Share = Annotated[float, Interval(ge=0, le=1)]

ASSOCIATION = Formulas()
measure = ASSOCIATION.add


@measure("all-confidence", range=(0, 1))
def all_confidence(t: Fourfold) -> Scores:
    """The lower of the confidences of X → Y and Y → X."""
    return t.n11 / np.maximum(t.x, t.y)


@measure("casual-support", range=(0, 1))
def casual_support(t: Fourfold) -> Scores:
    """The share of records that hold both sides or neither."""
    return (t.n11 + t.n00) / t.n


@measure("collective-strength", range=(0, INF))
def collective_strength(t: Fourfold) -> Scores:
    """The odds that a record holds both sides or neither, over those odds under independence."""
    agreeing, disagreeing = t.x * t.y + t.not_x * t.not_y, t.x * t.not_y + t.not_x * t.y
    return (t.n11 + t.n00) * disagreeing / ((t.n10 + t.n01) * agreeing)


@measure("cosine", range=(0, 1))
def cosine(t: Fourfold) -> Scores:
    """The geometric mean of the confidences of X → Y and Y → X."""
    return t.n11 / np.sqrt(t.x * t.y)


@measure("imbalance", range=(0, 1), higher_is_better=False)
def imbalance(t: Fourfold) -> Scores:
    """How unequal the two sides' frequencies are, as a share of the records with either."""
    return np.abs(t.x - t.y) / (t.x + t.n01)


@measure("jaccard", range=(0, 1))
def jaccard(t: Fourfold) -> Scores:
    """The share of the records with either side that hold both."""
    return t.n11 / (t.x + t.n01)


@measure("kappa", range=(-1, 1))
def kappa(t: Fourfold) -> Scores:
    """Cohen's agreement between holding X and holding Y, beyond chance."""
    return 2 * t.excess / (t.x * t.not_y + t.not_x * t.y)


@measure("kulczynski", range=(0, 1))
def kulczynski(t: Fourfold) -> Scores:
    """The mean of the confidences of X → Y and Y → X."""
    return (t.n11 / t.x + t.n11 / t.y) / 2


@measure("lerman", range=(-INF, INF))
def lerman(t: Fourfold) -> Scores:
    """Examples less those expected, in Poisson standard deviations."""
    return t.excess / np.sqrt(t.x * t.y * t.n)


@measure("leverage", range=(-0.25, 0.25))
def leverage(t: Fourfold) -> Scores:
    """Support less the support expected under independence."""
    return t.excess / (t.n * t.n)


@measure("max-confidence", "maxconfidence", range=(0, 1))
def max_confidence(t: Fourfold) -> Scores:
    """The higher of the confidences of X → Y and Y → X."""
    return t.n11 / np.minimum(t.x, t.y)


@measure("normalized-mutual-information", range=(0, 1))
def normalized_mutual_information(t: Fourfold) -> Scores:
    """Mutual information over the smaller of the two sides' entropies."""

    def entropy(present: Scores, absent: Scores) -> Scores:
        return x_log_ratio(present, absent, present) + x_log_ratio(absent, present, absent)

    agreeing = x_log_ratio(t.n11, t.excess, t.x * t.y) + x_log_ratio(t.n00, t.excess, t.not_x * t.not_y)
    disagreeing = x_log_ratio(t.n10, -t.excess, t.x * t.not_y) + x_log_ratio(t.n01, -t.excess, t.not_x * t.y)
    return (agreeing + disagreeing) / np.minimum(entropy(t.x, t.not_x), entropy(t.y, t.not_y))


@measure("odds-ratio", range=(0, INF))
def odds_ratio(t: Fourfold) -> Scores:
    """The odds of Y with X over its odds without X."""
    return t.n11 * t.n00 / (t.n10 * t.n01)


@measure("phi", range=(-1, 1))
def phi(t: Fourfold) -> Scores:
    """Pearson's correlation between holding X and holding Y."""
    return t.excess / np.sqrt((t.x * t.not_x) * (t.y * t.not_y))


@measure("rld", range=(0, 1))
def relative_linkage_disequilibrium(t: Fourfold) -> Scores:
    """The departure from independence, as a share of the largest that the margins allow in that direction."""
    room = np.where(t.excess > 0, np.minimum(t.n10, t.n01), np.minimum(t.n11, t.n00))
    return np.abs(t.excess) / (np.abs(t.excess) + t.n * room)


@measure("std-lift", range=(0, 1))
def standardized_lift(t: Fourfold, *, min_support: Share = 0.0, min_confidence: Share = 0.0) -> Scores:
    """Where lift lies between the least and the most that the margins and these thresholds allow."""
    by_thresholds = np.maximum(min_support * t.n, min_confidence * t.x)
    by_support_alone = 4 * min_support / (1 + min_support) ** 2 * (t.x * t.y) / t.n
    fewest = np.maximum(np.maximum(t.x + t.y - t.n, 1), np.maximum(by_thresholds, by_support_alone))
    return (t.n11 - fewest) / np.maximum(np.minimum(t.x, t.y) - fewest, 0)


@measure("varying-liaison", range=(-1, INF))
def varying_liaison(t: Fourfold) -> Scores:
    """Lift less one."""
    return t.excess / (t.x * t.y)


@measure("yule-q", range=(-1, 1))
def yule_q(t: Fourfold) -> Scores:
    """The odds ratio r as (r − 1) / (r + 1)."""
    return t.excess / (t.n11 * t.n00 + t.n10 * t.n01)


@measure("yule-y", range=(-1, 1))
def yule_y(t: Fourfold) -> Scores:
    """The odds ratio r as (√r − 1) / (√r + 1)."""
    agreeing, disagreeing = np.sqrt(t.n11 * t.n00), np.sqrt(t.n10 * t.n01)
    return (agreeing - disagreeing) / (agreeing + disagreeing)
