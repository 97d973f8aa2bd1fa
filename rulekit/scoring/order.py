"""The order of rules."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.base.threads import for_spans
from rulekit.model.arrays import Codes, Index, Scores
from rulekit.model.rules import RuleSet

_TIE_BREAKERS = ("du", "evidence", "lift", "confidence")
_EMPTY_LAST = np.uint64(2**64 - 1)


class Key(NamedTuple):
    scores: Scores
    high_first: bool = True


def default_keys(scores: Mapping[str, Scores]) -> list[Key]:
    """Rules with a DU first, then solid ones, then by DU, evidence, lift and confidence."""
    standing = np.nan_to_num(scores["solid"], nan=-1)
    standing -= 3 * np.isnan(scores["du"])
    return [Key(standing), *(Key(scores[name]) for name in _TIE_BREAKERS)]


def ranked_order(rules: RuleSet, scores: Mapping[str, Scores], by: Key | None = None, reverse: bool = False) -> Codes:
    """The rules' positions, best first. `by` takes the place of having a DU and being solid."""
    if by is not None:
        keys = [Key(by.scores, by.high_first != reverse), *(Key(scores[name]) for name in _TIE_BREAKERS)]
    elif reverse:
        keys = [Key(np.isnan(scores["du"]) * -1.0), *(Key(scores[name], False) for name in ("solid", *_TIE_BREAKERS))]
    else:
        keys = default_keys(scores)
    return sort_by(keys, np.arange(len(rules), dtype=np.uint64) if rules.in_file_order else rules.ids)


def sort_by(keys: Sequence[Key], last: NDArray[np.uint64]) -> Codes:
    """Positions in the order of the keys, empty values last, and then of rising `last`.

    This is `lexsort`, several times as fast: each key after the first sorts only the rules that still tie.
    """
    order = np.arange(len(last), dtype=np.int32)
    tied: Index | slice = slice(None)
    groups = np.zeros(len(last), np.uint64)
    for key in (*keys, None):
        rules = order[tied]
        if len(rules) < 2:
            break
        bits = last[rules] if key is None else _rising_bits(key, rules)
        moves, groups = _refine(groups, bits)
        order[tied] = rules[moves]
        same = groups[1:] == groups[:-1]
        still = np.flatnonzero(np.append(same, False) | np.insert(same, 0, False))
        if len(still) < len(rules):
            tied, groups = still if isinstance(tied, slice) else tied[still], groups[still]
    return order


def _rising_bits(key: Key, rules: Codes) -> NDArray[np.uint64]:
    """Whole numbers that rise as the key gets worse."""
    bits = np.empty(len(rules), np.uint64)

    def fill(start: int, stop: int) -> None:
        values = key.scores[rules[start:stop]] * (-1.0 if key.high_first else 1.0) + 0.0  # adding 0 removes -0.0
        signed = values.view(np.int64)
        bits[start:stop] = np.where(np.isnan(values), _EMPTY_LAST, (signed ^ (signed >> 63 | -(2**63))).view(np.uint64))

    for_spans(fill, len(rules))
    return bits


def _refine(groups: NDArray[np.uint64], bits: NDArray[np.uint64]) -> tuple[Index, NDArray[np.uint64]]:
    """Sort by `bits` within the rising `groups`. Returns the permutation, and the finer groups in the new order."""
    by_bits = np.argsort(bits)
    bits = bits[by_bits]
    # Sorting (group, place by bits) as one plain integer is much quicker than a second argsort.
    packed = groups[by_bits]
    packed <<= np.uint64(32)
    packed |= np.arange(len(bits), dtype=np.uint32)
    packed.sort()
    places = packed.astype(np.uint32)
    bits = bits[places]
    packed[0] = 0
    np.cumsum((bits[1:] != bits[:-1]) | (groups[1:] != groups[:-1]), out=packed[1:])
    return by_bits[places], packed
