"""What a search found in several rule sets, as the columns of one export."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from rulekit.model.arrays import Ragged
from rulekit.results.columns import Column, Numbers, RuleIds, Sides, Texts, ranking_columns
from rulekit.store.search import Found


def found_columns(results: Sequence[Found]) -> dict[str, Column]:
    """`name` and `version`, then each column that one of the rankings has. `results` must not be empty."""
    sizes = [len(found.ranking) for found in results]
    entry_of_row = np.repeat(np.arange(len(results), dtype=np.int32), sizes)
    parts = [ranking_columns(found.ranking) for found in results]
    names = dict.fromkeys(name for part in parts for name in part)
    return {
        "name": Texts([found.entry.name for found in results], entry_of_row),
        "version": Numbers(np.array([found.entry.version for found in results]), np.int64, entry_of_row),
        **{name: _joined([part.get(name) for part in parts], sizes) for name in names},
    }


def _joined(parts: Sequence[Column | None], sizes: Sequence[int]) -> Column:
    """One column after another; undefined where a ranking lacks it."""
    first = next(part for part in parts if part is not None)
    if isinstance(first, RuleIds):
        return RuleIds(np.concatenate([cast(RuleIds, part).ids for part in parts]))
    if isinstance(first, Sides):
        return _joined_sides(cast(list[Sides], parts))
    if isinstance(first, Texts):
        return _joined_texts(cast(list[Texts | None], parts), sizes)
    numbers = zip(cast(list[Numbers | None], parts), sizes, strict=True)
    values = [np.full(size, np.nan) if part is None else part.at(slice(None)) for part, size in numbers]
    return Numbers(np.concatenate(values), first.kind)


def _joined_sides(parts: Sequence[Sides]) -> Sides:
    texts: list[str] = []
    sets, codes, sets_before = [], [], 0
    for part in parts:
        sets.append(Ragged(part.sets.offsets, part.sets.codes + len(texts)))
        codes.append(part.codes + sets_before)
        texts += part.texts
        sets_before += len(part.sets)
    return Sides(texts, Ragged.concatenate(sets), np.concatenate(codes))


def _joined_texts(parts: Sequence[Texts | None], sizes: Sequence[int]) -> Texts:
    texts: list[str] = []
    codes = []
    for given, size in zip(parts, sizes, strict=True):
        part = given or Texts([], np.zeros(size, np.int32))
        codes.append(np.where(part.codes < len(part.texts), part.codes + len(texts), -1))
        texts += part.texts
    return Texts(texts, np.concatenate(codes) % (len(texts) + 1))
