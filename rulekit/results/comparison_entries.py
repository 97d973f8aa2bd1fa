"""A ranking reduced to the orders that a comparison needs."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rulekit.base.digests import digest
from rulekit.base.threads import in_threads
from rulekit.model.arrays import Scores
from rulekit.results.comparison_holdout import Held, HoldoutCheck
from rulekit.results.comparison_levels import Levels, levels_by, levels_of
from rulekit.results.display import display, order_column
from rulekit.results.ranking import Ranking
from rulekit.results.run import STANDARD_COLUMNS, Run
from rulekit.scoring.order import default_keys

DEFAULT_ORDER = "default order"
_HOLDOUT_COLUMNS = ("holdout_lift", "holdout_evidence")
_LEFT_OUT = ("count", "distance", "solid", *_HOLDOUT_COLUMNS)
"""Repeats of support and du, a mere yes or no, and the judges themselves."""


class Entry(NamedTuple):
    """One contestant."""

    name: str
    title: str
    """What to call its run."""
    run: Run
    order: Levels
    held: Held | None
    solid: int
    best_rule: Sequence[str] = ()
    on_trial: bool = False
    """Whether it is a measure that the user added, and so gets a verdict."""


def added_measures(run: Run) -> list[str]:
    """The columns that `--measure` and `--by` added."""
    asked = {str(name).strip("<>") for name in (*run.settings.get("measures", ()), order_column(run))}
    return [name for name in run.columns if name in asked and name not in (*STANDARD_COLUMNS, *_HOLDOUT_COLUMNS)]


class RunOrders:
    """Rules are taken by rising id, so that the orders of different runs line up."""

    def __init__(self, ranking: Ranking, title: str, best: int) -> None:
        self._ranking, self._run, self._title, self._best = ranking, ranking.run, title, best
        self._rows = ranking.order[np.argsort(ranking.rules.ids[ranking.order])]
        self._ids = ranking.rules.ids[self._rows]
        self._solid = int((ranking.column("solid") == 1).sum())
        self._check = None
        if "holdout_evidence" in ranking.scores:
            scores = {name: self._scores(name) for name in ("holdout_evidence", "distance")}
            self._check = HoldoutCheck(ranking.rules.take(self._rows), scores, self._run.median_distance)

    @cached_property
    def rule_set(self) -> str:
        """Equal for runs whose measures can stand in one contest: the same rules, with the same counts."""
        return digest(self._ids, self._scores("count"), self._scores("lift"), self._run.rules_key)

    def own(self) -> Entry:
        """The order that the run was ranked by."""
        keys = self._keys(order_column(self._run) or DEFAULT_ORDER)
        entry = self._entry(self._title, [-key for key in keys] if self._run.settings.get("reverse") else keys)
        first = display(replace(self._ranking.head(1), geometry=lambda: None)).rules
        return entry._replace(best_rule=first[0] if first else ())

    def measures(self, known: Collection[tuple[str, str]]) -> dict[tuple[str, str], Entry]:
        """The default order and the measures, by name and a digest of the scores, apart from those `known`."""
        added = added_measures(self._run)

        def enter(name: str) -> dict[tuple[str, str], Entry]:
            keys = self._keys(name)
            identity = name, digest(*keys)
            if identity in known or (name in STANDARD_COLUMNS and np.isnan(keys[0]).all()):
                return {}
            return {identity: self._entry(name, keys)._replace(on_trial=name in added)}

        names = [DEFAULT_ORDER, *(name for name in self._run.columns if name not in _LEFT_OUT)]
        return {identity: entry for found in in_threads(enter, names) for identity, entry in found.items()}

    def _scores(self, name: str) -> Scores:
        return self._ranking.scores[name][self._rows]

    def _keys(self, name: str) -> list[Scores]:
        """Turned so that higher is better."""
        if name == DEFAULT_ORDER:
            return [key.scores[self._rows] for key in default_keys(self._ranking.scores)]
        return [self._scores(name) if self._run.columns[name]["higher_is_better"] else -self._scores(name)]

    def _entry(self, name: str, keys: list[Scores]) -> Entry:
        levels = levels_of(keys[0]) if len(keys) == 1 else levels_by(keys)
        held = self._check(levels, self._best) if self._check else None
        return Entry(name, self._title, self._run, Levels(self._ids, levels), held, self._solid)
