"""A comparison as people read it."""

import math
from collections.abc import Iterator

from rulekit.base.notices import plural
from rulekit.base.threads import spans
from rulekit.results.comparison import Comparison, Contest
from rulekit.results.comparison_verdicts import count_text, verdict
from rulekit.results.layout import GAP, TextColumn, squeeze, table_lines, total_width, wrapped

_LARGEST_MATRIX = 24
_CELL = len("-0.99" + GAP)
_LEAST_RULE_WIDTH = 24


def comparison_lines(comparison: Comparison, width: int) -> Iterator[str]:
    blocks = [block for contest in comparison.contests for block in _blocks(contest, comparison.best, width)]
    for number, block in enumerate(filter(None, blocks)):
        yield from [""] if number else []
        yield from block


def _blocks(contest: Contest, best: int, width: int) -> Iterator[list[str]]:
    entries = contest.entries
    if contest.compares == "runs":
        labels = [entry.name.split()[-1] for entry in entries]
        yield _run_table(contest, labels, width) + _holdout_legend(contest, width)
        rows = [TextColumn("run", labels, numeric=True)]
    else:
        labels = [chr(ord("A") + position) for position in range(min(len(entries), _LARGEST_MATRIX))]
        ids = ", ".join(str(run.id) for run in contest.runs if run.id is not None)
        runs = f" of run{'s' * (len(contest.runs) > 1)} {ids}" if ids else ""
        title = wrapped(f"Measures on the {plural(len(entries[0].order.ids), 'rule')}{runs}", width)
        yield [*title, *_measure_table(contest, width), *_holdout_legend(contest, width)]
        rows = [TextColumn("", labels), TextColumn("", [entry.name for entry in entries])]
    if len(entries) > _LARGEST_MATRIX:
        yield wrapped("--format csv or json gives the correlation and overlap of every pair.", width)
    elif len(entries) > 1:
        shared = " on the rules that both have" if contest.compares == "runs" else ""
        legend = f"Below the diagonal: rank correlation{shared}. Above it: overlap of the best {best}."
        yield wrapped(legend, width)
        yield from _matrix(contest, rows, labels, width)
    yield from (wrapped(words, width) for position in range(len(entries)) if (words := verdict(contest, position)))


def _run_table(contest: Contest, labels: list[str], width: int) -> list[str]:
    entries, settings = contest.entries, contest.settings()
    columns = [
        TextColumn("run", labels, numeric=True),
        *(
            TextColumn(name, [each.get(name, "") for each in settings])
            for name in dict.fromkeys(name for each in settings for name in each)
        ),
        TextColumn("rules", [f"{len(entry.order.ids):,}" for entry in entries], numeric=True),
        TextColumn("solid", [f"{entry.solid:,}" for entry in entries], numeric=True),
        *_holdout_columns(contest),
    ]
    if len(entries) > _LARGEST_MATRIX:
        columns.append(TextColumn("ρ with first", list(map(_rho, contest.correlation[0])), numeric=True))
        columns.append(TextColumn("overlap", list(map(_share, contest.overlap[0])), numeric=True))
    best_rule = TextColumn("best rule", [entry.best_rule for entry in entries])
    if (room := width - total_width(columns) - len(GAP)) >= min(best_rule.width, _LEAST_RULE_WIDTH):
        best_rule.width = min(best_rule.width, room)
        columns.append(best_rule)
    squeeze(columns, width)
    return list(table_lines(columns))


def _measure_table(contest: Contest, width: int) -> list[str]:
    entries = contest.entries
    closest = [contest.closest(position) for position in range(len(entries))]
    unscored = [len(entry.order.ids) - entry.order.scored for entry in entries]
    rhos = ["" if other is None else _rho(contest.correlation[own, other]) for own, other in enumerate(closest)]
    columns = [
        TextColumn("measure", [entry.name for entry in entries]),
        *([TextColumn("no score", [f"{count:,}" for count in unscored], numeric=True)] if any(unscored) else []),
        TextColumn("tied", [_share(entry.order.tied) for entry in entries], numeric=True),
        *_holdout_columns(contest),
        TextColumn("closest to", ["" if other is None else entries[other].name for other in closest]),
        TextColumn("ρ", rhos, numeric=True),
    ]
    squeeze(columns, width)
    return list(table_lines(columns))


def _holdout_columns(contest: Contest) -> list[TextColumn]:
    helds = [entry.held for entry in contest.entries]
    hold = [f"{count_text(held.hold)} of {held.tested}" if held else "" for held in helds]
    far = [count_text(held.hold_far) if held else "" for held in helds]
    return [TextColumn(name, cells, numeric=True) for name, cells in (("hold", hold), ("and far", far)) if any(cells)]


def _holdout_legend(contest: Contest, width: int) -> list[str]:
    meanings = [
        "hold: the best rules with distinct item sets whose evidence on the fresh records is above 1.645.",
        "and far: those whose sides are also at least the median distance apart.",
    ]
    return [line for meaning in meanings[: len(_holdout_columns(contest))] for line in wrapped(meaning, width)]


def _matrix(contest: Contest, rows: list[TextColumn], labels: list[str], width: int) -> Iterator[list[str]]:
    """In as many bands as the terminal needs."""

    def cell(row: int, column: int) -> str:
        if row == column:
            return "·"
        return (_rho(contest.correlation[row, column]) if row > column else _share(contest.overlap[row, column])) or "–"

    squeeze(rows, max(width - _CELL * len(labels), width // 3))
    for start, stop in spans(len(labels), max((width - total_width(rows)) // _CELL, 1)):
        band = [
            TextColumn(labels[column].rjust(_CELL - len(GAP)), [cell(row, column) for row in range(len(labels))], True)
            for column in range(start, stop)
        ]
        yield list(table_lines([*rows, *band]))


def _rho(value: float) -> str:
    return "" if math.isnan(value) else f"{round(value, 2) + 0.0:.2f}"


def _share(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.0%}"
