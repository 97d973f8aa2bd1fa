"""A sheet of an Excel or OpenDocument workbook as a grid."""

import io
import zipfile
from itertools import chain

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from rulekit.base.errors import InputError, unknown
from rulekit.base.notices import note
from rulekit.data.files import ANY_EXPANSION_BYTES, MAX_EXPANSION, Source
from rulekit.data.grid import Grid, filled_rows, find_column
from rulekit.data.texts import encoded, spelt, texts_of, trimmed
from rulekit.model.arrays import Ragged


def sheet_grid(content: bytes, source: Source, name: str | None) -> Grid:
    """The named sheet, else the one with the most cells: the others tend to be notes."""
    try:
        _refuse_huge(content, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if name is not None:
            position = find_column(names, name)
            if position is None:
                raise unknown("sheet", name, names)
            names = [names[position]]
        sheets = [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.start]
        if not sheets:
            raise InputError(source, "It holds no cells.")
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        rows = sheet.to_python()
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(source, f"This is not a workbook, or it is damaged or cut short ({error}).") from error
    if len(sheets) > 1:
        note(f'{source}: read the largest of {len(sheets)} sheets, "{sheet.name}".')
    distinct, codes = encoded(texts_of(list(map(spelt, chain.from_iterable(rows)))))
    dictionary, recode = trimmed(distinct)
    cells = Ragged(np.arange(len(rows) + 1) * len(rows[0]), recode[codes])
    top = sheet.start[0] if sheet.start else 0
    return filled_rows(Grid(source, dictionary, cells, np.arange(len(rows)) + top + 1))


def _refuse_huge(content: bytes, source: Source) -> None:
    if content.startswith(b"PK"):
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > max(ANY_EXPANSION_BYTES, MAX_EXPANSION * len(content)):
            raise InputError(source, f"It unpacks to over {MAX_EXPANSION} times its size, the limit.")
