"""YAML and JSON, within limits and with errors that name the line."""

import json
from typing import Any

from rulekit.base.errors import InputError
from rulekit.data.files import Source

MAX_DEPTH = 200
MAX_ALIASED_VALUES = 1_000_000
_YAML_HINTS = {
    "\t": " Indent with spaces, not tabs.",
    "\u00a0": " There is a no-break space here: type an ordinary one.",
    "```": " Remove the ``` lines around it.",
}


def read_json(text: str, source: Source) -> Any:
    """The value that a JSON text holds."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(source, f"This is not valid JSON: {error.msg}, column {error.colno}.", error.lineno) from error
    except RecursionError:
        raise InputError(source, "The JSON is nested too deeply.") from None
    except ValueError as error:
        raise InputError(source, "The JSON holds a number with too many digits.") from error


def read_yaml(text: str, source: Source) -> Any:
    """Dicts, lists and strings: `no`, `010` and `null` stay text. Only a value that is left out is None.

    A key that a mapping repeats is an error, as are nesting past 200 levels and aliases that stand for more than a
    million values.
    """
    import yaml

    builder = _Builder(source)
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            builder.take(type(event).__name__, event)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        nearby = "\n".join(text.split("\n")[max(line - 2, 0) : line]) if line else ""
        hint = next((hint for mark, hint in _YAML_HINTS.items() if mark in nearby), "")
        raise InputError(source, f"This is not valid YAML: {error.problem}.{hint}", line) from error
    except yaml.YAMLError as error:
        raise InputError(source, f"This is not valid YAML: {str(error).splitlines()[0]}.") from error
    return builder.documents[0] if builder.documents else None


class _Builder:
    """Builds values from the parser's events, so that depth and size are known before they can do harm."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.documents: list[Any] = []
        self.open: list[tuple[list[Any], list[int], str | None, int]] = []
        """For each unfinished collection: its values, their lines, its anchor, and `size` at its start."""
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = self.aliased = 0

    def take(self, kind: str, event: Any) -> None:
        line = event.start_mark.line + 1
        if kind == "ScalarEvent":
            self.size += 1
            self._add(event.value if event.value or event.style else None, line, event.anchor, 1)
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            if len(self.open) == MAX_DEPTH:
                raise InputError(self.source, f"Nested more than {MAX_DEPTH} levels deep, the limit.", line)
            self.open.append(([], [], event.anchor, self.size))
            self.size += 1
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            values, lines, anchor, size_before = self.open.pop()
            value = self._mapping(values, lines) if kind == "MappingEndEvent" else values
            self._add(value, line, anchor, self.size - size_before)
        elif kind == "AliasEvent":
            if event.anchor not in self.anchors:
                raise InputError(self.source, f"The alias *{event.anchor} has no finished anchor above it.", line)
            value, size = self.anchors[event.anchor]
            self.size += size
            self.aliased += size
            if self.aliased > MAX_ALIASED_VALUES:
                raise InputError(self.source, f"Aliases stand for over {MAX_ALIASED_VALUES:,} values, the limit.", line)
            self._add(value, line, None, size)

    def _add(self, value: Any, line: int, anchor: str | None, size: int) -> None:
        if anchor:
            self.anchors[anchor] = value, size
        if self.open:
            self.open[-1][0].append(value)
            self.open[-1][1].append(line)
        elif value is not None:
            if self.documents:
                raise InputError(self.source, "The file holds more than one YAML document.", line)
            self.documents.append(value)

    def _mapping(self, values: list[Any], lines: list[int]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        line_of: dict[str, int] = {}
        for key, value, line in zip(values[::2], values[1::2], lines[::2], strict=True):
            if not isinstance(key, str):
                raise InputError(self.source, "A key must be text.", line)
            if key in line_of:
                raise InputError(self.source, f'The key "{key}" is already on line {line_of[key]}.', line)
            line_of[key] = line
            merged = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(part, dict) for part in merged):
                for part in merged:
                    mapping = part | mapping
            else:
                mapping[key] = value
        return mapping
