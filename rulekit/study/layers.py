"""One layer of a study's settings (the top of the file, a case, a step of the sweep, `--set`), and layers stacked."""

import os
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

from rulekit.base.errors import UsageError, suggestion
from rulekit.base.spec import Spec
from rulekit.host.parameters import split_label
from rulekit.pipeline.stored_names import may_be_name

Layer = dict[str, Any]
"""Checked values by setting, None for the default. A key `OWNER.PART` sets one part of another setting."""

FIELDS = {entry.name: entry for entry in fields(Spec)}
_COMPONENTS = ("source", "distance", "set_distance", "measures", "by")
_FILE_OR_NAME = ("ontology", "rules")
_MISPLACED = {
    **{
        key: f"It does not decide a result: pass --{key} to rulekit {command}."
        for command, keys in {"run": "db jobs scheduler output format", "show": "top all hide"}.items()
        for key in keys.split()
    },
    **dict.fromkeys(("sweep", "cases"), "It belongs at the top of the study file, not indented."),
}
_SQLITE = "sqlite:///"


def setting_name(key: str, also: Iterable[str] = ()) -> str:
    """The one spelling of a key. `also` are the keys besides settings that are valid in this place."""
    owner, dot, part = key.strip().partition(".")
    try:
        return Spec.field_name(owner.lower()) + dot + part
    except UsageError:
        if dot:
            return key.strip()
    if key in _MISPLACED:
        raise UsageError(f'Unknown key "{key}". {_MISPLACED[key]}')
    raise UsageError(f'Unknown key "{key}".{suggestion(key.replace("-", "_"), [*FIELDS, *also])}')


def checked(name: str, value: Any, folder: Path) -> Any:
    """A setting's value, with its paths starting from `folder`."""
    if value in (None, "") or (value in ("null", "~") and name not in ("missing", "separator")):
        return None
    owner, dot, part = name.partition(".")
    try:
        if _has_entries(owner) and dot:
            return FIELDS[owner].metadata["convert"]({part: value})[part.strip()]
        value = rejoined(name, value) if isinstance(value, list) else value
        _check_shape(name, value)
        if name in ("data", *_FILE_OR_NAME) and "://" in str(value):
            raise ValueError("takes no URL. For data in a database, give data_url and query")
        return _parameter(value, folder) if dot else _located(name, FIELDS[name].metadata["convert"](value), folder)
    except (ValueError, TypeError) as error:
        raise UsageError(f"{name} {error}.") from error


def rejoined(name: str, values: list[Any]) -> list[Any]:
    """YAML splits `[general:alpha=2,a=0]` at its comma. `a=0` can be no name, so it belongs to what came before."""
    whole: list[Any] = []
    for value in values:
        follows_parameters = name in _COMPONENTS and whole and isinstance(whole[-1], str) and ":" in whole[-1]
        if follows_parameters and isinstance(value, str) and "=" in value.partition(":")[0]:
            whole[-1] += f",{value}"
        else:
            whole.append(value)
    return whole


def stacked(layers: Iterable[Layer]) -> tuple[Spec, set[str]]:
    """The specification in which later layers win, and the `OWNER.PART` keys that found their owner."""
    given = {name: value for layer in layers for name, value in layer.items()}
    settings = {name: value for name, value in given.items() if value is not None and "." not in name}
    applied = {name for name, value in given.items() if "." in name and _set_part(settings, name, value)}
    return Spec(**settings), applied


def _has_entries(name: str) -> bool:
    return name in FIELDS and FIELDS[name].metadata["repeat"] == "pairs"


def _check_shape(name: str, value: Any) -> None:
    """From Python some settings take objects. In a file, a list or mapping in their place is a mistake."""
    if name in ("map", "domains", "columns", "levels") or _has_entries(name):
        return
    several = isinstance(value, list) and name in FIELDS and FIELDS[name].metadata["repeat"]
    for part in value if several else [value]:
        if isinstance(part, list):
            raise ValueError("takes no list here. To try several values, move it under sweep")
        if not isinstance(part, str):
            form = ', as in "general:alpha=2,a=0"' if name in ("measures", "by") else ""
            raise ValueError(f"takes text{form}, not a {'mapping' if isinstance(part, dict) else type(part).__name__}")


def _located(name: str, value: Any, folder: Path) -> Any:
    if isinstance(value, tuple):
        return tuple(_located(name, part, folder) for part in value)
    if name == "data_url" and value.startswith(_SQLITE):
        return _SQLITE + str(folder / value.removeprefix(_SQLITE))
    if name in _COMPONENTS and isinstance(value, str):
        for parameter, text in split_label(value)[1].items():
            if (located := _parameter(text, folder)) != text:
                value = _with_parameter(value, parameter, located)
    if not isinstance(value, Path):
        return value
    # A file of that name in the working folder must not stand in for one that is missing beside the study.
    stored = name in _FILE_OR_NAME and may_be_name(value) and not (folder / value).is_file()
    return value if stored else (folder / value).parent.resolve() / value.name


def _parameter(text: str, folder: Path) -> str:
    """A plugin's parameter stays as typed, unless it names a file beside a study that is run from elsewhere."""
    return str(folder / text) if folder != Path.cwd() and os.path.isfile(folder / text) else text


def _set_part(settings: dict[str, Any], name: str, value: Any) -> bool:
    """`weight.Kiwi` is an entry of a setting; `general.alpha` or `by.alpha` a parameter of a measure and the like."""
    owner, _, part = name.partition(".")
    if _has_entries(owner):
        settings[owner] = _with_entry(settings.get(owner, {}), part, value)
        return True
    found = False
    for setting in _COMPONENTS:
        current = settings.get(setting, FIELDS[setting].default)
        labels = list(current) if isinstance(current, tuple) else [current]
        for position, label in enumerate(labels):
            if isinstance(label, str) and owner in (setting, split_label(label)[0]):
                labels[position], found = _with_parameter(label, part, value), True
                settings[setting] = tuple(labels) if isinstance(current, tuple) else labels[0]
    return found


def _with_parameter(label: str, parameter: str, value: str | None) -> str:
    name, given = split_label(label)
    parameters = _with_entry(given, parameter.replace("-", "_"), value)
    return f"{name}:{','.join(map('='.join, parameters.items()))}" if parameters else name


def _with_entry(entries: dict[str, Any], key: str, value: Any) -> dict[str, Any]:
    return {name: entry for name, entry in {**entries, key: value}.items() if entry is not None}
