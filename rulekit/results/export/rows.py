"""Columns as rows of text, batch after batch. CSV, JSON and Excel differ only in their `Dialect`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.notices import progress
from rulekit.base.threads import in_threads, spans
from rulekit.results.columns import Column, Numbers, RuleIds, Sides, row_count
from rulekit.results.export.strings import PythonStrings, Strings
from rulekit.results.plain_rows import strict_json

_BATCH_ROWS = 1 << 15
_FEW_ROWS = 10_000

Around = tuple[str, str]
"""What goes before and after something."""


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """How a format spells each kind of cell."""

    text: Callable[[str], str]
    """The whole cell for a text."""
    in_side: Callable[[str], str]
    """Escapes part of a side's JSON array."""
    side: Around
    id: Around
    number: Around = ("", "")
    undefined: str
    infinities: tuple[str, str]
    """The cells for ∞ and -∞."""
    booleans: tuple[str, str] = ("false", "true")


class RowWriter:
    def __init__(self, columns: Mapping[str, Column], dialect: Dialect) -> None:
        self.dialect, self.row_count = dialect, row_count(columns)
        self.strings = _strings_for(self.row_count)
        self._spellers = [self._speller(column) for column in columns.values()]

    def batches(self, before: Sequence[str], end: str, rows: tuple[int, int] | None = None) -> Iterator[bytes]:
        """Rows in UTF-8, each cell after its text in `before`, and `end` after the last."""
        start, stop = rows or (0, self.row_count)
        pieces = [slice(start + first, start + last) for first, last in spans(stop - start, _BATCH_ROWS)]

        def encoded(piece: slice) -> bytes:
            parts = [part for lead, spell in zip(before, self._spellers, strict=True) for part in (lead, *spell(piece))]
            return self.strings.encoded(self.strings.concatenate([*parts, end]))

        with progress("Writing rules", len(pieces)) as advance:
            for batch in in_threads(encoded, pieces):
                yield batch
                advance(1)

    def _speller(self, column: Column) -> Callable[[slice], list[Any]]:
        """A function that gives the parts of some rows' cells."""
        strings, dialect = self.strings, self.dialect
        if isinstance(column, Numbers):
            return lambda rows: self._numbers(column.at(rows), column.kind)
        if isinstance(column, RuleIds):
            return lambda rows: _within(dialect.id, strings.ids(column.ids[rows]))
        if isinstance(column, Sides):
            uses = zip(column.texts, np.bincount(column.sets.codes, minlength=len(column.texts)).tolist(), strict=True)
            items = strings.of([dialect.in_side(strict_json(item)) if used else "" for item, used in uses])
            brackets = (dialect.side[0] + "[", "]" + dialect.side[1])
            return lambda rows: _within(brackets, strings.lists(items, column.at(rows), ", "))
        texts = strings.of([*map(dialect.text, column.texts), dialect.undefined])
        return lambda rows: [strings.take(texts, column.codes[rows])]

    def _numbers(self, values: NDArray[Any], kind: type[np.generic]) -> list[Any]:
        strings, dialect = self.strings, self.dialect
        undefined, finite = np.isnan(values), np.isfinite(values)
        if kind is np.bool_:
            choices = strings.of([*dialect.booleans, dialect.undefined])
            return [strings.take(choices, np.where(undefined, 2, values != 0))]
        parts = _within(dialect.number, strings.numbers(np.where(finite, values, 0).astype(kind)))
        if finite.all():
            return parts
        cells = strings.replace(strings.concatenate(parts), undefined, dialect.undefined)
        for infinity, text in zip((np.inf, -np.inf), dialect.infinities, strict=True):
            cells = strings.replace(cells, values == infinity, text)
        return [cells]


def _within(around: Around, column: Any) -> list[Any]:
    return [around[0], column, around[1]]


def _strings_for(rows: int) -> Strings:
    if rows <= _FEW_ROWS:
        return PythonStrings()
    from rulekit.results.export.arrow import ArrowStrings

    return ArrowStrings()
