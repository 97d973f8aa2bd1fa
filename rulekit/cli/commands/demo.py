from pathlib import Path
from typing import Annotated, Any

import typer

from rulekit.base.spec import OutputOptions
from rulekit.cli.options import Db, with_options


@with_options(OutputOptions)
def demo(
    files: Annotated[
        Path | None,
        typer.Option("--files", metavar="DIR", help="Only write the shop's baskets and taxonomy there, as CSV."),
    ] = None,
    db: Db = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Do not store the run.")] = False,
    **settings: Any,
) -> None:
    """Rank the baskets of a synthetic shop, and see what lift would have put first."""
    if files is not None:
        from rulekit.demo.shop import write_files

        print(*write_files(files.expanduser()), sep="\n")
    else:
        from rulekit.demo.tour import tour

        tour(settings, db=db, save=not no_save)


def register(app: typer.Typer) -> None:
    app.command()(demo)
