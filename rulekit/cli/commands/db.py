"""`rulekit db`."""

import sys
from datetime import timedelta
from typing import Annotated

import typer

from rulekit.base.errors import RulekitError
from rulekit.base.notices import plural
from rulekit.base.text import printable
from rulekit.cli.commands.runs import run_row
from rulekit.cli.listing import print_record, print_rows
from rulekit.cli.options import Db, Format
from rulekit.cli.terminal import say


def info(db: Db = None, format: Format = "table") -> None:
    """Show the store's schema version, its size and how much it holds."""
    from rulekit.store import store_info

    print_record(store_info(db), format)


def upgrade(db: Db = None) -> None:
    """Bring a store to this version's schema, or build an empty one. A SQLite file is backed up first."""
    from rulekit.store import upgrade_store

    before, after = upgrade_store(db)
    if before == after:
        print(f"The store is up to date, at schema {after}.")
    else:
        print(f"Upgraded the store from schema {before} to {after}." if before else f"Built a store of schema {after}.")


def prune(
    runs: Annotated[list[str] | None, typer.Argument(metavar="[RUN]...", help="Only these runs.")] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Only runs of this name.")] = None,
    older_than: Annotated[
        int | None, typer.Option(min=0, max=100_000, metavar="DAYS", help="Only runs at least this old.")
    ] = None,
    keep: Annotated[int, typer.Option(min=0, metavar="N", help="Spare the newest N runs (of --name, if given).")] = 0,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be removed.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Remove runs that are neither published nor reviewed. It shows them and asks first."""
    from rulekit.store import open_store

    age = None if older_than is None else timedelta(days=older_than)
    with open_store(db) as store:
        doomed = store.prunable(*runs or (), name=name, older_than=age, keep=keep)
        rows = [run_row(run, format) for run in doomed]
        print_rows(("id", "name", "created", "author", "rules", "inputs"), rows, format)
        if not doomed:
            return say("Nothing to prune. Published and reviewed runs always stay.")
        if dry_run:
            return say(f"Would remove {plural(len(doomed), 'run')}.")
        if not yes and not _agreed(f"Remove {plural(len(doomed), 'run')} from {store} for good?"):
            raise RulekitError("Nothing was removed. Answer y, or add --yes.")
        say(f"Removed {plural(len(store.prune(doomed)), 'run')}.")


def _agreed(question: str) -> bool:
    sys.stdout.flush()
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not sys.stdin.isatty():
        print(file=sys.stderr)
    return answer.strip().lower() in ("y", "yes")


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Look after the store.", no_args_is_help=True)
    for command in (info, upgrade, prune):
        group.command()(command)
    app.add_typer(group, name="db")
