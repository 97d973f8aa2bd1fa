import gzip
import random
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from rulekit.base.errors import InputError, RulekitError, UsageError
from rulekit.base.spec import DataOptions
from rulekit.data import texts
from rulekit.data.reader import basket_ids, read_dataset, read_settled
from tests.data.samples import BASKETS, EXPECTED, LONG, PRODUCTS, delimited, onehot, read, records, workbook

PADDED = [basket + [""] * (5 - len(basket)) for basket in BASKETS]
SHOP = {
    "baskets": ("basket", BASKETS),
    "padded": ("basket", PADDED),
    "numbered columns": (
        "basket",
        [["id", *(f"Item {n}" for n in range(1, 6))], *([f"T{n}", *row] for n, row in enumerate(PADDED))],
    ),
    "id and items": ("basket", [["TID", "items"], *([f"T{n}", *row] for n, row in enumerate(BASKETS))]),
    "list in a cell": ("basket", [["id", "items"], *([f"T{n}", ";".join(row)] for n, row in enumerate(BASKETS))]),
    "python lists": ("basket", [["id", "items"], *([f"T{n}", repr(row)] for n, row in enumerate(BASKETS))]),
    "titled baskets": ("basket", [["Sales in March"], [], *BASKETS]),
    "long": ("long", LONG),
    "long with title and total": ("long", [["Till 4"], [], *LONG, ["Total", "", "", 99]]),
    "long joined end to end": ("long", [*LONG[:9], LONG[0], *LONG[9:]]),
    "zeros and ones": ("onehot", onehot()),
    "true and false": ("onehot", onehot("True", "False")),
    "yes and no": ("onehot", onehot("yes", "No")),
    "crosses": ("onehot", onehot("x", "")),
    "onehot with ids": ("onehot", [[f"r{n}" if n else "name", *row] for n, row in enumerate(onehot())]),
    "onehot with an index": ("onehot", [[n or "", *row] for n, row in enumerate(onehot())]),
}


@pytest.mark.parametrize("form", ["commas", "semicolons", "gzip", "excel"])
@pytest.mark.parametrize("name", SHOP)
def test_every_layout_is_recognised_and_gives_the_same_baskets(write, notes, name, form):
    layout, rows = SHOP[name]
    path = {
        "commas": lambda: write("a.csv", delimited(rows)),
        "semicolons": lambda: write("a.csv", delimited(rows, ";", lineterminator="\r\n").encode("cp1252")),
        "gzip": lambda: write("a.tsv.gz", gzip.compress(delimited(rows, "\t").encode())),
        "excel": lambda: write("a.xlsx", workbook(Sheet=rows)),
    }[form]()
    assert records(path) == EXPECTED
    assert f"--layout {layout}" in notes[-1]
    assert records(path, layout=layout) == EXPECTED


@pytest.mark.parametrize("name", ["baskets", "long", "zeros and ones"])
def test_pieces_make_no_difference(write, small_blocks, monkeypatch, name):
    monkeypatch.setattr(texts, "_MANY", 10)
    assert sorted(records(write("a.csv", delimited(SHOP[name][1])))) == sorted(EXPECTED)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I1,I2/I3,I4/I3,I5", "I1,I2/I3,I4/I3,I5"),
        ("items/a,b/a,c", "a,b/a,c"),
        ("item/milk/tea", "milk/tea"),
        ("basket/basket,hat/hat", "basket/basket,hat/hat"),
        ("T100,I1,I2/T200,I2/T300,I1,I3,I4", "I1,I2/I2/I1,I3,I4"),
        ("1,milk,tea/2,milk/3,jam,milk,tea", "milk,tea/milk/jam,milk,tea"),
        ("1,2,3/2,3/3,4,5", "1,2,3/2,3/3,4,5"),
        ("```csv/a,b/a/```", "a,b/a"),
        ("support,confidence/1,2/3,2", "confidence=2,support=1/confidence=2,support=3"),
        ("A,B/x,y/x,x/y,y", "A=x,B=y/A=x,B=x/A=y,B=y"),
        ("colour,size/red,S/red,S/blue,L/blue,L", "colour=red,size=S/" * 2 + "colour=blue,size=L/" * 2),
        ("sky,play/sun,no/rain,yes", "play=no,sky=sun/play=yes,sky=rain"),
        ("a,b,c/1,1/0,1,1/1,0,0", "a,b/b,c/a"),
        ("Store:,Main St/Date:,2024-03-01//order,product/1,a/1,b/2,a", "a,b/a"),
        ("Sales, March/order,product/1,a/1,b/2,a", "a,b/a"),
        ("order,product,price/1,a,1.20/1,b,2/2,a,1.20/Total,3 items,€4.40/Printed on Monday", "a,b/a"),
        ("order,product,price/1,a,1/1,b,2/Total,,3/2,a,1/Total,,1/Grand total,,4", "a,b/a"),
        ("order,product/1,Total/1,a/2,a/2,Sum", "Total,a/Sum,a"),
    ],
)
def test_small_files_as_people_type_them(write, text, expected):
    baskets = [line.split(",") for line in expected.strip("/").split("/")]
    assert records(write("a.csv", text.replace("/", "\n"))) == baskets


