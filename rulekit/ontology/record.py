"""An ontology as bytes. Stores hold this format, so a change needs a new version and a reader for the old one."""

import json
import zlib
from typing import Any

import numpy as np

from rulekit.base.digests import digest
from rulekit.base.errors import RulekitError
from rulekit.model.arrays import Index, Ragged, offsets_of
from rulekit.model.ontology import Arcs, Ontology

_MAGIC = b"rulekit-ontology "
_VERSION = b"1"
_MAX_UNPACKED = 2 << 30


def to_bytes(ontology: Ontology) -> bytes:
    """A line with the version, then deflated JSON."""
    return _MAGIC + _VERSION + b"\n" + zlib.compress(_json(ontology), 1)


def ontology_digest(ontology: Ontology) -> str:
    """Of the content. Unlike a digest of `to_bytes` it does not depend on the build of zlib."""
    return digest(_json(ontology))


def from_bytes(content: bytes) -> Ontology:
    """Checked, because a store may come from someone else and compiled code trusts these arrays."""
    header, _, packed = bytes(content).partition(b"\n")
    if header.startswith(_MAGIC) and header != _MAGIC + _VERSION:
        raise RulekitError("The stored ontology was written by a newer rulekit. Upgrade to read it.")
    try:
        ontology = _ontology(json.loads(zlib.decompressobj().decompress(packed, _MAX_UNPACKED)))
        if not header.startswith(_MAGIC) or not _is_sound(ontology):
            raise ValueError("its parts do not fit together")
    except (zlib.error, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise RulekitError(f"The stored ontology is damaged: {error}.") from error
    return ontology


def _json(ontology: Ontology) -> bytes:
    record = {
        "ids": list(ontology.ids),
        "labels": list(ontology.labels),
        "parent_counts": ontology.parents.sizes.tolist(),
        "parents": ontology.parents.codes.tolist(),
        "weights": _unless_ones(ontology.weights),
        "memberships": _unless_ones(ontology.memberships),
        "virtual_root": bool(ontology.virtual_root),
        "aliases": dict(ontology.aliases),
        "translations": {tag: sorted(texts.items()) for tag, texts in ontology.translations.items()},
        "synonyms": list(ontology.synonyms),
        "paths": bool(ontology.paths),
        "levels": list(ontology.levels),
        "individuals": dict(ontology.individuals),
        "relations": {id: [ends.tolist() for ends in arcs] for id, arcs in ontology.relations.items()},
        "relation_names": dict(ontology.relation_names),
        "walked": {id: float(multiple) for id, multiple in ontology.walked.items()},
    }
    return json.dumps(record, sort_keys=True, separators=(",", ":"), default=int, check_circular=False).encode()


def _unless_ones(numbers: Any) -> list[float] | None:
    return None if np.all(numbers == 1) else np.asarray(numbers, np.float64).tolist()


def _ontology(record: dict[str, Any]) -> Ontology:
    parents = Ragged(offsets_of(np.array(record["parent_counts"], np.int64)), np.array(record["parents"], np.int32))
    return Ontology(
        ids=record["ids"],
        labels=record["labels"],
        parents=parents,
        weights=np.array(record["weights"] or np.ones(len(parents)), np.float64),
        memberships=np.array(record["memberships"] or np.ones(len(parents.codes)), np.float64),
        virtual_root=record["virtual_root"],
        aliases=record["aliases"],
        translations={tag: dict(texts) for tag, texts in record["translations"].items()},
        synonyms=list(map(tuple, record["synonyms"])),
        paths=record["paths"],
        levels=tuple(record["levels"]),
        individuals={id: (label, classes) for id, (label, classes) in record["individuals"].items()},
        relations={id: Arcs(*np.array(ends, np.int32)) for id, ends in record["relations"].items()},
        relation_names=record["relation_names"],
        walked=record["walked"],
    )


def _is_sound(ontology: Ontology) -> bool:
    parents = ontology.parents
    named = [*ontology.aliases.values(), *(concept for _, concept in ontology.synonyms)]
    named += [concept for _, classes in ontology.individuals.values() for concept in classes]
    named += [concept for texts in ontology.translations.values() for concept in texts]
    references: list[Index] = [
        np.array(named, np.int64),
        parents.codes,
        *(e for arcs in ontology.relations.values() for e in arcs),
    ]
    return bool(
        len(ontology) == len(ontology.labels) == len(ontology.weights) == len(parents) > 0
        and parents.offsets[-1] == len(parents.codes) == len(ontology.memberships)
        and np.all(parents.sizes[1:] > 0)
        and np.all(parents.codes < parents.rows)
        and all(np.all((concepts >= 0) & (concepts < len(ontology))) for concepts in references)
        and np.all((ontology.weights > 0) & np.isfinite(ontology.weights))
        and np.all((ontology.memberships > 0) & (ontology.memberships <= 1))
        and all(id in ontology.relations and multiple > 0 for id, multiple in ontology.walked.items())
    )
