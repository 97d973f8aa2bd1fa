"""Tables with a row for each concept and its parent."""

import math
import re
from itertools import permutations
from typing import TypeVar

import numpy as np

from rulekit.api import note
from rulekit.api.ontologies import OntologyDraft
from rulekit.api.reading import name_key
from rulekit_ontologies.amounts import positive_number
from rulekit_ontologies.spellings import note_spellings, usual_spellings
from rulekit_ontologies.table import CHILD, DESCRIPTION, GROUP, IDENTIFIER, ITEM, LABEL, NUMBERED_LEVEL, PARENT, Table

_IS_A = {"", "isa", "subclassof", "rdfs:subclassof", "subclass", "broader", "skos:broader"}
_NO_PARENT = {"", "NULL", "\\N"}
_WIDEST_SEARCHED = 40
_WIDEST_UNNAMED = 12

Key = TypeVar("Key")


def parent_columns(table: Table) -> tuple[int, int] | None:
    """(concept, parent) if the table is of this kind."""
    options = table.file.options
    children = [table.chosen(options.id_column, "--id-column")] if options.id_column else table.matching(CHILD)
    children = children or list(range(min(len(table.header), _WIDEST_SEARCHED)))
    parents = table.matching(PARENT)[:_WIDEST_SEARCHED]
    if options.parent_column:
        parents = [table.chosen(options.parent_column, "--parent-column")]
    elif any(key.startswith("grandparent") for key in table.keys):
        return None
    likely = [*table.matching(IDENTIFIER), *table.matching(ITEM)]

    def fit(pair: tuple[int, int]) -> tuple[float, ...]:
        child, parent = pair
        has_parents = len(table.values(parent)) > 0
        return has_parents, _declared_share(table, *pair), -[*likely, child].index(child), len(table.values(child))

    pairs = [(c, p) for p in parents for c in children if c not in parents and len(table.values(c))]
    if not pairs and not table.matching(NUMBERED_LEVEL) and len(table.header) <= _WIDEST_UNNAMED:
        every = permutations(range(len(table.header)), 2)
        pairs = [pair for pair in every if pair[0] in children and _holds_parents(table, *pair)]
    return max(pairs, key=fit, default=None)


def _declared_share(table: Table, child: int, parent: int) -> float:
    """Of the parents, those that have a row of their own in which they are not their own parent."""
    codes, parents = table.body.codes(child), table.values(parent)
    return np.count_nonzero(np.isin(parents, codes[codes != table.body.codes(parent)])) / max(len(parents), 1)


def _holds_parents(table: Table, child: int, parent: int) -> bool:
    """Without a telling name, a column is one of parents if its values have rows of their own."""
    alone = len(table.header) == 2
    codes, concepts = table.body.codes(child), len(table.values(child))
    if not codes.all() or concepts < max(len(table.values(parent)), len(codes) * (0.5 if alone else 0.8)):
        return False
    if table.all_match(parent, r"\d+") and (not alone or parent in table.matching(GROUP)):
        return False  # item 3 is not group 3
    share = _declared_share(table, child, parent)
    # Where an item may have its group's name, as `sausage` in `sausage`, a few shared names prove nothing.
    return share >= 0.5 or (alone and share > 0 and not np.any(codes == table.body.codes(parent)))


