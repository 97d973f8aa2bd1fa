"""Item sets as a prefix tree in arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rulekit.model.arrays import Codes, Index, Ragged, offsets_of


@dataclass(frozen=True, eq=False)
class Trie:
    """A node is the set of the ranks on its path.

    Node 0 is the empty set and node `r + 1` the single rank `r`. A parent comes before its children, which are
    neighbours and in rising rank.
    """

    ranked: Codes
    """The item code of each rank."""
    parent: Codes
    item: Codes
    """A rank, above its parent's."""

    @classmethod
    def from_blocks(cls, ranked: Codes, parents: list[Codes], items: list[Codes]) -> "Trie":
        """Add the nodes up to the single ranks before the given ones."""
        parent = np.concatenate([np.zeros(len(ranked) + 1, np.int32), *parents], dtype=np.int32)
        return cls(ranked, parent, np.concatenate([np.arange(-1, len(ranked)), *items], dtype=np.int32))

    @classmethod
    def holding(cls, ranked: Codes, sets: Ragged) -> tuple["Trie", Codes]:
        """The smallest trie with these rows of rising ranks, and each row's node."""
        sizes, nodes = sets.sizes, np.zeros(len(sets), np.int32)
        rows = np.flatnonzero(sizes)
        nodes[rows] = sets.codes[sets.offsets[rows]] + 1
        parents, items, next_node, depth = [], [], len(ranked) + 1, 1
        while len(rows := rows[sizes[rows] > depth]):
            steps = nodes[rows].astype(np.int64) << 32 | sets.codes[sets.offsets[rows] + depth]
            distinct, which = np.unique(steps, return_inverse=True)
            nodes[rows] = which + next_node
            parents.append((distinct >> 32).astype(np.int32))
            items.append(distinct.astype(np.int32))
            next_node, depth = next_node + len(distinct), depth + 1
        return cls.from_blocks(ranked, parents, items), nodes

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def shape(self) -> tuple[Codes, Codes, Codes]:
        """For each node: its set's size, its first rank, and four numbers about its children.

        Those are where they start and end, and two masks of 32 bits for which of the 64 highest ranks they add.
        """
        from rulekit.counting import trie_kernels

        sizes, firsts = np.zeros((2, len(self)), np.int32)
        children = np.zeros((len(self), 4), np.int32)
        trie_kernels.describe(self.parent, self.item, len(self.ranked), sizes, firsts, children)
        return sizes, firsts, children

    def leaves(self) -> Ragged:
        """The rising ranks of the nodes without children, from which `holding` builds this trie again."""
        sizes, _, children = self.shape
        nodes: Index = np.flatnonzero(children[:, 1] == 0)
        offsets = offsets_of(sizes[nodes])
        ranks, places = np.empty(offsets[-1], np.int32), offsets[1:] - 1
        while len(places := places[nodes > 0]):
            nodes = nodes[nodes > 0]
            ranks[places] = self.item[nodes]
            nodes, places = self.parent[nodes], places - 1
        return Ragged(offsets, ranks)
