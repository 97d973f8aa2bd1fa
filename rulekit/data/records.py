"""The table and one-hot layouts: columns are attributes."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from rulekit.base.errors import InputError, UsageError, suggestion
from rulekit.base.notices import note, warn
from rulekit.base.spec import DataOptions
from rulekit.base.threads import for_spans
from rulekit.data.bins import AUTOMATIC, MAX_UNBINNED_VALUES, BinRule
from rulekit.data.domains import domains_source, read_domains
from rulekit.data.grid import find_column
from rulekit.data.numbers import numbers_in, numeric, placeholders
from rulekit.data.tables import Column, Table
from rulekit.data.texts import Texts, matching, merged, take
from rulekit.model.arrays import Codes, Ragged
from rulekit.model.dataset import Columns, Dataset


def read_onehot(tables: Iterable[Table], options: DataOptions) -> tuple[Dataset, dict[str, Any]]:
    """A column is an item, and a cell says whether the row holds it."""
    _, names, aligned = _aligned(tables, options)
    baskets = Ragged.concatenate(table.marks(positions) for table, positions in aligned)
    return Dataset(names, baskets, Columns(names, np.arange(len(names), dtype=np.int32))), {}


def read_table(tables: Iterable[Table], options: DataOptions) -> tuple[Dataset, dict[str, Any]]:
    """A cell gives the item `column=value`. Also returns the bins, for every column."""
    first, names, aligned = _aligned(tables, options)
    rules = {first.names[first.position(name, "--bins")]: BinRule.of(name, rule) for name, rule in options.bins.items()}
    attributes = [_Attribute(name, rules.get(name)) for name in names]
    for table, positions in aligned:
        for attribute, position in zip(attributes, positions, strict=True):
            attribute.add(table, position)
    values, codes = zip(*(attribute.values(first) for attribute in attributes), strict=True)
    if chosen := [f"{each.name}={each.rule}" for each in attributes if each.rule and each.name not in rules]:
        pins = " ".join(f"--bins {shlex.quote(pin)}" for pin in chosen)
        note(f"Cut numeric columns into bins of equal frequency. To keep these cuts: {pins}")
    items = [f"{name}={value}" for name, own in zip(names, values, strict=True) for value in own]
    if repeated := _repeated(items):
        raise InputError(first.source, f'Two columns give the item "{repeated}". Rename one of them.')
    sizes = list(map(len, values))
    domains = _domains(options, first, dict(zip(names, values, strict=True)))
    columns = Columns(names, np.repeat(np.arange(len(names), dtype=np.int32), sizes), domains)
    return Dataset(items, _records(codes, sizes), columns), {"bins": {each.name: str(each.rule) for each in attributes}}


class _Attribute:
    """One column, gathered from all the pieces."""

    def __init__(self, name: str, rule: BinRule | None) -> None:
        self.name, self.rule = name, rule
        self.pieces: list[Column] = []

    def add(self, table: Table, position: int) -> None:
        column = table.column(position)
        if self.rule and (wrong := ~numeric(column.texts) & ~placeholders(column.texts)).any():
            row, text = column.first(wrong)
            why = "a code, since it has a leading zero" if text.isdecimal() else "not a number"
            cause = f'--bins cannot place "{text}" of column "{self.name}": it is {why}.'
            raise table.error(f"{cause} Mend it, or name it with --missing.", row)
        self.pieces.append(column)

    def values(self, first: Table) -> tuple[list[str], Codes]:
        """The values that occur, bins first, and for each row its value's position or -1. Settles `rule`."""
        texts, recodes = merged([piece.texts for piece in self.pieces])
        codes = np.concatenate([recode.take(self.pieces.pop(0).codes) for recode in recodes])
        if self.rule is None:
            self.rule = AUTOMATIC if self._needs_bins(texts) else BinRule()
        if self.rule:
            numbers = self._numbers(texts, first)
            binned = ~np.isnan(numbers)
            self.rule = self.rule.fitted(numbers[binned], np.bincount(codes, minlength=len(texts))[binned])
        if not self.rule:
            return texts[1:].to_pylist(), codes - 1
        bins = self.rule.codes(numbers[binned])
        used, kept, labels = np.unique(bins), np.flatnonzero(~binned)[1:], self.rule.labels()
        recode = np.full(len(texts), -1, np.int32)
        recode[binned], recode[kept] = np.searchsorted(used, bins), len(used) + np.arange(len(kept))
        return [*(labels[at] for at in used), *take(texts, kept).to_pylist()], recode.take(codes)

    def _needs_bins(self, texts: Texts) -> bool:
        if len(texts) <= MAX_UNBINNED_VALUES or (is_number := numeric(texts)).sum() <= MAX_UNBINNED_VALUES:
            return False
        others = take(texts, np.flatnonzero(~is_number & ~placeholders(texts)))
        if 0 < len(others) * 10 < is_number.sum() and not matching(others, r"0\d+").any():
            warn(f'Column "{self.name}" is not binned, since "{others[0]}" is no number. --missing can leave that out.')
        return len(others) == 0

    def _numbers(self, texts: Texts, first: Table) -> Any:
        numbers = numbers_in(texts, first.separator, first.source, self.name)
        if len(odd := np.flatnonzero(np.isnan(numbers) & ~placeholders(texts))):
            cause = f'Column "{self.name}" mixes decimal points and commas, as in "{texts[int(odd[0])]}".'
            raise InputError(first.source, cause)
        return numbers


