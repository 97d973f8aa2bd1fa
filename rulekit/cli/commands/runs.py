"""`rulekit runs`."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import typer

from rulekit.cli.listing import print_rows
from rulekit.cli.options import Db, Format
from rulekit.cli.terminal import say

if TYPE_CHECKING:
    from rulekit.results.run import Run

_COLUMNS = ("id", "name", "created", "author", "rules", "inputs", "published")


def runs(db: Db = None, format: Format = "table") -> None:
    """List the stored runs, newest first."""
    from rulekit.store import exists, open_store

    rows = []
    if db is not None or exists():
        with open_store(db) as store:
            entries = store.entries()
            for run in store.runs():
                rows.append(run_row(run, format, [str(entry) for entry in entries if entry.run_id == run.id]))
    print_rows(_COLUMNS if format == "table" else (*_COLUMNS, "kind", "records", "settings", "chosen"), rows, format)
    if not rows:
        say("No runs yet. `rulekit rank` stores one.")


def run_row(run: "Run", format: str, published: Sequence[str] = ()) -> dict[str, Any]:
    inputs = [PurePath(each["name"]).name if format == "table" else each["name"] for each in run.inputs]
    return {**vars(run), "rules": run.rule_count, "inputs": inputs, "published": list(published)}


def register(app: typer.Typer) -> None:
    app.command()(runs)
