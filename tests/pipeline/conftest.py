import pytest

from tests.pipeline.small_ontology import TAXONOMY


@pytest.fixture
def taxonomy(write):
    return write("taxonomy.csv", TAXONOMY)


@pytest.fixture
def shop(write, taxonomy):
    """The arguments that rank a small shop."""
    rows = ["i0,i1"] * 30 + ["i0,i8"] * 25 + ["i2,i4,i6"] * 20 + ["i3", "i5,i7", "i1,i4"] * 15
    return [write("baskets.csv", "\n".join(rows)), "--layout", "basket", "--ontology", taxonomy]
