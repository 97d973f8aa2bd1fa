"""Cells as numbers, with a decimal point or a decimal comma."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulekit.base.errors import InputError
from rulekit.data.files import Source
from rulekit.data.texts import Texts, matching, numpy_of, take
from rulekit.model.arrays import Mask

_SPACES = " '’\u00a0\u202f"
_PLACEHOLDER = r"|\?+|-+|–|\.|n/?a|n\.a\.|nan|null|\\N|none|nil|missing|unknown|-?inf(inity)?|#[a-z/0]+[!?]?"


def _form(point: str, other: str) -> str:
    # No leading zeros: 007 is a code.
    whole = rf"0|[1-9]\d*|[1-9]\d{{0,2}}([{other}{_SPACES}]\d{{3}})+"
    return rf"[-+−]?(({whole})([{point}]\d*)?|[{point}]\d+)(e[-+]?\d\d?)?"


_WITH_POINT, _WITH_COMMA = _form(".", ","), _form(",", ".")


def numeric(texts: Texts) -> Mask:
    """Which texts are numbers in some spelling."""
    return matching(texts, f"{_WITH_POINT}|{_WITH_COMMA}")


def placeholders(texts: Texts) -> Mask:
    """Which texts stand where a number is not known: empty, `?`, `NA`, `#DIV/0!` and the like."""
    return matching(texts, _PLACEHOLDER)


def numbers_in(texts: Texts, separator: str | None, source: Source, column: str) -> NDArray[np.float64]:
    """The distinct cells of one column as numbers, NaN for any that is none.

    The column's other cells decide what `1,234` is, else the file's separator does.
    """
    with_point, with_comma = matching(texts, _WITH_POINT), matching(texts, _WITH_COMMA)
    comma_is_decimal = bool(with_comma.sum() > with_point.sum())
    if (with_point == with_comma).all():
        doubtful = {",": None, ";": r".*\..*"}.get(separator or "", ".*,.*")
        if doubtful and len(found := np.flatnonzero(with_point & matching(texts, doubtful))):
            cause = f'"{texts[int(found[0])]}" in column "{column}" may have decimals or mark thousands.'
            raise InputError(source, f"{cause} Save it without thousands marks, or with another number of decimals.")
        comma_is_decimal = separator == ";"
    valid = np.flatnonzero(with_comma if comma_is_decimal else with_point)
    digits = take(texts, valid)
    if not matching(digits, r"[-\de]*" if comma_is_decimal else r"[-\d.e]*").all():
        digits = pc.replace_substring_regex(digits, f"^[+]|[{'.' if comma_is_decimal else ','}{_SPACES}]", "")
        digits = pc.replace_substring(pc.replace_substring(digits, ",", "."), "−", "-")
    numbers = np.full(len(texts), np.nan)
    numbers[valid] = numpy_of(digits.cast(pa.float64()), np.float64)
    return numbers
