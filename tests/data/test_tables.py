import numpy as np
import pandas as pd
import pytest

from rulekit.base.errors import InputError, UsageError
from tests.data.samples import delimited, read, records

SALES = (
    "order_id;day;product;quantity;note\n"
    "1;2024-01-31 18:00;a;2;>big\n1;2024-01-31 18:00;b;-1;\n2;2024-02-01;a;1,5;NA\n2;2024-02-01;c;;x\n3;;d;10;x\n"
)


def column(name, values):
    return delimited([[name, "kind"], *([value, ""] for value in values)], ";")


def items(path, **options):
    return [row[0] if row else None for row in records(path, layout="table", **options)]


def test_cells_become_items_and_only_empty_ones_are_missing(write):
    path = write("a.csv", "code,note,size\n007,NA,S\n7,,S\n1.10,None,?\n")
    assert records(path) == [
        ["code=007", "note=NA", "size=S"],
        ["code=7", "size=S"],
        ["code=1.10", "note=None", "size=?"],
    ]
    data = read(path, missing=["?", "NA"], drop="Code")
    assert (data.items, data.columns.names) == (["note=None", "size=S"], ["note", "size"])
    assert data.columns.of_item.tolist() == [0, 1]


def test_columns_name_a_table_without_a_header(write):
    path = write("a.data", "|a remark\n1, a\n2, a\n1, b\n1, a\n")
    assert records(path, columns="n,letter")[0] == ["letter=a", "n=1"]
    with pytest.raises(InputError, match="line 2: This row is data"):
        read(path, layout="table")
    with pytest.raises(InputError, match="names 3 columns, but the rows have 2"):
        read(path, columns="a,b,c")


def test_row_numbers_and_units_are_no_data(write, notes):
    path = write("a.csv", "PassengerId,ticket,weight\n,,(kg)\n1,A,5\n2,A,5\n3,B,6\n")
    assert records(path) == [["ticket=A", "weight=5"], ["ticket=A", "weight=5"], ["ticket=B", "weight=6"]]
    assert any('Left out column "PassengerId"' in note for note in notes)


def test_row_names_as_r_writes_them(write):
    path = write("a.csv", '"a","b","c"\n"1",5,"x","y"\n"2",5,"x","y"\n"3",6,"x","z"\n')
    assert records(path)[0] == ["a=5", "b=x", "c=y"]


@pytest.mark.parametrize("cuts", ["30,50", "30.0, 5e1", [30, 50.0], "30,0;50"])
def test_bins_are_closed_on_the_left_however_the_cuts_are_spelt(write, cuts):
    path = write("a.csv", column("age", ["29,9", "30", "49", "50", "?"]))
    assert items(path, bins={"age": cuts}) == ["age=<30", "age=[30,50)", "age=[30,50)", "age=>=50", "age=?"]


@pytest.mark.parametrize("bins", [2, 4, 5])
def test_quantiles_agree_with_pandas(bins):
    values = np.random.default_rng(bins).normal(size=200)
    data = read(pd.DataFrame({"x": values}), bins=f"x=q{bins}")
    assert data.baskets.codes.tolist() == pd.qcut(values, bins, labels=False).tolist()


def test_a_column_of_mostly_zeros_is_cut_above_zero(write):
    assert set(items(write("a.csv", column("gain", [0] * 300 + list(range(5, 30)))))) == {"gain=<5", "gain=>=5"}


def test_automatic_bins_print_the_option_that_pins_them(write, notes):
    path = write("a.csv", column("net price", [f"{n},5" for n in range(1, 41)]))
    automatic = items(path)
    assert notes[0].endswith("--bins 'net price=11.5,21.5,31.5'")
    assert automatic == items(path, bins="net price=11.5,21.5,31.5")
    assert items(path, bins="net price=none")[0] == "net price=1,5"


@pytest.mark.parametrize("values", [range(20), [f"{n:03}" for n in range(150)]], ids=["few", "codes"])
def test_columns_that_are_not_binned(write, values):
    assert items(write("a.csv", column("x", values))) == [f"x={value}" for value in values]


@pytest.mark.parametrize("values", [["1.234,5", "12"], ["1,234.5", "12"], ["1\u00a0234,5", "−12"], ["1.2345E3", "+12"]])
def test_number_spellings(write, values):
    assert items(write("a.csv", column("x", values)), bins="x=1234,1235") == ["x=[1234,1235)", "x=<1234"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["1", "many"], 'line 3: --bins cannot place "many"'),
        (["1", "007"], "leading zero"),
        (["1.234", "5"], "may have decimals or mark thousands"),
        (["1.5", "2,5"], "mixes decimal points and commas"),
    ],
)
def test_cells_that_cannot_be_binned(write, values, message):
    with pytest.raises(InputError, match=message):
        items(write("a.csv", column("x", values)), bins="x=3")


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("quantity>0", [["a"], ["a"], ["d"]]),
        ("Quantity <= 1.5", [["b"], ["a"]]),
        ("quantity=2.0", [["a"]]),
        ("note=", [["b"]]),
        ("note=>big", [["a"]]),
        (["note!='x'", "note!=NA"], [["a", "b"]]),
        ("day<=2024-01-31", [["a", "b"]]),
        ("day>2024-01", [["a", "c"]]),
    ],
)
def test_where(write, where, expected):
    path = write("a.csv", SALES)
    assert records(path, where=where) == expected
    assert sorted(read(path, where=where).items) == sorted({item for basket in expected for item in basket})


def test_where_knows_what_missing_means(write):
    assert records(write("a.csv", SALES), where="note!=x", missing="x") == [["a"], ["a"]]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"where": "__import__('os')"}, UsageError, "--where takes a column"),
        ({"where": "quantity>0 or True"}, UsageError, "takes a number or a date"),
        ({"where": "quantty>0"}, UsageError, 'Did you mean "quantity"'),
        ({"where": "note>0"}, InputError, 'line 2: --where cannot compare ">big"'),
        ({"where": "product=z"}, InputError, "None of its 5 rows passes"),
        ({"bins": "quantity=5,3"}, UsageError, "rising cut points"),
        ({"bins": "quantity=q1"}, UsageError, "q2 to"),
        ({"bins": "quantity=3", "layout": "long"}, UsageError, "--bins is for the table layout"),
        ({"drop": "nots"}, UsageError, 'Did you mean "note"'),
        ({"separator": "ab"}, UsageError, "one ASCII character"),
    ],
)
def test_wrong_options(write, options, error, message):
    with pytest.raises(error, match=message):
        read(write("a.csv", SALES), **options)


def test_two_columns_of_one_name_are_refused(write):
    with pytest.raises(InputError, match='Two columns are named "a"'):
        read(write("a.csv", "a,a\nx,z\nx,z\n"), layout="table")


def test_domains(write):
    path = write("a.csv", "answer,size\nno,S\n?,S\n")
    declared = write("domains.yaml", "Answer: [no, yes, 010, '?']")
    assert read(path, domains=declared, missing="?").columns.domains == {"answer": ["no", "yes", "010"]}
    with pytest.raises(InputError, match='"size" has the value "S" in the data'):
        read(path, domains={"size": ["M"]})
    with pytest.raises(InputError, match='Did you mean "size"'):
        read(path, domains={"sise": ["S"]})
    with pytest.raises(InputError, match="must have a list"):
        read(path, domains={"size": "S"})
