"""Which items a rule may hold, and where."""

from typing import NamedTuple

import numpy as np

from rulekit.model.arrays import Mask
from rulekit.model.rules import RuleSet


class SideLimits(NamedTuple):
    """Masks over the items."""

    antecedent: Mask | None = None
    """The antecedent holds only these."""
    consequent: Mask | None = None
    """The consequent holds only these."""
    involving: tuple[Mask, ...] = ()
    """For each of these masks, some item of the rule is in it."""

    def admit(self, rules: RuleSet) -> Mask:
        """Which rules keep the limits."""
        sides, x, y = rules.distinct_sides()
        admitted = np.ones(len(rules), bool)
        for allowed, side in ((self.antecedent, x), (self.consequent, y)):
            if allowed is not None:
                admitted &= (sides.sum(~allowed) == 0)[side]
        for wanted in self.involving:
            holds = sides.sum(wanted) > 0
            admitted &= holds[x] | holds[y]
        return admitted

    def within(self, allowed: Mask) -> "SideLimits":
        """With both sides held to the allowed items as well."""
        antecedent, consequent = (allowed if side is None else allowed & side for side in self[:2])
        return SideLimits(antecedent, consequent, self.involving)
