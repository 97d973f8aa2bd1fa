from pathlib import Path
from typing import Annotated

import typer

from rulekit.base.spec import OutputOptions
from rulekit.cli.options import Db, Scheduler


def run(
    study: Annotated[Path, typer.Argument(metavar="STUDY.yaml", help="The study file.")],
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Replace a setting, or a swept list as sweep.KEY=[a,b]."),
    ] = None,
    jobs: Annotated[int, typer.Option("--jobs", metavar="N", help="Processes to share the runs among.")] = 1,
    scheduler: Scheduler = None,
    db: Db = None,
    format: Annotated[str | None, typer.Option("--format", metavar="FORMAT", help="table, csv, json or html.")] = None,
    output: Annotated[
        str | None,
        typer.Option("--output", metavar="FILE", help="The report as .html, or the summary as .csv or .json."),
    ] = None,
) -> None:
    """Run every combination of a study that the store lacks, and compare the runs."""
    from rulekit.study.command import run_and_write

    options = OutputOptions.of({"format": format, "output": output})
    run_and_write(study, assignments or [], options, db=db, jobs=jobs, scheduler=scheduler)


def register(app: typer.Typer) -> None:
    app.command()(run)
