"""A nested tree in YAML or JSON."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from rulekit.api.ontologies import OntologyDraft, OntologyFile, suggestion
from rulekit.api.reading import read_yaml
from rulekit_ontologies.amounts import positive_number
from rulekit_ontologies.path_lines import path_names

_SECTIONS = ("concepts", "parents", "weights", "memberships", "labels", "synonyms")
_REMARKS = ("name", "title", "description", "version")
_EXAMPLE = '"Fruit: [Apple, Kiwi]"'
_NOTHING = (None, "", "~", "null")
# YAML joins such lines into one name.
_BARE_LINES = re.compile(
    r"""^(?!description:)[^\n#:]++: *+\r?\n( ++)(?!- |[\[{"'#])([^\n:]++)\n\1[^\s#]""", re.MULTILINE
)


def read_tree(file: OntologyFile) -> OntologyDraft:
    document = read_yaml(file.text, file.path)
    if not isinstance(document, dict | list):
        raise file.error(f"Expected a tree of concepts, such as {_EXAMPLE}.")
    if bare := _BARE_LINES.search(file.text):
        cause = f'"{bare[2].strip():.40}" and the line below it would be one name. Start each with "- ".'
        raise file.error(cause, file.text.count("\n", 0, bare.start(2)) + 1)
    if isinstance(document, dict) and "concepts" in map(str.lower, document):
        sections = {key.lower(): value for key, value in document.items()}
        _refuse_indented_sections(file, sections["concepts"])
    else:
        _refuse_other_documents(file, document)
        sections = {"concepts": document}
    for key in sections:
        if key not in _SECTIONS + _REMARKS:
            raise file.error(f'Unknown key "{key}".{suggestion(key, _SECTIONS)} Choices: {", ".join(_SECTIONS)}.')
    reader = _Reader(file, sections)
    reader.add(None, sections["concepts"])
    reader.add_details()
    return reader.draft


def _refuse_indented_sections(file: OntologyFile, tree: Any) -> None:
    for key in _SECTIONS[1:]:
        if isinstance(tree, dict) and isinstance(tree.get(key), dict):
            raise file.error(f'"{key}" is indented under "concepts". Move it to the left.', _line_of(file, f"{key}:"))


def _refuse_other_documents(file: OntologyFile, document: Any) -> None:
    """Settings, studies and lists of records have plain values at the top, and a tree has none."""
    parts = document if isinstance(document, list) else [document]
    entries = [entry for part in parts if isinstance(part, dict) for entry in part.items()]
    for key, value in entries:
        if isinstance(value, str) and value not in _NOTHING:
            cause = (
                f'"{key}: {value[:40]}" is not a concept with its children, such as {_EXAMPLE}. Is this an ontology?'
            )
            raise file.error(cause, _line_of(file, key))
    keys = [key for key, _ in entries]
    if {"support", "confidence"} <= set(keys):
        raise file.error("It has the keys of a file of rules. Is this an ontology?")
    if {"parents", "weights"} & set(keys):
        misspelt = next((key for key in keys if suggestion(key, ["concepts"])), None)
        raise file.error(
            'The tree must stand under the key "concepts".', _line_of(file, misspelt) if misspelt else None
        )
    if not any(value for _, value in entries):
        raise file.error(f"No concept has children. Expected a tree such as {_EXAMPLE}.")


def _line_of(file: OntologyFile, name: str, section: str = "") -> int | None:
    """Where a name is first written, after the start of a section."""
    at = file.text.find(name, max(file.text.find(f"\n{section}:"), 0) if section else 0)
    return file.text.count("\n", 0, at) + 1 if at >= 0 else None


