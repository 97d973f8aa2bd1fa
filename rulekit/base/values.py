"""Option values, as typed on a command line, in a study file or in Python, to one checked form.

Each function raises `ValueError` with the words that follow the option's name.
"""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Real
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Support:
    """A minimum support: a whole number of records, or an exact share of them."""

    value: int | Fraction

    def count(self, records: int) -> int:
        """The fewest records, out of `records`, that pass."""
        return self.value if isinstance(self.value, int) else max(math.ceil(self.value * records), 1)


def text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Real):
        raise ValueError(f"takes text, not {value!r}")
    return str(value).strip()


def flag(value: Any) -> bool:
    spelt = str(value).lower()
    if spelt not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"takes true or false, not {value!r}")
    return spelt in ("true", "yes", "on")


def path(value: Any) -> Path:
    return Path(value if isinstance(value, os.PathLike) else text(value)).expanduser()


def location(value: Any) -> Any:
    """A file or stored name as a `Path`; an object that is already in memory as it is."""
    return path(value) if isinstance(value, str | os.PathLike | Real) else value


def data_inputs(value: Any) -> tuple[Any, ...]:
    """One or more files or DataFrames. A list of anything else is one input: a list of baskets."""
    if isinstance(value, list | tuple) and all(_is_whole_input(part) for part in value):
        return tuple(map(location, value))
    return (list(value) if isinstance(value, tuple) else location(value),)


def _is_whole_input(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) or hasattr(value, "columns") or hasattr(value, "baskets")


def several(convert: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    """For a repeatable option: one value or a list."""

    def convert_all(value: Any) -> tuple[Any, ...]:
        if isinstance(value, set | frozenset):
            value = sorted(value, key=str)
        return tuple(map(convert, value if isinstance(value, list | tuple) else [value]))

    return convert_all


def names(value: Any) -> tuple[str, ...]:
    """`a,b,c` or a list."""
    return tuple(map(text, value.split(",") if isinstance(value, str) else value))


def choice(*choices: str) -> Callable[[Any], str]:
    def choose(value: Any) -> str:
        if text(value).lower() not in choices:
            raise ValueError(f"takes one of {', '.join(choices)}, not {value!r}")
        return text(value).lower()

    return choose


def component(value: Any) -> Any:
    """`NAME[:k=v,…]`, or from Python a function or a descriptor."""
    return value if callable(value) or hasattr(value, "function") else text(value)


def whole(least: int) -> Callable[[Any], int]:
    def convert(value: Any) -> int:
        number = _exact(value)
        if number is None or number.denominator != 1 or not least <= number < 2**63:
            raise ValueError(f"takes a whole number of at least {least}, not {value!r}")
        return int(number)

    return convert


def share(value: Any) -> Fraction:
    """`0.28`, `28%` or `7/25`, exactly."""
    number = _exact(value)
    if number is None or not 0 <= number <= 1:
        raise ValueError(f"takes a fraction from 0 to 1 or a percentage, not {value!r}")
    return number


def proper_share(value: Any) -> Fraction:
    if share(value) in (0, 1):
        raise ValueError(f"takes a share above 0 and below 1, not {value!r}")
    return share(value)


def support(value: Any) -> Support:
    if isinstance(value, Support):
        return value
    number = _exact(value)
    is_count = isinstance(value, Integral) or (isinstance(value, str) and value.strip().isdecimal())
    if number is None or number <= 0 or (number > 1 and not is_count):
        raise ValueError(f"takes a fraction (0.01), a percentage (1%) or a whole count (10) above zero, not {value!r}")
    return Support(int(number) if is_count else number)


def positive(value: Any) -> float:
    number = _exact(value)
    if number is None or number <= 0:
        raise ValueError(f"takes a positive, finite number, not {value!r}")
    return float(number)


def bin_rule(value: Any) -> str:
    """`30,50`, `q4` or `none`; from Python also a list of cuts."""
    if value is None:
        return "none"
    return ",".join(map(text, value)) if isinstance(value, list | tuple) else text(value)


def assignments(convert: Callable[[Any], Any], default: Any = None) -> Callable[[Any], dict[str, Any]]:
    """For `NAME=VALUE` options: one, a list of them, or a mapping. The name may itself hold `=`."""

    def split(entry: str) -> tuple[str, Any]:
        name, equals, value = entry.rpartition("=")
        if not equals and default is None:
            raise ValueError(f"takes NAME=VALUE, not {entry!r}")
        return (name, value) if equals else (entry, default)

    def convert_all(value: Any) -> dict[str, Any]:
        pairs = value.items() if isinstance(value, Mapping) else map(split, several(text)(value))
        return {text(name): convert(given) for name, given in pairs}

    return convert_all


def path_or_mapping(value: Any) -> Any:
    return dict(value) if isinstance(value, Mapping) else path(value)


def spelling(value: Any) -> Any:
    """A checked value as JSON that converts back to the same value. Objects in memory are only named."""
    if isinstance(value, Support):
        return spelling(value.value)
    if isinstance(value, Fraction):
        return float(value) if _exact(float(value)) == value else str(value)
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, tuple):
        return [spelling(part) for part in value]
    if isinstance(value, dict):
        return {str(key): spelling(tuple(part) if isinstance(part, list) else part) for key, part in value.items()}
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "function"):
        return f"<{value.name}>"
    return f"<{getattr(value, '__name__', type(value).__name__)}>"


def _exact(value: Any) -> Fraction | None:
    """The number that was meant: 0.07 is 7/100, and the double nearest to 5/6 is 5/6."""
    spelt = str(value).strip()
    digits = spelt.removesuffix("%").strip()
    try:
        if "/" not in digits and not 1e-300 < abs(float(digits)) < 1e300:
            return Fraction(0) if float(digits) == 0 else None
        written = Fraction(digits) / (100 if spelt.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        return None
    simple = written.limit_denominator(10**9)
    return simple if float(simple) == float(written) else written
