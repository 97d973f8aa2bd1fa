"""Running a study: check all of it, do what the store lacks, and compare the runs."""

import logging
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekit.base.errors import RulekitError, UsageError
from rulekit.base.notices import logger, note, plural
from rulekit.pipeline.jobs import Db
from rulekit.pipeline.plan import Plan
from rulekit.pipeline.runner import Runner
from rulekit.results.comparison import Comparison, compare_rankings
from rulekit.results.comparison_entries import added_measures
from rulekit.results.display import order_column
from rulekit.results.run import Run
from rulekit.store import open_store
from rulekit.study.batches import Batch, Outcome, Task, run_here
from rulekit.study.file import Study, read_study

if TYPE_CHECKING:
    from rulekit.store import Store


@dataclass(frozen=True, eq=False, repr=False)
class StudyResult:
    name: str
    runs: list[Run]
    """Case after case, with the sweep's last setting varying fastest."""
    reused: int
    """How many of them the store already held."""
    summary: Comparison

    def __repr__(self) -> str:
        return repr(self.summary)


def run_study(
    study: str | Path,
    settings: Mapping[str, Any] | None = None,
    *,
    db: Db = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> StudyResult:
    """Store a run for each combination that the store does not hold yet. `settings` does what `--set` does."""
    return carry_out(read_study(Path(study).expanduser(), settings), db, jobs, scheduler)


def carry_out(study: Study, db: Db, jobs: int, scheduler: str | None) -> StudyResult:
    if jobs < 1:
        raise UsageError("--jobs must be at least 1.")
    if jobs > 1 and scheduler:
        raise UsageError("Give --jobs or --scheduler, not both.")
    for label, spec in study.combinations:
        with _blamed(study, label):
            Plan.of(spec)
    with open_store(db, create=True) as store, _each_note_once():
        runs, reused = _complete(study, store, jobs, scheduler)
        store.record_study(study.name, [run.id for run in runs if run.id is not None])
        note(f"Study {study.name}: {plural(len(runs), 'run')} in {store}, {len(runs) - reused} new, {reused} reused.")
        extras = {frozenset(added_measures(run)) - {order_column(run)} for run in runs}
        summary = compare_rankings(map(store.load, runs), runs=True, measures=len(extras) > 1)
    return StudyResult(study.name, runs, reused, summary)


def _complete(study: Study, store: "Store", jobs: int, scheduler: str | None) -> tuple[list[Run], int]:
    runner = Runner(store)
    runs: dict[int, Run] = {}
    batches: dict[str | int, list[Task]] = {}
    keys: set[str] = set()
    for position, (label, spec) in enumerate(study.combinations):
        with _blamed(study, label):
            if (key := runner.key(spec)) in keys:
                note(f"{label}: left out, since an earlier run has the same settings and its files the same content.")
                continue
            keys.update([key] if key else [])
            if run := runner.stored(spec):
                runs[position] = run
            else:
                batches.setdefault(runner.rules_key(spec) or position, []).append(Task(position, spec))
    reused, total = len(runs), len(runs) + sum(map(len, batches.values()))
    failures: dict[int, RulekitError] = {}
    with closing(_outcomes(runner, store, list(batches.values()), jobs, scheduler)) as outcomes:
        for position, outcome in outcomes:
            if isinstance(outcome, Run):
                runs[position] = outcome
                for said in outcome.notes:
                    note(said)
                result = f"{plural(outcome.rule_count, 'rule')}, stored as run {outcome.id}"
            else:
                failures[position], result = outcome, "failed"
            note(f"[{len(runs) + len(failures)}/{total}] {study.combinations[position].label or study.name}: {result}.")
    if failures:
        raise _failure(study, failures, len(runs)) from next(iter(failures.values()))
    return [runs[position] for position in sorted(runs)], reused


def _outcomes(
    runner: Runner, store: "Store", batches: Sequence[Batch], jobs: int, scheduler: str | None
) -> Generator[Outcome, None, None]:
    if scheduler and batches:
        from rulekit.pipeline import cluster
        from rulekit.study.workers import run_on_workers

        with cluster.connect(scheduler) as client:
            for _, spec in (task for batch in batches for task in batch):
                cluster.require_plugins(client, spec)
            yield from run_on_workers(client, store, batches)
    elif jobs > 1 and len(batches) > 1:
        from rulekit.study.processes import run_in_processes

        yield from run_in_processes(store.url, batches, jobs)
    else:
        yield from run_here(runner, batches)


def _failure(study: Study, failures: Mapping[int, RulekitError], stored: int) -> RulekitError:
    """One line for each distinct cause."""
    labels: dict[str, list[str]] = {}
    for position, error in sorted(failures.items()):
        labels.setdefault(str(error), []).append(study.combinations[position].label)
    lines = [
        f"{_place(study, found[0])}{f' and {len(found) - 1} more' * (len(found) > 1)}: {cause}"
        for cause, found in labels.items()
    ]
    lines += [f"{plural(stored, 'other run')} did not fail and will be reused."] if stored else []
    return (UsageError if all(isinstance(error, UsageError) for error in failures.values()) else RulekitError)(
        "\n".join(lines)
    )


def _place(study: Study, label: str) -> str:
    return f"{study.path} ({label})" if label else str(study.path)


@contextmanager
def _blamed(study: Study, label: str) -> Iterator[None]:
    try:
        yield
    except RulekitError as error:
        kind = UsageError if isinstance(error, UsageError) else RulekitError
        raise kind(f"{_place(study, label)}: {error}") from error


@contextmanager
def _each_note_once() -> Iterator[None]:
    """Runs that read the same files say the same things about them."""
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        new = record.getMessage() not in said
        said.add(record.getMessage())
        return new

    logger.addFilter(is_new)
    try:
        yield
    finally:
        logger.removeFilter(is_new)
