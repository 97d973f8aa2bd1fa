"""Each check passes a sound plugin and catches one with just that fault."""

import json
from dataclasses import replace
from unittest import SkipTest

import numpy as np
import pytest

import rulekit
from rulekit.api import Distance, Measure, OntologyLoader, Output, Phi, RuleSet, RuleSource, SetDistance
from rulekit.api.ontologies import OntologyDraft
from rulekit.host.registry import Host
from rulekit.testing import CheckFailed, check_plugin, checks_of, sample_data, sample_rules
from rulekit.testing.checks import CONTRACTS
from rulekit_sources import frequent_source


def noise(size):
    return np.random.default_rng().random(size)


def support(rules):
    return rules.counts.n_xy / rules.counts.n


def reweighs(rules):
    rules.ontology.weights[0] += 1
    return support(rules)


def scales_in_place(rules):
    counts = rules.counts.n_xy
    counts /= 2
    return counts


def apart(ontology, a, b):
    return a != b


def clears_b(ontology, a, b):
    found = a != b
    b[:] = 0
    return found


def shifts_in_place(t):
    t -= 1
    return t * t


def mean(pairs):
    return pairs.distances.mean(axis=(1, 2))


def zeroes_distances(pairs):
    pairs.distances[:] = 0
    return mean(pairs)


def pairs_loader(file):
    return OntologyDraft(is_a=[tuple(words) for words in map(str.split, file.text.splitlines()) if len(words) == 2])


def rewrites_file(file):
    file.path.write_bytes(file.content + b"\n")
    return pairs_loader(file)


def loader(function=pairs_loader, **keywords):
    return OntologyLoader("x", function, **{"suffixes": [".pairs"], **keywords})


def one_rule(request):
    return RuleSet.from_sides([(["milk"], ["jam"])])


def empties_baskets(request):
    request.data.baskets.codes[:] = 0
    return one_rule(request)


def miscounts(request):
    rules = frequent_source(request)
    return replace(rules, statistics=rulekit.api.GivenStatistics(rules.counts._replace(n_y=rules.counts.n_y + 1)))


def ranks(ranking, stream):
    print(ranking.ranks, file=stream)


def reverses(ranking, stream):
    ranking.order[:] = ranking.order[::-1].copy()
    ranks(ranking, stream)


