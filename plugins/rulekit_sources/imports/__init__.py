"""Rules that were written by hand, by rulekit or by another miner. A file is told by its content."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from rulekit.api import InputError, RuleSet, progress
from rulekit.api.reading import decode, read_bytes, read_grid, suffix_of
from rulekit_sources.imports import arules, weka
from rulekit_sources.imports.assembly import assemble
from rulekit_sources.imports.columns import side_columns
from rulekit_sources.imports.lines import numbered_lines, read_lines, read_spmf
from rulekit_sources.imports.listing import Listing
from rulekit_sources.imports.pmml import read_pmml
from rulekit_sources.imports.tables import (
    HEADER_LINES,
    read_cells,
    read_json_rules,
    read_object,
    read_parquet,
    read_workbook,
)

_HEAD = 1 << 16
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_XML = re.compile(r"\s*<(?:\?xml|!|(?:\w+:)?PMML)")
_JSON = re.compile(r'\s*(?:\{\s*"[^"]*"\s*:|\[\s*\{|\[\s*\]\s*$)')
_SPMF = re.compile(r"\s#SUP:\s*\d\S*\s+#")


def read_rules(source: Any) -> RuleSet:
    """The rules of a file, of a folder of part files, or of a DataFrame or list, in their order."""
    with progress("Reading rules"):
        if not isinstance(source, str | PathLike):
            name = f"the {type(source).__name__}"
            return assemble([read_object(source, name)], name)
        path = Path(source)
        return assemble([listing for file in _parts(path) for listing in _read_file(file)], str(path))


def _parts(path: Path) -> list[Path]:
    """Spark saves a folder: part files, some of them empty, beside markers and checksums."""
    if not path.is_dir():
        return [path]
    parts = [file for file in sorted(path.iterdir()) if file.name[0] not in "._" and file.stat().st_size]
    if not parts:
        raise InputError(path, "The folder holds no file of rules.")
    return parts


def _read_file(path: Path) -> list[Listing]:
    content, source = read_bytes(path), str(path)
    if content.startswith(b"PAR1") and b"\0" in content:
        return [read_parquet(content, source)]
    if content.startswith(_WORKBOOK_MARKS):
        return read_workbook(path)
    if content.startswith(b"\x80") or suffix_of(path) in (".pkl", ".pickle", ".rds", ".rdata", ".rda"):
        raise InputError(path, "Saved Python and R objects are not read, since that can run code. Export to CSV.")
    return [_read_text(decode(content, path).replace("\r\n", "\n").replace("\r", "\n"), path)]


def _read_text(text: str, path: Path) -> Listing:
    head, source = text[:_HEAD], str(path)
    if not head.strip():
        raise InputError(path, "The file is empty.")
    if _XML.match(head) or suffix_of(path) in (".xml", ".pmml"):
        return read_pmml(text.lstrip(" \t"), source)
    if _JSON.match(head) or suffix_of(path) in (".json", ".jsonl", ".ndjson"):
        return read_json_rules(text, source)
    if _SPMF.search(head):
        return read_spmf(text, source)
    if weka.SIGN.search(head) or "\nGenerated sets of large itemsets" in head:
        return weka.read_weka(text, source)
    if (header := arules.HEADER.search(head)) and arules.is_not_csv(text, header):
        return arules.read_arules(text, header, source)
    if any(_is_header(line) for line in head.split("\n", HEADER_LINES)[:HEADER_LINES]):
        return read_cells(read_grid(path), ends_mid_line=not text.endswith("\n"))
    return read_lines(numbered_lines(text), source)


def _is_header(line: str) -> bool:
    cells = [cell.strip(' "') for cell in re.split("[,;|\t]", line)]
    return ">" not in line and bool(side_columns(cells)) and sum(map(bool, cells)) > 1
