"""A grid of cells as named columns, and what their names suggest."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from rulekit.api import Codes, InputError, UsageError, note
from rulekit.api.ontologies import OntologyFile, suggestion
from rulekit.api.reading import Grid, find_column, name_key, read_grid

_ID = "id|code|key|number|no|nr|uri|iri"
_THING = "item|product|article|concept|term|node|class|category|child|leaf"
# Matched against `name_key` of a column's name.
PARENT = re.compile(
    rf"(has|skos:?|rdfs:?)?(parent|broader|superclass|supercategory|subclassof)(?!al)({_THING})?.{{0,12}}|isa"
)
CHILD = re.compile(rf"(child|children|subclass|narrower)({_ID}|name)?")
IDENTIFIER = re.compile(rf"(unique|stock|{_THING})?({_ID})|sku|ean|upc|gtin|plu|barcode")
ITEM = re.compile(rf"(items?|products?|articles?|leaf|child|labels?|names?|sku)({_ID}|name|label)?")
LABEL = re.compile(rf"({_THING}|pref|preferred|display)?(labels?|names?|title)")
DESCRIPTION = re.compile(rf"({_THING})?desc(ription)?")
NUMBERED_LEVEL = re.compile(r"((?:\w*level|tier|lvl|l|cat|category|depth|rank))(\d{1,3})(name|label)?")
GROUP = re.compile(
    r"(sub)?(category|group|department|dept|aisle|shelf|section|family|division|type|class)(name|id|code)?"
)
DETAIL = re.compile(
    r"\w*(price|cost|weight|count|date|url)|unnamed:\d+|index|qty|quantity|stock|amount|notes?|comments?|remarks?"
    r"|definition|level|depth|(is)?active|status|membership|relation|synonyms?|vat|units?"
)
_KNOWN = (PARENT, CHILD, IDENTIFIER, ITEM, LABEL, DESCRIPTION, NUMBERED_LEVEL, GROUP, DETAIL)
_FOOTER_ROWS = 5
_TOTALS = ("total", "grand total", "sum")
_NUMBER = re.compile(r"\d+([.,]\d+)*")
_HEADER_WORDS = ("parent", "child", "parent id", "parent code", "broader", "level 1", "level 2", "tier 1")


@dataclass(frozen=True, eq=False)
class Table:
    file: OntologyFile
    header: list[str]
    """`column 3` where the file gives no name."""
    body: Grid
    has_header: bool
    left_out: dict[str, InputError]
    """For the draft."""

    @classmethod
    def read(cls, file: OntologyFile) -> "Table":
        options = file.options
        grid = read_grid(file.path)
        grid.refuse_rules("an ontology")
        typed = [*(options.levels or ()), options.id_column, options.parent_column, options.label_column]
        names = [name for name in typed if name and not name.isdecimal()]
        candidates = (grid.find_header(*names, *_HEADER_WORDS), grid.find_header())
        by_number = any(typed) and not names
        row = next((row for row in candidates if _is_header(grid, row, names, by_number)), None)
        if row is None:
            header = []
            body = grid.take(slice(next(r for r in range(len(grid)) if r == candidates[1] or _recurs(grid, r)), None))
        else:
            header, body = grid.row(row), _below_header(grid, row)
            if len(header) > 1:
                body.refuse_wider_rows(len(header))
        body = _above_footer(file, body)
        if len(body) == 0:
            raise grid.error("There are no rows below the header.", row or 0)
        width = max(body.width, max((at + 1 for at, name in enumerate(header) if name), default=0))
        header += [""] * width
        header = [header[at] or f"column {at + 1}" for at in range(width)]
        return cls(file, header, body, row is not None, {} if row is None else _doubts(grid, row, names))

    @cached_property
    def keys(self) -> list[str]:
        return [name_key(name) for name in self.header]

    def matching(self, pattern: re.Pattern[str]) -> list[int]:
        return [column for column, key in enumerate(self.keys) if pattern.fullmatch(key)]

    def find(self, *names: str) -> int | None:
        return find_column(self.header, *names)

    def chosen(self, name: str, option: str) -> int:
        """The column that an option names, by its header or its number."""
        column = self.find(name)
        if column is None and name.isdecimal() and 1 <= int(name) <= len(self.header):
            column = int(name) - 1
        if column is None:
            hint = f"{suggestion(name, self.header)} Its columns: {self.names(range(len(self.header)))}."
            raise UsageError(f'{option}: {self.file.path} has no column "{name}".{hint}')
        return column

    def values(self, column: int) -> Codes:
        """The distinct texts of a column, as codes."""
        return np.flatnonzero(np.bincount(self.body.codes(column), minlength=1)[1:]).astype(np.int32) + 1

    def all_match(self, column: int, pattern: str) -> bool:
        """Judged by the first thousand distinct texts."""
        return all(re.fullmatch(pattern, text) for text in self.body.texts[self.values(column)[:1000]])

    def names(self, columns: range | list[int], between: str = ", ") -> str:
        return between.join(self.header[column][:40] for column in columns[:12]) + ", …" * (len(columns) > 12)


def _is_header(grid: Grid, row: int, typed: list[str], by_number: bool) -> bool:
    """A header has the names that the user typed, or mostly usual names, or at least nothing that data rows have."""
    cells = [cell for cell in grid.row(row) if cell]
    if _is_named(cells, typed):
        return True
    return not _recurs(grid, row) and (_usual(cells) > 0 or not (by_number or any(map(str.isdecimal, cells))))


def _is_named(cells: list[str], typed: list[str]) -> bool:
    return any(find_column(cells, name) is not None for name in typed) or _usual(cells) >= min(2, len(cells))


def _usual(cells: list[str]) -> int:
    return sum(any(pattern.fullmatch(name_key(cell[:100])) for pattern in _KNOWN) for cell in cells)


def _doubts(grid: Grid, row: int, typed: list[str]) -> dict[str, InputError]:
    """A header of unusual names could be a branch with one item. Only the data can tell."""
    cells = [cell for cell in grid.row(row) if cell]
    if _is_named(cells, typed):
        return {}
    shown = f'"{", ".join(cells):.60}"'
    if _usual(cells) == 0 and len(cells) > 1:
        note(f"{Path(grid.source).name}: took {shown} for a header.")
    cause = (
        f"{shown} looks like a header, but names an item. Add a header above it, or give the columns "
        "by number, with --levels or --id-column and --parent-column. If it is the header, give them by name."
    )
    return dict.fromkeys(cells, grid.error(cause, row))


def _recurs(grid: Grid, row: int) -> bool:
    codes = grid.cells[row]
    return bool(np.isin(grid.cells.codes[grid.cells.offsets[row + 1] :], codes[codes > 0]).any())


def _below_header(grid: Grid, row: int) -> Grid:
    """Without repeats of the header, which joining files leaves behind."""
    body = grid.take(slice(row + 1, None))
    if len(body) == 0:
        return body
    repeats = np.ones(len(body), bool)
    for column, code in enumerate(grid.cells[row][:20]):
        repeats &= body.codes(column) == code
    return body.take(~repeats) if repeats.any() else body


def _above_footer(file: OntologyFile, body: Grid) -> Grid:
    """A total or a footnote would be one more root, and so change the depth."""
    for _ in range(min(_FOOTER_ROWS, len(body) - 1)):
        last = len(body) - 1
        first, *others = filter(None, body.row(last))
        is_total = first.lower().rstrip(":") in _TOTALS and all(_is_amount(body, text) for text in others)
        is_remark = not others and (": " in first or len(first.split()) > 5)
        if not (is_total or is_remark) or _count(body, first) > 1 or body.cells[last][0] == 0:
            break
        note(f'{file.path.name}: took line {body.lines[last]}, "{first[:40]}", for a footer.')
        body = body.take(slice(last))
    return body


def _is_amount(body: Grid, text: str) -> bool:
    """A whole number that other rows have too is a parent's id."""
    return bool(_NUMBER.fullmatch(text)) and (not text.isdecimal() or _count(body, text) == 1)


def _count(grid: Grid, text: str) -> int:
    return int(np.count_nonzero((grid.texts == text)[grid.cells.codes]))
