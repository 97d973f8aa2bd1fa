"""A synthetic shop: a month of baskets from a seeded generator, with obvious pairs and a few planted surprises.

Shoppers visit departments independently, so the surprises are the only real links between two departments.
"""

import csv
from itertools import groupby
from pathlib import Path

import numpy as np

from rulekit.base.errors import InputError
from rulekit.model.arrays import Mask, Ragged
from rulekit.model.dataset import Dataset

TAXONOMY = Path(__file__).with_name("taxonomy.csv")
"""Within an aisle, the best sellers come first."""

SHOPPERS = 10_000
Pairs = dict[tuple[str, str], float]
"""Two items, and the share of shoppers who come for both."""

_VISITS = {
    "Fresh food": 0.85,
    "Pantry": 0.6,
    "Frozen": 0.3,
    "Drinks": 0.45,
    "Household": 0.35,
    "Health and beauty": 0.22,
    "Baby": 0.16,
    "Pets": 0.2,
}
_STOPS_AT_AISLE = 0.5
_TAKES_BEST_SELLER = 0.5

OBVIOUS: Pairs = {
    ("shampoo", "conditioner"): 0.022,
    ("razors", "shaving foam"): 0.016,
    ("gin", "tonic water"): 0.018,
    ("flour", "yeast"): 0.02,
    ("charcoal", "firelighters"): 0.012,
    ("spaghetti", "pasta sauce"): 0.045,
    ("tortilla chips", "salsa"): 0.025,
    ("ground coffee", "coffee filters"): 0.02,
    ("bacon", "eggs"): 0.04,
    ("sliced bread", "butter"): 0.05,
}
_LASTING: Pairs = {
    ("nappies", "lager"): 0.024,
    ("red wine", "stain remover"): 0.015,
    ("dog treats", "peanut butter"): 0.011,
    ("white vinegar", "rubber gloves"): 0.009,
}
SURPRISES: tuple[Pairs, Pairs] = (
    {**_LASTING, ("ice cream", "tissues"): 0.014},
    {**_LASTING, ("cold remedy", "lemons"): 0.02},
)
"""In the first month and in the next."""


def shelves() -> list[dict[str, str]]:
    """The `department`, `aisle` and `item` of everything on sale."""
    with TAXONOMY.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def baskets(month: int = 0) -> Dataset:
    """The baskets of month 0 or 1."""
    generator = np.random.default_rng(month)

    def some(share: float) -> Mask:
        return generator.random(SHOPPERS) < share

    bought: dict[str, Mask] = {}
    for department, in_department in groupby(shelves(), lambda row: row["department"]):
        visitors = some(_VISITS[department])
        for _, in_aisle in groupby(in_department, lambda row: row["aisle"]):
            browsers = visitors & some(_STOPS_AT_AISLE)
            for place, row in enumerate(in_aisle, 1):
                bought[row["item"]] = browsers & some(_TAKES_BEST_SELLER / place)
    for pair, share in {**OBVIOUS, **SURPRISES[month]}.items():
        buyers = some(share)
        for item in pair:
            bought[item] |= buyers

    table = np.column_stack(list(bought.values()))
    table = table[table.any(axis=1)]
    rows, codes = np.nonzero(table)
    return Dataset(list(bought), Ragged.grouped(rows, codes, len(table)))


def write_files(folder: Path) -> list[Path]:
    """Write both months' baskets and the taxonomy. A file that holds something else is never replaced."""
    contents = {
        folder / "baskets.csv": _as_csv(baskets(0)),
        folder / "baskets-next-month.csv": _as_csv(baskets(1)),
        folder / "taxonomy.csv": TAXONOMY.read_bytes(),
    }
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(path, "this file exists and is not the demo's. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        path.write_bytes(content)
    return list(contents)


def _as_csv(data: Dataset) -> bytes:
    return "".join(",".join(basket) + "\n" for basket in data.baskets.to_lists(data.items)).encode()
