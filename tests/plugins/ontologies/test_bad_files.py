import gzip
import json
import random
import subprocess
import sys

import pytest

from rulekit.base.errors import InputError
from tests.plugins.ontologies.samples import FORMAL, OBO, TURTLE
from tests.support import CONFIG

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e:">{}</rdf:RDF>'
OWL = '<Ontology xmlns="http://www.w3.org/2002/07/owl#">{}</Ontology>'
SAMPLES = {
    **FORMAL,
    "food.csv": (CONFIG / "food.csv").read_text(),
    "tree.yaml": (CONFIG / "food.yaml").read_text() + "parents: {Tomato: [Fruit]}\nweights: {Kiwi: 7}\n",
    "levels.csv": "sku,name,category,department\n1,Apple,Fruit,Food\n2,Kiwi,Fruit,Food\n3,Cola,Soda,Drink\n",
    "paths.txt": "1 - Food\n2 - Food > Fruit\n3 - Food > Fruit > Apple\n",
}


def mutated(text, chance):
    at, other = chance.randrange(len(text)), chance.randrange(len(text))
    length = chance.choice([1, 1, 3, 30])
    insertion = chance.choice(["", "", text[other : other + length], chance.choice("\"'<>()[]{}:,;\\\n\0&#é")])
    return text[:at] + insertion + chance.choice([text[at:], text[at + length :], text[at + length :], ""])


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_loads_or_gets_a_message(load, name):
    chance, refused = random.Random(name), 0
    for _ in range(100):
        try:
            assert len(load(name, mutated(SAMPLES[name], chance))) > 0
        except InputError as error:
            refused += 1
            assert name in str(error)
    assert refused > 0


@pytest.mark.parametrize("name", ["x.rdf", "x.owx", "x.ofn", "x.json", "x.jsonld"])
def test_a_file_that_is_cut_off_at_any_line_is_refused(load, name):
    lines = FORMAL[name].strip().splitlines(keepends=True)
    for count in range(1, len(lines), 3):
        with pytest.raises(InputError):
            load(name, "".join(lines[:count]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.owl", "", "empty"),
        ("x.obo", "\n \n", "empty"),
        ("x.obo", "format-version: 1.2\n", "no classes, terms or concepts"),
        ("x.obo", "[Term]\nid: a\n\n[Term]\nname: b\n\n[Term]\nid: c\n", r"line 4: This \[Term\] has no id"),
        ("x.obo", "[Term]\nid: a\nis_a: \n", 'line 3: "is_a" has no value'),
        ("x.obo", "[Term]\nid: a\nis_a b\n", 'line 3: Expected "tag: value"'),
        ("x.obo", "[Term]\nid: a\nis_obsolete: true\n", "All its terms are obsolete"),
        ("x.obo", "ontology: x\n[Term]\nid: X:1\nis_a: X:", "line 4: .* cut off"),
        ("x.obo.gz", gzip.compress(FORMAL["x.obo"].encode(), mtime=0)[:-20], "cut short"),
        ("x.ttl", TURTLE + "obo:X_1 rdfs:label", "Not valid Turtle"),
        ("x.ttl", "<urn:a> <urn:b> <urn:c> .\n<urn:a> ex:b 1 .", "line 2: Not valid Turtle: .*ex:"),
        ("x.ttl", "<urn:a> <urn:b> <urn:c> .", "no classes, terms or concepts"),
        ("x.ofn", "Ontology(\nSubClassOf(ex:a ex:b))", 'line 2: The prefix of "ex:a"'),
        ("x.owl", "<!DOCTYPE html><html><body>Not found</body></html>", "starts with <html>"),
        ("x.owl", "Ontology: <urn:x>\nClass: A\n    SubClassOf: B\n", "Manchester"),
        ("x.owl", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("x.csv", bytes(range(256)), "not text"),
        ("x.json", '{"graphs": [{"edges": [{"sub": "a"}]}]}', "entry 1 of \"edges\": It has no 'pred'"),
        ("x.json", '[{"rank": 1, "antecedent": ["a"]}]', "Is this an ontology"),
        ("x.jsonld", '{"@context": "context.jsonld", "@id": "urn:a"}', "context.jsonld.*fetches nothing"),
        ("x.owl", '<!DOCTYPE r [<!ENTITY x SYSTEM "other.txt">]>' + RDF.format("&x;"), "fetches nothing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_one_message_with_place_and_cause(load, name, content, message):
    with pytest.raises(InputError, match=message):
        load(name, content)


def bombs():
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    laughs = f'<!DOCTYPE r [<!ENTITY e0 "ha">{laughs}]>'
    wide = f'<!DOCTYPE r [<!ENTITY e12 "{"x" * 9000}">]>'
    deep = 50_000
    context = {**{f"t{n}": f"t{n + 1}:x/" for n in range(deep)}, f"t{deep}": OBO}
    shared = "".join(f"<urn:c{n}> rdfs:subClassOf _:all .\n" for n in range(20_000))
    members = " ".join(f"<urn:m{n}>" for n in range(20_000))
    return {
        "laughs.owl": laughs + RDF.format("<e:A><e:p>&e12;</e:p></e:A>"),
        "laughs.owx": laughs + OWL.format("<Import>&e12;</Import>"),
        "wide.owl": wide + RDF.format(f"<e:A><e:p>{'&e12;' * 300_000}</e:p></e:A>"),
        "deep.owl": RDF.format("<e:A><e:p>" * deep + "</e:p></e:A>" * deep),
        "deep.owx": OWL.format("<a>" * deep + "</a>" * deep),
        "deep.ofn": "Ontology(" + "A(" * deep + ")" * (deep + 1),
        "quoted.ttl": "<urn:a> <urn:p> " + "<<( <urn:a> <urn:p> " * deep + "1" + ")>>" * deep + ".",
        "prefix.ttl": f"@prefix p: <urn:{'x' * 200_000}> ." + "".join(f"p:{n} a p:a .\n" for n in range(deep)),
        "shared.ttl": f"{TURTLE}{shared}_:all owl:intersectionOf ({members}) .",
        "terms.jsonld": json.dumps({"@context": context, "@id": "urn:a", "t0": "x"}),
        "deep.jsonld": '{"@graph":' * deep + "[]" + "}" * deep,
        "deep.yaml": "{a: " * deep + "}" * deep,
        "laughs.yaml": "a0: &a0 [x, y]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
        "long names.yaml": f"? {'x' * 200_000}\n: [{', '.join(map(str, range(deep)))}]",
        "deep.txt": " > ".join(map(str, range(deep))),
        "zeros.obo.gz": gzip.compress(b"\n" * (1 << 24)) * 200,
    }


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_files_past_the_limits_are_refused_under_a_memory_cap(write):
    code = """
import resource, sys, rulekit
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
for path in sys.argv[1:]:
    try:
        print(rulekit.load_ontology(path))
    except rulekit.RulekitError as error:
        print(error)
"""
    files = [write(name, content) for name, content in bombs().items()]
    done = subprocess.run([sys.executable, "-c", code, *files], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr[-500:]
    for file, message in zip(files, done.stdout.splitlines(), strict=True):
        assert message.startswith(str(file))
        assert "limit" in message or "too deeply" in message
