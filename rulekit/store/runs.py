"""Whole runs in and out."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np
import sqlalchemy as sa

from rulekit.base.threads import spans
from rulekit.model.arrays import Index, Scores
from rulekit.model.grounding import Grounding
from rulekit.model.ratios import RATIOS, ratio
from rulekit.results.ranking import Ranking
from rulekit.results.run import Run
from rulekit.store import measures, ontologies, rule_sets, stretches
from rulekit.store.names import Entry
from rulekit.store.rule_sets import Figures
from rulekit.store.tables import runs
from rulekit.store.transactions import Transaction

_OWN_COLUMNS = ("id", "name", "created", "author", "key", "rules_key", "settings")
_RECORDED = tuple(entry.name for entry in fields(Run) if entry.name not in _OWN_COLUMNS)
_FROM_RULES = ("count", *RATIOS, "evidence")


def write(transaction: Transaction, ranking: Ranking, grounding: Grounding | None, uuid: str) -> Run:
    """Store a whole ranking whose run has its author and time."""
    run, rules = replace(ranking.run, rule_count=len(ranking)), ranking.rules
    ontology = ontologies.place(transaction, grounding.ontology) if grounding else None
    figures = rule_sets.figures_of(rules, ranking.scores.get("evidence"))
    placed = rule_sets.place(transaction, rules, figures, ranking.order)
    positions: Index = np.arange(len(rules), dtype=np.int32)
    if placed.order is not ranking.order:
        positions = _inverse(placed.order)[ranking.order]
    cut = stretches.cut(positions, ranking.order, ranking.scores)
    run_id = transaction.insert(
        runs,
        **{name: getattr(run, name) for name in _OWN_COLUMNS if name != "id"},
        uuid=uuid,
        rule_set_id=placed.id,
        ontology_id=ontology,
        stretch_count=len(cut["rule"]),
        record={name: getattr(run, name) for name in _RECORDED},
        concepts=grounding.concepts.tolist() if grounding else None,
    )
    stretches.write(transaction, run_id, cut)
    for name, scores in ranking.scores.items():
        if name not in stretches.COLUMNS and not (name in _FROM_RULES and _follows(name, scores, figures)):
            measures.write(transaction, run_id, placed.id, name, np.asarray(scores[placed.order], np.float64))
    return replace(run, id=run_id)


def _inverse(order: Index) -> Index:
    inverse = np.empty(len(order), np.int32)
    inverse[order] = np.arange(len(order), dtype=np.int32)
    return inverse


def same(a: Scores, b: Scores) -> bool:
    return a is b or bool(np.all((a == b) | (np.isnan(a) & np.isnan(b))))


def _follows(name: str, scores: Scores, figures: Figures) -> bool:
    """Whether a standard score is what `_derived` gives. In pieces, since saving is a run's peak of memory."""
    pieces = (slice(*span) for span in spans(len(scores), 1 << 16))
    return all(same(scores[rows], _derived(name, {key: figures[key][rows] for key in figures})) for rows in pieces)


def _derived(name: str, figures: Figures) -> Scores:
    """A standard score that follows from the rule set, and so is not stored again."""
    return ratio(name, rule_sets.counts_in(figures), figures) if name in RATIOS else figures[name]


def find(transaction: Transaction, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[Run]:
    """Newest first."""
    select = sa.select(runs.c.record, *(runs.c[name] for name in _OWN_COLUMNS)).where(*conditions)
    return [_run(row) for row in transaction.execute(select.order_by(runs.c.id.desc()).limit(limit)).mappings()]


def of_entry(transaction: Transaction, entry: Entry) -> Run:
    return find(transaction, runs.c.id == entry.run_id)[0]


def _run(row: Mapping[Any, Any]) -> Run:
    recorded = {name: value for name, value in row["record"].items() if name in _RECORDED}
    return Run(**{name: row[name] for name in _OWN_COLUMNS}, **recorded)


def column(transaction: Transaction, run: Run, name: str) -> Any:
    """A column of the run's row that `Run` does not have."""
    return transaction.execute(sa.select(runs.c[name]).where(runs.c.id == run.id)).scalar_one()


def read(transaction: Transaction, run: Run, top: int | None = None) -> Ranking:
    """The rules and scores of the best `top` ranks, or of all."""
    assert run.id is not None
    ranks = run.rule_count if top is None else min(top, run.rule_count)
    ranked = stretches.read(transaction, run.id, column(transaction, run, "stretch_count"), ranks)
    return _ranking(transaction, run, 1, *ranked)


def read_rank(transaction: Transaction, run: Run, rank: int) -> Ranking:
    """One row."""
    assert run.id is not None
    return _ranking(transaction, run, rank, *stretches.read_rank(transaction, run.id, rank))


def _ranking(transaction: Transaction, run: Run, first: int, positions: Index, by_rank: dict[str, Scores]) -> Ranking:
    """The ranks from `first` on, whose rules lie at `positions`."""
    assert run.id is not None
    ranks, in_order = len(positions), np.sort(positions)
    if not (np.diff(in_order, prepend=-1, append=run.rule_count) > 0).all():
        raise transaction.damaged("a ranking holds a rule twice, or one that is not there")
    wanted = None if ranks == run.rule_count else in_order
    order = positions if wanted is None else np.searchsorted(wanted, positions)
    rules, figures = rule_sets.read(transaction, column(transaction, run, "rule_set_id"), wanted)
    scores = {name: _derived(name, figures) for name in _FROM_RULES}
    for name, values in by_rank.items():
        scores[name] = np.empty(ranks)
        scores[name][order] = values
    scores |= measures.read(transaction, run.id, ranks if wanted is None else wanted)
    scores = {**{name: scores[name] for name in run.columns if name in scores}, **scores}
    return Ranking(rules, scores, order, np.arange(first, first + ranks), run)
