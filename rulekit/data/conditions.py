"""`--where`: a column, a comparison and a value."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from rulekit.base.errors import UsageError
from rulekit.data.numbers import numbers_in, placeholders
from rulekit.data.tables import Column, Table
from rulekit.data.texts import among, mask_of, matching, texts_of
from rulekit.model.arrays import Mask

_CONDITION = re.compile(r"(.+?)\s*(==|!=|<>|<=|>=|=|<|>)\s*(.*)", re.DOTALL)
_QUOTED = re.compile(r"""(['"])(.*)\1""", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))(?:[.,]0+)?")
_DATE = r"\d{4}-\d\d(-\d\d([ T][\d:.+Z-]+)?)?"
_ORDERS = {
    "<": (operator.lt, "less"),
    "<=": (operator.le, "less_equal"),
    ">": (operator.gt, "greater"),
    ">=": (operator.ge, "greater_equal"),
}


@dataclass(frozen=True)
class Condition:
    column: str
    comparison: str
    value: str

    @classmethod
    def of(cls, typed: str, missing: Sequence[str]) -> "Condition":
        found = _CONDITION.fullmatch(typed)
        if not found:
            raise UsageError(f'--where takes a column, one of = != < <= > >= and a value, not "{typed}".')
        column, comparison, value = found[1], found[2], found[3]
        column, value = (quoted[2] if (quoted := _QUOTED.fullmatch(text)) else text for text in (column, value))
        if comparison in _ORDERS and not (_NUMBER.fullmatch(value) or re.fullmatch(_DATE, value)):
            raise UsageError(f'--where {comparison} takes a number or a date such as 2024-12-31, not "{value}".')
        return cls(column, comparison, "" if value in missing and comparison not in _ORDERS else value)

    def passes(self, table: Table) -> Mask:
        """For each row. A missing number or date passes no comparison of order."""
        cells = table.column(table.position(self.column, "--where"))
        if self.comparison not in _ORDERS:
            passing = self._equal(cells) == (self.comparison in ("=", "=="))
        elif _NUMBER.fullmatch(self.value):
            numbers = numbers_in(cells.texts, table.separator, table.source, self.column)
            self._require(table, cells, ~np.isnan(numbers), "a number")
            passing = _ORDERS[self.comparison][0](numbers, float(self.value.replace(",", ".")))
        else:
            dates = matching(cells.texts, _DATE)
            self._require(table, cells, dates, "a date such as 2024-12-31")
            # Cut to the value's length, so that <=2024-12-31 keeps all of that day.
            starts = pc.utf8_slice_codeunits(pc.replace_substring(cells.texts, "T", " "), 0, len(self.value))
            bound = texts_of([self.value.replace("T", " ")])[0]
            passing = dates & mask_of(pc.call_function(_ORDERS[self.comparison][1], [starts, bound]))
        return passing[cells.codes]

    def _equal(self, cells: Column) -> Mask:
        if whole := _WHOLE.fullmatch(self.value):
            return matching(cells.texts, rf"{whole[1]}([.,]0+)?")
        if self.value.lower() in ("true", "false"):
            return matching(cells.texts, self.value)
        return among(cells.texts, [self.value])

    def _require(self, table: Table, cells: Column, valid: Mask, kind: str) -> None:
        if (wrong := ~valid & ~placeholders(cells.texts)).any():
            row, text = cells.first(wrong)
            cause = f'--where cannot compare "{text}" in column "{self.column}": it is not {kind}.'
            raise table.error(f"{cause} Mend it, or name it with --missing.", row)


def filtered(table: Table, conditions: Sequence[Condition]) -> Table:
    for condition in conditions:
        if not (passing := condition.passes(table)).all():
            table = table.take(np.flatnonzero(passing))
    return table
