"""A stored run as it was ranked, or scored, ordered and filtered anew without mining again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from rulekit.base.errors import UsageError
from rulekit.base.spec import SideOptions, Spec, View
from rulekit.contract.descriptors import Distance, Measure, SetDistance
from rulekit.host.registry import Host
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import GivenStatistics
from rulekit.pipeline.columns import HOLDOUT_COLUMNS, ScoreColumns, available_inputs
from rulekit.results.ranking import Ranking
from rulekit.results.run import STANDARD_COLUMNS, ColumnRecord, Run
from rulekit.scoring.geometry import Geometry
from rulekit.scoring.rules import Rules

if TYPE_CHECKING:
    from rulekit.store import Store


def open_view(
    store: "Store", name: str | int, view: View, host: Host, rows: int | None, rule: str | None = None
) -> Ranking:
    """`rows` is how many the caller will use, None for all; or it uses just one `rule`."""
    run = store.run(name)
    columns = ScoreColumns.of(view, host, stored=current_columns(run, view, host))
    reordered = columns.by is not None or view.reverse
    narrowed = bool(view.settings(SideOptions))
    if reordered or narrowed or columns.measures:
        ranking = store.load(run)
    elif rows is None:
        ranking = store.load(run, rule=rule)
    else:
        ranking = store.load(run, top=rows + (len(store.reviews()) if view.hide else 0))
    ranking = with_geometry(ranking, host)
    if columns.asked or view.data:
        ranking = rescored(ranking, columns, view.data)
    if reordered:
        ranking = _reordered(ranking, columns.by, view.reverse)
    if narrowed:
        ranking = _narrowed(ranking, view)
    settings = {**ranking.run.settings, **view.settings(SideOptions)}
    if columns.asked:
        settings["measures"] = list(dict.fromkeys([*settings.get("measures", []), *columns.asked]))
    return replace(ranking, run=replace(ranking.run, settings=settings))


def current_columns(run: Run, view: View, host: Host) -> dict[str, ColumnRecord]:
    """The run's columns, less those that are asked for again after a plugin has changed."""

    def is_outdated(name: str) -> bool:
        if name in (*STANDARD_COLUMNS, *HOLDOUT_COLUMNS) or not (
            name in view.measures or (view.plugins and name == view.by)
        ):
            return False
        trial = host.copy()
        try:
            trial.bind(Measure, name)
        except UsageError:  # a teammate without the plugin reads the stored scores
            return False
        # Besides its own plugin a measure may draw on any that the run used, for a φ or another's scores.
        drawn_on = trial.used.keys() | (run.plugins.keys() & host.plugins.keys())
        return any(
            name not in run.plugins or run.plugins[name]["digest"] != host.plugins[name].digest for name in drawn_on
        )

    return {name: column for name, column in run.columns.items() if not is_outdated(name)}


def with_geometry(ranking: Ranking, host: Host) -> Ranking:
    """A stored ranking with its distances, where their plugins are installed here."""

    @cache
    def geometry() -> Geometry | None:
        settings = ranking.run.settings
        try:
            distance = host.bind(Distance, settings.get("distance", Spec.distance))
            set_distance = host.bind(SetDistance, settings.get("set_distance", Spec.set_distance))
        except UsageError:
            return None
        grounding = ranking.grounding()
        return None if grounding is None else Geometry(grounding, distance, set_distance)

    return replace(ranking, geometry=geometry)


def without_hidden(ranking: Ranking, verdicts: Sequence[str]) -> Ranking:
    """Without the rules whose standing verdict is one of these."""
    if not verdicts:
        return ranking
    shown = np.ones(len(ranking), bool)
    shown[[row for row, review in ranking.standing_reviews().items() if review.verdict in verdicts]] = False
    run = replace(ranking.run, settings={**ranking.run.settings, "hide": list(verdicts)})
    return replace(ranking.take(shown), run=run)


def rescored(ranking: Ranking, columns: ScoreColumns, data: tuple[Any, ...]) -> Ranking:
    run, rules = ranking.run, ranking.rules
    wants_data = "data" in columns.needs() or (rules.kind == "attributes" and "tables" in columns.needs())
    has_data = not isinstance(rules.statistics, GivenStatistics)
    if data or (wants_data and not has_data):
        from rulekit.pipeline.original_data import counted_again

        rules, has_data = counted_again(ranking, data), True
        if rules.kind == "attributes" and list(rules.items) == list(ranking.rules.items):
            ranking = replace(ranking, rules=rules)  # so that each can be explained by its cells
    available = available_inputs(rules.kind, data=has_data, ontology=run.depth is not None, holdout=False, rules=rules)
    columns.require(available, rules.kind)
    if not columns.measures:
        return ranking
    solid_at = {int(length): z for length, z in run.solid_at.items()}
    known = {name: scores for name, scores in ranking.scores.items() if name not in columns.measures}
    scored = Rules(rules, columns.bind, _geometry_for(rules, ranking), scores=known, solid_at=solid_at)
    scores = {**ranking.scores, **columns.score(scored, available)}
    return replace(ranking, scores=scores, run=replace(run, columns={**run.columns, **columns.records()}))


def _geometry_for(rules: RuleSet, ranking: Ranking) -> Geometry | None:
    """Rules that were counted again may number their items differently."""
    geometry = ranking.geometry()
    if geometry is None or rules is ranking.rules:
        return geometry
    concept_of = dict(zip(ranking.rules.items, geometry.grounding.concepts, strict=True))
    concepts = np.array([concept_of.get(item, -1) for item in rules.items], np.int32)
    return Geometry(replace(geometry.grounding, concepts=concepts), geometry.distance, geometry.set_distance)


def _reordered(ranking: Ranking, by: str | None, reverse: bool) -> Ranking:
    """`--reverse` alone turns the stored order round."""
    settings = ranking.run.settings
    if by is None:
        by, reverse = settings.get("by"), not settings.get("reverse", False)
        by = by and by.strip("<>")
    settings = {**settings, "reverse": reverse} | ({} if by is None else {"by": by})
    return replace(ranking.ordered(by, reverse), run=replace(ranking.run, settings=settings))


def _narrowed(ranking: Ranking, options: SideOptions) -> Ranking:
    from rulekit.pipeline.preparing import Prepared

    limits = Prepared(ranking.rules.items, ranking.grounding()).limits(options)
    return ranking.take(limits.admit(ranking.rules)[ranking.order])
