"""The suites that compare rulekit with itself, as the input or the cluster grows."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import RULEKIT, Measured, Row, cost_row, process
from benchmarks.synthetic import write_baskets, write_ontology
from benchmarks.workloads import DATA
from tests.dask_cluster import Cluster

_ITEMS = 100_000
_MEBIBYTES_ALLOWED = 8192


def growth(scratch: Path) -> Iterator[Row]:
    """The whole job, with ten times the records, rules or concepts."""

    def rank(*arguments: Any) -> Measured:
        (scratch / "scale.db").unlink(missing_ok=True)
        return process(RULEKIT, "rank", *arguments, "--db", scratch / "scale.db")

    def rows(work: str, small: Measured, large: Measured) -> Iterator[Row]:
        yield cost_row(work, large.seconds, small.seconds, "s", 12)
        row = cost_row("The same, peak memory", large.mebibytes, small.mebibytes, "MiB", 12)
        yield row._replace(target=f"{row.target}, 8 GiB", met=row.met and large.mebibytes <= _MEBIBYTES_ALLOWED)

    data, ontology = scratch / "baskets.csv", write_ontology(scratch / "ontology.csv", _ITEMS)
    runs = (
        rank(write_baskets(data, n, _ITEMS), "--ontology", ontology, "--min-support", "0.002%") for n in (10**6, 10**7)
    )
    yield from rows("10 million baskets over 100,000 items: 1 million", *runs)

    board = scratch / "board.csv"
    board.write_text("child,parent\n" + "".join(f"{item},group {item % 9}\n" for item in range(1, 76)))
    chess = [DATA / "baskets/chess.dat.gz", "--ontology", board, "--min-confidence", "0.9", "--max-rules", 11 * 10**6]
    yield from rows("10 million rules on chess: 1 million", *(rank(*chess, "--min-support", n) for n in (2000, 1566)))

    runs = (
        rank(write_baskets(data, 300_000, n), "--ontology", write_ontology(ontology, n), "--min-support", 10)
        for n in (50_000, 500_000)
    )
    yield from rows("500,000 concepts: 50,000", *runs)


def on_workers(scratch: Path) -> Iterator[Row]:
    """A folder of files on Dask workers of one thread each, against one process with one thread."""
    folder = scratch / "parts"
    for baskets in (2 * 10**6, 8 * 10**6):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for part in range(8):
            write_baskets(folder / f"{part}.csv", baskets // 8, _ITEMS, seed=part)
        command = [RULEKIT, "rank", folder, "--min-support", "0.005%", "--no-save", "--all", "--format", "csv"]
        alone = process("env", "RULEKIT_THREADS=1", *command)
        for workers in (1, 2):
            (scratch / "scheduler.json").unlink(missing_ok=True)
            with Cluster(scratch, workers=0) as cluster:
                cluster.add_workers(workers, RULEKIT_THREADS="1")
                process(*command, "--scheduler", cluster.address)  # the workers' imports are not the job's
                spread = process(*command, "--scheduler", cluster.address)
            if spread.result != alone.result:
                raise SystemExit("The workers' ranking differs from one machine's.")
            yield cost_row(
                f"{baskets // 10**6} million baskets, {workers} worker(s): none", spread.seconds, alone.seconds, "s"
            )
        yield cost_row("The same, peak memory of the client", spread.mebibytes, alone.mebibytes, "MiB")
