from typing import Annotated, Any

import typer

from rulekit.base import spec
from rulekit.base.errors import unknown
from rulekit.cli.options import Db, RunName, with_options

_FORMATS = ("text", "table", "json")


@with_options(spec.ScoringOptions, spec.MovedData)
def explain(
    run: RunName,
    rule: Annotated[str, typer.Argument(metavar="RULE", help="Its rank, or eight or more characters of its id.")],
    db: Db = None,
    format: Annotated[str, typer.Option("--format", metavar="FORMAT", help="text or json.")] = "text",
    **settings: Any,
) -> None:
    """Show why a rule stands where it does: its path through the ontology, its counts and its reviews."""
    from rulekit.pipeline import jobs
    from rulekit.results.plain_rows import strict_json

    if format not in _FORMATS:
        raise unknown("format", format, _FORMATS)
    explanation = jobs.show(run, settings, db=db, printing=False, rule=rule).explain(rule)
    print(strict_json(explanation.to_dict()) if format == "json" else explanation)


def register(app: typer.Typer) -> None:
    app.command()(explain)
