"""What a column's name says about its role."""

import re
from collections.abc import Sequence

from rulekit.data.grid import name_key

_ID = "(id|ids|no|nr|num|number|nummer|key|code|ref|uuid|#)"

# Each list is in order of preference.
BASKET_NAMES = (
    rf"(sales|purchase)?(basket|order|transaction|trans|txn|tx|invoice|receipt|ticket|bill|cart|sale|purchase|bon"
    rf"|beleg|bestell(ung)?|rechnungs?|commande|panier|pedido){_ID}?|tid",
    rf"(session|visit|encounter|admission|case|document|doc|playlist|recipe){_ID}?",
    rf"(customer|cust|client|member|user|patient|person|household|kunden?|subject|sample|gene){_ID}?"
    rf"|(database|disease|dbobject)id|id",
)
_ITEM = "(item|product|prod|article|artikel|produkt|produit|producto)"
ITEM_NAMES = (
    rf"{_ITEM}s?(name|description|desc|title|label)?",
    rf"{_ITEM}{_ID}|sku{_ID}?|stockcode|upc|ean|gtin|barcode|(hpo|go|term|concept|phenotype)(id)?",
    rf"description|(tag|keyword|page|movie|track|song|artist|ingredient|diagnosis|drug|symptom)({_ID}|name)?",
)
_AMOUNT_OR_TIME = r".*(quantity|qty|menge|price|preis|amount|total|count|date|datum|time|timestamp)"
_LIST = rf"{_ITEM}s|itemset|itemlist|baskets?|transactions?|tags|keywords|genres|ingredients"
_ID_WORD = re.compile(r"(?i:(.*[\s_.-])?(id|uuid|guid)|tid|index|row|no\.?|nr\.?|#|unnamed: 0|column 1)|.*[a-z]I[dD]")
_NUMBERED = re.compile(r"(\D*?)[\s_.]*(\d+)")


def best_named(names: Sequence[str], candidates: Sequence[int], patterns: Sequence[str]) -> list[int]:
    """Those of the candidate columns whose names fit the first of the patterns that any fits."""
    keys = [name_key(names[at]) for at in candidates]
    for pattern in map(re.compile, patterns):
        if found := [at for at, key in zip(candidates, keys, strict=True) if pattern.fullmatch(key)]:
            return found
    return []


def names_an_id(name: str) -> bool:
    return bool(_ID_WORD.fullmatch(name) or re.fullmatch("|".join(BASKET_NAMES), name_key(name)))


def names_an_item(name: str) -> bool:
    return bool(re.fullmatch(ITEM_NAMES[0], name_key(name)))


def names_a_list(name: str) -> bool:
    return bool(re.fullmatch(_LIST, name_key(name)))


def names_an_amount_or_time(name: str) -> bool:
    return bool(re.fullmatch(_AMOUNT_OR_TIME, name_key(name)))


def numbered(names: Sequence[str]) -> tuple[int, str] | None:
    """Where names such as `Item 1`, `Item 2`, … start, and their stem, if they run on to the last column."""
    found = [_NUMBERED.fullmatch(name) for name in names]
    for start in range(min(len(names) - 1, 4)):
        run = found[start:]
        if (head := run[0]) and head[2] in ("0", "1"):
            expected = [(head[1], str(int(head[2]) + step)) for step in range(len(run))]
            if [match and match.groups() for match in run] == expected:
                return start, head[1]
    return None
