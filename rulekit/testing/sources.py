"""The contract of rule sources."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from rulekit.base.errors import PluginError, RulekitError
from rulekit.contract.descriptors import RuleSource
from rulekit.counting.records import LocalRecords
from rulekit.model.arrays import Ragged
from rulekit.model.dataset import Dataset
from rulekit.model.rules import RuleSet
from rulekit.model.sides import SideLimits
from rulekit.pipeline.searching import call_source
from rulekit.scoring.request import Request
from rulekit.testing.contract import Arguments, Case, Contract, NotChecked, cases, require
from rulekit.testing.samples import sample_data, sample_table


class SourceContract(Contract[RuleSource]):
    checks = (*Contract.checks, "thresholds")
    argument_names = ("request",)

    def _data(self) -> Dataset:
        return sample_table() if self.descriptor.kind == "attributes" else sample_data()

    def _request(self, records: slice = slice(None), **settings: Any) -> Arguments:
        settings = {"max_length": 3, "max_consequent": 1, **settings}
        return (Request(records=LocalRecords(self._data().take(records)), **settings),)

    def ordinary(self) -> list[Case]:
        if self.descriptor.needs_data:
            return cases({"300 records": self._request})
        if self.samples:
            return [Case(path.name, partial(lambda path: (Request(rules=path),), path)) for path in self.samples]
        try:
            self.bound(Request())
        except PluginError:
            pass
        except RulekitError as refusal:
            raise NotChecked("It needs a file of rules: add --sample FILE.") from refusal
        return cases({"a request without data": lambda: (Request(),)})

    def edges(self) -> list[Case]:
        if not self.descriptor.needs_data:
            raise NotChecked("It takes no data.")
        data = self._data()
        hollow = replace(data, baskets=Ragged.of([[], []]))
        return cases(
            {
                "a single record": partial(self._request, slice(1)),
                "records that hold no item": lambda: (replace(self._request()[0], records=LocalRecords(hollow)),),
                "a minimum count that nothing reaches": partial(self._request, min_count=len(data) + 1),
            }
        )

    def outcome(self, *arguments: Any) -> Any:
        rules = call_source(self.bound, *arguments)
        with self.bound.blamed():
            fault = self._fault(rules)
            outcome = None if fault else (rules.ids, np.array(rules.counts))
        require(not fault, f"{fault}.")
        return outcome

    def _fault(self, rules: RuleSet) -> str | None:
        if self.descriptor.needs_data and rules.kind != self.descriptor.kind:
            return f'it declares kind="{self.descriptor.kind}" but returned rules between {rules.kind}'
        if not all(isinstance(item, str) for item in rules.items) or len(set(rules.items)) < len(rules.items):
            return "items must be distinct texts, not codes"
        if any(len(column) != len(rules) for column in (rules.y, *rules.counts)):
            return "x, y and the counts must have one entry a rule"
        for x, y in zip(*rules.sides(), strict=True):
            if set(x) & set(y):
                return f"the rule {', '.join(x)} → {', '.join(y)} has an item on both sides"
        return "it returned a rule twice" if len(np.unique(rules.ids)) < len(rules) else None

    def thresholds(self) -> None:
        if not self.descriptor.searches:
            raise NotChecked("The host counts and filters its rules.")
        data = self._data()
        names = data.columns.names if data.columns else data.items
        first = np.arange(len(names)) == 0
        settings: dict[str, dict[str, Any]] = {
            "max_length=2": {"max_length": 2},
            "limits on the consequent": {"limits": SideLimits(consequent=first)},
            "limits on the antecedent": {"limits": SideLimits(antecedent=~first)},
            "a keep filter": {"keep": lambda rules: rules.lengths == 2},
        }
        if self.descriptor.kind == "items":
            settings |= {"min_count=40": {"min_count": 40}, "min_confidence=1/2": {"min_confidence": Fraction(1, 2)}}
        self.each(cases({name: partial(self._request, **given) for name, given in settings.items()}), self._keeps)

    def _keeps(self, request: Request) -> None:
        rules, data = call_source(self.bound, request), request.data
        names = data.columns.names if data.columns else data.items
        require(list(rules.items) == list(names), "with searches=True its rules must use the data's own item codes.")
        kept = request.limits.admit(rules) & (rules.lengths <= (request.max_length or np.inf))
        kept &= rules.consequents.sizes <= (request.max_consequent or np.inf)
        if request.keep:
            kept &= request.keep(rules)
        if rules.kind == "items":
            holds = np.zeros((len(data), len(data.items)), bool)
            holds[data.baskets.rows, data.baskets.codes] = True
            sets = [holds[:, rules.sets[row]].all(axis=1) for row in range(len(rules.sets))]
            x, y = (np.array([sets[row] for row in side], bool).reshape(-1, len(data)) for side in (rules.x, rules.y))
            n_x, n_xy = x.sum(axis=1), (x & y).sum(axis=1)
            true_counts = [np.full(len(rules), len(data)), n_x, y.sum(axis=1), n_xy]
            require(np.array_equal(rules.counts, true_counts), "its counts are not those of the data.")
            least = request.min_confidence
            kept &= (n_xy >= request.min_count) & (n_xy * least.denominator >= n_x * least.numerator)
        require(
            kept.all(), f"{(~kept).sum()} of its rules break the request. With searches=False the host filters them."
        )
