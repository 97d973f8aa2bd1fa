"""Filled stores as each schema wrote them, which every later release must still read.

`python -m tests.store.releases` adds one for the current schema, with a JSON file of what went into it.
"""

import gzip
import json
import os
import random
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd

import rulekit
from rulekit.store import schema

FIXTURES = Path(__file__).resolve().parent / "fixtures"
FOOD = "child,parent\napple,fruit\nkiwi,fruit\nham,meat\nKäse,dairy\n007,dairy\nfruit,food\nmeat,food\ndairy,food\n"


def contents(ranking):
    """Every rule, count, link and score, as JSON that keeps NaN and infinities."""
    rules, grounding = ranking.ranked_rules(), ranking.grounding()
    links = rules.statistics.weakest_links(rules)
    described = {
        "kind": rules.kind,
        "ids": rules.ids.tolist(),
        "sides": rules.sides(),
        "counts": np.array(rules.counts).tolist(),
        "links": links and np.array(links).tolist(),
        "scores": {name: ranking.column(name).tolist() for name in ranking.scores},
        "concepts": grounding and [grounding.ontology.ids[concept] for concept in grounding.concepts],
        "settings": ranking.run.settings,
    }
    return json.loads(json.dumps(described))


def _fill(db):
    """From seeded, synthetic records. Everything is passed in memory, so that no path is recorded."""
    draw = random.Random(1)
    baskets = [draw.sample(["apple", "kiwi", "ham", "Käse", "007", "mlik"], draw.randint(1, 4)) for _ in range(60)]
    baskets = [[*basket, "apple"] if "kiwi" in basket else basket for basket in baskets]
    table = pd.DataFrame({column: draw.choices("xyz", k=40) for column in ("ham", "kiwi", "apple")})
    Path("food.csv").write_text(FOOD, encoding="utf-8")
    food = rulekit.load_ontology("food.csv")
    imported = pd.DataFrame(
        {
            "antecedents": [frozenset({"ham"}), frozenset({"apple", "007"})],
            "consequents": [frozenset({"kiwi"}), frozenset({"Käse"})],
            "support": [0.123, 0.2],
            "confidence": [0.45, 1.0],
            "lift": [1.5, 2.25],
        }
    )
    mining = {"ontology": food, "min_support": 6, "max_length": 3, "measures": ["conviction"], "db": db}
    rankings = [
        rulekit.rank(baskets, name="mined", **mining),
        rulekit.rank(baskets, name="by-lift", by="lift", weight={"kiwi": 7}, **mining),
        rulekit.rank(rules=imported, name="imported", db=db),
        rulekit.rank(table, source="attributes", ontology=food, by="general:alpha=2", name="attributes", db=db),
    ]
    with rulekit.open_store(db) as store:
        store.add_ontology(food, "food", "A few groceries")
        store.publish("mined", "shop", "First")
        store.publish("by-lift", "shop", "Second")
        store.review(1, "interesting", "At first", run="mined")
        store.review(1, "known", "On second thoughts", run="mined")
        store.record_study("orders", [2, 1])
    return {ranking.run.name: contents(ranking) for ranking in rankings}


def main():
    os.environ["RULEKIT_AUTHOR"] = "analyst A"
    FIXTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        expected = _fill("store.db")
        for suffix, content in (("db", Path("store.db").read_bytes()), ("json", json.dumps(expected).encode())):
            with (FIXTURES / f"{schema.VERSIONS[-1]}.{suffix}.gz").open("xb") as file:
                file.write(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    main()
