"""Parquet."""

from collections.abc import Mapping
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from rulekit.api import in_threads, progress, spans
from rulekit.api.arrow import arrow_reader
from rulekit.api.results import Column, row_count

_GROUP_ROWS = 1 << 17
_REPEATING = ["antecedent.list.element", "consequent.list.element", "count", "support", "distance", "du"]


def write_parquet(columns: Mapping[str, Column], stream: BinaryIO) -> None:
    readers, total = [arrow_reader(column) for column in columns.values()], row_count(columns)

    def group(span: tuple[int, int]) -> pa.RecordBatch:
        return pa.RecordBatch.from_arrays([read(slice(*span)) for read in readers], list(columns))

    with (
        pq.ParquetWriter(stream, group((0, 0)).schema, use_dictionary=_REPEATING) as writer,
        progress("Writing rules", total) as advance,
    ):
        for batch in in_threads(group, spans(total, _GROUP_ROWS)):
            writer.write_batch(batch)
            advance(len(batch))
