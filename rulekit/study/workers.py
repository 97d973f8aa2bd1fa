"""`--scheduler`: batches spread over Dask workers.

Workers never see the store. They send their rankings back and the client saves them, so the store may be a local
file, and a batch whose worker dies is simply done again by another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from rulekit.base.errors import RulekitError
from rulekit.base.notices import progress
from rulekit.base.spec import Spec
from rulekit.model.grounding import Grounding
from rulekit.model.rules import RuleSet
from rulekit.pipeline import cluster, provenance
from rulekit.pipeline.runner import Runner
from rulekit.pipeline.stored_names import may_be_name
from rulekit.results.ranking import Ranking
from rulekit.results.run import Run
from rulekit.study.batches import Batch, Outcome, Task, rankings, run_here

if TYPE_CHECKING:
    from distributed import Client

    from rulekit.store import Store


class _Parcel(NamedTuple):
    """A ranking without the data that it was counted on and without its plugins."""

    ranking: Ranking
    grounding: Grounding | None


def run_on_workers(client: "Client", store: "Store", batches: Sequence[Batch]) -> Iterator[Outcome]:
    from distributed import KilledWorker, as_completed

    runner = Runner(store, client=client)
    # A folder may be too large for any one worker, so all of them mine it together.
    together = [batch for batch in batches if any(source.is_dir() for source in batch[0].spec.data)]
    sent = {}
    for batch in batches:
        if batch not in together:
            tasks = [Task(position, _self_contained(spec, runner)) for position, spec in batch]
            sent[cluster.submit(client, _Work(tasks))] = batch
    with progress("Running on the workers", len(sent)) as advance:
        for future in as_completed(list(sent), loop=client.loop):
            batch = sent.pop(future)
            try:
                results = future.result()
            except KilledWorker:
                died = RulekitError("Each worker that took this run died, perhaps for lack of memory.")
                results = [died] * len(batch)
            for (position, spec), result in zip(batch, results, strict=True):
                yield position, _saved(result, spec, runner, store) if isinstance(result, _Parcel) else result
            future.release()
            advance(1)
    yield from run_here(runner, together)


def _self_contained(spec: Spec, runner: Runner) -> Spec:
    """With what the store holds in place of stored names."""
    changes: dict[str, Any] = {}
    if any(map(may_be_name, spec.ontology)):
        changes["ontology"] = (runner.inputs.ontology(runner.plan(spec)),)
    if may_be_name(spec.rules):
        changes["rules"] = runner.inputs.given_rules(runner.plan(spec))
    return replace(spec, **changes)


class _Work:
    """A callable, so that Dask neither looks into the batch nor prints it: it may hold a database password."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def __call__(self) -> list[_Parcel | RulekitError]:
        parcels: list[_Parcel | RulekitError] = []
        portable = cache(RuleSet.detached)  # so that the batch's rule set travels once
        for _, result in rankings(Runner(save=False), self._batch):
            if isinstance(result, Ranking):
                bare = Ranking(portable(result.rules), dict(result.scores), result.order, result.ranks, result.run)
                parcels.append(_Parcel(bare, result.grounding()))
            else:
                parcels.append(type(result)(*result.args))  # its cause may be of a class that only a plugin knows
        return parcels


def _saved(parcel: _Parcel, spec: Spec, runner: Runner, store: "Store") -> Run | RulekitError:
    plan, run = runner.plan(spec), parcel.ranking.run
    expected = provenance.new_run(plan, runner.inputs.fingerprints(plan))
    for here, there in zip(expected.inputs, run.inputs, strict=False):
        if here["digest"] != there["digest"]:
            return RulekitError(f"{here['name']} is not the same on the worker as here, or changed during the run.")
    if run.key != expected.key:
        return RulekitError("The worker has other plugins or inputs than this machine.")
    run = replace(run, settings=expected.settings, inputs=expected.inputs)
    return store.save(replace(parcel.ranking, run=run, grounding=lambda: parcel.grounding))
