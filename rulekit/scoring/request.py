"""What the host asks of a rule source."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from rulekit.base.errors import MissingInput
from rulekit.base.spec import DEFAULT_MAX_RULES
from rulekit.counting.records import LocalRecords, Records
from rulekit.model.arrays import Mask, Ragged
from rulekit.model.dataset import Dataset
from rulekit.model.rules import RuleSet
from rulekit.model.sides import SideLimits


@dataclass(frozen=True, eq=False, kw_only=True)
class Request:
    """Masks and codes are over the data's items, or over its columns for attribute rules."""

    records: Records | None = None
    """The data, here or on Dask workers."""
    rules: Any = None
    """What `--rules` gave: a path or a DataFrame."""
    min_count: int = 1
    min_confidence: Fraction = Fraction(0)
    max_length: int | None = None
    max_consequent: int | None = None
    max_rules: int = DEFAULT_MAX_RULES
    limits: SideLimits = field(default_factory=SideLimits)
    conflicts: Ragged | None = None
    """For each item, those that no rule may hold with it: its ancestors, under `--propagate`."""
    keep: Callable[[RuleSet], Mask] | None = None
    """Which rules of a batch pass `--min-du` and `--non-redundant`. Only those count against `max_rules`."""

    @property
    def data(self) -> Dataset:
        """The records, in memory."""
        if not isinstance(self.records, LocalRecords):
            raise MissingInput("This rule source needs data on this machine.")
        return self.records.data
