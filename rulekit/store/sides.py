"""The sides of rules as JSON arrays of their items."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.base.threads import spans
from rulekit.model.arrays import Ragged, offsets_of
from rulekit.model.frames import collector_paused


class SideWriter:
    """Spells each item once, and then joins whole batches of sides at a time."""

    def __init__(self, items: Sequence[str], sides: Ragged) -> None:
        self._sides = sides
        self._pieces = np.empty((2, len(items)), object)
        for code in np.flatnonzero(np.bincount(sides.codes, minlength=len(items))).tolist():
            # Lone surrogates, which UTF-8 cannot hold, come out as valid JSON escapes.
            quoted = json.dumps(items[code], ensure_ascii=False).encode(errors="backslashreplace").decode()
            self._pieces[:, code] = f"{quoted}, ", f"{quoted}]\n["

    def texts(self, rows: slice) -> NDArray[Any]:
        sides = self._sides.take(rows)
        filled = sides.sizes > 0
        is_last = np.zeros(len(sides.codes), np.intp)
        is_last[sides.offsets[1:][filled] - 1] = 1
        texts = np.full(len(sides), "[]", object)
        texts[filled] = ("[" + "".join(self._pieces[is_last, sides.codes].tolist())).split("\n")[:-1]
        return texts


def parse_sides(texts: NDArray[Any], items: Sequence[str]) -> Ragged:
    """Raises ValueError, KeyError or TypeError if a text is not an array of these items."""
    code_of = dict(zip(items, range(len(items)), strict=True))
    parts = []
    with collector_paused():
        for start, stop in spans(len(texts), 1 << 16):
            sides = json.loads(f"[{','.join(texts[start:stop].tolist())}]")
            codes = np.fromiter(map(code_of.__getitem__, chain.from_iterable(sides)), np.int32)
            parts.append(Ragged(offsets_of(np.fromiter(map(len, sides), np.int64, stop - start)), codes))
    return Ragged.concatenate(parts)
