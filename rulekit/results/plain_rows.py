"""Small results, such as the list of runs, as a table, CSV or JSON."""

import csv
import json
import math
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, TextIO

from rulekit.results.layout import TextColumn, figure, row_lines, squeeze, table_lines, terminal_width, total_width

Row = Mapping[str, Any]

_UNPRINTABLE = re.compile("[\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def strict_json(value: Any) -> str:
    """An undefined number is `null`, an infinite one `"Infinity"` or `"-Infinity"`, a time is in ISO 8601."""
    text = json.dumps(plain(value), ensure_ascii=False, allow_nan=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def inert(text: str) -> str:
    """For a CSV cell: with a leading apostrophe where a spreadsheet would run the text as a formula."""
    return "'" + text if text.startswith(_FORMULA_STARTS) else text


def readable(value: Any) -> str:
    """A value for people."""
    value = _native(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}" if abs(value) >= 10_000 else str(value)
    if isinstance(value, float):
        return figure(value, 4)
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M}"
    if isinstance(value, Mapping):
        return ", ".join(f"{key}={readable(part)}" for key, part in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(readable, value))
    return "" if value is None else str(value)


def write_json(columns: Sequence[str], rows: Sequence[Row], stream: TextIO) -> None:
    objects = (strict_json({name: row.get(name) for name in columns}) for row in rows)
    stream.write("[" + ",\n ".join(objects) + "]\n")


def write_csv(columns: Sequence[str], rows: Sequence[Row], stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_csv_cell(row.get(name)) for name in columns] for row in rows)


def write_table(columns: Sequence[str], rows: Sequence[Row], stream: TextIO) -> None:
    """Text is wrapped to fit the terminal. Where even that is too wide, each row becomes a record."""
    width = terminal_width(stream)
    laid_out = [_text_column(name, [row.get(name) for row in rows]) for name in columns]
    squeeze(laid_out, width)
    if total_width(laid_out) <= width or not rows:
        stream.writelines(line + "\n" for line in table_lines(laid_out))
        return
    for number, row in enumerate(rows):
        stream.write("\n" if number else "")
        write_record({name: row[name] for name in columns if readable(row.get(name))}, stream)


def write_record(record: Row, stream: TextIO) -> None:
    """A line for each key."""
    columns = [TextColumn("", list(record)), TextColumn("", [readable(value) for value in record.values()])]
    squeeze(columns, terminal_width(stream))
    for cells in zip(*(column.cells for column in columns), strict=True):
        stream.writelines(line + "\n" for line in row_lines(columns, cells))


def _text_column(name: str, values: Sequence[Any]) -> TextColumn:
    given = [_native(value) for value in values if value is not None]
    numeric = bool(given) and all(type(value) in (int, float) for value in given)
    return TextColumn(name, [readable(value) for value in values], numeric)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        return inert(value)
    value = plain(value)
    return strict_json(value) if isinstance(value, bool | list | dict) else value


def _native(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def plain(value: Any) -> Any:
    """With only what strict JSON holds."""
    value = _native(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if isinstance(value, Mapping):
        return {str(key): plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    if isinstance(value, date):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int | float) else str(value)
