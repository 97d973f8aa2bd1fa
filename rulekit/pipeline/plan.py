"""A specification with its plugins found and every check made that needs no heavy work."""

from dataclasses import dataclass

from rulekit.base.errors import MissingInput, UsageError
from rulekit.base.spec import Spec
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import Distance, Need, RuleSource, SetDistance
from rulekit.host.registry import Host
from rulekit.model.grounding import Grounding
from rulekit.model.rules import Kind, RuleSet
from rulekit.pipeline.columns import HOLDOUT_COLUMNS, ScoreColumns, available_inputs
from rulekit.results.run import STANDARD_COLUMNS
from rulekit.scoring.geometry import Geometry

_NEED_ONTOLOGY = ("min_du", "level", "propagate", "weight", "relation", "map", "levels", "label_column")
_NEED_DATA = ("holdout", "level", "propagate", "where", "bins", "drop", "domains")
_NOT_FOR_ATTRIBUTES = ("min_support", "min_confidence", "level", "propagate", "non_redundant")


@dataclass(frozen=True)
class Plan:
    spec: Spec
    host: Host
    source: Bound[RuleSource]
    distance: Bound[Distance]
    set_distance: Bound[SetDistance]
    columns: ScoreColumns

    @classmethod
    def of(cls, spec: Spec) -> "Plan":
        host = Host(spec.plugins)
        source = host.bind(RuleSource, spec.source or ("frequent" if spec.rules is None else "file"))
        columns = ScoreColumns.of(spec, host, (*STANDARD_COLUMNS, *(HOLDOUT_COLUMNS if spec.holdout else ())))
        distances = host.bind(Distance, spec.distance), host.bind(SetDistance, spec.set_distance)
        plan = cls(spec, host, source, *distances, columns)
        plan._check_inputs()
        plan.check_kind(source.descriptor.kind)
        return plan

    def check_kind(self, kind: Kind, given: RuleSet | None = None) -> None:
        """Refuse options and measures that do not fit. Called again once a rule file has been read."""
        if kind == "attributes":
            self._refuse(_NOT_FOR_ATTRIBUTES, "does not apply to attribute rules")
        self.columns.require(self.available(kind, given), kind)

    def available(self, kind: Kind, given: RuleSet | None = None) -> set[Need]:
        spec = self.spec
        has = {"data": spec.has_data, "ontology": bool(spec.ontology), "holdout": spec.holdout is not None}
        return available_inputs(kind, rules=given, **has)

    def geometry(self, grounding: Grounding | None) -> Geometry | None:
        return None if grounding is None else Geometry(grounding, self.distance, self.set_distance)

    def _check_inputs(self) -> None:
        spec = self.spec
        if spec.has_data:
            from rulekit.data import reader

            reader.check(spec)
        else:
            if self.source.descriptor.needs_data or (self.source.label == "file" and spec.rules is None):
                raise UsageError("Nothing to rank. Give data files, --data-url with --query, or --rules.")
            self._refuse(_NEED_DATA, "needs data: give the data files as well")
        if not spec.ontology:
            self._refuse((*_NEED_ONTOLOGY, "distance", "set_distance"), "needs an ontology: add --ontology FILE")

    def _refuse(self, names: tuple[str, ...], reason: str) -> None:
        typed = self.spec.settings()
        for name in names:
            if name in typed:
                raise MissingInput(f"{Spec.flag(name)} {reason}.")
