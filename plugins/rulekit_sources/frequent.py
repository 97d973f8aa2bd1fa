"""The miner: every item rule that reaches the thresholds and keeps the constraints."""

import numpy as np

from rulekit.api import Codes, Ragged, Request, RuleSet
from rulekit.api.mining import (
    CELLS_PER_RULE,
    DEFAULT_MAX_RULES,
    ConfidenceTest,
    ItemSets,
    Records,
    Search,
    TooManyRules,
    ranks_of,
    rarest_first,
    split_sets,
)


def mine(request: Request) -> RuleSet:
    records = request.records
    assert records is not None
    search = _search_for(request, records)
    table = ItemSets.of(*records.frequent_sets(search))
    searched = int(np.count_nonzero(records.item_counts >= request.min_count))

    def rules_of(nodes: Codes) -> RuleSet:
        return table.rules(records.items, nodes[0], nodes[1], nodes[2], searched)

    kept, total = [], 0
    for batch in split_sets(
        table,
        item_count=len(records.items),
        min_count=request.min_count,
        confidence=search.confidence,
        max_consequent=request.max_consequent,
        limits=request.limits,
    ):
        kept.append(batch[:, request.keep(rules_of(batch))] if request.keep and batch.size else batch)
        total += kept[-1].shape[1]
        if total > request.max_rules:
            raise TooManyRules
    return rules_of(np.concatenate(kept, axis=1, out=np.empty((3, total), np.int32)))


def _search_for(request: Request, records: Records) -> Search:
    antecedent, consequent, involving = request.limits
    usable = records.item_counts >= request.min_count
    if antecedent is not None and consequent is not None:
        usable &= antecedent | consequent
    ranked = rarest_first(records.item_counts, usable)
    required = tuple(mask for mask in (antecedent, consequent, *involving) if mask is not None)
    return Search(
        ranked=ranked,
        min_count=request.min_count,
        max_length=request.max_length,
        conflicts=_between_ranks(request.conflicts, ranked),
        required=required,
        max_cells=min(CELLS_PER_RULE * max(request.max_rules, DEFAULT_MAX_RULES), 2**32),
        confidence=ConfidenceTest.of(request.min_confidence, len(records)),
        max_rules=None if required or request.keep else request.max_rules,
    )


def _between_ranks(conflicts: Ragged | None, ranked: Codes) -> Ragged:
    """Each conflict between two ranked items, listed under the lower rank."""
    if conflicts is None:
        return Ragged(np.zeros(len(ranked) + 1, np.int64), np.empty(0, np.int32))
    rank_of = ranks_of(ranked, len(conflicts))
    low, high = np.sort([rank_of[conflicts.rows], rank_of[conflicts.codes]], axis=0)
    return Ragged.grouped(low[high < len(ranked)], high[high < len(ranked)], len(ranked))
