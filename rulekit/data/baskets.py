"""The basket and long layouts: cells are items."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow.compute as pc

from rulekit.base.errors import InputError
from rulekit.base.notices import plural, warn
from rulekit.base.spec import DataOptions
from rulekit.base.threads import spans
from rulekit.data.lists import list_cells
from rulekit.data.tables import Column, Table, without_missing
from rulekit.data.texts import Texts, among, encoded_as_text, matching, merged, numpy_of, take
from rulekit.model.arrays import Codes, Ragged, offsets_of
from rulekit.model.dataset import Dataset

_PIECE_BASKETS = 1 << 18
_PIECE_CELLS = 1 << 22


def read_baskets(tables: Iterable[Table], options: DataOptions) -> tuple[Dataset, dict[str, Any]]:
    """A row is a basket: all its cells, or the list in its `item_column`."""
    return joined_baskets([_row_items(table, options) for table in tables]), {}


def joined_baskets(pieces: list[tuple[Texts, Ragged]]) -> Dataset:
    """One data set from rows of codes into several dictionaries, in which the empty text is no item."""
    if len(pieces) == 1 and pieces[0][0][0].as_py() == "":
        dictionary, recodes = pieces[0][0], [np.arange(len(pieces[0][0]), dtype=np.int32)]
    else:
        dictionary, recodes = merged([texts for texts, _ in pieces])
    rows, cells = sum(len(piece) for _, piece in pieces), sum(len(piece.codes) for _, piece in pieces)

    def released() -> Iterator[tuple[Any, Codes, Codes]]:
        for recode in recodes:
            _, piece = pieces.pop(0)
            yield piece.offsets, piece.codes, recode

    return _dataset(dictionary, released(), rows, cells)


def read_long(tables: Iterable[Table], options: DataOptions) -> tuple[Dataset, dict[str, Any]]:
    """A row is a basket's id and one of its items. The rows of a basket may be anywhere, in any of the files."""
    from rulekit.data.kernels import scatter

    ids: list[Column] = []
    items: list[Column] = []
    for table in tables:
        ids.append(table.column(table.position(options.basket_column or "", "--basket-column")))
        items.append(table.column(table.position(options.item_column or "", "--item-column")))
    basket_ids, baskets = _in_one_dictionary(ids)
    dictionary, item_codes = _in_one_dictionary(items)
    sizes = np.zeros(len(basket_ids), np.int64)
    for piece in baskets:
        np.add.at(sizes, piece, 1)
    if sizes[0] and sizes[1:].max(initial=0) <= 1:
        cause = f'Column "{options.basket_column}" must give the basket on every row, but {sizes[0]:,} have none.'
        raise InputError(table.source, cause)
    if sizes[0]:
        warn(f'Left out {plural(sizes[0], "row")} with nothing in column "{options.basket_column}".')
    offsets = offsets_of(sizes)
    free, grouped = offsets[:-1].copy(), np.empty(offsets[-1], np.int32)
    while baskets:
        scatter(baskets.pop(0), item_codes.pop(0), free, grouped)
    offsets, same = offsets[1:], np.arange(len(dictionary), dtype=np.int32)
    pieces = ((offsets[start : stop + 1], grouped, same) for start, stop in spans(len(offsets) - 1, _PIECE_BASKETS))
    return _dataset(dictionary, pieces, len(offsets) - 1, len(grouped)), {}


def _in_one_dictionary(columns: list[Column]) -> tuple[Texts, list[Codes]]:
    """Empties `columns`, to keep memory down."""
    dictionary, recodes = merged([column.texts for column in columns])
    return dictionary, [recode.take(columns.pop(0).codes) for recode in recodes]


def _dataset(dictionary: Texts, pieces: Iterable[tuple[Any, Codes, Codes]], rows: int, cells: int) -> Dataset:
    """From pieces of (offsets, cells, the cells' codes in `dictionary`)."""
    from rulekit.data.kernels import append_baskets

    ends, items = np.zeros(rows + 1, np.int64), np.empty(cells, np.int32)
    last_basket, first = np.full(len(dictionary) - 1, -1, np.int64), 0
    for offsets, codes, recode in pieces:
        append_baskets(offsets, codes, recode - 1, first, last_basket, ends, items)
        first += len(offsets) - 1
    items, used = items[: ends[-1]], last_basket >= 0
    if not used.all():
        new_codes = np.cumsum(used, dtype=np.int32) - 1
        for start, stop in spans(len(items), _PIECE_CELLS):
            items[start:stop] = new_codes.take(items[start:stop])
    return Dataset(take(dictionary, np.flatnonzero(used) + 1).to_pylist(), Ragged(ends, items))


def _row_items(table: Table, options: DataOptions) -> tuple[Texts, Ragged]:
    if options.item_column is None:
        ignored = [*options.drop, *filter(None, [options.basket_column])]
        return table.cells([table.position(name, "--drop") for name in ignored])
    position = table.position(options.item_column, "--item-column")
    if lists := table.lists(position):
        return lists
    column = table.column(position)
    texts, lists_of_texts = _written_lists(column, table)
    cells = lists_of_texts.take(column.codes)
    return texts, Ragged(cells.offsets, without_missing(texts, cells.codes, options.missing))


def _written_lists(column: Column, table: Table) -> tuple[Texts, Ragged]:
    """Each distinct cell's items, from `a, b`, `a;b`, `a|b`, `{a,b}` or `['a', 'b']`."""
    if matching(column.texts, r"""(?s)|\[(['"].*['"])?\]""").all():
        literals = [_literal(text, column, table) for text in column.texts.to_pylist()]
        return list_cells(literals, table.source, 1)
    texts = column.texts
    if matching(texts, r"(?s)|\{.*\}|\[.*\]").all():
        texts = pc.utf8_slice_codeunits(texts, 1, -1)
    separator = max("|;,", key=lambda mark: matching(texts, f"(?s).*[{mark}].*").sum())
    lists = pc.split_pattern(texts, separator)
    dictionary, codes = encoded_as_text(lists.flatten())
    return dictionary, Ragged(numpy_of(lists.offsets, np.int32), codes)


def _literal(text: str, column: Column, table: Table) -> list[Any]:
    try:
        return list(ast.literal_eval(text or "[]"))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        row, _ = column.first(among(column.texts, [text]))
        raise table.error(f"{text:.60} is not a list of quoted items.", row) from None
