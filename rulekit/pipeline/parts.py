"""Reading many data files on Dask workers, so that no process holds them all."""

import shlex
from collections import defaultdict
from dataclasses import fields, replace
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.base.errors import InputError, UsageError
from rulekit.base.notices import note, plural
from rulekit.base.spec import DataOptions, Spec
from rulekit.data import reader
from rulekit.data.bins import MAX_UNBINNED_VALUES, BinRule
from rulekit.data.inputs import expanded
from rulekit.data.numbers import numeric, placeholders
from rulekit.data.texts import texts_of
from rulekit.model.arrays import Codes, Ragged
from rulekit.model.dataset import Columns, Dataset
from rulekit.pipeline import cluster
from rulekit.pipeline.spread_records import SpreadRecords

if TYPE_CHECKING:
    from distributed import Client

PART_BYTES = 256 << 20
"""Files are grouped into parts of about this size, and into at least one part for each worker."""
_MOST_RECORDS = 2**31 - 1


class _Outline(NamedTuple):
    """What the client learns of a part."""

    vocabulary: Dataset
    records: int


def read_in_parts(spec: Spec, client: "Client") -> tuple[SpreadRecords, dict[str, Any]] | None:
    """The records and the settings chosen for them; None where the work cannot be shared."""
    files = expanded(spec.data)
    if len(files) < 2 or not all(isinstance(file, Path) for file in files) or spec.source not in (None, "frequent"):
        note("The workers share only the mining of item rules in several files. This run stays on this machine.")
        return None
    options = DataOptions(**{entry.name: getattr(spec, entry.name) for entry in fields(DataOptions)})
    options = replace(options, domains=spec.domains.absolute() if isinstance(spec.domains, Path) else spec.domains)
    groups = _groups([file.absolute() for file in files], len(client.nthreads()))
    chosen = cluster.submit(client, _settle, options, [file for group in groups for file in group]).result()
    _require_pinned_bins(options, chosen.get("bins", {}))
    readings = [replace(options, **chosen, data=tuple(group)) for group in groups]
    if readings[0].layout == "long":
        _require_whole_baskets(client, readings)
    parts = [cluster.submit(client, _read, reading) for reading in readings]
    outlines = list(cluster.results([cluster.submit(client, _outline, part) for part in parts], "Reading the data"))
    vocabulary, recodes = _merged([outline.vocabulary for outline in outlines])
    _require_few_numbers(options, vocabulary)
    sizes = [outline.records for outline in outlines]
    if not 0 < sum(sizes) <= _MOST_RECORDS:
        raise InputError(
            spec.data[0], f"It holds {plural(sum(sizes), 'record')}; from 1 to {_MOST_RECORDS:,} can be mined."
        )
    size = f"{plural(sum(sizes), 'record')}, {plural(len(vocabulary.items), 'item')}, read as {readings[0].layout}"
    note(f"{plural(len(files), 'file')} in {plural(len(parts), 'part')} on the workers: {size}.")
    parts = [cluster.submit(client, _recoded, part, codes) for part, codes in zip(parts, recodes, strict=True)]
    return SpreadRecords(client, parts, sizes, vocabulary), chosen


