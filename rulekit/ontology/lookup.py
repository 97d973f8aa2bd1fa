"""Every name that an ontology knows, in the order in which names count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from rulekit.model.arrays import Scores
from rulekit.model.ontology import Ontology
from rulekit.ontology.names import short_name
from rulekit.ontology.spelling import Speller, folded

TOP_LEVEL = " (top level)"
"""Follows the name of a top concept to tell it from a lower path that ends in the same name."""


class Tier:
    """Names of one kind, and what each stands for."""

    def __init__(self, names: Sequence[str], meanings: Sequence[int]) -> None:
        self.names, self.meanings = names, meanings
        self._last = dict(zip(names, meanings, strict=True))
        self._others: dict[str, set[int]] = defaultdict(set)
        if len(self._last) < len(names):
            for name, meaning in zip(names, meanings, strict=True):
                if self._last[name] != meaning:
                    self._others[name].add(meaning)

    @classmethod
    def of(cls, entries: Sequence[tuple[str, int]]) -> "Tier":
        return cls([name for name, _ in entries], [meaning for _, meaning in entries])

    def __getitem__(self, name: str) -> list[int]:
        return sorted([self._last[name], *self._others.get(name, ())]) if name in self._last else []

    @cached_property
    def loose(self) -> "Tier":
        """By folded names."""
        return Tier(list(map(folded, self.names)), self.meanings)


class Lookup:
    """A name means concepts, or named individuals, which are numbered on from the last concept.

    Each tier is built when a name first gets that far.
    """

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.ids = [*ontology.ids, *ontology.individuals]
        self.labels = [*ontology.labels, *(label for label, _ in ontology.individuals.values())]
        self._named = range(ontology.virtual_root, len(self.ids))
        self._below: dict[int, frozenset[int]] = {}

    def candidates(self, name: str) -> Iterator[list[int]]:
        """What the name could mean, best reading first: exact spellings tier by tier, then loose ones."""
        yield from filter(None, (tier[name] for tier in self._tiers()))
        loose = folded(name)
        yield from filter(None, (tier.loose[loose] for tier in self._tiers()))

    def lowest(self, meanings: list[int]) -> list[int]:
        """Among paths that end in one name, those at the lowest level. Any other tie stands."""
        if len(meanings) < 2 or not self.ontology.paths or meanings[-1] >= len(self.ontology):
            return meanings
        if len({_last_step(self.ids[concept]) for concept in meanings}) > 1:
            return meanings
        levels = self.levels[meanings]
        return np.array(meanings)[levels == levels.max()].tolist()

    def below(self, concept: int) -> frozenset[int]:
        """A concept and all that are under it."""
        if concept not in self._below:
            self._below[concept] = frozenset(np.flatnonzero(self.ontology.under([concept])).tolist())
        return self._below[concept]

    def is_below(self, meaning: int, above: int) -> bool:
        """Whether a concept or individual is strictly under a concept."""
        if meaning >= len(self.ontology):
            return not self.below(above).isdisjoint(self.ontology.individuals[self.ids[meaning]][1])
        return meaning != above and meaning in self.below(above)

    def full_name(self, meaning: int) -> str:
        """A name that means nothing else."""
        id = self.ids[meaning]
        return id if self.lowest(next(self.candidates(id), [])) == [meaning] else id + TOP_LEVEL

    def near(self, name: str) -> list[str]:
        """Known names of a similar spelling."""
        return self._speller.near(name)

    @cached_property
    def levels(self) -> Scores:
        """Each concept's depth, in arcs."""
        return self.ontology.depths(np.ones(len(self.ontology.parents.codes)))

    @cached_property
    def _speller(self) -> Speller:
        tiers = [self._labels, self._last_steps, self._ids, self._translations, self._local_names, self._synonyms]
        return Speller(chain.from_iterable(tier.names for tier in tiers))

    def _tiers(self) -> Iterator[Tier]:
        yield self._ids
        yield self._aliases
        yield self._last_steps
        yield self._labels
        yield self._translations
        yield self._local_names
        yield self._synonyms

    @cached_property
    def _ids(self) -> Tier:
        # A top concept's path is a bare name, which lower paths may end in too.
        named = [c for c in self._named if " > " in self.ids[c]] if self.ontology.paths else self._named
        return Tier([self.ids[meaning] for meaning in named], named)

    @cached_property
    def _aliases(self) -> Tier:
        entries = [*self.ontology.aliases.items(), *self._curies_of_individuals()]
        if self.ontology.paths:
            tops = self.ontology.children[0].tolist() if self.ontology.virtual_root else [0]
            entries += [(self.ids[top] + TOP_LEVEL, top) for top in tops]
        return Tier.of(entries)

    def _curies_of_individuals(self) -> Iterator[tuple[str, int]]:
        """With the prefixes by which concepts of the same namespace are known."""
        prefixes = defaultdict(set)
        for alias, concept in self.ontology.aliases.items() if self.ontology.individuals else ():
            prefix, _, local = alias.partition(":")
            if local == short_name(self.ids[concept]):
                prefixes[self.ids[concept].removesuffix(local)].add(prefix)
        for individual, id in enumerate(self.ontology.individuals, len(self.ontology)):
            local = short_name(id)
            yield from ((f"{prefix}:{local}", individual) for prefix in prefixes[id.removesuffix(local)])

    @cached_property
    def _last_steps(self) -> Tier:
        named = self._named if self.ontology.paths else range(0)
        return Tier([_last_step(self.ids[meaning]) for meaning in named], named)

    @cached_property
    def _labels(self) -> Tier:
        labels = self.labels[self._named.start :]
        said_before = labels == (self._last_steps if self.ontology.paths else self._ids).names
        return Tier([], []) if said_before else Tier(labels, self._named)

    @cached_property
    def _translations(self) -> Tier:
        languages = self.ontology.translations.values()
        return Tier.of([(text, c) for labels in languages for c, texts in labels.items() for text in texts])

    @cached_property
    def _local_names(self) -> Tier:
        ids = chain(zip(self._ids.names, self._ids.meanings, strict=True), self.ontology.aliases.items())
        return Tier.of([(local, c) for id, c in ids if ":" in id and (local := short_name(id)) != id])

    @cached_property
    def _synonyms(self) -> Tier:
        return Tier.of(self.ontology.synonyms)


@lru_cache(maxsize=2)
def lookup_of(ontology: Ontology) -> Lookup:
    """A run asks about its ontology both before and after leaves are added."""
    return Lookup(ontology)


def _last_step(path: str) -> str:
    return path.rpartition(" > ")[2]
