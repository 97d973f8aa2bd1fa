"""A ranking as people read it, for the terminal and the notebook alike."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rulekit.base.notices import plural
from rulekit.model.arrays import Index
from rulekit.model.rule_ids import id_text
from rulekit.ontology.hierarchy import ROOT_NAME
from rulekit.results.columns import score_names, scores_of
from rulekit.results.highlights import meets_and_labels
from rulekit.results.layout import figure
from rulekit.results.lookup import rows_of
from rulekit.results.ranking import Ranking
from rulekit.results.run import STANDARD_COLUMNS, Review, Run

_DECIMALS = {"count": 0, "confidence": 2, "lift": 2, "du": 2, "evidence": 1}
_TIE_COLUMNS = ("solid", "du", "evidence", "lift")


@dataclass(frozen=True)
class Display:
    """Columns of text. A rule and its equally ranked mirror image are one row."""

    ranks: list[str]
    ids: list[str]
    rules: list[list[str]]
    """Each rule as phrases: an item with its comma or arrow."""
    meets: list[str]
    scores: dict[str, list[str]]
    """Without the columns that are empty throughout, and without `solid`."""
    solid: list[bool]
    reviews: list[Review | None]
    asked: list[str]
    """The columns that `--by` and `--measure` named."""
    legend: list[str]


def score_text(name: str, value: float) -> str:
    """A score for people; empty where it is undefined."""
    value = float(value)
    if name == "solid" and not math.isnan(value):
        return "yes" if value else "no"
    if name in _DECIMALS and (value == 0 or 10 ** -_DECIMALS[name] <= abs(value) < 1e12):
        return f"{value + 0.0:,.{_DECIMALS[name]}f}"
    if name not in STANDARD_COLUMNS and 1e-4 <= abs(value) < 999 and not value.is_integer():
        return f"{value:#.4g}"  # with its trailing zeros, so that a column's digits line up
    return figure(value, 3 if name in STANDARD_COLUMNS else 4)


def rule_phrases(antecedent: list[str], consequent: list[str], arrow: str = "→") -> list[str]:
    """`a, b → c` in the pieces between which a line may break."""
    left, right = ([f"{item}," for item in side[:-1]] + (side[-1:] or ["{}"]) for side in (antecedent, consequent))
    return [*left, f"{arrow} {right[0]}", *right[1:]]


def order_column(run: Run) -> str | None:
    """The column that `--by` named. A function that was passed from Python is recorded as `<name>`."""
    by = run.settings.get("by")
    return str(by).strip("<>") if by else None


def order_sentence(run: Run) -> str:
    """How the run's rules are ordered."""
    by, worst_first = order_column(run), bool(run.settings.get("reverse"))
    if by:
        high = run.columns[by]["higher_is_better"] if by in run.columns else True
        return f"Rules are ordered by {by}, {'lowest' if high == worst_first else 'highest'} first."
    keys = ["DU (how far apart the sides are)"] * (run.depth is not None) + ["evidence"]
    keys += ["lift", "confidence"] * (run.kind == "items")
    order = f"Solid rules come first. Then the order is by {', then '.join(keys)}"
    return order + (", all in reverse." if worst_first else ".")


def display(ranking: Ranking) -> Display:
    originals = mirror_originals(ranking)
    repeats, mirrored = originals >= 0, np.isin(np.arange(len(ranking)), originals)
    shown = ranking.take(~repeats)
    meets, labels = meets_and_labels(shown)
    rules, reviews = shown.ranked_rules(), shown.standing_reviews()
    antecedents, consequents = rules.sides([labels.get(item, item) for item in rules.items])
    arrows = np.where(mirrored[~repeats], "⇄", "→").tolist()
    names = [name for name in score_names(shown) if name != "solid" and not np.isnan(scores_of(shown, name)).all()]
    by = order_column(ranking.run)
    asked = [name for name in names if name not in STANDARD_COLUMNS or name == by or name in _measures(ranking.run)]
    return Display(
        ranks=list(map(str, shown.ranks.tolist())),
        ids=[id_text(rule_id)[:8] for rule_id in rules.ids.tolist()],
        rules=list(map(rule_phrases, antecedents, consequents, arrows)),
        meets=meets,
        scores={name: _texts(shown, name) for name in names},
        solid=(scores_of(shown, "solid") == 1).tolist(),
        reviews=[reviews.get(row) for row in range(len(shown))],
        asked=asked,
        legend=["⇄ ranks equally in both directions; figures are for left to right."] if mirrored.any() else [],
    )


def meeting(label: str) -> str:
    """Words to follow "meet"."""
    return "only at the root of the ontology" if label == ROOT_NAME else f"at “{label}”"


def extent(ranking: Ranking, shown: int) -> str:
    """`32,783 rules, the first 20 shown`."""
    return plural(len(ranking), "rule") + (f", the first {shown} shown" if shown < len(ranking) else "")


def _measures(run: Run) -> list[str]:
    return list(run.settings.get("measures", ()))


def _texts(ranking: Ranking, name: str) -> list[str]:
    distinct, codes = np.unique(scores_of(ranking, name), return_inverse=True)
    return np.array([score_text(name, value) for value in distinct.tolist()], object)[codes].tolist()


def mirror_originals(ranking: Ranking) -> Index:
    """For each row, the earlier row of which it is the equally ranked mirror image, or -1."""
    rules = ranking.ranked_rules()
    first = rows_of(rules.ids, replace(rules, x=rules.y, y=rules.x).ids)
    later = np.flatnonzero((first >= 0) & (first < np.arange(len(ranking))))
    first = first[later]
    deciding = [*_TIE_COLUMNS, order_column(ranking.run) or "du"]
    if np.isnan(scores_of(ranking, "evidence")).all():
        deciding.append("confidence")
    equal = np.ones(len(later), bool)
    for name in deciding:
        scores = scores_of(ranking, name)
        equal &= np.isclose(scores[first], scores[later], rtol=1e-9, atol=0, equal_nan=True)
    # A verdict is about one direction, so it must stay in sight.
    equal &= ~np.isin(later, list(ranking.standing_reviews()))
    originals = np.full(len(ranking), -1)
    originals[later[equal]] = first[equal]
    return originals
