"""Rules with their scores, in order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rulekit.model.arrays import Index, Scores, Selection
from rulekit.model.grounding import Grounding
from rulekit.model.rules import RuleSet
from rulekit.results.run import Review, Run
from rulekit.scoring.geometry import Geometry
from rulekit.scoring.order import Key, ranked_order

if TYPE_CHECKING:
    import pandas as pd

    from rulekit.results.explanation import Explanation


def _nothing() -> None:
    return None


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """`rules` and `scores` stay in their source's order; row `i` of the ranking is rule `order[i]`."""

    rules: RuleSet
    scores: Mapping[str, Scores]
    """By column, as in `run.columns`. `solid` is 1, 0 or NaN."""
    order: Index
    ranks: Index
    """One a row. They count from 1, with gaps where rows were filtered out."""
    run: Run
    reviews: Mapping[int, Sequence[Review]] = field(default_factory=dict)
    """By rule id, oldest first; the last is the standing verdict. May hold rules that are not in this ranking."""
    grounding: Callable[[], Grounding | None] = _nothing
    """Where `rules.items` stand in the ontology, if there is one. A stored run loads it on the first call."""
    geometry: Callable[[], Geometry | None] = _nothing
    """The run's distances. None also where their plugin is not installed here."""

    def __len__(self) -> int:
        return len(self.order)

    def __repr__(self) -> str:
        from rulekit.results.text_table import ranking_text

        return ranking_text(self)

    def take(self, rows: Selection) -> "Ranking":
        """Some of the rows. They keep their ranks."""
        return replace(self, order=self.order[rows], ranks=self.ranks[rows])

    def head(self, rows: int = 20) -> "Ranking":
        """The best rows."""
        return self.take(slice(rows))

    def ordered(self, by: str | None = None, reverse: bool = False) -> "Ranking":
        """All the rules, ranked anew by a column or in the default order."""
        key = None if by is None else Key(self.scores[by], self.run.columns[by]["higher_is_better"])
        order = ranked_order(self.rules, self.scores, key, reverse)
        return replace(self, order=order, ranks=np.arange(1, len(order) + 1, dtype=np.int32))

    def ranked_rules(self) -> RuleSet:
        """One rule a row."""
        return self.rules.take(self.order)

    def column(self, name: str) -> Scores:
        """One score a row."""
        return self.scores[name][self.order]

    def standing_reviews(self) -> dict[int, Review]:
        """By row, the latest review of the rows that have one."""
        if not self.reviews:
            return {}
        ids = self.ranked_rules().ids
        rows = np.flatnonzero(np.isin(ids, np.fromiter(self.reviews, np.uint64))).tolist()
        return {row: self.reviews[int(ids[row])][-1] for row in rows}

    def to_pandas(self) -> "pd.DataFrame":
        """The columns of the JSON output; a side is a list of str."""
        from rulekit.results.columns import ranking_frame

        return ranking_frame(self)

    def explain(self, rule: int | str) -> "Explanation":
        """Why a rule, given by rank or id, stands where it does."""
        from rulekit.results.explanation import explain

        return explain(self, rule)

    def _repr_html_(self, **_: Any) -> str:
        from rulekit.results.notebook import ranking_html

        return ranking_html(self)