def _records(codes: Sequence[Codes], sizes: Sequence[int]) -> Ragged:
    """Rows of item codes from columns of value codes."""
    rows, starts = len(codes[0]), np.cumsum([0, *sizes[:-1]], dtype=np.int32)
    step = (1 << 19) // len(codes) + 1
    pieces: dict[int, Ragged] = {}

    def transpose(start: int, stop: int) -> None:
        block = np.stack([column[start:stop] for column in codes], axis=1)
        held = block >= 0
        pieces[start] = Ragged(np.append(0, np.cumsum(held.sum(axis=1))), (block + starts)[held])

    for_spans(transpose, rows, step)
    return Ragged.concatenate(pieces[start] for start in sorted(pieces))


def _aligned(
    tables: Iterable[Table], options: DataOptions
) -> tuple[Table, list[str], Iterator[tuple[Table, list[int]]]]:
    """The first table, its columns that are not dropped, and every table with its positions of those columns."""
    remaining = iter(tables)
    first = next(remaining)

    def kept(table: Table) -> list[int]:
        dropped = {table.position(name, "--drop") for name in options.drop}
        positions = [at for at in range(len(table.names)) if at not in dropped]
        if repeated := _repeated([table.names[at] for at in positions]):
            raise InputError(table.source, f'Two columns are named "{repeated}". Rename one of them.')
        return positions

    own = kept(first)
    names = [first.names[at] for at in own]
    if not names:
        raise UsageError(f"--drop leaves no column of {first.source}.")

    def positions_in(table: Table) -> list[int]:
        if table.names == first.names:
            return own
        exact = {name: at for at, name in enumerate(table.names)}
        found = {name: exact[name] if name in exact else find_column(table.names, name) for name in names}
        positions = [at for at in found.values() if at is not None]
        lacking = [name for name, at in found.items() if at is None]
        if differing := lacking or [table.names[at] for at in sorted(set(kept(table)).difference(positions))]:
            cause = f'Its columns are not those of {first.source}: only one of them has "{differing[0]}".'
            raise InputError(table.source, cause)
        return positions

    return first, names, ((table, positions_in(table)) for table in chain([first], remaining))


def _domains(options: DataOptions, first: Table, seen: dict[str, list[str]]) -> dict[str, list[str]]:
    """The declared values of the columns that are read, less those that mean missing."""
    domains = {}
    for typed, values in read_domains(options.domains).items():
        source, position = domains_source(options.domains), find_column(first.names, typed)
        if position is None:
            raise InputError(source, f'{first.source} has no column "{typed}".{suggestion(typed, first.names)}')
        name = first.names[position]
        if undeclared := sorted(set(seen.get(name, ())).difference(values)):
            raise InputError(source, f'"{name}" has the value "{undeclared[0]}" in the data, which is not declared.')
        if name in seen:
            domains[name] = [value for value in values if value and value not in options.missing]
    return domains


def _repeated(names: Sequence[str]) -> str | None:
    return Counter(names).most_common(1)[0][0] if len(set(names)) < len(names) else None
