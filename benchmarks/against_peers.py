"""The suites that compare rulekit with other tools."""

import gzip
import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from benchmarks.harness import PEERS_PYTHON, RULEKIT, Measured, Row, best_of, cost_row, process, speed_row, task
from benchmarks.workloads import GROCERIES, HPO_OBO, HPO_OWL, TAXONOMY, rules_checksum

MINING = [
    ("groceries", 3, 0.1),
    ("retail", 9, 0.3),
    ("T10I4D100K", 20, 0.5),
    ("chess", 1918, 0.9),
    ("mushroom", 1219, 0.8),
]


def mining(_: Path) -> Iterator[Row]:
    """From baskets in memory to rules with their counts."""
    for to_pandas, suffix in ((False, ""), (True, ", to pandas")):
        rows = []
        for workload in MINING:
            ours, peer = task("ours", "mine", *workload, to_pandas), task("peers", "pyfim", *workload, to_pandas)
            name = f"{workload[0]}, {ours.result[0]:,} rules{suffix}: pyfim"
            rows.append(speed_row(name, ours, peer, None if to_pandas else 3))
            yield rows[-1]
        mean = geometric_mean(row.ratio for row in rows)
        yield Row(f"Geometric mean{suffix}", "", "", mean, *(() if to_pandas else ("≥ 8", mean >= 8)))
    ours = task("ours", "mine", *MINING[0], True, 99)
    for tool, least in (("rusket", 10), ("mlxtend", None)):
        name = f"groceries, any consequent, {ours.result[0]:,} rules, to pandas: {tool}"
        yield speed_row(name, ours, task("peers", "any_consequent", tool, *MINING[0]), least)


def whole_job(scratch: Path) -> Iterator[Row]:
    """From files to ranked rules in a new SQLite file, as a process."""
    ours, peer = _job(scratch, GROCERIES, TAXONOMY, 10, 99, repeats=5)
    yield speed_row(f"Groceries, {ours.result[0]:,} rules: script", ours, peer, 0.5)
    ours, peer = _job(scratch, GROCERIES, TAXONOMY, 3, 99, repeats=3)
    yield speed_row(f"Groceries, {ours.result[0]:,} rules: script", ours, peer, 1.5)
    yield cost_row("The same, peak memory", ours.mebibytes, peer.mebibytes, "MiB")
    ours, peer = _job(scratch, _phenotypes(scratch), _unpacked(HPO_OBO, scratch), 5, 3, repeats=3)
    yield speed_row(f"Phenotypes on HPO, {ours.result[0]:,} rules: script", ours, peer, 3)
    yield cost_row("The same, peak memory", ours.mebibytes, peer.mebibytes, "MiB", 1 / 3)


def ontologies(scratch: Path) -> Iterator[Row]:
    """Loading HPO, and distances in it."""
    obo, owl = _unpacked(HPO_OBO, scratch), _unpacked(HPO_OWL, scratch)
    yield speed_row("Load HPO from OBO: fastobo", task("ours", "load_ontology", obo), task("peers", "load_obo", obo), 2)
    yield speed_row(
        "Load HPO from RDF/XML: rdflib", task("ours", "load_ontology", owl), task("peers", "load_rdf", owl), 10
    )
    for weighted, name in ((False, "unit weights"), (True, "mixed weights")):
        sides = (task(side, "distances", obo, _phenotypes(scratch), 5, weighted) for side in ("ours", "peers"))
        yield speed_row(f"Distances for phenotype rules, {name}: SciPy", *sides, 10)


def attributes(_: Path) -> Iterator[Row]:
    """Attribute rules on Mushroom with the general measure."""
    ours, peer = task("ours", "attribute_rules", 4, "general:alpha=2,a=0.5"), task("peers", "crosstab_loop", 4, 2, 0.5)
    yield speed_row(f"Mushroom, {ours.result[0]:,} attribute rules: pandas.crosstab", ours, peer, 50)


def start_up(scratch: Path) -> Iterator[Row]:
    """Commands that should feel instant."""
    store = ["--db", scratch / "show.db"]
    for name, options in (("large", ["3", "--max-consequent", "2"]), ("small", ["100", "--min-confidence", "0.4"])):
        process(RULEKIT, "rank", GROCERIES, "--ontology", TAXONOMY, *store, "--name", name, "--min-support", *options)
    large, small = best_of(7, *(lambda run=run: process(RULEKIT, "show", run, *store) for run in ("large", "small")))
    yield cost_row("`show`, a run of over a million rules: of under a hundred", large.seconds, small.seconds, "s", 1.5)
    ours, peer = best_of(7, lambda: process(RULEKIT, "--help"), lambda: process(sys.executable, "-c", "import pandas"))
    yield cost_row("`rulekit --help`: `import pandas`", ours.seconds, peer.seconds, "s", 1)


def _job(scratch: Path, baskets: Path, ontology: Path, count: int, length: int, repeats: int) -> list[Measured]:
    ours_db, peer_db = scratch / "ours.db", scratch / "peer.db"

    def fresh(database: Path, *command: Any) -> Measured:
        database.unlink(missing_ok=True)
        return process(*command, database)

    options = ["--ontology", ontology, "--min-support", count, "--max-length", length, "--db"]
    ours, peer = best_of(
        repeats,
        lambda: fresh(ours_db, RULEKIT, "rank", baskets, *options),
        lambda: fresh(peer_db, PEERS_PYTHON, "-m", "benchmarks.script", baskets, ontology, count, 0.1, length),
    )
    return [
        ours._replace(result=_stored(ours_db, "SELECT antecedent, consequent, count + du FROM rulekit_ranked_rules")),
        peer._replace(result=_stored(peer_db, "SELECT antecedent, json_array(consequent), count + du FROM rules")),
    ]


def _stored(database: Path, query: str) -> list[int]:
    with closing(sqlite3.connect(database)) as connection:
        return rules_checksum((json.loads(x), json.loads(y), figure) for x, y, figure in connection.execute(query))


def _phenotypes(scratch: Path) -> Path:
    path = scratch / "phenotypes.csv"
    if not path.exists():
        task("peers", "write_phenotypes", path)
    return path


def _unpacked(packed: Path, scratch: Path) -> Path:
    path = scratch / packed.stem
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path
