"""What R prints of arules' rules, and what `write` saves that is not CSV: blank-separated, or with loose quotes."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from rulekit.api import InputError
from rulekit_sources.imports.columns import figure_columns
from rulekit_sources.imports.lines import RuleLines, numbered_lines
from rulekit_sources.imports.listing import Listing, excerpt
from rulekit_sources.imports.sides import arules_items, arules_separator, printed_separator

HEADER = re.compile(
    r'^(?:##|#>)?[ \xa0\t",;]*(?P<first>rules|lhs|LHS)"?(?P<separator>[ \xa0\t,;]|$)[\w. \xa0\t",;]*$', re.M
)

_KNITR_MARK = re.compile(r"(?:##|#>)\s*")
_NAMES = re.compile(r"[A-Za-z][\w.]*(?:\s+[A-Za-z][\w.]*)*")
_ROW_LABEL = re.compile(r"\[\d+\]\s*|\d+\s+")
_OPENING = r'(?:"?\[?\d*\]?"?[\s,;]*)"?\{'
_RULE_START = re.compile(_OPENING)
_RULE = re.compile(_OPENING + r'(?>(.*?)\}[\s",;]*+(?:=>[\s",;]*+)?\{)(.*)\}"?([^{}]*+)', re.S)
_BROKEN_LINE = ",\n"


def is_not_csv(text: str, header: re.Match[str]) -> bool:
    """Whether a reader of CSV would cut these rules in the wrong places."""
    first_row = text[header.end() : header.end() + 1000].lstrip()
    if not _RULE_START.match(_KNITR_MARK.sub("", first_row, count=1) if first_row.startswith("#") else first_row):
        return header["separator"] == " " and not re.search("[,;]", header[0])
    unquoted = header["separator"] == "," and '"{' not in text
    return header["separator"] in ("", " ", "\xa0") or unquoted or '\\"' in text


def read_arules(text: str, header: re.Match[str], source: str) -> Listing:
    above = text.count("\n", 0, header.start())
    lines = ((above + number, line) for number, line in numbered_lines(text[header.start() :]))
    names, numbers, rows = _joined_rows(lines, source)
    names = [name for name in names if name.lower() not in ("rules", "lhs", "rhs")]
    separator = header["separator"].strip() or None
    rules, cells = RuleLines(source), list[str]()
    for number, row in zip(numbers, rows, strict=True):
        found = _RULE.fullmatch(row.replace('\\"', '"'))
        if not found:
            raise InputError(source, f"{excerpt(row)} is not a whole rule such as {{a,b}} => {{c}}.", number)
        figures = found[3].split() if separator is None else found[3].split(separator)[1:]
        while len(figures) > len(names) and not figures[-1].strip():  # a spreadsheet pads its rows
            figures.pop()
        if len(figures) != len(names):
            raise InputError(source, f"The rule has {len(figures)} figures, but the header names {len(names)}.", number)
        rules.add(number, found[1], found[2], "")
        cells += figures
    columns = {name: cells[column :: len(names)] for name, column in figure_columns(names).items()}
    sides = list(dict.fromkeys(rules.x + rules.y))
    if any(_BROKEN_LINE in side for side in sides):
        return rules.listing("arules' output", lambda side: side.split(_BROKEN_LINE), columns)
    between_items = printed_separator(sides) if header["first"] == "lhs" else arules_separator(sides)
    return rules.listing("arules' output", partial(arules_items, separator=between_items), columns)


def _joined_rows(lines: Iterator[tuple[int, str]], source: str) -> tuple[list[str], list[int], list[str]]:
    """The header's names, and each rule's first line and text.

    A narrow console puts each item on a line of its own, or the columns that do not fit in further blocks.
    """
    headers: list[list[str]] = []
    numbers: list[int] = []
    rows: list[str] = []
    first_row, continued = 0, None
    for number, line in lines:
        line = line[mark.end() :] if (mark := _KNITR_MARK.match(line)) else line
        if not line.strip(",;") or line.startswith((">", "```")):  # the next command, or a notebook's fence
            continue
        if continued is None and rows and rows[-1].endswith(",") and not _RULE_START.match(line):
            rows[-1] += "\n" + line
        elif HEADER.match(line):
            headers.append(re.findall(r"[\w.]+", line))
            first_row, continued = len(rows), None
        elif _NAMES.fullmatch(line):
            headers[-1] += line.split()
            continued = first_row
        elif continued is None:
            numbers.append(number)
            rows.append(line)
        elif continued < len(rows) and (label := _ROW_LABEL.match(line)):
            rows[continued] += " " + line[label.end() :]
            continued += 1
        else:
            raise InputError(source, f"{excerpt(line)} continues no rule of the block above.", number)
    return _the_one(headers, source), numbers, rows


def _the_one(headers: Sequence[list[str]], source: str) -> list[str]:
    if any(header != headers[0] for header in headers):
        raise InputError(source, "It holds several listings with different columns. Keep one.")
    return headers[0]
