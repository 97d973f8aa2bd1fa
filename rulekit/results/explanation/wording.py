"""A rule's facts in plain sentences. The terminal, the notebook and the report all show these."""

import math
from collections.abc import Iterator, Sequence
from math import isnan
from typing import Literal, NamedTuple

from rulekit.base.notices import plural
from rulekit.results.display import meeting, order_sentence, score_text
from rulekit.results.explanation.facts import Facts, Pair
from rulekit.results.explanation.route import Tree
from rulekit.results.layout import figure
from rulekit.results.run import STANDARD_COLUMNS


class Section(NamedTuple):
    topic: Literal["distance", "counts", "evidence", "rank", "scores", "reviews"]
    title: str
    sentences: list[str]
    tree: Tree | None = None
    """Drawn after the first sentence."""


def sections(facts: Facts) -> list[Section]:
    """Those that have something to say."""
    tree = facts.pair.route.tree() if facts.pair else None
    every = [
        Section("distance", "How far apart are the two sides?", list(_distance(facts)), tree),
        Section("counts", "How often does it happen?", list(_counts(facts))),
        Section("evidence", "Could it be chance?", list(_evidence(facts))),
        Section("rank", "Why this rank?", list(_rank(facts))),
        Section("scores", "Other measures", list(_scores(facts))),
        Section("reviews", "Reviews", list(_reviews(facts))),
    ]
    if not facts.has_ontology:
        every.insert(2, every.pop(0))  # what the run does know comes first
    return [section for section in every if section.sentences]


def _named(facts: Facts, items: Sequence[str]) -> str:
    """`“a”, “b” and “c”`."""
    *first, last = [f"“{facts.shown(item)}”" for item in items]
    return f"{', '.join(first)} and {last}" if first else last


def _percent(share: float) -> str:
    """Never rounded to none or all."""
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{100 * share:.2g}%" if 0 < share < 0.1 else f"{share:.1%}" if 0.99 < share < 1 else f"{share:.0%}"


def _distance(facts: Facts) -> Iterator[str]:
    distance, du, run = facts.scores["distance"], facts.scores["du"], facts.run
    if isnan(distance):
        yield from _no_distance(facts)
        return
    if facts.pair:
        yield _pair(facts, facts.pair)
        if facts.length > 2:
            yield _set_distance(facts, facts.pair)
    else:
        yield f"The sides are {figure(distance, 4)} apart" + (
            f" and meet {meeting(facts.meet)}." if facts.meet else "."
        )
        yield f"The run's distance ({_distance_names(facts)}) is not available here, so no path can be drawn."
    if isnan(du) or not run.scale:
        yield "The ontology has no depth to measure this against, so there is no DU."
    elif run.depth and math.isclose(run.scale, 2 * run.depth):
        yield f"DU = distance ÷ (2 × depth) = {figure(distance, 4)} ÷ (2 × {figure(run.depth, 4)}) = {du:.2f}"
    else:
        yield f"DU = distance ÷ largest possible distance = {figure(distance, 4)} ÷ {figure(run.scale, 4)} = {du:.2f}"


def _distance_names(facts: Facts) -> str:
    settings = facts.run.settings
    return f"{settings.get('distance', 'weighted')}, {settings.get('set_distance', 'hausdorff')}"


def _no_distance(facts: Facts) -> Iterator[str]:
    if not facts.has_ontology:
        yield "This run has no ontology, so there is no distance and no DU."
    elif facts.unmatched:
        yield f"The ontology has no concept for {_named(facts, facts.unmatched)}, so the rule has no distance or DU."
        for entry in facts.run.unmatched:
            if entry["item"] in facts.unmatched and (close := entry.get("tied") or entry["near"]):
                yield f"“{entry['item']}” may mean {' or '.join(f'“{name}”' for name in close)}."
    elif not facts.antecedent or not facts.consequent:
        yield "One side of the rule is empty, so it has no distance or DU."
    else:
        yield f"The run's distance ({_distance_names(facts)}) is undefined for this rule, so it has no DU."


