from typing import Annotated, Any

import typer

from rulekit.base import spec
from rulekit.cli.options import Db, Scheduler, with_options


@with_options(
    spec.DataOptions,
    spec.OntologyOptions,
    spec.MiningOptions,
    spec.SideOptions,
    spec.DistanceOptions,
    spec.ScoringOptions,
    spec.OutputOptions,
)
def rank(
    db: Db = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Do not store the run.")] = False,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Names the run.")] = None,
    scheduler: Scheduler = None,
    **settings: Any,
) -> None:
    """Mine or import rules, store them, and print the most unexpected solid ones."""
    from rulekit.pipeline import jobs

    jobs.rank({**settings, "name": name}, db=db, save=not no_save, scheduler=scheduler, printing=True)


def register(app: typer.Typer) -> None:
    app.command()(rank)