SOUND = [
    Measure("x", support, range=(0, 1)),
    Measure("x", lambda rules: np.argsort(support(rules)), per_rule=False),
    Phi("x", lambda t: t * np.log(t), at_zero=0),
    Phi("x", lambda t: 1 / t - 1),
    Distance("x", apart, scale=1, path=lambda ontology, a, b: [a, b]),
    Distance("x", lambda ontology, a, b: a < b, scale=1, symmetric=False),
    SetDistance("x", mean),
    loader(recognises=lambda head: head.startswith(b"apple ")),
    RuleSource("x", one_rule),
    Output("x", ranks),
]
FAULTY = [
    ("declaration", Measure("my measure", support)),
    ("declaration", Measure("x", support, needs="counts")),
    ("result", Measure("x", lambda rules: 1.0)),
    ("result", Measure("x", lambda rules: support(rules)[:, None])),
    ("result", Measure("x", lambda rules: support(rules).astype(str))),
    ("result", Measure("x", lambda rules: support(rules) * np.nan)),
    ("determinism", Measure("x", lambda rules: noise(len(rules)))),
    ("inputs unchanged", Measure("x", reweighs)),
    ("inputs unchanged", Measure("x", scales_in_place)),
    ("edge cases", Measure("x", lambda rules: support(rules) / support(rules).max(), per_rule=False)),
    ("edge cases", Measure("x", lambda rules: [1 / int(count) for count in rules.counts.n_x])),
    ("order", Measure("x", lambda rules: np.cumsum(support(rules)))),
    ("order", Measure("x", lambda rules: support(rules) / support(rules).sum())),
    ("range", Measure("x", lambda rules: rules.score("lift"), range=(0, 1))),
    ("range", Measure("x", lambda rules: rules.counts.n_xy.astype(np.int32) * 8, range=(0, np.inf))),
    ("declaration", Phi("a:b", lambda t: t - 1)),
    ("result", Phi("x", lambda t: np.log(t - 1))),
    ("determinism", Phi("x", lambda t: noise(len(t)))),
    ("inputs unchanged", Phi("x", shifts_in_place)),
    ("edge cases", Phi("x", lambda t: (t - 1) ** 2 + 0 * t[0])),
    ("order", Phi("x", lambda t: t - t.mean())),
    ("range", Phi("x", lambda t: np.where(t > 1e6, -np.inf, t - 1))),
    ("zero at one", Phi("x", lambda t: t * t)),
    ("convexity", Phi("x", np.log)),
    ("limit at zero", Phi("x", lambda t: t * np.log(t))),
    ("limit at zero", Phi("x", lambda t: (t - 1) ** 2, at_zero=0)),
    ("declaration", Distance("x", apart, scale=0)),
    ("result", Distance("x", lambda ontology, a, b: None)),
    ("determinism", Distance("x", lambda ontology, a, b: noise(len(a)))),
    ("inputs unchanged", Distance("x", clears_b)),
    ("edge cases", Distance("x", lambda ontology, a, b: (a != b) * ontology.weights[1])),
    ("order", Distance("x", lambda ontology, a, b: np.sort(a != b))),
    ("range", Distance("x", lambda ontology, a, b: abs(a - b), scale=1)),
    ("zero to itself", Distance("x", lambda ontology, a, b: np.ones(len(a)), scale=1)),
    ("symmetry", Distance("x", lambda ontology, a, b: a < b, scale=1)),
    ("path", Distance("x", apart, scale=1, path=lambda ontology, a, b: [a])),
    ("declaration", SetDistance("", mean)),
    ("result", SetDistance("x", lambda pairs: pairs.distances.mean(axis=1))),
    ("determinism", SetDistance("x", lambda pairs: noise(len(pairs)))),
    ("inputs unchanged", SetDistance("x", zeroes_distances)),
    ("edge cases", SetDistance("x", lambda pairs: np.sort(pairs.distances.reshape(len(pairs), -1))[:, 1])),
    ("order", SetDistance("x", lambda pairs: np.sort(mean(pairs)))),
    ("range", SetDistance("x", lambda pairs: pairs.distances.sum(axis=(1, 2)))),
    ("zero to itself", SetDistance("x", lambda pairs: (mean(pairs) + 1) / 2)),
    ("symmetry", SetDistance("x", lambda pairs: pairs.distances.min(axis=2).max(axis=1))),
    ("item order", SetDistance("x", lambda pairs: pairs.distances[:, 0, 0])),
    ("declaration", loader(suffixes=".pairs")),
    ("result", loader(lambda file: {"apple": "fruit"})),
    ("determinism", loader(lambda file: OntologyDraft(is_a=[("apple", str(noise(1)))]))),
    ("inputs unchanged", loader(rewrites_file)),
    ("edge cases", loader(lambda file: OntologyDraft(is_a=[tuple(line.split()) for line in file.text.splitlines()]))),
    ("recognition", loader(recognises=lambda head: True)),
    ("declaration", RuleSource("x=y", one_rule)),
    ("result", RuleSource("x", lambda request: [(["milk"], ["jam"])])),
    ("result", RuleSource("x", lambda request: RuleSet.from_sides([(["milk"], ["milk"])]))),
    ("result", RuleSource("x", lambda request: RuleSet.from_sides([([0], [1])]))),
    ("result", RuleSource("x", lambda request: RuleSet.from_sides([(["milk"], ["jam"])] * 2))),
    ("determinism", RuleSource("x", lambda request: RuleSet.from_sides([(["milk"], [str(noise(1))])]))),
    ("inputs unchanged", RuleSource("x", empties_baskets)),
    ("edge cases", RuleSource("x", lambda request: (request.data.baskets[5], one_rule(request))[1])),
    ("thresholds", RuleSource("x", lambda request: frequent_source(replace(request, min_count=1)), searches=True)),
    ("thresholds", RuleSource("x", miscounts, searches=True)),
    ("declaration", Output("x", ranks, suffixes=["txt"])),
    ("result", Output("x", lambda ranking, stream: "returned, not written")),
    ("result", Output("x", ranks, binary=True)),
    ("result", Output("x", lambda ranking, stream: stream.close())),
    ("determinism", Output("x", lambda ranking, stream: print(noise(1), file=stream))),
    ("inputs unchanged", Output("x", reverses)),
    ("edge cases", Output("x", lambda ranking, stream: print(ranking.ranks[0], file=stream))),
]

