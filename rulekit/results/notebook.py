"""Rankings as HTML for a notebook, which brings its own styles for tables."""

from html import escape

from rulekit.base.text import printable
from rulekit.results.display import display, extent
from rulekit.results.ranking import Ranking

_ROWS = 20


def html_text(text: str) -> str:
    """Text that stays text. A dollar sign stands alone, so that the notebook sees no formula between two."""
    return escape(printable(text)).replace("$", "<span>$</span>")


def ranking_html(ranking: Ranking) -> str:
    shown = display(ranking.head(_ROWS))
    verdicts = [review.verdict if review else "" for review in shown.reviews]
    columns = [
        ("rank", shown.ranks, "right"),
        ("rule", [" ".join(phrases) for phrases in shown.rules], "left"),
        ("meet at", shown.meets, "left"),
        *((name, cells, "right") for name, cells in shown.scores.items()),
        ("solid", ["✓" if solid else "" for solid in shown.solid], "center"),
        ("verdict", verdicts, "left"),
    ]
    columns = [column for column in columns if any(column[1]) or column[0] in ("rank", "rule")]
    header = "".join(_cell("th", name, side) for name, _, side in columns)
    rows = zip(*([_cell("td", cell, side) for cell in cells] for _, cells, side in columns), strict=True)
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    caption = html_text(" ".join([extent(ranking, _ROWS) + ".", *shown.legend]))
    table = f'<table class="dataframe"><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}<p>{caption}</p></div>'


def _cell(tag: str, text: str, side: str) -> str:
    return f'<{tag} style="text-align:{side}">{html_text(text)}</{tag}>'
