"""rulekit's side of the benchmarks that run inside one process. Each task returns its seconds and a check."""

from dataclasses import replace
from typing import Any

import numpy as np

import rulekit
from benchmarks import workloads
from benchmarks.workloads import best_time, rules_checksum
from rulekit.api import Distance
from rulekit.host.registry import Host

Timed = tuple[float, Any]
_WARM_UP = [["a", "b", "c"]] * 2


def mine(name: str, count: int, confidence: float, to_pandas: bool, max_consequent: int = 1) -> Timed:
    baskets = workloads.baskets(name)

    def work(baskets: list[list[str]] = baskets) -> Any:
        rules = rulekit.mine(baskets, min_support=count, min_confidence=confidence, max_consequent=max_consequent)
        return rules.to_pandas() if to_pandas else (rules, rules.counts)

    work(_WARM_UP * count)
    seconds, result = best_time(work)
    table = result if to_pandas else result[0].to_pandas()
    return seconds, rules_checksum(zip(table["antecedent"], table["consequent"], table["count"], strict=True))


def load_ontology(path: str) -> Timed:
    seconds, ontology = best_time(lambda: rulekit.load_ontology(path))
    return seconds, len(ontology.parents.codes)


def distances(path: str, baskets: str, count: int, weighted: bool) -> Timed:
    """Between the two sides of every rule of two items."""
    ontology = rulekit.load_ontology(path)
    if weighted:
        ontology.weights[:] = [1 + int(name[-1]) % 4 / 2 for name in ontology.ids]
    concept = {name: position for position, name in enumerate(ontology.ids)}
    sides = rulekit.mine(baskets, layout="basket", min_support=count, min_confidence=0, max_length=2).sides()
    a, b = (np.array([concept[item] for (item,) in side], np.int32) for side in sides)
    distance = Host().bind(Distance, "weighted")
    distance(ontology, a[:9], b[:9])
    # A copy has none of what the ontology remembers from earlier calls.
    seconds, found = best_time(lambda: distance(replace(ontology), a, b))
    return seconds, [len(found), float(found.sum())]


def attribute_rules(length: int, measure: str) -> Timed:
    data = rulekit.read_data(workloads.MUSHROOM)
    rulekit.rank(data, source="attributes", max_length=2, measures=[measure])
    seconds, ranking = best_time(lambda: rulekit.rank(data, source="attributes", max_length=length, measures=[measure]))
    return seconds, [len(ranking), round(float(ranking.scores[measure].sum()), 4)]


if __name__ == "__main__":
    workloads.serve(globals())
