"""A run's data, ontology and given rules. The last of each is kept, so that a sweep reads them once."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rulekit.base.digests import digest, file_digest, files_in
from rulekit.base.errors import InputError
from rulekit.base.notices import collected_notes, note, repeat_quietly
from rulekit.base.spec import DataOptions, OntologyOptions, Spec
from rulekit.counting.records import LocalRecords, Records
from rulekit.model.ontology import Ontology
from rulekit.model.rules import Kind, RuleSet
from rulekit.model.statistics import GivenStatistics
from rulekit.pipeline import ontologies
from rulekit.pipeline.plan import Plan
from rulekit.pipeline.preparing import Prepared, prepare
from rulekit.pipeline.searching import call_source
from rulekit.results.run import InputRecord
from rulekit.scoring.request import Request

if TYPE_CHECKING:
    from distributed import Client

    from rulekit.store import Store

Value = TypeVar("Value")


@dataclass
class Inputs:
    store: "Store | None" = None
    client: "Client | None" = None
    _kept: dict[str, tuple[Any, Any, list[str], Spec]] = field(default_factory=dict)
    _digests: dict[Any, str] = field(default_factory=dict)

    def records(self, spec: Spec, kind: Kind) -> tuple[Records, dict[str, Any]]:
        """The data for rules of this kind, and the settings that reading it chose."""

        def read() -> tuple[Records, dict[str, Any]]:
            from rulekit.data.reader import read_settled

            if self.client is not None:
                from rulekit.pipeline.parts import read_in_parts

                if spread := read_in_parts(spec, self.client):
                    return spread
            data, chosen = read_settled(spec, has_columns=kind == "attributes")
            return LocalRecords(data), chosen

        sources = [_state(source) for source in (*spec.data, spec.domains)]
        return self.kept("data", [spec.settings(DataOptions), kind, sources], spec, read)

    def ontology(self, plan: Plan) -> Ontology:
        spec = plan.spec
        settings = {**spec.settings(OntologyOptions), "weight": None, "relation": None, "map": None}
        sources = [_state(source) for source in (*spec.ontology, *spec.plugins)]
        return self.kept("ontology", [settings, sources], spec, lambda: ontologies.load(spec, plan.host, self.store))

    def given_rules(self, plan: Plan) -> RuleSet:
        """From a source that needs no data, or from the repository."""
        spec = plan.spec

        def read() -> RuleSet:
            if isinstance(spec.rules, RuleSet):
                return spec.rules
            if hasattr(spec.rules, "ranked_rules"):
                return spec.rules.ranked_rules()
            if isinstance(spec.rules, Path) and not spec.rules.exists():
                return self._published(spec.rules)
            return call_source(plan.source, Request(rules=spec.rules))

        sources = [_state(source) for source in (spec.rules, spec.source, *spec.plugins, *parameter_files(plan))]
        return self.kept("rules", sources, spec, read)

    def prepared(self, plan: Plan, kind: Kind, given: RuleSet | None) -> tuple[Prepared, dict[str, Any]]:
        """The inputs ready for counting, and the settings that reading the data chose."""
        spec = plan.spec
        records, chosen = self.records(spec, plan.source.descriptor.kind) if spec.has_data else (None, {})
        ontology = self.ontology(plan) if spec.ontology else None
        settings = [spec.settings(OntologyOptions), spec.exclude, spec.level, spec.propagate, spec.holdout, spec.seed]
        key = [kind, records, ontology, given, _state(spec.map), settings]
        return self.kept("prepared", key, spec, lambda: prepare(spec, kind, records, ontology, given)), chosen

    def kept(self, what: str, key: Any, spec: Spec, make: Callable[[], Value]) -> Value:
        """`make()`, unless the last `what` had this key. Holding `spec` keeps the ids of its objects unique."""
        if what in self._kept and self._kept[what][0] == key:
            repeat_quietly(self._kept[what][2])
        else:
            self._kept.pop(what, None)
            with collected_notes() as notes:
                self._kept[what] = key, make(), notes, spec
        return self._kept[what][1]

    def fingerprints(self, plan: Plan) -> list[InputRecord]:
        """A digest of every input. Those that are no plain files are read for it."""
        from rulekit.ontology.record import ontology_digest

        spec, kind = plan.spec, plan.source.descriptor.kind
        found: list[InputRecord] = []

        def add(role: str, sources: tuple[Any, ...], loaded: Callable[[], str]) -> None:
            if all(_is_file(source) for source in sources):
                found.extend({"role": role, "name": str(s.absolute()), "digest": self._digest(s)} for s in sources)
            else:
                name = ", ".join(str(s) if isinstance(s, Path | str) else f"<{type(s).__name__}>" for s in sources)
                found.append({"role": role, "name": name, "digest": loaded()})

        data = spec.data or (("query",) if spec.data_url else ())
        add("data", data, lambda: self.records(spec, kind)[0].pattern.digest)
        add("ontology", spec.ontology, lambda: ontology_digest(self.ontology(plan)))
        if spec.rules is not None:
            add("rules", (spec.rules,), lambda: _rules_digest(self.given_rules(plan)))
        for role in ("map", "domains"):
            if isinstance(source := getattr(spec, role), Path):
                add(role, (source,), lambda: "")
        add("parameter", parameter_files(plan), lambda: "")
        return found

    def _digest(self, path: Path) -> str:
        state = _state(path)
        if state not in self._digests:
            self._digests[state] = file_digest(path)
        return self._digests[state]

    def _published(self, name: Path) -> RuleSet:
        run = self.store.published(str(name)) if self.store else None
        if self.store is None or run is None:
            raise InputError(name, "there is no such file, and no published rule set has this name.")
        note(f"Using the published rules {name}.")
        ranking = self.store.load(run)
        if run.solid_at:
            return ranking.rules
        reported = {
            **ranking.rules.statistics.reported,
            **{name: ranking.scores[name] for name in ("evidence", "solid")},
        }
        return replace(ranking.rules, statistics=GivenStatistics(ranking.rules.counts, reported))


def parameter_files(plan: Plan) -> tuple[Path, ...]:
    """The files that plugins' parameters name."""
    plugins = (plan.source, plan.distance, plan.set_distance, *plan.columns.measures.values())
    named = (value for bound in plugins for value in bound.parameters.values() if isinstance(value, str | Path))
    return tuple(path for path in map(Path, named) if path.name and _is_file(path))


def _is_file(source: Any) -> bool:
    try:
        return isinstance(source, Path) and (source.is_file() or source.is_dir())
    except OSError:  # such as a parameter's text that is too long for a file name
        return False


def _state(source: Any) -> Any:
    """Something that changes when a file does."""
    if not _is_file(source):
        return source if isinstance(source, Path | str | None) else id(source)
    stats = ((file, file.stat()) for file in files_in(source.absolute()))
    return tuple((file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for file, stat in stats)


def _rules_digest(rules: RuleSet) -> str:
    figures = (*rules.counts, *rules.statistics.reported.values())
    return digest(rules.ids, rules.searched, rules.in_file_order, *(column.copy() for column in figures))
