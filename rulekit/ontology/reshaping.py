"""`--level` and `--propagate`: the same records, told in the ontology's broader terms."""

from collections.abc import Sequence

import numpy as np

from rulekit.base.errors import UsageError, suggestion
from rulekit.base.notices import plural, progress
from rulekit.base.threads import in_threads, spans
from rulekit.model.arrays import Codes, Index, Mask, Ragged, Scores
from rulekit.model.dataset import Columns, Dataset
from rulekit.model.grounding import Grounding
from rulekit.model.ontology import Ontology
from rulekit.ontology.concept_items import ConceptItems
from rulekit.ontology.lookup import lookup_of
from rulekit.ontology.spelling import folded

MAX_ANCESTORS = 50_000_000
"""Of all the distinct items together."""
MAX_ENTRIES = 600_000_000
"""Items in all the records together, once they hold their ancestors."""
_ENTRIES_A_PIECE = 1 << 19


def at_level(data: Dataset, grounding: Grounding, level: str) -> tuple[Dataset, Grounding]:
    """Each item replaced by all its ancestors at a depth or level column. Shallower and unmatched items stay."""
    ontology = grounding.ontology
    depth, levels = _depth_of(ontology, level), lookup_of(ontology).levels
    ancestors = _ancestors_at(ontology, levels, depth, grounding.concepts)
    items = ConceptItems(data, grounding, ancestors, rivals=np.flatnonzero(levels == depth))
    stays = np.flatnonzero(ancestors.sizes == 0)
    kept, codes = np.unique(np.concatenate([items.code_of[ancestors.codes], stays]), return_inverse=True)
    becomes = Ragged.grouped(np.concatenate([ancestors.rows, stays]), codes, len(data.items))
    texts = [items.texts[code] for code in kept.tolist()]
    reshaped = Dataset(texts, _replaced(data, becomes), _columns(data, texts, becomes))
    return reshaped, Grounding(ontology, items.concepts[kept])


def propagated(data: Dataset, grounding: Grounding) -> tuple[Dataset, Grounding, Ragged]:
    """Each record with the ancestors of its items as well. The data's own items keep their codes.

    Also returns for each item the other items that are its ancestors or the same concept.
    """
    ontology = grounding.ontology
    ancestors = _ancestors(ontology, grounding.concepts)
    items = ConceptItems(data, grounding, ancestors)
    own = np.arange(len(data.items))
    rows, codes = np.concatenate([ancestors.rows, own]), np.concatenate([items.code_of[ancestors.codes], own])
    baskets = _replaced(data, Ragged.grouped(rows, codes, len(own)))

    matched = np.flatnonzero(items.concepts >= 0)
    on_concept = Ragged.grouped(items.concepts[matched], matched, len(ontology))
    above = Ragged.concatenate([ancestors, _ancestors(ontology, items.concepts[len(own) :])])
    conflicts = above.through(on_concept)
    conflicts = conflicts.keep(conflicts.codes != conflicts.rows)
    return Dataset(items.texts, baskets), Grounding(ontology, items.concepts), conflicts


def has_nested_items(grounding: Grounding, present: Mask) -> bool:
    """Whether one of the present items lies under another."""
    ontology = grounding.ontology
    concepts = np.unique(grounding.concepts[present & (grounding.concepts >= 0)])
    return bool(ontology.under(ontology.children.take(concepts).codes)[concepts].any())


def _depth_of(ontology: Ontology, level: str) -> int:
    named = [position for position, name in enumerate(ontology.levels) if name == level]
    named = named or [position for position, name in enumerate(ontology.levels) if folded(name) == folded(level)]
    if len(named) == 1:
        return named[0] + ontology.virtual_root
    deepest = int(lookup_of(ontology).levels.max())
    if level.isdecimal() and len(level) < 10 and 1 <= int(level) <= deepest:
        return int(level)
    columns = f" or one of the level columns {', '.join(ontology.levels)}" if ontology.levels else ""
    hint = suggestion(level, ontology.levels)
    raise UsageError(f'--level takes a depth from 1 to {deepest}{columns}, not "{level}".{hint}')


def _ancestors_at(ontology: Ontology, levels: Scores, depth: int, concepts: Codes) -> Ragged:
    """Handed down from parent to child, so that the cost does not grow with the depth."""
    found = {concept: frozenset([concept]) for concept in np.flatnonzero(levels == depth).tolist()}
    children, parents = ontology.parents.rows, ontology.parents.codes
    below = levels[parents] >= depth
    for child, parent in zip(children[below].tolist(), parents[below].tolist(), strict=True):
        found[child] = found[child] | found[parent] if child in found else found[parent]
    return Ragged.of([sorted(found.get(concept, ())) for concept in concepts.tolist()])


def _ancestors(ontology: Ontology, concepts: Codes) -> Ragged:
    """Each concept with all above it but the virtual root; nothing for -1."""
    if (least := lookup_of(ontology).levels[concepts[concepts >= 0]].sum()) > MAX_ANCESTORS:
        raise _too_deep(f"the items have {least:,.0f} or more between them", MAX_ANCESTORS)
    ancestors = ontology.ancestors(np.maximum(concepts, 0))
    return ancestors.keep((concepts >= 0)[ancestors.rows] & (ancestors.codes >= ontology.virtual_root))


def _replaced(data: Dataset, becomes: Ragged) -> Ragged:
    pieces = spans(len(data), max(_ENTRIES_A_PIECE * len(data) // max(int(data.item_counts @ becomes.sizes), 1), 1))
    parts, entries = [], 0
    with progress("Adding ancestors", len(pieces)) as advance:
        for part in in_threads(lambda span: data.baskets.take(slice(*span)).through(becomes), pieces):
            parts.append(part)
            entries += len(part.codes)
            if entries > max(MAX_ENTRIES, len(data.baskets.codes)):
                raise _too_deep(f"the records would hold {plural(entries, 'item')} or more", MAX_ENTRIES)
            advance(1)
    return Ragged.concatenate(parts)


def _too_deep(finding: str, limit: int) -> UsageError:
    return UsageError(
        f"Too many ancestors to add: {finding}, and the limit is {limit:,}. Use --level instead of --propagate."
    )


def _columns(data: Dataset, texts: Sequence[str], becomes: Ragged) -> Columns | None:
    """A table stays one if each value has become one value of the same column."""
    if data.columns is None or len(becomes.codes) != len(becomes):
        return None
    of_item: Index = np.zeros(len(texts), np.int32)
    of_item[becomes.codes] = data.columns.of_item
    if not np.array_equal(of_item[becomes.codes], data.columns.of_item):
        return None
    names = data.columns.names
    pairs = zip(data.items, becomes.codes.tolist(), data.columns.of_item.tolist(), strict=True)
    changed = {names[column] for item, code, column in pairs if texts[code] != item}
    domains = {name: values for name, values in data.columns.domains.items() if name not in changed}
    return Columns(names, of_item.astype(np.int32), domains)
