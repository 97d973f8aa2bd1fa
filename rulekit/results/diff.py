"""The rules that came, went and moved between two rankings."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rulekit.model.arrays import Index, Mask, Ragged, Scores, Selection
from rulekit.model.frames import collector_paused, id_texts, typed_column
from rulekit.results.columns import Column, Numbers, RuleIds, Sides, Texts, score_names, scores_of
from rulekit.results.comparison_levels import shared_rows
from rulekit.results.diff_settings import Difference, differences
from rulekit.results.display import order_column
from rulekit.results.ranking import Ranking

if TYPE_CHECKING:
    import pandas as pd

CHANGES = ("added", "removed", "moved")
_DECIDING = ("solid", "du", "evidence", "lift", "confidence")
_SCREEN = 20
_KINDS: dict[str, type[np.int64] | type[np.bool_]] = {"rank": np.int64, "count": np.int64, "solid": np.bool_}


@dataclass(frozen=True, eq=False, repr=False)
class Diff:
    """One row a changed rule, biggest news first."""

    before: Ranking
    after: Ranking
    rows_before: Index
    """The rule's row in `before`; -1 if it was added."""
    rows_after: Index
    """The rule's row in `after`; -1 if it was removed."""
    totals: dict[str, int]
    """How many rules were added, removed and moved, whatever rows were taken since."""

    def __len__(self) -> int:
        return len(self.rows_before)

    def __repr__(self) -> str:
        from rulekit.results.diff_text import diff_lines

        return "\n".join(diff_lines(self.head(), 100))

    @property
    def settings(self) -> list[Difference]:
        """The settings, inputs and versions that differ."""
        return differences(self.before.run, self.after.run)

    @property
    def changes(self) -> Index:
        """For each row, a position in `CHANGES`."""
        return np.select([self.rows_before < 0, self.rows_after < 0], [0, 1], 2)

    def take(self, rows: Selection) -> "Diff":
        return replace(self, rows_before=self.rows_before[rows], rows_after=self.rows_after[rows])

    def head(self, rows: int = _SCREEN) -> "Diff":
        """The biggest news."""
        return self.take(slice(rows))

    def without(self, verdicts: Collection[str]) -> "Diff":
        """Leave out the rules whose standing verdict is one of these."""
        column = self.verdicts()
        return self.take(np.array([text not in verdicts for text in column.texts] + [True])[column.codes])

    def ids(self) -> NDArray[np.uint64]:
        return self._of_either(*(ranking.rules.ids[ranking.order] for ranking in (self.before, self.after)))

    def figures(self, name: str) -> tuple[Scores, Scores]:
        """`rank` or a score, before and after; NaN where the run lacks the rule or the score."""
        before, after = (
            np.append(ranking.ranks if name == "rank" else scores_of(ranking, name), np.nan)[rows]
            for ranking, rows in ((self.before, self.rows_before), (self.after, self.rows_after))
        )
        return before, after

    def verdicts(self) -> Texts:
        reviews = {**self.before.reviews, **self.after.reviews}
        reviewed, ids = np.array(sorted(reviews), np.uint64), self.ids()
        codes = np.where(np.isin(ids, reviewed), np.searchsorted(reviewed, ids), len(reviewed))
        return Texts([reviews[rule_id][-1].verdict for rule_id in reviewed.tolist()], codes)

    def columns(self) -> dict[str, Column]:
        """For the CSV and JSON writers."""
        columns: dict[str, Column] = {"change": Texts(CHANGES, self.changes), "id": RuleIds(self.ids())}
        columns["antecedent"], columns["consequent"] = self._sides()
        for name in dict.fromkeys(["rank", *score_names(self.before), *score_names(self.after)]):
            for run, values in zip(("before", "after"), self.figures(name), strict=True):
                columns[f"{name}_{run}"] = Numbers(values, _KINDS.get(name, np.float64))
        return {**columns, "verdict": self.verdicts()}

    def to_pandas(self) -> "pd.DataFrame":
        """The columns of the JSON output; a side is a list of str."""
        import pandas as pd

        with collector_paused():
            return pd.DataFrame({name: _for_pandas(column) for name, column in self.columns().items()}, copy=False)

    def _of_either(self, before: NDArray[Any], after: NDArray[Any]) -> NDArray[Any]:
        """From one value for each row of each ranking, one for each row here."""
        rows = np.where(self.rows_after < 0, self.rows_before, len(before) + self.rows_after)
        return np.concatenate([before, after])[rows]

    def _sides(self) -> tuple[Sides, Sides]:
        gone = self.rows_after < 0
        old, new = self.before.take(self.rows_before[gone]), self.after.take(self.rows_after[~gone])
        (old_sets, *old_sides), (new_sets, *new_sides) = (part.ranked_rules().sorted_sides() for part in (old, new))
        items = [*old.rules.items, *new.rules.items]
        sets = Ragged.concatenate([old_sets, Ragged(new_sets.offsets, new_sets.codes + len(old.rules.items))])
        codes = np.empty((2, len(self)), np.int32)
        codes[:, gone], codes[:, ~gone] = old_sides, np.array(new_sides) + len(old_sets)
        return Sides(items, sets, codes[0]), Sides(items, sets, codes[1])


