"""The `rulekit` command, and the one place where errors become messages."""

import gc
import importlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated

import typer

import rulekit
from rulekit.base.errors import RulekitError
from rulekit.cli import process
from rulekit.cli.terminal import reporting, say
from rulekit.data.urls import without_password

_COMMANDS = (
    *("demo", "rank", "show", "explain", "report", "runs"),
    *("run", "spec", "diff", "compare"),
    *("review", "repository", "ontology", "plugins", "db"),
)
_URL_OPTIONS = ("--db", "--to", "--from", "--data-url")
_DATABASE_URL = re.compile(r"(?!https?:)[\w+]+://")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"rulekit {rulekit.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="Show the traceback of an error. Any command takes it.")
    ] = False,
) -> None:
    """Mine or import rules, and put first the well-supported ones that link distant concepts.

    Start with: rulekit demo
    """


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode="rich",
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in _COMMANDS:
        importlib.import_module(f"rulekit.cli.commands.{name}").register(app)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run a command in this process and return its exit status."""
    debug = "--debug" in arguments
    try:
        with reporting(debug):
            build_app()(
                [word for word in _without_stray_passwords(arguments) if word != "--debug"], prog_name="rulekit"
            )
    except SystemExit as finished:
        return int(finished.code or 0)
    except (RulekitError, OSError, MemoryError) as error:
        if debug:
            import traceback

            traceback.print_exc()
        say(f"Error: {_message(error)}")
        return getattr(error, "exit_status", 1)
    return 0


def _without_stray_passwords(arguments: Sequence[str]) -> Iterator[str]:
    """A database URL in the wrong place is repeated by the error that it causes."""
    for before, word in pairwise(["", *arguments]):
        yield without_password(word) if before not in _URL_OPTIONS and _DATABASE_URL.match(word) else word


def _message(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "Out of memory. A higher --min-support or a lower --max-length needs less."
    if isinstance(error, OSError) and error.filename:
        return f"{os.fsdecode(error.filename)}: {error.strerror}."
    return str(error)


def main() -> None:
    process.tune()
    status = run(sys.argv[1:])
    gc.freeze()  # spares the last collection, at exit
    sys.exit(status)
