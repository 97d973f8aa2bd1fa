"""A ranking as a table of text."""

from collections.abc import Iterator

from rulekit.results.display import Display, display, extent, meeting
from rulekit.results.layout import (
    GAP,
    TextColumn,
    row_lines,
    squeeze,
    table_lines,
    total_width,
    wrapped,
)
from rulekit.results.ranking import Ranking

_EXTRAS = ("support", "distance", "id")
"""Shown only where there is room to spare; the first goes first."""
_EXPENDABLE = ("count", "confidence", "lift")
"""Left out only to make room for columns that were asked for."""
_HEADERS = {"confidence": "conf"}
_LEAST_RULE_WIDTH = 20
_MEETS_WIDTH = 16
_REPR_ROWS, _REPR_WIDTH = 20, 100


def ranking_lines(ranking: Ranking, width: int) -> Iterator[str]:
    """Every row of the ranking, in lines of at most `width`."""
    shown = display(ranking)
    columns, legend = _columns(shown)
    _drop(columns, [name for name in _EXTRAS if name not in shown.asked], width)
    rule = columns["rule"]
    if "meet at" in columns and total_width(list(columns.values())) > width:
        columns["meet at"].width = min(columns["meet at"].width, _MEETS_WIDTH)
    room = width - (total_width(list(columns.values())) - rule.width)
    if room >= min(rule.width, max(_LEAST_RULE_WIDTH, _typical_width(rule) * 2 // 3)):
        rule.width = min(rule.width, room)
        yield from table_lines(list(columns.values()))
    else:
        yield from _stacked_lines(columns, shown.asked, width)
    if legend:
        yield ""
    for sentence in legend:
        yield from wrapped(sentence, width)


def ranking_text(ranking: Ranking) -> str:
    """The best rows, for `repr`."""
    lines = ranking_lines(ranking.head(_REPR_ROWS), _REPR_WIDTH) if len(ranking) else ()
    return "\n".join([f"<Ranking: {extent(ranking, _REPR_ROWS)}>", *lines])


def _columns(shown: Display) -> tuple[dict[str, TextColumn], list[str]]:
    """All that could be shown, and the sentences that go under the table."""
    columns = {
        "rank": TextColumn("rank", shown.ranks, numeric=True),
        "id": TextColumn("id", shown.ids),
        "rule": TextColumn("rule", shown.rules),
    }
    legend = list(shown.legend)
    if len(shown.meets) > 1 and len(set(shown.meets)) == 1 and shown.meets[0]:
        legend.insert(0, f"The two sides of each of these rules meet {meeting(shown.meets[0])}.")
    elif any(shown.meets):
        columns["meet at"] = TextColumn("meet at", shown.meets)
    for name, cells in shown.scores.items():
        if name == "evidence" and any(shown.solid):
            cells = [cell + ("*" if solid else " ") for cell, solid in zip(cells, shown.solid, strict=True)]
            legend.append("* solid: more evidence than chance would give in a search this wide.")
        elif name == "evidence":
            legend.append("None of these rules is solid: chance could give this much evidence.")
        columns[name] = TextColumn(name if name in shown.asked else _HEADERS.get(name, name), cells, numeric=True)
    if any(shown.reviews):
        columns["verdict"] = TextColumn("verdict", [review.verdict if review else "" for review in shown.reviews])
    return columns, legend


def _drop(columns: dict[str, TextColumn], names: list[str], width: int) -> None:
    for name in names:
        if total_width(list(columns.values())) > width:
            columns.pop(name, None)


def _typical_width(rule: TextColumn) -> int:
    sample = sorted(sum(map(len, cell)) + len(cell) for cell in rule.cells[:100])
    return sample[len(sample) // 2] if sample else 0


def _stacked_lines(columns: dict[str, TextColumn], asked: list[str], width: int) -> Iterator[str]:
    """Where rule and figures cannot share a line: the rule across the page, and its figures under it."""
    rank, rule = columns.pop("rank"), columns.pop("rule")
    rule.width = width - rank.width - len(GAP)
    if "meet at" in columns:
        meets = columns["meet at"].cells
        columns["meet at"] = TextColumn("meet at", meets)  # at its full width again
        columns = {"└": TextColumn("└", ["└" if meet else "" for meet in meets]), **columns}
    squeeze(list(columns.values()), rule.width)
    _drop(columns, [name for name in _EXPENDABLE if name not in asked], rule.width)
    bands = _bands(list(columns.values()), rule.width)
    margin = TextColumn("", [" " * rank.width])
    yield from row_lines([rank, rule], ["rank", "rule"])
    for band in bands:
        yield from row_lines([margin, *band], ["", *(column.header for column in band)])
    yield "─" * width
    for row, cells in enumerate(zip(rank.cells, rule.cells, strict=True)):
        yield from row_lines([rank, rule], cells)
        for band in bands:
            yield from row_lines([margin, *band], ["", *(column.cells[row] for column in band)])


def _bands(columns: list[TextColumn], width: int) -> list[list[TextColumn]]:
    """The columns in as many lines as they need."""
    bands: list[list[TextColumn]] = []
    for column in columns:
        column.width = min(column.width, width)
        if bands and total_width([*bands[-1], column]) <= width:
            bands[-1].append(column)
        else:
            bands.append([column])
    return bands
