"""Compiled passes over the cells of baskets."""

import numpy as np
from numpy.typing import NDArray

from rulekit.base.jit import kernel
from rulekit.model.arrays import Codes

Offsets = NDArray[np.int64]


@kernel
def append_baskets(
    offsets: Offsets, cells: Codes, item_of: Codes, first: int, last_basket: Offsets, ends: Offsets, items: Codes
) -> None:
    """Write rows of cells as the baskets from `first` on into `ends` and `items`, each item once.

    `item_of` is negative for a cell that is no item. `last_basket` has for each item the last basket that held it.
    """
    size = ends[first]
    for row in range(len(offsets) - 1):
        basket = first + row
        for at in range(offsets[row], offsets[row + 1]):
            item = item_of[cells[at]]
            if item >= 0 and last_basket[item] != basket:
                last_basket[item] = basket
                items[size] = item
                size += 1
        ends[basket + 1] = size


@kernel
def scatter(baskets: Codes, items: Codes, free: Offsets, grouped: Codes) -> None:
    """One step of a counting sort: put each item at its basket's next `free` place in `grouped`."""
    for at in range(len(baskets)):
        basket = baskets[at]
        grouped[free[basket]] = items[at]
        free[basket] += 1
