"""The contracts of measures and of φ functions."""

import math
from functools import partial
from typing import Any, get_args

import numpy as np

from rulekit.contract.descriptors import Measure, Need, Phi
from rulekit.model.arrays import Index, Scores
from rulekit.model.rules import RuleSet
from rulekit.scoring.rules import Rules
from rulekit.testing import samples
from rulekit.testing.contract import Arguments, Case, NotChecked, NumbersContract, cases, require


class MeasureContract(NumbersContract[Measure]):
    argument_names = ("rules",)

    def ordinary(self) -> list[Case]:
        found = {"item rules": partial(self._counted, samples.item_rules)}
        if "counts" not in self.descriptor.needs:
            found["attribute rules"] = partial(self._counted, samples.attribute_rules)
        return cases(found)

    def edges(self) -> list[Case]:
        lists = {"no rules": [], **{name: [rule] for name, rule in samples.EDGE_RULES.items()}}
        found = {name: partial(self._counted, partial(samples.item_rules, sides)) for name, sides in lists.items()}
        if not {"data", "holdout"}.intersection(self.descriptor.needs):
            found["a single record"] = partial(self._given, 1, 1, 1, 1)
            found["counts in the hundreds of millions"] = partial(self._given, 9e8, [6e8, 2], [7e8, 3], [5e8 + 1, 2])
            found["imported rules with some counts unknown"] = partial(self._given, 50, 20, [10, math.nan], 5)
        return cases(found)

    def _counted(self, make: Any) -> Arguments:
        return (samples.measured(make(seed=0), self.host, make(seed=1)),)

    def _given(self, *counts: Any) -> Arguments:
        return (samples.measured(samples.counted_rules(*counts), self.host),)

    def take(self, rows: Index, *arguments: Any) -> Arguments:
        rules: Rules = arguments[0]
        held_out: RuleSet = rules.holdout.rule_set
        return (samples.measured(rules.rule_set.take(rows), self.host, held_out.take(rows), rules.solid_at),)

    def bounds(self, *arguments: Any) -> tuple[float, float]:
        return self.descriptor.range

    def snapshot(self, arguments: Arguments) -> dict[str, str]:
        rules: Rules = arguments[0]
        reachable = {"rule_set": rules.rule_set, "ontology": rules.ontology, "holdout": rules.holdout.rule_set}
        return {
            f"rules.{name}{path.removeprefix('rules')}": mark
            for name, value in reachable.items()
            for path, mark in super(MeasureContract, self).snapshot((value,)).items()
        }

    def declaration(self) -> None:
        super().declaration()
        needs, bounds = self.descriptor.needs, self.descriptor.range
        require(set(needs) <= set(get_args(Need)), f"needs must be a list out of {', '.join(get_args(Need))}.")
        require(len(bounds) == 2 and bounds[0] <= bounds[1], "range must be (lowest, highest).")

    def order(self) -> None:
        if not self.descriptor.per_rule:
            raise NotChecked("It declares per_rule=False.")
        super().order()

    def on_order(self, change: str) -> str:
        cause = "the order of the rules" if change == "order" else "which other rules are scored"
        return f"a score depends on {cause}, which only per_rule=False allows"


class PhiContract(NumbersContract[Phi]):
    checks = (*NumbersContract.checks, "zero at one", "convexity", "limit at zero")
    argument_names = ("t",)

    def ordinary(self) -> list[Case]:
        return cases({"ratios from 0.001 to 1000": lambda: (np.geomspace(1e-3, 1e3, 121),)})

    def edges(self) -> list[Case]:
        return cases({"no ratios": lambda: (np.empty(0),), "extreme ratios": lambda: (np.array([1e-12, 1, 1e12]),)})

    def outcome(self, *arguments: Any) -> Scores:
        ratios = arguments[0].copy()
        values = super().outcome(*arguments)
        wrong = ratios[np.isnan(values) & (ratios > 0)]
        require(not len(wrong), f"φ({wrong[:1].sum():g}) is NaN, but φ must be defined for every positive ratio.")
        return values

    def take(self, rows: Index, *arguments: Any) -> Arguments:
        return (arguments[0][rows],)

    def bounds(self, *arguments: Any) -> tuple[float, float]:
        return -1e300, math.inf  # a convex function is never minus infinity

    def _at(self, *ratios: float) -> Scores:
        values = np.empty(len(ratios))
        self.each(
            [Case(f"t = {ratios[0]:g}", lambda: (np.array(ratios),))], lambda t: np.copyto(values, self.outcome(t))
        )
        return values

    def zero_at_one(self) -> None:
        (value,) = self._at(1.0)
        require(abs(value) < 1e-12, f"φ(1) is {value:g}, not 0.")

    def convexity(self) -> None:
        t = np.geomspace(1e-3, 1e3, 121)
        with np.errstate(all="ignore"):
            slopes = np.diff(self._at(*t)) / np.diff(t)
            falls = np.diff(slopes) < -1e-7 * (1 + abs(slopes[1:]))
        require(not falls.any(), f"φ bends downwards near t = {t[1 + falls.argmax()]:.3g}.")

    def limit_at_zero(self) -> None:
        limit = self._at(0.0)[0] if self.descriptor.at_zero is None else self.descriptor.at_zero
        require(not math.isnan(limit), "φ(0) is NaN. Give its limit there: Phi(name, function, at_zero=…).")
        near, nearer = self._at(1e-100, 1e-200)
        settled = math.isfinite(nearer) and math.isclose(near, nearer, abs_tol=1e-6)
        fits = math.isclose(nearer, limit, abs_tol=1e-6) if settled else limit >= nearer
        require(fits, f"φ(0) is taken to be {limit:g}, but φ(1e-200) is {nearer:g}.")
