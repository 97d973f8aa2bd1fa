"""The columns that every ranking has, and the two that a holdout adds."""

import math

import numpy as np

from rulekit.api import Measure, Rules, Scores, ratio
from rulekit.api.evidence import sides_evidence


def _ratio(name: str, rules: Rules) -> Scores:
    return ratio(name, rules.rule_set.counts, rules.rule_set.statistics.reported)


def count(rules: Rules) -> Scores:
    """Records that hold both sides."""
    return rules.rule_set.counts.n_xy


def support(rules: Rules) -> Scores:
    """The share of records that hold both sides."""
    return _ratio("support", rules)


def confidence(rules: Rules) -> Scores:
    """The share of records with X that also hold Y."""
    return _ratio("confidence", rules)


def lift(rules: Rules) -> Scores:
    """How many times more often X and Y occur together than chance predicts."""
    return _ratio("lift", rules)


def distance(rules: Rules) -> Scores:
    """How far apart the two sides are in the ontology."""
    return rules.geometry.of_rules(rules.rule_set)


def du(rules: Rules) -> Scores:
    """Degree of unexpectedness: the distance as a share of the largest possible."""
    return rules.score("distance") / rules.geometry.scale


def evidence(rules: Rules) -> Scores:
    """The z score of the rule's weakest link."""
    if (exported := rules.rule_set.statistics.reported.get("evidence")) is not None:
        return exported
    links = rules.weakest_links
    return sides_evidence(rules.rule_set.counts) if links is None else links.z


def solid(rules: Rules) -> Scores:
    """Whether the evidence is more than a search of this size finds by chance."""
    if (exported := rules.rule_set.statistics.reported.get("solid")) is not None:
        return exported
    needed = np.array([rules.solid_at.get(length, np.nan) for length in range(max(rules.solid_at, default=0) + 1)])
    z = rules.score("evidence")
    return np.where(np.isnan(z), np.nan, z >= needed[rules.rule_set.lengths])


def holdout_lift(rules: Rules) -> Scores:
    """Lift in the records that were held out."""
    return rules.holdout.score("lift")


def holdout_evidence(rules: Rules) -> Scores:
    """Evidence in the records that were held out."""
    return rules.holdout.score("evidence")


STANDARD = (
    Measure("count", count, range=(0, math.inf)),
    Measure("support", support, range=(0, 1)),
    Measure("confidence", confidence, range=(0, 1)),
    Measure("lift", lift, range=(0, math.inf)),
    Measure("distance", distance, range=(0, math.inf), needs=["ontology"]),
    Measure("du", du, range=(0, 1), needs=["ontology"]),
    Measure("evidence", evidence),
    Measure("solid", solid, range=(0, 1), per_rule=False),
    Measure("holdout_lift", holdout_lift, range=(0, math.inf), needs=["holdout"]),
    Measure("holdout_evidence", holdout_evidence, needs=["holdout"]),
)
