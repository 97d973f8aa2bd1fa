"""OBO flat files. Only the tags that rulekit uses are looked at, so a flaw in another one does not matter."""

import re
from collections.abc import Iterator

from rulekit.api.ontologies import OntologyDraft, OntologyFile
from rulekit_ontologies.vocabulary import NOT_CONCEPTS, OBO, RELATION_SHORTHANDS, curie, obo_prefixes

Line = re.Match[str]

_TAGS = (
    "id|name|is_a|synonym|alt_id|relationship|intersection_of|is_obsolete|replaced_by|equivalent_to"
    "|exact_synonym|instance_of|import|ontology|idspace"
)
# Gives (tag, value), or no tag and a line that is neither `tag: value` nor blank nor a comment.
_LINE = re.compile(rf"\n[ \t]*+(?:({_TAGS})[ \t]*+:[ \t]*+|(?![\w-]++[ \t]*+:|[!#\n]|\Z))(.*)")
_STANZA = re.compile(r"\[(\w+)\]\s*(?:!.*)?")
_TYPEDEF = re.compile(r"\n[ \t]*+\[Typedef\].*+((?:\n(?![ \t]*+\[).*+)*+)")
_TYPEDEF_ID = re.compile(r"^[ \t]*+id:[ \t]*+([^\s:]++)(?!\S)", re.MULTILINE)
_TYPEDEF_XREF = re.compile(r"^[ \t]*+xref:[ \t]*+([A-Za-z]++:\d++)", re.MULTILINE)
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*+(\w*)')
_BEFORE_COMMENT = re.compile(r"(?:[^\\!]++|\\.|(?<=\S)!)*+")
_QUALIFIERS = re.compile(r"\s\{[\w:-]++\s*+=[^{]*+$")
_ESCAPE = re.compile(r"\\(.)")


def read_obo(file: OntologyFile) -> OntologyDraft:
    """OBO 1.2 and 1.4."""
    text = "\n" + file.text
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    draft = OntologyDraft(merge_cycles=True, aliases=list(RELATION_SHORTHANDS))
    relation_ids = dict(_relation_ids(text))
    for kind, opening, lines in _stanzas(file, text):
        if opening is None:
            for line in lines:
                _read_header(draft, line[1], line[2].split())
            continue
        line = next((line for line in lines if line[1] == "id"), opening)
        try:
            if line is opening:
                raise ValueError(f"This [{kind}] has no id.")
            term = _ids("id", line[2])[0]
            lines.remove(line)
            if kind == "Term":
                draft.concepts.append(term)
            elif kind == "Typedef" and term in relation_ids:
                draft.aliases.append((relation_ids[term], term))
                term = relation_ids[term]
            for line in lines:
                _read_tag(draft, kind, term, line[1], line[2])
        except ValueError as error:
            raise file.error(str(error), _number(line)) from error

    declared = set(draft.concepts)
    if not text.endswith("\n") and draft.iris and any(parent not in declared for _, parent in draft.is_a):
        cause = "The file stops in the middle of a line and lacks terms that it refers to: it seems to be cut off."
        raise file.error(cause, text.count("\n"))
    draft.concepts = [concept for concept in draft.concepts if concept not in NOT_CONCEPTS]
    draft.relations = [(a, relation_ids.get(relation, relation), b) for a, relation, b in draft.relations]
    draft.prefixes = obo_prefixes(declared) | draft.prefixes
    return draft


def _stanzas(file: OntologyFile, text: str) -> Iterator[tuple[str, Line | None, list[Line]]]:
    """Each stanza's kind, its opening line and the lines that matter."""
    kind, opening = "header", None
    lines: list[Line] = []
    for line in _LINE.finditer(text):
        if line[1]:
            lines.append(line)
        elif stanza := _STANZA.fullmatch(line[2]):
            yield kind, opening, lines
            kind, opening, lines = stanza[1], line, []
        elif line[2].strip():
            raise file.error(f'Expected "tag: value" or a stanza such as [Term], not "{line[2][:40]}".', _number(line))
    yield kind, opening, lines


def _number(line: Line) -> int:
    return line.string.count("\n", 0, line.start() + 1)


def _relation_ids(text: str) -> Iterator[tuple[str, str]]:
    """`part_of` with the xref BFO:0000050 is the relation that the OWL form of the file calls BFO:0000050."""
    yield from ((shorthand, id) for id, shorthand in RELATION_SHORTHANDS)
    first = text.find("[Typedef]")
    for stanza in _TYPEDEF.findall(text, text.rfind("\n", 0, first)) if first >= 0 else ():
        if (id := _TYPEDEF_ID.search(stanza)) and (xref := _TYPEDEF_XREF.search(stanza)):
            yield id[1], xref[1]


def _read_header(draft: OntologyDraft, tag: str, words: list[str]) -> None:
    if tag == "import":
        draft.imports += words[:1]
    elif tag == "ontology" and words:
        draft.iris += [words[0], OBO + words[0], f"{OBO}{words[0]}.owl", f"{OBO}{words[0]}.obo"]
    elif tag == "idspace" and len(words) > 1:
        draft.prefixes[words[0]] = words[1]


def _read_tag(draft: OntologyDraft, stanza: str, term: str, tag: str, value: str) -> None:
    if tag == "name":
        draft.labels.setdefault(term, _name(value))
    elif tag == "id":
        raise ValueError("A second id in one stanza. Put [Term] above it.")
    elif tag == "instance_of":
        draft.instances.append((term, _ids(tag, value)[0]))
    elif stanza != "Term":
        return
    elif tag in ("synonym", "exact_synonym"):
        if not (quoted := _QUOTED.match(value)):
            raise ValueError("A synonym must stand between double quotes.")
        if quoted[2] == "EXACT" or tag == "exact_synonym":
            draft.synonyms.append((term, _unescaped(quoted[1]).strip()))
    elif "gci_filler" not in value:  # such a line holds only for some of the term's instances
        _read_link(draft, term, tag, _ids(tag, value))


def _read_link(draft: OntologyDraft, term: str, tag: str, ids: list[str]) -> None:
    if tag == "is_a" or (tag == "intersection_of" and len(ids) == 1):
        if ids[0] not in NOT_CONCEPTS and term not in NOT_CONCEPTS:
            draft.is_a.append((term, ids[0]))
    elif tag in ("relationship", "intersection_of"):
        if len(ids) < 2:
            raise ValueError("A relationship needs a relation and a term.")
        draft.relations.append((term, ids[0], ids[1]))
    elif tag == "alt_id":
        draft.aliases.append((term, ids[0]))
    elif tag == "is_obsolete" and ids[0].lower() == "true":
        draft.obsolete.add(term)
    elif tag == "replaced_by":
        draft.replaced_by.append((term, ids[0]))
    elif tag == "equivalent_to" and ids[0] not in NOT_CONCEPTS:
        draft.equivalents.append((term, ids[0]))


def _ids(tag: str, value: str) -> list[str]:
    ids = value.partition("!")[0].partition("{")[0].split()
    if not ids:
        raise ValueError(f'"{tag}" has no value.')
    return [curie(_unescaped(id)) for id in ids] if "/" in value or "\\" in value else ids


def _name(value: str) -> str:
    if "!" in value and (kept := _BEFORE_COMMENT.match(value)):
        value = kept[0]
    if value.rstrip().endswith("}"):
        value = _QUALIFIERS.sub("", value)
    return _unescaped(value).strip()


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: " " if found[1] in "nWt" else found[1], text) if "\\" in text else text
