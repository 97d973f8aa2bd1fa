"""The `attributes` source: every rule between two sets of a table's columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulekit.api import GivenStatistics, Request, RuleSet, progress, warn
from rulekit.api.attributes import Family, Members, TooManyRules, as_ragged, columns_of, no_members, recount_attributes
from rulekit_sources.attributes_search import Shape, shapes

MOST_CANDIDATES = 1_000_000_000
"""How many rules may be tried against `--min-du`, of which only those kept count against `--max-rules`."""


def attribute_rules(request: Request) -> RuleSet:
    """The rules are chosen first, so that a refusal costs no counting and only the sets that they need are counted."""
    names = columns_of(request.data).names
    limit = max(request.max_rules, MOST_CANDIDATES) if request.keep else request.max_rules
    admitted = _shapes_within(limit, request, len(names))
    if admitted is None:
        raise _too_many(limit, request, len(names))
    width = max((len(shape.classes) for shape in admitted), default=1)
    nothing = no_members(0, width, len(names))
    batches = [(nothing, nothing), *_kept(admitted, width, request, names)]
    antecedents, consequents = (np.concatenate(sides) for sides in zip(*batches, strict=True))
    if not len(antecedents):
        warn("No attribute rule is left. One needs two columns that --antecedent, --consequent and --min-du allow.")
    return recount_attributes(_rule_set(antecedents, consequents, names), request.data)


def _shapes_within(limit: int, request: Request, attributes: int) -> list[Shape] | None:
    """None as soon as they hold more than `limit` rules."""
    admitted = []
    for shape in shapes(request, attributes):
        admitted.append(shape)
        limit -= shape.rule_count
        if limit < 0:
            return None
    return admitted


def _kept(
    admitted: Sequence[Shape], width: int, request: Request, names: Sequence[str]
) -> Iterator[tuple[Members, Members]]:
    room = request.max_rules
    with progress("Listing attribute rules", sum(shape.rule_count for shape in admitted)) as advance:
        for shape in admitted:
            for antecedents, consequents in shape.batches(width, len(names)):
                advance(len(antecedents))
                kept = request.keep(_rule_set(antecedents, consequents, names)) if request.keep else slice(None)
                room -= len(antecedents[kept])
                if room < 0:
                    raise _too_many(request.max_rules, request, len(names))
                yield antecedents[kept], consequents[kept]


def _rule_set(antecedents: Members, consequents: Members, names: Sequence[str]) -> RuleSet:
    sides = Family.of([antecedents, consequents])
    x, y = sides.find(antecedents), sides.find(consequents)
    return RuleSet("attributes", names, as_ragged(sides.members), x, y, GivenStatistics.unknown(len(x)), len(names))


def _too_many(limit: int, request: Request, attributes: int) -> TooManyRules:
    shorter = ""
    for length in range(2, attributes + 1):
        admitted = _shapes_within(request.max_rules, replace(request, max_length=length), attributes)
        if admitted is None:
            break
        if admitted:
            count = sum(shape.rule_count for shape in admitted)
            shorter = f" --max-length {length} gives {'at most ' if request.keep else ''}{count:,}."
    return TooManyRules(
        f"These {attributes:,} columns give more than {limit:,} attribute rules.{shorter} "
        "You can also name the columns of interest with --consequent or --involving, or raise --max-rules."
    )