def test_repeats_count_once_and_empty_cells_are_no_items(write):
    assert records(write("a.csv", "a,b,b\na,b,,\n\nNA, a\n")) == [["a", "b"], ["a", "b"], ["NA", "a"]]


@pytest.mark.parametrize("name", ["a.dat", "a.txt", "a.csv"])
def test_numbers_between_blanks(write, name):
    assert records(write(name, "0 1 2 \n1  3 4 \n0 3 5")) == [["0", "1", "2"], ["1", "3", "4"], ["0", "3", "5"]]


def test_words_of_a_csv_file_are_not_split_unless_asked(write):
    path = write("a.csv", "red wine\nred tea\n")
    assert records(path) == [["red wine"], ["red tea"]]
    assert records(path, separator="space") == [["red", "wine"], ["red", "tea"]]


def test_items_may_hold_arrows_if_the_layout_is_given(write):
    assert records(write("a.csv", "a -> b,c\na -> b\n"), layout="basket") == [["a -> b", "c"], ["a -> b"]]


def test_hashtags_are_items_and_comments_are_not(write):
    assert records(write("a.csv", "# tags\n#a,#b\n#b\n")) == [["#a", "#b"], ["#b"]]


def test_annotation_file(write):
    text = (
        '#description: "annotations, all"\n#version: 1\ndatabase_id\tdisease_name\tqualifier\thpo_id\taspect\n'
        "D:1\tOne\t\tH:1\tP\nD:2\tTwo\tNOT\tH:1\tP\nD:1\tOne\t\tH:2\tP\nD:2\tTwo\t\tH:3\tP\nD:3\tThree\t\tH:4\tI\n"
    )
    assert records(write("a.hpoa", text), where=["aspect=P", "qualifier="]) == [["H:1", "H:2"], ["H:3"]]


def test_long_rows_without_id_or_item(write, notes):
    path = write("a.csv", "who,what\n007,a\n7,b\n,c\n8,\n007,?\n")
    assert records(path, basket_column="WHO", item_column="what", missing="?") == [["a"], ["b"], []]
    assert 'Left out 1 row with nothing in column "who".' in notes


def test_ids_on_the_first_row_of_a_basket_only_are_refused(write):
    with pytest.raises(InputError, match="must give the basket on every row"):
        read(write("a.csv", "order,product\n1,a\n,b\n2,a\n,c\n"))


def test_commas_in_product_names_do_not_make_lists(write):
    path = write("a.csv", "order;name\n1;bolt, M4\n1;nut, M4\n2;nut, M4\n")
    assert records(path, item_column="name") == [["bolt, M4", "nut, M4"], ["nut, M4"]]


@pytest.mark.parametrize(
    ("header", "chosen"),
    [
        ("InvoiceNo,StockCode,Description,CustomerID", ("InvoiceNo", "StockCode")),
        ("Member_number,Date,itemDescription,x", ("Member_number", "itemDescription")),
        ("user_id,order_id,product_id,product_name", ("order_id", "product_name")),
        ("Bon-Nr,Datum,Artikel,Menge", ("Bon-Nr", "Artikel")),
    ],
)
def test_columns_of_till_exports_are_found(write, header, chosen):
    _, settings = read_settled(DataOptions.of({"data": write("a.csv", f"{header}\n5,6,a,7\n5,6,b,7\n8,9,a,7\n")}))
    assert (settings["basket_column"], settings["item_column"]) == chosen


