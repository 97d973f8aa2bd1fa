"""How the ranks of rules move across the runs of a study."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import PurePath
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rulekit.base.notices import progress
from rulekit.base.spec import DEFAULT_CONFIDENCE, Spec
from rulekit.model.rule_ids import Ids
from rulekit.results.display import rule_phrases
from rulekit.results.highlights import meets_and_labels
from rulekit.results.lookup import rows_of
from rulekit.results.plain_rows import readable
from rulekit.results.ranking import Ranking
from rulekit.results.run import Run

LEADERS = 10
"""The best rules of each run that are followed through all the others."""
_FOLLOWED = 5_000
_MOST_FOLDERS = 8


class Load(Protocol):
    def __call__(self, run: Run, *, top: int | None = None) -> Ranking: ...


class Sweep(NamedTuple):
    runs: Sequence[Run]
    differences: list[dict[str, str]]
    """For each run, its values of the settings in which the runs differ."""
    leaders: dict[int, str]
    """By id, the rules that are among the best of some run, spelt for people."""
    ids: Ids
    """The leaders, and the best rules of the ranking that carries this sweep."""
    ranks: NDArray[np.int64]
    """A row for each of `ids` and a column for each run; 0 where the run lacks the rule."""


@dataclass(frozen=True, eq=False, repr=False)
class SweptRanking(Ranking):
    """One run of a study, with the ranks of its best rules in all of them. The report draws these."""

    sweep: Sweep = field(kw_only=True)


def with_sweep(ranking: Ranking, runs: Sequence[Run], load: Load) -> Ranking:
    """`load` is a store's. One whole run is in memory at a time, besides `ranking`."""
    if len(runs) < 2:
        return ranking
    leaders: dict[int, str] = {}
    for run in runs:
        leaders = {**_spelt(load(run, top=LEADERS)), **leaders}
    ids = np.union1d(np.fromiter(leaders, np.uint64), ranking.head(_FOLLOWED).ranked_rules().ids)
    ranks = np.zeros((len(ids), len(runs)), np.int64)
    with progress("Following rules through the runs", len(runs)) as advance:
        for column, run in enumerate(runs):
            whole = load(run)
            places = rows_of(ids, whole.ranked_rules().ids)
            rows = np.flatnonzero(places >= 0)[::-1]  # a rule that a file repeats keeps its best rank
            ranks[places[rows], column] = whole.ranks[rows]
            advance(1)
    own = {entry.name: getattr(ranking, entry.name) for entry in fields(Ranking)}
    return SweptRanking(**own, sweep=Sweep(runs, varied_settings(runs), leaders, ids, ranks))


def settings_in_force(run: Run) -> dict[str, Any]:
    """What was typed, what the run chose, and the defaults that a reader needs to know."""
    defaults: dict[str, Any] = {}
    if "rules" not in run.settings and run.settings.get("source", "frequent") == "frequent":
        defaults["min_confidence"] = float(DEFAULT_CONFIDENCE)
    if run.depth is not None:
        defaults |= {"distance": Spec.distance, "set_distance": Spec.set_distance}
    return {**run.settings, **run.chosen} | {name: run.settings.get(name, value) for name, value in defaults.items()}


def setting_text(value: Any, folders: int = 0) -> str:
    """A setting for people. A file goes by its name and only as many folders as asked for: a report gets mailed."""
    if isinstance(value, list):
        return ", ".join(setting_text(part, folders) for part in value)
    if isinstance(value, str) and PurePath(value).is_absolute():
        return "/".join(PurePath(value).parts[1:][-1 - folders :])
    return str(value) if isinstance(value, float) else readable(value)


def _spelt(ranking: Ranking) -> dict[int, str]:
    rules, (_, labels) = ranking.ranked_rules(), meets_and_labels(ranking)
    sides = rules.sides([labels.get(item, item) for item in rules.items])
    return dict(zip(rules.ids.tolist(), map(" ".join, map(rule_phrases, *sides)), strict=True))


def varied_settings(runs: Sequence[Run]) -> list[dict[str, str]]:
    """For each run, its values of the settings in which the runs differ."""
    defaults = {entry.name: entry.default for entry in fields(Spec) if isinstance(entry.default, str | int)}
    differences: list[dict[str, str]] = [{} for _ in runs]
    for name in dict.fromkeys(name for run in runs for name in run.settings if name != "name"):
        values = [{**defaults, **settings_in_force(run)}.get(name, "default") for run in runs]
        distinct = len(set(map(repr, values)))  # a support of 1 is not one of 1.0
        if distinct > 1:
            spellings = ([setting_text(value, folders) for value in values] for folders in range(_MOST_FOLDERS))
            texts = max(spellings, key=lambda texts: len(set(texts)))
            for difference, text in zip(differences, texts, strict=True):
                difference[name] = text
    return differences
