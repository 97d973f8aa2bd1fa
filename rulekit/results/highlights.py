"""What the ontology adds to a list of rules: names for opaque items, and the concept where a rule's sides meet."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from rulekit.base.notices import progress
from rulekit.base.threads import spans
from rulekit.model.grounding import Grounding
from rulekit.model.ontology import Ontology
from rulekit.model.rule_ids import id_text
from rulekit.model.rules import RuleSet
from rulekit.results.ranking import Ranking
from rulekit.results.run import Run

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def with_highlights(ranking: Ranking, rows: int = 100) -> Run:
    """The run with `meets`, `labels` and `cells` for the best rows. Where sides meet nowhere, the text is empty."""
    run, grounding, rules = ranking.run, ranking.grounding(), ranking.head(rows).ranked_rules()
    ids = list(map(id_text, rules.ids))
    if cells := rules.statistics.strongest_cells(rules):
        run = replace(run, cells=dict(zip(ids, cells, strict=True)))
    if grounding is None:
        return run
    meets = dict(zip(ids, _meets(ranking, rules), strict=True))
    return replace(run, meets=meets, labels=item_labels(grounding, rules))


def meets_and_labels(ranking: Ranking) -> tuple[list[str], dict[str, str]]:
    """For each row where its sides meet, and labels by item. The ontology is loaded only for rows the run lacks."""
    rules, known = ranking.ranked_rules(), ranking.run.meets
    recorded = [known.get(id_text(rule_id)) for rule_id in rules.ids.tolist()]
    lacking = np.flatnonzero([meet is None for meet in recorded])
    grounding = ranking.grounding() if len(lacking) else None
    if grounding is None:
        return [meet or "" for meet in recorded], ranking.run.labels
    others = rules.take(lacking)
    found = iter(_meets(ranking, others))
    meets = [next(found) if meet is None else meet for meet in recorded]
    return meets, {**item_labels(grounding, others), **ranking.run.labels}


def item_labels(grounding: Grounding, rules: RuleSet) -> dict[str, str]:
    """By item, what to show in place of the ids in these rules. Items that would look alike keep their id beside it."""
    ontology, concepts = grounding.ontology, grounding.concepts
    holders = Counter(map(ontology.labels.__getitem__, concepts[concepts >= 0].tolist()))
    labels = {}
    for code in np.flatnonzero(rules.used_items() & (concepts >= 0)).tolist():
        item, label = rules.items[code], ontology.labels[concepts[code]]
        if _words(item) == _words(label):
            continue
        if _is_id(item, int(concepts[code]), ontology):
            labels[item] = label if holders[label] == 1 else f"{label} ({item})"
        elif item.isdecimal():
            labels[item] = f"{item} ({label})"
    return labels


def _is_id(item: str, concept: int, ontology: Ontology) -> bool:
    """Whether the item is an id of the concept, or the last part of one such as `HP_0001250`.

    The end of a path is no id: `age=<30` says more than its label does.
    """
    if ontology.aliases.get(item) == concept or ontology.ids[concept] == item:
        return True
    return not ontology.paths and _words(ontology.ids[concept]).endswith(_words(item))


def _words(text: str) -> str:
    return " " + _NOT_ALPHANUMERIC.sub(" ", text).strip().casefold()


def _meets(ranking: Ranking, rules: RuleSet) -> list[str]:
    geometry = ranking.geometry() if len(rules) else None
    if geometry is None:
        return [""] * len(rules)
    concepts, labels = geometry.grounding.concepts, geometry.grounding.ontology.labels

    @cache
    def meet(x: int, y: int) -> str:
        return "" if min(x, y) < 0 else labels[geometry.meeting_point(int(concepts[x]), int(concepts[y]))]

    meets: list[str] = []
    with progress("Finding where the sides meet", len(rules)) as advance:
        for start, stop in spans(len(rules), 1 << 14):
            x, y, _ = geometry.deciding_pairs(rules.take(slice(start, stop)))
            meets += map(meet, x.tolist(), y.tolist())
            advance(stop - start)
    return meets
