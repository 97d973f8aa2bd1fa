"""The statistics of rules between attribute sets: their contingency tables and their evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulekit.base.errors import UsageError, suggestion
from rulekit.base.threads import for_spans, in_threads
from rulekit.counting.attribute_cells import ColumnIndex, SetCounts, pieces
from rulekit.counting.attribute_sets import Family, Members, as_members, is_member, without
from rulekit.model.arrays import Codes, Index, Ragged, Scores, Selection, offsets_of
from rulekit.model.dataset import Columns, Dataset
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import Counts, Statistics, StrongestCell, WeakestLinks
from rulekit.model.tables import Cells, Tables

_CELLS_A_BATCH = 1 << 16
_CELLS_AT_ONCE = 1 << 20


def columns_of(data: Dataset) -> Columns:
    """The attributes of the data, which only some layouts have."""
    if data.columns is None:
        raise UsageError(
            "Attribute rules link the columns of a table, but this data was read as baskets of items. "
            "If it has one record a row, add --layout table or --layout onehot."
        )
    return data.columns


def recount_attributes(rules: RuleSet, data: Dataset) -> RuleSet:
    """The same attribute rules, matched to the columns by name, with this data's statistics and vocabulary."""
    columns = columns_of(data)
    sides, x, y = rules.distinct_sides()
    sides = Ragged(sides.offsets, _matched(rules, sides, columns))
    width = int(rules.lengths.max(initial=1))
    members = as_members(sides, width, len(columns.names))
    unions = _unions(rules, members, x, y)
    whole = Family.of([members, unions]).members
    family = Family.of([whole, *(without(whole, position) for position in range(width))])

    index = ColumnIndex.of(data, columns, wanted=np.bincount(sides.codes, minlength=len(columns.names)) > 0)
    counted = CountedSets(index, family, index.count(family))
    side_sets = family.find(members)
    sets = side_sets[x], side_sets[y], family.find(unions)
    statistics = AttributeStatistics(counted, *sets, counted.weakest_links(*sets))
    return RuleSet("attributes", columns.names, sides, x, y, statistics, len(columns.names), rules.in_file_order)


def _matched(rules: RuleSet, sides: Ragged, columns: Columns) -> Codes:
    """The column of each entry of `sides.codes`."""
    position = {name: column for column, name in enumerate(columns.names)}
    column_of = np.array([position.get(name, -1) for name in rules.items], np.int32)
    for code in sides.codes[column_of[sides.codes] < 0][:1]:
        name = rules.items[code]
        raise UsageError(f'The rules name "{name}", which is no column of the data.{suggestion(name, position)}')
    return column_of[sides.codes]


def _unions(rules: RuleSet, sides: Members, x: Codes, y: Codes) -> Members:
    unions = np.empty((len(x), sides.shape[1]), sides.dtype)

    def fill(start: int, stop: int) -> None:
        both = np.sort(np.hstack([sides[x[start:stop]], sides[y[start:stop]]]), axis=1)[:, : sides.shape[1]]
        for row in np.nonzero((both[:, 1:] == both[:, :-1]) & is_member(both[:, 1:]))[0][:1]:
            [antecedent], [consequent] = rules.take(slice(start + row, start + row + 1)).sides()
            raise UsageError(f"{', '.join(antecedent)} → {', '.join(consequent)} has an attribute on both sides.")
        unions[start:stop] = both

    for_spans(fill, len(x))
    return unions


