import pytest

import rulekit


@pytest.fixture
def load(write):
    """`load("name.csv", content, **options)` writes a file and loads it."""
    return lambda name, content, **options: rulekit.load_ontology(write(name, content), **options)
