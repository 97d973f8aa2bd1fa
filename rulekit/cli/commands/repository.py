"""`rulekit publish`, `repo`, `push` and `pull`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from rulekit.base.errors import UsageError, unknown
from rulekit.base.notices import plural
from rulekit.base.text import printable
from rulekit.cli.listing import FORMATS, print_rows
from rulekit.cli.options import Db, Format, RunName
from rulekit.cli.terminal import say

if TYPE_CHECKING:
    from rulekit.store.search import Found

Versioned = Annotated[str, typer.Argument(metavar="NAME", help="NAME for all its versions, or NAME@2.")]
NewName = Annotated[str | None, typer.Option("--as", metavar="NAME", help="Give the copy another name.")]

_LISTED = ("name", "version", "kind", "size", "run", "author", "created", "description")
_FOUND = ("name", "version", "rank", "id", "antecedent", "consequent")


def publish(
    run: RunName,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    description: Annotated[str, typer.Option("--description", "--message", "-m", metavar="TEXT")] = "",
    db: Db = None,
) -> None:
    """Make a run the next version of a name in the repository. A version never changes."""
    from rulekit.store import open_store

    with open_store(db) as store:
        entry = store.publish(run, name, description)
    say(f"Published run {entry.run_id} with {plural(entry.size, 'rule')}.")
    print(printable(str(entry)))


def list_names(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None, db: Db = None, format: Format = "table"
) -> None:
    """List the versions of published rule sets and ontologies. The size counts rules or concepts."""
    from rulekit.store import exists, open_store

    entries = []
    if db is not None or name is not None or exists():
        with open_store(db) as store:
            entries = store.entries(name)
    print_rows(_LISTED, [{**entry._asdict(), "run": entry.run_id} for entry in entries], format)
    if not entries:
        say("Nothing is published yet. See `rulekit publish` and `rulekit ontology add`.")


def search(
    terms: Annotated[list[str], typer.Argument(metavar="X", help="Items, or concepts above them. All must occur.")],
    within: Annotated[list[str] | None, typer.Option("--in", metavar="NAME", help="Only in NAME or NAME@2.")] = None,
    all_versions: Annotated[bool, typer.Option("--all-versions", help="Not only each name's newest.")] = False,
    top: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Rules from each rule set. Default: 20 in a table, else all.")
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="Every rule that was found.")] = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Find published rules by an item, or by any concept above it."""
    from rulekit.pipeline.writing import ROWS_ON_SCREEN
    from rulekit.store import open_store

    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if all and top is not None:
        raise UsageError("Give --top or --all, not both.")
    if top is None and not all and format == "table":
        top = ROWS_ON_SCREEN
    with open_store(db) as store:
        results = store.search(*terms, within=within or (), all_versions=all_versions)
    shown = [found._replace(ranking=found.ranking.take(slice(top))) for found in results]
    if format == "table":
        _print_tables(shown)
    else:
        _print_export(shown, format)
    total, printed = (sum(len(found.ranking) for found in each) for each in (results, shown))
    rest = f" The best {printed:,} are shown; --all gives the rest." if printed < total else ""
    say(f"Found {plural(total, 'rule')} in {plural(len(results), 'rule set')}.{rest}")


def _print_tables(results: list["Found"]) -> None:
    from rulekit.results.layout import terminal_width
    from rulekit.results.text_table import ranking_lines

    for number, (entry, ranking) in enumerate(results):
        print("\n" * bool(number) + printable(f"{entry}  {entry.description}".strip()))
        sys.stdout.writelines(line + "\n" for line in ranking_lines(ranking, terminal_width(sys.stdout)))


def _print_export(results: list["Found"], format: str) -> None:
    from rulekit.results.export.text import write_csv, write_json
    from rulekit.results.run import STANDARD_COLUMNS
    from rulekit.store.search_columns import found_columns

    if results:
        (write_json if format == "json" else write_csv)(found_columns(results), sys.stdout)
    else:
        print_rows((*_FOUND, *STANDARD_COLUMNS), [], format)


def push(
    name: Versioned,
    to: Annotated[str, typer.Option("--to", metavar="URL|PATH", help="The other store. A new file is made.")],
    new_name: NewName = None,
    db: Db = None,
) -> None:
    """Copy a published name, with its ontology, scores and reviews, to another store."""
    _copy(name, db, to, new_name)


def pull(
    name: Versioned,
    source: Annotated[str, typer.Option("--from", metavar="URL|PATH", help="The other store.")],
    new_name: NewName = None,
    db: Db = None,
) -> None:
    """Copy a published name, with its ontology, scores and reviews, from another store."""
    _copy(name, source, db, new_name)


def _copy(name: str, source: str | None, target: str | None, new_name: str | None) -> None:
    from rulekit.store import open_store

    if "" in (source, target):  # most likely a shell variable that is not set
        raise UsageError("The name of a store is empty.")
    with open_store(source) as store:
        copies = store.push(name, target, new_name=new_name)
    for entry, added, reviews in copies:
        size = plural(entry.size, "rule" if entry.kind == "rules" else "concept")
        news = f", {plural(reviews, 'new review')}" if reviews else ""
        print(printable(f"{entry} ({size}): {'copied' if added else 'already there'}{news}"))


def register(app: typer.Typer) -> None:
    repo = typer.Typer(help="The repository of named, versioned rule sets and ontologies.", no_args_is_help=True)
    repo.command("list")(list_names)
    repo.command()(search)
    app.add_typer(repo, name="repo")
    for command in (publish, push, pull):
        app.command()(command)
