"""Seeded inputs of any size. Items and concepts are called c0, c1, …"""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_BASKETS_A_PIECE = 250_000
_PATTERNS = 5_000


def write_baskets(path: Path, baskets: int, items: int, seed: int = 0) -> Path:
    """About ten items a basket: eight by Zipf-like popularity, and in half the baskets a pattern of four."""
    chances = np.cumsum(1 / (np.arange(items) + 20))
    names = pa.array([f"c{item}" for item in np.random.default_rng(0).permutation(items)])
    patterns = np.random.default_rng(0).integers(items, size=(_PATTERNS, 4))
    rng = np.random.default_rng(seed + 1)
    with path.open("wb") as file:
        for start in range(0, baskets, _BASKETS_A_PIECE):
            count = min(_BASKETS_A_PIECE, baskets - start)
            popular = np.searchsorted(chances, rng.random((count, 15)) * chances[-1])
            cells = np.hstack([popular, patterns[rng.integers(_PATTERNS, size=count)]])
            held = np.hstack(
                [np.arange(15) <= rng.integers(15, size=(count, 1)), np.repeat(rng.random((count, 1)) < 0.5, 4, 1)]
            )
            rows = pa.ListArray.from_arrays(np.append(0, held.sum(axis=1).cumsum()), names.take(cells[held]))
            file.write("\n".join([*pc.binary_join(rows, ",").to_pylist(), ""]).encode())
    return path


def write_ontology(path: Path, concepts: int) -> Path:
    """Each concept has a parent among the earlier ones, and one in five a second."""
    rng = np.random.default_rng(0)
    children = np.concatenate([np.arange(1, concepts), rng.integers(1, concepts, concepts // 5)])
    parents = (children * rng.uniform(0.1, 0.5, len(children))).astype(int)
    path.write_text("child,parent\n" + "".join(f"c{a},c{b}\n" for a, b in zip(children, parents, strict=True)))
    return path
