"""The contract of outputs."""

import io
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from rulekit.base.spec import Spec
from rulekit.contract.descriptors import Measure, Output
from rulekit.pipeline.runner import Runner
from rulekit.results.ranking import Ranking
from rulekit.scoring.rules import Rules
from rulekit.testing.contract import Arguments, Case, Contract, cases, require
from rulekit.testing.samples import sample_data, sample_ontology, sample_table

_ODD_TEXTS = ["=1+1", "<b>x</b>", "[organic] milk", 'salt, "fine"', "crème 🍦", "007", "{0} %s", "a|b\\", "two\nlines"]


def extremes(rules: Rules) -> Any:
    """Infinite and undefined scores."""
    return np.resize([np.inf, -np.inf, np.nan, 0.0], len(rules))


def _ranking(case: str) -> Ranking:
    data = sample_data()
    mined = {"data": data, "min_support": 25, "max_length": 3}
    settings: dict[str, dict[str, Any]] = {
        "items": {**mined, "ontology": sample_ontology()},
        "attributes": {"data": sample_table(), "source": "attributes", "ontology": sample_ontology()},
        "odd": {
            **mined,
            "data": replace(data, items=[*_ODD_TEXTS, *data.items[len(_ODD_TEXTS) :]]),
            "measures": Measure("extremes", extremes),
        },
        "bare": {"rules": [([], ["milk"]), (["apple"], ["soap"])]},
    }
    return Runner().run(Spec.of(settings[case]))


class OutputContract(Contract[Output]):
    argument_names = ("ranking",)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._ranking = cache(_ranking)  # so that two calls see the same run, made at the same time

    def _case(self, name: str, rows: slice = slice(None)) -> Arguments:
        return (self._ranking(name).take(rows),)

    def ordinary(self) -> list[Case]:
        return cases({"item rules": partial(self._case, "items"), "attribute rules": partial(self._case, "attributes")})

    def edges(self) -> list[Case]:
        return cases(
            {
                "no rules": partial(self._case, "items", slice(0)),
                "one rule": partial(self._case, "items", slice(3, 4)),
                "odd item texts, infinite scores and no ontology": partial(self._case, "odd"),
                "rules without any figure": partial(self._case, "bare"),
            }
        )

    def outcome(self, *arguments: Any) -> str | bytes:
        (ranking,) = arguments
        stream = io.BytesIO() if self.descriptor.binary else io.StringIO()
        self.bound(ranking, stream)
        require(not stream.closed, "it closed the stream, which belongs to the host.")
        written = stream.getvalue()
        require(written or not len(ranking), "it wrote nothing to the stream.")
        return written
