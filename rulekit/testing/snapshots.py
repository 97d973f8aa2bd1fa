"""Telling what a call changed in its arguments."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rulekit.base.digests import digest, file_digest
from rulekit.model.dataset import Dataset
from rulekit.model.ontology import Ontology


def snapshot(name: str, value: Any) -> dict[str, str]:
    """A digest of every public array, list and value that can be reached, by its path such as `rules.sets.codes`."""
    return dict(_parts(name, value, set()))


def first_change(before: Mapping[str, str], after: Mapping[str, str]) -> str | None:
    """Paths that are new, or held None, are caches that the call filled, and no change."""
    return next((path for path in before if before[path] != after.get(path)), None)


def _parts(path: str, value: Any, above: set[int]) -> Iterator[tuple[str, str]]:
    if isinstance(value, np.ndarray):
        yield path, digest(value.shape, str(value.dtype), value.tobytes())
    elif isinstance(value, str | bytes | int | float):
        yield path, repr(value)
    elif isinstance(value, Path):
        yield path, file_digest(value) if value.exists() else ""
    elif id(value) not in above:
        if isinstance(value, list | dict):
            yield path, str(len(value))
        for step, part in _members(value):
            yield from _parts(path + step, part, above | {id(value)})


def _members(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, Mapping):
        return [(f"[{key!r}]", part) for key, part in value.items()]
    if isinstance(value, list | tuple):
        return [(f"[{position}]", part) for position, part in enumerate(value)]
    if not type(value).__module__.startswith("rulekit."):
        return []
    if isinstance(value, Ontology | Dataset):  # their caches outlive the call, so they are inputs too
        for name, member in vars(type(value)).items():
            if isinstance(member, cached_property):
                getattr(value, name)
    return [(f".{name}", part) for name, part in getattr(value, "__dict__", {}).items() if not name.startswith("_")]
