"""Choosing a support, and suggesting thresholds when there are too many rules or none. Every suggestion is tried."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rulekit.base.errors import TooManyRules, TooManySets
from rulekit.base.notices import plural
from rulekit.model.rules import RuleSet
from rulekit.scoring.request import Request

Mine = Callable[[Request], RuleSet]

USEFUL_RULES = 100_000
SHORT_RULE = 4
_LEAST_COUNT = 5
_RECORDS_FOR_LEAST_COUNT = 100


def choose_count(mine: Mine, request: Request, records: int) -> int:
    """The lowest round count that gives at most `USEFUL_RULES` rules before `--min-du` and `--non-redundant`."""
    request = replace(request, keep=None, max_rules=min(USEFUL_RULES, request.max_rules))
    least = _LEAST_COUNT if records >= _RECORDS_FOR_LEAST_COUNT else min(2, records)
    counts = [count for count in _round_counts(records) if count >= least]
    low, high = 0, len(counts) - 1
    while low < high:
        middle = (low + high) // 2
        if _rule_count(mine, request, min_count=counts[middle]) is None:
            low = middle + 1
        else:
            high = middle
    return counts[low]


def too_many(mine: Mine, request: Request, records: int, error: TooManyRules) -> TooManyRules:
    """The error for a search that stopped early, with thresholds that fit."""
    fitting = []
    higher = [count for count in _round_counts(records) if count > request.min_count]
    for count in [*higher[1::2], *higher[-1:]]:
        if (found := _rule_count(mine, request, min_count=count)) is not None:
            fitting.append(f"--min-support {count} gives {plural(found, 'rule')}")
            break
    for length in range(min(SHORT_RULE, (request.max_length or SHORT_RULE + 1) - 1), 1, -1):
        if (found := _rule_count(mine, request, max_length=length)) is not None:
            fitting.append(f"--max-length {length} gives {plural(found, 'rule')}")
            break
    cause = f"more than {plural(request.max_rules, 'rule')} (--max-rules)"
    if isinstance(error, TooManySets):
        cause = "more frequent item sets than fit in memory (the limit grows with --max-rules)"
    advice = "; ".join(fitting) or "Raise --max-rules or --min-confidence, or lower --max-length"
    return TooManyRules(f"Stopped early: these thresholds give {cause}. {advice}.")


def hint_for_no_rules(mine: Mine, request: Request, records: int) -> str:
    """Thresholds that would give some rules."""
    short = replace(request, max_length=min(request.max_length or SHORT_RULE, SHORT_RULE), max_rules=USEFUL_RULES)
    limit = "" if request.max_length == short.max_length else f" --max-length {short.max_length}"
    lower = [count for count in reversed(_round_counts(records)) if count < request.min_count]
    for confidence in dict.fromkeys([request.min_confidence, min(request.min_confidence, Fraction(1, 10)), Fraction()]):
        for count in [request.min_count, *lower[1::2], *lower[-1:]]:
            found = _rule_count(mine, short, min_count=count, min_confidence=confidence)
            if found is None:
                break
            if found:
                options = f"--min-support {count} --min-confidence {float(confidence):g}{limit}"
                return f"{options} gives {plural(found, 'rule')}."
    narrowed = request.keep is not None or any(limit is not None for limit in request.limits[:2]) or request.limits[2]
    return "Try a lower --min-du or fewer constraints." if narrowed else "Hardly any items occur together."


def _rule_count(mine: Mine, request: Request, **changes: Any) -> int | None:
    """None if there are too many."""
    try:
        return len(mine(replace(request, **changes)))
    except TooManyRules:
        return None


def _round_counts(records: int) -> list[int]:
    """1, 2, 3, 5, 7, 10, 15, 20, 30, … and then finer steps up to all the records, where dense data changes fast."""
    coarse = {digits * 10**power // 10 for power in range(len(str(records))) for digits in (10, 15, 20, 30, 50, 70)}
    fine = {-(-records * percent // 100) for percent in (40, 50, 60, 70, 80, 85, 90, 95, 98, 100)}
    return sorted({count for count in coarse if count < 0.4 * records} | fine)
