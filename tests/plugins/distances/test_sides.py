import math
import random
from fractions import Fraction
from statistics import mean

import numpy as np
import pytest

from rulekit.api import Distance, RuleSet, SetDistance, UsageError
from rulekit.base.errors import PluginError
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyDraft
from rulekit.scoring.pair_numbers import PairNumbers

SIZE = 60


@pytest.fixture(scope="module")
def ontology():
    rng = random.Random(0)
    is_a = [(str(i), str(rng.randrange(i))) for i in range(1, SIZE)]
    return build(OntologyDraft(is_a=is_a, weights={str(i): rng.randint(1, 9) / 10 for i in range(SIZE)}))


def rules_of(sides):
    """Rules over concepts by number, and the concept of each item. -1 is an unmatched item."""
    rules = RuleSet.from_sides((map(str, x), map(str, y)) for x, y in sides)
    return rules, list(map(int, rules.items))


def random_sides(count, seed=0):
    rng = random.Random(seed)
    return [[rng.sample(range(SIZE), rng.choice([1, 1, 2, 3, 4, 5, 10, 25])) for _ in "xy"] for _ in range(count)]


def downhill(ontology, a, b):
    return np.where(a > b, a - b, (b - a) / 2)


DOWNHILL = Distance("downhill", downhill, scale=SIZE, symmetric=False)


def by_definition(table, x, y, over, combine):
    def directed(start, end):
        nearest = sorted(min(table[a][b] for b in end) for a in start)
        named = {"max": max, "min": min, "mean": mean}
        return named[over](nearest) if over in named else nearest[math.ceil(Fraction(over) * len(start)) - 1]

    there, back = directed(x, y), directed(y, x)
    weighted = (len(x) * there + len(y) * back) / (len(x) + len(y))
    both = {"max": max(there, back), "min": min(there, back), "mean": (there + back) / 2}
    return (both | {"weighted": weighted, "forward": there, "backward": back})[combine]


@pytest.mark.parametrize("distance", ["weighted", DOWNHILL], ids=["symmetric", "asymmetric"])
@pytest.mark.parametrize("combine", ["max", "min", "mean", "weighted", "forward", "backward"])
@pytest.mark.parametrize("over", ["max", "mean", "min", "0.28", "2/3", "1"])
def test_hausdorff_follows_its_definition(geometry, ontology, distance, over, combine):
    sides = random_sides(80)
    rules, concepts = rules_of(sides)
    found = geometry(ontology, distance, f"hausdorff:over={over},combine={combine}", concepts)
    table = found.distance(ontology, *np.indices((SIZE, SIZE)).reshape(2, -1)).reshape(SIZE, SIZE).tolist()
    assert found.of_rules(rules) == pytest.approx([by_definition(table, x, y, over, combine) for x, y in sides])


def test_the_mean_is_the_same_for_any_order_of_items_rules_and_sides(geometry, ontology):
    def scores(sides, name):
        rules, concepts = rules_of(sides)
        return geometry(ontology, "weighted", name, concepts).of_rules(rules).tolist()

    sides = random_sides(300)
    mirrored = [(y[::-1], x[::-1]) for x, y in reversed(sides)]
    assert scores(sides, "hausdorff:over=mean") == scores(mirrored, "modified-hausdorff")[::-1]


@pytest.mark.parametrize("parameter", ["over=0", "over=1.5", "over=median", "over=1/0", "combine=sum"])
def test_a_wrong_parameter_is_refused(geometry, ontology, parameter):
    with pytest.raises(UsageError, match=parameter):
        geometry(ontology, set_distance=f"hausdorff:{parameter}")


def test_no_distance_with_an_empty_side_or_an_unmatched_item(geometry, ontology):
    rules, concepts = rules_of([([], [1]), ([1], []), ([1, -1], [2]), ([1], [-1]), ([1], [2])])
    found = geometry(ontology, concepts=concepts)
    assert np.isnan(found.of_rules(rules)).tolist() == [True] * 4 + [False]
    assert found.deciding_pairs(rules)[0].tolist() == [-1] * 4 + [0]
    assert np.isnan(found.between([-1, 1, 1], [1, -1, 2])).tolist() == [True, True, False]
    assert len(found.of_rules(rules.take(slice(0)))) == len(found.deciding_pairs(rules.take(slice(0)))[0]) == 0


