"""What both sides of a benchmark share. It runs in either environment, so it imports neither side."""

import gc
import gzip
import json
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("RULEKIT_DATA", ROOT.parent / "shared" / "data")).resolve()
GROCERIES, TAXONOMY = DATA / "baskets/groceries.csv", DATA / "baskets/groceries-taxonomy.csv"
MUSHROOM, HPO_OBO, HPO_OWL = DATA / "tables/mushroom.csv", DATA / "ontologies/hp.obo.gz", DATA / "ontologies/hp.owl.gz"

_SECONDS_TO_REPEAT = 3
_MOST_REPEATS = 9


def baskets(name: str) -> list[list[str]]:
    """A public data set as lists of item texts."""
    if name == "groceries":
        return read_baskets(GROCERIES)
    if name == "mushroom":
        header, *rows = read_baskets(MUSHROOM)
        return [[f"{column}={value}" for column, value in zip(header, row, strict=True)] for row in rows]
    with gzip.open(DATA / f"baskets/{name}.dat.gz", "rt") as lines:
        return [line.split() for line in lines]


def read_baskets(path: Path | str) -> list[list[str]]:
    return [[item.strip() for item in line.split(",")] for line in Path(path).read_text().splitlines()]


def best_time(work: Callable[[], Any]) -> tuple[float, Any]:
    """The least of several timings, and the result. A slow job is run only once."""
    times: list[float] = []
    while not times or (sum(times) < _SECONDS_TO_REPEAT and len(times) < _MOST_REPEATS):
        result = None
        gc.collect()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def rules_checksum(rules: Iterable[tuple[Iterable[str], Iterable[str], Any]]) -> list[int]:
    """The number of rules, and a sum that any change to a side or a figure changes."""
    sums = [zlib.crc32(f"{sorted(x)}{sorted(y)}{float(figure):.6g}".encode()) for x, y, figure in rules]
    return [len(sums), sum(sums)]


def serve(tasks: dict[str, Any]) -> None:
    """Run the task that the command line names, and print its seconds and what it found."""
    print(json.dumps(tasks[sys.argv[1]](*map(json.loads, sys.argv[2:]))))
