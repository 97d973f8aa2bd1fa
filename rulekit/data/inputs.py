"""Whatever was given as data, as pieces of rows."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from rulekit.base.digests import files_in
from rulekit.base.errors import InputError, UsageError
from rulekit.base.notices import Advance
from rulekit.base.spec import DataOptions
from rulekit.data.files import Source, suffix_of
from rulekit.data.formats import open_grids
from rulekit.data.grid import Grid
from rulekit.data.lists import list_grids
from rulekit.data.tables import Table
from rulekit.data.typed import frame_tables, typed_tables

_OTHER_FORMATS = re.compile(
    r"<\?xml|<!doctype|<html|@prefix |@relation|format-version:|\{\s*\"|\[\s*[\[{\"']|[\[{]$", re.I
)
_OTHER_SUFFIXES = (".json", ".jsonl", ".xml", ".html", ".owl", ".rdf", ".ttl", ".obo", ".yaml", ".yml", ".arff", ".pdf")
_FORMATS = "Data is read from delimited text, Excel and Parquet files."


class Input(NamedTuple):
    source: Source
    pieces: Iterator[Grid] | Iterator[Table]
    is_list: bool = False
    """Baskets in memory: its rows are all data, and there is nothing to recognise."""


def expanded(data: Sequence[Any]) -> list[Any]:
    """With each folder's files in its place."""
    inputs: list[Any] = []
    for given in data:
        found = files_in(given) if isinstance(given, Path) else [given]
        if not found:
            raise InputError(given, "The folder holds no files.")
        inputs += found
    return inputs


def open_input(given: Any, options: DataOptions, named: Sequence[str], advance: Advance) -> Input:
    """`named` are the columns that the options mention."""
    if isinstance(given, Path):
        return _file(given, options, advance)
    if getattr(given, "ndim", 0) == 2 and hasattr(given, "dtype") and options.layout != "basket":
        import pandas as pd

        frames: Any = pd.DataFrame
        given = frames.sparse.from_spmatrix(given) if hasattr(given, "tocsc") else frames(given)
    if hasattr(given, "iloc") and given.ndim == 2:
        return _renamed("DataFrame", frame_tables(given, "DataFrame", options.missing, named), options)
    if hasattr(given, "columns") and hasattr(given, "__arrow_c_stream__"):
        return _batches("DataFrame", iter(pa.RecordBatchReader.from_stream(given)), options)
    if not isinstance(given, Iterable) or isinstance(given, Mapping | bytes):
        raise UsageError(f"Data must be a path, a DataFrame or a list of baskets, not {type(given).__name__}.")
    return Input("baskets", list_grids(given, "baskets"), is_list=True)


def open_query(options: DataOptions) -> Input:
    from rulekit.data.queries import query_tables
    from rulekit.data.urls import without_password

    if not options.data_url or not options.query:
        raise UsageError("--data-url and --query go together.")
    tables = query_tables(options.data_url, options.query, options.missing)
    return _renamed(without_password(options.data_url), tables, options)


def _file(path: Path, options: DataOptions, advance: Advance) -> Input:
    if suffix_of(path) in _OTHER_SUFFIXES and path.exists():
        raise InputError(path, f"A {suffix_of(path)} file is not data. {_FORMATS}")
    grids = open_grids(path, options.separator, options.sheet, is_data=True, advance=advance)
    if grids is not None:
        return Input(path, _refusing_other_formats(grids, options))
    from rulekit.data.parquet import parquet_batches

    return _batches(path, parquet_batches(path), options)


def _refusing_other_formats(grids: Iterator[Grid], options: DataOptions) -> Iterator[Grid]:
    for number, grid in enumerate(grids):
        if number == 0:
            _check_top(grid, options)
        yield grid


def _check_top(grid: Grid, options: DataOptions) -> None:
    cells = grid.row(0)
    start = " ".join(cells)
    if _OTHER_FORMATS.match(start):
        raise grid.error(f'A file that starts with "{start:.20}" is not data. {_FORMATS}', 0)
    if re.fullmatch(r"\{[^{}]*\}", start) and "}" not in cells[0]:
        raise grid.error("The braces would become part of the items. Write a basket as: milk,bread", 0)
    if not (options.layout or options.item_column):
        grid.refuse_rules("data")


def _batches(source: Source, batches: Iterator[pa.RecordBatch], options: DataOptions) -> Input:
    first = next(batches, None)
    if first is None:
        return Input(source, iter(()))
    pieces = (batch.columns for batch in chain([first], batches))
    return _renamed(source, typed_tables(source, first.schema.names, pieces, options.missing), options)


def _renamed(source: Source, tables: Iterator[Table], options: DataOptions) -> Input:
    """`--columns` takes the place of the names that a table has."""

    def rename(table: Table) -> Table:
        if options.columns and len(options.columns) != len(table.names):
            raise UsageError(f"--columns names {len(options.columns)} columns, but {source} has {len(table.names)}.")
        return replace(table, names=list(options.columns)) if options.columns else table

    return Input(source, map(rename, filter(len, tables)))
