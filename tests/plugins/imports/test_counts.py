import numpy as np
import pytest

from rulekit.base.notices import collected_notes
from rulekit_sources.imports import read_rules
from tests.plugins.imports.writers import PLAIN, known_counts, random_rules, ratios_of


def table(write, header, *rows):
    lines = [f"a{number};b;{row}" for number, row in enumerate(rows)]
    return read_rules(write("rules.csv", "\n".join([f"antecedent;consequent;{header}", *lines]) + "\n"))


@pytest.mark.parametrize("form", [".1f", ".2f", ".3f", ".5f", ".2g", ".4g", ".7g"])
def test_rounded_figures_never_give_a_wrong_count(write, form):
    derived = 0
    for seed in range(25):
        expected = random_rules(seed, PLAIN, count=1 + seed % 6)
        rows = [";".join([*(format(value, form) for value in rule.figures), str(rule.n_xy)]) for rule in expected]
        with collected_notes() as notes:
            rules = table(write, "support;confidence;coverage;lift;count", *rows)
        assert len(notes) == 1
        for found, rule in zip(known_counts(rules), expected, strict=True):
            assert all(count in (None, true) for count, true in zip(found, rule[2:], strict=True))
            derived += found[1] is not None
    assert derived


def test_a_support_rounded_apart_from_the_rest_leaves_the_total_open(write):
    rules = table(write, "support;confidence;lift;count", "0.002;0.192307692307692;1.9518536159403;15")
    assert known_counts(rules) == [[None, 78, None, 15]]
    assert ratios_of(rules, "support").tolist() == [0.002]


def test_trailing_zeros_count_as_digits(write):
    header = "support;confidence;lift;count"
    assert known_counts(table(write, header, "0.4;0.8;1.6;400")) == [[None, None, None, 400]]
    assert known_counts(table(write, header, "0.400000;0.800000;1.600000;400")) == [[1000, 500, 500, 400]]


def test_ratios_alone_give_no_counts(write):
    rules = table(write, "support;confidence;lift", f"{3 / 7};{3 / 4};{21 / 20}")
    assert known_counts(rules) == [[None] * 4]


def test_figures_that_would_need_a_negative_cell_give_only_what_was_stated(write):
    with collected_notes() as notes:
        rules = table(write, "support;confidence;lift;count", "0.500000;0.625000;0.694444;5")
    assert known_counts(rules) == [[None, None, None, 5]]
    assert "line 2: No whole counts give these figures" in notes[-1]


def test_rules_from_data_sets_of_two_sizes_keep_their_own_totals(write):
    rules = table(write, "support;count", f"{3 / 7};3", f"{3 / 11};3")
    assert rules.counts.n.tolist() == [7, 11]


def test_counts_in_the_hundreds_of_millions(write):
    n, n_x, n_y, n_xy = 900_000_007, 600_000_001, 700_000_003, 500_000_009
    row = f"{n_xy / n};{n_xy / n_x};{n * n_xy / (n_x * n_y)};{n_xy}"
    assert known_counts(table(write, "support;confidence;lift;count", row)) == [[n, n_x, n_y, n_xy]]


def test_numbers_as_spreadsheets_show_them(write):
    rules = table(write, "Support;Confidence;Count", "12,5 %;0,5;1.250", "7%;NA;700", ";1.0000000000000002;1 000")
    assert rules.counts.n_xy.tolist() == [1250, 700, 1000]
    np.testing.assert_array_equal(rules.statistics.reported["support"], [0.125, 0.07, np.nan])
    np.testing.assert_array_equal(rules.statistics.reported["confidence"], [0.5, np.nan, 1])
