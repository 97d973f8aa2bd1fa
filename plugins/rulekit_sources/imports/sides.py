"""The text of one side as its items. Nothing is evaluated."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from rulekit.api import note
from rulekit_sources.imports.listing import excerpt

# An item's own brackets shield its commas, also where they do not pair, as in `age=[17,31)`.
_BRACKETED = r"[\[(][^\[\]()]*+[\])]"
_HAS_BRACKET = re.compile(r"[\[(]")
_PLAIN_ITEM = {
    ",": re.compile(rf"(?:[^,\[(]++|{_BRACKETED}|[\[(])++"),
    ", ": re.compile(rf"(?:^|(?<=, ))(?:[^,\[(]++|{_BRACKETED}|[\[(]|,(?! ))++"),
}
QUOTED = r'"(?:[^"]|"")*+"|“[^“”]*+”'
_TYPED_ITEM = re.compile(rf"\s*+({QUOTED})\s*+(?=,|$)|({_PLAIN_ITEM[','].pattern})")

_STRING = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_NUMBER = r"-?\d++(?:\.\d++)?+"
_ELEMENT = rf"(?:[ub]?(?:{_STRING})|{_NUMBER}L?|(?:np|numpy)\.\w++\(b?(?:{_STRING}|{_NUMBER})\))"
_ELEMENTS = rf"\s*+(?:{_ELEMENT}(?:[,\s]++|(?=[\])}}])))*+"
_COLLECTION = re.compile(rf"(?:(?:frozen)?set(\())?(?:[\[{{]|c?\(){_ELEMENTS}[\]}})](?(1)\))|(?:frozen)?set\(\)", re.S)
_TOKEN = re.compile(rf"{_STRING}|(?<![\w.]){_NUMBER}", re.S)
_OPENS_COLLECTION = re.compile(r"""frozenset\b|set\(|\[\s*["']""")
_WRAPPED = re.compile(r"\[(.*)\]|(?:WrappedArray|ArraySeq|List)?\((.*)\)", re.S)


def plain_items(text: str, separator: str = ",") -> list[str]:
    """`a,age=[17,31),b` as three items."""
    return _PLAIN_ITEM[separator].findall(text) if _HAS_BRACKET.search(text) else text.split(separator)


def items_of(text: str) -> Iterable[str]:
    """A side as a person types it or as Python, JSON or R prints a collection."""
    text = text.strip()
    if _COLLECTION.fullmatch(text):
        return map(_unescaped, _TOKEN.findall(text))
    if _OPENS_COLLECTION.match(text):
        raise ValueError(f"{excerpt(text)} is not a complete list of quoted items or numbers.")
    if text.startswith("{") and text.endswith("}"):
        text = text[1:-1]
    elif text.startswith("{") and "}" not in text:
        raise ValueError(f"{excerpt(text)} has no closing brace.")
    if '"' in text or "“" in text:
        return [plain or quoted[1:-1].replace('""', '"') for quoted, plain in _TYPED_ITEM.findall(text)]
    return plain_items(text)


def column_splitter(cells: Sequence[str]) -> Callable[[str], Iterable[str]]:
    """Brackets are a wrapping only if every side has them: `[a, b]`, but not `[organic] milk`."""
    if all(_WRAPPED.fullmatch(cell) and not _OPENS_COLLECTION.match(cell) for cell in map(str.strip, cells)):
        return _unwrapped_items
    return items_of


def arules_separator(sides: Sequence[str]) -> str:
    """arules joins items by a bare comma, so `salt, fine` is one item, unless the file shows that it is two."""
    spaced = [side for side in sides if ", " in side and len(plain_items(side, ", ")) > 1]
    if not spaced:
        return ","
    if not any(len(arules_items(side, ",")) > 1 for side in sides):
        alone = set(sides)
        if any(piece in alone for side in spaced for piece in plain_items(side, ", ")):
            return ", "
        note(f"Took {excerpt(spaced[0])} for one item, as arules puts no blank after the comma between items.")
    return ","


def printed_separator(sides: Sequence[str]) -> str:
    """`inspect` joins items by a comma and a blank; older releases of arules left out the blank."""
    return ", " if any(", " in side and len(plain_items(side, ", ")) > 1 for side in sides) else ","


def arules_items(text: str, separator: str) -> list[str]:
    """With a bare comma as the separator, a comma and a blank are part of an item."""
    if separator == ", " or ", " not in text:
        return plain_items(text, separator)
    return [item.replace("\0", ", ") for item in plain_items(text.replace(", ", "\0"))]


def _unwrapped_items(text: str) -> Iterable[str]:
    text = text.strip()
    if _COLLECTION.fullmatch(text):
        return items_of(text)
    opening = 0 if text[0] == "[" else text.index("(")
    return plain_items(text[opening + 1 : -1], ", " if ", " in text else ",")


@lru_cache(maxsize=1 << 17)
def _unescaped(token: str) -> str:
    """The text of one string literal. JSON goes first, since only it pairs surrogates and escapes slashes."""
    if token[0] not in "'\"":
        return token
    if "\\" not in token:
        return token[1:-1]
    try:
        return str(json.loads(token, strict=False))
    except ValueError:
        try:
            with warnings.catch_warnings(action="ignore"):
                return str(ast.literal_eval(token))
        except (SyntaxError, ValueError) as error:
            raise ValueError(f"{excerpt(token)} holds a broken escape sequence.") from error
