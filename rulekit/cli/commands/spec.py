import typer

from rulekit.cli.options import Db, RunName


def spec(run: RunName = "latest", db: Db = None) -> None:
    """Print a stored run's exact specification as a study file."""
    from rulekit.store import open_store
    from rulekit.study.specification import study_text

    with open_store(db) as store:
        print(study_text(store.run(run)), end="")


def register(app: typer.Typer) -> None:
    app.command()(spec)
