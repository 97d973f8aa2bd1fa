from typing import Annotated, Any

import typer

from rulekit.base import spec
from rulekit.cli.options import Db, Format, with_options


@with_options(spec.ScoringOptions, spec.MovedData, without=("by", "reverse"))
def compare(
    runs: Annotated[
        list[str] | None, typer.Argument(metavar="[RUN]...", help="Ids or names of runs, a study's name, or latest.")
    ] = None,
    top: Annotated[
        str | None, typer.Option("--top", metavar="N", help="How many rules count as the best. Default: 50.")
    ] = None,
    db: Db = None,
    format: Format = "table",
    **settings: Any,
) -> None:
    """Show how measures agree, and how many of each one's best rules hold on the holdout."""
    from rulekit.study.compare import compare
    from rulekit.study.output import Target

    Target.of(format, None, ()).write_comparison(compare(*runs or (), db=db, top=top, **settings))


def register(app: typer.Typer) -> None:
    app.command()(compare)
