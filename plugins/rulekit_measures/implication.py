"""Classical measures of how well X predicts Y. They change when the sides are swapped."""

import numpy as np

from rulekit.api import Scores
from rulekit_measures.fourfold import INF, Formulas, Fourfold, x_log_ratio

IMPLICATION = Formulas()
measure = IMPLICATION.add


@measure("coverage", "antecedent-support", range=(0, 1))
def coverage(t: Fourfold) -> Scores:
    """The share of records that hold X."""
    return t.x / t.n


@measure("rhs-support", "consequent-support", range=(0, 1))
def rhs_support(t: Fourfold) -> Scores:
    """The share of records that hold Y."""
    return t.y / t.n


@measure("added-value", "centered-confidence", range=(-1, 1))
def added_value(t: Fourfold) -> Scores:
    """Confidence less the share of all records that hold Y."""
    return t.excess / (t.n * t.x)


@measure("casual-confidence", range=(0, 1))
def casual_confidence(t: Fourfold) -> Scores:
    """The mean confidence of the rule and of its contrapositive, not Y → not X."""
    return (t.n11 / t.x + t.n00 / t.not_y) / 2


@measure("certainty", range=(-INF, 1))
def certainty(t: Fourfold) -> Scores:
    """The share of the way from Y's usual frequency to certainty that X covers."""
    return t.excess / (t.x * t.not_y)


@measure("confirmed-confidence", range=(-1, 1))
def confirmed_confidence(t: Fourfold) -> Scores:
    """Confidence less that of X → not Y."""
    return (t.n11 - t.n10) / t.x


@measure("conviction", range=(0, INF))
def conviction(t: Fourfold) -> Scores:
    """How many times more often the rule would fail if X and Y were independent."""
    return t.x * t.not_y / (t.n * t.n10)


@measure("counterexample", range=(-INF, 1))
def counterexample(t: Fourfold) -> Scores:
    """One less the counterexamples for each example."""
    return (t.n11 - t.n10) / t.n11


@measure("doc", range=(-1, 1))
def difference_of_confidence(t: Fourfold) -> Scores:
    """The frequency of Y with X less its frequency without X."""
    return t.excess / (t.x * t.not_x)


@measure("implication-index", range=(-INF, INF), higher_is_better=False)
def implication_index(t: Fourfold) -> Scores:
    """Counterexamples less those expected, in Poisson standard deviations."""
    return (0 - t.excess) / np.sqrt(t.n * t.x * t.not_y)


@measure("importance", range=(-INF, INF))
def importance(t: Fourfold) -> Scores:
    """The base 10 logarithm of the relative risk, with one record added to each cell."""
    return np.log10((t.n11 + 1) * (t.not_x + 2) / ((t.n01 + 1) * (t.x + 2)))


@measure("j-measure", range=(0, 1))
def j_measure(t: Fourfold) -> Scores:
    """The information about Y in the records that hold X, in nats."""
    return (x_log_ratio(t.n11, t.excess, t.x * t.y) + x_log_ratio(t.n10, -t.excess, t.x * t.not_y)) / t.n


@measure("lambda", range=(0, 1))
def goodman_kruskal_lambda(t: Fourfold) -> Scores:
    """The share of errors in guessing Y that knowing X avoids."""
    errors = np.minimum(t.y, t.not_y)
    return (errors - np.minimum(t.n11, t.n10) - np.minimum(t.n01, t.n00)) / errors


@measure("laplace", range=(0, 1))
def laplace(t: Fourfold) -> Scores:
    """Confidence with one example and one counterexample added."""
    return (t.n11 + 1) / (t.x + 2)


@measure("least-contradiction", range=(-INF, 1))
def least_contradiction(t: Fourfold) -> Scores:
    """Examples less counterexamples, as a share of the records with Y."""
    return (t.n11 - t.n10) / t.y


@measure("ralambondrainy", range=(0, 1), higher_is_better=False)
def ralambondrainy(t: Fourfold) -> Scores:
    """The share of records that are counterexamples."""
    return t.n10 / t.n


@measure("relative-risk", range=(0, INF))
def relative_risk(t: Fourfold) -> Scores:
    """How many times more frequent Y is with X than without it."""
    return t.n11 * t.not_x / (t.n01 * t.x)


@measure("rule-power-factor", range=(0, 1))
def rule_power_factor(t: Fourfold) -> Scores:
    """Support times confidence."""
    return t.n11 * t.n11 / (t.n * t.x)


@measure("sebag", range=(0, INF))
def sebag(t: Fourfold) -> Scores:
    """Examples for each counterexample."""
    return t.n11 / t.n10


@measure("zhangs-metric", range=(-1, 1))
def zhangs_metric(t: Fourfold) -> Scores:
    """The frequency of Y with X less that without X, over the larger of the two."""
    return t.excess / np.maximum(t.n11 * t.not_x, t.n01 * t.x)
