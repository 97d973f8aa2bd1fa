"""A hash table in NumPy that numbers keys in the order of their arrival, a whole array of them at a time."""

import numpy as np
from numpy.typing import NDArray

from rulekit.model.arrays import Codes

Keys = NDArray[np.int64]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_SLOTS_A_KEY = 4


class PairNumbers:
    """Keys must not be negative. Number 0 is given to none, and marks an empty slot."""

    def __init__(self) -> None:
        self._keys = np.full(1 << 10, -1, np.int64)
        self._slots = np.zeros(_SLOTS_A_KEY * len(self._keys), np.int32)
        self._count = 1

    @property
    def keys(self) -> Keys:
        """The key of each number."""
        return self._keys[: self._count]

    def numbers(self, keys: Keys) -> Codes:
        """The number of each key. New keys get the next numbers."""
        numbers = self._find(keys)
        if len(missing := np.flatnonzero(numbers == 0)):
            new, positions = np.unique(keys[missing], return_inverse=True)
            numbers[missing] = self._count + positions
            self._add(new)
        return numbers

    def _home(self, keys: Keys) -> Keys:
        hashes = keys.view(np.uint64) * _GOLDEN
        hashes >>= 65 - len(self._slots).bit_length()
        return hashes.view(np.int64)

    def _find(self, keys: Keys) -> Codes:
        slots = self._home(keys)
        numbers = self._slots.take(slots)
        unsure = np.flatnonzero(self._keys.take(numbers) != keys)
        step = 0
        while len(unsure := unsure[numbers[unsure] != 0]):
            step += 1
            numbers[unsure] = found = self._slots.take(slots[unsure] + step, mode="wrap")
            unsure = unsure[self._keys.take(found) != keys[unsure]]
        return numbers

    def _add(self, keys: Keys) -> None:
        first, count = self._count, self._count + len(keys)
        if count > len(self._keys):
            self._keys = np.concatenate([self.keys, np.empty((1 << count.bit_length()) - first, np.int64)])
            self._slots = np.zeros(_SLOTS_A_KEY * len(self._keys), np.int32)
            first = 1
        self._keys[self._count : count] = keys
        self._count = count
        numbers = np.arange(first, count, dtype=np.int32)
        slots = self._home(self._keys[first:count])
        while len(numbers):
            free = self._slots[slots] == 0
            self._slots[slots[free]] = numbers[free]
            turned_away = self._slots[slots] != numbers
            numbers, slots = numbers[turned_away], (slots[turned_away] + 1) & (len(self._slots) - 1)
