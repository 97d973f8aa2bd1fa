"""Comparing stored runs, a study's runs, or rankings in memory."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rulekit.base.errors import MissingInput, RulekitError, UsageError
from rulekit.base.notices import warn
from rulekit.base.spec import OutputOptions, View
from rulekit.contract.descriptors import Measure
from rulekit.host.registry import Host
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import GivenStatistics
from rulekit.pipeline.columns import ScoreColumns
from rulekit.pipeline.jobs import Db
from rulekit.pipeline.original_data import counted_again
from rulekit.pipeline.views import current_columns, rescored, with_geometry
from rulekit.results.comparison import BEST, Comparison, compare_rankings
from rulekit.results.comparison_entries import added_measures
from rulekit.results.comparison_levels import Levels, correlations, levels_of
from rulekit.results.ranking import Ranking
from rulekit.results.run import Run
from rulekit.scoring.rules import Rules
from rulekit.store import open_store

if TYPE_CHECKING:
    from rulekit.store import Store

_SAMPLE = 5_000


def compare(*runs: Ranking | Run | str | int, db: Db = None, top: Any = None, **options: Any) -> Comparison:
    """How the measures of a run agree, and with several runs or a study's name also how the runs do.

    `measures` adds measures, `plugins` loads them, and `top` is how many rules count as the best (50).
    """
    for key in options:
        if View.field_name(key) not in ("measures", "plugins", "data"):
            raise UsageError(f'compare takes measures, plugins, data and top, not "{key}".')
    view, best = View.of(options), OutputOptions.of({"top": top}).top
    if best == 0:
        raise UsageError("--top must be at least 1.")
    host = Host(view.plugins)
    with ExitStack() as stack:
        names = [run for run in runs or ["latest"] if not isinstance(run, Ranking)]
        store = stack.enter_context(open_store(db)) if names else None
        stored = stored_runs(store, names) if store else []
        in_memory = [run for run in runs if isinstance(run, Ranking)]

        def rankings() -> Iterator[Ranking]:
            yield from in_memory
            yield from (with_geometry(store.load(run), host) for run in stored) if store else ()

        scored = (_with_nearest_known(_with_measures(ranking, view, host), view, host) for ranking in rankings())
        return compare_rankings(scored, best or BEST, runs=len(in_memory) + len(stored) > 1, measures=True)


def stored_runs(store: "Store", names: Sequence[Run | str | int]) -> list[Run]:
    """A study's name stands for the runs that it last ended with."""
    found = (run for name in names for run in (isinstance(name, str) and store.study(name)) or [store.run(name)])
    return list({run.id: run for run in found}.values())


def _with_measures(ranking: Ranking, view: View, host: Host) -> Ranking:
    """The measures that are asked for take the place of the run's own as the ones to be judged."""
    columns = ScoreColumns.of(view, host, stored=current_columns(ranking.run, view, host))
    if not columns.asked:
        return ranking
    run = replace(ranking.run, settings={**ranking.run.settings, "measures": list(columns.asked)})
    return rescored(replace(ranking, run=run), columns, view.data)


def _with_nearest_known(ranking: Ranking, view: View, host: Host) -> Ranking:
    """With a column for whichever known measure is nearest to each added one, so that "new" means new to rulekit."""
    added = added_measures(ranking.run)
    if not added or len(ranking) < 2:
        return ranking
    rules = _with_tables(ranking, view)
    rows = np.random.default_rng(0).choice(ranking.order, min(len(ranking), _SAMPLE), replace=False)
    scores = {name: column[rows] for name, column in ranking.scores.items()}
    sample = Rules(rules.take(rows), lambda label: host.bind(Measure, label), scores=scores)
    for measure in host.all(Measure):
        if measure.per_rule and set(measure.needs) <= {"counts", "tables"}:
            try:
                scores[measure.name] = sample.score(measure.name)
            except RulekitError:  # it needs a parameter, or something that this run lacks
                continue
    names, ids = list(scores), np.arange(len(rows), dtype=np.uint64)
    agreement = np.nan_to_num(abs(correlations([Levels(ids, levels_of(column)) for column in scores.values()])))
    np.fill_diagonal(agreement, 0)
    nearest = dict.fromkeys(names[agreement[names.index(name)].argmax()] for name in added)
    columns = ScoreColumns.of(View.of({"measures": list(nearest)}), host, stored=ranking.run.columns)
    whole = Rules(rules, columns.bind, scores=ranking.scores)
    run = replace(ranking.run, columns={**ranking.run.columns, **columns.records()})
    return replace(ranking, scores={**ranking.scores, **columns.score(whole, ("counts", "tables"))}, run=run)


def _with_tables(ranking: Ranking, view: View) -> RuleSet:
    """The store does not hold the tables of attribute rules, so they are counted again where the data is at hand."""
    if ranking.rules.kind == "attributes" and isinstance(ranking.rules.statistics, GivenStatistics):
        try:
            return counted_again(ranking, view.data)
        except MissingInput:
            warn("Without the run's data, a measure can be new only to the run's own columns. Add --data FILE.")
    return ranking.rules
