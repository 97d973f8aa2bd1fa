"""`rulekit demo`."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    files: Annotated[
        Path, typer.Option("--files", metavar="DIR", help="Only write the shop's baskets and taxonomy there, as CSV.")
    ],
) -> None:
    """Rank the baskets of a synthetic shop."""
    from rulekit.demo.shop import write_files

    print(*write_files(files), sep="\n")


def register(app: typer.Typer) -> None:
    app.command()(demo)
