import math

import numpy as np
import pytest

from rulekit.api import RuleSet
from rulekit.scoring.order import Key, ranked_order, sort_by

VALUES = [np.nan, -np.inf, -2.5, -0.0, 0.0, 1e-300, 1.0, 1.0000000000000002, np.inf]


@pytest.mark.parametrize("seed", range(30))
def test_sorting_equals_pythons_with_empty_values_last(seed, monkeypatch):
    monkeypatch.setattr("rulekit.scoring.order._PIECE", [8, 1000][seed % 2])
    rng = np.random.default_rng(seed)
    size = rng.choice([0, 1, 2, 50, 700])
    keys = [
        Key(rng.choice(VALUES[: rng.integers(1, 10)], size), bool(rng.integers(2))) for _ in range(rng.integers(1, 5))
    ]
    last = rng.integers(2**64, size=size, dtype=np.uint64)

    def place(rule):
        values = [(key.scores[rule], key.high_first) for key in keys]
        return [(1, 0) if math.isnan(value) else (0, -value if high else value) for value, high in values], last[rule]

    assert sort_by(keys, last).tolist() == sorted(range(size), key=place)


def test_the_default_order_and_by():
    rows = {
        "no du": (np.nan, 1, 99, 9, 1),
        "far but weak": (1.0, 0, 2, 9, 1),
        "near": (0.5, 1, 9, 2, 1),
        "far": (1.0, 1, 6, 2, 0.5),
        "far, more confident": (1.0, 1, 6, 2, 0.6),
        "far, more lift": (1.0, 1, 6, 3, 0.1),
        "far, more evidence": (1.0, 1, 7, 1, 0.1),
        "far, again": (1.0, 1, 6, 2, 0.5),
    }
    names = np.array(list(rows))
    scores = dict(zip(("du", "solid", "evidence", "lift", "confidence"), np.array([*rows.values()]).T, strict=True))
    rules = RuleSet.from_sides(([name], ["y"]) for name in rows)
    far = ["far, more evidence", "far, more lift", "far, more confident", "far", "far, again"]
    assert names[ranked_order(rules, scores)].tolist() == [*far, "near", "far but weak", "no du"]
    assert names[ranked_order(rules, scores, Key(scores["du"]))].tolist() == [*far, "far but weak", "near", "no du"]
    assert names[ranked_order(rules, scores, Key(scores["du"]), True)].tolist() == [
        "near",
        *far,
        "far but weak",
        "no du",
    ]
    assert names[ranked_order(rules, scores, reverse=True)][[0, 1, -1]].tolist() == ["far but weak", "near", "no du"]