def test_pairs_without_a_header(write):
    path = write("a.csv", delimited([row[0], row[2]] for row in LONG[1:]))
    with pytest.raises(UsageError, match=r"--layout long.*--layout basket"):
        read(path)
    assert records(path, layout="long") == EXPECTED


def test_onehot_has_a_column_for_each_item(write):
    data = read(write("a.csv", "a,b,c\n1,0,0\n0,0,0\n1,1,0\n"))
    assert (data.items, data.columns.names, data.columns.of_item.tolist()) == (["a", "b", "c"],) * 2 + ([0, 1, 2],)
    assert data.baskets.sizes.tolist() == [1, 0, 2]


def test_onehot_takes_quantities_but_not_words(write):
    assert records(write("a.csv", "a,b\n3,0\n0,0.5\n"), layout="onehot") == [["a"], ["b"]]
    with pytest.raises(InputError, match='line 3: "maybe" in column "b" is neither yes nor no'):
        read(write("a.csv", "a,b\n1,0\n0,maybe\n"), layout="onehot")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("39,clerk,x\n50,cook,y\n38,clerk,x\n53,cook,x\n", "without a header .*--columns"),
        ("visit,ward,drink\n1,a,x\n1,b,y\n2,a,x\n2,a,y\n", "--basket-column visit.*--layout table"),
        ("order,invoice,product\n1,5,a\n1,5,b\n2,6,a\n", "Give --basket-column with one of: order, invoice"),
        ("milk,bread\nbeer,chips\nbeer,chips\nbeer,chips\n", "--layout table.*--layout basket"),
        ("a,b\nx,y\nx,y\nx,y\n", "--layout table.*--layout basket"),
        ("007,1.10,NA\n1.1,milk,\n1.1,,\n", "--layout table.*--layout basket"),
        ("b,e,d\na,d,c\na,d,c\n", "--layout table.*--layout basket"),
        ("c,z\na,c\na,c\nc,z\nx,y\nx,z\nx,y\n", "--layout table.*--layout basket"),
        ("apple,tea\nham,beer\noil,oil\nkiwi,fish\n", "--layout table.*--layout basket"),
        ("name,item\nann,a\nann,b\nbob,a\n", "--basket-column name.*--layout table"),
        ("who,what\nann,tea\nbob,tea\nann,jam\ncy,jam\nbob,ham\n", "--basket-column who.*--layout table"),
        ("T1,e\nT2,b\nT3,d\nT3,a\n", "--layout long.*--layout basket"),
        ("home,away\na,b\nb,c\nc,a\n", "--layout table.*--layout basket"),
        ("a,b,c\n0,2,0\n0,0,1\n3,0,0\n", "--layout onehot.*--layout table"),
    ],
)
def test_two_plausible_readings_get_a_message(write, text, message):
    with pytest.raises(UsageError, match=message):
        read(write("a.csv", text))


@pytest.mark.parametrize("seed", range(40))
def test_random_baskets_are_not_taken_for_a_table(write, seed):
    rng = random.Random(seed)
    vocabulary = rng.choice([PRODUCTS[:3] + list("abc"), [f"sku{n}" for n in range(5000)], list(map(str, range(50)))])
    baskets = [rng.sample(vocabulary, rng.randint(rng.choice([1, 4]), 4)) for _ in range(30)]
    rows = [basket + [""] * (4 - len(basket)) * (seed % 2) for basket in baskets]
    assert records(write("a.csv", delimited(rows))) == list(map(sorted, baskets))


def test_files_and_folders_are_one_data_set(write):
    write("parts/1.csv", delimited(LONG[:50]))
    write(
        "parts/2.tsv", delimited([[name.upper() for name in LONG[0][::-1]], *(row[::-1] for row in LONG[50:99])], "\t")
    )
    pd.DataFrame(LONG[99:], columns=LONG[0]).to_parquet("parts/3.parquet")
    write("parts/_SUCCESS", "")
    assert records("parts") == records(["parts/1.csv", "parts/2.tsv", "parts/3.parquet"]) == EXPECTED
    assert basket_ids(DataOptions.of({"data": "parts"})) == [str(1000 + n) for n in range(len(BASKETS))]


