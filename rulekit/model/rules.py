"""Rules as columns. There is no Python object for a single rule."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from rulekit.model.arrays import Codes, Index, Mask, Ragged, Selection
from rulekit.model.rule_ids import Ids, rule_ids
from rulekit.model.statistics import Counts, GivenStatistics, Statistics

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["items", "attributes"]


@dataclass(frozen=True, eq=False, repr=False)
class RuleSet:
    """Rule `i` is `sets[x[i]] → sets[y[i]]`. Rules share sides, so work on a side is done once."""

    kind: Kind
    items: Sequence[str]
    """Distinct item texts, or attribute names. Some may be in no rule."""
    sets: Ragged
    """Rows of distinct item codes, in no particular order. Some may be no rule's side."""
    x: Codes
    y: Codes
    statistics: Statistics
    searched: int | None = None
    """F: how many items or attributes the search could pick from. None without data."""
    in_file_order: bool = False
    """Whether ties keep this order. Otherwise they go by rising id."""

    @classmethod
    def from_sides(
        cls,
        sides: Iterable[tuple[Iterable[str], Iterable[str]]],
        statistics: Statistics | None = None,
        kind: Kind = "items",
    ) -> "RuleSet":
        """From (antecedent, consequent) pairs of item texts, in their order."""
        codes: dict[str, int] = {}
        rows: dict[frozenset[int], int] = {}

        def row_of(side: Iterable[str]) -> int:
            return rows.setdefault(frozenset(codes.setdefault(item, len(codes)) for item in side), len(rows))

        x, y = np.array([(row_of(x), row_of(y)) for x, y in sides], np.int32).reshape(-1, 2).T.copy()
        sets = Ragged.of([sorted(row) for row in rows])
        return cls(kind, list(codes), sets, x, y, statistics or GivenStatistics.unknown(len(x)), in_file_order=True)

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        return f"<RuleSet: {len(self):,} rules between {self.kind}>"

    @property
    def antecedents(self) -> Ragged:
        """One row of item codes a rule."""
        return self.sets.take(self.x)

    @property
    def consequents(self) -> Ragged:
        """One row of item codes a rule."""
        return self.sets.take(self.y)

    @property
    def lengths(self) -> Index:
        """Items in each rule, both sides together."""
        sizes = self.sets.sizes.astype(np.int32)
        return sizes[self.x] + sizes[self.y]

    @property
    def counts(self) -> Counts:
        return self.statistics.counts(self)

    @cached_property
    def ids(self) -> Ids:
        return rule_ids(self.kind, self.items, *self.distinct_sides())

    def take(self, rules: Selection) -> "RuleSet":
        return replace(self, x=self.x[rules], y=self.y[rules], statistics=self.statistics.take(rules))

    def distinct_sides(self) -> tuple[Ragged, Codes, Codes]:
        """`sets`, `x` and `y` without the sets that are no rule's side."""
        if 16 * len(self) < len(self.sets):
            rows, both = np.unique(np.concatenate([self.x, self.y]), return_inverse=True)
            return self.sets.take(rows), both[: len(self)].astype(np.int32), both[len(self) :].astype(np.int32)
        used = np.zeros(len(self.sets), bool)
        used[self.x] = used[self.y] = True
        if used.all():
            return self.sets, self.x, self.y
        new_row = np.cumsum(used, dtype=np.int32) - np.int32(1)
        return self.sets.take(used), new_row[self.x], new_row[self.y]

    def detached(self) -> "RuleSet":
        """With the rules' own figures only, and none of the item sets or data that they were counted with."""
        known = GivenStatistics(self.counts, self.statistics.reported, self.statistics.weakest_links(self))
        sets, x, y = self.distinct_sides()
        return replace(self, sets=sets, x=x, y=y, statistics=known)

    def sorted_sides(self) -> tuple[Ragged, Codes, Codes]:
        """`distinct_sides` with each side's items in text order, as they are shown and stored."""
        sides, x, y = self.distinct_sides()
        used = np.flatnonzero(np.bincount(sides.codes, minlength=len(self.items))).tolist()
        by_text = np.array(sorted(used, key=self.items.__getitem__), np.int32)
        place = np.zeros(len(self.items), np.int32)
        place[by_text] = np.arange(len(by_text))
        sides = sides.recoded(place)
        return Ragged(sides.offsets, by_text[sides.codes]), x, y

    def used_items(self) -> Mask:
        """Which of `items` are in some rule."""
        return np.bincount(self.distinct_sides()[0].codes, minlength=len(self.items)) > 0

    def sides(self, names: Sequence[str] | None = None) -> tuple[list[list[str]], list[list[str]]]:
        """Antecedents and consequents as lists of item texts, or of `names[code]`."""
        from rulekit.model.frames import side_lists

        antecedents, consequents = side_lists(self, self.items if names is None else names)
        return antecedents.tolist(), consequents.tolist()

    def to_pandas(self) -> "pd.DataFrame":
        """`id`, `antecedent`, `consequent`, `count`, `support`, `confidence` and `lift`; a side is a list of str."""
        from rulekit.model.frames import rules_frame

        return rules_frame(self)
