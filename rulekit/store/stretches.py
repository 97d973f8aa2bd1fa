"""A run's order and its distances.

One row stands for a stretch of ranks whose rules lie one after another in their rule set and share their distance,
DU and solidity. The first ranking of mined rules takes a few dozen rows; at worst there is one a rule.
"""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from rulekit.base.notices import progress
from rulekit.base.threads import spans
from rulekit.model.arrays import Index, Scores, offsets_of
from rulekit.store import tables
from rulekit.store.bulk import owned_by, read_rows, write_rows
from rulekit.store.rule_sets import is_filled
from rulekit.store.transactions import Transaction

COLUMNS = ("distance", "du", "solid")
_UNCOVERED = "a ranking does not cover its rules"


def cut(positions: Index, order: Index, scores: Mapping[str, Scores]) -> dict[str, NDArray[Any]]:
    """The stretches of a ranking in which rank `i + 1` is rule `order[i]`, stored at `positions[i]`."""
    filled = {name: scores[name] for name in COLUMNS if name in scores and is_filled(scores[name])}
    begins = np.ones(len(order), bool)
    begins[1:] = np.diff(positions) != 1
    for column, (start, stop) in product(filled.values(), spans(len(order) - 1, 1 << 16)):
        bits = np.asarray(column[order[start : stop + 1]], np.float64).view(np.int64)  # so that NaN equals NaN
        begins[start + 1 : stop + 1] |= bits[1:] != bits[:-1]
    starts = np.flatnonzero(begins)
    firsts = order[starts]
    return {
        "rank": starts + 1,
        "rule": positions[starts],
        "length": np.diff(starts, append=len(order)),
        **{name: column[firsts] for name, column in filled.items()},
    }


def write(transaction: Transaction, run: int, stretches: Mapping[str, NDArray[Any]]) -> None:
    def batch_at(rows: slice) -> dict[str, NDArray[Any]]:
        return {name: column[rows] for name, column in stretches.items()}

    count = len(stretches["rule"])
    with progress("Saving the ranking", count) as advance:
        write_rows(transaction, tables.stretches, run, count, batch_at, advance)


def read(transaction: Transaction, run: int, count: int, ranks: int) -> tuple[Index, dict[str, Scores]]:
    """For each of the first `ranks` ranks, its rule's position and its scores. The run has `count` stretches."""
    dtypes = {"rule": np.int64, "length": np.int64, **dict.fromkeys(COLUMNS, np.float64)}
    with progress("Reading the ranking", min(count, ranks)) as advance:
        rows = read_rows(transaction, tables.stretches, run, min(count, ranks), dtypes, advance)
    starts = np.minimum(offsets_of(rows["length"]), ranks)
    lengths = np.diff(starts)
    if starts[-1] != ranks or np.any(lengths < 0):
        raise transaction.damaged(_UNCOVERED)
    positions = np.repeat(rows["rule"] - starts[:-1], lengths) + np.arange(ranks)
    return positions, {name: np.repeat(rows[name], lengths) for name in COLUMNS}


def read_rank(transaction: Transaction, run: int, rank: int) -> tuple[Index, dict[str, Scores]]:
    """As `read`, for this rank alone."""
    table = tables.stretches
    select = table.select().where(owned_by(table, run, 0, rank), table.c.rank <= rank)
    row = transaction.execute(select.order_by(table.c.key.desc()).limit(1)).mappings().first()
    if row is None:
        raise transaction.damaged(_UNCOVERED)
    return np.array([row["rule"] + rank - row["rank"]]), {name: np.array([row[name]], float) for name in COLUMNS}


def rank_at(transaction: Transaction, run: int, position: int) -> int:
    """The rank of the rule that lies at this position in its rule set."""
    table = tables.stretches
    within = (position - table.c.rule).between(0, table.c.length - 1)
    select = sa.select(table.c.rank + position - table.c.rule).where(owned_by(table, run), within)
    if (rank := transaction.execute(select).scalar()) is None:
        raise transaction.damaged(_UNCOVERED)
    return rank
