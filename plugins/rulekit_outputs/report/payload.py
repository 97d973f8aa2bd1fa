"""The data that the page's scripts read."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from rulekit.api import Index, Ranking
from rulekit.api.explanations import LEADERS, Explanation, SweptRanking, explanations, mirror_originals, score_text
from rulekit.api.results import Grounding, id_text, rows_of, score_names, scores_of
from rulekit_outputs.report.branches import BranchMap

_MOST_CONCEPTS = 20_000


class _Pool(dict[Hashable, int]):
    """Numbers each distinct text or tree, since many rules share them."""

    def __missing__(self, key: Hashable) -> int:
        return self.setdefault(key, len(self))


def filled_columns(ranking: Ranking) -> list[str]:
    """The score columns that hold something, without `solid`."""
    return [name for name in score_names(ranking) if name != "solid" and not np.isnan(scores_of(ranking, name)).all()]


def payload(ranking: Ranking, rows: Index, branches: BranchMap | None) -> dict[str, Any]:
    held, pool = ranking.take(rows), _Pool()
    rules, explained, columns = held.ranked_rules(), explanations(held), filled_columns(held)
    codes = np.flatnonzero(rules.used_items())
    items = [rules.items[code] for code in codes.tolist()]
    place = {item: number for number, item in enumerate(items)}
    grounding, labels = ranking.grounding(), explained[0].facts.labels if explained else {}
    concepts, of_item = _concepts(grounding, codes) if grounding else ([], [-1] * len(items))
    bits = branches.of_item[codes].tolist() if branches else [0] * len(items)
    records = [_rule(explanation, columns, place, pool) for explanation in explained]
    for row, original in enumerate(mirror_originals(held).tolist()):
        if original >= 0:
            records[row]["mirrorOf"] = original
    return {
        "total": len(ranking),
        "columns": columns,
        "items": [
            {"text": item, "label": labels.get(item, item), "concept": concept, "branches": mask}
            for item, concept, mask in zip(items, of_item, bits, strict=True)
        ],
        "concepts": concepts,
        "addedRoot": grounding.ontology.labels[0] if grounding and grounding.ontology.virtual_root else None,
        "rules": records,
        "pool": list(pool),
        "map": branches and {"names": branches.names, "solidOnly": branches.solid_only},
        "sweep": _sweep(ranking, rules.ids) if isinstance(ranking, SweptRanking) else None,
    }


def _rule(explanation: Explanation, columns: list[str], place: dict[str, int], pool: _Pool) -> dict[str, Any]:
    """Texts and trees are places in the pool."""
    facts, counts = explanation.facts, explanation.facts.counts
    record: dict[str, Any] = {
        "rank": facts.rank,
        "id": facts.id,
        "x": [place[item] for item in facts.antecedent],
        "y": [place[item] for item in facts.consequent],
        "meet": pool[facts.meet or ""],
        "scores": [float(f"{facts.scores[name]:.9g}") for name in columns],
        "shown": [pool[score_text(name, facts.scores[name])] for name in columns],
        "solid": facts.scores["solid"] == 1,
        "why": [
            [pool[section.topic, section.title], *(pool[sentence] for sentence in section.sentences)]
            for section in explanation.sections
        ],
    }
    if tree := explanation.sections[0].tree:
        record["tree"] = pool[tree.top, tuple(tree.antecedent), tuple(tree.consequent)]
    observed, expected = (facts.cell["count"], facts.cell["expected"]) if facts.cell else (counts.n_xy, counts.expected)
    if np.isfinite(observed + expected):
        record["bars"] = [int(observed), float(f"{expected:.6g}")]
    if facts.reviews:
        record["verdict"] = facts.reviews[-1].verdict
    return record


def _concepts(grounding: Grounding, items: Index) -> tuple[list[dict[str, Any]], list[int]]:
    """The items' concepts and those above them, parents first, and each item's place among them."""
    ontology, of_item = grounding.ontology, grounding.concepts[items].tolist()
    own = set(of_item) - {-1}
    reached, waiting = set(own), list(own)
    for concept in waiting:
        new = set(ontology.parents[concept].tolist()) - reached
        reached |= new
        waiting += new
    listed: list[dict[str, Any]] = []
    nearest: dict[int, list[int]] = {-1: [-1]}
    for concept in sorted(reached):
        parents = sorted({place for parent in ontology.parents[concept].tolist() for place in nearest[parent]})
        # Past the limit a concept is passed over, and its children hang on what is above it.
        nearest[concept] = [len(listed)] if concept in own or len(listed) < _MOST_CONCEPTS else parents
        if nearest[concept] is not parents:
            listed.append({"label": ontology.labels[concept], "parents": parents})
    return listed, [nearest[concept][0] for concept in of_item]


def _sweep(ranking: SweptRanking, held: Any) -> dict[str, Any]:
    sweep = ranking.sweep
    wanted = np.union1d(held, np.fromiter(sweep.leaders, np.uint64))
    places = rows_of(sweep.ids, wanted).tolist()
    return {
        "runs": [
            {"name": f"Run {run.id}", "settings": differences}
            for run, differences in zip(sweep.runs, sweep.differences, strict=True)
        ],
        "leaders": {id_text(rule_id): title for rule_id, title in sweep.leaders.items()},
        "lead": LEADERS,
        "ranks": {id_text(sweep.ids[place]): sweep.ranks[place].tolist() for place in places if place >= 0},
    }