@dataclass(frozen=True, eq=False)
class CountedSets:
    """The sides and unions of some rules, and each of those less one attribute. Rules name them by position."""

    index: ColumnIndex
    family: Family
    counts: SetCounts

    def weakest_links(self, x: Codes, y: Codes, xy: Codes) -> WeakestLinks:
        """Each rule's smallest z. X against Y wins a tie."""
        z, column = np.empty(len(x)), np.full(len(x), -1, np.int32)
        family = self.family
        less = np.column_stack([family.find(without(family.members, at)) for at in range(family.members.shape[1])])

        def fill(start: int, stop: int) -> None:
            union, nothing = xy[start:stop], len(family) - 1  # the empty set sorts last
            z[start:stop] = self._z(x[start:stop], nothing, y[start:stop], y[start:stop], union)
            for side, other in ((x[start:stop], y[start:stop]), (y[start:stop], x[start:stop])):
                sizes = family.sizes[side]
                for position in range(sizes.max()):
                    at = np.flatnonzero(sizes > max(position, 1))
                    tested = family.members[side[at], position]
                    in_union = (family.members[union[at]] == tested[:, None]).argmax(axis=1)
                    link = self._z(side[at], less[side[at], position], other[at], less[union[at], in_union], union[at])
                    weaker = link < z[start + at]
                    z[start + at[weaker]], column[start + at[weaker]] = link[weaker], tested[weaker]

        for_spans(fill, len(x))
        return WeakestLinks.of_sides(z)._replace(item=column)

    def _z(self, side: Index, held: Index | int, other: Index, held_other: Index, union: Index) -> Scores:
        """Test what `side` adds to `held` against `other`."""
        seen, information, _ = self.counts
        gain = information[union] + information[held] - information[side] - information[held_other]
        g = 2 * self.index.unit * gain
        df = (seen[side] - seen[held]) * (seen[other] - 1.0)
        with np.errstate(all="ignore"):
            excess = g - df
            return np.where((excess > 0) & (df > 0), np.sqrt(np.maximum(excess - df * np.log1p(excess / df), 0)), 0)

    def tables(self, x: Codes, y: Codes, xy: Codes) -> Iterator[Tables]:
        """Only so many cells are in the making at once, however many threads there are."""
        cells, starts = self._cells(xy)
        batches = pieces(self.counts.seen[xy], _CELLS_A_BATCH)
        yield from in_threads(lambda batch: self._tables(cells, starts[batch], x[batch], y[batch], xy[batch]), batches)

    def strongest_cell(self, x: Codes, y: Codes, xy: Codes, names: Sequence[str]) -> StrongestCell:
        """For a single rule."""
        cells, starts = self._cells(xy)
        table, columns = self._tables(cells, starts, x, y, xy), self.family.members[xy[0], : self.family.sizes[xy[0]]]
        counts, expected = table.cells.counts, table.n_x * table.n_y / self.index.records
        best = int((counts * np.log(counts / expected)).argmax())
        row = cells[starts[0] + best * (len(columns) + 1) + 1 :]
        values = {names[column]: self.index.item(column, value) for column, value in zip(columns, row, strict=False)}
        return {"values": values, "count": int(counts[best]), "expected": float(expected[best])}

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return offsets_of(self.counts.seen * (self.family.sizes + 1))

    def _cells(self, sets: Codes) -> tuple[Codes, NDArray[np.int64]]:
        """Cells, and where those of each of `sets` start."""
        if self.counts.cells is not None:
            return self.counts.cells, self._starts[sets]
        distinct, position = np.unique(sets, return_inverse=True)
        starts = offsets_of(self.counts.seen[distinct] * (self.family.sizes[distinct] + 1))
        return self.index.cells(self.family.members[distinct]), starts[position]

    def _tables(self, cells: Codes, starts: Index, x: Codes, y: Codes, xy: Codes) -> Tables:
        from rulekit.counting.attribute_kernels import add_up_margins

        family, seen = self.family, self.counts.seen
        offsets = offsets_of(seen[xy])
        joint = Cells(offsets, np.empty(offsets[-1]))

        def margin_of(side: Codes) -> tuple[Cells, Index]:
            margin = Cells(offsets_of(seen[side]), np.zeros(seen[side].sum()))
            place = np.zeros(offsets[-1], np.int64)
            layout = starts, family.sizes[xy] + 1, family.holds(side, family.members[xy])
            add_up_margins(cells, *layout, offsets, margin.offsets, joint.counts, place, margin.counts)
            return margin, place

        (rows, row), (columns, column) = margin_of(x), margin_of(y)
        filled = is_member(family.members[y])
        domain = self.index.domains[np.where(filled, family.members[y], 0)].prod(axis=1, where=filled)
        return Tables(np.full(len(xy), float(self.index.records)), joint, rows, columns, row, column, domain)


@dataclass(frozen=True, eq=False)
class AttributeStatistics(Statistics):
    """For each rule, the positions in `counted` of its two sides and of their union."""

    counted: CountedSets
    x: Codes
    y: Codes
    xy: Codes
    links: WeakestLinks

    def take(self, rules: Selection) -> "AttributeStatistics":
        return AttributeStatistics(self.counted, self.x[rules], self.y[rules], self.xy[rules], self.links.take(rules))

    def counts(self, rules: RuleSet) -> Counts:
        unknown = np.broadcast_to(np.nan, len(rules))
        return Counts(np.broadcast_to(float(self.counted.index.records), len(rules)), unknown, unknown, unknown)

    def weakest_links(self, rules: RuleSet) -> WeakestLinks:
        return self.links

    def strongest_cells(self, rules: RuleSet) -> list[StrongestCell]:
        each = (sets[:, None] for sets in (self.x, self.y, self.xy))
        return [self.counted.strongest_cell(x, y, xy, rules.items) for x, y, xy in zip(*each, strict=True)]

    def tables(self, rules: RuleSet) -> Iterator[Tables]:
        for part in pieces(self.counted.counts.seen[self.xy], _CELLS_AT_ONCE):
            yield from self.counted.tables(self.x[part], self.y[part], self.xy[part])
