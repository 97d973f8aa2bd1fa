"""Many texts as codes into a dictionary of the distinct ones. Work on text is done on the dictionary, once for each.

Arrays go between NumPy and Arrow by their buffers, because Arrow's own conversions import pandas.
"""

from collections.abc import Sequence
from datetime import datetime, time
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rulekit.base.threads import for_spans, in_threads
from rulekit.model.arrays import Codes, Index, Mask, offsets_of

Texts: TypeAlias = pa.Array
"""Arrow large strings without nulls."""

_MANY = 1 << 22
_BUCKETS = 32


def texts_in(content: Any, offsets: NDArray[np.int64]) -> Texts:
    """The texts between offsets in a buffer of UTF-8, without a copy."""
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, [None, *map(pa.py_buffer, (offsets, content))])


def texts_of(texts: Sequence[str]) -> Texts:
    spelt = [text.encode(errors="replace") for text in texts]
    return texts_in(b"".join(spelt), offsets_of(np.fromiter(map(len, spelt), np.int64, len(spelt))))


def numpy_of(array: pa.Array, dtype: type[np.generic]) -> NDArray[Any]:
    """The values of an Arrow array of that type. Where it is null they are arbitrary."""
    if len(array) == 0:
        return np.zeros(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * np.dtype(dtype).itemsize)


def arrow_of(array: NDArray[Any]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(array))
    return pa.Array.from_buffers(pa.from_numpy_dtype(array.dtype), len(array), [None, buffer])


def mask_of(flags: pa.Array) -> Mask:
    return numpy_of(flags.cast(pa.uint8()), np.bool_)


def take(texts: Texts, codes: Index) -> Texts:
    return texts.take(arrow_of(codes))


def matching(texts: Texts, pattern: str) -> Mask:
    """Which texts are wholly of this form, in any letter case."""
    return mask_of(pc.match_substring_regex(texts, f"^(?:{pattern})$", ignore_case=True))


def among(texts: Texts, wanted: Sequence[str]) -> Mask:
    return mask_of(pc.is_in(texts, value_set=texts_of(wanted)))


def encoded(values: pa.Array) -> tuple[pa.Array, Codes]:
    """The distinct values in order of appearance, and each value's position among them."""
    result = pc.dictionary_encode(values, null_encoding="encode")
    return result.dictionary, numpy_of(result.indices, np.int32)


def merged(parts: Sequence[Texts]) -> tuple[Texts, list[Codes]]:
    """One dictionary for all the parts, in which code 0 is the empty text, and the codes of each part's texts."""
    texts = pa.concat_arrays([texts_of([""]), *parts])
    dictionary, codes = encoded(texts) if len(texts) < _MANY else _encoded_in_buckets(texts)
    return dictionary, np.split(codes, np.cumsum([1, *map(len, parts)]))[1:-1]


def _encoded_in_buckets(texts: Texts) -> tuple[Texts, Codes]:
    """Millions of ids, split by a few of their bytes: small hash tables are faster, and Ctrl-C is noticed between."""
    offsets, content = np.frombuffer(texts.buffers()[1], np.int64), np.frombuffer(texts.buffers()[2], np.uint8)
    buckets = np.empty(len(texts), np.uint8)

    def assign(start: int, stop: int) -> None:
        firsts, ends = offsets[start:stop], offsets[start + 1 : stop + 1]
        last, before, middle = ends - 1, np.maximum(ends - 2, firsts), (firsts + ends) // 2
        a, b, c = (content.take(places, mode="clip") for places in (last, before, middle))
        buckets[start:stop] = (a + 11 * b + 5 * c) % _BUCKETS * (ends > firsts)

    def encode(bucket: int) -> tuple[Index, Texts, Codes]:
        members = np.flatnonzero(buckets == bucket)
        return members, *encoded(take(texts, members))

    for_spans(assign, len(texts))
    dictionaries: list[Texts] = []
    codes = np.empty(len(texts), np.int32)
    for members, dictionary, own_codes in in_threads(encode, range(_BUCKETS)):
        codes[members] = own_codes + sum(map(len, dictionaries))
        dictionaries.append(dictionary)
    return pa.concat_arrays(dictionaries), codes


def trimmed(texts: Texts) -> tuple[Texts, Codes]:
    """The dictionary of the texts without their surrounding blanks, and their codes in it."""
    dictionary, (codes,) = merged([pc.utf8_trim_whitespace(texts)])
    return dictionary, codes


def spelt(value: Any) -> str:
    """A typed cell as people see it: 7 and not 7.0, a date without its midnight, nothing for a missing value."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, float | np.floating):
        return (
            "" if value != value else str(int(value)) if value.is_integer() and abs(float(value)) < 1e18 else str(value)
        )
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def encoded_as_text(values: pa.Array) -> tuple[Texts, Codes]:
    """A typed Arrow column as a dictionary of trimmed texts, in which code 0 is a missing value, and its codes."""
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    distinct, codes = encoded(values)
    kind = distinct.type
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_integer(kind):
        texts = distinct.cast(pa.large_string()).fill_null(texts_of([""])[0])
    elif pa.types.is_floating(kind):
        texts = _spelt_floats(distinct)
    else:
        texts = texts_of(list(map(spelt, distinct.to_pylist())))
    dictionary, recode = trimmed(texts)
    return dictionary, recode[codes]


def _spelt_floats(values: pa.Array) -> Texts:
    numbers, nothing = numpy_of(values.cast(pa.float64()), np.float64), texts_of([""])[0]
    whole = (np.abs(numbers) < 1e18) & (numbers == np.trunc(numbers))
    as_whole = arrow_of(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.large_string())
    texts = pc.if_else(arrow_of(whole.view(np.uint8)).cast(pa.bool_()), as_whole, values.cast(pa.large_string()))
    return pc.if_else(values.is_null(nan_is_null=True), nothing, texts)
