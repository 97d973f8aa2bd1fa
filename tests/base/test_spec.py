import pickle
from fractions import Fraction

import pytest

from rulekit.base.errors import InputError, UsageError
from rulekit.base.spec import Spec


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ("10", 10),
        (10, 10),
        ("0.01", 10),
        (0.01, 10),
        ("1%", 10),
        ("1e-2", 10),
        ("1", 1),
        ("1.0", 1000),
        (1.0, 1000),
        (1e-9, 1),
    ],
)
def test_a_support_is_a_count_only_when_it_is_a_whole_number(typed, count):
    assert Spec.of({"min_support": typed}).min_support.count(1000) == count


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        *(("min_support", value) for value in ("0", "-1", "2.5", "150%", "nan", "inf", "1e999999999", "many", True)),
        ("min_confidence", "1.5"),
        ("max_length", "1"),
        ("max_length", "2.5"),
        ("holdout", "1"),
        ("layout", "wide"),
        ("weight", "Kiwi"),
        ("weight", "Kiwi=0"),
        ("propagate", "perhaps"),
        ("name", "latest"),
    ],
)
def test_a_wrong_value_is_refused_by_its_options_name(setting, value):
    with pytest.raises(UsageError, match="--" + setting.replace("_", "-")):
        Spec.of({setting: value})


def test_an_unknown_setting_is_named_with_the_nearest_one():
    with pytest.raises(UsageError, match=r'"min_suport".*"min_support"'):
        Spec.of({"min_suport": 1})


def test_settings_read_back_as_the_same_specification():
    typed = {"data": "a.csv", "min-support": "1/3", "min_confidence": 0, "weight": ["a=b=2"], "relation": "part_of"}
    spec = Spec.of({**typed, "measure": "lift", "bins": {"age": [30, 50]}})
    again = Spec.of(spec.settings())
    assert (again.min_support.value, again.min_confidence) == (Fraction(1, 3), 0)
    assert (again.weight, again.relation, again.bins) == ({"a=b": 2}, {"part_of": 1}, {"age": "30,50"})
    assert again.settings() == spec.settings()


def test_an_input_error_keeps_its_place_between_processes():
    assert str(pickle.loads(pickle.dumps(InputError("a.csv", "Bad.", 3)))) == "a.csv, line 3: Bad."
