from pathlib import Path
from typing import Annotated, Any

import typer

from rulekit.base import spec
from rulekit.base.errors import UsageError
from rulekit.cli.options import Db, with_options


@with_options(spec.ScoringOptions, spec.SideOptions, spec.MovedData, spec.OutputOptions, without=("output", "format"))
def report(
    output: Annotated[Path, typer.Option("--output", metavar="FILE.html", help="The file to write.")],
    runs: Annotated[
        list[str] | None,
        typer.Argument(metavar="RUN", help="A run, or a study's name. Further runs are compared with the first."),
    ] = None,
    db: Db = None,
    **settings: Any,
) -> None:
    """Write an interactive report: one HTML file that works offline and can be mailed."""
    from rulekit.library import show, write
    from rulekit.pipeline.writing import check_writable
    from rulekit.results.sweep import with_sweep
    from rulekit.store import open_store
    from rulekit.study.compare import stored_runs

    if output.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"A report is an HTML file: end {output} in .html, or use show --output for other formats.")
    check_writable(output.expanduser(), [db and Path(db)])
    with open_store(db) as store:
        chosen = stored_runs(store, runs or ["latest"])
        write(with_sweep(show(str(chosen[0].id), db=db, **settings), chosen, store.load), output)


def register(app: typer.Typer) -> None:
    app.command()(report)
