"""Grids to tables: titles, the header and a row of totals are told from the data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from rulekit.base.errors import InputError
from rulekit.base.notices import note, plural, warn
from rulekit.base.spec import DataOptions
from rulekit.data import roles
from rulekit.data.files import short_name
from rulekit.data.grid import MAX_TITLE_ROWS, Grid, find_column, name_key
from rulekit.data.numbers import placeholders
from rulekit.data.shapes import SAMPLE_CELLS, SAMPLE_ROWS, Shape
from rulekit.data.tables import Column, GridTable, column_names, yes_or_no
from rulekit.data.texts import matching, take, texts_of
from rulekit.model.arrays import Index, Ragged

_UNIT = r"-+|\(.*\)|\[.*\]|[%€$£]|kg|g|cm|m|km|s|min|h|years|pcs|eur|usd|gbp"
_TOTAL = r"((grand |sub-?)?totals?|sum|(zwischen|gesamt)?summe|gesamt):?|\(\d+ rows?( affected)?\)"
_AMOUNT = r"(\PL*|\pL{3} )\d.*"  # 4.40, €4.40, EUR 4,40 or 3 items
_FOOTER_ROWS = 5


def sample_of(grid: Grid) -> Grid:
    """The top rows, with a dictionary of their own."""
    rows = int(np.searchsorted(grid.cells.offsets, SAMPLE_CELLS))
    top = grid.take(slice(min(max(rows, 2 * MAX_TITLE_ROWS), SAMPLE_ROWS)))
    texts, codes = Column.of(top.dictionary, top.cells.codes)
    return replace(top, dictionary=texts, cells=Ragged(top.cells.offsets, codes))


def shape_below(sample: Grid, row: int) -> Shape:
    """Of the rows below this one, without any that repeat it."""
    body = sample.take(slice(row + 1, None))
    return Shape(sample.dictionary, (without_copies(body, sample.row(row)) if row >= 0 else body).cells)


def is_header(sample: Grid, row: int) -> bool:
    """Whether the row's cells are names: few are numbers or occur again below."""
    body, above = shape_below(sample, row), sample.cells.codes[: sample.cells.offsets[row + 1]]
    header = sample.cells[row][sample.cells[row] != 0]
    answers = yes_or_no(sample.dictionary)
    if 2 * np.count_nonzero(answers[body.filled.codes]) >= len(body.filled.codes) > 0 and not answers[header].all():
        return len(set(header.tolist())) * 2 > len(header)
    if np.isin(above, body.filled.codes).any() and (body.crosses_columns() or body.is_padded()):
        return False
    return int(body.resembles(header).sum()) * 2 < len(header)


def header_row(sample: Grid) -> int:
    """Titles may be as wide as a narrow table, so a row that names both an id and an item comes first."""
    usual = sample.find_header()
    for row in range(usual, min(len(sample) - 1, MAX_TITLE_ROWS)) if sample.width < 5 else ():
        names = sample.row(row)
        if any(map(roles.names_an_id, names)) and any(map(roles.names_an_item, names)):
            return row if row == usual or is_header(sample, row) else usual
    return usual


def basket_header(sample: Grid) -> int | None:
    """The row of a header over baskets, such as `Item 1, Item 2, …` or `id, items`."""
    for row in range(min(len(sample) - 1, 5)):
        names = sample.row(row)
        id_and_items = len(names) > 1 and roles.names_an_id(names[0]) and roles.names_a_list(names[1])
        if id_and_items or roles.numbered(names):
            body = shape_below(sample, row)
            header, above = sample.cells[row], sample.cells.codes[: sample.cells.offsets[row]]
            is_new = not np.isin(header[header != 0], np.append(above, body.filled.codes)).any()
            is_new &= not body.resembles(header[(header != 0) & ~body.is_number[header]]).any()  # items I1, I2, …
            are_words = not body.is_number[body.filled.codes].all() or not names[-1].isdecimal()
            fits = body.cells.sizes.max(initial=0) <= len(names) and len(body.cells) > 0
            if is_new and ((id_and_items and not any(names[2:])) or (are_words and fits and not body.is_ragged())):
                return row
    return None


