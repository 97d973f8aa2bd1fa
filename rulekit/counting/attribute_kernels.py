"""Counting attribute sets by refining a partition of the records.

The records start in one cell. An attribute splits each cell by moving the holders of each of its listed values to a
new child cell; the records with its unlisted value stay behind. So the work follows the listed entries and the cells
seen, never the product of the domains. A split can be undone, so sets that share a prefix share its splits.

A set's cells are written as rows `(count, value of its first member, value of its second, …)`. Value 0 is the
unlisted one, and no value exceeds the number of the set's cells.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.jit import kernel

Array = NDArray[Any]
PARENT, CHILD, LEVEL, VALUE = range(4)


@kernel
def list_holders(
    offsets: Array, codes: Array, start: int, stop: int, list_of: Array, ends: Array, holders: Array
) -> None:
    """Append the records from `start` to `stop` to the lists of their items; `list_of[item]` is -1 for no list."""
    for record in range(start, stop):
        for entry in range(offsets[record], offsets[record + 1]):
            listed = list_of[codes[entry]]
            if listed >= 0:
                holders[ends[listed]] = record
                ends[listed] += 1


@kernel
def _split(
    lists: Array, holders: Array, level: int, relabel: bool, cell_of: Array, tree: Array, counts: Array, size: int
) -> int:
    """Split by an attribute whose value v is held by `holders[lists[v - 1]:lists[v]]`. Returns the new size."""
    before = size
    child = tree[CHILD]
    for value in range(1, len(lists)):
        fresh = size  # a child from here on was made for this value
        for record in holders[lists[value - 1] : lists[value]]:
            parent = cell_of[record]
            cell = child[parent]
            if cell < fresh:
                cell = np.uint32(size)
                size += 1
                child[parent], child[cell], counts[cell] = cell, 0, 0
                tree[PARENT, cell], tree[LEVEL, cell], tree[VALUE, cell] = parent, level, value
            counts[cell] += 1
            if relabel:
                cell_of[record] = cell
    for cell in range(before, size):
        counts[tree[PARENT, cell]] -= counts[cell]
        child[tree[PARENT, cell]] = 0
    return size


@kernel
def count_sets(
    members: Array,
    sizes: Array,
    first_list: Array,
    lists: Array,
    holders: Array,
    n_log_n: Array,
    cell_of: Array,
    tree: Array,
    counts: Array,
    seen: Array,
    information: Array,
    cells: Array,
) -> int:
    """For each set `members[i, :sizes[i]]`, fill in the cells `seen` and the sum of `n_log_n` over their counts.

    `cell_of` has a zero for each record; `tree` and `counts` are room for cells. Unless `cells` is empty, the sets'
    cells are written to it one after another. Returns how much of it was used.
    """
    path = np.zeros(members.shape[1] + 1, np.int64)
    size_at = np.ones(members.shape[1] + 1, np.int64)
    depth = labelled = used = 0
    counts[0], tree[CHILD, 0] = len(cell_of), 0
    for i in range(len(members)):
        shared = 0
        while shared < min(labelled, sizes[i]) and path[shared] == members[i, shared]:
            shared += 1
        while depth > shared:
            depth -= 1
            for cell in range(size_at[depth], size_at[depth + 1]):
                counts[tree[PARENT, cell]] += counts[cell]
            if depth < labelled:
                for record in holders[lists[first_list[path[depth]]] : lists[first_list[path[depth] + 1]]]:
                    cell_of[record] = tree[PARENT, cell_of[record]]
        labelled = shared
        while depth < sizes[i]:
            attribute = path[depth] = members[i, depth]
            own_lists = lists[first_list[attribute] : first_list[attribute + 1] + 1]
            relabel = depth + 1 < sizes[i]
            size_at[depth + 1] = _split(own_lists, holders, depth, relabel, cell_of, tree, counts, size_at[depth])
            labelled += relabel
            depth += 1
        filled = total = 0
        for cell in range(size_at[depth]):
            filled += counts[cell] > 0
            total += n_log_n[counts[cell]]
            if counts[cell] > 0 and len(cells):
                cells[used] = counts[cell]
                for level in range(depth):
                    cells[used + 1 + level] = 0
                node = cell
                while node:
                    cells[used + 1 + tree[LEVEL, node]] = tree[VALUE, node]
                    node = tree[PARENT, node]
                used += depth + 1
        seen[i], information[i] = filled, total
    return used


@kernel
def add_up_margins(
    cells: Array,
    starts: Array,
    widths: Array,
    on_side: Array,
    offsets: Array,
    margin_offsets: Array,
    counts: Array,
    place: Array,
    margin: Array,
) -> None:
    """Group each rule's cells by the members of its set that `on_side[rule]` marks.

    The rule's cells are rows of `widths[rule]` numbers from `cells[starts[rule]]`. From `offsets[rule]` on, `counts`
    gets their counts and `place` their places in `margin`, which holds the groups' totals and must start as zeros.
    """
    most = 0
    for rule in range(len(starts)):
        most = max(most, offsets[rule + 1] - offsets[rule])
    room = np.empty((3, most + 1), np.int32)
    first, following, child = room[0], room[1], room[2]
    for rule in range(len(starts)):
        start, width, size = starts[rule], widths[rule], offsets[rule + 1] - offsets[rule]
        group = place[offsets[rule] : offsets[rule + 1]]
        for member in range(width - 1):
            if not on_side[rule, member]:
                continue
            for cell in range(size + 1):
                first[cell] = child[cell] = -1
            highest = groups = 0
            for cell in range(size):  # chain the cells of each value
                value = cells[start + cell * width + 1 + member]
                following[cell], first[value] = first[value], cell
                highest = max(highest, value)
            for value in range(highest + 1):
                fresh, cell = groups, first[value]
                while cell >= 0:
                    if child[group[cell]] < fresh:
                        child[group[cell]] = groups
                        groups += 1
                    group[cell] = child[group[cell]]
                    cell = following[cell]
        for cell in range(size):
            group[cell] += margin_offsets[rule]
            counts[offsets[rule] + cell] = cells[start + cell * width]
            margin[group[cell]] += cells[start + cell * width]
