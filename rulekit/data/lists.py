"""Python lists of baskets as grids, with no Python step for each item."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rulekit.base.errors import InputError
from rulekit.data.files import Source
from rulekit.data.grid import Grid
from rulekit.data.texts import Texts, encoded, encoded_as_text, numpy_of, spelt, take, texts_in, texts_of, trimmed
from rulekit.model.arrays import Codes, Ragged, offsets_of

_PIECE_BASKETS = 1 << 14  # few enough for the processor's cache
_END = "\x1f"  # counts as a blank, so trimming takes it off


def is_basket(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def list_grids(baskets: Iterable[Any], source: Source) -> Iterator[Grid]:
    """A row for each basket, empty ones too."""
    remaining, first = iter(baskets), 1
    while piece := list(islice(remaining, _PIECE_BASKETS)):
        yield Grid(source, *list_cells(piece, source, first), np.arange(first, first + len(piece)))
        first += len(piece)


def list_cells(baskets: list[Any], source: Source, first: int) -> tuple[Texts, Ragged]:
    """A dictionary and each basket's codes in it. `first` is the first basket's number, for messages."""
    kinds = set(map(type, baskets))
    if not kinds <= {list, tuple, set, frozenset}:
        baskets = [_checked(basket, source, number) for number, basket in enumerate(baskets, first)]
    offsets = offsets_of(np.fromiter(map(len, baskets), np.int64, len(baskets)))
    coded = _encoded_strings(baskets, offsets[-1])
    if coded is None:
        items = list(chain.from_iterable(baskets))
        values = arrow_values(items)
        if pa.types.is_nested(values.type) or (pa.types.is_large_string(values.type) and any(map(is_basket, items))):
            raise InputError(source, "A basket's items must be texts or numbers, not collections.")
        coded = encoded_as_text(values)
    texts, cells = coded[0], Ragged(offsets, coded[1])
    if kinds.isdisjoint((set, frozenset)):
        return texts, cells
    # The order within a set differs from one process to the next, and the data's digest must not.
    order = numpy_of(pc.sort_indices(texts), np.int64)
    return take(texts, order), cells.recoded(np.argsort(order))


def arrow_values(values: Any) -> pa.Array:
    """Python or NumPy values as an Arrow array; as text if they are of several types."""
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        return texts_of(list(map(spelt, values)))
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _checked(basket: Any, source: Source, number: int) -> Collection[Any]:
    if isinstance(basket, list | tuple | set | frozenset):
        return basket
    if is_basket(basket):
        return basket.tolist() if hasattr(basket, "tolist") else list(basket)
    if not isinstance(basket, str) and spelt(basket) == "":
        return ()
    raise InputError(source, f"A basket must be a list of items, not {basket!r:.60}.", f"row {number}")


def _encoded_strings(baskets: list[Any], count: int) -> tuple[Texts, Codes] | None:
    """`str.join` is the quickest way out of Python objects. None unless all items are plain strings."""
    try:
        content = _END.join(["", "", *map(_END.join, filter(None, baskets)), ""]).encode()
    except (TypeError, UnicodeError):
        return None
    bounds = np.flatnonzero(np.frombuffer(content, np.uint8) == ord(_END))
    if len(bounds) != count + 2:
        return None
    distinct, codes = encoded(texts_in(content, bounds))
    dictionary, recode = trimmed(distinct)
    # The empty item in front has code 0 before trimming as after, so the codes stand unless trimming merged some.
    return dictionary, codes[1:] if len(dictionary) == len(distinct) else recode.take(codes[1:])
