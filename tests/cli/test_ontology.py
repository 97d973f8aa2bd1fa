import re

import pytest

from tests.support import CONFIG, ROOT

FOOD = CONFIG / "food.yaml"
LOADER = """
from rulekit.api import OntologyLoader, hookimpl
from rulekit.api.ontologies import OntologyDraft

@hookimpl
def rulekit_ontology_loaders():
    yield OntologyLoader("pairs", lambda file: {}, suffixes=[".pairs"])
"""


def test_info_counts_the_virtual_root_only_towards_depth(cli, write):
    info = cli("ontology", "info", write("t.txt", "a > b\nc > d > e\n"), "--format", "json").json()
    assert [info[key] for key in ("concepts", "edges", "roots", "depth")] == [5, 3, 2, 3]
    assert cli("ontology", "info", FOOD).out.split()[:2] == ["concepts", "16"]


@pytest.mark.parametrize(
    ("options", "printed"),
    [([], "4"), (["--weight", "Apple=2.5"], "5.5"), (["--weight", "Apple=2.5", "--distance", "edges"], "4")],
)
def test_distance_prints_only_the_number(cli, options, printed):
    assert cli("ontology", "distance", FOOD, "Apple", "Meat", *options)[:2] == (0, printed + "\n")


def test_a_misspelt_concept_is_a_wrong_call(cli):
    outcome = cli("ontology", "distance", FOOD, "Aple", "Meat")
    assert outcome.status == 2
    assert '"Apple"' in outcome.err


def test_add_makes_versions_that_other_commands_take(cli, write):
    more = write("more.csv", "child,parent\nPear,Fruit\n")
    assert cli("ontology", "add", FOOD, "food", "-m", "first").out == "food@1\n"
    assert cli("ontology", "add", FOOD, "food", "--ontology", more).out == "food@2\n"
    assert cli("ontology", "info", "food@1", "--format", "json").json()["concepts"] == 16
    assert cli("ontology", "distance", "food", "Pear", "Kiwi").out == "2\n"
    assert cli("ontology", "distance", "food@1", more, "Pear", "Kiwi").out == "2\n"


def test_a_bad_file_creates_no_store(cli, write, tmp_path):
    assert cli("ontology", "add", write("empty.csv", ""), "food").status == 1
    assert not (tmp_path / "rulekit.db").exists()


def test_a_loader_of_ones_own_wins_over_content_that_looks_familiar(cli, write):
    plugin = write("pairs.py", LOADER.format("OntologyDraft([line.split(' > ') for line in file.text.splitlines()])"))
    file = write("x.pairs", "a > top\nb > top\n")
    assert cli("ontology", "distance", file, "a", "b", "--plugin", plugin).out == "2\n"


@pytest.mark.parametrize(
    "result", ["None", "OntologyDraft([(1, 2)])", "OntologyDraft([('a', 'b')], weights={'a': 'x'})"]
)
def test_a_loader_that_returns_the_wrong_thing_is_named(cli, write, result):
    outcome = cli("ontology", "info", write("x.pairs", "a"), "--plugin", write("pairs.py", LOADER.format(result)))
    assert outcome.status == 1
    assert 'The loader "pairs" of plugin pairs.py' in outcome.err


def test_the_examples_in_the_manual(cli, write):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/ontologies.md").read_text(), re.DOTALL)
    _, tree, parents, levels, paths, plugin = (write(f"{n}.{kind}", text) for n, (kind, text) in enumerate(blocks))
    for arguments, expected in [
        ((tree, "Jam", "Kiwifruit"), "8.5"),
        ((parents, "Jam", "Fresh fruit"), "1.5"),
        ((levels, "007", "Cola"), "6"),
        ((paths, "Apple", "Meat"), "3"),
        ((write("x.says", "Apple is a Fruit\n"), "Apple", "Fruit", "--plugin", plugin), "1"),
    ]:
        assert cli("ontology", "distance", *arguments).out == expected + "\n"
