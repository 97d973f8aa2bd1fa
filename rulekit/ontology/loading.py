"""From files to an ontology: choosing each file's loader, and merging what the loaders find."""

import os
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

from rulekit.base.errors import PluginError
from rulekit.base.notices import progress, warn
from rulekit.base.spec import OntologyOptions
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import OntologyLoader
from rulekit.data.files import read_bytes, suffix_of
from rulekit.model.ontology import Ontology
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyDraft, OntologyFile
from rulekit.ontology.objects import draft_of, file_of

HEAD_BYTES = 1 << 16


def load_files(paths: Sequence[Any], options: OntologyOptions, loaders: Sequence[Bound[OntologyLoader]]) -> Ontology:
    """Merge files into one ontology. An entry may also be an `Ontology`, a draft, an `rdflib.Graph`, a nested
    mapping or a DataFrame."""
    with progress("Reading the ontology"):
        if len(paths) == 1 and isinstance(paths[0], Ontology):
            ontology = paths[0] if options.language == "en" else paths[0].in_language(options.language)
        else:
            ontology = build([_draft(source, options, loaders) for source in paths], options.language)
    if walked := {id: w for source in paths if isinstance(source, Ontology) for id, w in source.walked.items()}:
        ontology = replace(ontology, walked={id: w for id, w in walked.items() if id in ontology.relations})
    languages = sorted(filter(None, ontology.translations))
    wanted = options.language.lower().replace("_", "-").partition("-")[0]
    if wanted != "en" and wanted not in {language.partition("-")[0] for language in languages}:
        others = f" Its languages: {', '.join(languages)}." if languages else ""
        warn(f'The ontology has no labels in "{options.language}".{others}')
    return ontology


def _draft(source: Any, options: OntologyOptions, loaders: Sequence[Bound[OntologyLoader]]) -> OntologyDraft:
    if isinstance(source, Ontology):
        return draft_of(source)
    if isinstance(source, OntologyDraft):
        return source
    if isinstance(source, str | os.PathLike):
        return read_draft(OntologyFile(Path(source), read_bytes(source), options), loaders)
    with file_of(source, options) as file:
        return read_draft(file, loaders)


def read_draft(file: OntologyFile, loaders: Sequence[Bound[OntologyLoader]]) -> OntologyDraft:
    """Read one file with the loader that its content, else its name, calls for."""
    if not file.content[:HEAD_BYTES].strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff") and len(file.content) < HEAD_BYTES:
        raise file.error("The file is empty.")
    if file.content.startswith(b"version https://git-lfs"):
        raise file.error("This is a Git LFS pointer, not the file itself. Run git lfs pull.", 1)
    loader = _loader_for(file, loaders)
    draft = loader(file)
    if not isinstance(draft, OntologyDraft):
        raise PluginError(f"{loader} returned {type(draft).__name__}; expected an OntologyDraft.")
    with loader.blamed():
        _check_types(draft)
    if not draft.concepts and not draft.is_a:
        raise file.error(f"Read as {loader.descriptor.name}, it holds no classes, terms or concepts.")
    draft.source = str(file.path)
    return draft


def _check_types(draft: OntologyDraft) -> None:
    draft.is_a, draft.concepts = list(draft.is_a), list(draft.concepts)
    for child, parent in draft.is_a:
        if not (isinstance(child, str) and isinstance(parent, str) and child and parent):
            raise TypeError(f"is_a takes pairs of ids, as text, not {(child, parent)!r}")
    if not all(isinstance(concept, str) and concept for concept in draft.concepts):
        raise TypeError("concepts takes ids, as text")
    if not all(isinstance(label, str) for label in draft.labels.values()):
        raise TypeError("labels must be text")
    if not all(isinstance(number, Real) for number in (*draft.weights.values(), *draft.memberships.values())):
        raise TypeError("weights and memberships must be numbers")


def _loader_for(file: OntologyFile, loaders: Sequence[Bound[OntologyLoader]]) -> Bound[OntologyLoader]:
    """A plugin for a format of its own must win over built-in loaders that only think they know the content."""
    name, head = file.path.name.lower().removesuffix(".gz"), file.content[:HEAD_BYTES]

    def recognises(loader: Bound[OntologyLoader]) -> bool:
        with loader.blamed():
            return loader.descriptor.recognises is not None and loader.descriptor.recognises(head)

    by_name = [loader for loader in loaders if name.endswith(tuple(map(str.lower, loader.descriptor.suffixes)))]
    if len(by_name) == 1 and by_name[0].descriptor.recognises is None:
        return by_name[0]
    by_content = list(filter(recognises, loaders))
    plain_text = [loader for loader in loaders if ".txt" in loader.descriptor.suffixes]
    # Plugins that the user added come last in `loaders`, and so first among equals here.
    both = [loader for loader in by_content if loader in by_name]
    for candidates in (both[::-1], by_content, by_name[::-1], plain_text):
        if candidates:
            return candidates[0]
    raise file.error(f'No loader reads "{suffix_of(file.path)}" files.')
