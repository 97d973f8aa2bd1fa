"""Columns in Arrow. They are built from buffers, because `pyarrow.array` imports pandas."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulekit.model.arrays import Index, Mask, Ragged
from rulekit.model.frames import id_texts
from rulekit.results.columns import Column, Numbers, RuleIds, Sides

_EXPONENT_FROM = 1e10
"""From here on Arrow writes a float with an exponent."""


def array_of(values: NDArray[Any], known: Mask | None = None) -> pa.Array:
    """Numbers or booleans; null where not `known`."""
    validity = None if known is None or known.all() else _bits(known)
    content = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, content])


def _bits(flags: Mask) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


class ArrowStrings:
    """`Strings` for many rows. Arrow releases the GIL, so batches run on all cores."""

    def of(self, texts: Sequence[str]) -> pa.Array:
        encoded = [text.encode() for text in texts]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
        return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)

    def numbers(self, values: NDArray[Any]) -> pa.Array:
        if values.dtype.kind != "f":
            return array_of(values).cast(pa.large_string())
        # Scores repeat, and finding a float's digits costs far more than looking it up.
        coded = pc.dictionary_encode(array_of(values))
        distinct = np.from_dlpack(coded.dictionary)
        whole = (distinct == np.trunc(distinct)) & (np.abs(distinct) < _EXPONENT_FROM)
        endings = self.take(self.of(["", ".0"]), whole.astype(np.int8))
        return self.concatenate([coded.dictionary.cast(pa.large_string()), endings]).take(coded.indices)

    def ids(self, ids: NDArray[np.uint64]) -> pa.Array:
        return id_texts(ids)

    def take(self, column: pa.Array, rows: Index) -> pa.Array:
        return column.take(array_of(rows))

    def replace(self, column: pa.Array, rows: Mask, text: str) -> pa.Array:
        return pc.if_else(array_of(rows), self._scalar(text), column)

    def lists(self, column: pa.Array, rows: Ragged, separator: str) -> pa.Array:
        lists = pa.LargeListArray.from_arrays(array_of(rows.offsets), self.take(column, rows.codes))
        return pc.binary_join(lists, self._scalar(separator))

    def concatenate(self, parts: Sequence[pa.Array | str]) -> pa.Array:
        given = [self._scalar(part) if isinstance(part, str) else part for part in parts if len(part)]
        return pc.binary_join_element_wise(*given, self._scalar(""))

    def encoded(self, column: pa.Array) -> bytes:
        _, offsets, content = column.buffers()
        return content[: int(np.frombuffer(offsets, np.int64)[len(column)])].to_pybytes()

    def _scalar(self, text: str) -> pa.Scalar:
        return self.of([text])[0]


def arrow_reader(column: Column) -> Callable[[slice], pa.Array]:
    """A function that gives some of the column's rows in their Arrow type."""
    if isinstance(column, Numbers):
        return lambda rows: _typed(column.at(rows), column.kind)
    if isinstance(column, RuleIds):
        return lambda rows: id_texts(column.ids[rows]).cast(pa.string())
    texts = ArrowStrings().of(column.texts).cast(pa.string())
    if isinstance(column, Sides):
        return lambda rows: _lists(texts, column.at(rows))
    return lambda rows: texts.take(array_of(column.codes[rows], column.codes[rows] < len(texts)))


def _typed(values: NDArray[Any], kind: type[np.generic]) -> pa.Array:
    known = ~np.isnan(values)
    return array_of(np.where(known, values, 0).astype(kind), known)


def _lists(texts: pa.Array, rows: Ragged) -> pa.Array:
    return pa.ListArray.from_arrays(array_of(rows.offsets.astype(np.int32)), texts.take(array_of(rows.codes)))