def read_parent_table(table: Table, child: int, parent: int) -> OntologyDraft:
    body, draft = table.body, OntologyDraft()
    children, parents = body.column(child), _parents(table, child, parent)
    if "" in children:
        for row, (concept, above) in enumerate(zip(children, parents, strict=True)):
            if above and not concept:
                raise body.error(f'The parent "{above}" has no concept in the column "{table.header[child]}".', row)
    draft.concepts = list(filter(None, children))
    relation = table.find("relation", "relationship", "predicate")
    kinds = body.column(relation) if relation is not None else [""] * len(body)
    other_kinds = {kind for kind in set(kinds) if name_key(kind) not in _IS_A}
    lines, declared = [], set(children)
    further = [_parents(table, child, other) for other in _further_parent_columns(table, child, parent)]
    for cells in (parents, *further):
        for concept, above, kind, line in zip(children, cells, kinds, body.lines.tolist(), strict=True):
            for one in (above,) if above in declared else _listed(above, declared):
                if not one or not concept:
                    continue
                if kind in other_kinds:
                    draft.relations.append((concept, kind, one))
                    draft.concepts.append(one)
                else:
                    draft.is_a.append((concept, one))
                    lines.append(line)
    draft.lines = lines
    if not draft.is_a and not draft.relations:
        raise table.file.error(f'No row has a parent in the column "{table.header[parent]}".')

    label = _label_column(table, child, parent)
    if label is not None:
        draft.labels = {id: text for id, text in zip(children[::-1], body.column(label)[::-1], strict=True) if text}
    for column in table.matching(IDENTIFIER)[:1]:
        if column not in (child, parent):
            draft.aliases = [pair for pair in zip(children, body.column(column), strict=True) if pair[1]]
    draft.weights = _numbers(table, "weight", children, math.inf)
    draft.memberships = _numbers(table, "membership", list(zip(children, parents, strict=True)), 1)
    if table.keys[child] != "child" or table.keys[parent] != "parent":
        shown = f', labels in "{table.header[label]}"' if label is not None else ""
        note(
            f'{table.file.path.name}: concepts in "{table.header[child]}", parents in "{table.header[parent]}"{shown}.'
        )
    return draft


def _parents(table: Table, child: int, parent: int) -> list[str]:
    """A column of whole numbers with gaps leaves pandas as `12.0`, and a database writes a gap as NULL."""
    cells = table.body.column(parent)
    undeclared = table.body.texts[np.setdiff1d(table.values(parent), table.values(child))]
    mended = {text: "" for text in undeclared if text in _NO_PARENT}
    if table.all_match(parent, r"\d+\.0") and table.all_match(child, r"\d+"):
        mended |= {text: text.removesuffix(".0") for text in undeclared}
    if strays := set(undeclared) - mended.keys():
        declared = table.body.texts[table.values(child)]
        spellings = usual_spellings((cell for cell in cells if cell in strays), declared)
        note_spellings(table.file, spellings)
        mended |= spellings
    return [mended.get(cell, cell) for cell in cells] if mended else cells


def _further_parent_columns(table: Table, child: int, parent: int) -> list[int]:
    """`parent 2` beside `parent` or `parent 1`."""
    stem = table.keys[parent].rstrip("0123456789")
    same = (column for column, key in enumerate(table.keys) if key.rstrip("0123456789") == stem)
    return [] if table.file.options.parent_column else [column for column in same if column not in (child, parent)]


def _listed(cell: str, declared: set[str]) -> list[str]:
    """A cell that is no concept itself may list several, as in `Fruit|Preserves`."""
    parts = [part.strip() for part in re.split(r"[|;,]", cell)]
    return parts if declared.issuperset(parts) else [cell]


def _label_column(table: Table, child: int, parent: int) -> int | None:
    if name := table.file.options.label_column:
        return table.chosen(name, "--label-column")
    # Beside names, a description is a sentence about the concept; beside codes, it is its name.
    named = table.matching(LABEL) + (
        table.matching(DESCRIPTION) if table.all_match(child, r"[^\s\d]*+\d\S*+|[A-Z]+") else []
    )
    return next((column for column in named if column not in (child, parent)), None)


def _numbers(table: Table, name: str, keys: list[Key], most: float) -> dict[Key, float]:
    column = table.find(name, name + "s")
    numbers: dict[Key, float] = {}
    for row, text in enumerate(table.body.column(column) if column is not None else ()):
        if not text:
            continue
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            raise table.body.error(f'The {name} "{text}" can be read in two ways. Write it without the comma.', row)
        number = positive_number(text.replace(",", "."), most)
        if number is None:
            bound = "" if most == math.inf else f" and at most {most:g}"
            raise table.body.error(f'The {name} "{text}" is not a finite number above 0{bound}.', row)
        if numbers.setdefault(keys[row], number) != number:
            raise table.body.error(f"The {name} {text} contradicts {numbers[keys[row]]:g} in an earlier row.", row)
    return numbers