def test_files_of_another_shape_are_refused(write):
    paths = [write("a.csv", "size,colour\nS,red\nM,red\n"), write("b.csv", "size,taste\nS,hot\nS,hot\n")]
    with pytest.raises(InputError, match=r'b\.csv: Its columns are not those of .*"colour"'):
        read(paths)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("a;b\nb\na\n", "salt, fine\n", [["salt, fine"]]),
        (delimited(LONG), "Order ID,date,Product,quantity\n1,,a,1\n", [["a"]]),
        ("age,size\n" + "".join(f"{n},S\n" for n in range(40)), "age,size\n12,S\n", [["age=[10,20)", "size=S"]]),
        ("n,size\n1,S\n1,S\n", "n,size\n" + "".join(f"{n},\n" for n in range(30)), [[f"n={n}"] for n in range(30)]),
        ("id,a,b\n1,0,1\n2,1,1\n", "id,a,b\n1,1,0\n", [["a"]]),
    ],
    ids=["separator", "long", "bins", "no bins", "id column"],
)
def test_settled_options_read_another_part_alike(write, first, second, expected):
    options = DataOptions.of({"data": write("1.csv", first)})
    part = read_dataset(replace(options, **read_settled(options)[1], data=(write("2.csv", second),)))
    assert part.baskets.to_lists(part.items) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "It is empty"),
        ("a.csv", "order_id,product\n", "no rows of data"),
        ("a.csv", "order_id,product\n1,a\n1,salt, fine\n" + "2,b\n" * 20, "line 3: This row has 3 cells"),
        ("a.csv", delimited(LONG) + "1060,2024", "Is the file cut short"),
        ("a.csv", '<?xml version="1.0"?>\n<a/>', "is not data"),
        ("a.csv", "{a,b}\n{a,c}\n", "line 1: The braces"),
        ("a.txt", "a, b -> c\nb -> d\n", "line 1: These are rules, not data"),
        ("a.csv", "antecedents,consequents,support,confidence\na,b,0.1,0.5\n", "Rules go with --rules"),
        ("a.json", "[1]", "is not data"),
        ("a.xlsx", "a,b", "not that of a .xlsx file"),
        ("a.xlsx", workbook(Sheet=LONG)[:900], "damaged or cut short"),
        ("a.parquet", b"PAR1\0\0\0", "damaged or cut short"),
        ("a.csv.gz", gzip.compress(b"a,b\n" * (1 << 22)) * 100, "times its size"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_bad_files_get_one_message(write, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(write(name, content))


@pytest.mark.parametrize("name", SHOP)
def test_damaged_files_give_data_or_a_message(write, name):
    rng, content = random.Random(name), delimited(SHOP[name][1][:8]).encode()
    for _ in range(25):
        damaged = bytearray(content[: rng.randrange(len(content) + 40)])
        for _ in range(rng.randrange(4)):
            damaged.insert(rng.randint(0, len(damaged)), rng.choice(b'",;\n\t #1\xe9'))
        try:
            data = read(write("a.csv", bytes(damaged)), layout=rng.choice([None, "basket", "long", "table", "onehot"]))
        except RulekitError as error:
            assert "a.csv" in str(error)
        else:
            assert len(data) > 0 and data.baskets.codes.max(initial=-1) < len(data.items)


def test_files_load_without_pandas(write):
    paths = [str(write(f"{name}.csv", delimited(SHOP[name][1]))) for name in ("baskets", "long", "zeros and ones")]
    paths.append(str(write("table.csv", "age,size\n" + "".join(f"{n},S\n" for n in range(40)))))
    code = f"import rulekit, sys; [rulekit.read_data(path) for path in {paths}]; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("baskets/groceries.csv", (9835, 169)),
        ("baskets/retail.dat.gz", (88162, 16470)),
        ("baskets/chess.dat.gz", (3196, 75)),
        ("baskets/T10I4D100K.dat.gz", (100000, 870)),
        ("tables/mushroom.csv", (8124, 119)),
    ],
)
def test_public_data_needs_no_options(shared, name, size):
    data = read(shared / name)
    assert (len(data), len(data.items)) == size


def test_census_files(shared):
    columns = "age,workclass,fnlwgt,education,years,status,occupation,relation,race,sex,gain,loss,hours,country,income"
    paths = [shared / "tables/adult.data", shared / "tables/adult.test"]
    data = read(paths, columns=columns, missing="?", bins="age=30,50")
    ages = pd.concat(pd.read_csv(path, header=None, comment="|")[0] for path in paths)
    assert len(data) == 48842
    assert data.item_counts[data.items.index("age=[30,50)")] == ages.between(30, 49).sum()
    assert "workclass=?" not in data.items
