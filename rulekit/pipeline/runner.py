"""Running specifications: find the rules, score and order them, and store the run."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rulekit.base.errors import InputError
from rulekit.base.notices import collected_notes, progress
from rulekit.base.spec import Spec
from rulekit.counting.evidence import solid_thresholds
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import GivenStatistics
from rulekit.pipeline import given, provenance
from rulekit.pipeline.inputs import Inputs
from rulekit.pipeline.plan import Plan
from rulekit.pipeline.preparing import Prepared, with_items
from rulekit.pipeline.searching import call_source, request_for, search
from rulekit.pipeline.stored_names import with_versions
from rulekit.results.highlights import with_highlights
from rulekit.results.ranking import Ranking
from rulekit.results.run import Run
from rulekit.scoring.geometry import Geometry
from rulekit.scoring.rules import Rules

if TYPE_CHECKING:
    from distributed import Client

    from rulekit.store import Store


@dataclass(frozen=True)
class Found:
    rules: RuleSet
    chosen: dict[str, Any]
    solid_at: dict[int, float] | None = None
    """Where filters have changed what the thresholds would be."""


class Runner:
    """Runs one specification after another, reusing what they share. Run those of equal `rules_key` in a row."""

    def __init__(
        self, store: "Store | None" = None, save: bool = True, client: "Client | None" = None, reuse: bool = True
    ) -> None:
        """`client` spreads a folder of data over Dask workers. `reuse` keeps rule sets and takes stored ones."""
        self.store, self.save, self.reuse = store, save, reuse
        self.inputs = Inputs(store, client)

    def plan(self, spec: Spec | Plan) -> Plan:
        plan = spec if isinstance(spec, Plan) else Plan.of(spec)
        return replace(plan, spec=with_versions(plan.spec, self.store))

    def check(self, spec: Spec) -> None:
        """Refuse a wrong call or a missing input without doing the work."""
        self._record(self.plan(spec))

    def key(self, spec: Spec) -> str:
        return self._record(self.plan(spec)).key

    def rules_key(self, spec: Spec) -> str:
        return self._record(self.plan(spec)).rules_key

    def stored(self, spec: Spec) -> Run | None:
        """The newest stored run with these settings, inputs and plugins."""
        plan = self.plan(spec)
        key = self._record(plan).key
        runs = self.store.runs_with_key(key) if self.store and key else []
        return next((run for run in runs if provenance.plugins_unchanged(run.plugins, plan.host)), None)

    def mine(self, spec: Spec) -> RuleSet:
        """The rules alone."""
        return self._rules(self.plan(spec), "")[2].rules

    def run(self, spec: Spec | Plan) -> Ranking:
        plan = self.plan(spec)
        with collected_notes() as notes:
            run = self._record(plan)
            ranking = _ordered(plan, _scored(plan, run, *self._rules(plan, run.rules_key if self.reuse else "")))
        for before, after in zip(run.inputs, self.inputs.fingerprints(plan), strict=True):
            if before != after:
                raise InputError(before["name"], "the file changed during the run. Run it again.")
        plugins = provenance.plugin_records(plan.host)
        ranking = replace(ranking, run=replace(ranking.run, notes=list(dict.fromkeys(notes)), plugins=plugins))
        if self.store is None:
            return ranking
        return replace(
            ranking, run=self.store.save(ranking) if self.save else ranking.run, reviews=self.store.reviews()
        )

    def _record(self, plan: Plan) -> Run:
        return provenance.new_run(plan, self.inputs.fingerprints(plan))

    def _rules(self, plan: Plan, rules_key: str) -> tuple[Prepared, Geometry | None, Found]:
        spec, source = plan.spec, plan.source.descriptor
        rules = None if source.needs_data else self.inputs.given_rules(plan)
        kind = source.kind if rules is None else rules.kind
        plan.check_kind(kind, rules)
        prepared, chosen = self.inputs.prepared(plan, kind, rules)
        geometry = plan.geometry(prepared.grounding)

        def find() -> Found:
            # The store holds no tables for attribute rules, and a rule file is as quick to read as the store.
            stored = self._stored_rules(rules_key, prepared) if kind == "items" and spec.has_data else None
            return stored or _find(plan, prepared, geometry, rules)

        found = self.inputs.kept("found", rules_key, spec, find) if rules_key else find()
        if prepared.records and "data" in plan.columns.needs() and isinstance(found.rules.statistics, GivenStatistics):
            found = replace(found, rules=given.counted_on(found.rules, prepared.records))
        if len(found.rules.items) > len(prepared.items):  # a plugin's rules named items that the data lacks
            prepared = with_items(prepared, found.rules.items)
            geometry = plan.geometry(prepared.grounding)
        return prepared, geometry, replace(found, chosen={**chosen, **found.chosen})

    def _stored_rules(self, rules_key: str, prepared: Prepared) -> Found | None:
        stored = self.store.rule_set(rules_key) if self.store and rules_key else None
        if stored is None or list(stored[0].items) != list(prepared.items):
            return None
        rules, run = stored
        return Found(rules, run.chosen, {int(length): z for length, z in run.solid_at.items()})


def _find(plan: Plan, prepared: Prepared, geometry: Geometry | None, rules: RuleSet | None) -> Found:
    spec = plan.spec
    if plan.source.descriptor.searches:
        return Found(*search(spec, plan.source, request_for(spec, prepared, geometry, mining=True)))
    if rules is None:
        rules = call_source(plan.source, request_for(spec, prepared, geometry))
        if rules.kind == "items" and (wider := with_items(prepared, rules.items)) is not prepared:
            prepared, geometry = wider, plan.geometry(wider.grounding)
    rules = given.recounted(rules, prepared)
    return Found(given.filtered(spec, rules, request_for(spec, prepared, geometry)), {}, solid_thresholds(rules))


def _scored(plan: Plan, run: Run, prepared: Prepared, geometry: Geometry | None, found: Found) -> Ranking:
    """A ranking that has no rows until it is ordered."""
    rules, columns = found.rules, plan.columns
    held_out = None if prepared.held_out is None else given.counted_on(rules, prepared.held_out)
    scored = Rules(rules, columns.bind, geometry, held_out, solid_at=found.solid_at)
    scores = columns.score(scored, plan.available(rules.kind, rules))
    run = replace(
        run,
        chosen=found.chosen,
        kind=rules.kind,
        rule_count=len(rules),
        records=_record_count(prepared, rules),
        solid_at={str(length): z for length, z in scored.solid_at.items()},
        columns=columns.records(),
        unmatched=prepared.unmatched,
    )
    if geometry is not None:
        median = None if held_out is None else _median_distance(plan, prepared, found, geometry)
        scale = None if np.isnan(geometry.scale) else geometry.scale
        run = replace(run, depth=geometry.depth, scale=scale, median_distance=median)
    no_rows, grounding = np.empty(0, np.int32), prepared.grounding
    kept = rules.detached() if rules.kind == "items" else rules
    return Ranking(kept, scores, no_rows, no_rows, run, grounding=lambda: grounding, geometry=lambda: geometry)


def _ordered(plan: Plan, ranking: Ranking) -> Ranking:
    with progress("Ordering"):
        ranking = ranking.ordered(plan.columns.by, plan.spec.reverse)
    return replace(ranking, run=with_highlights(ranking))


def _record_count(prepared: Prepared, rules: RuleSet) -> int | None:
    if prepared.records is not None:
        return len(prepared.records)
    known = np.unique(rules.counts.n)
    return int(known[0]) if len(known) == 1 and not np.isnan(known[0]) else None


def _median_distance(plan: Plan, prepared: Prepared, found: Found, geometry: Geometry) -> float | None:
    from rulekit.results.comparison_holdout import median_distance

    assert prepared.records is not None
    if found.rules.kind == "attributes":
        return median_distance(geometry, np.ones(len(prepared.items), bool))
    support = plan.spec.min_support
    least = support.count(len(prepared.records)) if support else found.chosen.get("min_support", 1)
    return median_distance(geometry, prepared.records.item_counts >= least)
