"""python -m benchmarks [SUITE…] prints a Markdown table for each suite."""

import sys
import tempfile
from pathlib import Path

from benchmarks import against_peers, scale
from benchmarks.workloads import DATA

SUITES = {
    "mining": against_peers.mining,
    "whole-job": against_peers.whole_job,
    "ontologies": against_peers.ontologies,
    "attributes": against_peers.attributes,
    "start-up": against_peers.start_up,
    "scale": scale.growth,
    "dask": scale.on_workers,
}


def main(names: list[str]) -> None:
    if not DATA.is_dir():
        raise SystemExit("Set RULEKIT_DATA to the folder of public data sets; docs/performance.md lists them.")
    if not SUITES.keys() >= set(names):
        raise SystemExit(f"The suites are: {', '.join(SUITES)}.")
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or SUITES:
            print(f"\n{name}: {SUITES[name].__doc__}\n\n| Work: against | rulekit | Other | Ratio | Target | |")
            print("|---|--:|--:|--:|---|---|")
            for row in SUITES[name](Path(scratch)):
                print(row, flush=True)


main(sys.argv[1:])