def test_only_pairs_that_occur_are_computed_and_each_once(geometry, ontology):
    asked = []

    def gap(ontology, a, b):
        asked.extend(zip(a.tolist(), b.tolist(), strict=True))
        return abs(a - b)

    sides = [(x[:2], y[:1]) for x, y in random_sides(400)]
    rules, concepts = rules_of(sides)
    found = geometry(ontology, Distance("gap", gap, scale=SIZE), concepts=concepts)
    in_batches = np.concatenate([found.of_rules(rules.take(slice(at, at + 50))) for at in range(0, 400, 50)])
    many = np.arange(200_000) % 400
    assert (found.of_rules(rules.take(many)) == in_batches[many]).all()
    assert in_batches.tolist() == [max(abs(a - y[0]) for a in x) for x, y in sides]
    assert sorted(asked) == sorted({(min(a, y[0]), max(a, y[0])) for x, y in sides for a in x})


def farthest(pairs):
    return pairs.distances.max(axis=(1, 2))


@pytest.mark.parametrize("name", ["hausdorff", "hausdorff:over=min", "hausdorff:over=0.5,combine=backward", farthest])
def test_the_deciding_pair_is_as_far_apart_as_the_sides(geometry, ontology, name):
    sides = random_sides(200)
    rules, concepts = rules_of(sides)
    found = geometry(ontology, "weighted", name, concepts)
    x_items, y_items, apart = found.deciding_pairs(rules)
    a, b = np.take(concepts, x_items), np.take(concepts, y_items)
    assert apart.tolist() == found.of_rules(rules).tolist() == found.between(a, b).tolist()
    assert all(a[rule] in x and b[rule] in y for rule, (x, y) in enumerate(sides))


def test_a_set_distance_sees_the_concepts_behind_its_distances(geometry, ontology):
    def check(pairs):
        assert (pairs.distances == downhill(ontology, pairs.x[:, :, None], pairs.y[:, None, :])).all()
        assert (pairs.reverse == downhill(ontology, pairs.y[:, :, None], pairs.x[:, None, :])).all()
        return np.full(len(pairs), pairs.scale)

    rules, concepts = rules_of(random_sides(50))
    assert (geometry(ontology, DOWNHILL, SetDistance("check", check), concepts).of_rules(rules) == SIZE).all()


@pytest.mark.parametrize("value", [-0.5, 1.01, math.inf])
def test_a_plugin_that_leaves_its_scale_is_named(geometry, ontology, value):
    rules, concepts = rules_of([([1], [2])])
    wild = Distance("wild", lambda ontology, a, b: np.full(len(a), value), scale=1)
    with pytest.raises(PluginError, match=r'distance "wild".*between 0 and its scale, 1'):
        geometry(ontology, wild, concepts=concepts).of_rules(rules)
    wild = SetDistance("wild", lambda pairs: np.full(len(pairs), value))
    with pytest.raises(PluginError, match='set distance "wild"'):
        geometry(ontology, "wu-palmer", wild, concepts).of_rules(rules)


def test_rounding_past_the_scale_is_trimmed_and_nan_is_undefined(geometry, ontology):
    odd = Distance("odd", lambda ontology, a, b: np.where(b == 3, np.nan, 0.1 + 0.2), scale=0.3)
    rules, concepts = rules_of([([1], [2]), ([1], [2, 3])])
    found = geometry(ontology, odd, "hausdorff:over=0.5,combine=backward", concepts).of_rules(rules)
    assert found[0] == 0.3 and math.isnan(found[1])


def test_a_path_that_leads_elsewhere_is_named(geometry, ontology):
    with pytest.raises(PluginError, match="does not lead"):
        geometry(ontology, Distance("lost", downhill, path=lambda ontology, a, b: [a, 0])).path(1, 2)


def test_pairs_keep_their_numbers_as_the_table_grows():
    rng, table, seen = np.random.default_rng(0), PairNumbers(), set()
    for size in (1, 10, 3000, 50_000, 7):
        keys = rng.integers(300, size=size) << 32 | rng.integers(300, size=size)
        numbers = table.numbers(keys)
        seen.update(keys.tolist())
        assert (table.keys[numbers] == keys).all() and len(table.keys) == len(seen) + 1
