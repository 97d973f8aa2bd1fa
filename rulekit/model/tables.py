"""Contingency tables of many rules at once, holding only the cells seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulekit.model.statistics import Counts


@dataclass(frozen=True, eq=False)
class Tables:
    """The joint distributions of a batch of rules P → Q."""


def two_by_two(counts: "Counts") -> Iterator[Tables]:
    """The tables of item rules: a record holds all of X or not, and all of Y or not."""
    raise NotImplementedError