def _pair(facts: Facts, pair: Pair) -> str:
    route, both = pair.route, _named(facts, [pair.antecedent, pair.consequent])
    if route.path is None:
        name = facts.run.settings.get("distance", "weighted")
        return (
            f"{both} are {figure(route.distance, 4)} apart by the distance {name}, "
            f"which has no path to draw. They meet {meeting(route.meet)}."
        )
    steps = len(route.path) - 1
    if not steps:
        return f"{both} are the same concept, “{route.meet}”."
    cost = "" if route.distance == steps else f", a distance of {figure(route.distance, 4)},"
    apart = f"{both} are {plural(steps, 'step')} apart{cost}"
    if route.is_direct:
        return f"{apart} and meet {meeting(route.meet)}."
    return f"{apart} by a short cut between branches. Going only upwards, they meet {meeting(route.meet)}."


def _set_distance(facts: Facts, pair: Pair) -> str:
    name, distance = facts.run.settings.get("set_distance", "hausdorff"), facts.scores["distance"]
    if name == "hausdorff":
        return "Each item is paired with its nearest on the other side. This pair is the furthest apart, so it decides."
    if math.isclose(distance, pair.route.distance):
        return f"By the set distance {name}, this pair decides the distance between the sides."
    return f"The set distance {name} combines this pair with the others into a distance of {figure(distance, 4)}."


def _counts(facts: Facts) -> Iterator[str]:
    n, n_x, n_y, n_xy = facts.counts
    if facts.run.kind == "attributes":
        yield from _cell(facts)
    elif isnan(n + n_x + n_y + n_xy):
        given = [name for name in STANDARD_COLUMNS[:4] if not isnan(facts.scores[name])]
        if given:
            yield f"Its file gives {', '.join(f'{name} {score_text(name, facts.scores[name])}' for name in given)}."
        yield "The counts to compare with chance are not known. Rank the rules together with their data to get them."
    elif not facts.antecedent or not facts.consequent:
        yield f"It is seen in {n_xy:,.0f} of {plural(n, 'record')}."
    else:
        lift = facts.scores["lift"]
        times = "" if isnan(lift) else f": {figure(lift)} times as often (the lift)"
        yield (
            f"Observed in {n_xy:,.0f} of {plural(n, 'record')}, "
            f"against {figure(facts.counts.expected)} expected by chance{times}."
        )
        if n_x:
            yield (
                f"Of the {plural(n_x, 'record')} with {_named(facts, facts.antecedent)}, "
                f"{_percent(n_xy / n_x)} also have {_named(facts, facts.consequent)} (the confidence). "
                f"Of all records, {_percent(n_y / n)} do."
            )


def _cell(facts: Facts) -> Iterator[str]:
    if cell := facts.cell:
        values = {name: f"no “{name}”" if item is None else f"“{item}”" for name, item in cell["values"].items()}
        left, right = (" and ".join(map(values.__getitem__, side)) for side in (facts.antecedent, facts.consequent))
        yield (
            f"The combination that weighs most is {left} with {right}: observed in {plural(cell['count'], 'record')}, "
            f"against {figure(cell['expected'])} expected by chance."
        )
    within = "" if isnan(facts.counts.n) else f" in {plural(facts.counts.n, 'record')}"
    yield f"The rule links whole columns, so it is judged on all their values{within}."
    if cell is None and facts.run.cells:
        yield "Counts are kept only for a run's best rules. Add --data FILE to get them for this one."


