"""Rules in named columns, from any kind of table."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from sys import intern
from typing import Any

import numpy as np
import pyarrow as pa

from rulekit.api import Codes, InputError, Ragged
from rulekit.api.reading import find_column
from rulekit_sources.imports.figures import VERDICTS
from rulekit_sources.imports.lines import halves
from rulekit_sources.imports.listing import Listing, Origin, Sides, distinct, excerpt, split_sides
from rulekit_sources.imports.sides import arules_items, arules_separator, column_splitter, printed_separator

_MISSPELT = ("antecedants", "antecedant")
ANTECEDENT = ("antecedent", "antecedents", *_MISSPELT, "lhs", "left hand side", "premise", "premises", "if")
CONSEQUENT = ("consequent", "consequents", "rhs", "right hand side", "conclusion", "conclusions", "then")
RULE = ("rules", "rule")
_FIGURES = {
    "support": ("support", "supp"),
    "confidence": ("confidence", "conf"),
    "lift": ("lift",),
    "x_support": ("antecedent support", "antecedant support", "coverage", "lhs support"),
    "y_support": ("consequent support", "rhs support"),
    "n": ("num_transactions",),
    "n_x": ("count_lhs",),
    "n_y": ("count_rhs",),
    "n_xy": ("count", "count_full"),
}
_IDS_COMPARED = 100
_UNHASHABLE = (list, set, np.ndarray)


def figure_columns(header: Sequence[str]) -> dict[str, int]:
    """The positions of the figures that the header names."""
    found = {name: at for name, names in _FIGURES.items() if (at := find_column(header, *names)) is not None}
    if find_column(header, *_MISSPELT) is not None and "support" in found and "x_support" not in found:
        found["x_support"] = found.pop("support")  # mlxtend's first releases gave only the antecedent's support
    return found


def side_columns(header: Sequence[str]) -> tuple[int, ...]:
    """The positions of both sides, or of one column of whole rules; nothing if this is no header of rules."""
    x, y, whole = (find_column(header, *names) for names in (ANTECEDENT, CONSEQUENT, RULE))
    return (x, y) if x is not None and y is not None else () if whole is None else (whole,)


def read_columns(header: Sequence[str], column: Callable[[int], Any], origin: Origin) -> Listing:
    """`column(position)` gives a list, or a NumPy or Arrow array."""
    positions = side_columns(header)
    if not positions:
        found = ", ".join(map(excerpt, header[:8])) + (", …" if len(header) > 8 else "")
        raise InputError(origin.source, f"Rules need the columns antecedent and consequent, or rule. Found: {found}.")
    at = figure_columns(header)
    figures = {name: column(position) for name, position in at.items()}
    ids: Sequence[Any] = ()
    if "id" in header:
        ids = _values(column(header.index("id"))[:_IDS_COMPARED])
        figures |= {name: column(header.index(name)) for name in VERDICTS if name in header}
    first = header[positions[0]]
    from_arules = first in ("rules", "LHS", "lhs") and "support" in at and ("x_support" in at or "n_xy" in at)
    x, y = map(column, positions) if len(positions) == 2 else _halved(_values(column(positions[0])), origin)
    if _hold_lists(x, y):
        sides = _list_sides(x, y, origin)
    else:
        sides = _cell_sides(x, y, first if from_arules else None, origin)
    return Listing("arules' table" if from_arules else "a table of rules", origin, sides, figures, ids)


def _values(cells: Any) -> list[Any]:
    return cells.to_pylist() if isinstance(cells, pa.Array) else cells if isinstance(cells, list) else cells.tolist()


def _halved(cells: Sequence[Any], origin: Origin) -> tuple[list[str], list[str]]:
    x: list[str] = []
    y: list[str] = []
    try:
        for cell in cells:
            before, after = halves(str(cell))
            x.append(intern(before.strip()))
            y.append(intern(after.strip()))
    except ValueError as error:
        raise origin.error(len(x), str(error)) from error
    return x, y


def _hold_lists(x: Any, y: Any) -> bool:
    """Whether both are Arrow lists of plain values, which need no Python for each rule."""
    if not isinstance(x, pa.ListArray | pa.LargeListArray) or x.type != y.type:
        return False
    return not pa.types.is_nested(x.type.value_type) and not pa.types.is_null(x.type.value_type)


def _list_sides(x: pa.Array, y: pa.Array, origin: Origin) -> Sides:
    both = pa.concat_arrays([x, y])
    if both.null_count:
        raise origin.error(both.is_null().index(True).as_py() % len(x), "A side of this rule is missing.")
    items = both.flatten()
    items = (items.dictionary_decode() if pa.types.is_dictionary(items.type) else items).dictionary_encode("encode")
    offsets = np.asarray(both.offsets)
    rows = np.arange(len(both), dtype=np.int32)
    sets = Ragged(offsets - offsets[0], np.asarray(items.indices))
    return Sides(items.dictionary.to_pylist(), sets, rows[: len(x)], rows[len(x) :])


def _cell_sides(x: Any, y: Any, arules_column: str | None, origin: Origin) -> Sides:
    cells, codes = _distinct_cells(x, y, origin)
    lacking = np.array([cell == "" for cell in cells], bool)[codes[len(x) :]]
    if lacking.any():
        raise origin.error(int(lacking.argmax()), "The consequent is missing.")
    texts = [cell for cell in cells if isinstance(cell, str)]
    split_text = _arules_splitter(texts, arules_column) if arules_column else column_splitter(texts)

    def split(cell: Any) -> Iterable[Any]:
        if isinstance(cell, frozenset | tuple):
            return cell
        if cell is None or cell != cell:
            raise ValueError("A side of this rule is missing.")
        return split_text(cell) if isinstance(cell, str) else [cell]

    return split_sides(cells, codes, split, origin)


def _distinct_cells(x: Any, y: Any, origin: Origin) -> tuple[list[Any], Codes]:
    if isinstance(x, pa.StringArray | pa.LargeStringArray) and isinstance(y, pa.Array) and x.type == y.type:
        both = pa.concat_arrays([x, y]).dictionary_encode("encode")
        return both.dictionary.to_pylist(), np.asarray(both.indices)
    cells = _values(x) + _values(y)
    with suppress(TypeError):
        return distinct(cells)
    try:
        return distinct(map(_hashable, cells))
    except TypeError:
        wrong = next(at for at, cell in enumerate(cells) if not _is_flat(cell))
        raise origin.error(wrong % len(x), f"{excerpt(cells[wrong])} is not a list of items.") from None


def _hashable(cell: Any) -> Any:
    return tuple(cell) if isinstance(cell, _UNHASHABLE) else cell


def _is_flat(cell: Any) -> bool:
    try:
        hash(_hashable(cell))
    except TypeError:
        return False
    return True


def _arules_splitter(texts: Sequence[str], column: str) -> Callable[[str], Iterable[str]]:
    braced = any(text.startswith("{") for text in texts[:1])
    inner = [text[1:-1] for text in texts] if braced else texts
    separator = printed_separator(inner) if column == "lhs" else arules_separator(inner)
    if not braced:
        return partial(arules_items, separator=separator) if column == "LHS" else column_splitter(texts)

    def split(text: str) -> list[str]:
        if text[:1] + text[-1:] != "{}":
            raise ValueError(f"{excerpt(text)} is not in braces, as the other sides are.")
        return arules_items(text[1:-1], separator)

    return split
