"""What is known about how often a set of rules holds."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypedDict

import numpy as np

from rulekit.base.errors import MissingInput
from rulekit.model.arrays import Codes, Scores, Selection
from rulekit.model.tables import Tables, two_by_two

if TYPE_CHECKING:
    from rulekit.model.rules import RuleSet


class Counts(NamedTuple):
    """Records in all, with the antecedent X, with the consequent Y, and with both; one entry a rule.

    They are whole numbers held as floats, so that products cannot overflow and an unknown count can be NaN.
    """

    n: Scores
    n_x: Scores
    n_y: Scores
    n_xy: Scores

    def take(self, rules: Selection) -> "Counts":
        return Counts(*(column[rules] for column in self))


class WeakestLinks(NamedTuple):
    """The test that gives each rule its evidence; one entry a rule."""

    z: Scores
    item: Codes
    """The item or attribute tested against the other side; -1 where the test is X against Y."""
    held: Codes
    """Item rules: records that hold the rest of that item's side. -1 where `item` is, and for attribute rules."""
    held_other: Codes
    """Those of them that also hold the other side."""

    def take(self, rules: Selection) -> "WeakestLinks":
        return WeakestLinks(self.z[rules], self.item[rules], self.held[rules], self.held_other[rules])

    @classmethod
    def of_sides(cls, z: Scores) -> "WeakestLinks":
        """Where only X against Y was tested."""
        nothing = np.full(len(z), -1, np.int32)
        return cls(z, nothing, nothing, nothing)


class StrongestCell(TypedDict):
    """The combination of values that adds most to an attribute rule's likelihood-ratio statistic."""

    values: dict[str, str | None]
    """By attribute, its item; None where the cell is missing."""
    count: int
    expected: float


class Statistics(ABC):
    """Answers for the rules of one `RuleSet`, from counted data, a rule file or the store."""

    @property
    def reported(self) -> Mapping[str, Scores]:
        """What a rule file gave: `support`, `confidence` and `lift`, and from our exports `evidence` and `solid`."""
        return {}

    @abstractmethod
    def take(self, rules: Selection) -> "Statistics":
        """The statistics of some of the rules."""

    @abstractmethod
    def counts(self, rules: "RuleSet") -> Counts:
        """NaN where unknown. Attribute rules have only `n`."""

    @abstractmethod
    def weakest_links(self, rules: "RuleSet") -> WeakestLinks | None:
        """None where no more is known than the counts."""

    def general_confidence(self, rules: "RuleSet") -> Scores:
        """The highest confidence for Y of a non-empty proper subset of X; NaN where X has none."""
        raise MissingInput("needs the data: give it as well")

    def strongest_cells(self, rules: "RuleSet") -> list[StrongestCell] | None:
        """One a rule. None unless these are attribute rules with their data."""
        return None

    def tables(self, rules: "RuleSet") -> Iterator[Tables]:
        """The contingency tables of all the rules, in order, in batches of bounded size."""
        if rules.kind == "attributes":
            raise MissingInput("needs the data that these attribute rules were counted on: add --data FILE")
        return two_by_two(self.counts(rules))


@dataclass(frozen=True, eq=False)
class GivenStatistics(Statistics):
    """Figures that were read, from a rule file or the store, and not counted here."""

    known: Counts
    ratios: Mapping[str, Scores] = field(default_factory=dict)
    links: WeakestLinks | None = None

    @classmethod
    def unknown(cls, rule_count: int) -> "GivenStatistics":
        nothing = np.broadcast_to(np.nan, rule_count)
        return cls(Counts(nothing, nothing, nothing, nothing))

    @property
    def reported(self) -> Mapping[str, Scores]:
        return self.ratios

    def take(self, rules: Selection) -> "GivenStatistics":
        ratios = {name: column[rules] for name, column in self.ratios.items()}
        return GivenStatistics(self.known.take(rules), ratios, self.links and self.links.take(rules))

    def counts(self, rules: "RuleSet") -> Counts:
        return self.known

    def weakest_links(self, rules: "RuleSet") -> WeakestLinks | None:
        return self.links
