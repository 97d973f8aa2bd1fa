"""For measures that test a rule's counts."""

from rulekit.counting.evidence import sides_evidence

__all__ = ["sides_evidence"]
