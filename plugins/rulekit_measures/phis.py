"""The convex functions that `csiszar:phi=NAME` takes."""

import math

import numpy as np

from rulekit.api import Phi, Scores


def kl(t: Scores) -> Scores:
    """t·ln t, the Kullback–Leibler divergence."""
    return t * np.log(t)


def chi2(t: Scores) -> Scores:
    """(t − 1)², Pearson's divergence."""
    return (t - 1) ** 2


def hellinger(t: Scores) -> Scores:
    """(√t − 1)², twice the squared Hellinger distance."""
    return (np.sqrt(t) - 1) ** 2


def total_variation(t: Scores) -> Scores:
    """|t − 1| / 2, the total variation distance."""
    return np.abs(t - 1) / 2


def jensen_shannon(t: Scores) -> Scores:
    """(t·ln t − (t + 1)·ln((t + 1) / 2)) / 2, the Jensen–Shannon divergence."""
    return (t * np.log(t) - (t + 1) * np.log((t + 1) / 2)) / 2


def reverse_kl(t: Scores) -> Scores:
    """−ln t, the Kullback–Leibler divergence the other way round."""
    return -np.log(t)


KL = Phi("kl", kl, at_zero=0)
CHI2 = Phi("chi2", chi2)
PHIS = (
    KL,
    CHI2,
    Phi("hellinger", hellinger),
    Phi("total-variation", total_variation),
    Phi("jensen-shannon", jensen_shannon, at_zero=math.log(2) / 2),
    Phi("reverse-kl", reverse_kl, at_zero=math.inf),
)
