"""From one item's text to its concept. A tie is never guessed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rulekit.base.errors import UsageError
from rulekit.model.ontology import Ontology
from rulekit.ontology.item_map import ItemMap
from rulekit.ontology.lookup import Lookup, lookup_of
from rulekit.ontology.spelling import did_you_mean, either


class Leaf(NamedTuple):
    """A concept that the ontology gains because an item names it."""

    id: str
    label: str
    parents: tuple[int, ...]
    value: str | None = None
    """For `attribute=value`."""


class Tie(NamedTuple):
    """The full names of concepts that fit equally well."""

    names: list[str]


Match = int | Leaf | Tie | None

_MOST_TIED = 20


@dataclass(frozen=True, eq=False)
class Matcher:
    lookup: Lookup
    item_map: ItemMap | None = None

    @classmethod
    def of(cls, ontology: Ontology) -> "Matcher":
        return cls(lookup_of(ontology))

    def match(self, name: str, column: str | None = None) -> Match:
        """`column` is the table column that the item came from, which may itself hold `=`."""
        if (mapped := self._mapped(name)) is not None:
            return mapped
        if meanings := next(self.lookup.candidates(name), None):
            return self._settled(meanings)
        for attribute, value in splits(name, column):
            if (match := self._value_of(attribute, value, name)) is not None:
                return match
        return None

    def attribute(self, name: str) -> list[int]:
        """The concepts that an attribute's name could mean."""
        mapped = self._mapped(name)
        meanings = [mapped] if isinstance(mapped, int) else next(self.lookup.candidates(name), [])
        return [meaning for meaning in meanings if meaning < len(self.lookup.ontology)]

    def problem(self, name: str, match: Match) -> str:
        """Why a name that the user typed is no concept."""
        if isinstance(match, Tie):
            return f'"{name}" could mean {either(match.names)}. Write one of these.'
        return f'The ontology has no concept "{name}".{did_you_mean(self.near(name))}'

    def near(self, name: str) -> list[str]:
        """Similar names; for `attribute=value` also those that are similar to the part that is unknown."""
        attribute, equals, value = name.partition("=")
        near = self.lookup.near(name)
        if near or not equals:
            return near
        return self.lookup.near(value if self.attribute(attribute) else attribute)

    def _mapped(self, name: str) -> int | Leaf | None:
        if self.item_map is None:
            return None
        unmapped = Matcher(self.lookup)
        found: int | Leaf | None = None
        for target, line in self.item_map.targets(name):
            match = unmapped.match(target)
            if match is None or isinstance(match, Tie):
                raise self.item_map.error(unmapped.problem(target, match), line)
            if found not in (None, match):
                raise self.item_map.error(f'"{name}" is mapped to a second concept, "{target}". Keep one.', line)
            found = match
        return found

    def _value_of(self, attribute: str, value: str, item: str) -> Match:
        above = self.attribute(attribute)
        if not above:
            return None
        for meanings in self.lookup.candidates(value):
            if below := [meaning for meaning in meanings if any(self.lookup.is_below(meaning, c) for c in above)]:
                return self._settled(below)
        parent = self._settled(above)
        return Leaf(item, item, (parent,), value) if isinstance(parent, int) else parent

    def _settled(self, meanings: list[int]) -> int | Leaf | Tie:
        meanings = self.lookup.lowest(meanings)
        if len(meanings) > 1:
            return Tie([self.lookup.full_name(meaning) for meaning in meanings[:_MOST_TIED]])
        ontology, id = self.lookup.ontology, self.lookup.ids[meanings[0]]
        if meanings[0] < len(ontology):
            return meanings[0]
        label, classes = ontology.individuals[id]
        return Leaf(id, label, tuple(classes))


def splits(item: str, column: str | None = None) -> Iterator[tuple[str, str]]:
    """The ways to read an item as `attribute=value`."""
    if column is not None and item.startswith(column + "="):
        yield column, item[len(column) + 1 :]
        return
    at = item.find("=", 1)
    while at > 0:
        yield item[:at].strip(), item[at + 1 :].strip()
        at = item.find("=", at + 1)


def find_concept(ontology: Ontology, name: str) -> int:
    """The concept that a user typed, or an error with what they may have meant."""
    matcher = Matcher.of(ontology)
    match = matcher.match(name.strip())
    if not isinstance(match, int):
        raise UsageError(matcher.problem(name, match))
    return match
