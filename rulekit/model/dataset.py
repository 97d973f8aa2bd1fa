"""Records as sets of item codes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulekit.base.digests import digest
from rulekit.model.arrays import Codes, Ragged, Selection


@dataclass(frozen=True, eq=False)
class Columns:
    """What a table knows beyond its items. A missing cell is a record that holds no item of that column."""

    names: Sequence[str]
    of_item: Codes
    """For each item, its column's position in `names`."""
    domains: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Declared values, for the columns that have them."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Data in any layout, once it is read."""

    items: Sequence[str]
    """Distinct texts. An item's code is its position here."""
    baskets: Ragged
    """One row a record: distinct codes, in any order. A row may be empty."""
    columns: Columns | None = None
    """For the table and one-hot layouts."""

    def __len__(self) -> int:
        return len(self.baskets)

    def __sizeof__(self) -> int:
        return self.baskets.__sizeof__()

    def __repr__(self) -> str:
        return f"<Dataset: {len(self):,} records, {len(self.items):,} items>"

    @cached_property
    def item_counts(self) -> NDArray[np.int64]:
        """For each item, the records that hold it."""
        counts = np.zeros(len(self.items), np.int64)
        for start in range(0, len(self.baskets.codes), 1 << 18):  # bincount copies its input to 64 bits
            counts += np.bincount(self.baskets.codes[start : start + (1 << 18)], minlength=len(counts))
        return counts

    @cached_property
    def digest(self) -> str:
        columns = self.columns and [list(self.columns.names), self.columns.of_item.tolist(), {**self.columns.domains}]
        return digest(list(self.items), self.baskets.offsets, self.baskets.codes, columns)

    def take(self, records: Selection) -> "Dataset":
        return replace(self, baskets=self.baskets.take(records))
