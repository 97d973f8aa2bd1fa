"""The ontology that options name: files, a stored name, or an object."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekit.base.errors import InputError, UsageError
from rulekit.base.spec import OntologyOptions
from rulekit.contract.descriptors import OntologyLoader
from rulekit.host.registry import Host
from rulekit.model.ontology import Ontology

if TYPE_CHECKING:
    from rulekit.store import Store


def load(options: OntologyOptions, host: Host, store: "Store | None") -> Ontology:
    """A file wins over a stored ontology of the same name."""
    from rulekit.ontology.loading import load_files

    sources = [_stored(source, store) or source for source in options.ontology]
    if any(isinstance(source, Ontology) for source in sources):
        if len(sources) > 1:
            raise UsageError("Only files can be merged. Give a stored or loaded ontology on its own.")
        return sources[0].in_language(options.language) if "language" in options.settings() else sources[0]
    return load_files(sources, options, [host.bind(OntologyLoader, loader) for loader in host.all(OntologyLoader)])


def _stored(source: Any, store: "Store | None") -> Ontology | None:
    if not isinstance(source, Path) or source.exists():
        return None
    if store is not None and (named := store.named_ontology(str(source))):
        return named
    raise InputError(source, "there is no such file, and no stored ontology has this name.")
