"""The demo: rank the shop like any other data, and set the result beside the best rules by lift."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from rulekit.base.notices import plural
from rulekit.base.spec import OutputOptions
from rulekit.demo import shop
from rulekit.host.registry import Host
from rulekit.pipeline import jobs
from rulekit.pipeline.views import without_hidden
from rulekit.pipeline.writing import Destination
from rulekit.results.display import display
from rulekit.results.layout import TextColumn, squeeze, table_lines, terminal_width, wrapped
from rulekit.results.ranking import Ranking

SETTINGS = {"name": "demo", "ontology": shop.TAXONOMY, "min_support": "0.5%", "max_length": 2}
_ROWS = 5
_WIDEST = 80
_COLUMN = 39


def tour(output: Mapping[str, Any], *, db: jobs.Db, save: bool) -> None:
    """Formats other than the table, and files, get the ranking as `rank` would write it."""
    options = OutputOptions.of(output)
    destination = Destination.of(options, Host())
    settings = {**SETTINGS, "data": shop.baskets(), "hide": options.hide}
    ranking = jobs.rank(settings, db=db, save=save, scheduler=None, printing=False)
    as_table = destination.output.label == "table"
    if options.output or not as_table:
        destination.write(replace(ranking, run=replace(ranking.run, name="A synthetic shop")))
    if options.output or as_table:
        rows = _ROWS if options.output else len(ranking) if options.all else options.top or _ROWS
        width = min(terminal_width(sys.stdout), _WIDEST)
        print(*_side_by_side(ranking, rows, width), "", *_next_steps(save, db is not None, width), sep="\n")
    if options.output:
        print(f"\nThe whole ranking: {options.output.absolute()}")


def _side_by_side(ranking: Ranking, rows: int, width: int) -> Iterator[str]:
    yield from wrapped(
        f"A synthetic shop: {plural(ranking.run.records or 0, 'generated basket')} with obvious pairs and "
        f"{len(shop.SURPRISES[0])} planted surprises, {plural(len(ranking), 'rule')}. Lift finds what every shopkeeper "
        "knows. rulekit puts first the well-supported rules that link distant parts of the shop.",
        width,
    )
    yield ""
    by_lift = without_hidden(ranking.ordered("lift"), ranking.run.settings.get("hide", ()))
    columns = [
        TextColumn("The best by lift", _cells(by_lift, rows)),
        TextColumn("The best by rulekit", _cells(ranking, rows)),
    ]
    for column in columns:
        column.width = max(column.width, _COLUMN)
    squeeze(columns, width)
    yield from table_lines(columns)


def _cells(ranking: Ranking, rows: int) -> list[str]:
    """Two lines a rule: its items, then its lift and where in the shop they are."""
    best = ranking.head(2 * rows)  # mirror images share a row
    shown, shelves = display(best), {row["item"]: row for row in shop.shelves()}
    pairs = dict(zip(map(str, best.ranks), zip(*best.ranked_rules().sides(), strict=True), strict=True))
    cells = []
    for rank, rule, lift in islice(zip(shown.ranks, shown.rules, shown.scores["lift"], strict=True), rows):
        x, y = (shelves[item] for (item,) in pairs[rank])
        shared = [x[level] for level in ("aisle", "department") if x[level] == y[level]]
        where = f"both in {shared[0]}" if shared else f"from {x['department']} to {y['department']}"
        cells += [" ".join(rule), f"  lift {float(lift):.1f}, {where}"]
    return cells


def _next_steps(saved: bool, other_store: bool, width: int) -> Iterator[str]:
    stored = {
        "rulekit explain latest 1": "why the first rule is first",
        "rulekit report latest --output shop.html": "all the rules, in a browser",
    }
    steps = {
        **(stored if saved else {}),
        "rulekit demo --files shop": "the shop as CSV files, for:",
        "rulekit rank shop/baskets.csv --ontology shop/taxonomy.csv": "",
    }
    yield "Try next" + (", with the same --db:" if saved and other_store else ":")
    for command, purpose in steps.items():
        yield f"  {command:42}{purpose if width >= 76 else ''}".rstrip()