def grid_tables(grids: Iterator[Grid], options: DataOptions, expected: Sequence[str]) -> Iterator[GridTable]:
    """The pieces of one file, given that `options` has a layout. `expected` are names that its header may hold."""
    first = next(grids)
    start, header = find_start(sample_of(first), options, expected)
    if skipped := [row for row in range(start) if not _is_named_by(first.row(row), header or ())]:
        rows = plural(len(skipped), "row")
        note(f"{short_name(first.source)}: skipped {rows} above the data, {_quoted_start(first, skipped[0])}.")
    grids = chain([first.take(slice(start, None)) if start else first], grids)
    names = column_names(header or ())
    warned = False
    ids = find_column(names, options.basket_column) if options.layout == "long" and options.basket_column else None
    if ids is not None and len(_subtotals(sample_of(first), ids)) == 0:
        ids = None  # large files are spared the search
    for grid, is_last in _marking_last(grids):
        if header:
            grid = without_copies(grid, header)
            if is_last and (end := end_of_data(grid)) < len(grid):
                more = f", and {plural(len(grid) - end - 1, 'row')} below it" * (end < len(grid) - 1)
                note(f"{short_name(grid.source)}: skipped the row of totals, {_quoted_start(grid, end)}{more}.")
                grid = grid.take(slice(end))
            if ids is not None and len(subtotals := _subtotals(grid, ids)):
                grid = grid.take(np.delete(np.arange(len(grid)), subtotals))
        if header and (options.layout != "basket" or options.item_column):
            grid.refuse_wider_rows(len(names))
            warned = warned or _mention_short_rows(grid, len(names), is_last)
        yield GridTable.of(grid, names, options.missing)


def _marking_last(grids: Iterator[Grid]) -> Iterator[tuple[Grid, bool]]:
    grid = next(grids)
    for following in grids:
        yield grid, False
        grid = following
    yield grid, True


def find_start(sample: Grid, options: DataOptions, expected: Sequence[str]) -> tuple[int, list[str] | None]:
    """The first row of data, and the columns' names."""
    if options.columns:
        return _start_without_header(sample, options.columns), list(options.columns)
    row = basket_header(sample) if options.layout == "basket" else None
    if row is None and options.layout == "basket" and not expected:
        return _titles_over_baskets(sample), None
    if row is None:
        row = _header_with(sample, expected)
    header, body = sample.row(row), sample.take(slice(row + 1, None))
    has_row_names = len(body) > 1 and (body.cells.sizes == len(header) + 1).all() and body.width > len(header)
    if has_row_names and len(np.unique(body.codes(0))) == len(body):  # R writes no header cell over them
        header = ["", *header]
    named = max(at for at, name in enumerate(header) if name) + 1
    return row + 1 + _starts_with_units(body), header[: max(named, body.width)]


def _starts_with_units(body: Grid) -> bool:
    """A row of such as `(kg)` or `-`, none of which occurs again."""
    if len(body) < 3:
        return False
    units = body.cells[0][body.cells[0] != 0]
    return bool(
        matching(take(body.dictionary, units), _UNIT).all() and np.isin(body.cells.codes, units).sum() == len(units)
    )


def _header_with(sample: Grid, expected: Sequence[str]) -> int:
    """A title may happen to hold one of the names, and so may a row of data."""
    usual = header_row(sample)
    named = sample.find_header(*expected) if expected else usual
    filled = sample.filled()
    return named if 2 * filled[named] > filled[usual] and (named <= usual or is_header(sample, named)) else usual