def _groups(files: list[Path], workers: int) -> list[list[Path]]:
    """Runs of files of about equal size. A very small part would be mined at a very low count."""
    sizes = np.array([file.stat().st_size + 1 for file in files])
    count = max(workers, -(-sizes.sum() // PART_BYTES))
    groups = defaultdict(list)
    for file, place in zip(files, (np.cumsum(sizes) - sizes / 2) * count // sizes.sum(), strict=True):
        groups[place].append(file)
    parts: list[list[Path]] = []
    size_of = dict(zip(files, sizes, strict=True))
    for group in groups.values():
        tiny = [4 * count * sum(map(size_of.__getitem__, part)) < sizes.sum() for part in (group, *parts[-1:])]
        if parts and any(tiny):
            parts[-1] += group
        else:
            parts.append(group)
    return parts


def _settle(options: DataOptions, files: list[Path]) -> dict[str, Any]:
    """How to read all the files, as the first one with records tells."""
    for file in files:
        data, chosen = reader.read_settled(replace(options, data=(file,)), allow_empty=file != files[-1])
        if len(data):
            break
    return chosen


def _read(options: DataOptions) -> Dataset:
    return reader.read_dataset(options, allow_empty=True)


def _outline(data: Dataset) -> _Outline:
    return _Outline(data.take(slice(0)), len(data))


def _recoded(data: Dataset, codes: Codes) -> Ragged:
    return Ragged(data.baskets.offsets, codes[data.baskets.codes])


def _merged(parts: list[Dataset]) -> tuple[Dataset, list[Codes]]:
    """One vocabulary, and for each part its items' codes there."""
    code_of: dict[str, int] = {}
    recodes = [np.array([code_of.setdefault(item, len(code_of)) for item in part.items], np.int32) for part in parts]
    columns = next((part.columns for part in parts if part.columns), None)
    if columns is not None:
        of_item = np.zeros(len(code_of), np.int32)
        for part, codes in zip(parts, recodes, strict=True):
            if part.columns is not None:
                if set(part.columns.names) != set(columns.names):
                    differing = min(set(part.columns.names) ^ set(columns.names))
                    raise UsageError(f'The files must have the same columns, but only some have "{differing}".')
                of_item[codes] = np.array([columns.names.index(name) for name in part.columns.names])[
                    part.columns.of_item
                ]
        columns = Columns(columns.names, of_item, columns.domains)
    return Dataset(list(code_of), Ragged.of([]), columns), recodes


def _typed_bins(options: DataOptions) -> dict[str, BinRule]:
    return {column.casefold(): BinRule.of(column, rule) for column, rule in options.bins.items()}


def _require_pinned_bins(options: DataOptions, chosen: dict[str, str]) -> None:
    typed = _typed_bins(options)
    loose = [
        f"--bins {shlex.quote(f'{column}={rule}')}"
        for column, rule in chosen.items()
        if (typed[column.casefold()].quantiles if column.casefold() in typed else rule != "none")
    ]
    if loose:
        raise UsageError(f"With --scheduler, bins need fixed cut points. The first file suggests: {' '.join(loose)}")


def _require_few_numbers(options: DataOptions, vocabulary: Dataset) -> None:
    """A column can have few enough values in the first file, yet be one that a single machine would bin."""
    if vocabulary.columns is None:
        return
    typed, of_item = _typed_bins(options), vocabulary.columns.of_item
    for column, name in enumerate(vocabulary.columns.names):
        values = texts_of(
            [vocabulary.items[code][len(name) + 1 :] for code in np.flatnonzero(of_item == column).tolist()]
        )
        if len(values) > MAX_UNBINNED_VALUES and name.casefold() not in typed:
            is_number = numeric(values)
            if is_number.sum() > MAX_UNBINNED_VALUES and (is_number | placeholders(values)).all():
                raise UsageError(
                    f"With --scheduler, say how to bin a numeric column: --bins {name}=CUTS or {name}=none."
                )


def _require_whole_baskets(client: "Client", readings: list[DataOptions]) -> None:
    found = list(cluster.results([cluster.submit(client, _basket_keys, each) for each in readings], "Checking baskets"))
    keys = np.sort(np.concatenate(found))
    if len(shared := keys[1:][keys[1:] == keys[:-1]]):
        first, second, *_ = (each.data for each, own in zip(readings, found, strict=True) if shared[0] in own)
        where = f"one of {first[0].name} to {first[-1].name} and one of {second[0].name} to {second[-1].name}"
        raise UsageError(f"With --scheduler, all rows of a basket must be in one file, but a basket id is in {where}.")


def _basket_keys(options: DataOptions) -> NDArray[np.uint64]:
    ids = reader.basket_ids(options)
    return np.frombuffer(b"".join(blake2b(text.encode(), digest_size=8).digest() for text in ids), np.uint64)
