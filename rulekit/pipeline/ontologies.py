"""The ontology that options name: files, a stored name, or an object."""

from typing import TYPE_CHECKING, Any

from rulekit.base.errors import InputError
from rulekit.base.spec import OntologyOptions
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import OntologyLoader
from rulekit.host.registry import Host
from rulekit.model.ontology import Ontology
from rulekit.pipeline.stored_names import may_be_name

if TYPE_CHECKING:
    from rulekit.store import Store


def load(options: OntologyOptions, host: Host, store: "Store | None") -> Ontology:
    from rulekit.ontology.loading import load_files

    sources = [_stored(source, store) or source for source in options.ontology]
    return load_files(sources, options, loaders(host))


def loaders(host: Host) -> list[Bound[OntologyLoader]]:
    return [host.bind(OntologyLoader, loader) for loader in host.all(OntologyLoader)]


def _stored(source: Any, store: "Store | None") -> Ontology | None:
    if not may_be_name(source):
        return None
    if store is not None and (named := store.named_ontology(str(source))):
        return named
    raise InputError(source, "there is no such file, and no stored ontology has this name.")
