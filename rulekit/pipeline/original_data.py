"""Finding a stored run's data again, for measures that need more than its counts."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from rulekit.base.digests import file_digest
from rulekit.base.errors import MissingInput
from rulekit.base.spec import DataOptions, Spec
from rulekit.model.rules import RuleSet
from rulekit.pipeline.given import recounted
from rulekit.pipeline.inputs import Inputs
from rulekit.pipeline.preparing import prepare
from rulekit.results.ranking import Ranking

_RESHAPING = ("exclude", "level", "propagate")


def counted_again(ranking: Ranking, data: tuple[Any, ...]) -> RuleSet:
    """The rules counted on `data`, else on the files that the run recorded. Either must be the run's own data.

    A stored query is never run: it may come from someone else's store.
    """
    run, rules = ranking.run, ranking.rules
    recorded = [record for record in run.inputs if record["role"] == "data"]
    if not recorded:
        raise MissingInput("This measure needs data, and the run had none. Rank the rules again with the data.")
    needs = f"This measure needs the run's data ({', '.join(record['name'] for record in recorded)})"
    different = MissingInput(
        f"{needs}. {'The data given differs' if data else 'It is gone or has changed: add --data'}."
    )
    digests = [record["digest"] for record in recorded]
    sources = data or tuple(Path(record["name"]) for record in recorded)
    from_files = all(Path(record["name"]).is_absolute() for record in recorded)
    if from_files or not data:
        present = all(isinstance(source, Path) and (source.is_file() or source.is_dir()) for source in sources)
        if not present or [file_digest(source) for source in sources] != digests:
            raise different
    names = [*(entry.name for entry in fields(DataOptions)), *_RESHAPING, "map", "holdout", "seed"]
    spec = Spec.of(
        {name: run.settings.get(name) for name in names} | {"data": sources, "data_url": None, "query": None}
    )
    records = Inputs().records(spec, rules.kind)[0]
    if not from_files and [records.pattern.digest] != digests:
        raise different
    grounding = ranking.grounding() if any(name in run.settings for name in _RESHAPING) else None
    prepared = prepare(spec, rules.kind, records, grounding.ontology if grounding else None, rules)
    return recounted(rules, prepared)
