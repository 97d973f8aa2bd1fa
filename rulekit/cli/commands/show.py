from typing import Any

import typer

from rulekit.base import spec
from rulekit.cli.options import Db, RunName, with_options


@with_options(spec.ScoringOptions, spec.SideOptions, spec.MovedData, spec.OutputOptions)
def show(run: RunName = "latest", db: Db = None, **settings: Any) -> None:
    """Show a stored run as it was ranked, or score, order and filter it anew."""
    from rulekit.pipeline import jobs

    jobs.show(run, settings, db=db, printing=True)


def register(app: typer.Typer) -> None:
    app.command()(show)
