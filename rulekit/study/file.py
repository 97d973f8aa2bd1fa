"""From a study file to the specification of each of its runs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from rulekit.base.digests import digest
from rulekit.base.errors import InputError, UsageError
from rulekit.base.spec import Spec
from rulekit.base.values import spelling
from rulekit.data.documents import read_yaml
from rulekit.data.files import read_text
from rulekit.data.urls import without_password
from rulekit.results.plain_rows import readable
from rulekit.study.layers import FIELDS, Layer, checked, rejoined, setting_name, stacked

MAX_RUNS = 1000
_SECTIONS = ("sweep", "cases")

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value of the file."""


class Combination(NamedTuple):
    label: str
    """Its case and its steps of the sweep. Empty in a study of one run."""
    spec: Spec


class Study(NamedTuple):
    name: str
    path: Path
    combinations: list[Combination]


def read_study(path: Path, overrides: Mapping[str, Any] | None = None) -> Study:
    """`overrides` replace settings wherever the file has them; a key `sweep.NAME` replaces that list of values."""
    draft = _Draft(path, read_text(path))
    draft.read()
    for key, value in (overrides or {}).items():
        draft.override(key, _as_text(value))
    return draft.study()


def parse_overrides(assignments: Sequence[str]) -> dict[str, Any]:
    """`KEY=VALUE` texts. A value in brackets or braces is YAML, and a repeatable setting may be repeated."""
    overrides: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UsageError(f'--set takes KEY=VALUE, not "{without_password(key)}".')
        key = key if "." in key else setting_name(key)
        value = read_yaml(text, f"--set {key}") if text[:1] + text[-1:] in ("[]", "{}") else text
        if key in overrides and key in FIELDS and FIELDS[key].metadata["repeat"]:
            value = [*_listed(overrides[key]), *_listed(value)]
        overrides[key] = value
    return overrides


def _shown(name: str, written: Any) -> str:
    text = readable(written) or "default"
    return without_password(text) if name == "data_url" else text


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_text(value: Any) -> Any:
    """A value from Python, as if it had been read from the file."""
    if isinstance(value, list | tuple):
        return [_as_text(part) for part in value]
    if isinstance(value, Mapping):
        return {str(key): _as_text(part) for key, part in value.items()}
    return str(value) if isinstance(value, int | float | Path) else value


@dataclass
class _Draft:
    path: Path
    text: str
    common: Layer = field(default_factory=dict)
    cases: list[Layer] = field(default_factory=list)
    sweep: dict[str, list[tuple[Any, Any]]] = field(default_factory=dict)
    """By setting, each value as it was written and as it was checked."""
    places: dict[str, Place] = field(default_factory=dict)

    def read(self) -> None:
        place: Place
        document = self._mapping(read_yaml(self.text, self.path), (), "A study")
        sections = {key.lower(): key for key in document if key.lower() in _SECTIONS}
        self.common = self._layer({key: document[key] for key in document if key not in sections.values()}, ())
        if document.get(key := sections.get("cases", "")):
            with self._at((key,)):
                if not isinstance(document[key], list):
                    raise UsageError('cases is a list: start each case with "- ".')
            for place, case in (((key, number), case) for number, case in enumerate(document[key])):
                self.cases.append(self._layer(self._mapping(case, place, "A case"), place))
        if document.get(key := sections.get("sweep", "")):
            for name, values, place in self._named(self._mapping(document[key], (key,), "The sweep"), (key,)):
                with self._at(place):
                    if any(name in case for case in self.cases):
                        raise UsageError(f"{name} is both swept and set by a case. Keep one of the two.")
                    self._set_sweep(name, values, self.path.absolute().parent)

    def override(self, key: str, value: Any) -> None:
        name = setting_name(key.removeprefix("sweep."))
        self.places.pop(name, None)
        for case in self.cases if name != "name" else ():
            case.pop(name, None)
        if key.startswith("sweep."):
            self._set_sweep(name, value, Path.cwd())
        else:
            self.sweep.pop(name, None)
            self.common[name] = checked(name, value, Path.cwd())

    def study(self) -> Study:
        count = max(len(self.cases), 1) * math.prod(map(len, self.sweep.values()))
        if count > MAX_RUNS:
            raise UsageError(f"{self.path}: its cases and sweep make {count:,} runs; the limit is {MAX_RUNS:,}.")
        stem = self.path.stem
        name = self.common.get("name") or (f"study-{stem}" if stem.isdecimal() or stem == "latest" else stem)
        combinations: dict[str, Combination] = {}
        ownerless = {key for layer in (self.common, self.sweep, *self.cases) for key in layer if "." in key}
        for label, layers in self._variations():
            with self._at((), label):
                spec, applied = stacked([self.common, {"name": name}, *layers])
            ownerless -= applied
            combinations.setdefault(digest(spelling(spec.settings())), Combination(label, spec))
        for key in sorted(ownerless):
            with self._at(self.places.get(key, ())):
                owner = key.partition(".")[0]
                raise UsageError(f'Unknown key "{key}": no run has a measure, distance or source named "{owner}".')
        return Study(name, self.path, list(combinations.values()))

    def _variations(self) -> Iterator[tuple[str, list[Layer]]]:
        for (number, case), *steps in product(enumerate(self.cases or [{}], 1), *self.sweep.values()):
            chosen = dict(zip(self.sweep, steps, strict=True))
            words = [case.get("name") or f"case {number}"] if self.cases else []
            words += [f"{name}={_shown(name, written)}" for name, (written, _) in chosen.items()]
            yield ", ".join(words), [case, {name: value for name, (_, value) in chosen.items()}]

    def _set_sweep(self, name: str, values: Any, folder: Path) -> None:
        if not isinstance(values, list) or not values:
            raise UsageError(f"The sweep needs a list of values for {name}, in brackets: [first, second].")
        self.sweep[name] = [(value, checked(name, value, folder)) for value in rejoined(name, values)]

    def _layer(self, mapping: dict[str, Any], parent: Place) -> Layer:
        layer = {}
        for name, value, place in self._named(mapping, parent):
            with self._at(place):
                layer[name] = checked(name, value, self.path.absolute().parent)
        return layer

    def _named(self, mapping: dict[str, Any], parent: Place) -> Iterator[tuple[str, Any, Place]]:
        keys: dict[str, str] = {}
        for key, value in mapping.items():
            place = (*parent, key)
            with self._at(place):
                name = setting_name(key, () if parent else _SECTIONS)
                if keys.setdefault(name, key) != key:
                    raise UsageError(f'"{key}" and "{keys[name]}" are the same setting. Keep one of the two.')
            self.places[name] = place
            yield name, value, place

    def _mapping(self, value: Any, place: Place, what: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise InputError(self.path, f'{what} is made of "key: value" lines.', self._line(place))
        return value

    @contextmanager
    def _at(self, place: Place, label: str = "") -> Iterator[None]:
        try:
            yield
        except UsageError as error:
            raise UsageError(str(InputError(self.path, str(error), self._line(place) or label))) from error

    def _line(self, place: Place) -> int | None:
        """The line of the key, or of the nearest enclosing one where it was merged in from an alias."""
        import yaml

        documents = yaml.compose_all(self.text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        line, node = None, next((document for document in documents if document.value), None)
        for step in place:
            entries = node.value if node else []
            if isinstance(step, int):
                found = [(entries[step], entries[step])] if entries else []
            else:
                found = [entry for entry in entries if entry[0].value == step]
            line, node = (found[0][0].start_mark.line + 1, found[0][1]) if found else (line, None)
        return line
