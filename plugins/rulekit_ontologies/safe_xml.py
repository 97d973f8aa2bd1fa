"""XML that cannot expand without bound, with errors that give the line."""

import re
from collections import Counter
from collections.abc import Callable
from xml.parsers import expat

import numpy as np

from rulekit.api.ontologies import OntologyFile

MAX_NESTING = 1000
MAX_ENTITY = 10_000
_FREE_EXPANSION = 1 << 20
_PIECE = 1 << 22
_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")
_OTHER_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?8)([\w-]+)""", re.IGNORECASE)
_ENTITY = re.compile(rb"""<!ENTITY\s*+%?\s*+([^\s<]++)\s*+(?:"([^"]*+)"|'([^']*+)')?""")
_REFERENCE = re.compile(rb"&([^\s&;#]++);")


def checked_xml(file: OntologyFile) -> bytes:
    """The content in UTF-8, once its entities are known to be harmless."""
    content = file.content.removeprefix(b"\xef\xbb\xbf")
    if b"\0" in content[:4] or _OTHER_ENCODING.match(content):
        declaration = _DECLARATION.match(file.text)
        content = file.text[declaration.end() if declaration else 0 :].encode()
    if b"<!ENTITY" in content:
        _check_entities(file, content)
    return content.lstrip()


def _check_entities(file: OntologyFile, content: bytes) -> None:
    """By pattern and not with a parser, because Oxigraph also obeys declarations that XML parsers pass over."""
    sizes: dict[bytes, int] = {}
    room = _FREE_EXPANSION + 5 * len(content)
    for found in _ENTITY.finditer(content):
        name, value = found[1], found[2] if found[2] is not None else found[3]
        references = _REFERENCE.findall(value or b"")
        size = len(value or b"") + sum(sizes.get(other, 0) for other in references)
        sizes[name] = max(size, sizes.get(name, 0))
        room -= size
        cause = None
        if value is None:
            cause = "is external, and rulekit fetches nothing"
        elif size > MAX_ENTITY or room < 0:
            cause = f"expands past the limit of {MAX_ENTITY:,} characters"
        elif any(other not in sizes and other not in (b"amp", b"lt", b"gt", b"quot", b"apos") for other in references):
            cause = "uses an entity that is not declared above it"
        if cause:
            line = content.count(b"\n", 0, found.start()) + 1
            raise file.error(f'The XML entity "{name[:40].decode(errors="replace")}" {cause}.', line)
    if content.count(b"&") * max(sizes.values(), default=0) > room:
        uses = Counter(found[1] for found in _REFERENCE.finditer(content))
        if sum(size * uses[name] for name, size in sizes.items()) > room:
            raise file.error("Its XML entities expand past the limit of 5 times the size of the file.")


def seems_deep(content: bytes) -> bool:
    """A quick count of tags, which comments can mislead. `parse_xml` gives the verdict."""
    depth = 0
    for offset in range(0, len(content), _PIECE):
        piece = np.frombuffer(content[offset : offset + _PIECE + 1], np.uint8)
        tags = np.flatnonzero(piece[:-1] == ord("<"))
        ends = np.flatnonzero(piece[1:] == ord(">"))
        empty_elements = ends[piece[ends] == ord("/")]
        steps = (piece[tags + 1] >= ord("A")).astype(np.int64) - (piece[tags + 1] == ord("/"))
        if depth + (steps.cumsum() - empty_elements.searchsorted(tags)).max(initial=0) > MAX_NESTING:
            return True
        depth += int(steps.sum()) - len(empty_elements)
    return False


def parse_xml(
    file: OntologyFile,
    content: bytes,
    start: Callable[[str, dict[str, str]], None] | None = None,
    end: Callable[[], None] | None = None,
    text: Callable[[str], None] | None = None,
) -> None:
    """Check that `content` is well formed, calling back on the way. A callback's `ValueError` gets the line."""
    depth = 0

    def opened(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            raise ValueError(f"Elements are nested past the limit of {MAX_NESTING:,} levels.")
        if start:
            start(name.rpartition(":")[2], attributes)

    def closed(_: str) -> None:
        nonlocal depth
        depth -= 1
        if end:
            end()

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = opened, closed, text
    whole_read = False
    try:
        for offset in range(0, len(content), _PIECE):
            parser.Parse(content[offset : offset + _PIECE], False)
        whole_read = True
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = "The XML stops before its end: the file seems to be cut off." if whole_read else None
        raise file.error(cause or f"Not well-formed XML: {expat.ErrorString(error.code)}.", error.lineno) from error
    except ValueError as error:
        raise file.error(str(error), parser.CurrentLineNumber) from error
