"""A small shop in every layout, and short ways to read it."""

import csv
import io
import random

import openpyxl

from rulekit.base.spec import DataOptions
from rulekit.data.reader import read_dataset

PRODUCTS = ["whole milk", "bread", "salt, fine", "007", "7", "1.10", "1.1", "NA", "crème", '12" pizza']
_random = random.Random(1)
BASKETS = [_random.sample(PRODUCTS, _random.randint(1, 5)) for _ in range(60)]
EXPECTED = [sorted(basket) for basket in BASKETS]
LONG = [["Order ID", "date", "Product", "quantity"]] + [
    [1000 + number, "2024-03-01", item, 1] for number, basket in enumerate(BASKETS) for item in basket
]


def onehot(yes="1", no="0"):
    return [PRODUCTS] + [[yes if item in basket else no for item in PRODUCTS] for basket in BASKETS]


def delimited(rows, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def read(data=None, **options):
    return read_dataset(DataOptions.of({"data": data, **options}))


def records(data=None, **options):
    """Each record's items, sorted."""
    dataset = read(data, **options)
    assert len(set(dataset.items)) == len(dataset.items)
    return [sorted(row) for row in dataset.baskets.to_lists(dataset.items)]
