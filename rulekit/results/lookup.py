"""A rule as users name it: by rank, by id, or by the start of its id."""

import re

import numpy as np

from rulekit.base.errors import UsageError
from rulekit.base.notices import plural
from rulekit.model.arrays import Index
from rulekit.model.rule_ids import Ids, id_text
from rulekit.results.ranking import Ranking

_ID_PREFIX = re.compile("[0-9a-f]{8,16}")


def rank_of(rule: int | str) -> int | None:
    """The rank that `rule` names, or None if it is an id. Text of eight or more characters is an id."""
    text = str(rule).strip().lower()
    if text.isdecimal() and (len(text) < 8 or not isinstance(rule, str)):
        return int(text)
    if not _ID_PREFIX.fullmatch(text):
        raise UsageError(f'"{rule}" names no rule. Give its rank, or eight or more characters of its id.')
    return None


def no_such_rank(rank: int, total: int) -> UsageError:
    cause = "it was filtered out" if 0 < rank <= total else f"the run has {plural(total, 'rule')}"
    return UsageError(f"No rule has rank {rank}: {cause}.")


def find_row(ranking: Ranking, rule: int | str) -> int:
    """The row of the ranking that holds this rule."""
    rank = rank_of(rule)
    if rank is not None:
        rows = np.flatnonzero(ranking.ranks == rank)
        if not len(rows):
            raise no_such_rank(rank, max(ranking.run.rule_count, len(ranking)))
        return int(rows[0])
    prefix = str(rule).strip().lower()
    ids = ranking.ranked_rules().ids
    rows = np.flatnonzero(ids >> np.uint64(64 - 4 * len(prefix)) == np.uint64(int(prefix, 16)))
    if not len(rows):
        raise UsageError(f"No rule of this run has an id that starts with {prefix}.")
    if len(matches := np.unique(ids[rows])) > 1:
        raise UsageError(f"{prefix} starts several ids: {', '.join(map(id_text, matches[:5]))}. Give more of it.")
    return int(rows[0])


def rows_of(ids: Ids, wanted: Ids) -> Index:
    """Where each of `wanted` first stands in `ids`, or -1."""
    if not len(ids):
        return np.full(len(wanted), -1)
    order = np.argsort(ids, kind="stable")
    rows = order[np.minimum(np.searchsorted(ids[order], wanted), len(ids) - 1)]
    return np.where(ids[rows] == wanted, rows, -1)
