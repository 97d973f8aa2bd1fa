"""Rules whose cells have types: Parquet, JSON and objects in memory."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from rulekit.api import InputError
from rulekit.api.reading import read_bytes, read_json
from rulekit_sources.imports.columns import read_columns, side_columns
from rulekit_sources.imports.listing import Listing, Origin

_BATCH_ROWS = 1 << 18
_ANY_VALUES, _VALUES_A_BYTE = 1 << 24, 200
_SIDES = ("antecedent", "consequent")
_RULE_ATTRIBUTES = ("rhs", "count_full", "count_lhs", "count_rhs", "num_transactions")
_RECORD_LINES = re.compile(r'\s*\[?\s*\{"[^\n]*\},?[ \t]*\n\s*\{"[^\n]*\}')
_END_OF_RECORD = re.compile(r"\}(?=[ \t]*\n\s*\{)")


def read_parquet(path: Path) -> Iterator[Listing]:
    from pyarrow.parquet import ParquetFile

    content, first = read_bytes(path), 0
    try:
        file = ParquetFile(pa.BufferReader(content))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
        if values > max(_ANY_VALUES, _VALUES_A_BYTE * len(content)):
            raise InputError(path, f"It unpacks to over {_VALUES_A_BYTE} values a byte, the limit.")
        for batch in file.iter_batches(_BATCH_ROWS) if values else [pa.RecordBatch.from_pylist([], file.schema_arrow)]:
            batch.validate(full=True)
            yield read_columns(batch.schema.names, batch.column, _by_row(str(path), first))
            first += len(batch)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(path, f"The Parquet file is damaged or cut short ({error}).") from error


def has_record_lines(head: str) -> bool:
    """Whether the JSON has one object a line, in an array as rulekit writes it or bare as Spark does."""
    return bool(_RECORD_LINES.match(head))


def read_record_lines(texts: Iterable[str], source: str) -> Iterator[Listing]:
    """`texts` are the file in pieces of whole lines."""
    line, first, is_open = 0, 0, False
    for text in texts:
        body = text.rstrip()
        if not line and body.lstrip().startswith("["):
            body, is_open = body.replace("[", " ", 1), True
        if is_open and body.endswith("]"):
            body, is_open = body[:-1].rstrip(), False
        body = body.removesuffix(",") if is_open else _END_OF_RECORD.sub("},", body)
        try:
            records = read_json(f"[{body}]", source)
        except InputError as error:
            raise InputError(source, error.cause, line + int(error.place or 1)) from error
        line += text.count("\n")
        if records:
            yield _read_records(records, _by_row(source, first))
            first += len(records)
    if is_open:
        raise InputError(source, "The file ends before its JSON array does.", line)


def read_json_document(text: str, source: str) -> Listing:
    """An array of objects, or any of pandas' orientations."""
    document = read_json(text, source)
    if isinstance(document, dict) and isinstance(rows := document.get("data", document.get("rules")), list):
        if isinstance(names := document.get("columns"), list) and all(isinstance(row, list) for row in rows):
            rows = [dict(zip(map(str, names), row, strict=False)) for row in rows]
        document = rows if all(isinstance(row, dict) for row in rows) else document
    return read_object(_json_object(document) if isinstance(document, dict) else document, source)


def _json_object(document: dict[str, Any]) -> Any:
    """Index → row, column → index → value, column → values, or a file of lines that has only one."""
    values = list(document.values())
    nested = all(isinstance(value, dict) for value in values)
    if not side_columns(list(document)):
        return values if nested and values else [document]
    if nested:
        index = list(dict.fromkeys(key for column in values for key in column))
        return {name: list(map(column.get, index)) for name, column in document.items()}
    is_table = all(isinstance(value, list) for value in values)
    is_table = is_table and (len(values) > 2 or any(isinstance(cell, list) for value in values for cell in value))
    return document if is_table else [document]


def read_object(rules: Any, source: str) -> Listing:
    """A DataFrame, an Arrow table, columns in a dict, or a list of dicts, pairs or efficient-apriori's rules."""
    if hasattr(rules, "iloc") and hasattr(rules, "columns"):
        origin = Origin(source, lambda row: f"row {rules.index[row]}")
        return read_columns([str(name) for name in rules.columns], lambda at: _cells(rules.iloc[:, at]), origin)
    if hasattr(rules, "__arrow_c_stream__") and hasattr(rules, "schema"):
        table = pa.table(rules)
        return read_columns(table.column_names, lambda at: table.column(at).combine_chunks(), _by_row(source))
    if isinstance(rules, list | tuple):
        return _read_records(rules, _by_row(source))
    if isinstance(rules, Mapping) and all(isinstance(column, list) for column in rules.values()):
        if len({len(column) for column in rules.values()}) > 1:
            raise InputError(source, "Its columns differ in length.")
        return read_columns([str(name) for name in rules], list(rules.values()).__getitem__, _by_row(source))
    raise InputError(source, f"Expected a table or a list of rules, not {type(rules).__name__}.")


def _read_records(rules: Iterable[Any], origin: Origin) -> Listing:
    records = [rule if isinstance(rule, dict) else _record(rule, row, origin) for row, rule in enumerate(rules)]
    names = list(dict.fromkeys([*records[0], *sorted(set().union(*records), key=str)]) if records else _SIDES)
    return read_columns(list(map(str, names)), lambda at: [record.get(names[at]) for record in records], origin)


def _record(rule: Any, row: int, origin: Origin) -> dict[str, Any]:
    if hasattr(rule, "lhs"):  # efficient-apriori leaves a count that it was not given at 0
        return {"lhs": rule.lhs, **{name: getattr(rule, name, None) or None for name in _RULE_ATTRIBUTES}}
    if isinstance(rule, list | tuple) and len(rule) == 2:
        return dict(zip(_SIDES, rule, strict=True))
    raise origin.error(row, "Expected a rule with an antecedent and a consequent.")


def _cells(column: Any) -> Any:
    if column.dtype == np.float64:
        return column.to_numpy()
    if column.dtype == np.float32:
        return pa.array(column)
    return [None if missing else cell for cell, missing in zip(column.tolist(), column.isna().tolist(), strict=True)]


def _by_row(source: str, first: int = 0) -> Origin:
    return Origin(source, lambda row: f"row {first + row + 1}")
