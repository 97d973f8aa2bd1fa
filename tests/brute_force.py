"""The definitions, written as directly as possible, for tests to hold the fast code against."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations


def random_baskets(seed):
    """Sparse, dense or clustered, with some empty baskets, and often more of them than fit in one word."""
    rng = random.Random(seed)
    items = [f"i{number}" for number in range(rng.randint(2, 9))]
    chances = [rng.choice([0.05, 0.2, 0.5, 0.9, 1.0]) * rng.random() ** 0.3 for _ in items]
    baskets = [
        {item for item, chance in zip(items, chances, strict=True) if rng.random() < chance}
        for _ in range(rng.choice([3, 20, 64, 65, 200]))
    ]
    for basket in baskets:
        if items[0] in basket and rng.random() < 0.7:
            basket.add(items[-1])
    return [sorted(basket) for basket in [*baskets, items[:2]]]


def set_counts(baskets, max_length=None):
    counts = Counter()
    for basket in baskets:
        for size in range(min(len(set(basket)), max_length or len(basket)) + 1):
            counts.update(map(frozenset, combinations(set(basket), size)))
    return counts


def rules(baskets, min_count=1, min_confidence=0, max_length=None, max_consequent=1):
    """{(X, Y): (n_x, n_y, n_xy)}"""
    counts, found = set_counts(baskets, max_length), {}
    for whole, count in counts.items():
        for size in range(1, min(max_consequent, len(whole) - 1) + 1 if count >= min_count else 0):
            for y in map(frozenset, combinations(whole, size)):
                if Fraction(count, counts[whole - y]) >= Fraction(min_confidence):
                    found[whole - y, y] = counts[whole - y], counts[y], count
    return found


def z(records, first, second):
    """The signed root of G for holding all of `first` against holding all of `second`."""
    cells = Counter((first <= record, second <= record) for record in records)
    rows, columns = Counter(), Counter()
    for (row, column), count in cells.items():
        rows[row] += count
        columns[column] += count
    g = 2 * sum(n * math.log(n * len(records) / (rows[row] * columns[column])) for (row, column), n in cells.items())
    return math.copysign(math.sqrt(max(g, 0)), cells[True, True] * len(records) - rows[True] * columns[True])


def evidence(baskets, x, y):
    records = [set(basket) for basket in baskets]
    links = [z(records, x, y)]
    for side, other in ((x, y), (y, x)):
        for item in side if len(side) > 1 else ():
            links.append(z([record for record in records if side - {item} <= record], {item}, other))
    return min(links)


def is_redundant(counts, x, y):
    subsets = (frozenset(subset) for size in range(1, len(x)) for subset in combinations(x, size))
    return any(Fraction(counts[s | y], counts[s]) >= Fraction(counts[x | y], counts[x]) for s in subsets)


def sides(rule_set):
    """A RuleSet's rules as (X, Y) pairs of frozensets."""
    return [(frozenset(x), frozenset(y)) for x, y in zip(*rule_set.sides(), strict=True)]


def counted(rule_set):
    """A RuleSet in the form that `rules` returns."""
    found = dict(zip(sides(rule_set), zip(*rule_set.counts[1:], strict=True), strict=True))
    assert len(found) == len(rule_set), "a rule was found twice"
    return found
