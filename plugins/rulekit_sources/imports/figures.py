"""The figures that a file gives for each rule, as checked numbers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rulekit.api import Scores
from rulekit_sources.imports.listing import Origin, excerpt

COUNTS = {"n": "number of records", "n_x": "antecedent's count", "n_y": "consequent's count", "n_xy": "count"}
SHARES = {
    "support": "support",
    "confidence": "confidence",
    "x_support": "antecedent's support",
    "y_support": "consequent's support",
}
VERDICTS = {"evidence": "evidence", "solid": "verdict solid"}
"""What rulekit's own exports add, and what cannot be worked out again without the data."""
LABELS = {**COUNTS, **SHARES, "lift": "lift", **VERDICTS}

MOST_DIGITS = 13
"""Significant digits that are trusted. Those after them are the noise of floating-point arithmetic."""

_EMPTY = r"(?i)^(|na|nan|n/a|null|none|<na>|-|\?)$"
_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_GROUPED = r"^[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+$"


class Range(NamedTuple):
    """The true values lie from `low` to `high`. NaN is no bound."""

    low: Scores
    high: Scores


def numbers_of(figures: Mapping[str, Any], origin: Origin) -> dict[str, Scores]:
    """Each column that holds any number. An impossible figure is an error."""
    columns = {name: _checked(name, _numbers(name, cells, origin), origin) for name, cells in figures.items()}
    columns = {name: column for name, column in columns.items() if not np.isnan(column).all()}
    for part, whole in (("n_xy", "n_x"), ("n_xy", "n_y"), ("n_xy", "n"), ("n_x", "n"), ("n_y", "n")):
        if part in columns and whole in columns:
            _refuse_excess(part, whole, columns, columns[part] > columns[whole], origin)
    if "support" in columns and "confidence" in columns and (columns["support"] > columns["confidence"]).any():
        above = as_rounded(columns["support"]).low > as_rounded(columns["confidence"]).high
        _refuse_excess("support", "confidence", columns, above, origin)
    return columns


def as_rounded(column: Scores) -> Range:
    """What a column's values may have been, whether it was cut to so many decimals or so many significant digits."""
    decimals = _places(column[np.isfinite(column)], 17)
    slack = np.maximum(0.5 * 10.0**-decimals, _last_digit(column, significant_digits(column)))
    return Range(np.maximum(column - slack, 0), column + slack)


def to_digits(column: Scores, digits: int) -> Range:
    """What the values may have been, if all were printed to that many significant digits."""
    slack = _last_digit(column, digits)
    return Range(column - slack, column + slack)


def significant_digits(column: Scores) -> int:
    """The most that any value of the column has."""
    values = column[np.isfinite(column) & (column > 1e-300)]
    return 1 + _places(values / _magnitude(values), MOST_DIGITS - 1)


def printed_digits(cells: Any) -> int:
    """The fewest significant digits among the first cells of a column of text, where trailing zeros show."""
    first = cells[:100].to_pylist() if isinstance(cells, pa.Array | pa.ChunkedArray) else cells[:100]
    texts = [cell.lower().partition("e")[0] for cell in first if isinstance(cell, str)]
    return min((len("".join(filter(str.isdigit, text)).lstrip("0")) for text in texts), default=0)


def _places(values: Scores, most: int) -> int:
    def suffice(places: int, part: Scores) -> bool:
        return bool(np.allclose(np.round(part, places), part, rtol=1e-15, atol=0))

    return next((places for places in range(most) if suffice(places, values[:100]) and suffice(places, values)), most)


def _magnitude(values: Scores) -> Scores:
    with np.errstate(divide="ignore"):
        return 10.0 ** np.floor(np.log10(values))


def _last_digit(column: Scores, digits: int) -> Scores:
    """Half a unit of the last digit, and a hair more, so that a tie that was rounded either way is inside."""
    return _magnitude(column) * (0.5 * 10.0 ** (1 - min(digits, MOST_DIGITS)) + 1e-14)


def _numbers(name: str, cells: Any, origin: Origin) -> Scores:
    if isinstance(cells, np.ndarray) and cells.dtype == np.float64:
        return cells
    if not isinstance(cells, pa.Array | pa.ChunkedArray):
        try:
            cells = pa.array(cells, from_pandas=True)
        except (pa.ArrowException, OverflowError, UnicodeError):  # numbers mixed with texts such as "Infinity"
            cells = pa.array([None if cell is None else ascii(cell).strip("'") for cell in cells], pa.string())
    if pa.types.is_nested(cells.type) or pa.types.is_binary(cells.type):
        raise origin.error(0, f"The {LABELS[name]} is not a number.")
    if pa.types.is_float64(cells.type) or pa.types.is_integer(cells.type):
        return _floats(cells)
    return _parsed(name, cells.cast(pa.large_string()), origin)


def _parsed(name: str, cells: pa.Array, origin: Origin) -> Scores:
    """Also with decimal commas, percentages and grouped thousands. No ratio is in the thousands with a separator."""
    if name not in COUNTS or not pc.any(pc.match_substring(cells, ".")).as_py():
        try:
            return _floats(cells)
        except pa.ArrowInvalid:
            pass
    texts = pc.utf8_trim_whitespace(cells)
    if name == "solid":
        spelt = pc.index_in(pc.utf8_lower(texts), pa.array(["false", "true"], pa.large_string()))
        return _floats(spelt)
    if name in COUNTS:
        texts = pc.if_else(
            pc.match_substring_regex(texts, _GROUPED), pc.replace_substring_regex(texts, r"\D", ""), texts
        )
    percent = pc.fill_null(pc.ends_with(texts, "%"), False)
    texts = pc.replace_substring(pc.utf8_rtrim(texts, "% \xa0\u202f"), ",", ".")
    texts = pc.if_else(pc.match_substring_regex(texts, _EMPTY), None, texts)
    wrong = pc.index(pc.match_substring_regex(texts, _NUMBER), False).as_py()
    if wrong >= 0:
        raise origin.error(wrong, f"The {LABELS[name]} {excerpt(cells[wrong].as_py())} is not a number.")
    numbers = _floats(texts)
    return np.where(np.asarray(percent), np.round(numbers / 100, 17), numbers)


def _floats(cells: pa.Array) -> Scores:
    return np.asarray(cells.cast(pa.float64(), safe=False), np.float64)


def _checked(name: str, column: Scores, origin: Origin) -> Scores:
    if name in SHARES:
        wrong, allowed = (column < 0) | (column > 1 + 1e-9), "a share from 0 to 1"
    elif name in COUNTS:
        wrong, allowed = (column < 0) | (column > 2**53) | (column > np.floor(column)), "a whole number from 0 up"
    elif name == "lift":
        wrong, allowed = (column < 0) | np.isinf(column), "a finite number from 0 up"
    else:
        return column
    if wrong.any():
        rule = wrong.argmax()
        raise origin.error(int(rule), f"The {LABELS[name]} is {column[rule]:.15g}, but must be {allowed}.")
    return np.minimum(column, 1) if name in SHARES else column


def _refuse_excess(part: str, whole: str, columns: Mapping[str, Scores], above: Any, origin: Origin) -> None:
    if above.any():
        rule = int(above.argmax())
        found = f"The {LABELS[part]} ({columns[part][rule]:.15g}) is above the {LABELS[whole]}"
        raise origin.error(rule, f"{found} ({columns[whole][rule]:.15g}), which cannot be.")