class _Reader:
    def __init__(self, file: OntologyFile, sections: Mapping[str, Any]) -> None:
        self.file, self.sections = file, sections
        self.draft = OntologyDraft(source=str(file.path))
        self.named: dict[str, list[str]] = defaultdict(list)

    def add(self, parent: str | None, children: Any) -> None:
        if isinstance(children, dict):
            for name, below in children.items():
                self.add(self._added(parent, name), below)
        elif isinstance(children, list):
            for child in children:
                if isinstance(child, str):
                    self._added(parent, child)
                else:
                    self.add(parent, child)
        elif children not in _NOTHING:
            if "," in children:
                cause = f'"{children[:40]}" may be one name or several. Write a list in brackets: [a, b] or ["a, b"].'
                raise self.file.error(cause, _line_of(self.file, children))
            self._added(parent, children)

    def _added(self, parent: str | None, name: str) -> str:
        if not name.strip():
            raise self.file.error("A concept has an empty name.", f'under "{parent}"' if parent else None)
        return self.draft.add_under(parent, name.strip())

    def add_details(self) -> None:
        draft = self.draft
        if self.sections.keys() & set(_SECTIONS[1:]):
            for concept, name in draft.labels.items():
                self.named[name].append(concept)
        self._add_parents()
        for name, concept, weight in self._entries("weights"):
            draft.weights[concept] = self._number(weight, name, "weights")
        arcs = set(draft.is_a) if "memberships" in self.sections else set()
        for name, concept, degrees in self._entries("memberships"):
            if not isinstance(degrees, dict):
                raise self._error(f'Write a membership as "{name}: {{Parent: 0.5}}".', name, "memberships")
            for parent, degree in degrees.items():
                arc = concept, self._find(parent, "memberships", may_be_new=True)
                if arc not in arcs:
                    raise self._error(f'"{parent}" is not a parent of "{name}".', name, "memberships")
                draft.memberships[arc] = self._number(degree, name, "memberships")
        for name, concept, synonyms in self._entries("synonyms"):
            draft.synonyms += [(concept, text) for text in self._texts(synonyms, name, "synonyms")]
        for name, concept, labels in self._entries("labels"):
            for language, texts in labels.items() if isinstance(labels, dict) else [("en", labels)]:
                draft.translations += [(concept, language, text) for text in self._texts(texts, name, "labels")]

    def _add_parents(self) -> None:
        """With the line of each, for the message about a cycle."""
        text, lines = self.file.text, [0] * len(self.draft.is_a)
        at = max(text.find("\nparents:"), 0)
        line = text.count("\n", 0, at) + 1
        for name, concept, parents in self._entries("parents"):
            found = max(text.find(name, at, at + 10_000), at)
            at, line = found, line + text.count("\n", at, found)
            for parent in self._texts(parents, name, "parents"):
                self.draft.is_a.append((concept, self._find(parent, "parents", may_be_new=True)))
                lines.append(line)
        self.draft.lines = lines

    def _entries(self, section: str) -> list[tuple[str, str, Any]]:
        entries = self.sections.get(section)
        if entries in (*_NOTHING, []):
            return []
        if not isinstance(entries, dict):
            raise self._error(f'Under "{section}", write "Concept: value" for each concept.', section + ":", "")
        return [(name, self._find(name, section), value) for name, value in entries.items()]

    def _find(self, name: str, section: str, may_be_new: bool = False) -> str:
        """A name, or the end of a path. Among equal names on one branch, the lowest."""
        if " > " in name and name in self.draft.labels:
            return name
        steps = path_names(name) or [name]
        ending = " > " + " > ".join(steps)
        found = self.named.get(name.strip()) or [c for c in self.named.get(steps[-1], ()) if f" > {c}".endswith(ending)]
        if not found and may_be_new:
            return name.strip()
        if not found:
            raise self._error(f'"{name}" is not among the concepts.{suggestion(name, self.named)}', name, section)
        lowest = max(found, key=len)
        if not all(f"{lowest} > ".startswith(f"{concept} > ") for concept in found):
            choices = '" or "'.join(found[:3])
            raise self._error(f'"{name}" could be "{choices}". Write its path.', name, section)
        return lowest

    def _texts(self, value: Any, name: str, section: str) -> list[str]:
        texts = value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) and text.strip() for text in texts):
            raise self._error(f'The {section} of "{name}" must be a name or a list of names.', name, section)
        return texts

    def _number(self, value: Any, name: str, section: str) -> float:
        number = positive_number(value) if section == "weights" else positive_number(value, 1)
        if number is None:
            wanted = "a positive, finite number" if section == "weights" else "above 0 and at most 1"
            raise self._error(f'The {section[:-1]} of "{name}" must be {wanted}, not "{value or ""}".', name, section)
        return number

    def _error(self, cause: str, name: str, section: str) -> Exception:
        return self.file.error(cause, _line_of(self.file, name, section))
