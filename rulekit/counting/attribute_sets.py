"""Sets of attributes as rows of a matrix: members in rising order, then padding, which is the type's largest number."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.threads import for_spans
from rulekit.model.arrays import Codes, Index, Mask, Ragged, offsets_of

Members = NDArray[np.unsignedinteger[Any]]


def no_members(rows: int, width: int, attributes: int) -> Members:
    """Empty sets, each with room for `width` out of so many attributes."""
    kind = np.min_scalar_type(attributes)
    return np.full((rows, width), np.iinfo(kind).max, kind)


def is_member(members: Members) -> Mask:
    """Which entries are not padding."""
    return members != np.iinfo(members.dtype).max


def as_members(sets: Ragged, width: int, attributes: int) -> Members:
    members = no_members(len(sets), width, attributes)
    members[np.arange(width) < sets.sizes[:, None]] = sets.codes
    return np.sort(members, axis=1)


def as_ragged(members: Members) -> Ragged:
    filled = is_member(members)
    return Ragged(offsets_of(filled.sum(axis=1)), members[filled].astype(np.int32))


def without(members: Members, position: int) -> Members:
    """Each set less the member at one position, if it has one there."""
    rest = np.full_like(members, np.iinfo(members.dtype).max)
    rest[:, :position], rest[:, position:-1] = members[:, :position], members[:, position + 1 :]
    return rest


@dataclass(frozen=True, eq=False)
class Family:
    """Distinct sets, in an order that keeps those with a common prefix together."""

    members: Members

    @classmethod
    def of(cls, parts: Iterable[Members]) -> "Family":
        """The sets that are in any of one or more matrices of the same type and width."""
        keys = []
        for part in parts:
            keys.append(_distinct(_keys(part)))
        merged = _distinct(np.concatenate(keys))
        text = merged.astype(merged.dtype.newbyteorder(">")).view(part.dtype.newbyteorder(">"))
        return cls(text.reshape(-1, merged.itemsize // part.itemsize)[:, : part.shape[1]].astype(part.dtype))

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return is_member(self.members).sum(axis=1)

    @cached_property
    def _keys(self) -> NDArray[Any]:
        return _keys(self.members)

    def find(self, members: Members) -> Codes:
        """The position of each of these sets. They must be in the family."""
        keys, found = self._keys, np.empty(len(members), np.int32)

        def search(start: int, stop: int) -> None:
            found[start:stop] = np.searchsorted(keys, _keys(members[start:stop]))

        for_spans(search, len(members))
        return found

    def holds(self, sets: Index, attributes: Members) -> Mask:
        """Whether set `sets[i]` has the member `attributes[i, j]`."""
        held = np.zeros(attributes.shape, bool)
        for member in self.members[sets].T:
            held |= attributes == member[:, None]
        return held & is_member(attributes)


def _keys(members: Members) -> NDArray[Any]:
    """One value a set, in the order of its bytes: a number where they fit, since numbers sort much faster."""
    width = max(members.shape[1], 8 // members.itemsize)
    text = np.zeros((len(members), width), members.dtype.newbyteorder(">"))
    text[:, : members.shape[1]] = members
    length = width * members.itemsize
    return text.view(">u8").ravel().astype(np.uint64) if length == 8 else text.view(f"S{length}").ravel()


def _distinct(keys: NDArray[Any]) -> NDArray[Any]:
    keys = np.sort(keys)
    return np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]])
