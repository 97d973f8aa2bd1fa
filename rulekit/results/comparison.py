"""How runs, or the measures of a run, agree with each other, and whose best rules hold on fresh records."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from rulekit.base.notices import progress
from rulekit.model.arrays import Scores
from rulekit.results.comparison_entries import Entry, RunOrders
from rulekit.results.comparison_levels import correlations, overlaps
from rulekit.results.ranking import Ranking
from rulekit.results.run import Run
from rulekit.results.sweep import varied_settings

if TYPE_CHECKING:
    import pandas as pd

BEST = 50
"""How many rules count as an order's best."""
COLUMNS = (
    *("compares", "name", "run", "settings", "rules", "solid", "best_rule", "scored", "tied"),
    *("tested", "hold", "hold_far", "closest", "correlation", "overlap", "verdict"),
)


class Contest(NamedTuple):
    """Orders side by side: those of several runs, or the measures of one rule set."""

    compares: Literal["runs", "measures"]
    runs: Sequence[Run]
    entries: Sequence[Entry]
    correlation: Scores
    overlap: Scores

    def closest(self, position: int) -> int | None:
        """The entry that agrees most with this one. Among measures, one that is its reverse counts too."""
        agreement = self.correlation[position]
        agreement = np.nan_to_num(abs(agreement) if self.compares == "measures" else agreement, nan=-2)
        agreement[position] = -2
        return int(agreement.argmax()) if agreement.max() > -2 else None

    def settings(self) -> list[dict[str, str]]:
        """For each run, its values of the settings in which the runs differ."""
        named = len({run.name for run in self.runs}) > 1
        return [
            {"name": run.name, **varied} if named and run.name else varied
            for run, varied in zip(self.runs, varied_settings(self.runs), strict=True)
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    contests: Sequence[Contest]
    best: int

    def __repr__(self) -> str:
        from rulekit.results.comparison_text import comparison_lines

        return "\n".join(comparison_lines(self, 100))

    def rows(self) -> list[dict[str, Any]]:
        """One for each run or measure. `correlation` and `overlap` go by the names of the others."""
        return [row for contest in self.contests for row in _rows(contest)]

    def to_pandas(self) -> "pd.DataFrame":
        """The columns of the JSON output."""
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=list(COLUMNS))


def compare_rankings(rankings: Iterable[Ranking], best: int = BEST, *, runs: bool, measures: bool) -> Comparison:
    """Compare the runs' own orders, and the measures within each rule set. One ranking is held at a time."""
    own: list[Entry] = []
    pools: dict[str, tuple[list[Run], dict[tuple[str, str], Entry]]] = {}
    for number, ranking in enumerate(rankings, 1):
        with progress("Comparing"):
            title = f"ranking {number}" if ranking.run.id is None else f"run {ranking.run.id}"
            orders = RunOrders(ranking, title, best)
            if runs:
                own.append(orders.own())
            if measures:
                members, pool = pools.setdefault(orders.rule_set, ([], {}))
                members.append(ranking.run)
                pool |= orders.measures(known=pool)
    with progress("Comparing"):
        contests = [_contest("runs", [entry.run for entry in own], own, best)] if runs else []
        contests += [_contest("measures", members, _named(pool.values()), best) for members, pool in pools.values()]
    return Comparison(contests, best)


def _contest(compares: Literal["runs", "measures"], runs: list[Run], entries: list[Entry], best: int) -> Contest:
    orders = [entry.order for entry in entries]
    return Contest(compares, runs, entries, correlations(orders), overlaps(orders, best))


def _named(entries: Iterable[Entry]) -> list[Entry]:
    """A measure whose scores differ from run to run, as `du` does with the distance, is there once for each."""
    entries = list(entries)
    uses = Counter(entry.name for entry in entries)
    return [
        entry._replace(name=f"{entry.name} ({entry.title})") if uses[entry.name] > 1 else entry for entry in entries
    ]


def _rows(contest: Contest) -> Iterable[dict[str, Any]]:
    from rulekit.results.comparison_verdicts import verdict

    names = [entry.name for entry in contest.entries]
    settings = contest.settings() if contest.compares == "runs" else [None] * len(names)
    for position, entry in enumerate(contest.entries):
        closest = contest.closest(position)
        yield {
            "compares": contest.compares,
            "name": entry.name,
            "run": entry.run.id,
            "settings": settings[position],
            "rules": len(entry.order.ids),
            "solid": entry.solid,
            "best_rule": " ".join(entry.best_rule) or None,
            "scored": entry.order.scored,
            "tied": entry.order.tied,
            **(entry.held._asdict() if entry.held else dict.fromkeys(["tested", "hold", "hold_far"])),
            "closest": None if closest is None else names[closest],
            "correlation": _with_others(names, contest.correlation, position),
            "overlap": _with_others(names, contest.overlap, position),
            "verdict": verdict(contest, position),
        }


def _with_others(names: list[str], matrix: Scores, position: int) -> dict[str, float]:
    return {
        name: value for name, value in zip(names, matrix[position].tolist(), strict=True) if name != names[position]
    }
