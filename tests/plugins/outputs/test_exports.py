import csv
import io
import json
import math
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import openpyxl
import pyarrow.parquet as pq
import pytest

import rulekit
from rulekit.results import plain_rows
from rulekit.results.export import rows
from rulekit_outputs import excel
from tests.support import CONFIG

COLUMNS = [
    "rank",
    "id",
    "antecedent",
    "consequent",
    "count",
    "support",
    "confidence",
    "lift",
    "distance",
    "du",
    "evidence",
    "solid",
]
SUFFIXES = ["json", "csv", "parquet", "xlsx"]


def refuse(constant):
    raise AssertionError(f"{constant} is not strict JSON")


def from_text(name, cell):
    if cell in ("", None):
        return None
    if name in ("antecedent", "consequent"):
        return json.loads(cell)
    if name in ("id", "verdict", "author", "comment") or not isinstance(cell, str):
        return cell
    return float(cell) if "Infinity" in cell else json.loads(cell)


def sheet_rows(path):
    unescape = openpyxl.utils.escape.unescape
    for sheet in openpyxl.load_workbook(path):
        assert all(cell.data_type != "f" for row in sheet.rows for cell in row)
        header, *cells = ([unescape(v) if isinstance(v, str) else v for v in row] for row in sheet.values)
        yield from (dict(zip(header, row, strict=True)) for row in cells)


def exported(ranking, suffix):
    """The rows as an independent reader of the format sees them."""
    path = f"rules.{suffix}"
    rulekit.write(ranking, path)
    if suffix == "parquet":
        return pq.read_table(path).to_pylist()
    if suffix == "xlsx":
        return [{name: from_text(name, cell) for name, cell in row.items()} for row in sheet_rows(path)]
    with open(path, encoding="utf-8", newline="") as stream:
        if suffix == "csv":
            return [{name: from_text(name, cell) for name, cell in row.items()} for row in csv.DictReader(stream)]
        loaded = json.load(stream, parse_constant=refuse)
    return [{name: float(v) if v in ("Infinity", "-Infinity") else v for name, v in row.items()} for row in loaded]


@pytest.fixture(params=["python", "arrow"])
def engine(request, monkeypatch):
    monkeypatch.setattr(rows, "_BATCH_ROWS", 37)
    monkeypatch.setattr(rows, "_FEW_ROWS", 10_000 if request.param == "python" else -1)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_holds_the_counts_of_the_baskets(food, baskets, suffix, engine):
    found = exported(food, suffix)
    assert [row["rank"] for row in found] == list(range(1, len(food) + 1))
    assert list(found[0]) == [*COLUMNS, "conviction"]
    for row in found:
        both = sum({*row["antecedent"], *row["consequent"]} <= set(basket) for basket in baskets)
        assert (row["count"], row["support"]) == (both, both / len(baskets))
        assert (type(row["count"]), type(row["solid"]), len(row["id"])) == (int, bool, 16)
    assert [row["evidence"] for row in found] == food.column("evidence").tolist()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_any_float_comes_back_exactly(food, suffix, engine):
    values = np.random.default_rng(1).integers(0, 2**64, len(food), np.uint64).view(np.float64)
    special = [np.inf, -np.inf, np.nan, 0.0, 6.0, 1e9, 1e10 - 1, 1e10, 1e15, 1e16, 1e21, 5e-324, 1e-5, 0.1 + 0.2]
    values[: len(special)] = special
    ranking = replace(food, scores={**food.scores, "conviction": values})
    found = [row["conviction"] for row in exported(ranking, suffix)]
    assert found == [None if math.isnan(value) else value for value in ranking.column("conviction").tolist()]
    assert {type(value) for value in found} == {float, type(None)}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_awkward_items_and_reviews_stay_text(awkward, awkward_items, suffix, engine):
    found = exported(awkward, suffix)
    assert sorted(row["antecedent"][0] for row in found) == sorted(awkward_items)
    comment = '=cmd|"<img src=x>" </script>\nsecond line'
    assert (found[0]["verdict"], found[0]["comment"]) == ("known", "'" + comment if suffix == "csv" else comment)
    assert [found[1][name] for name in ("verdict", "author", "comment", "du", "distance")] == [None] * 5


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_exports_are_read_back_as_the_same_rules(food, awkward, suffix):
    kept = ["id", "antecedent", "consequent", "count", "support", "confidence", "lift", "evidence", "solid"]
    for ranking in (food, awkward):
        rulekit.write(ranking, f"rules.{suffix}")
        before, after = (
            r.to_pandas()[kept].sort_values("id") for r in (ranking, rulekit.rank(rules=f"rules.{suffix}"))
        )
        assert after.to_dict("records") == before.to_dict("records")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_rules_still_give_a_header(food, suffix, engine):
    assert exported(food.head(0), suffix) == []
    headers = {
        "csv": lambda: next(csv.reader(io.StringIO(open_text("rules.csv")))),
        "parquet": lambda: pq.read_schema("rules.parquet").names,
        "xlsx": lambda: list(next(openpyxl.load_workbook("rules.xlsx").active.values)),
    }
    assert suffix == "json" or headers[suffix]() == [*COLUMNS, "conviction"]


