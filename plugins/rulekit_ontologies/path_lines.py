"""One `A > B > C` path a line, as in the product taxonomies of Google and Shopify."""

import io
import re

from rulekit.api import note
from rulekit.api.ontologies import OntologyDraft, OntologyFile
from rulekit_ontologies.spellings import with_usual_groups

_ID_FIRST = re.compile(r"(?=\S*?(?:\d|://))(\S++)\s++[-:]\s+(\S.*)")
_STEP = re.compile(r"\s>(?:\s|$)")

Row = tuple[int, str | None, list[str]]
"""A line's number, its id if it has one, and its names."""


def path_names(path: str, tight: bool = False) -> list[str]:
    """`income > >50K` has two names. With `tight`, a `>` needs no blanks around it."""
    return [name for part in (path.split(">") if tight else _STEP.split(path)) if (name := part.strip())]


def read_path_lines(file: OntologyFile) -> OntologyDraft:
    numbers: dict[str, int] = {}
    for number, line in enumerate(io.StringIO(file.text, newline=None), 1):
        numbers.setdefault(line.strip(), number)
    lines = [(number, line) for line, number in numbers.items() if line and not line.startswith("#")]
    tight = sum(" > " in line for _, line in lines) * 2 < sum(">" in line for _, line in lines)
    with_ids = sum(bool(_ID_FIRST.match(line)) for _, line in lines[:100]) > len(lines[:100]) / 2
    rows = []
    for number, line in lines:
        if line[0] == line[-1] == '"':  # a spreadsheet quotes a lone cell that has a comma
            line = line[1:-1].replace('""', '"')
        found = _ID_FIRST.match(line) if with_ids else None
        if names := path_names(found[2] if found else line, tight):
            rows.append((number, found[1] if found else None, names))
    rows = _without_titles(file, rows)

    draft = OntologyDraft(source=str(file.path))
    meant: dict[str, str] = {}
    for (number, id, _), names in zip(rows, with_usual_groups(file, [row[2] for row in rows]), strict=True):
        concept = draft.add_path(names, number)
        if id and meant.setdefault(id, concept) != concept:
            raise file.error(f'The id {id} is already that of "{meant[id]}".', number)
    draft.aliases = [(concept, id) for id, concept in meant.items()]
    if not draft.is_a:
        raise file.error('No line is a path such as "Food > Fruit > Apple".')
    return draft


def _without_titles(file: OntologyFile, rows: list[Row]) -> list[Row]:
    """Lone names above the first path are titles if nothing is under them and no childless root comes later."""
    first = next((at for at, (_, _, names) in enumerate(rows) if len(names) > 1), 0)
    roots = {names[0] for _, _, names in rows if len(names) > 1}
    titles = [row for row in rows[:first] if row[1] is None and row[2][0] not in roots]
    if not titles or any(names[0] not in roots for _, _, names in rows[first:]):
        return rows
    note(f'{file.path.name}: took line {titles[0][0]}, "{titles[0][2][0][:40]}", for a title.')
    return [row for row in rows[:first] if row[1] or row[2][0] in roots] + rows[first:]
