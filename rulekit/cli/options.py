"""Options that several commands share, and the options that come from the run specification."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import Field, fields
from typing import Annotated, Any, TypeVar

import typer

from rulekit.base.spec import Options

Command = TypeVar("Command", bound=Callable[..., None])

Db = Annotated[
    str | None, typer.Option("--db", metavar="URL|PATH", help="The store. Default: $RULEKIT_DB, else rulekit.db.")
]
Format = Annotated[str, typer.Option("--format", metavar="FORMAT", help="table, csv or json.")]
RunName = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, its name, or latest.")]
Plugins = Annotated[list[str] | None, typer.Option("--plugin", metavar="FILE.py", help="Load a plugin file.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Share the work among a Dask scheduler's workers.")
]


def with_options(*groups: type[Options], without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command that takes `**settings` an option for each field of the groups. One not typed is None."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [entry for entry in signature.parameters.values() if entry.kind is not entry.VAR_KEYWORD]
        added = [_parameter(group, entry) for group in groups for entry in fields(group) if entry.name not in without]
        command.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
        return command

    return decorate


def _parameter(group: type[Options], entry: Field[Any]) -> inspect.Parameter:
    flag, metavar, help = group.flag(entry.name), entry.metadata["metavar"], entry.metadata["help"]
    kind: Any = list[str] if entry.metadata["repeat"] else str if metavar else bool
    if flag.startswith("--"):
        declared = typer.Option(flag, metavar=metavar or None, help=help, rich_help_panel=group.__doc__)
    else:
        declared = typer.Argument(metavar=f"[{metavar}]...", help=help)
    annotation = Annotated[kind | None, declared]
    return inspect.Parameter(entry.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
