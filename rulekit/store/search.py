"""Finding published rules by their items."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rulekit.base.errors import AmbiguousName, UsageError
from rulekit.model.arrays import Mask
from rulekit.model.grounding import Grounding
from rulekit.model.sides import SideLimits
from rulekit.results.ranking import Ranking
from rulekit.store import names, ontologies, reviews, rule_sets, runs, tables
from rulekit.store.names import Entry
from rulekit.store.transactions import Transaction


class Found(NamedTuple):
    entry: Entry
    ranking: Ranking
    """The rules that were found, best first, with their ranks in the whole run."""


def search(transaction: Transaction, terms: Sequence[str], within: Sequence[str], all_versions: bool) -> list[Found]:
    """Only the rule sets that know every term are read. A term that none of them knows is an error."""
    from rulekit.ontology.selection import select_items

    found, misses, known = [], {}, set()
    for entry in _entries(transaction, within, all_versions):
        run = runs.of_entry(transaction, entry)
        items = rule_sets.read_items(transaction, runs.column(transaction, run, "rule_set_id"))
        grounding = ontologies.read_grounding(transaction, run)
        masks = []
        for term in terms:
            try:
                masks.append(select_items([term], items, grounding, None, str(entry)))
                known.add(term)
            except AmbiguousName:  # skipping this rule set would hide rules that were asked for
                raise
            except UsageError as miss:
                if term not in misses or "Did you mean" in str(miss):
                    misses[term] = miss
        if len(masks) == len(terms) and all(mask.any() for mask in masks):
            found.append(Found(entry, _involving(transaction, runs.read(transaction, run), masks, grounding)))
    for term, error in misses.items():
        if term not in known:
            raise error
    return [each for each in found if len(each.ranking)]


def _entries(transaction: Transaction, within: Sequence[str], all_versions: bool) -> list[Entry]:
    every_name = [entry.name for entry in names.listed(transaction, tables.names.c.kind == "rules")]
    versions = [names.required(transaction, name, "rules") for name in dict.fromkeys(within or every_name)]
    return list(dict.fromkeys(entry for each in versions for entry in (each if all_versions else each[-1:])))


def _involving(transaction: Transaction, ranking: Ranking, masks: list[Mask], grounding: Grounding | None) -> Ranking:
    admitted = SideLimits(involving=tuple(masks)).admit(ranking.rules)
    ranking = ranking.take(np.flatnonzero(admitted[ranking.order]))
    return replace(ranking, reviews=reviews.by_rule(transaction), grounding=lambda: grounding)
