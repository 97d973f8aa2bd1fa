"""The runs of a study that share a rule set, which are always done together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulekit.base.errors import RulekitError, TooManyRules
from rulekit.base.spec import Spec
from rulekit.pipeline.runner import Runner
from rulekit.results.ranking import Ranking
from rulekit.results.run import Run


class Task(NamedTuple):
    position: int
    """In the study's combinations."""
    spec: Spec


Batch = Sequence[Task]
Outcome = tuple[int, Run | RulekitError]
"""A task's position, and its stored run or why there is none."""


def rankings(runner: Runner, batch: Batch) -> Iterator[tuple[int, Ranking | RulekitError]]:
    """A run that fails does not stop the others, or one bad corner of a sweep would hold up the rest for good."""
    too_many = None
    for position, spec in batch:
        try:
            yield position, too_many or runner.run(spec)
        except RulekitError as error:
            too_many = error if isinstance(error, TooManyRules) else None
            yield position, error


def run_here(runner: Runner, batches: Sequence[Batch]) -> Iterator[Outcome]:
    for batch in batches:
        for position, result in rankings(runner, batch):
            yield position, result.run if isinstance(result, Ranking) else result
            del result  # so that two rankings are never in memory at once
