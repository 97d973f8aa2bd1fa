"""The parts of the page that need no script: heading, map, unmatched items and settings."""

import os
from collections import Counter
from functools import reduce
from pathlib import PurePath
from typing import Any

import numpy as np

from rulekit.api import Ranking, plural
from rulekit.api.explanations import SweptRanking, order_column, order_sentence, setting_text, settings_in_force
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
_THRESHOLDS = ("min_support", "max_length")
_ONLY_IF_ASKED = ("support", "distance")


def overview(ranking: Ranking, held: Held, branches: BranchMap | None) -> dict[str, Any]:
    run, solid = ranking.run, scores_of(ranking, "solid")
    settings = {name: setting_text(value) for name, value in settings_in_force(run).items()}
    recognised = [name for name in run.chosen if name not in _THRESHOLDS]
    return {
        "run": run,
        "title": run.name or ", ".join(_input_names(run, "data") or _input_names(run, "rules")) or "Ranked rules",
        "ontologies": _input_names(run, "ontology"),
        "has_ontology": ranking.grounding() is not None,
        "total": len(ranking),
        "solid": None if np.isnan(solid).all() else int(np.count_nonzero(solid == 1)),
        "order": order_sentence(run),
        "holds": _holds(ranking, held),
        "partial": len(held.rows) < len(ranking),
        "columns": _columns(ranking.take(held.rows)),
        "headings": _HEADINGS,
        "map": branches and _map(branches),
        "study": ranking.sweep.runs if isinstance(ranking, SweptRanking) else [],
        "unmatched": run.unmatched[:_MOST_UNMATCHED],
        "settings": {name: text for name, text in settings.items() if name not in recognised},
        "recognised": {name: settings[name] for name in recognised},
        "inputs": [{**entry, "name": setting_text(entry["name"])} for entry in run.inputs],
        "notes": _notes(run),
        "plain_table": list(ranking_lines(ranking.take(held.rows[:_PLAIN_ROWS]), _PLAIN_WIDTH)),
    }


def _input_names(run: Run, role: str) -> list[str]:
    names = [setting_text(entry["name"]) for entry in run.inputs if entry["role"] == role and entry["name"][:1] != "<"]
    return names if len(names) <= 3 else [f"{names[0]} and {len(names) - 1} more"]


def _notes(run: Run) -> list[str]:
    """Without the folders of the inputs, which are nobody's business once the report is mailed."""
    paths = (PurePath(entry["name"]) for entry in run.inputs)
    folders = sorted({f"{path.parent}{os.sep}" for path in paths if path.is_absolute()}, key=len, reverse=True)
    return [reduce(lambda text, folder: text.replace(folder, ""), folders, note) for note in run.notes]


def _holds(ranking: Ranking, held: Held) -> str:
    """Which rules are in the file."""
    whole, total = plural(len(ranking), "rule"), ranking.run.rule_count
    if len(ranking) < total:
        whole += f" selected from the run's {total:,}"
    if len(held.rows) == len(ranking):
        return f"This file holds all {whole}." if len(ranking) != 1 else f"This file holds {whole}."
    rest = len(held.rows) - held.best
    kinds = "; ".join(held.others) + ("" if held.complete else "; as far as there is room")
    others = f", and {rest:,} from further down ({kinds})" if rest else ""
    holds = f"This file holds {len(held.rows):,} of the {whole}: the first {held.best:,}{others}."
    return f"{holds} The figures below count them all."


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


def _map(branches: BranchMap) -> dict[str, Any]:
    """Without empty rows and columns. Shades go from 1 to `_SHADES` on a logarithmic scale; 0 is an empty cell."""
    counts = np.array(branches.counts)
    shades = 1 + _SHADES * np.log(counts.clip(1)) / np.log(counts.max() + 2)
    return {
        **branches._asdict(),
        "short": _without_common_starts(branches.names),
        "rows": np.flatnonzero(counts.any(axis=1)).tolist(),
        "columns": np.flatnonzero(counts.any(axis=0)).tolist(),
        "shades": (shades.astype(int) * (counts > 0)).tolist(),
    }


def _without_common_starts(names: list[str]) -> list[str]:
    """`… eye` for `Abnormality of the eye`, where many names start alike and so would be cut before they differ."""
    words = [tuple(name.split(maxsplit=8)) for name in names]
    starts = Counter(name[:length] for name in words for length in range(2, len(name)))
    many = max(len(names) / 3, 3)
    cuts = [max((size for size in range(len(name)) if starts[name[:size]] >= many), default=0) for name in words]
    return ["… " + " ".join(name[cut:]) if cut else " ".join(name) for name, cut in zip(words, cuts, strict=True)]
