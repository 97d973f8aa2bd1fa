"""All the rules of a ranking, counted in the cells of a grid, as the background of the plot."""

from typing import Any

import numpy as np

from rulekit.api import Ranking, Scores
from rulekit.api.results import score_names, scores_of

_ACROSS, _UP = 64, 40
_MOST_BANDS = 30
_PREFERRED = ("du", "evidence", "lift", "confidence", "support")


def density(ranking: Ranking) -> dict[str, Any] | None:
    """DU against evidence; where one of them is lacking, the next best scores that the run has."""
    candidates = dict.fromkeys([*_PREFERRED, *score_names(ranking)])
    names = [name for name in candidates if name not in ("solid", "distance", "count")]
    names = [name for name in names if np.isfinite(scores_of(ranking, name)).any()][:2]
    if len(names) < 2:
        return None
    up, across = sorted(names, key=lambda name: (name == "evidence", name != "du"))
    x, y = _positions(ranking, across), _positions(ranking, up)
    drawn = np.isfinite(x) & np.isfinite(y)
    if not drawn.any():
        return None
    x, y = x[drawn], y[drawn]
    (columns, column), (rows, row) = _bins(x, _ACROSS), _bands(y) or _bins(y, _UP)
    counts = np.bincount(row * len(columns) + column)
    filled = np.flatnonzero(counts)
    bars = ranking.run.solid_at.values() if across == "evidence" else ()
    return {
        "x": {"name": across, "log": across == "lift", "bins": columns},
        "y": {"name": up, "log": up == "lift", "bins": rows, "banded": len(rows) <= _MOST_BANDS},
        "cells": np.column_stack([filled % len(columns), filled // len(columns), counts[filled]]).tolist(),
        "drawn": len(x),
        "undrawn": len(ranking) - len(x),
        "solidFrom": min(bars, default=None),
    }


def _positions(ranking: Ranking, name: str) -> Scores:
    with np.errstate(all="ignore"):
        return np.log10(scores_of(ranking, name)) if name == "lift" else scores_of(ranking, name)


def _bins(values: Scores, count: int) -> tuple[list[list[float]], Any]:
    """Equal intervals as [low, high], and each value's interval."""
    edges = np.histogram_bin_edges(values, 1)
    edges = np.linspace(edges[0], edges[1], count + 1)
    places = np.clip(np.searchsorted(edges, values, "right") - 1, 0, count - 1)
    return np.column_stack([edges[:-1], edges[1:]]).tolist(), places


def _bands(values: Scores) -> tuple[list[list[float]], Any] | None:
    """A band around each value, where they are few and well apart, as the DUs of a small taxonomy are."""
    distinct = np.unique(values)
    gap = np.diff(distinct).min(initial=0.2)
    if len(distinct) > _MOST_BANDS or gap < np.ptp(distinct) / (2 * _UP):
        return None
    return np.column_stack([distinct - 0.4 * gap, distinct + 0.4 * gap]).tolist(), np.searchsorted(distinct, values)