def diff_rankings(before: Ranking, after: Ranking) -> Diff:
    """News is the attention that a rule gains or loses, so whatever happens near the top comes first."""
    old, new = _shared_rows(before, after)
    # Places among the rules of both runs: a rule does not move because others came or went above it.
    (removed, old_places), (added, new_places) = _rest_and_places(before, old), _rest_and_places(after, new)
    moved = np.flatnonzero(_moved(before.take(old), after.take(new), old_places, new_places))
    news = np.concatenate(
        [_attention(added), _attention(removed), abs(_attention(new_places[moved]) - _attention(old_places[moved]))]
    )
    rows_before = np.concatenate([np.full(len(added), -1), removed, old[moved]])
    rows_after = np.concatenate([added, np.full(len(removed), -1), new[moved]])
    totals = dict(zip(CHANGES, map(len, (added, removed, moved)), strict=True))
    return Diff(before, after, rows_before, rows_after, totals).take(np.argsort(-news, kind="stable"))


def _attention(rows: Index) -> Scores:
    """1 for the first row, a half after one screenful, a third after two."""
    return _SCREEN / (_SCREEN + rows)


def _shared_rows(before: Ranking, after: Ranking) -> tuple[Index, Index]:
    """The rows in each of the rules that both hold, in the order of `after`."""
    old_ids, new_ids = before.rules.ids[before.order], after.rules.ids[after.order]
    old_by_id, new_by_id = np.argsort(old_ids), np.argsort(new_ids)
    old, new = shared_rows(old_ids[old_by_id], new_ids[new_by_id])
    partner = np.full(len(after), -1)
    partner[new_by_id[new]] = old_by_id[old]
    return partner[partner >= 0], np.flatnonzero(partner >= 0)


def _rest_and_places(ranking: Ranking, shared: Index) -> tuple[Index, Index]:
    """The rows that are not shared, and the place of each shared one among those that are."""
    is_shared = np.zeros(len(ranking), bool)
    is_shared[shared] = True
    return np.flatnonzero(~is_shared), np.cumsum(is_shared)[shared] - 1


def _moved(before: Ranking, after: Ranking, old_places: Index, new_places: Index) -> Mask:
    """A rule that others merely overtook has not moved, unless that halved or doubled its attention."""

    def changed(name: str) -> Mask:
        return ~np.isclose(scores_of(before, name), scores_of(after, name), rtol=1e-9, atol=0, equal_nan=True)

    orders = {(order_column(run), bool(run.settings.get("reverse"))) for run in (before.run, after.run)}
    gain = _attention(new_places) / _attention(old_places)
    earned = (gain >= 2) | (gain <= 0.5) | (len(orders) > 1)
    for name in filter(None, [order_column(after.run), *_DECIDING]):
        earned |= changed(name)
    return (earned & (old_places != new_places)) | changed("solid")


def _for_pandas(column: Column) -> Any:
    if isinstance(column, RuleIds):
        return id_texts(column.ids).to_pandas()
    if isinstance(column, Sides):
        return np.fromiter(column.at(slice(None)).to_lists(column.texts), object, len(column))
    if isinstance(column, Texts):
        return np.array([*column.texts, None], object)[column.codes]
    if column.kind is np.float64:
        return column.values
    return typed_column(column.values, np.bool_ if column.kind is np.bool_ else np.int64)
