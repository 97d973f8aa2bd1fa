"""A group typed once as `FOOD` is still `Food`. As a branch of its own it would make its items look unexpected."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain

from rulekit.api import note
from rulekit.api.ontologies import OntologyFile


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


def usual_spellings(names: Iterable[str], declared: Iterable[str] = ()) -> dict[str, str]:
    """For each name that has another spelling: the declared one, else the most frequent."""
    usual: dict[str, str | None] = {}
    for name in declared:
        key = _folded(name)
        usual[key] = None if key in usual else name
    spellings = {name: usual.setdefault(_folded(name), name) for name, _ in Counter(names).most_common()}
    return {name: meant for name, meant in spellings.items() if meant and meant != name}


def note_spellings(file: OntologyFile, spellings: Mapping[str, str]) -> None:
    if spellings:
        shown = ", ".join(f'"{name}" as "{meant}"' for name, meant in sorted(spellings.items())[:3])
        note(f"{file.path.name}: read {shown}{f' and {len(spellings) - 3:,} more' if len(spellings) > 3 else ''}.")


def with_usual_groups(file: OntologyFile, paths: list[list[str]]) -> list[list[str]]:
    """Level by level. Names at the end of a path are items, and stay as they are written."""
    levels: dict[int, Counter[str]] = defaultdict(Counter)
    for groups, count in Counter(tuple(path[:-1]) for path in paths).items():
        for level, name in enumerate(groups):
            levels[level][name] += count
    spellings = {level: usual_spellings(names) for level, names in levels.items()}
    if not any(spellings.values()):
        return paths
    note_spellings(file, dict(chain.from_iterable(found.items() for found in spellings.values())))
    return [[spellings.get(level, {}).get(name, name) for level, name in enumerate(path)] for path in paths]
