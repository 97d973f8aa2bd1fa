"""Tables whose columns have types: DataFrames, Parquet and the results of queries."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulekit.base.errors import InputError
from rulekit.base.threads import spans
from rulekit.data.files import Source
from rulekit.data.lists import arrow_values, is_basket, list_cells
from rulekit.data.tables import Column, Table, answers, column_names, without_missing, yes_or_no
from rulekit.data.texts import Texts, arrow_of, encoded_as_text, merged, numpy_of, spelt, texts_of, trimmed
from rulekit.model.arrays import Index, Mask, Ragged, offsets_of

_PIECE_ROWS = 1 << 19


@dataclass(frozen=True, eq=False)
class TypedTable(Table):
    """A column becomes text only when it is asked for, and yes/no columns never do."""

    arrays: Sequence[Any]
    """Each column as an Arrow, NumPy or pandas array."""
    rows: Index
    """The positions in `arrays` of this table's rows."""
    first: int
    """The number, for messages, of the row at position 0."""
    missing: Sequence[str]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Index) -> "TypedTable":
        return replace(self, rows=self.rows[rows])

    def place(self, row: int) -> str:
        return f"row {self.first + self.rows[row]}"

    def column(self, column: int) -> Column:
        array = self._array(column)
        if self.holds_lists(column):
            name = self.names[column]
            raise InputError(self.source, f'Column "{name}" holds lists: name it with --item-column, or --drop it.')
        if hasattr(array, "categories"):
            texts, recode = trimmed(texts_of(["", *map(spelt, array.categories)]))
            codes = recode[array.codes.astype(np.int32) + 1]
        else:
            values = array if isinstance(array, pa.Array) else arrow_values(_plain(array))
            if pa.types.is_nested(values.type):
                raise InputError(self.source, f'Column "{self.names[column]}" holds nested values: --drop it.')
            texts, codes = encoded_as_text(values)
        return Column.of(texts, without_missing(texts, codes, self.missing))

    def holds_lists(self, column: int) -> bool:
        array = self.arrays[column]
        if isinstance(array, pa.Array):
            return hasattr(array, "value_lengths") and not pa.types.is_map(array.type)
        return array.dtype == object and any(map(is_basket, array[:100]))

    def lists(self, column: int) -> tuple[Texts, Ragged] | None:
        if not self.holds_lists(column):
            return None
        array = self._array(column)
        if isinstance(array, pa.Array):
            texts, codes = encoded_as_text(array.flatten())
            cells = Ragged(offsets_of(_as_numbers(array.value_lengths(), np.int64)), codes)
        else:
            texts, cells = list_cells(array.tolist(), self.source, self.first)
        return texts, Ragged(cells.offsets, without_missing(texts, cells.codes, self.missing))

    def cells(self, without: Sequence[int] = ()) -> tuple[Texts, Ragged]:
        columns = [self.column(column) for column in range(len(self.names)) if column not in without]
        texts, recodes = merged([column.texts for column in columns])
        codes = np.array([recode[column.codes] for recode, column in zip(recodes, columns, strict=True)])
        return texts, Ragged(np.arange(len(self) + 1) * len(columns), codes.T.ravel())

    def yes_no_columns(self) -> Mask:
        def is_yes_no(column: int) -> bool:
            if getattr(self.arrays[column], "dtype", None) == np.bool_:
                return True
            if found := self._nonzero(column):
                return bool((found[1] == 1).all())
            return not self.holds_lists(column) and bool(yes_or_no(self.column(column).texts).all())

        return np.array(list(map(is_yes_no, range(len(self.names)))), bool)

    def marks(self, columns: Sequence[int]) -> Ragged:
        rows = [self._yes_rows(column) for column in columns]
        positions = np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, rows)))
        marks = Ragged.grouped(np.concatenate(rows), positions, len(self.arrays[0]))
        return marks if len(marks) == len(self) else marks.take(self.rows)

    def _array(self, column: int) -> Any:
        array = self.arrays[column]
        if len(array) == len(self):
            return array
        return array.take(arrow_of(self.rows) if isinstance(array, pa.Array) else self.rows)

    def _yes_rows(self, column: int) -> Index:
        """Positions in `arrays`."""
        if (found := self._nonzero(column)) and (found[1] > 0).all():
            return found[0]
        cells = self.column(column)
        answer = answers(cells.texts)
        if (answer < 0).any():
            row, text = cells.first(answer < 0)
            raise self.not_yes_or_no(text, column, row)
        return self.rows[answer[cells.codes] > 0]

    def _nonzero(self, column: int) -> tuple[Index, NDArray[Any]] | None:
        """The positions and values of a numeric column's cells that are neither zero nor missing."""
        array, places = self.arrays[column], None
        if isinstance(array, pa.Array):
            if pa.types.is_boolean(array.type):
                array = _as_numbers(array, np.uint8).view(bool)
            elif pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
                array = _as_numbers(array, np.float32)
        elif hasattr(array, "sp_index") and spelt(array.fill_value) in ("", "0", "False"):
            array, places = array.sp_values, array.sp_index.to_int_index().indices
        if not isinstance(array, np.ndarray) or array.dtype.kind not in "biuf" or self.missing:
            return None
        found = np.flatnonzero(array if array.dtype == bool else (array > 0) | (array < 0))
        return found if places is None else places[found], array[found]


def _as_numbers(array: pa.Array, dtype: type[np.generic]) -> NDArray[Any]:
    """With 0 where the array is null."""
    array = array.cast(pa.from_numpy_dtype(dtype), safe=False)
    return numpy_of(pc.coalesce(array, arrow_of(np.zeros(1, dtype))[0]) if array.null_count else array, dtype)


def _plain(array: Any) -> Any:
    """Arrow knows pandas' strings and nullable numbers. Its periods and intervals it would turn into codes."""
    known = hasattr(array, "__arrow_array__") and (array.dtype.kind in "biuf" or array.dtype.type is str)
    return array if known else np.asarray(array)


def typed_tables(
    source: Source, names: Iterable[Any], pieces: Iterable[Sequence[Any]], missing: Sequence[str]
) -> Iterator[TypedTable]:
    """A table for each piece, which is a list of columns."""
    spelt_names, first = column_names([spelt(name).strip() for name in names]), 1
    if not spelt_names:
        raise InputError(source, "It has no columns.")
    for arrays in pieces:
        yield TypedTable(source, spelt_names, None, arrays, np.arange(len(arrays[0])), first, missing)
        first += len(arrays[0])


def frame_tables(frame: Any, source: Source, missing: Sequence[str], wanted: Collection[str]) -> Iterator[TypedTable]:
    """A pandas DataFrame, in pieces unless it is sparse. Levels of its index count as columns if they are `wanted`."""
    if levels := [name for name in frame.index.names if name in wanted and name not in frame.columns]:
        frame = frame.reset_index(levels)
    arrays = [each.to_numpy() if isinstance(each.dtype, np.dtype) else each.array for _, each in frame.items()]
    names = [name[-1] if isinstance(name, tuple) and frame.columns.levshape[0] == 1 else name for name in frame.columns]
    if any(hasattr(array, "sp_index") for array in arrays):
        return typed_tables(source, names, [arrays], missing)
    pieces = ([array[start:stop] for array in arrays] for start, stop in spans(len(frame), _PIECE_ROWS))
    return typed_tables(source, names, pieces, missing)
