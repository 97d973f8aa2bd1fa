"""What every reader returns: the rules of one file as it lists them, not yet checked."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from rulekit.api import Codes, InputError, Ragged

Splitter = Callable[[Any], Iterable[Hashable]]
"""Gives the items of one side, or raises `ValueError` with the cause."""


class Origin(NamedTuple):
    """Where rules stand in their file, for messages."""

    source: str
    place: Callable[[int], int | str]

    def error(self, rule: int, cause: str) -> InputError:
        return InputError(self.source, cause, self.place(int(rule)))


class Sides(NamedTuple):
    """Rule `i` is `sets[x[i]] → sets[y[i]]`. Items are as found: untrimmed, and perhaps not text."""

    items: Sequence[Any]
    sets: Ragged
    x: Codes
    y: Codes


@dataclass(frozen=True)
class Listing:
    form: str
    """What the file was recognised as, such as `Weka's output`."""
    origin: Origin
    sides: Sides
    figures: Mapping[str, Any] = field(default_factory=dict)
    """By the names in `figures.LABELS`, one cell a rule: a list, or a NumPy or Arrow array."""
    ids: Sequence[Any] = ()
    """The first cells of an `id` column."""


def distinct(cells: Iterable[Hashable]) -> tuple[list[Any], Codes]:
    """The distinct cells in order of appearance, and each cell's position among them."""
    seen: dict[Hashable, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(seen.__getitem__, cells), np.int32)
    return list(seen), codes


def split_sides(cells: Sequence[Any], codes: Codes, split: Splitter, origin: Origin) -> Sides:
    """Split each distinct cell once. `codes` gives the cell of every antecedent, and then of every consequent."""
    rule_count = len(codes) // 2
    seen: dict[Hashable, int] = defaultdict(count().__next__)
    flat: list[int] = []
    offsets = [0]
    try:
        for cell in cells:
            flat += map(seen.__getitem__, split(cell))
            offsets.append(len(flat))
    except ValueError as error:
        raise origin.error(int(np.argmax(codes == len(offsets) - 1)) % rule_count, str(error)) from error
    sets = Ragged(np.array(offsets, np.int64), np.array(flat, np.int32))
    return Sides(list(seen), sets, codes[:rule_count], codes[rule_count:])


def excerpt(cell: Any) -> str:
    """A cell or line in quotes, cut to a length that suits a message."""
    text = " ".join(str(cell)[:200].split())
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'
