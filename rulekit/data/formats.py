"""A file of cells, told by its content to be delimited text, a workbook or Parquet."""

from collections.abc import Iterator
from itertools import chain

from rulekit.base.errors import InputError
from rulekit.base.notices import Advance
from rulekit.data.dialect import checked_separator
from rulekit.data.files import MAX_TABLE_EXPANSION, Source, byte_blocks, read_bytes, suffix_of
from rulekit.data.grid import Grid, joined

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_grids(
    path: Source, separator: str | None, sheet: str | None, *, is_data: bool = False, advance: Advance | None = None
) -> Iterator[Grid] | None:
    """The file's rows in pieces, or None if it is Parquet, whose columns have types.

    Only data may be split at blanks, and only data has options for its separator and sheet.
    """
    blocks = byte_blocks(path, MAX_TABLE_EXPANSION, advance)
    head = next(blocks, b"")
    if head.startswith(b"PAR1") and (b"\0" in head or suffix_of(path) == ".parquet"):
        return None
    if head.startswith(_WORKBOOK_MARKS):
        from rulekit.data.workbooks import sheet_grid

        way_out = "Name one with --sheet." if is_data else "Save the one to read as a file of its own."
        return filter(len, [sheet_grid(read_bytes(path), path, sheet, way_out)])
    if head and suffix_of(path) in (".parquet", ".xlsx"):
        raise InputError(path, f"Its content is not that of a {suffix_of(path)} file.")
    from rulekit.data.delimited import delimited_grids

    return delimited_grids(chain([head], blocks), path, separator and checked_separator(separator), is_data)


def read_grid(path: Source, *, separator: str | None = None, sheet: str | None = None) -> Grid:
    """The cells of a delimited, Excel or Parquet file, gzipped or not. A file without cells is an error.

    Delimited text is split at commas, semicolons, tabs or bars, whichever fits, below any `# comments` and `sep=`
    line. Of a workbook the largest sheet is read unless one is named. Parquet's column names are the first row.
    """
    pieces = open_grids(path, separator, sheet)
    if pieces is None:
        from rulekit.data.parquet import parquet_grids

        pieces = parquet_grids(path)
    grids = list(pieces)
    if not grids:
        raise InputError(path, "The file is empty.")
    return joined(grids)
