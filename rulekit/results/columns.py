"""The columns that every export of a ranking has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rulekit.model.arrays import Codes, Index, Ragged, Scores
from rulekit.model.frames import collector_paused, identity_columns, typed_column
from rulekit.model.rule_ids import Ids
from rulekit.model.rules import RuleSet
from rulekit.results.ranking import Ranking
from rulekit.results.run import STANDARD_COLUMNS

if TYPE_CHECKING:
    import pandas as pd

_REVIEW_COLUMNS = ("verdict", "author", "comment")
_TYPES: Mapping[str, type[np.int64] | type[np.bool_]] = {"count": np.int64, "solid": np.bool_}
"""The score columns that are not floats."""


@dataclass(frozen=True, eq=False)
class Numbers:
    """Written as floats, whole numbers or booleans, by `kind`. NaN is undefined in all three."""

    values: NDArray[Any]
    kind: type[np.generic] = np.float64
    order: Index | None = None
    """Row `i` is `values[order[i]]`, if given."""

    def __len__(self) -> int:
        return len(self.values if self.order is None else self.order)

    def at(self, rows: slice) -> NDArray[Any]:
        return self.values[rows if self.order is None else self.order[rows]]


@dataclass(frozen=True, eq=False)
class RuleIds:
    ids: Ids

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True, eq=False)
class Sides:
    """Row `i` is the `texts` of the codes in `sets[codes[i]]`."""

    texts: Sequence[str]
    sets: Ragged
    codes: Codes

    def __len__(self) -> int:
        return len(self.codes)

    def at(self, rows: slice) -> Ragged:
        return self.sets.take(self.codes[rows])


@dataclass(frozen=True, eq=False)
class Texts:
    """Row `i` is `texts[codes[i]]`, or undefined where the code is `len(texts)`."""

    texts: Sequence[str]
    codes: Index

    def __len__(self) -> int:
        return len(self.codes)


Column = Numbers | RuleIds | Sides | Texts


def row_count(columns: Mapping[str, Column]) -> int:
    return len(next(iter(columns.values())))


def score_names(ranking: Ranking) -> list[str]:
    """The standard columns, then the run's others."""
    return list(dict.fromkeys([*STANDARD_COLUMNS, *(ranking.run.columns or ranking.scores)]))


def scores_of(ranking: Ranking, name: str) -> Scores:
    """One score a row; undefined throughout for a standard column that does not apply."""
    return _all_scores(ranking, name)[ranking.order]


def rule_columns(rules: RuleSet) -> dict[str, Column]:
    """`id`, `antecedent` and `consequent`."""
    sets, x, y = rules.sorted_sides()
    return {
        "id": RuleIds(rules.ids),
        "antecedent": Sides(rules.items, sets, x),
        "consequent": Sides(rules.items, sets, y),
    }


def review_columns(ranking: Ranking) -> dict[str, Texts]:
    """The standing verdict of each row with its author and comment; no columns if no row has one."""
    reviews = ranking.standing_reviews()
    if not reviews:
        return {}
    codes = np.full(len(ranking), len(reviews), np.int32)
    codes[list(reviews)] = np.arange(len(reviews))
    return {name: Texts([getattr(review, name) for review in reviews.values()], codes) for name in _REVIEW_COLUMNS}


def ranking_columns(ranking: Ranking) -> dict[str, Column]:
    """All the columns of an export, in their order."""
    columns = {"rank": Numbers(ranking.ranks, np.int64), **rule_columns(ranking.ranked_rules())}
    for name in score_names(ranking):
        columns[name] = Numbers(_all_scores(ranking, name), _TYPES.get(name, np.float64), ranking.order)
    return {**columns, **review_columns(ranking)}


def ranking_frame(ranking: Ranking) -> "pd.DataFrame":
    import pandas as pd

    with collector_paused():
        columns: dict[str, Any] = {"rank": ranking.ranks.astype(np.int64), **identity_columns(ranking.ranked_rules())}
        for name in score_names(ranking):
            scores = scores_of(ranking, name)
            columns[name] = typed_column(scores, _TYPES[name]) if name in _TYPES else scores
        for name, column in review_columns(ranking).items():
            columns[name] = np.array([*column.texts, None], object)[column.codes]
        return pd.DataFrame(columns, copy=False)


def _all_scores(ranking: Ranking, name: str) -> Scores:
    return ranking.scores.get(name, np.broadcast_to(np.nan, len(ranking.rules)))
