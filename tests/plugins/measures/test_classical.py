import itertools
import math
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rulekit
from rulekit.api import Measure, Phi
from rulekit_measures.standard import STANDARD
from tests.plugins.measures.support import HOST, item_rules
from tests.support import ROOT

BUILT_IN = [descriptor for plugin, descriptor in HOST.offers if plugin.name == "rulekit_measures"]
FROM_COUNTS = [m for m in BUILT_IN if isinstance(m, Measure) and m not in STANDARD and "data" not in m.needs]


def textbook(a, b, c, d):
    """Each measure as it is usually printed, from probabilities."""
    n = a + b + c + d
    xy, x, y = a / n, (a + b) / n, (a + c) / n
    confidence, lift, without_x, odds = xy / x, xy / (x * y), c / (c + d), a * d / (b * c)
    agreement, chance = (a + d) / n, x * y + (1 - x) * (1 - y)
    least, most = max(x + y - 1, 1 / n) / (x * y), 1 / max(x, y)
    entropies = [stats.entropy([p, 1 - p]) for p in (x, y)]
    return {
        "added-value": confidence - y,
        "all-confidence": min(xy / x, xy / y),
        "casual-confidence": (confidence + d / (b + d)) / 2,
        "casual-support": agreement,
        "certainty": (confidence - y) / (1 - y),
        "collective-strength": agreement / chance * (1 - chance) / (1 - agreement),
        "confirmed-confidence": confidence - (1 - confidence),
        "conviction": (1 - y) / (1 - confidence),
        "cosine": math.sqrt(lift * xy),
        "counterexample": 1 - b / a,
        "coverage": x,
        "doc": confidence - without_x,
        "fishers-exact-test": stats.fisher_exact([[a, b], [c, d]], alternative="greater").pvalue,
        "hyper-confidence": stats.hypergeom.cdf(a - 1, n, a + b, a + c),
        "hyper-lift": a / stats.hypergeom.ppf(0.99, n, a + b, a + c),
        "imbalance": abs(x - y) / (x + y - xy),
        "implication-index": (b - n * x * (1 - y)) / math.sqrt(n * x * (1 - y)),
        "importance": math.log10((a + 1) / (a + b + 2)) - math.log10((c + 1) / (c + d + 2)),
        "j-measure": x * stats.entropy([confidence, 1 - confidence], [y, 1 - y]),
        "jaccard": xy / (x + y - xy),
        "kappa": (agreement - chance) / (1 - chance),
        "kulczynski": xy / 2 * (1 / x + 1 / y),
        "lambda": (max(a, b) + max(c, d) - max(a + c, b + d)) / (n - max(a + c, b + d)),
        "laplace": (a + 1) / (a + b + 2),
        "least-contradiction": (xy - b / n) / y,
        "lerman": math.sqrt(n) * (xy - x * y) / math.sqrt(x * y),
        "leverage": xy - x * y,
        "max-confidence": max(xy / x, xy / y),
        "normalized-mutual-information": (sum(entropies) - stats.entropy([a, b, c, d])) / min(entropies),
        "odds-ratio": odds,
        "phi": (xy - x * y) / math.sqrt(x * y * (1 - x) * (1 - y)),
        "ralambondrainy": x - xy,
        "relative-risk": confidence / without_x,
        "rhs-support": y,
        "rld": (xy - x * y) / ((min(x, y) if lift > 1 else max(x + y - 1, 0)) - x * y),
        "rule-power-factor": xy * confidence,
        "sebag": confidence / (1 - confidence),
        "std-lift": (lift - least) / (most - least),
        "varying-liaison": lift - 1,
        "yule-q": (odds - 1) / (odds + 1),
        "yule-y": (math.sqrt(odds) - 1) / (math.sqrt(odds) + 1),
        "zhangs-metric": (confidence - without_x) / max(confidence, without_x),
    }


def test_each_measure_is_its_textbook_formula():
    cells = np.random.default_rng(0).integers(1, 300, (60, 4)).tolist()
    rules, expected = item_rules(cells), pd.DataFrame([textbook(*table) for table in cells])
    assert len(expected.columns) >= 40
    for name in expected:
        np.testing.assert_allclose(rules.score(name), expected[name], rtol=1e-9, atol=1e-12, err_msg=name)


