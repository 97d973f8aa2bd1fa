"""The rules of a run, as a measure sees them."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from rulekit.base.errors import MissingInput, PluginError
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import Measure, Need
from rulekit.counting.evidence import solid_thresholds
from rulekit.model.arrays import Codes, Index, Ragged, Scores, read_only
from rulekit.model.ontology import Ontology
from rulekit.model.rules import Kind, RuleSet
from rulekit.model.statistics import Counts, WeakestLinks
from rulekit.model.tables import Tables
from rulekit.scoring.geometry import Geometry

_LACKS: dict[Need, str] = {
    "counts": "needs counts, which these rules do not have: give the data as well",
    "tables": "needs counts, which these rules do not have: give the data as well",
    "data": "needs the data: give it as well",
    "ontology": "needs an ontology: add --ontology FILE",
    "holdout": "needs fresh records: add --holdout 0.5",
}


def lack(need: Need, kind: Kind) -> str:
    """The words that follow a measure's name when a run of this kind lacks what it needs."""
    if need == "counts" and kind == "attributes":
        return "needs the counts of item rules, and does not apply to attribute rules"
    return _LACKS[need]


class Rules:
    """All the rules at once. Arrays have one entry a rule and are read-only."""

    def __init__(
        self,
        rule_set: RuleSet,
        bind: Callable[[str], Bound[Measure]],
        geometry: Geometry | None = None,
        holdout: RuleSet | None = None,
        scores: Mapping[str, Scores] | None = None,
        solid_at: Mapping[int, float] | None = None,
    ) -> None:
        self.rule_set = rule_set
        self.solid_at = solid_at or solid_thresholds(rule_set)
        """By rule length, the evidence that makes a rule solid."""
        self._bind, self._geometry, self._holdout = bind, geometry, holdout
        self._scores = dict(scores or {})
        self._scoring: list[str] = []

    def __len__(self) -> int:
        return len(self.rule_set)

    @property
    def kind(self) -> Kind:
        """`items` or `attributes`."""
        return self.rule_set.kind

    @property
    def items(self) -> Sequence[str]:
        """The text of each item code."""
        return tuple(self.rule_set.items)

    @property
    def antecedents(self) -> Ragged:
        """One row of item codes a rule."""
        return self.rule_set.antecedents

    @property
    def consequents(self) -> Ragged:
        """One row of item codes a rule."""
        return self.rule_set.consequents

    @property
    def counts(self) -> Counts:
        """`n`, `n_x`, `n_y` and `n_xy`. NaN where a rule file left one uncertain."""
        counts = self.rule_set.counts
        if self.kind != "items" or (len(self) and np.isnan(counts.n_xy).all()):
            raise MissingInput(lack("counts", self.kind))
        return Counts(*map(read_only, counts))

    def tables(self) -> Iterator[Tables]:
        """Contingency tables for either kind of rule, batch after batch."""
        return self.rule_set.statistics.tables(self.rule_set)

    @property
    def weakest_links(self) -> WeakestLinks | None:
        """The tests behind `evidence`. None for rules that were not counted on data."""
        return self.rule_set.statistics.weakest_links(self.rule_set)

    @property
    def general_confidence(self) -> Scores:
        """The highest confidence for Y of a non-empty proper subset of X; NaN where X has none. Needs the data."""
        return self.rule_set.statistics.general_confidence(self.rule_set)

    @property
    def geometry(self) -> Geometry:
        """The run's distances: `scale`, `depth`, `of_rules`."""
        if self._geometry is None:
            raise MissingInput(lack("ontology", self.kind))
        return self._geometry

    @property
    def ontology(self) -> Ontology:
        """With the run's weights, and any leaves that were added for items."""
        return self.geometry.grounding.ontology

    @property
    def concepts(self) -> Codes:
        """The concept of each item code, or -1 for an unmatched item."""
        return read_only(self.geometry.grounding.concepts)

    def concept_distances(self, a: Index, b: Index) -> Scores:
        """The run's distance from concept `a[i]` to `b[i]`; NaN where either is -1."""
        return self.geometry.between(a, b)

    @property
    def holdout(self) -> "Rules":
        """The same rules, counted on the records that were held out."""
        if self._holdout is None:
            raise MissingInput(lack("holdout", self.kind))
        return Rules(self._holdout, self._bind, self._geometry)

    def score(self, measure: "str | Bound[Measure]") -> Scores:
        """Another measure's scores, such as `rules.score("general:alpha=2")`. Each is computed once."""
        label = measure if isinstance(measure, str) else measure.label
        if label not in self._scores:
            self._scores[label] = self._computed(self._bind(measure) if isinstance(measure, str) else measure)
        return read_only(self._scores[label])

    def _computed(self, measure: Bound[Measure]) -> Scores:
        if measure.label in self._scoring:
            raise PluginError(f"{measure} needs its own scores ({' → '.join([*self._scoring, measure.label])}).")
        self._scoring.append(measure.label)
        try:
            return measure.numbers(len(self), self) if len(self) else np.empty(0)
        except MissingInput as missing:
            if len(self._scoring) > 1:
                raise
            raise MissingInput(f'The measure "{measure.label}" {missing}.') from missing
        finally:
            self._scoring.pop()