def _evidence(facts: Facts) -> Iterator[str]:
    evidence, bar = facts.scores["evidence"], facts.solid_at
    if isnan(evidence):
        yield "Without counts there is no evidence either way."
        return
    verdict = "Unlikely: it is solid." if facts.scores["solid"] == 1 else "It could be: it is not solid."
    if bar is None:
        yield f"{verdict} Its evidence is {evidence:.1f}. Both were found by the run that this rule was exported from."
        return
    noun = "column" if facts.run.kind == "attributes" else "item"
    digits = 1 if f"{evidence:.1f}" != f"{bar:.1f}" else 3
    search = f"a search among {plural(facts.searched, noun)}" if facts.searched else "a list of this many rules"
    yield (
        f"{verdict} Its evidence is {evidence:.{digits}f}, and in {search} a rule of "
        f"{plural(facts.length, noun)} needs {bar:.{digits}f}."
    )
    if facts.antecedent and facts.consequent:
        yield _attribute_link(facts) if facts.run.kind == "attributes" else _item_link(facts)
    if facts.searched is None and facts.length > 2:
        yield "Without the data, single items could not be tested: one of them may add nothing."


def _link_sides(facts: Facts, item: str) -> tuple[list[str], list[str]]:
    """The rest of the item's side, and the other side."""
    own, other = (facts.antecedent, facts.consequent)[:: 1 if item in facts.antecedent else -1]
    return [each for each in own if each != item], other


def _attribute_link(facts: Facts) -> str:
    if facts.link is None:
        told = f"how much can be told about {_named(facts, facts.consequent)} from {_named(facts, facts.antecedent)}"
        return f"The weakest link is the rule as a whole: {told}."
    rest, other = _link_sides(facts, facts.link.item)
    return (
        f"The weakest link is {_named(facts, [facts.link.item])}: how much more it tells about {_named(facts, other)} "
        f"for records that agree on {_named(facts, rest)}."
    )


def _item_link(facts: Facts) -> str:
    n, n_x, n_y, n_xy = facts.counts
    if facts.link is None:
        lead = (
            "The weakest link is the rule as a whole" if facts.length > 2 else "Its one link is between the two items"
        )
        return f"{lead}: {_contrast(facts, facts.antecedent, facts.consequent, (n_xy, n_x), (n_y, n))}."
    item, held, held_other = facts.link
    rest, other = _link_sides(facts, item)
    contrast = _contrast(facts, [item], other, (n_xy, n_x if item in facts.antecedent else n_y), (held_other, held))
    return f"The weakest link is {_named(facts, [item])}. Among the records with {_named(facts, rest)}, {contrast}."


def _contrast(
    facts: Facts, tested: list[str], outcome: list[str], with_tested: tuple[float, float], overall: tuple[float, float]
) -> str:
    """How often the outcome occurs with and without the tested items. A pair is (with the outcome, in all)."""
    hits, total = with_tested
    other_hits, others = overall[0] - hits, overall[1] - total
    if not total or not others:
        return f"{'all' if total else 'none'} have {_named(facts, tested)}, so there is nothing to compare"
    return (
        f"{_percent(hits / total)} of those with {_named(facts, tested)} have {_named(facts, outcome)} "
        f"({hits:,.0f} of {total:,.0f}), against {_percent(other_hits / others)} of the others "
        f"({other_hits:,.0f} of {others:,.0f})"
    )


def _rank(facts: Facts) -> Iterator[str]:
    yield order_sentence(facts.run)
    if facts.has_ontology and isnan(facts.scores["du"]) and not facts.run.settings.get("by"):
        yield "Rules without a DU, like this one, come last."


def _scores(facts: Facts) -> Iterator[str]:
    for name, score in facts.scores.items():
        if name not in STANDARD_COLUMNS:
            column = facts.run.columns.get(name)
            better = " (lower is better)" if column and not column["higher_is_better"] else ""
            summary = f" {column['summary']}" if column and column["summary"] else ""
            yield f"{name} = {score_text(name, score) or 'undefined'}{better}.{summary}"


def _reviews(facts: Facts) -> Iterator[str]:
    for age, review in enumerate(reversed(facts.reviews)):
        said = f"{review.verdict} by {review.author} on {review.created.astimezone():%Y-%m-%d}"
        yield f"{'Earlier marked' if age else 'Marked'} {said}" + (f": {review.comment}" if review.comment else ".")
