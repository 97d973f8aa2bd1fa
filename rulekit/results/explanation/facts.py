"""All that a run knows about single rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from rulekit.model.rule_ids import id_text
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import StrongestCell
from rulekit.results.columns import score_names, scores_of
from rulekit.results.display import rule_phrases
from rulekit.results.explanation.route import Route, route
from rulekit.results.highlights import item_labels
from rulekit.results.ranking import Ranking
from rulekit.results.run import Review, Run


class Tally(NamedTuple):
    """Records in all, with the antecedent, with the consequent and with both. NaN where unknown."""

    n: float
    n_x: float
    n_y: float
    n_xy: float

    @property
    def expected(self) -> float:
        """Records with both sides, were the sides independent."""
        return self.n_x * self.n_y / self.n if self.n else np.nan


class Link(NamedTuple):
    """A test of one item against the other side, among the records that hold the rest of its own side."""

    item: str
    held: int
    held_other: int


class Pair(NamedTuple):
    """The two items that decide a rule's distance."""

    antecedent: str
    consequent: str
    route: Route


@dataclass(frozen=True, eq=False)
class Facts:
    run: Run
    rank: int
    id: str
    antecedent: list[str]
    consequent: list[str]
    labels: Mapping[str, str]
    scores: dict[str, float]
    counts: Tally
    cell: StrongestCell | None
    searched: int | None
    link: Link | None
    """None where the weakest test was of the two whole sides."""
    pair: Pair | None
    has_ontology: bool
    unmatched: list[str]
    reviews: Sequence[Review]

    def shown(self, item: str) -> str:
        return self.labels.get(item, item)

    @property
    def length(self) -> int:
        return len(self.antecedent) + len(self.consequent)

    @property
    def phrases(self) -> list[str]:
        return rule_phrases(list(map(self.shown, self.antecedent)), list(map(self.shown, self.consequent)))

    @property
    def meet(self) -> str | None:
        return self.pair.route.meet if self.pair else self.run.meets.get(self.id) or None

    @property
    def solid_at(self) -> float | None:
        return self.run.solid_at.get(str(self.length))


def gather(ranking: Ranking) -> Iterator[Facts]:
    """For each row."""
    rules, grounding = ranking.ranked_rules(), ranking.grounding()
    labels = {**(item_labels(grounding, rules) if grounding else {}), **ranking.run.labels}
    lost = {rules.items[code] for code in np.flatnonzero(grounding.concepts < 0).tolist()} if grounding else set()
    scores = {name: scores_of(ranking, name).tolist() for name in score_names(ranking)}
    tallies = map(Tally, *(column.tolist() for column in rules.counts))
    cells = rules.statistics.strongest_cells(rules)
    rows = zip(rules.ids.tolist(), *rules.sides(), tallies, _links(rules), _pairs(ranking, rules), strict=True)
    for row, (rule_id, antecedent, consequent, counts, link, pair) in enumerate(rows):
        yield Facts(
            run=ranking.run,
            rank=int(ranking.ranks[row]),
            id=id_text(rule_id),
            antecedent=antecedent,
            consequent=consequent,
            labels=labels,
            scores={name: column[row] for name, column in scores.items()},
            counts=counts,
            cell=cells[row] if cells else ranking.run.cells.get(id_text(rule_id)),
            searched=rules.searched,
            link=link,
            pair=pair,
            has_ontology=grounding is not None,
            unmatched=[item for item in (*antecedent, *consequent) if item in lost],
            reviews=ranking.reviews.get(rule_id, ()),
        )


def _links(rules: RuleSet) -> list[Link | None]:
    links = rules.statistics.weakest_links(rules) if len(rules) else None
    if links is None:
        return [None] * len(rules)
    tests = zip(links.item.tolist(), links.held.tolist(), links.held_other.tolist(), strict=True)
    return [Link(rules.items[item], held, other) if item >= 0 else None for item, held, other in tests]


def _pairs(ranking: Ranking, rules: RuleSet) -> Iterator[Pair | None]:
    geometry = ranking.geometry() if len(rules) else None
    if geometry is None:
        return iter([None] * len(rules))
    concepts = geometry.grounding.concepts

    @cache
    def pair(x: int, y: int, distance: float) -> Pair | None:
        if min(x, y) < 0:
            return None
        return Pair(rules.items[x], rules.items[y], route(geometry, int(concepts[x]), int(concepts[y]), distance))

    return map(pair, *(column.tolist() for column in geometry.deciding_pairs(rules)))
