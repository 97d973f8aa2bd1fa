"""Which item sets a search is for."""

from dataclasses import dataclass

from rulekit.counting.thresholds import ConfidenceTest
from rulekit.model.arrays import Codes, Mask, Ragged

CELLS_PER_RULE = 40
"""A search may hold this many items, summed over its sets, for each rule that it may return. Each takes 8 bytes."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Search:
    ranked: Codes
    """The items to use, rarest first."""
    min_count: int
    max_length: int | None
    conflicts: Ragged
    """For each rank, the higher ranks that no set may hold with it."""
    required: tuple[Mask, ...]
    """Only sets with an item of each mask are wanted, and their subsets."""
    max_cells: int
    """Stop when the sets hold more items than this in all."""
    confidence: ConfidenceTest
    max_rules: int | None
    """Stop once more sets than this are seen to give a confident rule. None where filters may yet drop rules."""
