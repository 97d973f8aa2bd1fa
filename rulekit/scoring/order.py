"""The order of rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.base.threads import for_spans, in_threads
from rulekit.model.arrays import Codes, Index, Scores, offsets_of
from rulekit.model.rules import RuleSet

_TIE_BREAKERS = ("du", "evidence", "lift", "confidence")
_EMPTY_LAST = np.uint64(2**64 - 1)
_PIECE = 1 << 17
_SAMPLE = 4096

_Bits = Callable[[Codes], NDArray[np.uint64]]


class Key(NamedTuple):
    scores: Scores
    high_first: bool = True


def default_keys(scores: Mapping[str, Scores]) -> list[Key]:
    """Rules with a DU first, then solid ones, then by DU, evidence, lift and confidence."""
    standing = np.fmax(scores["solid"], -1, dtype=np.float32)
    standing[np.isnan(scores["du"])] -= 3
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

    This is `lexsort`, several times as fast and in little memory: a sample sort cuts the rules into pieces for the
    threads, and in a piece each key after the first sorts only the rules that still tie.
    """
    order = np.arange(len(last), dtype=np.int32)
    columns: list[_Bits] = [*(partial(_rising_bits, key) for key in keys), last.take]
    for _ in in_threads(lambda piece: _sort_piece(*piece), _pieces(order, columns)):
        pass
    return order


def _pieces(rules: Codes, columns: list[_Bits]) -> Iterator[tuple[Codes, list[_Bits]]]:
    """Arrange `rules` in place, and yield the stretches that are left to sort, each with the columns that decide it."""
    if len(rules) <= _PIECE or not columns:
        yield rules, columns
        return
    sample = np.sort(columns[0](rules[np.random.default_rng(0).integers(len(rules), size=_SAMPLE)]))
    wanted = min(2 * len(rules) // _PIECE, 127)
    splitters = sample[np.arange(1, wanted + 1) * _SAMPLE // (wanted + 1)]
    splitters = splitters[np.append(True, splitters[1:] > splitters[:-1])]
    buckets = np.empty(len(rules), np.uint8)

    def assign(start: int, stop: int) -> None:
        """Odd buckets hold the rules equal to a splitter, even ones those between two."""
        bits = columns[0](rules[start:stop])
        below = np.searchsorted(splitters, bits)
        buckets[start:stop] = 2 * below + (splitters.take(below, mode="clip") == bits)

    for_spans(assign, len(rules))
    rules[:] = rules.take(np.argsort(buckets, kind="stable"))
    for bucket, (start, stop) in enumerate(pairwise(offsets_of(np.bincount(buckets)))):
        yield from _pieces(rules[start:stop], columns[bucket % 2 :])


def _sort_piece(order: Codes, columns: list[_Bits]) -> None:
    tied: Index = np.arange(len(order))
    groups = np.zeros(len(order), np.uint64)
    for column in columns:
        if len(tied) < 2:
            break
        rules = order[tied]
        moves, groups = _refine(groups, column(rules))
        order[tied] = rules[moves]
        same = groups[1:] == groups[:-1]
        still = np.flatnonzero(np.append(same, False) | np.append(False, same))
        tied, groups = tied[still], groups[still]


def _rising_bits(key: Key, rules: Codes) -> NDArray[np.uint64]:
    """Whole numbers that rise as the key gets worse."""
    values = key.scores[rules] * np.float64(-1 if key.high_first else 1) + 0.0  # adding 0 turns -0.0 into 0.0
    signed = values.view(np.int64)
    return np.where(np.isnan(values), _EMPTY_LAST, (signed ^ (signed >> 63 | -(2**63))).view(np.uint64))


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
