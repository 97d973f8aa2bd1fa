"""The score columns that a run or a view asks for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rulekit.base.errors import MissingInput, UsageError
from rulekit.base.notices import progress
from rulekit.base.spec import ScoringOptions
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import Measure, Need
from rulekit.host.registry import Host
from rulekit.model.arrays import Scores
from rulekit.model.rules import Kind, RuleSet
from rulekit.results.run import STANDARD_COLUMNS, ColumnRecord
from rulekit.scoring.rules import Rules, lack

HOLDOUT_COLUMNS = ("holdout_lift", "holdout_evidence")
_RESERVED = ("rank", "id", "antecedent", "consequent", "verdict", "author", "comment")
_NOT_FOR_ATTRIBUTES = ("count", "support", "confidence", "lift")


@dataclass(frozen=True)
class ScoreColumns:
    """Measures, checked and bound, by the names of their columns."""

    host: Host
    measures: Mapping[str, Bound[Measure]]
    asked: tuple[str, ...]
    """The columns that the user named."""
    by: str | None

    @classmethod
    def of(
        cls, options: ScoringOptions, host: Host, given: Collection[str] = (), stored: Collection[str] = ()
    ) -> "ScoreColumns":
        """The `given` columns, then those of `options`. `stored` ones need no measure, nor its plugin."""
        measures = {name: host.bind(Measure, name) for name in given}

        def add(choice: Any) -> str:
            if isinstance(choice, str) and (choice in stored or choice in measures):
                return choice
            measure = host.bind(Measure, choice)
            first = measures.setdefault(measure.label, measure)
            taken = measure.label in (*_RESERVED, *stored) or first.descriptor.function != measure.descriptor.function
            if taken:
                raise UsageError(f'There is already a column "{measure.label}". Give the measure another name.')
            return measure.label

        asked = [add(choice) for choice in options.measures]
        by = None if options.by is None else add(options.by)
        return cls(host, measures, (*asked, *filter(None, [by])), by)

    def require(self, available: Collection[Need], kind: Kind) -> None:
        """Refuse a column that was asked for and cannot be filled, and name some that can."""
        for name in self.asked:
            needs = self._needs(name)
            lacking = [need for need in needs if need not in available]
            if kind == "attributes" and name in _NOT_FOR_ATTRIBUTES:
                lacking = ["counts"]
            if lacking:
                usable = {m.name for m in self.host.all(Measure) if all(need in available for need in m.needs)}
                usable -= set(_NOT_FOR_ATTRIBUTES if kind == "attributes" else ())
                choices = ", ".join(sorted(usable))
                raise MissingInput(f'The measure "{name}" {lack(lacking[0], kind)}. This run can have: {choices}.')

    def needs(self) -> set[Need]:
        """What the measures to be computed declare."""
        return {need for measure in self.measures.values() for need in measure.descriptor.needs}

    def bind(self, label: str) -> Bound[Measure]:
        """For a measure that asks for another's scores."""
        return self.measures.get(label) or self.host.bind(Measure, label)

    def score(self, rules: Rules, available: Collection[Need]) -> dict[str, Scores]:
        """Every column. A standard one whose input is lacking is empty."""
        scores = {}
        for name, measure in self.measures.items():
            with progress(f"Computing {name}"):
                possible = all(need in available for need in measure.descriptor.needs)
                scores[name] = rules.score(measure) if possible else np.broadcast_to(np.nan, len(rules))
        return scores

    def records(self) -> dict[str, ColumnRecord]:
        return {
            name: {"higher_is_better": measure.descriptor.higher_is_better, "summary": measure.descriptor.summary}
            for name, measure in self.measures.items()
        }

    def _needs(self, name: str) -> Collection[Need]:
        if name in self.measures:
            return self.measures[name].descriptor.needs
        return self.host.find(Measure, name).needs if name in STANDARD_COLUMNS else ()


def available_inputs(
    kind: Kind, *, data: bool, ontology: bool, holdout: bool, rules: RuleSet | None = None
) -> set[Need]:
    """What a run can give its measures. Without `rules`, those from a file are trusted to have counts."""
    counted = data or rules is None or len(rules) == 0 or not np.isnan(sum(rules.counts)).all()
    has: dict[Need, bool] = {
        "counts": counted and kind == "items",
        "tables": counted if kind == "items" else data,
        "data": data,
        "ontology": ontology,
        "holdout": holdout,
    }
    return {need for need, present in has.items() if present}
