"""Delimited text to grids, a few megabytes at a time.

Arrow's and pandas' CSV readers want rows of one width and keep no line numbers, and the `csv` module makes an object
of every cell. So cell ends are found with NumPy, and quotes and blanks are taken off the distinct cells only.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from rulekit.base.errors import InputError
from rulekit.base.threads import in_threads, thread_count
from rulekit.data import dialect
from rulekit.data.files import MAX_LINE_BYTES, Source, line_blocks, suffix_of
from rulekit.data.grid import Grid, filled_rows
from rulekit.data.texts import encoded, texts_in, trimmed
from rulekit.model.arrays import Index, Ragged

_NEWLINE, _QUOTE, _BLANK = b'\n" '


class _Block(NamedTuple):
    content: bytes
    first_line: int
    quote_bounds: Index


def delimited_grids(blocks: Iterator[bytes], source: Source, separator: str | None, blanks: bool) -> Iterator[Grid]:
    """The rows of a file, given its content in blocks. With `blanks`, a blank can be found to be the separator."""
    texts = map(_without_fence, line_blocks(blocks, source))
    head = b"".join(islice(texts, 2))  # a small file comes in two if its last line has no end
    start, declared = dialect.preamble(head)
    chosen = separator or declared or dialect.find_separator(head[start:], suffix_of(source), blanks)
    pieces = _whole_rows(chain([head[start:]], texts), head.count(b"\n", 0, start) + 1, source, ord(chosen))
    while batch := list(islice(pieces, 2 * thread_count())):
        yield from filter(len, in_threads(lambda block: _grid(block, source, chosen), batch))


def _without_fence(text: bytes) -> bytes:
    """A table that was copied from Markdown may end in the line that closes its code block."""
    return text[:-4] if text[-5:] in (b"\n```\n", b"```\n") else text


def _whole_rows(texts: Iterator[bytes], line: int, source: Source, separator: int) -> Iterator[_Block]:
    """The blocks, cut again where one ends inside a quoted cell."""
    rest, opened_on = b"", line
    for text in texts:
        text = rest + text
        bounds, end = _quote_bounds(text, separator), len(text)
        if len(bounds) % 2:
            opened_on = line + text.count(b"\n", 0, bounds[-1])
        while (inside := int(np.searchsorted(bounds, end))) % 2:
            end = text.rfind(b"\n", 0, bounds[inside - 1]) + 1
        if end:
            yield _Block(text[:end], line, bounds[:inside])
        rest, line = text[end:], line + int(np.count_nonzero(np.frombuffer(text, np.uint8, end) == _NEWLINE))
        if len(rest) > MAX_LINE_BYTES:
            break
    if rest:
        raise InputError(source, 'A quote (") opens a cell and is never closed.', opened_on)


def _quote_bounds(text: bytes, separator: int) -> Index:
    """Where quoted cells open and close, in turn.

    Only a run of an odd number of quotes matters. At the start of a cell it opens or closes; elsewhere it closes, or
    is plain text as in `12" pizza`. Either way what follows is outside.
    """
    if _QUOTE not in text:
        return np.zeros(0, np.int64)
    content = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(content == _QUOTE)
    firsts = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
    runs = quotes[firsts[np.diff(firsts, append=len(quotes)) % 2 == 1]]
    before = runs - 1  # at -1 is the block's last line end
    if separator != _BLANK and (content[before] == _BLANK).any():
        marks = np.flatnonzero(content != _BLANK)
        before = marks[np.searchsorted(marks, runs) - 1]
    toggles = (content[before] == separator) | (content[before] == _NEWLINE)
    order = np.arange(len(runs))
    inside = (order - np.maximum.accumulate(np.where(toggles, -1, order))) % 2 == 1
    return runs[np.diff(inside, prepend=False)]


def _grid(block: _Block, source: Source, separator: str) -> Grid:
    content = np.frombuffer(block.content, np.uint8).copy()
    ends = np.flatnonzero((content == _NEWLINE) | (content == ord(separator)))
    ends_line = content[ends] == _NEWLINE
    line_numbers = np.arange(np.count_nonzero(ends_line) + 1) + block.first_line
    if len(block.quote_bounds):
        outside = np.cumsum(np.bincount(np.searchsorted(ends, block.quote_bounds), minlength=len(ends) + 1)) % 2 == 0
        outside = outside[:-1]
        line_numbers = line_numbers[np.append(True, outside[ends_line])]
        ends, ends_line = ends[outside], ends_line[outside]
    content[ends] = _NEWLINE  # each cell keeps its end, which is now alike for all and goes with the blanks
    distinct, codes = encoded(texts_in(content, np.append(0, ends + 1)))
    if _QUOTE in block.content:
        distinct = pc.utf8_trim_whitespace(distinct)
        quoted = pc.match_substring_regex(distinct, '(?s)^"([^"]|"")*"$')
        unquoted = pc.replace_substring(pc.utf8_slice_codeunits(distinct, 1, -1), '""', '"')
        distinct = pc.if_else(quoted, unquoted, distinct)
    dictionary, recode = trimmed(distinct)
    cells = Ragged(np.append(0, np.flatnonzero(ends_line) + 1), recode.take(codes))
    if separator == " ":
        cells = cells.keep(cells.codes != 0)
    return filled_rows(Grid(source, dictionary, cells, line_numbers[:-1], separator))
