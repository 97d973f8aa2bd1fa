"""Items for the concepts that `--level` and `--propagate` bring into the data."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np

from rulekit.model.arrays import Codes, Index, Ragged
from rulekit.model.dataset import Dataset
from rulekit.model.grounding import Grounding
from rulekit.ontology.matching import Matcher, splits


class ConceptItems:
    """The data's items, followed by a new one for each concept in `brought` that no item names.

    `brought` has a row of concepts for each of the data's items. A new item is spelt as the data would spell it: by id
    where the data has ids, as `attribute=label` under an attribute, else by label. A label must lead back to its
    concept alone, or be unique among `rivals` if those are the only concepts that can be meant.
    """

    def __init__(self, data: Dataset, grounding: Grounding, brought: Ragged, rivals: Index | None = None) -> None:
        self._ontology = ontology = grounding.ontology
        self._matcher = Matcher.of(ontology)
        self._rivals = None if rivals is None else Counter(ontology.labels[concept] for concept in rivals.tolist())
        matched = [(item, c) for item, c in zip(data.items, grounding.concepts.tolist(), strict=True) if c >= 0]
        are_ids = sum("=" not in item and item == ontology.ids[concept] for item, concept in matched)
        self._by_id = not ontology.paths and 2 * are_ids > len(matched)
        self._attributes = self._attributes_of(matched)

        self.code_of: Codes = np.full(len(ontology), -1, np.int32)
        """For each concept that was brought in, its item."""
        wanted = np.bincount(brought.codes, minlength=len(ontology)) > 0
        on_wanted = np.flatnonzero(wanted[grounding.concepts] & (grounding.concepts >= 0)).tolist()
        for code in sorted(on_wanted, key=data.items.__getitem__, reverse=True):
            item, concept = data.items[code], int(grounding.concepts[code])
            # An item that only --map puts on a concept is one of its kind, and cannot stand for all of them.
            is_own_name = item in (ontology.ids[concept], ontology.labels[concept])
            if is_own_name or (self.code_of[concept] < 0 and self._matcher.match(item) == concept):
                self.code_of[concept] = code

        new = np.flatnonzero(wanted & (self.code_of < 0))
        self.code_of[new] = len(data.items) + np.arange(len(new))
        self.concepts: Codes = np.concatenate([grounding.concepts, new]).astype(np.int32)
        self.texts = list(data.items)
        gone = brought.sizes > 0 if rivals is not None else np.zeros(len(brought), bool)
        gone[self.code_of[(self.code_of >= 0) & (self.code_of < len(gone))]] = False
        taken = {data.items[code] for code in np.flatnonzero(~gone).tolist()}
        for concept in new.tolist():
            self.texts.append(next(text for text in self._spellings(concept) if text not in taken))
            taken.add(self.texts[-1])

    def _attributes_of(self, matched: list[tuple[str, int]]) -> dict[int, set[str]]:
        """For the concepts under an attribute of the data, that attribute's name."""
        names = {attribute for item, _ in matched for attribute, _ in splits(item)}
        attributes = defaultdict(set)
        for name in names:
            above = self._matcher.lookup.lowest(self._matcher.attribute(name))
            for concept in self._matcher.lookup.below(above[0]) - {above[0]} if len(above) == 1 else ():
                attributes[concept].add(name)
        return attributes

    def _spellings(self, concept: int) -> Iterator[str]:
        label = self._ontology.labels[concept]
        for attribute in sorted(self._attributes.get(concept, ())):
            if self._matcher.match(f"{attribute}={label}") == concept:
                yield f"{attribute}={label}"
        if not self._by_id and (
            self._matcher.match(label) == concept if self._rivals is None else self._rivals[label] == 1
        ):
            yield label
        full_name = self._matcher.lookup.full_name(concept)
        yield full_name
        yield from (f"{full_name} ({number})" for number in count(2))