def test_groceries_agrees_with_arules(shared):
    oracle = pd.read_csv(shared / "oracle" / "groceries-measures.csv")
    rules = item_rules(oracle[["table.n11", "table.n10", "table.n01", "table.n00"]])
    not_as_published = {"casualConfidence", "casualSupport", "collectiveStrength", "leastContradiction"}
    within_the_sample = {"improvement", "boost", "LIC"}
    renamed = {
        "mutualInformation": "normalized-mutual-information",
        "stdLift": "std-lift:min_support=0.001,min_confidence=0.1",
    }
    columns = set(oracle.columns[6:]) - not_as_published - within_the_sample - set(oracle.filter(like="table."))
    assert len(columns) == 43
    for column in columns:
        found = rules.score(renamed.get(column) or re.sub(r"(?<=[a-z])(?=[A-Z])", "-", column).lower())
        given = oracle[column].notna().to_numpy()
        assert not np.isnan(found).any(), column
        # arules subtracts near-equal terms for these two, which leaves rounding noise in its smallest values.
        noise = 1e-14 if column in ("gini", "mutualInformation") else 0
        np.testing.assert_allclose(found[given], oracle[column][given], rtol=1e-9, atol=noise, err_msg=column)


def test_confidence_one_gives_infinities_and_finite_limits():
    rules = item_rules([(5, 0, 15, 80)])
    expected = {"conviction": math.inf, "odds-ratio": math.inf, "sebag": math.inf, "yule-q": 1, "yule-y": 1}
    expected["j-measure"] = 0.05 * math.log(5)
    assert {name: rules.score(name)[0] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("name", ["conviction", "certainty", "odds-ratio", "phi", "yule-q", "lambda", "zhangs-metric"])
def test_zero_over_zero_is_undefined(name):
    assert np.isnan(item_rules([(10, 0, 0, 0)]).score(name)).all()


@pytest.mark.parametrize("measure", FROM_COUNTS, ids=lambda measure: measure.name)
def test_huge_counts_stay_in_range_and_unknown_ones_are_undefined(measure):
    cells = [cells for cells in itertools.product([0, 1, 3, 200_000_033, 499_999_993], repeat=4) if any(cells)]
    *scores, unknown = item_rules([*cells, [np.nan] * 4]).score(measure.name)
    defined = np.array(scores)[np.all(cells, axis=1)]
    assert np.isnan(unknown)
    assert not np.isnan(defined).any()
    assert measure.range[0] <= np.nanmin(scores) <= np.nanmax(scores) <= measure.range[1]


def test_a_million_times_the_records_changes_no_measure_of_proportions():
    cells = np.random.default_rng(3).integers(0, 300, (200, 4))
    small, huge = item_rules(cells), item_rules(cells * 1_000_003)
    of_counts = re.compile("chi-squared|fishers|hyper|implication-index|importance|laplace|lerman|std-lift")
    for name in (measure.name for measure in FROM_COUNTS if not of_counts.match(measure.name)):
        np.testing.assert_allclose(huge.score(name), small.score(name), rtol=1e-9, atol=1e-14, err_msg=name)


def test_exact_tests_match_exact_arithmetic_on_every_small_table():
    def chance(counts, a, b, c, d):
        ways = sum(math.comb(a + b, k) * math.comb(c + d, a + c - k) for k in counts if k <= a + c)
        return Fraction(ways, math.comb(a + b + c + d, a + c))

    cells = [cells for cells in itertools.product([0, 1, 2, 5, 31], repeat=4) if any(cells)]
    rules = item_rules(cells)
    below = [chance(range(table[0]), *table) for table in cells]
    np.testing.assert_allclose(rules.score("fishers-exact-test"), [float(1 - p) for p in below], rtol=1e-11)
    np.testing.assert_allclose(rules.score("hyper-confidence"), [float(p) for p in below], rtol=1e-11)
    for level in ("0.01", "0.5", "0.99"):
        quantiles = [next(k for k in range(99) if chance(range(k + 1), *t) >= Fraction(level)) for t in cells]
        with np.errstate(all="ignore"):
            np.testing.assert_array_equal(rules.score(f"hyper-lift:level={level}"), np.array(cells)[:, 0] / quantiles)


def test_fishers_test_keeps_its_digits_among_hundreds_of_millions():
    n, x, y = 600_000_000, 40, 30_000_000
    exact = Fraction(sum(math.comb(y, k) * math.comb(n - y, x - k) for k in range(9, x + 1)), math.comb(n, x))
    [p] = item_rules([(9, x - 9, y - 9, n - x - y + 9)]).score("fishers-exact-test")
    assert p == pytest.approx(float(exact), rel=1e-12, abs=0)


def test_adjusting_over_the_rules_shown():
    rules = item_rules([*np.random.default_rng(1).integers(1, 30, (50, 4)), [np.nan] * 4])
    p = rules.score("fishers-exact-test")[:-1]
    expected = {
        "bh": stats.false_discovery_control(p),
        "bh,tests=200": stats.false_discovery_control([*p, *[1] * 150])[:50],
        "holm": [min(max(q * (p >= q).sum() for q in p[p <= own]), 1) for own in p],
        "bonferroni": np.minimum(50 * p, 1),
    }
    for adjust, values in expected.items():
        np.testing.assert_allclose(rules.score(f"fishers-exact-test:adjust={adjust}"), [*values, np.nan])


def test_adjusting_counts_the_rules_that_the_search_could_have_found():
    baskets = [["a", "b", "c"]] * 30 + [["d"]] * 30 + [["e"]] * 30
    label = "fishers-exact-test:adjust=bonferroni"
    ranking = rulekit.rank(baskets, min_support=5, measures=["fishers-exact-test", label])
    candidates = np.where(ranking.ranked_rules().lengths == 2, 5 * 4, math.comb(5, 3) * 3)
    np.testing.assert_allclose(ranking.column(label), 2 * candidates * ranking.column("fishers-exact-test"))


def test_rules_between_independent_items_are_not_significant_after_adjustment():
    rng = np.random.default_rng(0)
    holders = {f"i{item}": rng.choice(5000, 30, replace=False) for item in range(500)}
    frame = pd.DataFrame({item: np.isin(np.arange(5000), records) for item, records in holders.items()})
    labels = [f"fishers-exact-test:adjust={adjust}" for adjust in ("holm", "bh", "bh,tests=rules")]
    ranking = rulekit.rank(frame, layout="onehot", min_support=3, measures=labels)
    assert [(ranking.column(label) < 0.05).mean() for label in labels] == [0, 0, 1]


def test_improvement_and_boost_see_general_rules_that_were_not_mined():
    rng = np.random.default_rng(2)
    baskets = [[item for item in "abcdef" if rng.random() < 0.6] or ["a"] for _ in range(80)]

    def confidence(x, y):
        return np.mean([set(y) <= set(basket) for basket in baskets if set(x) <= set(basket)])

    measures = ["improvement", "boost", "lic"]
    rows = rulekit.rank(baskets, min_support=3, min_confidence=0.7, measures=measures).to_pandas()
    assert rows["antecedent"].map(len).max() > 3
    for row in rows.itertuples():
        smaller = (x for size in range(len(row.antecedent)) for x in itertools.combinations(row.antecedent, size))
        best = max(confidence(x, row.consequent) for x in smaller)
        assert row.improvement == pytest.approx(row.confidence - best)
        assert row.boost == row.lic == pytest.approx(row.confidence / best)


@pytest.mark.parametrize("descriptor", BUILT_IN, ids=lambda descriptor: descriptor.name)
def test_the_reference_page_has_every_measure_with_its_range_and_direction(descriptor):
    lines = (ROOT / "docs" / "measures.md").read_text().splitlines()
    rows = [line for line in lines if re.match(rf"\| [^|]*`{descriptor.name}[`:]", line)]
    assert rows
    if not isinstance(descriptor, Phi):
        lowest, highest = (f"{bound:g}".replace("inf", "∞").replace("-", "−") for bound in descriptor.range)
        assert f"| {lowest} to {highest} {'↑' if descriptor.higher_is_better else '↓'} |" in rows[0]
