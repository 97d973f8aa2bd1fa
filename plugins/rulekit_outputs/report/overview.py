"""The parts of the page that need no script: heading, map, unmatched items and settings."""

import math
from typing import Any

import numpy as np

from rulekit.api import Ranking, plural
from rulekit.api.explanations import SweptRanking, order_column, order_sentence, setting_text
from rulekit.api.results import STANDARD_COLUMNS, Run, ranking_lines, scores_of
from rulekit_outputs.report.branches import BranchMap
from rulekit_outputs.report.payload import filled_columns
from rulekit_outputs.report.selection import Held

_SHADES = 5
_MOST_UNMATCHED = 500
_PLAIN_ROWS, _PLAIN_WIDTH = 20, 100
_HEADINGS = {"du": "DU", **{name: name.capitalize() for name in STANDARD_COLUMNS if name != "du"}}
_MEANINGS = {
    "count": "Records that hold both sides.",
    "support": "The share of all records that hold both sides.",
    "confidence": "Of the records with the left side, the share that also hold the right side.",
    "lift": "How many times more often the sides occur together than chance predicts.",
    "distance": "How far apart the sides are in the ontology.",
    "du": "Degree of unexpectedness: the distance, from 0 (same concept) to 1 (as far apart as the ontology allows).",
    "evidence": "How strongly the data supports the rule's weakest link, in standard deviations from chance.",
}
_ONLY_IF_ASKED = ("support", "distance")


def overview(ranking: Ranking, held: Held, branches: BranchMap | None) -> dict[str, Any]:
    run, solid = ranking.run, scores_of(ranking, "solid")
    return {
        "run": run,
        "title": run.name or ", ".join(_input_names(run, "data") or _input_names(run, "rules")) or "Ranked rules",
        "ontologies": _input_names(run, "ontology"),
        "has_ontology": ranking.grounding() is not None,
        "total": len(ranking),
        "solid": None if np.isnan(solid).all() else int(np.count_nonzero(solid == 1)),
        "order": order_sentence(run),
        "holds": _holds(ranking, held),
        "columns": _columns(ranking.take(held.rows)),
        "headings": _HEADINGS,
        "map": branches and {**branches._asdict(), "shades": _shades(branches.counts)},
        "study": ranking.sweep.runs if isinstance(ranking, SweptRanking) else [],
        "unmatched": run.unmatched[:_MOST_UNMATCHED],
        "settings": [
            (name.replace("_", " "), setting_text(value), name not in run.settings)
            for name, value in {**run.chosen, **run.settings}.items()
        ],
        "inputs": [{**entry, "name": setting_text(entry["name"])} for entry in run.inputs],
        "plain_table": list(ranking_lines(ranking.take(held.rows[:_PLAIN_ROWS]), _PLAIN_WIDTH)),
    }


def _input_names(run: Run, role: str) -> list[str]:
    names = [setting_text(entry["name"]) for entry in run.inputs if entry["role"] == role and entry["name"][:1] != "<"]
    return names if len(names) <= 3 else [f"{names[0]} and {len(names) - 1} more"]


def _holds(ranking: Ranking, held: Held) -> str:
    """Which rules are in the file."""
    whole, total = plural(len(ranking), "rule"), ranking.run.rule_count
    if len(ranking) < total:
        whole += f" selected from the run's {total:,}"
    if len(held.rows) == len(ranking):
        return f"This file holds all {whole}." if len(ranking) != 1 else f"This file holds {whole}."
    rest = len(held.rows) - held.best
    others = f", and {rest:,} from further down ({'; '.join(held.others)})" if rest else ""
    holds = f"This file holds {len(held.rows):,} of the {whole}: the first {held.best:,}{others}."
    return f"{holds} The plot and the map count them all."


def _columns(ranking: Ranking) -> list[dict[str, Any]]:
    run = ranking.run
    asked = {order_column(run), *run.settings.get("measures", ())}
    return [
        {
            "name": name,
            "heading": _HEADINGS.get(name, name),
            "meaning": _MEANINGS.get(name) or (run.columns[name]["summary"] if name in run.columns else ""),
            "high_first": run.columns[name]["higher_is_better"] if name in run.columns else True,
            "listed": name in asked or name not in _ONLY_IF_ASKED,
        }
        for name in filled_columns(ranking)
    ]


def _shades(counts: list[list[int]]) -> list[list[int]]:
    """From 1 to `_SHADES` on a logarithmic scale, and 0 for an empty cell."""
    top = math.log(max(map(max, counts)) + 1)
    return [[count and 1 + int(_SHADES * math.log(count) / top) for count in row] for row in counts]
