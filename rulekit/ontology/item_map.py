"""`--map`: the user's own table from items to concepts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rulekit.base.errors import InputError, RulekitError, UsageError
from rulekit.ontology.spelling import folded

Place = int | str | None
Row = tuple[str, str, Place]
"""An item, the name of its concept, and the line that says so."""


class ItemMap:
    """Only the rows that some item uses are ever checked, so one map can serve many data sets."""

    def __init__(self, rows: Iterable[Row], source: Path | None, items: Sequence[str]) -> None:
        self._source = source
        self._exact: dict[str, list[tuple[str, Place]]] = defaultdict(list)
        self._respelt: dict[str, list[str]] = defaultdict(list)
        self.is_used = False
        for item, target, line in rows:
            if item and target:
                self._exact[item].append((target, line))
        # A row that spells one item exactly says nothing about another that looks like it.
        for key in self._exact.keys() - set(items):
            self._respelt[folded(key)].append(key)

    def targets(self, item: str) -> list[tuple[str, Place]]:
        """The concept names given for an item, each with its line."""
        keys = [item] if item in self._exact else self._respelt.get(folded(item), []) if self._respelt else []
        self.is_used |= len(keys) == 1
        return self._exact[keys[0]] if len(keys) == 1 else []

    def error(self, cause: str, line: Place) -> RulekitError:
        return InputError(self._source, cause, line) if self._source else UsageError(f"--map: {cause}")


def read_item_map(given: Path | Mapping[Any, Any], items: Sequence[str]) -> ItemMap:
    """From a file or a dict."""
    if isinstance(given, Mapping):
        pairs = ((item, target) for item, target in given.items() if target is not None)
        return ItemMap(((str(item).strip(), str(target).strip(), None) for item, target in pairs), None, items)
    return ItemMap(_rows_of(given), given, items)


def _rows_of(path: Path) -> list[Row]:
    """Without named columns a header is left in, as a row that no item uses."""
    from rulekit.data.formats import read_grid
    from rulekit.data.grid import find_column

    grid = read_grid(path)
    grid.refuse_rules("a map")
    header, body = grid.split_header("item", "concept")
    item, concept = find_column(header, "item", "items"), find_column(header, "concept", "concepts")
    if item is None or concept is None:
        filled = [column for column in range(grid.width) if grid.codes(column).any()]
        if len(filled) != 2:
            cause = f"A map has two columns, items and their concepts, but this has {len(filled)}."
            raise InputError(path, cause + " If it has more, head those two `item` and `concept`.")
        body = grid
        item, concept = filled[::-1] if concept == filled[0] or item == filled[1] else filled
    return list(zip(body.column(item), body.column(concept), map(body.place, range(len(body))), strict=True))
