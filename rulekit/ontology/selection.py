"""The items that a name on the command line stands for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from rulekit.base.errors import AmbiguousName, UsageError
from rulekit.base.notices import note
from rulekit.model.arrays import Mask
from rulekit.model.dataset import Columns
from rulekit.model.grounding import Grounding
from rulekit.ontology.matching import Leaf, Matcher, Tie, splits
from rulekit.ontology.spelling import Speller, did_you_mean, either, folded


def select_items(
    names: Sequence[str], items: Sequence[str], grounding: Grounding | None, columns: Columns | None, option: str
) -> Mask:
    """The items that are one of `names`, belong to such an attribute, or lie under such a concept."""
    selected = np.zeros(len(items), bool)
    groups = _groups(items, columns) if names else {}
    matcher = grounding and Matcher.of(grounding.ontology)
    for name in names:
        match = matcher.match(name) if matcher else None
        if grounding and matcher and isinstance(match, int):
            selected |= grounding.ontology.under([match])[grounding.concepts] & (grounding.concepts >= 0)
            _note_higher_paths(matcher, name, match, option)
        is_concept = isinstance(match, int) or (isinstance(match, Leaf) and match.value is None)
        spellings = [name] if name in groups else [] if is_concept else _loosely(name, groups)
        if len(spellings) == 1:
            selected[groups[spellings[0]]] = True
        elif not is_concept:
            if tied := match.names if isinstance(match, Tie) else spellings:
                raise AmbiguousName(f'{option}: "{name}" could mean {either(tied)}. Write one of these.')
            near = Speller(groups).near(name) or (matcher.near(name) if matcher else [])
            kinds = "item, attribute or concept" if grounding else "item or attribute"
            raise UsageError(f'{option}: there is no {kinds} "{name}".{did_you_mean(near)}')
    return selected


def _loosely(name: str, known: Iterable[str]) -> list[str]:
    wanted = folded(name)
    return [spelling for spelling in known if folded(spelling) == wanted]


def _groups(items: Sequence[str], columns: Columns | None) -> dict[str, list[int]]:
    """By the text of an item or the name of an attribute, the items that it covers."""
    groups = defaultdict(list, {item: [code] for code, item in enumerate(items)})
    if columns is not None and len(columns.of_item) == len(items):
        for name in columns.names:
            groups.setdefault(name, [])
        for code, column in enumerate(columns.of_item.tolist()):
            groups[columns.names[column]].append(code)
    else:
        for code, item in enumerate(items):
            for attribute, _ in splits(item):
                groups[attribute].append(code)
    return groups


def _note_higher_paths(matcher: Matcher, name: str, concept: int, option: str) -> None:
    others = [
        matcher.lookup.full_name(other) for other in next(matcher.lookup.candidates(name), []) if other != concept
    ]
    if others:
        note(f'{option}: "{name}" means "{matcher.lookup.ids[concept]}". For the wider group write {either(others)}.')
