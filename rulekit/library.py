"""The Python API. Keywords are the command line's options: `min_support=0.01` is `--min-support 0.01`."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from rulekit.base.spec import DataOptions, DistanceOptions, OntologyOptions, OutputOptions, Spec
from rulekit.contract.descriptors import Distance, SetDistance
from rulekit.host.registry import Host
from rulekit.model.dataset import Dataset
from rulekit.model.ontology import Ontology
from rulekit.model.rules import RuleSet
from rulekit.ontology.grounding import ground_names
from rulekit.pipeline import jobs, ontologies
from rulekit.pipeline.jobs import Db
from rulekit.pipeline.stored_names import may_be_name
from rulekit.pipeline.writing import Destination
from rulekit.results.ranking import Ranking
from rulekit.scoring.geometry import Geometry


def rank(
    data: Any = None, *, db: Db = None, no_save: bool = False, scheduler: str | None = None, **settings: Any
) -> Ranking:
    """Mine `data`, or take `rules=`, and rank the rules. Nothing is stored unless `db` is given.

    `data` is a path, a list of paths, a DataFrame, a list of baskets or the result of `read_data`.
    """
    save = db is not None and not no_save
    return jobs.rank({"data": data, **settings}, db=db, save=save, scheduler=scheduler, printing=False)


def mine(data: Any = None, **settings: Any) -> RuleSet:
    """The rules with their counts, unscored and in no particular order."""
    from rulekit.pipeline.runner import Runner

    return Runner().mine(Spec.of({"data": data, **settings}))


def show(run: str | int = "latest", *, db: Db = None, **options: Any) -> Ranking:
    """A stored run, whole unless `top` is given. `by`, `measures` and the filters work as in `rulekit show`."""
    return jobs.show(run, options, db=db, printing=False)


def write(ranking: Ranking, output: str | Path | None = None, format: str | None = None, plugins: Any = None) -> None:
    """Write all of a ranking to a file, whose suffix picks the format, or to standard output."""
    options = OutputOptions.of({"output": output, "format": format, "all": True})
    Destination.of(options, Host(Spec.of({"plugins": plugins}).plugins)).write(ranking)


def read_data(data: Any = None, **options: Any) -> Dataset:
    """Read a path, a DataFrame or a list of baskets once, to mine it many times."""
    from rulekit.data.reader import read_dataset

    return read_dataset(DataOptions.of({"data": data, **options}))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LoadedOntology(Ontology):
    """An ontology that can measure distances."""

    host: Host

    def distance(self, a: str, b: str, distance: Any = DistanceOptions.distance) -> float:
        """The distance between two concepts, each given by id, label or synonym."""
        grounding = ground_names(self, [a, b], OntologyOptions())
        bound = self.host.bind(Distance, distance), self.host.bind(SetDistance, DistanceOptions.set_distance)
        return float(Geometry(grounding, *bound).between(grounding.concepts[:1], grounding.concepts[1:])[0])


def load_ontology(*sources: Any, db: Db = None, plugins: Any = None, **options: Any) -> LoadedOntology:
    """Load and merge ontology files, or fetch a stored ontology by name."""
    settings = OntologyOptions.of({"ontology": sources[0] if len(sources) == 1 else sources, **options})
    host = Host(Spec.of({"plugins": plugins}).plugins)
    with jobs.store_for(db, save=False, wanted=any(map(may_be_name, settings.ontology))) as store:
        ontology = ground_names(ontologies.load(settings, host, store), [], settings).ontology
    return LoadedOntology(**{entry.name: getattr(ontology, entry.name) for entry in fields(Ontology)}, host=host)
