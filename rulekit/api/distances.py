"""For distance plugins: the batches that a set distance is given."""

from rulekit.scoring.side_pairs import SidePairs

__all__ = ["SidePairs"]
