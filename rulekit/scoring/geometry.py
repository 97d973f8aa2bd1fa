"""Distances between the sides of rules, by the plugins that a run chose."""

from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import Distance, SetDistance
from rulekit.model.arrays import Index, Scores
from rulekit.model.grounding import Grounding
from rulekit.model.rules import RuleSet


class Geometry:
    """Remembers the concept distances it has computed, since the miner asks about batch after batch of rules."""

    def __init__(self, grounding: Grounding, distance: Bound[Distance], set_distance: Bound[SetDistance]) -> None:
        self.grounding, self.distance, self.set_distance = grounding, distance, set_distance

    @property
    def depth(self) -> float:
        """D."""
        raise NotImplementedError

    @property
    def scale(self) -> float:
        """What DU divides by. NaN where D = 0."""
        raise NotImplementedError

    def between(self, a: Index, b: Index) -> Scores:
        """The distance from concept `a[i]` to `b[i]`; NaN where either is -1."""
        raise NotImplementedError

    def of_rules(self, rules: RuleSet) -> Scores:
        """The set distance of each rule; NaN with an empty side or an unmatched item."""
        raise NotImplementedError

    def deciding_pairs(self, rules: RuleSet) -> tuple[Index, Index, Scores]:
        """For each rule the item of X and the item of Y that decide its distance (or -1), and how far apart they are."""
        raise NotImplementedError

    def path(self, a: int, b: int) -> list[int] | None:
        """The concepts from `a` to `b`, or None where the distance has no path."""
        raise NotImplementedError

    def meeting_point(self, a: int, b: int) -> int:
        """The concept where the two meet: the top of their path, else their deepest common ancestor."""
        raise NotImplementedError
