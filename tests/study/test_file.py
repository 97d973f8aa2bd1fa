from fractions import Fraction
from pathlib import Path

import pytest

from rulekit.study.file import parse_overrides, read_study


@pytest.fixture
def specs(write):
    def read(text, *assignments):
        study = read_study(write("sub/study.yaml", text), parse_overrides(assignments))
        return [spec for _, spec in study.combinations]

    return read


def test_each_case_gets_the_whole_sweep(specs):
    found = specs("seed: 3\ncases:\n- {name: a, seed: 1}\n- {}\nsweep:\n  max-length: [2, 3]\n  by: [lift, null]\n")
    assert [(spec.name, spec.seed, spec.max_length, spec.by) for spec in found] == [
        (name, seed, length, by)
        for name, seed in (("a", 1), ("study", 3))
        for length in (2, 3)
        for by in ("lift", None)
    ]


def test_scalars_are_read_as_they_were_typed(specs):
    found = specs("exclude: [no, 010, 1.10]\nmissing: null\nsweep: {min_support: [1.0, 1, 10, 1%, 1e-3]}")
    assert [spec.min_support.count(5000) for spec in found] == [5000, 1, 10, 50, 5]
    assert (found[0].exclude, found[0].missing) == (("no", "010", "1.10"), ("null",))


def test_paths_start_from_the_file_but_stored_names_are_no_paths(specs, write, tmp_path):
    write("sub/prior.csv", "")
    (spec,) = specs("data: [a.csv, ../b.csv]\nontology: products@2\nplugin: p.py\nby: m:file=prior.csv,k=2")
    assert spec.data == (tmp_path / "sub/a.csv", tmp_path / "b.csv")
    assert (spec.ontology, spec.plugins) == ((Path("products@2"),), (tmp_path / "sub/p.py",))
    assert spec.by == f"m:file={tmp_path}/sub/prior.csv,k=2"
    assert specs("data_url: sqlite:///till.db\nquery: q")[0].data_url == f"sqlite:///{tmp_path}/sub/till.db"


def test_a_file_in_the_working_folder_does_not_stand_in_for_a_missing_one(specs, write, tmp_path):
    write("taxonomy.csv", "")
    assert specs("ontology: taxonomy.csv")[0].ontology == (tmp_path / "sub/taxonomy.csv",)


def test_parameters_and_entries_can_be_swept(specs):
    first, second = specs(
        "by: general:a=0\nmeasures: [general, lift]\nhausdorff.over: mean\nweight: {Jam: 2}\nweight.Kiwi: 7\n"
        "sweep: {general.alpha: [0.5, 2]}"
    )
    assert (first.by, second.by) == ("general:a=0,alpha=0.5", "general:a=0,alpha=2")
    assert first.measures == ("general:alpha=0.5", "lift")
    assert (first.set_distance, first.weight) == ("hausdorff:over=mean", {"Jam": 2, "Kiwi": 7})


def test_parameters_need_no_quotes_inside_brackets(specs):
    found = specs("measures: [lift, general:alpha=2,a=0]\nsweep: {by: [general:alpha=1, a=1, du]}")
    assert found[0].measures == ("lift", "general:alpha=2,a=0")
    assert [spec.by for spec in found] == ["general:alpha=1,a=1", "du"]


def test_combinations_that_come_to_the_same_run_count_once(specs):
    found = specs("sweep: {by: [lift, general], general.alpha: [1, 2], min_confidence: [0.5, 50%]}")
    assert [spec.by for spec in found] == ["lift", "general:alpha=1", "general:alpha=2"]


def test_set_wins_over_the_sweep_and_the_cases(specs, tmp_path):
    text = "data: a.csv\nby: lift\ncases: [{seed: 1, data: b.csv}, {seed: 2}]\nsweep: {min_du: [0.1, 0.2]}"
    found = specs(text, "data=c.csv", "min-du=50%", "by=", "measure=a:k=1,j=2", "measures=[b, c]", "weight=x=y=7")
    assert [(spec.data, spec.min_du, spec.by) for spec in found] == [((tmp_path / "c.csv",), Fraction(1, 2), None)] * 2
    assert (found[0].measures, found[0].weight) == (("a:k=1,j=2", "b", "c"), {"x=y": 7})
    assert [spec.seed for spec in specs(text, "min_du=1", "sweep.seed=[7, 8]")] == [7, 8, 7, 8]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("data: a.csv\nmin_suport: 2", 'line 2: Unknown key "min_suport". Did you mean "min_support"?'),
        ("data: a.csv\n\nswep: {}", 'line 3: Unknown key "swep". Did you mean "sweep"?'),
        ("sweep:\n  seed: [1]\n  ontolgy: [a]", 'line 3: Unknown key "ontolgy". Did you mean "ontology"?'),
        ("cases:\n- seed: 1\n- seed: 2\n  dta: a", 'line 4: Unknown key "dta". Did you mean "data"?'),
        ("sweep:\n  min_support: [0.1, 1.5]", "line 2: min_support takes a fraction"),
        ("by: lift\nsweep:\n  general.alpha: [1]", 'line 3: Unknown key "general.alpha"'),
        ("min_support: [0.1, 0.2]", "line 1: min_support takes no list here"),
        ("data: {a: b}", "line 1: data takes text"),
        ("sweep:\n  seed: []", "line 2: The sweep needs a list"),
        ("sweep: [seed]", "line 1: The sweep is made of"),
        ("cases: {a: b}", "line 1: cases is a list"),
        ("cases:\n- seed: 1\nsweep:\n  seed: [2]", "line 4: seed is both swept and set by a case"),
        ("min-du: 1\nmin_du: 0", 'line 2: "min_du" and "min-du" are the same'),
        ("---\nsed: 1\n---\n", "line 2: Unknown key"),
        ("db: x.db", "pass --db to rulekit run"),
        ("hide: known", "pass --hide to rulekit show"),
        ("cases:\n- seed: 1\n  sweep: {min_du: [1]}", 'line 3: Unknown key "sweep". It belongs at the top'),
        ("measures:\n- general: alpha=2", 'line 1: measures takes text, as in "general:alpha=2,a=0"'),
        ("", "A study is made of"),
        ("data: [a", "not valid YAML"),
        ("rules: a\nsweep: {source: [frequent]}", "source=frequent: Give --rules or --source"),
        (f"sweep: {{seed: {list(range(40))}, max_rules: {list(range(1, 41))}}}", "1,600 runs; the limit is 1,000"),
    ],
)
def test_a_mistake_is_named_with_its_place(cli, write, text, message):
    outcome = cli("run", write("study.yaml", text))
    assert outcome.status != 0
    assert "study.yaml" in outcome.err
    assert message in outcome.err
    assert not Path("rulekit.db").exists()


@pytest.mark.parametrize("text", ["data: URL", "ontology: [URL]", "data_url: {URL}", "sweep: {data_url: [URL]}"])
def test_a_mistake_beside_a_password_does_not_show_it(cli, write, text):
    outcome = cli("run", write("study.yaml", text.replace("URL", "postgresql://me:hunter2@127.0.0.1/sales")))
    assert outcome.status == 2
    assert "hunter2" not in outcome.err
