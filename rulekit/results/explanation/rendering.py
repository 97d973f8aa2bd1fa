"""An explanation as text, as HTML for a notebook, and as JSON."""

from collections.abc import Iterator
from typing import Any

from rulekit.base.text import printable
from rulekit.results.explanation.facts import Facts
from rulekit.results.explanation.route import Tree
from rulekit.results.explanation.wording import Section
from rulekit.results.layout import wrapped
from rulekit.results.notebook import html_text
from rulekit.results.plain_rows import plain

_INDENT = "  "
_LEAST_LABEL_WIDTH = 20


def text_lines(facts: Facts, sections: list[Section], width: int) -> Iterator[str]:
    yield from wrapped(facts.phrases, width)
    yield from wrapped(_subtitle(facts), width)
    for section in sections:
        yield from ("", section.title)
        for number, sentence in enumerate(section.sentences):
            yield from (_INDENT + line for line in wrapped(sentence, width - len(_INDENT)))
            if section.tree and not number:
                tree = _tree_lines(section.tree, width - 2 * len(_INDENT))
                yield from ("", *(2 * _INDENT + line for line in tree), "")


def as_html(facts: Facts, sections: list[Section]) -> str:
    parts = [f"<h3>{html_text(' '.join(facts.phrases))}</h3><p>{html_text(_subtitle(facts))}</p>"]
    for section in sections:
        paragraphs = [f"<p>{html_text(sentence)}</p>" for sentence in section.sentences]
        if section.tree:
            paragraphs.insert(1, "<pre>" + "\n".join(map(html_text, _tree_lines(section.tree, 100))) + "</pre>")
        parts += [f"<h4>{section.title}</h4>", *paragraphs]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def as_json(facts: Facts, sections: list[Section]) -> dict[str, Any]:
    pair, link, scores = facts.pair, facts.link, plain(facts.scores)
    path = pair.route.path if pair else None
    record = {
        "rank": facts.rank,
        "id": facts.id,
        "antecedent": facts.antecedent,
        "consequent": facts.consequent,
        **scores,
        "count": _whole(scores["count"]),
        "solid": None if scores["solid"] is None else bool(scores["solid"]),
        "run": facts.run.id,
        "labels": {item: facts.labels[item] for item in (*facts.antecedent, *facts.consequent) if item in facts.labels},
        "unmatched": facts.unmatched,
        "pair": pair
        and {"antecedent": pair.antecedent, "consequent": pair.consequent, "distance": pair.route.distance},
        "meet": facts.meet,
        "path": path and [step._asdict() for step in path],
        "depth": facts.run.depth,
        "scale": facts.run.scale,
        "counts": {name: _whole(count) for name, count in plain(facts.counts._asdict()).items()},
        "expected": facts.counts.expected,
        "strongest_cell": facts.cell,
        "weakest_link": link and {name: None if value == -1 else value for name, value in link._asdict().items()},
        "solid_at": facts.solid_at,
        "reviews": [review._asdict() for review in facts.reviews],
        "sentences": {section.topic: section.sentences for section in sections},
    }
    return {name: plain(value) for name, value in record.items()}


def _whole(count: float | None) -> int | None:
    return None if count is None else int(count)


def _subtitle(facts: Facts) -> str:
    total = f" of {facts.run.rule_count:,}" if facts.run.rule_count else ""
    return f"Rank {facts.rank:,}{total}{'' if facts.run.id is None else f' in run {facts.run.id}'}, id {facts.id}"


def _tree_lines(tree: Tree, width: int) -> Iterator[str]:
    """The top, then a branch down to each side's item."""
    ends = [("if", tree.antecedent), ("then", tree.consequent)]
    yield printable(tree.top) + "".join(f"  ◀ {side}" for side, branch in ends if not branch)
    branches = [(side, branch) for side, branch in ends if branch]
    for number, (side, branch) in enumerate(branches, 1):
        joint, rail = ("└─ ", "   ") if number == len(branches) else ("├─ ", "│  ")
        for depth, node in enumerate(branch):
            under = rail + "   " * depth
            lead = under[:-3] + "└─ " if depth else joint
            phrases = [
                node.label,
                *([f"({node.note})"] if node.note else []),
                *([f" ◀ {side}"] * (depth == len(branch) - 1)),
            ]
            first, *others = wrapped(phrases, max(width - len(lead), _LEAST_LABEL_WIDTH))
            yield from (lead + first, *(under + line for line in others))
