"""Parquet files, in batches."""

import json
import os
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from rulekit.base.errors import InputError
from rulekit.data.files import Source, read_bytes
from rulekit.data.grid import Grid, filled_rows
from rulekit.data.texts import encoded_as_text, merged, texts_of
from rulekit.model.arrays import Ragged

_BATCH_CELLS = 1 << 24
_BATCH_ROWS = 1 << 19


def parquet_batches(path: Source) -> Iterator[pa.RecordBatch]:
    """The rows, without pandas' unnamed index. A file without rows gives one empty batch."""
    try:
        with open(path, "rb") as stream:
            is_plain = stream.read(4) == b"PAR1"
        with ParquetFile(pa.OSFile(os.fspath(path)) if is_plain else pa.BufferReader(read_bytes(path))) as file:
            schema = file.schema_arrow
            wanted = [at for at, name in enumerate(schema.names) if not name.startswith("__index_level_")]
            rows = min(_BATCH_ROWS, _BATCH_CELLS // (len(wanted) + 1) + 1)
            if file.metadata.num_rows == 0:
                yield pa.RecordBatch.from_pylist([], schema).select(wanted)
            for batch in file.iter_batches(rows):
                batch.validate(full=True)  # else damaged text fails later, far from its file
                yield batch.select(wanted)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(path, f"The Parquet file is damaged or cut short ({error}).") from error


def parquet_grids(path: Source) -> Iterator[Grid]:
    """The column names as row 0, then the rows. A cell that holds a list is written as a JSON array."""
    first = 1
    for batch in parquet_batches(path):
        width = batch.num_columns
        if first == 1:
            names, (codes,) = merged([texts_of([name.strip() for name in batch.schema.names])])
            yield Grid(path, names, Ragged(np.array([0, width]), codes), np.zeros(1, np.int64))
        columns = [encoded_as_text(_flat(column)) for column in batch.columns]
        dictionary, recodes = merged([texts for texts, _ in columns])
        codes = np.array([recode[codes] for recode, (_, codes) in zip(recodes, columns, strict=True)]).T.ravel()
        cells = Ragged(np.arange(len(batch) + 1) * width, codes)
        yield filled_rows(Grid(path, dictionary, cells, np.arange(len(batch)) + first))
        first += len(batch)


def _flat(column: pa.Array) -> pa.Array:
    if not pa.types.is_nested(column.type):
        return column
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    return texts_of(["" if cell is None else encode(cell) for cell in column.to_pylist()])
