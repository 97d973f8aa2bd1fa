"""A diff as people read it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rulekit.base.notices import plural
from rulekit.results.diff import CHANGES, Diff
from rulekit.results.display import display, order_column, score_text
from rulekit.results.layout import TextColumn, squeeze, table_lines, total_width, wrapped
from rulekit.results.run import Run

_FIGURES = ("du", "evidence", "lift", "count", "confidence")
"""The last go first where the terminal is narrow."""
_LEAST_RULE_WIDTH = 28


def diff_lines(diff: Diff, width: int) -> Iterator[str]:
    yield from settings_lines(diff, width)
    if len(diff):
        yield ""
        yield from _rule_lines(diff, width)


def settings_lines(diff: Diff, width: int) -> Iterator[str]:
    """What differs besides the rules, and how many of those changed."""
    if settings := diff.settings:
        headers = ["differs", _title(diff.before.run, "before"), _title(diff.after.run, "after")]
        columns = list(map(TextColumn, headers, zip(*settings, strict=True)))
        squeeze(columns, width)
        yield from table_lines(columns)
        yield ""
    else:
        yield "The settings and inputs are the same."
    counts = ", ".join(f"{count:,} {change}" for change, count in diff.totals.items())
    total = sum(diff.totals.values())
    extent = f" The biggest news, {len(diff):,} of {total:,}:" if 0 < len(diff) < total else ""
    yield from wrapped(f"From {plural(len(diff.before), 'rule')} to {len(diff.after):,}: {counts}.{extent}", width)


def _title(run: Run, otherwise: str) -> str:
    return otherwise if run.id is None else f"run {run.id}" + (f" ({run.name})" if run.name else "")


def _rule_lines(diff: Diff, width: int) -> Iterator[str]:
    phrases = _phrases(diff)
    shown = diff.take(np.array(sorted(phrases), np.int64))
    rule = TextColumn("rule", [phrases[row] for row in sorted(phrases)])
    leading = [TextColumn("change", [CHANGES[change] for change in shown.changes]), _figures(shown, "rank"), rule]
    verdicts = shown.verdicts()
    texts = np.array([*verdicts.texts, ""], object)[verdicts.codes].tolist()
    trailing = [TextColumn("verdict", texts)] if any(texts) else []
    names = dict.fromkeys(filter(None, [order_column(diff.before.run), order_column(diff.after.run), *_FIGURES]))
    figures = [column for column in (_figures(shown, name) for name in names) if any(column.cells)]
    spare = max(rule.width - _LEAST_RULE_WIDTH, 0)
    while len(figures) > 1 and total_width([*leading, *figures, *trailing]) > width + (len(figures) < 3) * spare:
        figures.pop()
    columns = [*leading, *figures, *trailing]
    squeeze(columns, width)
    yield from table_lines(columns)
    legend = ["* solid."] if any("*" in cell for column in figures for cell in column.cells) else []
    if len(shown) < len(diff):
        legend.append("⇄ stands for a rule and its mirror image.")
    yield from wrapped(legend, width) if legend else ()


def _phrases(diff: Diff) -> dict[int, list[str]]:
    """By row, the rule in words. A mirror image that changed in the same way has no entry."""
    phrases: dict[int, list[str]] = {}
    changes = diff.changes
    for code, change in enumerate(CHANGES):
        rows = np.flatnonzero(changes == code)
        ranking, places = (diff.before, diff.rows_before) if change == "removed" else (diff.after, diff.rows_after)
        if len(rows):
            shown = display(replace(ranking.take(places[rows]), ranks=rows, geometry=lambda: None))
            phrases.update(zip(map(int, shown.ranks), shown.rules, strict=True))
    return phrases


def _figures(diff: Diff, name: str) -> TextColumn:
    """`before → after`, or one figure where there is one run's or both read the same."""
    texts = []
    for values, solid in zip(diff.figures(name), diff.figures("solid"), strict=True):
        distinct, codes = np.unique(values, return_inverse=True)
        spelt = np.array([score_text("count" if name == "rank" else name, value) for value in distinct], object)[codes]
        texts.append(np.where(solid == 1, spelt + "*", spelt) if name == "evidence" else spelt)
    before, after = texts
    cells = np.where((before == "") | (before == after), after, np.where(after == "", before, before + " → " + after))
    return TextColumn(name, cells.tolist(), numeric=True)
