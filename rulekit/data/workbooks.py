"""A sheet of an Excel or OpenDocument workbook as a grid."""

import io
import re
import zipfile
import zlib
from itertools import chain

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from rulekit.base.errors import InputError, unknown
from rulekit.base.notices import note
from rulekit.data.files import ANY_EXPANSION_BYTES, MAX_EXPANSION, Source, short_name
from rulekit.data.grid import Grid, filled_rows, find_column
from rulekit.data.texts import encoded, spelt, texts_of, trimmed
from rulekit.model.arrays import Ragged

MAX_SHEET_CELLS = 100_000_000
_DECLARED_CORNER = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d{1,9})"[^>]*(?<!/)>')


def sheet_grid(content: bytes, source: Source, name: str | None, way_out: str) -> Grid:
    """The named sheet, else the one with the most cells: the others tend to be notes. `way_out` ends a refusal."""
    has_merges = b"opendocument" not in content[:100]  # the library does not know OpenDocument's
    try:
        _refuse_huge(content, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if name is not None:
            position = find_column(names, name)
            if position is None:
                raise unknown("sheet", name, names)
            names = [names[position]]
        sheets = [book.get_sheet_by_name(each, load_merged_cells=has_merges) for each in names]
        sheet = _largest(sheets, source, way_out)
        rows = sheet.to_python()
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(source, f"This is not a workbook, or it is damaged or cut short ({error}).") from error
    distinct, codes = encoded(texts_of(list(map(spelt, chain.from_iterable(rows)))))
    dictionary, recode = trimmed(distinct)
    block, (top, left) = recode[codes].reshape(len(rows), -1), sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges if has_merges else ():
        # An order's number, merged down its rows, belongs to each of them.
        if 0 <= first - top < len(rows) and 0 <= column - left < block.shape[1]:
            block[first - top : last - top + 1, column - left] = block[first - top, column - left]
    cells = Ragged(np.arange(len(rows) + 1) * block.shape[1], block.ravel())
    return filled_rows(Grid(source, dictionary, cells, np.arange(len(rows)) + top + 1))


def _largest(sheets: list[CalamineSheet], source: Source, way_out: str) -> CalamineSheet:
    sheets = [sheet for sheet in sheets if sheet.start]
    if not sheets:
        raise InputError(source, "It is empty.")
    largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    alike = [sheet.name for sheet in sheets if sheet.to_python(nrows=1) == largest.to_python(nrows=1)]
    if len(alike) > 1:
        raise InputError(source, f"The sheets {', '.join(alike)} start alike. {way_out}")
    if len(sheets) > 1:
        note(f'{short_name(source)}: read the largest of {len(sheets)} sheets, "{largest.name}".')
    return largest


def _refuse_huge(content: bytes, source: Source) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in its far corner would take all memory."""
    if not content.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > max(ANY_EXPANSION_BYTES, MAX_EXPANSION * len(content)):
        raise InputError(source, f"It unpacks to over {MAX_EXPANSION} times its size, the limit.")
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        with archive.open(name) as member:
            declared = _span(_DECLARED_CORNER, member.read(4096))
        # The declared range also covers cells that are only formatted.
        if not 0 < declared <= MAX_SHEET_CELLS and _span(_FILLED_CELL, archive.read(name)) > MAX_SHEET_CELLS:
            raise InputError(source, f"A sheet spans over {MAX_SHEET_CELLS:,} cells, the limit. Is there a stray cell?")


def _span(reference: re.Pattern[bytes], xml: bytes) -> int:
    """The number of cells from A1 to the last row and column that are referred to."""
    rows, columns = 0, set()
    for found in reference.finditer(xml):
        rows = max(rows, int(found[2]))
        columns.add(found[1])
    numbers = (sum((letter - 64) * 26**place for place, letter in enumerate(column[::-1])) for column in columns)
    return rows * max(numbers, default=0)
