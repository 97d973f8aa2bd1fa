"""Built-in outputs: a table and a report for people; CSV, JSON, Parquet and Excel for programs."""

from collections.abc import Iterator
from typing import Annotated, BinaryIO, TextIO

from rulekit.api import Interval, Output, Ranking, hookimpl


def table_output(ranking: Ranking, stream: TextIO) -> None:
    """For people: fits the terminal, shows labels, and names the concept where the two sides meet."""
    from rulekit.api.results import ranking_lines, terminal_width

    stream.writelines(line + "\n" for line in ranking_lines(ranking, terminal_width(stream)))


def csv_output(ranking: Ranking, stream: TextIO) -> None:
    """A row for each rule at full precision, each side as a JSON array."""
    from rulekit.api.results import ranking_columns, write_csv

    write_csv(ranking_columns(ranking), stream)


def json_output(ranking: Ranking, stream: TextIO) -> None:
    """An array with an object for each rule, in strict JSON."""
    from rulekit.api.results import ranking_columns, write_json

    write_json(ranking_columns(ranking), stream)


def parquet_output(ranking: Ranking, stream: BinaryIO) -> None:
    """Typed columns, each side as a list of strings."""
    from rulekit.api.results import ranking_columns
    from rulekit_outputs.parquet import write_parquet

    write_parquet(ranking_columns(ranking), stream)


def xlsx_output(ranking: Ranking, stream: BinaryIO) -> None:
    """An Excel workbook with the columns of the CSV output, on as many sheets as the rules need."""
    from rulekit.api.results import ranking_columns
    from rulekit_outputs.excel import write_xlsx

    write_xlsx(ranking_columns(ranking), stream)


def html_output(ranking: Ranking, stream: TextIO, *, rules: Annotated[int, Interval(ge=1)] = 5000) -> None:
    """An interactive report in one file that works offline. It explains up to `rules` rules, and counts them all."""
    from rulekit_outputs.report import write_report

    write_report(ranking, stream, rules)


@hookimpl
def rulekit_outputs() -> Iterator[Output]:
    yield Output("table", table_output)
    yield Output("csv", csv_output, suffixes=[".csv"])
    yield Output("json", json_output, suffixes=[".json"])
    yield Output("parquet", parquet_output, suffixes=[".parquet"], binary=True)
    yield Output("xlsx", xlsx_output, suffixes=[".xlsx"], binary=True)
    yield Output("html", html_output, suffixes=[".html", ".htm"])
