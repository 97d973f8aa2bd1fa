import csv
import datetime
import gzip
import io
import random

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rulekit.api.reading import find_column, read_grid
from rulekit.base.errors import InputError, UsageError
from tests.data.samples import delimited, read, workbook

ROWS = [["child", "parent"], ["salt, fine", "Spices"], ["007", 'a "b"'], ["two\nlines", "Spices"]]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_dialects(write, separator, quoting, line_end):
    text = delimited(ROWS, separator, quoting=quoting).replace("\n", line_end)
    assert read_grid(write("a.csv", text)).rows() == ROWS


@pytest.mark.parametrize("seed", range(30))
def test_cells_and_lines_are_those_of_the_csv_module(write, small_blocks, seed):
    rng = random.Random(seed)
    cells = ["", "a", " b ", "é", '12" pizza', '"x,y"', ' "p\nq"', '"say ""hi"""', '""', '",\n"', 'a""']
    text = "".join(",".join(rng.choices(cells, k=rng.randint(1, 6))) + "\n" for _ in range(200))
    reader, expected, line = csv.reader(io.StringIO(text), skipinitialspace=True), [], 1
    for row in reader:
        if any(map(str.strip, row)):
            expected.append((line, [cell.strip() for cell in row]))
        line = reader.line_num + 1
    grid = read_grid(write("a.csv", text), separator=",")
    assert list(zip(grid.lines.tolist(), grid.rows(), strict=True)) == expected


def test_header_is_found_below_comments_and_titles(write):
    text = "sep=;\n# made by hand\nOur range, 2024\n\nChild Name;Parent\na,b;c\nd;c\n"
    header, body = read_grid(write("a.csv", text.encode("utf-16"))).split_header()
    assert (header, body.column(0), body.lines.tolist()) == (["Child Name", "Parent"], ["a,b", "d"], [6, 7])
    assert (find_column(header, "id", "child_name"), find_column(header, "id")) == (0, None)


def test_decimal_commas_do_not_pass_for_separators(write):
    assert read_grid(write("a.csv", "Sales, net\nx;y\n1,5;2,5\n3,5;4,5\n")).rows()[-1] == ["3,5", "4,5"]


def test_unclosed_quote_names_its_line(write):
    with pytest.raises(InputError, match="line 2: A quote"):
        read_grid(write("a.csv", 'a,b\nc,"d\ne,f\n'))


def test_workbook_cells_are_as_people_see_them(write):
    rows = [[], ["n", "when", "flag"], [7, datetime.datetime(2024, 3, 1), True], [1.5, None, " 007 "]]
    path = write("a.xlsx", workbook(Notes=[["read me"]], Data=rows))
    grid = read_grid(path)
    assert grid.rows() == [["n", "when", "flag"], ["7", "2024-03-01", "True"], ["1.5", "", "007"]]
    assert grid.place(1) == "row 3"
    assert read_grid(path, sheet="notes").rows() == [["read me"]]
    with pytest.raises(UsageError, match='Did you mean "Data"'):
        read_grid(path, sheet="Dta")


def test_cells_merged_downwards_fill_their_rows():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Till=[[], [None, 1, "a"], [None, None, "b"], [None, 2, "c"]])))
    book["Till"].merge_cells("B2:B3")
    book.save("a.xlsx")
    assert read_grid("a.xlsx").column(0) == ["1", "1", "2"]


def test_sheets_of_one_shape_need_a_choice(write):
    with pytest.raises(InputError, match=r"May, June start alike\. Save the one"):
        read_grid(write("a.xlsx", workbook(May=ROWS, June=ROWS[:2])))
    with pytest.raises(InputError, match="Name one with --sheet"):
        read("a.xlsx")


def test_sheet_with_a_cell_in_its_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "a"
    book.active["XFD1000000"].number_format = "0.0"
    book.save("formatted.xlsx")
    assert read_grid("formatted.xlsx").rows() == [["a"]]
    book.active["XFD1000000"] = "b"
    book.save("stray.xlsx")
    with pytest.raises(InputError, match="stray cell"):
        read_grid("stray.xlsx")


def test_parquet(write, tmp_path):
    pq.write_table(pa.table({"n": [7.0, None], "x": pa.array([0.1, 2], pa.float32()), "l": [["a"], []]}), "a.parquet")
    expected = [["n", "x", "l"], ["7", "0.1", '["a"]'], ["", "2", "[]"]]
    assert read_grid("a.parquet").rows() == expected
    assert read_grid(write("a.parquet.gz", gzip.compress((tmp_path / "a.parquet").read_bytes()))).rows() == expected
