"""Data that is already in Python."""

import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

from rulekit.base.errors import InputError, UsageError
from rulekit.data import lists, typed
from tests.data.samples import BASKETS, EXPECTED, LONG, PRODUCTS, onehot, read, records

FLAGS = pd.DataFrame(onehot(True, False)[1:], columns=PRODUCTS)
TILL = pd.DataFrame(LONG[1:], columns=LONG[0])
FORMS = {
    "lists": lambda: BASKETS,
    "sets": lambda: list(map(frozenset, BASKETS)),
    "generators": lambda: (iter(basket) for basket in BASKETS),
    "arrays": lambda: list(map(np.array, BASKETS)),
    "series": lambda: pd.Series(BASKETS),
    "column of lists": lambda: pd.DataFrame({"shop": "x", "bought": BASKETS}),
    "padded": lambda: pd.DataFrame([basket + [None] * (5 - len(basket)) for basket in BASKETS]),
    "long": lambda: TILL,
    "categories": lambda: TILL.astype("category"),
    "objects": lambda: TILL.astype(object),
    "two frames": lambda: [TILL[:50], TILL[50:]],
    "arrow": lambda: pa.table(TILL),
    "booleans": lambda: FLAGS,
    "floats with gaps": lambda: FLAGS.astype(float).replace(0, np.nan),
    "nullable": lambda: FLAGS.astype("boolean"),
    "with ids": lambda: FLAGS.astype(int).rename_axis("id").reset_index(),
    "sparse": lambda: FLAGS.astype(pd.SparseDtype(bool, False)),
    "sparse, filled with ones": lambda: FLAGS.astype(int).astype(pd.SparseDtype(int, 1)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_baskets(monkeypatch, form):
    monkeypatch.setattr(lists, "_PIECE_BASKETS", 25)
    monkeypatch.setattr(typed, "_PIECE_ROWS", 25)
    assert records(FORMS[form]()) == EXPECTED


@pytest.mark.parametrize("form", ["column of lists", "long", "categories", "booleans", "floats with gaps", "with ids"])
def test_parquet_is_read_as_its_frame_is(form):
    FORMS[form]().rename(index=str).to_parquet("a.parquet")
    assert records("a.parquet") == EXPECTED


def test_items_are_trimmed_text_and_empty_baskets_count():
    assert records([[" a", "a ", "b"], [], ["", "a\x1fb"]]) == [["a", "b"], [], ["a\x1fb"]]
    assert records([[1, 2, 2], [np.int64(2)]]) == [["1", "2"], ["2"]]
    assert records([[7, "7", "007", 7.0, 1.5, None, np.nan], None, [2**70]]) == [["007", "1.5", "7"], [], [str(2**70)]]


def test_the_digest_does_not_depend_on_the_order_within_sets():
    assert list({0, 8}) != list({8, 0})
    assert read([{0, 8}]).digest == read([{8, 0}]).digest


def test_typed_cells_are_spelt_as_people_write_them():
    frame = pd.DataFrame(
        {
            "n": [7.0, np.nan],
            "day": pd.to_datetime(["2024-03-01", None]),
            "band": pd.cut([1, 9], [0, 5]),
            "month": pd.PeriodIndex(["2024-03", None], freq="M"),
            "big": [1e15, None],
        }
    )
    expected = ["band=(0, 5]", "big=1000000000000000", "day=2024-03-01", "month=2024-03", "n=7"]
    assert records(frame, layout="table") == [expected, []]


def test_sparse_frames_are_not_made_dense():
    matrix = sparse.random(50_000, 300, density=0.001, format="csr", random_state=0).astype(bool).astype(np.uint8)
    frame = pd.DataFrame.sparse.from_spmatrix(matrix)
    read(frame[:9])  # compiles and imports
    tracemalloc.start()
    datasets = read(frame), read(matrix)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000 * 300 / 4
    for data in datasets:
        assert data.baskets.offsets.tolist() == matrix.indptr.tolist()
        assert data.baskets.codes.tolist() == matrix.indices.tolist()


def test_where_and_an_index_of_ids():
    assert records(TILL.set_index("Order ID"), basket_column="Order ID", where="Order ID<1002") == EXPECTED[:2]
    assert records(FLAGS.assign(year=range(60)), where="year>=58", drop="year") == EXPECTED[58:]


def test_pairs_and_rows():
    assert records([(1, "a"), (2, "b"), (1, "c")], layout="long") == [["a", "c"], ["b"]]
    assert records([("S", 1), ("M", 1)], columns="size,n") == [["n=1", "size=S"], ["n=1", "size=M"]]


def test_a_data_set_passes_through():
    data = read(BASKETS)
    assert read(data) is data
    assert records([data, read([["new"]])]) == [*EXPECTED, ["new"]]
    with pytest.raises(UsageError, match="--where cannot change"):
        read(data, where="a=b")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([["a"], "bc"], "row 2: A basket must be a list"),
        ([[["a"]]], "texts or numbers"),
        ([["a", ["b"]]], "texts or numbers"),
        (pd.DataFrame({"a": []}), "empty"),
        ({"a": [1]}, "not dict"),
        ([], "Give data"),
    ],
)
def test_wrong_data(data, message):
    with pytest.raises((InputError, UsageError), match=message):
        read(data)
