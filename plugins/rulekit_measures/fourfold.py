"""From a formula over an item rule's 2×2 table to a measure."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

import numpy as np

from rulekit.api import Measure, Rules, Scores, for_spans

INF = math.inf


@dataclass(frozen=True, eq=False)
class Fourfold:
    """Records in all, with X, with Y and with both, for some rules. `n10` is X without Y, and so on."""

    n: Scores
    x: Scores
    y: Scores
    n11: Scores

    @property
    def n10(self) -> Scores:
        return self.x - self.n11

    @property
    def n01(self) -> Scores:
        return self.y - self.n11

    @property
    def n00(self) -> Scores:
        return self.n - self.x - self.n01

    @property
    def not_x(self) -> Scores:
        return self.n - self.x

    @property
    def not_y(self) -> Scores:
        return self.n - self.y

    @cached_property
    def excess(self) -> Scores:
        """n · (observed − expected). Formulas start from this whole number, so that independence is exactly zero."""
        return self.n11 * self.n00 - self.n10 * self.n01


class Formulas(list[Measure]):
    """The measures of one module."""

    def add(
        self, *names: str, range: tuple[float, float], higher_is_better: bool = True
    ) -> Callable[[Callable[..., Scores]], Callable[..., Scores]]:
        """Offer `formula(table, **parameters)` under each of the names."""

        def register(formula: Callable[..., Scores]) -> Callable[..., Scores]:
            @wraps(formula)
            def score(rules: Rules, **parameters: Any) -> Scores:
                scores = evaluate(lambda table: formula(table, **parameters), rules)
                # Products of large counts are rounded, which could take a score just past its bound.
                return np.clip(scores, *range, out=scores)

            for name in names:
                self.append(Measure(name, score, range=range, higher_is_better=higher_is_better, needs=("counts",)))
            return formula

        return register


def evaluate(formula: Callable[[Fourfold], Scores], rules: Rules) -> Scores:
    """On all cores, in pieces that fit the processor's cache."""
    counts, scores = rules.counts, np.empty(len(rules))

    def fill(start: int, stop: int) -> None:
        with np.errstate(all="ignore"):
            scores[start:stop] = formula(Fourfold(*counts.take(slice(start, stop))))

    for_spans(fill, len(rules), 1 << 14)
    return scores


def x_log_ratio(count: Scores, surplus: Scores, base: Scores) -> Scores:
    """count · ln((base + surplus) / base), exact also for a ratio near 1, and 0 where the count is."""
    return np.where(count == 0, 0, count * np.log1p(surplus / base))
