"""Excel workbooks.

The sheets' XML comes from the row writer that also makes CSV. Spreadsheet libraries take a Python call for each cell
and round numbers to 16 digits.
"""

import re
from collections.abc import Iterator, Mapping
from html import escape
from typing import BinaryIO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import numpy as np

from rulekit.api import RulekitError, spans
from rulekit.api.results import Column, Dialect, RowWriter, Sides, Texts, strict_json

SHEET_ROWS = 1_048_575
"""What a sheet holds under its header."""
_CELL_CHARACTERS = 32_767
_CELL_BYTES = 60
_WIDTHS = {"rank": 9, "id": 19, "antecedent": 48, "consequent": 32, "comment": 48}

_STANDARD = "http://schemas.openxmlformats.org"
_MAIN = f"{_STANDARD}/spreadsheetml/2006/main"
_RELATIONSHIP = f"{_STANDARD}/officeDocument/2006/relationships"
_CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_TEXT = ('<c t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>")


def _escaped(text: str) -> str:
    """Excel spells a character that XML lacks as `_xHHHH_`, so text of that form needs escaping too."""
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))


def _text_cell(text: str) -> str:
    return _escaped(text).join(_TEXT)


_EXCEL = Dialect(
    text=_text_cell,
    in_side=_escaped,
    side=_TEXT,
    id=_TEXT,
    number=("<c><v>", "</v></c>"),
    undefined="<c/>",
    infinities=(_text_cell("Infinity"), _text_cell("-Infinity")),
    booleans=('<c t="b"><v>0</v></c>', '<c t="b"><v>1</v></c>'),
)


def write_xlsx(columns: Mapping[str, Column], stream: BinaryIO) -> None:
    longest = [_longest_cell(column) for column in columns.values()]
    if max(longest) > _CELL_CHARACTERS:
        name = list(columns)[longest.index(max(longest))]
        raise RulekitError(
            f"One {name} is longer than Excel's {_CELL_CHARACTERS:,} characters a cell. Write .csv instead."
        )
    writer = RowWriter(columns, _EXCEL)
    sheets = spans(writer.row_count, SHEET_ROWS) or [(0, 0)]
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in _package(len(sheets)).items():
            archive.writestr(name, _DECLARATION + content)
        for number, (start, stop) in enumerate(sheets, 1):
            # Some spreadsheet programs refuse ZIP64, so it is used only where a sheet might need it.
            large = (stop - start) * (_CELL_BYTES * len(columns) + 3 * sum(longest)) > ZIP64_LIMIT
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w", force_zip64=large) as part:
                part.writelines(_sheet(writer, list(columns), start, stop))


def _longest_cell(column: Column) -> int:
    """In characters; 0 for a column whose cells are always short."""
    if isinstance(column, Sides):
        lengths = np.array([len(strict_json(item)) + len(", ") for item in column.texts], np.int64)
        return int(column.sets.sum(lengths)[column.codes].max(initial=0))
    return max(map(len, column.texts), default=0) if isinstance(column, Texts) else 0


def _sheet(writer: RowWriter, names: list[str], start: int, stop: int) -> Iterator[bytes]:
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{_WIDTHS.get(name, max(len(name) + 4, 11))}" customWidth="1"/>'
        for number, name in enumerate(names, 1)
    )
    area = f"A1:{_column_letters(len(names))}{stop - start + 1}"
    frozen_header = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    yield (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><dimension ref="{area}"/>'
        f'<sheetViews><sheetView workbookViewId="0">{frozen_header}</sheetView></sheetViews>'
        f"<cols>{widths}</cols><sheetData><row>{''.join(map(_text_cell, names))}</row>"
    ).encode()
    yield from writer.batches(["<row>", *[""] * (len(names) - 1)], "</row>", (start, stop))
    yield f'</sheetData><autoFilter ref="{area}"/></worksheet>'.encode()


def _column_letters(number: int) -> str:
    """1 is A, 27 is AA."""
    higher, last = divmod(number - 1, 26)
    return (_column_letters(higher) if higher else "") + chr(ord("A") + last)


def _package(sheet_count: int) -> dict[str, str]:
    """The parts that tell a reader where the sheets are."""
    sheets = {number: f"worksheets/sheet{number}.xml" for number in range(1, sheet_count + 1)}
    types = "".join(f'<Override PartName="/xl/{s}" ContentType="{_CONTENT}.worksheet+xml"/>' for s in sheets.values())
    names = "".join(f'<sheet name="rules{f" {n}" if n > 1 else ""}" sheetId="{n}" r:id="rId{n}"/>' for n in sheets)
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_STANDARD}/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{_CONTENT}.sheet.main+xml"/>{types}</Types>'
        ),
        "_rels/.rels": _relationships("officeDocument", {1: "xl/workbook.xml"}),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONSHIP}">'
            f"<bookViews><workbookView/></bookViews><sheets>{names}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relationships("worksheet", sheets),
    }


def _relationships(kind: str, targets: dict[int, str]) -> str:
    links = (f'<Relationship Id="rId{n}" Type="{_RELATIONSHIP}/{kind}" Target="{to}"/>' for n, to in targets.items())
    return f'<Relationships xmlns="{_STANDARD}/package/2006/relationships">{"".join(links)}</Relationships>'