def open_text(path):
    with open(path, encoding="utf-8") as stream:
        return stream.read()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_rules_without_counts_and_an_empty_side(write, suffix, engine):
    found = exported(rulekit.rank(rules=write("given.txt", "{} => {b}\na -> b\n")), suffix)
    assert [(row["antecedent"], row["count"], row["solid"]) for row in found] == [([], None, None), (["a"], None, None)]


def test_rules_beyond_a_sheet_go_on_in_the_next(food, monkeypatch):
    monkeypatch.setattr(excel, "SHEET_ROWS", 50)
    monkeypatch.setattr("rulekit_sources.imports.grids.SHEET_ROWS", 51)
    assert [row["rank"] for row in exported(food.head(120), "xlsx")] == list(range(1, 121))
    assert openpyxl.load_workbook("rules.xlsx").sheetnames == ["rules", "rules 2", "rules 3"]
    assert len(rulekit.rank(rules="rules.xlsx")) == 120


def test_a_side_too_long_for_excel_is_refused_and_not_cut(tmp_path):
    ranking = rulekit.rank([["a" * 40_000, "b"]] * 2, min_support=1)
    with pytest.raises(rulekit.RulekitError, match="32,767 characters"):
        rulekit.write(ranking, "rules.xlsx")
    assert not list(tmp_path.iterdir())


def test_the_frame_has_the_columns_of_the_json(awkward):
    frame, found = awkward.to_pandas(), exported(awkward, "json")
    assert list(frame) == list(found[0])
    for name in ("rank", "id", "antecedent", "count", "conviction"):
        assert [None if value != value else value for value in frame[name]] == [row[name] for row in found]
    assert frame["verdict"].isna().tolist() == [False] + [True] * (len(frame) - 1)


def test_showing_the_best_rules_imports_nothing_heavy(baskets):
    rulekit.rank(baskets, ontology=CONFIG / "food.yaml", min_support=8, db="rulekit.db")
    script = (
        "import sys; from rulekit.cli.app import run\n"
        "assert not any(run(['show', 'latest', '--format', name]) for name in ('table', 'csv', 'json'))\n"
        "assert not {'pandas', 'pyarrow', 'numba', 'jinja2'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


PLAIN = [{"name": "=SUM(A1)", "n": np.int64(3), "x": math.inf, "at": datetime(2020, 1, 2, tzinfo=UTC), "sides": ["a"]}]


def written(writer, rows):
    stream = io.StringIO()
    writer(list(PLAIN[0]), rows, stream)
    return stream.getvalue()


def test_plain_rows_as_json_and_csv():
    rows = [*PLAIN, {"x": math.nan}]
    assert json.loads(written(plain_rows.write_json, rows), parse_constant=refuse) == [
        {"name": "=SUM(A1)", "n": 3, "x": "Infinity", "at": "2020-01-02T00:00:00+00:00", "sides": ["a"]},
        dict.fromkeys(PLAIN[0]),
    ]
    assert written(plain_rows.write_csv, rows).splitlines()[1:] == [
        '\'=SUM(A1),3,Infinity,2020-01-02T00:00:00+00:00,"[""a""]"',
        ",,,,",
    ]


@pytest.mark.parametrize("width", [30, 60, 100])
def test_plain_rows_fit_the_terminal_and_lose_no_word(monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    text = written(plain_rows.write_table, [{**PLAIN[0], "name": "word " * 30 + "\x1b[2J"}])
    assert max(map(len, text.splitlines())) <= width
    assert text.count("word") == 30
    assert "\\x1b[2J" in text
