import json
import zlib
from dataclasses import fields, replace

import pytest

from rulekit.base.errors import RulekitError
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyDraft
from rulekit.ontology.objects import draft_of
from rulekit.ontology.record import from_bytes, ontology_digest, to_bytes

FULL = build(
    OntologyDraft(
        is_a=[("a", "top"), ("b", "top"), ("b", "other")],
        labels={"top": "Tôp\0", "i": "One"},
        translations=[("a", "de", "Ah"), ("a", "en", "Ay")],
        synonyms=[("b", "bee")],
        aliases=[("a", "007"), ("R:1", "part_of")],
        weights={"a": 0.1},
        memberships={("b", "other"): 1 / 3},
        relations=[("a", "R:1", "b")],
        instances=[("i", "a")],
        levels=["upper", "lower"],
    )
)


def test_every_field_survives():
    original = replace(FULL, walked={"R:1": 2.0})
    copy = from_bytes(to_bytes(original))
    for entry in fields(original):
        assert repr(getattr(copy, entry.name)) == repr(getattr(original, entry.name)) or (
            getattr(copy, entry.name) == getattr(original, entry.name)
        )
    assert ontology_digest(copy) == ontology_digest(original) != ontology_digest(FULL)


def test_an_ontology_can_be_merged_again_without_loss():
    assert ontology_digest(build(draft_of(FULL))) == ontology_digest(FULL)


@pytest.mark.parametrize(
    "change",
    [{"parents": [0, 0, 9, 1, 2]}, {"parent_counts": [1]}, {"aliases": {"x": -1}}, {"weights": [0] * 5}, {"ids": 3}],
)
def test_a_damaged_record_is_refused(change):
    header, _, packed = to_bytes(FULL).partition(b"\n")
    record = json.loads(zlib.decompress(packed)) | change
    with pytest.raises(RulekitError, match="damaged"):
        from_bytes(header + b"\n" + zlib.compress(json.dumps(record).encode()))


def test_a_cut_or_newer_record_is_refused():
    with pytest.raises(RulekitError, match="damaged"):
        from_bytes(to_bytes(FULL)[:-30])
    with pytest.raises(RulekitError, match="newer"):
        from_bytes(to_bytes(FULL).replace(b" 1\n", b" 2\n", 1))
