"""Seeded rules with true counts, and the files that other tools would write of them."""

import csv
import io
import json
import random
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import numpy as np
import pandas as pd

from rulekit.api import ratio

PLAIN = ["milk", "whole milk", "007", "7", "1.10", "NA", "crème", "rolls/buns", "liquor (appetizer)", "[organic] tea"]
TABLE = ["age=[17,31)", "age2=(45,90]", "income=>50K", "pay=<=50K", "sex=Male", "frozen foods=t", "bread and cake=t"]
ODD = ["salt, fine", "baker's yeast", '12" pizza', "a\\b", "<b>x</b>", "=1+1", "{x}", "a -> b", "🍦", "both ' and \""]
NUMBERS = [str(number) for number in range(1, 12)]


class Rule(NamedTuple):
    x: tuple
    y: tuple
    n: int
    n_x: int
    n_y: int
    n_xy: int

    @property
    def figures(self):
        """Support, confidence, coverage and lift."""
        return self.n_xy / self.n, self.n_xy / self.n_x, self.n_x / self.n, self.n * self.n_xy / (self.n_x * self.n_y)


def random_rules(seed, items, count=12):
    draw, rules = random.Random(seed), {}
    n = draw.choice([17, 200, 9835, 1_293_933])
    while len(rules) < count:
        chosen = draw.sample(items, draw.randint(2, 5))
        cut = draw.randint(1, len(chosen) - 1)
        n_xy = draw.randint(1, n // 4)
        counts = n_xy + draw.randint(0, n // 4), n_xy + draw.randint(0, n // 4), n_xy
        x, y = tuple(chosen[:cut]), tuple(chosen[cut:])
        rules[frozenset(x), frozenset(y)] = Rule(x, y, n, *counts)
    return list(rules.values())


def sides_of(rules):
    return [(set(x), set(y)) for x, y in zip(*rules.sides(), strict=True)]


def ratios_of(rules, name):
    return ratio(name, rules.counts, rules.statistics.reported)


def known_counts(rules):
    return [[None if np.isnan(count) else int(count) for count in row] for row in zip(*rules.counts, strict=True)]


def by_hand(rules):
    def side(items):
        return ", ".join('"' + item.replace('"', '""') + '"' if item in ODD else item for item in items)

    arrows = ["->", "=>", "==>", "→"]
    return "".join(f"{side(rule.x)} {arrows[row % 4]} {side(rule.y)}\n" for row, rule in enumerate(rules))


def _braces(items, separator=","):
    return "{" + separator.join(items) + "}"


def arules_write(rules, separator=",", quote='"'):
    names = ("rules", "support", "confidence", "coverage", "lift", "count")
    lines = [separator.join(quote + name + quote for name in names)]
    for row, rule in enumerate(rules, 1):
        texts = [quote + text + quote for text in (str(row), f"{_braces(rule.x)} => {_braces(rule.y)}")]
        lines.append(separator.join([*texts, *(f"{value:.15g}" for value in rule.figures), str(rule.n_xy)]))
    return "\n".join(lines) + "\n"


def arules_csv2(rules):
    rows = [(_braces(rule.x), _braces(rule.y), *rule.figures, rule.n_xy) for rule in rules]
    frame = pd.DataFrame(rows, columns=["LHS", "RHS", "support", "confidence", "coverage", "lift", "count"])
    return frame.to_csv(sep=";", decimal=",", float_format="%.15g")


def _printed(rule):
    return " ".join([*(f"{value:.7g}" for value in rule.figures), str(rule.n_xy)])


def arules_inspect(rules, separator=", "):
    header = "     lhs      rhs    support confidence coverage lift count\n"
    return header + "".join(
        f"[{row}]  {_braces(rule.x, separator)}   => {_braces(rule.y, separator)}  {_printed(rule)}  \n"
        for row, rule in enumerate(rules, 1)
    )


def arules_blocks(rules):
    """As a narrow console in a knitted document shows it."""
    blocks = {
        "lhs": [_braces(rule.x, ", ") + " =>" for rule in rules],
        "rhs support": [f"{_braces(rule.y, ', ')} {_printed(rule).split()[0]}" for rule in rules],
        "confidence coverage lift count": [_printed(rule).split(maxsplit=1)[1] for rule in rules],
    }
    return "".join(
        f"##     {header}\n" + "".join(f"## [{row}] {cell}\n" for row, cell in enumerate(cells, 1))
        for header, cells in blocks.items()
    )


def pmml(rules):
    items = sorted({item for rule in rules for item in rule.x + rule.y})
    sets = [side for rule in rules for side in (rule.x, rule.y)]
    parts = [f'<Item id="i{key}" value={quoteattr(item)}/>' for key, item in enumerate(items)]
    for key, side in enumerate(sets):
        refs = "".join(f'<ItemRef itemRef="i{items.index(item)}"/>' for item in side)
        parts.append(f'<Itemset id="{key}">{refs}</Itemset>')
    for row, rule in enumerate(rules):
        support, confidence, _, lift = rule.figures
        figures = f'support="{support}" confidence="{confidence}" lift="{lift}"'
        parts.append(f'<AssociationRule {figures} antecedent="{2 * row}" consequent="{2 * row + 1}"/>')
    model = f'<AssociationModel numberOfTransactions="{rules[0].n}">\n' + "\n".join(parts) + "\n</AssociationModel>"
    return f'<?xml version="1.0"?>\n<PMML xmlns="http://www.dmg.org/PMML-4_3">\n{model}\n</PMML>\n'


def mlxtend_frame(rules, side=frozenset):
    rows = []
    for rule in rules:
        support, confidence, coverage, lift = rule.figures
        rows.append((side(rule.x), side(rule.y), coverage, rule.n_y / rule.n, support, confidence, lift, np.inf))
    figures = ["antecedent support", "consequent support", "support", "confidence", "lift", "conviction"]
    return pd.DataFrame(rows, columns=["antecedents", "consequents", *figures])


def saved(write, **options):
    stream = io.BytesIO()
    write(stream, **options)
    return stream.getvalue()


def efficient_apriori(rules):
    return "".join(map(_efficient_line, rules))


def _efficient_line(rule):
    support, confidence, _, lift = rule.figures
    figures = f"(conf: {confidence:.3f}, supp: {support:.3f}, lift: {lift:.3f}, conv: 1.000)"
    return f"{_braces(rule.x, ', ')} -> {_braces(rule.y, ', ')} {figures}\n"


def weka(rules, side=lambda items: " ".join(items)):
    attributes = "".join(f"              {item.partition('=')[0]}\n" for item in TABLE)
    text = (
        f"=== Run information ===\n\nInstances:    {rules[0].n}\nAttributes:   7\n{attributes}\nBest rules found:\n\n"
    )
    for row, rule in enumerate(rules, 1):
        figures = f"<conf:({round(rule.figures[1], 2):g})> lift:({round(rule.figures[3], 2):g}) lev:(0.01) [3] conv:(1)"
        text += f"{row:2}. {side(rule.x)} {rule.n_x} ==> {side(rule.y)} {rule.n_xy}    {figures}\n"
    return text


def spark_lines(rules):
    rows = (
        {"antecedent": rule.x, "consequent": rule.y, "confidence": rule.figures[1], "support": rule.figures[0]}
        for rule in rules
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


def spmf(rules):
    return "".join(
        f"{' '.join(rule.x)} ==> {' '.join(rule.y)} #SUP: {rule.n_xy} #CONF: {rule.figures[1]}\n" for rule in rules
    )


def two_columns(rules):
    stream = io.StringIO()
    rows = [(", ".join(rule.x), ", ".join(rule.y), f"{100 * rule.figures[1]:.4f}%") for rule in rules]
    csv.writer(stream).writerows([("Last month's rules",), (), ("If", "Then", "Confidence"), *rows])
    return stream.getvalue()


def _as_json(orient):
    return lambda rules: mlxtend_frame(rules, list).to_json(orient=orient)


EVERYTHING = PLAIN + TABLE + ODD
FORMS = {
    "hand.txt": (by_hand, EVERYTHING),
    "two-columns.csv": (two_columns, PLAIN + TABLE),
    "write.csv": (arules_write, [*PLAIN, *TABLE, "salt, fine"]),
    "write-blanks.txt": (lambda rules: arules_write(rules, " "), PLAIN + TABLE),
    "write-unquoted.csv": (lambda rules: arules_write(rules, quote=""), PLAIN + TABLE),
    "write-tabs.tsv": (lambda rules: arules_write(rules, "\t", ""), PLAIN + TABLE),
    "csv2.csv": (arules_csv2, PLAIN + TABLE),
    "inspect.txt": (arules_inspect, [*PLAIN, *TABLE, "1,5% milk"]),
    "inspect-old.txt": (lambda rules: arules_inspect(rules, ","), PLAIN + TABLE),
    "inspect-wrapped.txt": (lambda rules: arules_inspect(rules, ",    \n      "), [*PLAIN, "salt, fine", "7 up"]),
    "inspect-blocks.txt": (arules_blocks, PLAIN + TABLE),
    "model.xml": (pmml, EVERYTHING),
    "mlxtend.csv": (lambda rules: mlxtend_frame(rules).to_csv(), EVERYTHING),
    "mlxtend-tuples.csv": (lambda rules: mlxtend_frame(rules, tuple).to_csv(), EVERYTHING),
    "mlxtend-arrays.csv": (lambda rules: mlxtend_frame(rules, np.array).to_csv(), EVERYTHING),
    "mlxtend-np.csv": (lambda rules: mlxtend_frame(rules, lambda s: frozenset(np.array(s))).to_csv(), EVERYTHING),
    "mlxtend-int.csv": (lambda rules: mlxtend_frame(rules, lambda s: frozenset(np.array(s, int))).to_csv(), NUMBERS),
    "mlxtend.xlsx": (lambda rules: saved(mlxtend_frame(rules).to_excel), EVERYTHING),
    "mlxtend.parquet": (lambda rules: saved(mlxtend_frame(rules, list).to_parquet), EVERYTHING),
    **{
        f"{orient}.json": (_as_json(orient), EVERYTHING) for orient in ("columns", "records", "split", "index", "table")
    },
    "efficient-apriori.txt": (efficient_apriori, [*PLAIN, *TABLE, "1,5% milk"]),
    "weka.txt": (weka, TABLE),
    "fpgrowth.txt": (lambda rules: weka(rules, lambda items: f"[{', '.join(items)}]:"), [*TABLE, "salt, fine=t"]),
    "spark.jsonl": (spark_lines, EVERYTHING),
    "spmf.txt": (spmf, NUMBERS),
}
