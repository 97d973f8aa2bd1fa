"""A rule's id: 64 bits that depend only on its kind and the texts of its two sides.

Stores and reviews hold these ids, so the recipe must never change.
"""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from rulekit.base.threads import for_spans
from rulekit.model.arrays import Codes, Ragged

Ids = NDArray[np.uint64]


def rule_ids(kind: str, items: Sequence[str], sets: Ragged, x: Codes, y: Codes) -> Ids:
    """mix(mix(kind + X) + Y), where a side is the sum of its items' BLAKE2b hashes modulo 2⁶⁴."""
    used, hashes = np.flatnonzero(np.bincount(sets.codes)), np.zeros(len(items), np.uint64)
    hashes[used] = _hashes([items[code] for code in used.tolist()])
    sides = sets.sum(hashes)
    antecedents = _mix(sides + _hashes([kind]))
    ids = np.empty(len(x), np.uint64)

    def fill(start: int, stop: int) -> None:
        ids[start:stop] = _mix(antecedents.take(x[start:stop]) + sides.take(y[start:stop]))

    for_spans(fill, len(ids))
    return ids


def id_text(rule_id: int) -> str:
    """The 16 hexadecimal digits that users see."""
    return f"{int(rule_id):016x}"


def _hashes(texts: Sequence[str]) -> Ids:
    digests = (blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8").astype(np.uint64)


def _mix(bits: Ids) -> Ids:
    """The SplitMix64 finaliser: a bijection in which every input bit affects every output bit."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