def _start_without_header(sample: Grid, names: Sequence[str]) -> int:
    """Below any titles, and below a header that only repeats `--columns`."""
    filled = sample.filled()
    for row in range(min(len(sample), MAX_TITLE_ROWS)):
        if _is_named_by(sample.row(row), names):
            return row + 1
    short = (sample.cells.sizes < len(names)) & (2 * filled <= len(names))
    start = int(short.argmin())
    if sample.cells.sizes[start:].max() < len(names) and sample.separator:
        cause = f"--columns names {len(names)} columns, but the rows have {sample.cells.sizes.max()}."
        raise InputError(sample.source, cause)
    return start


def _titles_over_baskets(sample: Grid) -> int:
    """How many rows of words stand above the only empty line and share nothing with the rest, or 1 for `items`."""
    name, *others = filter(None, sample.row(0))
    if not others and (roles.names_a_list(name) or roles.names_an_item(name)) and len(sample) > 1:
        return int(np.count_nonzero(sample.cells.codes == sample.cells[0].max()) == 1)
    gaps = np.flatnonzero(np.diff(sample.lines) > 1) + 1
    if len(gaps) != 1 or gaps[0] > 5 or len(sample) < 3 * gaps[0] + 2:
        return 0
    titles, body = sample.take(slice(gaps[0])), shape_below(sample, gaps[0] - 1)
    are_phrases = matching(sample.dictionary, r".*[ :].*")[titles.cells.codes].any() and titles.filled().max() <= 2
    return len(titles) if are_phrases and not np.isin(titles.cells.codes, body.filled.codes).any() else 0


def without_copies(grid: Grid, header: Sequence[str]) -> Grid:
    """Files that were joined end to end repeat their header."""
    if len(header) < 2 or yes_or_no(texts_of(header)).all():
        return grid
    rows = np.arange(len(grid))
    copies = grid
    for column, name in enumerate(header):
        same = copies.codes(column) == grid.dictionary.index(texts_of([name])[0]).as_py()
        if not same.any():
            return grid
        rows, copies = rows[same], copies.take(same)
    return grid.take(np.delete(np.arange(len(grid)), rows))


def end_of_data(grid: Grid) -> int:
    """The row of the word `Total` and amounts, if only remarks of one cell follow it. Else the number of rows."""
    end = len(grid)
    for row in range(len(grid) - 1, max(len(grid) - 1 - _FOOTER_ROWS, 0), -1):
        codes = grid.cells[row][grid.cells[row] != 0]
        cells = take(grid.dictionary, codes)
        is_total = matching(cells[:1], _TOTAL).any() and (matching(cells, _AMOUNT) | placeholders(cells))[1:].all()
        if is_total and np.count_nonzero(grid.cells.codes == codes[0]) == 1:
            end = row
        elif len(codes) > 1:
            break
    return end


def _subtotals(grid: Grid, ids: int) -> Index:
    """The rows of long data that have a word such as `Subtotal` in place of a basket's id."""
    return np.flatnonzero(matching(grid.dictionary, _TOTAL)[grid.codes(ids)])


def _is_named_by(row: Sequence[str], header: Sequence[str]) -> bool:
    return [name_key(cell) for cell in row if cell] == [name_key(name) for name in header if name]


def _quoted_start(grid: Grid, row: int) -> str:
    return f'starting "{next(filter(None, grid.row(row))):.40}"'


def _mention_short_rows(grid: Grid, width: int, ends_file: bool) -> bool:
    """Cells that a row lacks are missing ones, unless the file seems to be cut short. True if there are any."""
    short = np.flatnonzero(grid.cells.sizes < width)
    if len(short) == 0:
        return False
    cause = f"This row has only {grid.cells.sizes[short[0]]} of {width} cells."
    if ends_file and short[0] == len(grid) - 1:
        raise grid.error(f"{cause} Is the file cut short?", short[0])
    warn(str(grid.error(f"{cause} Cells that a row lacks count as missing.", short[0])))
    return True
