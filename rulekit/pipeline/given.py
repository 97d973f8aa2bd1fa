"""Rules that were not mined here: counted on the data, if there is any, and filtered by the options typed."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from rulekit.base.errors import MissingInput, RulekitError, TooManyRules
from rulekit.base.notices import note, plural, warn
from rulekit.base.spec import Spec
from rulekit.counting.records import Records
from rulekit.model.arrays import Mask, Ragged
from rulekit.model.ratios import ratio
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import GivenStatistics
from rulekit.pipeline.preparing import Prepared
from rulekit.scoring.request import Request


def counted_on(rules: RuleSet, records: Records) -> RuleSet:
    """The rules, of either kind, with the statistics of these records."""
    if rules.kind == "attributes":
        from rulekit.counting.attributes import recount_attributes

        return recount_attributes(rules, Request(records=records).data)
    from rulekit.counting.recount import recount

    return recount(rules, records)


def recounted(rules: RuleSet, prepared: Prepared) -> RuleSet:
    """The given rules in the run's vocabulary, with its records' counts."""
    records = prepared.records
    if records is None:
        return rules
    if rules.kind == "attributes":
        return counted_on(rules, records)
    code_of = {item: code for code, item in enumerate(prepared.items)}
    codes = np.array([code_of[item] for item in rules.items], np.int32)
    rules = replace(
        rules,
        items=prepared.items,
        sets=Ragged(rules.sets.offsets, codes[rules.sets.codes]),
        statistics=GivenStatistics.unknown(len(rules)),
        searched=int(np.count_nonzero(records.item_counts)),
    )
    excluded = np.array([item in prepared.excluded for item in rules.items], bool)
    _warn_of_absent_items(rules, records, ignored=excluded)
    return counted_on(rules, records)


def filtered(spec: Spec, rules: RuleSet, request: Request) -> RuleSet:
    kept = request.limits.admit(rules) & _reach_thresholds(spec, rules)
    if spec.max_length is not None:
        kept &= rules.lengths <= spec.max_length
    if spec.max_consequent is not None:
        kept &= rules.sets.sizes[rules.y] <= spec.max_consequent
    if request.conflicts is not None:
        kept &= ~_hold_conflicts(rules, request.conflicts)
    if request.keep is not None and len(rules):
        kept &= request.keep(rules)
    if kept.sum() > spec.max_rules:
        raise TooManyRules(f"There are {plural(kept.sum(), 'rule')}, more than --max-rules. Raise it, or filter them.")
    if kept.all():
        return rules
    (note if kept.any() else warn)(f"{kept.sum():,} of the {plural(len(rules), 'given rule')} pass the options typed.")
    return rules.take(kept)


def _reach_thresholds(spec: Spec, rules: RuleSet) -> Mask:
    """Correctly rounded ratios of whole numbers compare as the exact ones do, so 7 of 25 passes 0.28."""
    kept = np.ones(len(rules), bool)
    counts, reported = rules.counts, rules.statistics.reported
    least: dict[str, Fraction | int | None] = {"confidence": spec.min_confidence}
    if spec.min_support is not None:
        least["count" if isinstance(spec.min_support.value, int) else "support"] = spec.min_support.value
    for name, threshold in least.items():
        if threshold:
            values = counts.n_xy if name == "count" else ratio(name, counts, reported)
            if len(rules) and not spec.has_data and np.isnan(values).all():
                raise MissingInput(f"The rules have no {name} to filter by. Give the data as well.")
            kept &= values >= float(threshold)
    return kept


def _hold_conflicts(rules: RuleSet, conflicts: Ragged) -> Mask:
    """Which rules hold an item together with one of its ancestors."""
    x, y = rules.antecedents, rules.consequents
    rows, codes = np.concatenate([x.rows, y.rows]).astype(np.int64), np.concatenate([x.codes, y.codes])
    above = conflicts.take(codes)
    rows_above = rows[above.rows]
    return (
        np.bincount(rows_above[np.isin(rows_above << 32 | above.codes, rows << 32 | codes)], minlength=len(rules)) > 0
    )


def _warn_of_absent_items(rules: RuleSet, records: Records, ignored: Mask) -> None:
    """Given rules may name items that no record holds."""
    used = rules.used_items() & ~ignored
    absent = [rules.items[code] for code in np.flatnonzero(used & (records.item_counts == 0)).tolist()]
    examples = ", ".join(f'"{item}"' for item in absent[:5]) + (", …" if len(absent) > 5 else "")
    if absent and len(absent) == used.sum():
        present = [f'"{records.items[code]}"' for code in np.argsort(-records.item_counts)[:3]]
        raise RulekitError(f"No item of the rules ({examples}) is in the data, which has {', '.join(present)}, ….")
    if absent:
        warn(f"No record holds {plural(len(absent), 'item')} of the rules: {examples}.")
