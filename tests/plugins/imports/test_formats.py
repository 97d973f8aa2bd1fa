import gzip
import json
import random

import numpy as np
import pytest

from rulekit.api import InputError
from rulekit_sources.imports import read_rules
from tests.plugins.imports.writers import FORMS, known_counts, random_rules, ratios_of, sides_of


def written(name, seed):
    writer, items = FORMS[name]
    rules = random_rules(seed, items)
    content = writer(rules)
    return rules, content if isinstance(content, bytes) else content.encode()


@pytest.mark.parametrize("name", FORMS)
def test_rules_come_back_and_no_count_is_wrong(name, write):
    for seed in range(8):
        expected, content = written(name, seed)
        rules = read_rules(write(name, content))
        assert sides_of(rules) == [(set(rule.x), set(rule.y)) for rule in expected]
        for found, rule in zip(known_counts(rules), expected, strict=True):
            assert all(count in (None, true) for count, true in zip(found, rule[2:], strict=True))
        if name != "hand.txt":
            assert ratios_of(rules, "confidence") == pytest.approx([rule.figures[1] for rule in expected], abs=5.1e-4)


@pytest.mark.parametrize("name", ["write.csv", "write-blanks.txt", "write-unquoted.csv", "csv2.csv", "model.xml"])
def test_full_precision_gives_every_count(name, write):
    for seed in range(8):
        expected, content = written(name, seed)
        assert known_counts(read_rules(write(name, content))) == [list(rule[2:]) for rule in expected]


@pytest.mark.parametrize("name", [name for name in FORMS if not name.endswith((".xlsx", ".parquet"))])
def test_the_way_a_file_was_saved_changes_nothing(name, write):
    _, content = written(name, 0)
    clean = read_rules(write(name, content))
    text = content.decode().replace("\r\n", "\n")
    variants = [
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
        text.rstrip().encode(),
        f"{text}\n\n".encode(),
        gzip.compress(content),
    ]
    for variant in variants:
        rules = read_rules(write("rules", variant))
        assert (sides_of(rules), known_counts(rules)) == (sides_of(clean), known_counts(clean))


@pytest.mark.parametrize("name", FORMS)
def test_a_damaged_file_gives_rules_or_one_message(name, write):
    _, content = written(name, 1)
    draw, refused = random.Random(name), 0
    scraps = [bytes([byte]) for byte in b"\"'{}[](),;:=<>\\\n\t #-0\xff\0"] + [b"1e999", b"null", b" => ", b""]
    for attempt in range(40):
        start = draw.randrange(len(content))
        rest = b"" if attempt % 4 == 0 else draw.choice(scraps) + content[start + draw.choice([0, 1, 9, 90]) :]
        path = write(name, content[:start] + rest)
        try:
            rules = read_rules(path)
        except InputError as error:
            assert str(error).startswith(str(path))
            refused += 1
        else:
            assert not (np.array(rules.counts) < 0).any()
    assert refused


def test_every_public_sample_gives_its_expected_rules(shared):
    expectations = sorted((shared / "exports").glob("*.expected.json"))
    assert len(expectations) >= 24
    for expectation in expectations:
        stem = expectation.name.removesuffix(".expected.json")
        (path,) = (path for path in expectation.parent.glob(f"{stem}.*") if path != expectation)
        rules = read_rules(path)
        expected = {
            (frozenset(rule["antecedent"]), frozenset(rule["consequent"])): rule
            for rule in json.loads(expectation.read_text())["rules"]
        }
        keys = [(frozenset(x), frozenset(y)) for x, y in sides_of(rules)]
        assert len(keys) == len(expected) and set(keys) == set(expected), stem
        columns = {"count": rules.counts.n_xy, **{name: ratios_of(rules, name) for name in ("support", "confidence")}}
        absent = {"count": ("mlxtend", "efficient", "spark"), "support": ("weka", "spmf"), "confidence": ()}
        for name, column in columns.items():
            if stem.startswith(absent[name]):
                assert np.isnan(column).all(), (stem, name)
            else:
                tolerance = 5.1e-4 if stem == "efficient-apriori" else 1e-9
                assert column == pytest.approx([expected[key][name] for key in keys], abs=tolerance), (stem, name)
