"""Rules as Python lists and pandas columns."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.threads import for_spans
from rulekit.model.arrays import Scores
from rulekit.model.ratios import RATIOS, ratio
from rulekit.model.rule_ids import Ids

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from rulekit.model.rules import RuleSet


_MANY_OBJECTS = 100_000
_HEX_PAIRS = np.frombuffer(bytes(range(256)).hex().encode(), np.uint16)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Making millions of lists otherwise spends most of its time in fruitless garbage collections."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
                gc.freeze()  # with unfreeze, moves the new objects to the oldest generation without visiting them
                gc.unfreeze()
            gc.enable()


def side_lists(rules: "RuleSet", names: Sequence[str]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Every rule gets lists of its own, so that changing one changes no other rule."""
    sides, x, y = rules.sorted_sides()
    with collector_paused():
        shared = np.fromiter(sides.to_lists(names), object, len(sides))
        copies: Any = np.frompyfunc(list.copy, 1, 1)
        return copies(shared.take(x)), copies(shared.take(y))


def id_texts(ids: Ids) -> "pa.Array":
    """Ids in hexadecimal, as Arrow strings."""
    import pyarrow as pa

    offsets = np.arange(0, 16 * len(ids) + 1, 16, dtype=np.int64)
    digits = np.empty((len(ids), 8), np.uint16)

    def spell(start: int, stop: int) -> None:
        digits[start:stop] = _HEX_PAIRS.take(ids[start:stop].astype(">u8").view(np.uint8)).reshape(-1, 8)

    for_spans(spell, len(ids))
    return pa.Array.from_buffers(pa.large_string(), len(ids), [None, pa.py_buffer(offsets), pa.py_buffer(digits)])


def identity_columns(rules: "RuleSet") -> dict[str, Any]:
    """`id`, `antecedent` and `consequent`, for a DataFrame."""
    import pandas as pd

    x, y = (pd.Series(side, dtype=object, copy=False) for side in side_lists(rules, rules.items))
    return {"id": id_texts(rules.ids).to_pandas(), "antecedent": x, "consequent": y}


def typed_column(scores: Scores, dtype: type[np.int64] | type[np.bool_]) -> Any:
    """Whole numbers or booleans; of pandas' nullable type only if some are unknown."""
    import pandas as pd

    if np.isnan(scores).any():
        return pd.Series(scores).astype("Int64" if dtype is np.int64 else "boolean").array
    return scores.astype(dtype)


def rules_frame(rules: "RuleSet") -> "pd.DataFrame":
    import pandas as pd

    counts = rules.counts
    ratios = {name: ratio(name, counts, rules.statistics.reported) for name in RATIOS}
    with collector_paused():
        columns = {**identity_columns(rules), "count": typed_column(counts.n_xy, np.int64), **ratios}
        return pd.DataFrame(columns, copy=False)
