"""Rules to score, and the definitions written out on dense tables."""

import math
from collections import Counter

import numpy as np
import pandas as pd

from rulekit.api import Counts, GivenStatistics, Measure, Rules, RuleSet
from rulekit.host.registry import Host

HOST = Host()


def scored(rule_set):
    return Rules(rule_set, lambda label: HOST.bind(Measure, label))


def item_rules(cells):
    """One rule for each (n11, n10, n01, n00)."""
    a, b, c, d = np.array(cells, float).reshape(-1, 4).T
    statistics = GivenStatistics(Counts(a + b + c + d, a + b, a + c, a))
    return scored(RuleSet.from_sides([([f"x{i}"], ["y"]) for i in range(len(a))], statistics))


def random_frame(seed, records=60, columns=5):
    """Dependent columns of 1 to 5 values, some with missing cells."""
    rng = np.random.default_rng(seed)
    base, frame = rng.integers(0, 5, records), {}
    for column in range(columns):
        values = np.where(rng.random(records) < 0.7, base, rng.integers(0, 5, records)) % rng.integers(1, 6)
        missing = rng.random(records) < rng.choice([0, 0.2])
        frame[f"c{column}"] = np.where(missing, "", np.char.add("v", values.astype(str)))
    return pd.DataFrame(frame)


def tuples(frame, names):
    return list(zip(*(frame[name].tolist() for name in names), strict=True)) if names else [()] * len(frame)


def dense_table(frame, x, y):
    """With a column for every combination of Y's values, seen or not."""
    rows = {value: row for row, value in enumerate(set(tuples(frame, x)))}
    columns = {value: column for column, value in enumerate(set(tuples(frame, y)))}
    table = np.zeros((len(rows), math.prod(frame[name].nunique() for name in y)))
    for left, right in zip(tuples(frame, x), tuples(frame, y), strict=True):
        table[rows[left], columns[right]] += 1
    return table


def upsilon(table, phi, a):
    def divergence(p, q):
        return sum(qi * phi(pi / qi) for pi, qi in zip(p.ravel().tolist(), q.ravel().tolist(), strict=True) if qi)

    joint = table / table.sum()
    prior = a * joint.sum(0) + (1 - a) / joint.shape[1]
    return divergence(joint, np.outer(joint.sum(1), prior)) - divergence(joint.sum(0), prior)


def link(frame, tested, held, other):
    """z from the conditional likelihood-ratio statistic, summed cell by cell."""
    t, h, o = (tuples(frame, names) for names in (tested, held, other))
    n_h, n_th, n_ho = Counter(h), Counter(zip(t, h, strict=True)), Counter(zip(h, o, strict=True))
    cells = Counter(zip(t, h, o, strict=True))
    g = 2 * sum(n * math.log(n * n_h[h] / (n_th[t, h] * n_ho[h, o])) for (t, h, o), n in cells.items())
    df = (len(n_th) - len(n_h)) * (len(set(o)) - 1)
    return math.sqrt(g - df - df * math.log(g / df)) if g > df > 0 else 0


def links(frame, x, y):
    """By the attribute tested; None for X against Y."""
    found = {None: link(frame, x, [], y)}
    for side, other in ((x, y), (y, x)):
        for name in side if len(side) > 1 else ():
            found[name] = link(frame, [name], [rest for rest in side if rest != name], other)
    return found
