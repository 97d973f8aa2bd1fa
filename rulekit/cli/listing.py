"""Rows for the commands that list things."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from rulekit.base.errors import unknown

FORMATS = ("table", "csv", "json")


def print_rows(columns: Sequence[str], rows: Sequence[Mapping[str, Any]], format: str) -> None:
    """Print small results. Values are text, numbers, booleans, times, None, or lists and mappings of them."""
    from rulekit.results import plain_rows

    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    getattr(plain_rows, f"write_{format}")(columns, rows, sys.stdout)


def print_record(record: Mapping[str, Any], format: str) -> None:
    """Print one object: in JSON as an object, in a table as a line for each key."""
    from rulekit.results import plain_rows

    if format == "json":
        print(plain_rows.strict_json(record))
    elif format == "table":
        plain_rows.write_record(record, sys.stdout)
    else:
        print_rows(list(record), [record], format)
