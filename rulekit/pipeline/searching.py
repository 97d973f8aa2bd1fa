"""Asking a rule source to search the data."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rulekit.base.errors import PluginError, TooManyRules
from rulekit.base.notices import note, warn
from rulekit.base.spec import DEFAULT_CONFIDENCE, Spec
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import RuleSource
from rulekit.model.arrays import Mask
from rulekit.model.rules import RuleSet
from rulekit.pipeline import thresholds
from rulekit.pipeline.preparing import Prepared
from rulekit.scoring.geometry import Geometry
from rulekit.scoring.request import Request

_ATTRIBUTES_IN_A_RULE = 3


def call_source(source: Bound[RuleSource], request: Request) -> RuleSet:
    rules = source(request)
    if not isinstance(rules, RuleSet):
        raise PluginError(f"{source} returned {type(rules).__name__}; expected a RuleSet.")
    return rules


def request_for(spec: Spec, prepared: Prepared, geometry: Geometry | None, *, mining: bool = False) -> Request:
    """The options that were typed, without the defaults for mining."""
    limits = prepared.limits(spec)
    # Excluded items are already gone from the records, so a search for item rules needs no limit for them.
    if prepared.excluded and not (mining and prepared.records and prepared.items is prepared.records.items):
        kept = np.array([item not in prepared.excluded for item in prepared.items], bool)
        limits = limits.within(kept)
    records = prepared.records
    return Request(
        records=records,
        rules=spec.rules,
        min_count=spec.min_support.count(len(records)) if spec.min_support and records else 1,
        min_confidence=spec.min_confidence or Request.min_confidence,
        max_length=spec.max_length,
        max_consequent=spec.max_consequent,
        max_rules=spec.max_rules,
        limits=limits,
        conflicts=prepared.conflicts,
        keep=_filter(spec, geometry),
    )


def search(spec: Spec, source: Bound[RuleSource], request: Request) -> tuple[RuleSet, dict[str, Any]]:
    """The rules, and the settings that were chosen for them."""
    request = replace(request, max_consequent=spec.max_consequent or 1)
    if source.descriptor.kind == "attributes":
        return call_source(source, replace(request, max_length=spec.max_length or _ATTRIBUTES_IN_A_RULE)), {}
    if spec.min_confidence is None:
        request = replace(request, min_confidence=DEFAULT_CONFIDENCE)
    records, chosen = len(request.records or ()), {}

    def mine(request: Request) -> RuleSet:
        return call_source(source, request)

    if spec.min_support is None:
        request = replace(request, max_length=spec.max_length or thresholds.SHORT_RULE)
        request = replace(request, min_count=thresholds.choose_count(mine, request, records))
        chosen = {"min_support": request.min_count, "max_length": request.max_length}
        share = f"{100 * request.min_count / records:.2g}".replace("1e+02", "100")
        note(f"Chose --min-support {request.min_count} ({share}% of the records) --max-length {request.max_length}.")
    try:
        rules = mine(request)
    except TooManyRules as error:
        error.__traceback__ = None  # frees the abandoned search before others are tried
        raise thresholds.too_many(mine, request, records, error) from None
    if not len(rules):
        warn(f"No rule passes these thresholds. {thresholds.hint_for_no_rules(mine, request, records)}")
    return rules, chosen


def _filter(spec: Spec, geometry: Geometry | None) -> Callable[[RuleSet], Mask] | None:
    if spec.min_du is None and not spec.non_redundant:
        return None

    def keep(rules: RuleSet) -> Mask:
        from rulekit.counting.redundancy import redundant

        kept = ~redundant(rules) if spec.non_redundant else np.ones(len(rules), bool)
        if spec.min_du is not None and geometry is not None:
            kept[kept] = geometry.of_rules(rules.take(kept)) / geometry.scale >= float(spec.min_du)
        return kept

    return keep
