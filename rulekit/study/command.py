"""`rulekit run` from start to finish."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rulekit.base.spec import OutputOptions
from rulekit.host.registry import Host
from rulekit.pipeline.jobs import Db, show
from rulekit.pipeline.writing import Destination
from rulekit.results.sweep import with_sweep
from rulekit.store import open_store
from rulekit.study.file import parse_overrides, read_study
from rulekit.study.output import Target
from rulekit.study.run import carry_out


def run_and_write(
    path: Path, assignments: Sequence[str], options: OutputOptions, *, db: Db, jobs: int, scheduler: str | None
) -> None:
    """HTML is the study's report; every other format is its summary."""
    study = read_study(path, parse_overrides(assignments))
    specs = [spec for _, spec in study.combinations]
    inputs = [file for s in specs for file in (*s.data, *s.ontology, s.rules, s.map, s.domains, *s.plugins)]
    target = Target.of(options.format, options.output, [path, *inputs], html=True)
    result = carry_out(study, db, jobs, scheduler)
    first = result.runs[0]
    assert first.id is not None
    view = {"plugins": specs[0].plugins}
    if target.format == "html":
        with open_store(db) as store:
            report = with_sweep(show(first.id, view, db=db, printing=False), result.runs, store.load)
        Destination.of(replace(options, all=True), Host()).write(report)
        if target.path is None:
            return
        target = Target("table", None)
    target.write_comparison(result.summary)
    if len(result.runs) == 1 and target == ("table", None):
        # There is nothing to compare a single run with, so its rules are what the user came for.
        print()
        show(first.id, view, db=db, printing=True)
