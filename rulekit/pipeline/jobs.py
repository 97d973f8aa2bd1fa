"""`rank` and `show` from start to finish, for the command line and the Python API alike."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekit.base.notices import note, plural
from rulekit.base.spec import OutputOptions, Spec, View
from rulekit.host.registry import Host
from rulekit.pipeline.stored_names import may_be_name
from rulekit.pipeline.views import open_view, without_hidden
from rulekit.pipeline.writing import Destination
from rulekit.results.ranking import Ranking

if TYPE_CHECKING:
    from rulekit.store import Store

Db = str | Path | None


def rank(settings: Mapping[str, Any], *, db: Db, save: bool, scheduler: str | None, printing: bool) -> Ranking:
    """With `printing`, or with an output among the settings, the ranking is also written."""
    from rulekit.pipeline.plan import Plan
    from rulekit.pipeline.runner import Runner

    for_output = {entry.name for entry in fields(OutputOptions)}
    options = OutputOptions.of({key: value for key, value in settings.items() if key in for_output})
    spec = Spec.of({key: value for key, value in settings.items() if key not in for_output})
    plan = Plan.of(spec)
    inputs = (*spec.data, *spec.ontology, spec.rules, spec.map, spec.domains, *spec.plugins)
    destination = _destination(options, plan.host.copy(), printing, inputs)
    reads_store = (
        printing or db is not None or bool(options.hide) or any(map(may_be_name, (*spec.ontology, spec.rules)))
    )
    with ExitStack() as stack:
        client = None
        if scheduler is not None:
            from rulekit.pipeline import cluster

            client = stack.enter_context(cluster.connect(scheduler))
        store = stack.enter_context(store_for(db, save, wanted=reads_store))
        ranking = Runner(store, save, client, reuse=False).run(plan)
    solid = int((ranking.scores["solid"] == 1).sum())
    stored = f" Stored as run {ranking.run.id} in {store}." if save else ""
    note(f"Ranked {plural(len(ranking), 'rule')}, {solid:,} solid.{stored}")
    return _finish(ranking, options, destination)


def show(run: str | int, settings: Mapping[str, Any], *, db: Db, printing: bool, rule: str | None = None) -> Ranking:
    """With `rule`, only that one is sure to be in the result."""
    from rulekit.store import open_store

    view = View.of(settings)
    host = Host(view.plugins)
    destination = _destination(view, host, printing, (*view.data, *view.plugins))
    with open_store(db) as store:
        ranking = open_view(store, run, view, host, destination.rows if destination and printing else view.top, rule)
        return _finish(ranking, view, destination)


@contextmanager
def store_for(db: Db, save: bool, wanted: bool = True) -> Iterator["Store | None"]:
    """The store to save to; or, if it is wanted and exists, the one to read names and reviews from."""
    if save or wanted:
        from rulekit.store import exists, open_store

        if save or exists(db):
            with open_store(db, create=save) as store:
                yield store
            return
    yield None


def _destination(options: OutputOptions, host: Host, printing: bool, inputs: tuple[Any, ...]) -> Destination | None:
    return Destination.of(options, host, inputs) if printing or options.output or options.format else None


def _finish(ranking: Ranking, options: OutputOptions, destination: Destination | None) -> Ranking:
    ranking = without_hidden(ranking, options.hide)
    if destination is not None:
        destination.write(ranking)
    return ranking if options.top is None else ranking.head(options.top)
