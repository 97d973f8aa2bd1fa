from pathlib import Path
from typing import Annotated, Any

import typer

from rulekit.base.spec import OutputOptions
from rulekit.cli.options import Db, with_options


@with_options(OutputOptions, without=("all", "format", "output"))
def diff(
    before: Annotated[str, typer.Argument(metavar="BEFORE", help="A run's id, its name, or latest.")],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="The run to compare it with.")],
    all: Annotated[bool, typer.Option("--all", help="Output every change.")] = False,
    format: Annotated[str | None, typer.Option("--format", metavar="FORMAT", help="table, csv or json.")] = None,
    output: Annotated[
        str | None, typer.Option("--output", metavar="FILE", help="Write to a .csv or .json file.")
    ] = None,
    db: Db = None,
    **settings: Any,
) -> None:
    """Show the settings that differ between two runs, and the rules that came, went and moved."""
    from rulekit.study.diff import diff
    from rulekit.study.output import Target

    options = OutputOptions.of({**settings, "all": all, "format": format, "output": output})
    target = Target.of(options.format, options.output, [db and Path(db)])
    target.write_diff(diff(before, after, db=db, hide=options.hide), options)


def register(app: typer.Typer) -> None:
    app.command()(diff)
