"""The Csiszár family: how much knowing X moves the distribution of Y, for item rules and attribute rules alike."""

import math
from collections.abc import Callable
from typing import Annotated

import numpy as np

from rulekit.api import Interval, Mask, Measure, Phi, Rules, Scores, Tables, progress
from rulekit_measures.phis import CHI2, KL

Order = Annotated[float, Interval(gt=0)]
Trust = Annotated[float, Interval(ge=0, le=1)]


def general(rules: Rules, *, alpha: Order = 1.0, a: Trust = 1.0) -> Scores:
    """The gain in the divergence of order alpha, against a prior that trusts the data by a and is otherwise uniform."""
    return csiszar(rules, phi=Phi("power", lambda t: t * _log(t, alpha), at_zero=0), a=a)


def csiszar(rules: Rules, *, phi: Phi = KL, a: Trust = 1.0) -> Scores:
    """The gain in the divergence that phi defines, against a prior that trusts the data by a."""
    return _gains(rules, lambda tables: _upsilon(tables, phi, a))


def mutual_information(rules: Rules) -> Scores:
    """How much knowing X lowers the Shannon entropy of Y, in nats."""
    return csiszar(rules, phi=KL)


def chi_squared(rules: Rules) -> Scores:
    """Pearson's statistic for the independence of X and Y, without a continuity correction."""
    return _gains(rules, lambda tables: tables.n * _upsilon(tables, CHI2, a=1))


def entropy_gain(rules: Rules, *, alpha: Order = 2.0) -> Scores:
    """How much knowing X lowers the Havrda–Charvát entropy of Y."""

    def gain(tables: Tables) -> Scores:
        cells = tables.cells
        given_x, unconditional = cells.counts / tables.n_x, tables.n_y / cells.repeat(tables.n)
        return cells.sum(cells.counts * (_log(given_x, alpha) - _log(unconditional, alpha))) / tables.n

    return _gains(rules, gain)


def gini_gain(rules: Rules) -> Scores:
    """How much knowing X lowers the Gini impurity of Y."""
    return entropy_gain(rules, alpha=2)


def _upsilon(tables: Tables, phi: Phi, a: float) -> Scores:
    """D(Δ_XY, Δ_X × Θ) − D(Δ_Y, Θ), with Θ = a·Δ_Y + (1 − a)·uniform. Θ is held in records, so a = 1 stays exact."""
    n, cells, columns = tables.n, tables.cells, tables.columns
    at_zero = float(phi.function(np.zeros(1))[0]) if phi.at_zero is None else phi.at_zero
    uniform = (1 - a) * n / tables.domain
    prior = a * columns.counts + columns.repeat(uniform)
    columns_with_prior = columns.seen if a == 1 else tables.domain

    def empty_term(has_empty_cells: Mask, mass: Scores) -> Scores:
        # A mass that rounds to zero must still make an infinite φ(0) count.
        return np.where(has_empty_cells, at_zero * np.maximum(mass, np.finfo(float).tiny), 0)

    expected = tables.n_x * prior.take(tables.column)
    joint = cells.sum(expected * phi.function(cells.counts * cells.repeat(n) / expected))
    joint += empty_term(cells.seen < tables.rows.seen * columns_with_prior, n * n - cells.sum(expected))
    if a == 1:
        return joint / (n * n)
    alone = columns.sum(prior * phi.function(columns.counts / prior))
    alone += empty_term(columns.seen < tables.domain, (tables.domain - columns.seen) * uniform)
    return joint / (n * n) - alone / n


def _log(t: Scores, alpha: float) -> Scores:
    """(t^(α − 1) − 1) / (α − 1), written so that it runs smoothly into its limit ln t at α = 1."""
    if alpha == 1:
        return np.log(t)
    return t - 1 if alpha == 2 else np.expm1((alpha - 1) * np.log(t)) / (alpha - 1)


def _gains(rules: Rules, gain: Callable[[Tables], Scores]) -> Scores:
    """Convexity keeps every gain at or above zero; only rounding could take one below."""
    parts = [np.empty(0)]
    with progress("Scoring contingency tables", len(rules)) as advance:
        for tables in rules.tables():
            parts.append(np.maximum(gain(tables), 0))
            advance(len(tables))
    return np.concatenate(parts)


def _measure(name: str, function: Callable[..., Scores], highest: float = math.inf) -> Measure:
    return Measure(name, function, range=(0, highest), needs=("tables",))


FAMILY = (
    _measure("general", general),
    _measure("csiszar", csiszar),
    _measure("mutual-information", mutual_information),
    _measure("chi-squared", chi_squared),
    _measure("entropy-gain", entropy_gain),
    _measure("gini-gain", gini_gain, highest=1),
    _measure("gini", gini_gain, highest=1),
)
