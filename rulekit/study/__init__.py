"""Studies: many runs from one file, on this machine or on a cluster, and comparisons between runs."""

from rulekit.study.run import StudyResult, run_study

__all__ = ["StudyResult", "run_study"]
