import gzip
import json

import numpy as np
import pytest

from rulekit.store import open_store, schema
from tests.store.releases import FIXTURES, contents


@pytest.mark.parametrize("version", schema.VERSIONS)
def test_a_store_of_each_schema_gives_every_rule_and_score(version, write, db, cli):
    content, expected = (gzip.decompress((FIXTURES / f"{version}.{kind}.gz").read_bytes()) for kind in ("db", "json"))
    expected = json.loads(expected)
    assert {np.inf} <= set(expected["mined"]["scores"]["conviction"]) and np.isnan(
        expected["mined"]["scores"]["du"][-1]
    )

    with open_store(write("old.db", content)) as old:
        np.testing.assert_equal({run.name: contents(old.load(run)) for run in old.runs()}, expected)
        assert [str(entry) for entry in old.entries()] == ["food@1", "shop@1", "shop@2"]
        assert "Käse" in old.named_ontology("food").labels
        assert [run.name for run in old.study("orders")] == ["by-lift", "mined"]
        assert [review.verdict for review in old.review_history(1, run="mined")] == ["interesting", "known"]
        old.save(old.load("mined"))
        assert old.info()["rule_sets"] == 3
        old.push("shop", db)
    with open_store(db) as copy:
        np.testing.assert_equal(contents(copy.load("shop@2")), expected["by-lift"])
    assert cli("explain", "shop@1", 1, "--db", db).status == 0
