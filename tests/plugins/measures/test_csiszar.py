import itertools
import math

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

import rulekit
from tests.plugins.measures.support import dense_table, item_rules, random_frame, scored, upsilon

PHIS = {
    "kl": lambda t: t * math.log(t) if t else 0,
    "chi2": lambda t: (t - 1) ** 2,
    "hellinger": lambda t: (math.sqrt(t) - 1) ** 2,
    "total-variation": lambda t: abs(t - 1) / 2,
    "jensen-shannon": lambda t: ((t * math.log(t) if t else 0) - (t + 1) * math.log((t + 1) / 2)) / 2,
    "reverse-kl": lambda t: -math.log(t) if t else math.inf,
}


@pytest.fixture(scope="module", params=["items", 0, 1, 2])
def case(request):
    """Rules of either kind, and their dense tables."""
    if request.param == "items":
        cells = [cells for cells in itertools.product([0, 1, 7], repeat=4) if any(cells)]
        return item_rules(cells), np.array(cells, float).reshape(-1, 2, 2)
    frame = random_frame(request.param, records=80, columns=4)
    rules = rulekit.mine(frame, layout="table", source="attributes", max_length=4, max_consequent=3)
    return scored(rules), [dense_table(frame, x, y) for x, y in zip(*rules.sides(), strict=True)]


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-10, atol=1e-12)


def seen(table):
    return table[table.any(1)][:, table.any(0)]


@pytest.mark.parametrize("a", [0, 0.3, 1])
@pytest.mark.parametrize("phi", PHIS)
def test_each_phi_follows_the_definition_with_its_infinities(case, phi, a):
    rules, tables = case
    assert_close(rules.score(f"csiszar:phi={phi},a={a}"), [upsilon(table, PHIS[phi], a) for table in tables])


@pytest.mark.parametrize("a", [0, 0.3, 1])
@pytest.mark.parametrize("alpha", [0.2, 1.5, 2, 4])
def test_general_follows_the_definition(case, alpha, a):
    rules, tables = case
    expected = [upsilon(table, lambda t: (t**alpha - 1) / (alpha - 1), a) for table in tables]
    np.testing.assert_allclose(rules.score(f"general:alpha={alpha},a={a}"), expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("label", ["mutual-information", "general", "general:a=0.4", "entropy-gain:alpha=1"])
def test_order_one_is_scikit_learns_mutual_information(case, label):
    rules, tables = case
    assert_close(rules.score(label), [mutual_info_score(None, None, contingency=seen(table)) for table in tables])


@pytest.mark.parametrize("name", ["general", "entropy-gain"])
@pytest.mark.parametrize("alpha", [1 - 1e-13, 1 + 1e-13])
def test_the_order_is_continuous_at_one(case, name, alpha):
    assert_close(case[0].score(f"{name}:alpha={alpha}"), case[0].score("mutual-information"))


def test_order_two_with_full_trust_is_scipys_chi_squared(case):
    rules, tables = case
    expected = np.array([chi2_contingency(seen(table), correction=False).statistic for table in tables])
    assert_close(rules.score("chi-squared"), expected)
    assert_close(rules.score("general:alpha=2,a=1"), expected / [table.sum() for table in tables])


@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_order_two_without_trust_is_scikit_learns_gini_gain(case):
    def gain(table):
        rows, columns = np.nonzero(table)
        tree = DecisionTreeClassifier().fit(rows[:, None], columns, sample_weight=table[rows, columns]).tree_
        leaves = tree.children_left < 0
        return tree.impurity[0] - np.average(tree.impurity[leaves], weights=tree.weighted_n_node_samples[leaves])

    rules, tables = case
    expected = np.array([gain(table) for table in tables])
    assert_close(rules.score("gini-gain"), expected)
    assert_close(rules.score("general:alpha=2,a=0"), expected * [table.shape[1] for table in tables])


@pytest.mark.parametrize("alpha", [0.5, 3, 500])
def test_entropy_gain_follows_the_definition(case, alpha):
    def entropy(counts):
        return (1 - ((counts / counts.sum()) ** alpha).sum()) / (alpha - 1)

    rules, tables = case
    expected = [entropy(t.sum(0)) - sum(row.sum() / t.sum() * entropy(row) for row in seen(t)) for t in tables]
    assert_close(rules.score(f"entropy-gain:alpha={alpha}"), expected)


def test_one_empty_cell_among_huge_counts_is_still_infinite():
    scores = item_rules([(0, 1, 1, 2e9), (1, 1, 1, 2e9)]).score("csiszar:phi=reverse-kl")
    assert np.isinf(scores).tolist() == [True, False]


@pytest.mark.parametrize("label", ["general:alpha=2,a=0", "csiszar:phi=reverse-kl", "chi-squared", "gini-gain"])
def test_unknown_counts_leave_only_their_own_rule_undefined(label):
    scores = item_rules([(3, 1, 2, 9), (3, 1, 2, np.nan), (0, 0, 0, 0), (3, 1, 2, 9)] * 5000).score(label)
    assert scores[0] > 0
    np.testing.assert_array_equal(scores, [scores[0], np.nan, np.nan, scores[0]] * 5000)


def test_declared_values_and_missing_cells_widen_the_prior(write):
    data = write("data.csv", "p,q\n" + "a,x\na,x\nb,y\nb,\n")
    settings = {"layout": "table", "source": "attributes", "consequent": "q", "measures": ["general:alpha=2,a=0"]}
    gini_gain = (1 - 6 / 16) - 0.5 * 0.5
    for domains, size in ((None, 3), ({"q": ["x", "y", "z", "w"]}, 5)):
        [score] = rulekit.rank(data, domains=domains, **settings).column("general:alpha=2,a=0")
        assert score == pytest.approx(size * gini_gain)
