"""The whole job as a capable user would script it without rulekit: pyfim, SciPy, NumPy and pandas. No evidence.

python -m benchmarks.script BASKETS ONTOLOGY COUNT CONFIDENCE MAX_LENGTH DATABASE
"""

import csv
import json
import sqlite3
import sys
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import fim
import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from benchmarks.workloads import read_baskets


def read_hierarchy(path: str, weight: Callable[[str], float] | None = None) -> tuple[dict[str, int], Any, int]:
    """Concept numbers, the graph and its depth, from OBO or from a table of item, group and department."""
    parents: dict[str, set[str]] = {}
    lines = Path(path).read_text().splitlines()
    if path.endswith(".obo"):
        for line in lines:
            if line.startswith("id: "):
                term = line[4:]
            elif line.startswith("is_a: "):
                parents.setdefault(term, set()).add(line.split()[1])
    else:
        for item, group, department in csv.reader(lines[1:]):
            chain = [item.strip(), f"{department}/{group}", f"{department}/", "/"]
            parents.update({child: {parent} for child, parent in pairwise(chain)})

    @cache
    def depth(name: str) -> int:
        return max((depth(parent) + 1 for parent in parents.get(name, ())), default=0)

    arcs = [(child, parent) for child, above in parents.items() for parent in above]
    concept = {name: number for number, name in enumerate({name for arc in arcs for name in arc})}
    costs = [weight(child) if weight else 1.0 for child, _ in arcs]
    ends = np.array([[concept[name] for name in arc] for arc in arcs], np.int32).T
    return concept, csr_array((costs, tuple(ends)), shape=(len(concept),) * 2), max(map(depth, parents))


def main(baskets: str, ontology: str, count: str, confidence: str, max_length: str, database: str) -> None:
    limits = {"supp": -int(count), "conf": 100 * float(confidence), "zmin": 2, "zmax": int(max_length)}
    found = fim.eclat(read_baskets(baskets), target="r", mode="o", report="aScl", **limits)
    rules = pd.DataFrame(found, columns=["consequent", "antecedent", "count", "support", "confidence", "lift"])
    concept, graph, depth = read_hierarchy(ontology)
    sizes = rules["antecedent"].map(len).to_numpy()
    x = np.array([concept[item] for side in rules["antecedent"] for item in side])
    sources, y = np.unique(rules["consequent"].map(concept).to_numpy(), return_inverse=True)
    apart = dijkstra(graph, directed=False, indices=sources, unweighted=True)[np.repeat(y, sizes), x]
    # With one item in the consequent, the Hausdorff distance is that of the antecedent's farthest item.
    rules["du"] = np.maximum.reduceat(apart, np.cumsum(sizes) - sizes) / (2 * depth)
    rules = rules.sort_values(["du", "lift", "confidence"], ascending=False)
    rules["antecedent"] = rules["antecedent"].map(json.dumps)
    with sqlite3.connect(database) as connection:
        rules.to_sql("rules", connection, index=False)
    print(rules.head(20))


if __name__ == "__main__":
    main(*sys.argv[1:])
