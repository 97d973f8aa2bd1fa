"""Columns of numbers into and out of the large tables, in batches of bounded size."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import DTypeLike, NDArray

from rulekit.base.notices import Advance
from rulekit.base.threads import in_threads, spans
from rulekit.model.arrays import Index
from rulekit.store.database import Batch
from rulekit.store.tables import KEY_STRIDE
from rulekit.store.transactions import Transaction

_BATCH_ROWS = 1 << 14
_KEYS_A_STATEMENT = 900


def owned_by(table: sa.Table, owner: int, start: int = 0, stop: int = KEY_STRIDE) -> sa.ColumnElement[bool]:
    """The condition for an owner's rows at the positions from `start` up to `stop`."""
    return table.c.key.between(owner * KEY_STRIDE + start, owner * KEY_STRIDE + stop - 1)


def write_rows(
    transaction: Transaction,
    table: sa.Table,
    owner: int,
    count: int,
    batch_at: Callable[[slice], Batch],
    advance: Advance = lambda _: None,
) -> None:
    """Insert all the rows of a new owner. Other threads gather the next batches meanwhile."""

    def prepared(span: tuple[int, int]) -> Batch:
        return {name: _compact(column) for name, column in batch_at(slice(*span)).items()}

    append, pieces = transaction.database.appender(table), spans(count, _BATCH_ROWS)
    for (start, stop), batch in zip(pieces, in_threads(prepared, pieces), strict=True):
        append(transaction.connection, owner * KEY_STRIDE + start, batch)
        advance(stop - start)


def _compact(column: NDArray[Any]) -> NDArray[Any]:
    """Small whole numbers are quicker to hand over as integers."""
    if column.dtype.kind == "f" and np.all((np.abs(column) < 2**31) & (column == np.floor(column))):
        return column.astype(np.int32)
    return column


def read_rows(
    transaction: Transaction,
    table: sa.Table,
    owner: int,
    positions: int | Index,
    columns: Mapping[str, DTypeLike],
    advance: Advance = lambda _: None,
) -> dict[str, NDArray[Any]]:
    """An owner's rows by column, NULL as NaN. `positions` is how many rows it has, or rising positions among them."""
    count = positions if isinstance(positions, int) else len(positions)
    arrays = {name: np.empty(count, dtype) for name, dtype in columns.items()}
    done = 0
    for rows in fetch(transaction, table, list(columns), _conditions(table, owner, positions)):
        try:
            batch = np.array(rows, list(columns.items()))
        except (TypeError, ValueError, OverflowError):
            raise transaction.damaged(f"{table.name} holds a value of the wrong kind") from None
        for name, array in arrays.items():
            array[done : done + len(batch)] = batch[name]
        done += len(batch)
        advance(len(batch))
    if done != count:
        raise transaction.damaged(f"rows are missing from {table.name}")
    return arrays


def _conditions(table: sa.Table, owner: int, positions: int | Index) -> Iterator[sa.ColumnElement[bool]]:
    if isinstance(positions, int):
        return (owned_by(table, owner, *span) for span in spans(positions, _BATCH_ROWS))
    keys = positions.astype(np.int64) + owner * KEY_STRIDE
    return (table.c.key.in_(keys[start:stop].tolist()) for start, stop in spans(len(keys), _KEYS_A_STATEMENT))


def fetch(
    transaction: Transaction, table: sa.Table, columns: Sequence[str], conditions: Iterator[sa.ColumnElement[bool]]
) -> Iterator[list[tuple[Any, ...]]]:
    """For each condition its rows in key order, as the driver's own tuples: wrapping them would double the time."""
    select = sa.select(*(table.c[name] for name in columns)).order_by(table.c.key)
    for condition in conditions:
        with closing(transaction.execute(select.where(condition))) as result:
            yield result.cursor.fetchall()  # type: ignore[misc]
