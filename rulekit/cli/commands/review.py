"""`rulekit review`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulekit.base.errors import UsageError, unknown
from rulekit.cli.listing import FORMATS, print_rows
from rulekit.cli.options import Db, Format
from rulekit.cli.terminal import say

if TYPE_CHECKING:
    from rulekit.store.reviews import ReviewRecord

_SAID = ("verdict", "comment", "author", "created")


def review(
    rule: Annotated[
        str | None, typer.Argument(metavar="[RULE]", help="Its id, 8 or more characters of that, or a rank with --run.")
    ] = None,
    verdict: Annotated[
        str | None, typer.Option("--as", metavar="VERDICT", help="known, interesting or spurious.")
    ] = None,
    comment: Annotated[str, typer.Option("--message", "--comment", "-m", metavar="TEXT", help="Why.")] = "",
    run: Annotated[str | None, typer.Option("--run", metavar="RUN", help="The run that holds the rule.")] = None,
    both: Annotated[bool, typer.Option("--both", help="Also for its mirror image: both directions of ⇄.")] = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Give a verdict that follows a rule into every run. Without --as, list the verdicts so far, oldest first."""
    from rulekit.store import open_store

    if verdict is None and (comment or both):
        raise UsageError("The verdict is missing: add --as known, interesting or spurious.")
    if verdict is not None and rule is None:
        raise UsageError("Name the rule: its id, or its rank and --run.")
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    with open_store(db) as store:
        if rule is None or verdict is None:
            history = store.review_history(rule, run=run)
        else:
            history = [store.review(rule, verdict, comment, run=run, both=both)]
    sides = ("rule",) if format == "table" else ("antecedent", "consequent")
    print_rows(("id", *sides, *_SAID), list(map(_row, history)), format)
    if both:
        say("Its mirror image has the same verdict.")


def _row(record: "ReviewRecord") -> dict[str, Any]:
    from rulekit.model.rule_ids import id_text
    from rulekit.results.display import rule_phrases

    rule = " ".join(rule_phrases(record.antecedent, record.consequent))
    return {**record._asdict(), "id": id_text(record.rule_id), "rule": rule}


def register(app: typer.Typer) -> None:
    app.command()(review)
