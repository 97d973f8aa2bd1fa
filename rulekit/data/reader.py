"""From the data options to a `Dataset`."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from rulekit.base.errors import InputError, UsageError
from rulekit.base.notices import Advance, note, plural, progress, warn
from rulekit.base.spec import DataOptions
from rulekit.data.baskets import joined_baskets, read_baskets, read_long
from rulekit.data.bins import BinRule
from rulekit.data.conditions import Condition, filtered
from rulekit.data.dialect import separator_name
from rulekit.data.files import Source, short_name
from rulekit.data.grid import filled_rows
from rulekit.data.grid_recognition import settle_grid
from rulekit.data.headers import grid_tables
from rulekit.data.inputs import Input, expanded, open_input, open_query
from rulekit.data.recognition import settle_table
from rulekit.data.records import read_onehot, read_table
from rulekit.data.tables import GridTable, Table
from rulekit.data.texts import merged, texts_of
from rulekit.model.arrays import Ragged
from rulekit.model.dataset import Dataset

_READERS = {"basket": read_baskets, "long": read_long, "table": read_table, "onehot": read_onehot}
_LAYOUTS_OF_OPTION = {
    "basket_column": ("long", "basket"),
    "item_column": ("long", "basket"),
    "bins": ("table",),
    "domains": ("table",),
}


def read_dataset(options: DataOptions, *, allow_empty: bool = False) -> Dataset:
    """All the inputs as one data set. Having no records is an error, unless this is only a part of the data."""
    return read_settled(options, allow_empty=allow_empty)[0]


def read_settled(
    options: DataOptions, *, allow_empty: bool = False, has_columns: bool = False
) -> tuple[Dataset, dict[str, Any]]:
    """The data set, and the settings that were chosen for it.

    With `dataclasses.replace(options, **settings)` any further file of the same shape is read in the same way.
    `has_columns` rules out that it is baskets.
    """
    if any(isinstance(given, Dataset) for given in options.data):
        return _already_read(options), {}
    reading = _Reading(options, has_columns)
    inputs = expanded(options.data)
    size = sum(given.stat().st_size for given in inputs if isinstance(given, Path) and given.is_file())
    with progress("Reading the data", size or None) as advance:
        tables = reading.tables(inputs, advance)
        first = next(tables, None)
        data = Dataset([], Ragged.of([]))
        if first is not None:
            data, chosen = _READERS[reading.layout](chain([first], tables), reading.options)
            reading.settle(chosen)
    if len(data) == 0 and not allow_empty:
        raise InputError(reading.source(), reading.why_empty())
    reading.report(data)
    return data, reading.pinned()


def basket_ids(options: DataOptions) -> list[str]:
    """The distinct ids of long data, after `--where`."""
    reading = _Reading(options)
    tables = reading.tables(expanded(options.data), lambda _: None)
    ids = [table.column(table.position(reading.options.basket_column or "", "--basket-column")) for table in tables]
    return merged([column.texts for column in ids])[0][1:].to_pylist()


def check(options: DataOptions) -> None:
    """Refuse what is wrong whatever the data holds."""
    for condition in options.where:
        Condition.of(condition, options.missing)
    for column, rule in options.bins.items():
        BinRule.of(column, rule)
    for name, layouts in _LAYOUTS_OF_OPTION.items():
        if getattr(options, name) and options.layout not in (None, *layouts):
            raise UsageError(f"{options.flag(name)} is for the {layouts[0]} layout, not {options.layout}.")


class _Reading:
    """One pass over the inputs. The first rows settle how all are read."""

    def __init__(self, options: DataOptions, has_columns: bool = False) -> None:
        if not options.data and not options.data_url:
            raise UsageError("Give data files, or --data-url and --query.")
        check(options)
        self.given = self.options = options
        self.has_columns = has_columns
        self.conditions = [Condition.of(typed, options.missing) for typed in options.where]
        self.chosen: dict[str, Any] = {}
        self.sources: list[Source] = []
        self.empty_sources: list[str] = []
        self.separators: set[str | None] = set()
        self.rows = self.kept = 0

    @property
    def layout(self) -> str:
        return self.options.layout or "basket"

    def source(self, spell: Callable[[Source], str] = str) -> str:
        more = len(self.sources) - 1
        return spell(self.sources[0]) + (f" and {more:,} more" if more else "")

    def settle(self, settings: dict[str, Any]) -> None:
        self.chosen |= {name: value for name, value in settings.items() if value != getattr(self.given, name)}
        self.options = replace(self.options, **settings)
        check(self.options)

    def tables(self, inputs: list[Any], advance: Advance) -> Iterator[Table]:
        opened = (open_input(given, self.options, self._named(), advance) for given in inputs)
        for each in opened if inputs else [open_query(self.options)]:
            self.sources.append(each.source)
            for table in self._tables_of(each):
                self.rows += len(table)
                self.separators.add(table.separator)
                table = filtered(table, self.conditions)
                self.kept += len(table)
                yield table

    def pinned(self) -> dict[str, Any]:
        """A part with one item a line would show no separator of its own."""
        separator, *others = self.separators or [None]
        shared = separator and not others and not self.given.separator
        return self.chosen | ({"separator": separator} if shared else {})

    def why_empty(self) -> str:
        if self.rows and not self.kept:
            return f"None of its {plural(self.rows, 'row')} passes --where."
        return "It holds no rows of data." if self.separators else "It is empty."

    def report(self, data: Dataset) -> None:
        if self.empty_sources and len(data):
            warn(f"{plural(len(self.empty_sources), 'input')} held nothing, starting with {self.empty_sources[0]}.")
        if self.conditions:
            note(f"--where kept {self.kept:,} of {plural(self.rows, 'row')}.")
        size = plural(len(data), "basket" if self.layout in ("basket", "long") else "record")
        settings: dict[str, str] = {
            name: self.chosen[name] for name in ("layout", "basket_column", "item_column") if name in self.chosen
        }
        if self.separators == {" "} and not self.given.separator:
            settings["separator"] = separator_name(" ")
        pins = " ".join(f"{self.options.flag(name)} {shlex.quote(value)}" for name, value in settings.items())
        note(
            f"{self.source(short_name)}: {size}, {plural(len(data.items), 'item')}"
            + (f", read as {pins}" if pins else ".")
        )
        by_case = dict(zip(map(str.casefold, data.items), data.items, strict=True))
        if len(by_case) < len(data.items):
            item = next(item for item in data.items if by_case[item.casefold()] != item)
            example = f'"{item}" and "{by_case[item.casefold()]}"'
            warn(f"Items that differ only in letter case are counted apart, such as {example}.")

    def _named(self) -> list[str]:
        """The columns that the options speak of."""
        options = self.options
        named = [options.basket_column, options.item_column, *options.drop, *options.bins]
        return [*filter(None, named), *(condition.column for condition in self.conditions)]

    def _tables_of(self, opened: Input) -> Iterator[Table]:
        is_baskets = opened.is_list and self.layout == "basket" and not self.options.columns and not self._named()
        pieces: Iterator[Any] = opened.pieces
        if opened.is_list and not is_baskets:
            pieces = filter(len, map(filled_rows, pieces))
        first = next(pieces, None)
        if first is None:
            self.empty_sources.append(short_name(opened.source))
            return iter(())
        pieces = chain([first], pieces)
        is_first = not self.separators
        if isinstance(first, Table):
            if is_first:
                self.settle(settle_table(first, self.options, self.has_columns))
            return pieces
        if is_baskets:
            self.settle({"layout": "basket"})
            return (GridTable.of(grid, (), self.options.missing) for grid in pieces)
        if is_first:
            self.settle(settle_grid(first, self.options, self._named(), self.has_columns))
        return grid_tables(pieces, self.options, self._named())


def _already_read(options: DataOptions) -> Dataset:
    if unusable := sorted(options.settings(DataOptions).keys() - {"data", "layout"}):
        raise UsageError(f"{options.flag(unusable[0])} cannot change a data set that is already read.")
    if len(options.data) == 1:
        return options.data[0]
    if not all(isinstance(given, Dataset) and given.columns is None for given in options.data):
        raise UsageError(
            "Data sets that are already read can only be joined if all are baskets. Read them in one call."
        )
    return joined_baskets([(texts_of(data.items), data.baskets) for data in options.data])
