"""Telling `--ontology NAME` and `--rules NAME` from files."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekit.base.spec import Spec

if TYPE_CHECKING:
    from rulekit.store import Store


def may_be_name(source: Any) -> bool:
    """A file wins over a stored name, and a stored name over a folder."""
    return isinstance(source, Path) and len(source.parts) == 1 and (source.is_dir() or not source.exists())


def with_versions(spec: Spec, store: "Store | None") -> Spec:
    """With `NAME@2` for each `NAME`, so that a run records exactly what it used."""
    if store is None or not any(map(may_be_name, (*spec.ontology, spec.rules))):
        return spec
    newest = {(entry.kind, entry.name): Path(str(entry)) for entry in store.entries()}

    def pinned(kind: Any, source: Any) -> Any:
        return newest.get((kind, str(source)), source) if may_be_name(source) else source

    ontology = tuple(pinned("ontology", source) for source in spec.ontology)
    return replace(spec, ontology=ontology, rules=pinned("rules", spec.rules))
