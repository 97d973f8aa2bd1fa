"""Rules that were written by hand, by rulekit or by another miner. A file is told by its content."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from rulekit.api import InputError, RuleSet, progress
from rulekit.api.reading import MAX_EXPANSION, byte_blocks, line_blocks, read_text, suffix_of
from rulekit_sources.imports import arules, grids, objects, weka
from rulekit_sources.imports.assembly import assemble
from rulekit_sources.imports.lines import numbered_lines, read_lines, read_spmf
from rulekit_sources.imports.listing import Listing
from rulekit_sources.imports.pmml import read_pmml

_SIGNS_WITHIN = 1 << 16
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAVED_OBJECTS = (".pkl", ".pickle", ".rds", ".rdata", ".rda")
_XML = re.compile(r"\s*<(?:\?xml|!|(?:\w+:)?PMML)")
_JSON = re.compile(r'\s*(?:\{\s*"[^"]*"\s*:|\[\s*\{|\[\s*\]\s*$)')
_SPMF = re.compile(r"\s#SUP:\s*\d\S*\s+#")


def read_rules(source: Any) -> RuleSet:
    """The rules of a file, of a folder of part files, or of a DataFrame or list, in their order."""
    with progress("Reading rules"):
        if not isinstance(source, str | PathLike):
            name = f"the {type(source).__name__}"
            return assemble([objects.read_object(source, name)], name)
        return assemble(chain.from_iterable(map(_read_file, _parts(Path(source)))), str(source))


def _parts(path: Path) -> list[Path]:
    """Spark saves a folder: part files, some of them empty, beside markers and checksums."""
    if not path.is_dir():
        return [path]
    parts = [file for file in sorted(path.iterdir()) if file.name[0] not in "._" and file.stat().st_size]
    if not parts:
        raise InputError(path, "The folder holds no file of rules.")
    return parts


def _read_file(path: Path) -> Iterable[Listing]:
    start = next(byte_blocks(path, MAX_EXPANSION), b"")
    if start.startswith(b"PAR1") and b"\0" in start:
        return objects.read_parquet(path)
    if start.startswith(_WORKBOOK_MARKS):
        return grids.read_workbook(path)
    if suffix_of(path) in _SAVED_OBJECTS:
        raise InputError(path, "Saved Python and R objects are not read, since that can run code. Export to CSV.")
    # JSON may be one line of any length.
    return _read_text(path, "".join(islice(_texts(path), 2)) if b"\n" in start[:-1] else read_text(path))


def _texts(path: Path) -> Iterator[str]:
    return map(bytes.decode, line_blocks(byte_blocks(path, MAX_EXPANSION), path))


def _read_text(path: Path, top: str) -> Iterable[Listing]:
    """`top` is the first megabytes. Tables, which can be far larger, are then read in pieces."""
    head, source = top[:_SIGNS_WITHIN], str(path)
    if not top.strip():
        raise InputError(path, "The file is empty.")
    if _XML.match(head) or suffix_of(path) in (".xml", ".pmml"):
        return [read_pmml(_texts(path) if "\n" in head else [top], source)]
    if _JSON.match(head) or suffix_of(path) in (".json", ".jsonl", ".ndjson"):
        if objects.has_record_lines(head):
            return objects.read_record_lines(_texts(path), source)
        return [objects.read_json_document(read_text(path), source)]
    if _SPMF.search(head):
        return [read_spmf(read_text(path), source)]
    if weka.SIGN.search(head):
        return [weka.read_weka(read_text(path), source)]
    if (header := arules.HEADER.search(head)) and arules.is_not_csv(top, header):
        return [arules.read_arules(read_text(path), header, source)]
    if grids.has_header(head):
        return grids.read_delimited(path)
    return [read_lines(numbered_lines(read_text(path)), source)]