ONTOLOGIES = {
    "a.obo": "format-version: 1.2\n\n[Term]\nid: F:1\nname: fruit\n\n[Term]\nid: F:2\nname: apple\nis_a: F:1\n",
    "a.rdf": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"><rdfs:Class rdf:about="urn:x:apple">
        <rdfs:subClassOf rdf:resource="urn:x:fruit"/></rdfs:Class></rdf:RDF>""",
    "a.owx": """<Ontology xmlns="http://www.w3.org/2002/07/owl#"><SubClassOf><Class IRI="urn:x:apple"/>
        <Class IRI="urn:x:fruit"/></SubClassOf></Ontology>""",
    "a.ttl": "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n<urn:x:apple> rdfs:subClassOf <urn:x:fruit> .\n",
    "a.ofn": "Prefix(:=<urn:x:>)\nOntology(<urn:x>\nSubClassOf(:apple :fruit)\n)\n",
    "a.json": json.dumps(
        {"graphs": [{"nodes": [{"id": "a"}, {"id": "f"}], "edges": [{"sub": "a", "pred": "is_a", "obj": "f"}]}]}
    ),
    "a.jsonld": json.dumps(
        {
            "@context": {"rdfs": "http://www.w3.org/2000/01/rdf-schema#"},
            "@id": "urn:x:apple",
            "rdfs:subClassOf": {"@id": "urn:x:fruit"},
        }
    ),
    "a.yaml": "concepts:\n  fruit: [apple, kiwi]\n",
    "a.txt": "fruit > apple\nfruit > kiwi\n",
    "a.csv": "child,parent\napple,fruit\nkiwi,fruit\n",
}


@pytest.fixture
def pairs(write):
    return [write("shop.pairs", "apple fruit\nkiwi fruit\nfruit food\n")]


def label(value):
    return value if isinstance(value, str) else value.role


@pytest.mark.parametrize("descriptor", SOUND, ids=label)
def test_a_sound_plugin_passes(descriptor, pairs):
    assert sum(finding.status == "passed" for finding in check_plugin(descriptor, samples=pairs)) >= 5


@pytest.mark.parametrize(("name", "descriptor"), FAULTY, ids=label)
def test_a_check_catches_its_fault(name, descriptor, pairs):
    (check,) = (check for check in checks_of(descriptor, samples=pairs) if check.name == name)
    with pytest.raises(AssertionError, match=name):
        check()


def test_every_check_has_a_faulty_plugin_above():
    every = {(kind, name) for kind, contract in CONTRACTS.items() for name in contract.checks}
    assert {(type(descriptor), name) for name, descriptor in FAULTY} == every


@pytest.mark.parametrize("plugin", ["rulekit_measures", "rulekit_distances", "rulekit_outputs"])
def test_the_built_in_plugins_pass(plugin):
    checked = {(finding.kind, finding.name) for finding in check_plugin(plugin) if finding.status == "passed"}
    assert checked == {(offered.role, offered.name) for owner, offered in Host().offers if owner.name == plugin}


def test_the_built_in_loaders_pass(write):
    findings = check_plugin("rulekit_ontologies", samples=[write(*sample) for sample in ONTOLOGIES.items()])
    assert {finding.status for finding in findings if finding.check == "result"} == {"passed"}


def test_the_built_in_sources_pass(write):
    findings = check_plugin("rulekit_sources", samples=[write("rules.txt", "a, b -> c\n")])
    assert [finding.status for finding in findings if finding.check == "result"] == ["passed"] * 3


def test_what_cannot_be_checked_is_skipped_and_says_why():
    needy = Measure("x", lambda rules, *, weight: weight * support(rules))
    assert {finding[3:] for finding in check_plugin(needy)} == {
        ("skipped", "Check it by name, with its parameters: x:weight=…")
    }
    assert {finding.status for finding in check_plugin("x:weight=2", plugins=[needy])} == {"passed"}
    with pytest.raises(SkipTest, match="--sample"):
        checks_of(loader())[1]()


def test_a_bare_function_is_checked_as_a_measure():
    with pytest.raises(CheckFailed, match=r"measure scales_in_place: inputs unchanged.*read-only"):
        check_plugin(scales_in_place)


def test_the_sample_rules_have_the_counts_of_the_sample_data():
    rules, data = sample_rules(), sample_data()
    baskets = list(map(set, data.baskets.to_lists(data.items)))
    sides = zip(*rules.rule_set.sides(), strict=True)
    assert rules.counts.n_xy.tolist() == [sum({*x, *y} <= basket for basket in baskets) for x, y in sides]
