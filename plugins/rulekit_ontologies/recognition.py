"""Telling formats apart by a file's first bytes."""

import re

_XML_PROLOG = re.compile(r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)*+", re.DOTALL)
_XML_START = re.compile(r"<(?:\?xml|!--|!DOCTYPE|!doctype|html|[\w.-]+(?::[\w.-]+)?\s+[\w:.-]+\s*=)")
_TURTLE_START = re.compile(
    r"@(?:prefix|base)\s|(?i:prefix\s+[\w.-]*:\s*<|base\s+<)|(?:<[^\s<>]*>|_:\S+)\s*(?:<\w+:|a\s)"
)
_TREE_START = re.compile(r"---|%YAML|concepts\s*:|[^\n,;\t]+:\s*\[|[^\n]+:[ ]*(?:#.*)?\n\s*(?:- |(?<= )[^\n]+:\s)")


def _text(head: bytes) -> str:
    """Good enough for ASCII marks, in UTF-16 too."""
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip()


def _lines(head: bytes) -> list[str]:
    return [line for line in _text(head).split("\n") if line.strip() and not line.lstrip().startswith("#")]


def _start(head: bytes) -> str:
    return "\n".join(_lines(head)[:5]).lstrip()[:1000] + "\n"


def is_owl_xml(head: bytes) -> bool:
    text = _text(head)
    prolog = _XML_PROLOG.match(text)
    root = re.match(r"<(?:[\w.-]+:)?Ontology(?:\s[^>]*)?>", text[prolog.end() if prolog else 0 :])
    return root is not None and ":about" not in root[0]


def is_other_xml(head: bytes) -> bool:
    return bool(_XML_START.match(_text(head))) and not is_owl_xml(head)


def is_turtle(head: bytes) -> bool:
    return bool(_TURTLE_START.match(_start(head)))


def is_functional(head: bytes) -> bool:
    return bool(re.match(r"Prefix\s*\(|Ontology\s*\(\s*(?:<|\w+\s*\()", _start(head)))


def is_json_ld(head: bytes) -> bool:
    text = _text(head)
    return bool(re.match(r'[\[\s]*\{\s*"', text) and re.search(r'"@(?:context|graph|id)"\s*:', text))


def is_obo_graphs(head: bytes) -> bool:
    text = _text(head)
    return text.startswith("{") and bool(re.search(r'"(?:graphs|nodes)"\s*:\s*\[\s*\{', text))


def is_obo(head: bytes) -> bool:
    return bool(re.search(r"\Aformat-version:|^[ \t]*+\[(?:Term|Typedef)\][ \t]*+$", _text(head), re.MULTILINE))


def is_tree(head: bytes) -> bool:
    return bool(_TREE_START.match(_start(head))) and not _text(head).startswith(("{", "[", "<")) and not is_obo(head)


def is_path_lines(head: bytes) -> bool:
    lines = _lines(head)[:500]
    paths = [line for line in lines if re.search(r"\s>\s|[\w)]>\w", line)]
    if 2 * len(paths) < len(lines) - 1 or not paths or _text(head).startswith(("<", "{", "@")) or is_tree(head):
        return False
    # In a table with a column of paths, every line has a separator and hardly two begin alike.
    starts = {line.partition(">")[0] for line in paths}
    separated = any(all(separator in line for line in lines) for separator in ",;\t|")
    return not (separated and (len(starts) > len(paths) / 2 or ">" not in lines[0]))


def is_workbook(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"))
