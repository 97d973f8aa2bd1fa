"""Ontologies in CSV, TSV, Excel and Parquet files."""

from collections.abc import Iterator

import numpy as np

from rulekit.api import note
from rulekit.api.ontologies import OntologyDraft, OntologyFile
from rulekit_ontologies.level_columns import Levels, level_columns
from rulekit_ontologies.parent_table import parent_columns, read_parent_table
from rulekit_ontologies.path_lines import path_names
from rulekit_ontologies.spellings import with_usual_groups
from rulekit_ontologies.table import IDENTIFIER, ITEM, LABEL, Table


def read_table(file: OntologyFile) -> OntologyDraft:
    table = Table.read(file)
    draft = _read_any_shape(table)
    draft.left_out = table.left_out
    return draft


def _read_any_shape(table: Table) -> OntologyDraft:
    if not table.file.options.levels:
        if columns := parent_columns(table):
            return read_parent_table(table, *columns)
        if (column := _path_column(table)) is not None:
            return _read_path_table(table, column)
    return _read_level_table(table, level_columns(table))


def _read_level_table(table: Table, levels: Levels) -> OntologyDraft:
    draft = OntologyDraft(source=str(table.file.path), levels=[table.header[column] for column in levels.columns])
    _add_rows(draft, table, _level_paths(table, levels.columns), levels.label, levels.id)
    used = [*levels.columns, levels.label, levels.id]
    unused = [column for column in range(len(table.header)) if column not in used]
    if not table.file.options.levels:
        labels = f', labels in "{table.header[levels.label]}"' if levels.label is not None else ""
        ignored = f" Not used: {table.names(unused)}." if unused else ""
        note(f"{table.file.path.name}: levels {table.names(levels.columns, ' > ')}{labels}.{ignored}")
    return draft


def _level_paths(table: Table, columns: list[int]) -> Iterator[list[str]]:
    cells = np.column_stack([table.body.codes(column) for column in columns])
    tops = cells[:, 0][cells[:, 0] > 0]
    outermost = cells[np.arange(len(cells)), (cells > 0).argmax(axis=1)]
    # Merged cells and outlines name a group once and leave it blank below. Elsewhere a blank is a skipped level.
    named_once = 0 < len(tops) == len(np.unique(tops)) < len(cells) and cells[0, 0] > 0
    carried = named_once and not np.isin(outermost[cells[:, 0] == 0], tops).all()
    previous: list[str] = []
    for row in zip(*(table.body.texts[column].tolist() for column in cells.T), strict=True):
        names = list(row)
        if carried and not names[0] and any(names):
            blanks = next(at for at, name in enumerate(names) if name)
            names[:blanks] = previous[:blanks]
        previous = names if any(names) else previous
        yield list(filter(None, names))


def _path_column(table: Table) -> int | None:
    """A column of paths such as `Food > Fruit`."""
    top = table.body.take(slice(200))
    for column in range(min(len(table.header), 40)):
        if sum(" > " in cell for cell in top.column(column)) > len(top) / 2 * (len(table.header) > 1):
            return column
    return None


def _read_path_table(table: Table, column: int) -> OntologyDraft:
    """Beside its path, a row has the id of that path's last concept or an item under it."""
    options, draft = table.file.options, OntologyDraft(source=str(table.file.path))
    others = [*table.matching(IDENTIFIER), *table.matching(ITEM), *range(len(table.header))]
    id = table.chosen(options.id_column, "--id-column") if options.id_column else None
    id = next((other for other in others if other != column), None) if id is None else id
    label = next((other for other in table.matching(LABEL) if other not in (column, id)), None)
    label = table.chosen(options.label_column, "--label-column") if options.label_column else label
    paths = [path_names(cell) for cell in table.body.column(column)]
    distinct = set(map(tuple, paths))
    if id is None or (len(distinct) == len(paths) and any(path[:-1] in distinct for path in distinct)):
        _add_rows(draft, table, iter(paths), label, id)
    else:
        items = table.body.column(id)
        _add_rows(
            draft,
            table,
            ([*path, item] if item else path for path, item in zip(paths, items, strict=True)),
            label,
            None,
        )
    note(f'{table.file.path.name}: paths in "{table.header[column]}".')
    return draft


def _add_rows(
    draft: OntologyDraft, table: Table, paths: Iterator[list[str]], label: int | None, id: int | None
) -> None:
    labels, ids = (table.body.column(at) if at is not None else [""] * len(table.body) for at in (label, id))
    for names, text, alias, line in zip(
        with_usual_groups(table.file, list(paths)), labels, ids, table.body.lines.tolist(), strict=True
    ):
        if not names:
            continue
        concept = draft.add_path(names, line)
        if alias:
            draft.aliases.append((concept, alias))
        if text:
            draft.labels[concept] = text
