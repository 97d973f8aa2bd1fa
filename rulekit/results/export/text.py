"""CSV and JSON."""

import re
from collections.abc import Mapping
from typing import TextIO

from rulekit.results.columns import Column
from rulekit.results.export.rows import Dialect, RowWriter
from rulekit.results.plain_rows import inert, strict_json

_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def _doubled_quotes(text: str) -> str:
    return text.replace('"', '""')


def _csv_cell(text: str) -> str:
    return f'"{_doubled_quotes(text)}"' if _NEEDS_QUOTES.search(text) else text


_CSV = Dialect(
    text=lambda text: _csv_cell(inert(text)),
    in_side=_doubled_quotes,
    side=('"', '"'),
    id=("", ""),
    undefined="",
    infinities=("Infinity", "-Infinity"),
)
_JSON = Dialect(
    text=strict_json,
    in_side=str,
    side=("", ""),
    id=('"', '"'),
    undefined="null",
    infinities=('"Infinity"', '"-Infinity"'),
)


def write_csv(columns: Mapping[str, Column], stream: TextIO) -> None:
    writer = RowWriter(columns, _CSV)
    stream.write(",".join(map(_csv_cell, columns)) + "\n")
    for batch in writer.batches(["", *[","] * (len(columns) - 1)], "\n"):
        stream.write(batch.decode())


def write_json(columns: Mapping[str, Column], stream: TextIO) -> None:
    writer, between_rows = RowWriter(columns, _JSON), ",\n "
    first, *others = (f"{strict_json(name)}: " for name in columns)
    stream.write("[")
    for number, batch in enumerate(writer.batches([between_rows + "{" + first, *(", " + key for key in others)], "}")):
        stream.write(batch.decode() if number else batch.decode().removeprefix(between_rows))
    stream.write("]\n")
