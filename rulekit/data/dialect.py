"""What separates the cells of a text file, and what stands above them."""

import re
from itertools import takewhile

from rulekit.base.errors import UsageError

_CANDIDATES = "\t;,|"
_BY_NAME = {"tab": "\t", "\\t": "\t", "space": " ", "blank": " ", "comma": ",", "semicolon": ";", "pipe": "|"}
_SAMPLE_BYTES = 1 << 17
_SAMPLE_LINES = 1000

# `#tag` and `#,name` are cells. A comment has a blank, another `#` or a `key:` after its mark.
_PREAMBLE_LINE = re.compile(
    rb"""(?: "?sep=(?P<separator>[^\n"])"?[,;\t\ ]*
           | (?P<comment> (?:\#[\ \#!] | \#[\w-]+[:=] | %\ | @CONVERTED_FROM | @ITEM= | ```) [^\n]* | \# )
           | [\ \t]* ) \n""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"')


def checked_separator(typed: str) -> str:
    """The character that `--separator` means."""
    separator = _BY_NAME.get(typed.lower(), typed)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise UsageError(f'--separator takes one ASCII character, "tab" or "space", not {typed!r}.')
    return separator


def separator_name(separator: str) -> str:
    return next((name for name, character in _BY_NAME.items() if character == separator), separator)


def preamble(block: bytes) -> tuple[int, str | None]:
    """Where the comments and Excel's `sep=` line at the top of a file end, and the separator that it declares."""
    end, declared = 0, None
    while line := _PREAMBLE_LINE.match(block, end):
        end = line.end()
        if line["separator"]:
            declared = line["separator"].decode()
    return end, declared


def find_separator(block: bytes, suffix: str, blanks: bool) -> str:
    """The separator that makes the lines equally wide, else the one that most lines have.

    `csv.Sniffer` gives up on lines of unequal width, which baskets are. With `blanks`, lines that have no other
    separator are split at blanks, unless they are the words of a CSV file.
    """
    sample = _QUOTED.sub('""', block[:_SAMPLE_BYTES].decode(errors="ignore"))
    lines = [line for line in sample.split("\n")[:_SAMPLE_LINES] if line.strip()]
    if len(block) > _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # it may be cut short

    def score(separator: str) -> tuple[int, int]:
        counts = [line.count(separator) for line in reversed(lines)]
        alike = len(list(takewhile(lambda count: count == counts[0] > 0, counts)))
        return alike if alike > max(len(lines) / 2, 1) else 0, sum(map(bool, counts))

    best = max(_CANDIDATES, key=score)
    lines_with_best = score(best)[1]
    if suffix in (".tsv", ".tab") and "\t" in sample:
        return "\t"
    spaced = suffix not in (".csv", ".tsv", ".tab") or re.fullmatch(r"[\d\s]*", sample)
    if blanks and spaced and lines_with_best * 20 < score(" ")[1]:
        return " "
    return best if lines_with_best else next((other for other in _CANDIDATES if other.encode() in block), ",")
