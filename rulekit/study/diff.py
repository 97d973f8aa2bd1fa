"""The difference between two stored runs, or rankings in memory."""

from typing import Any

from rulekit.base.spec import OutputOptions
from rulekit.pipeline.jobs import Db
from rulekit.results.diff import Diff, diff_rankings
from rulekit.results.ranking import Ranking
from rulekit.results.run import Run
from rulekit.store import open_store


def diff(
    before: Ranking | Run | str | int, after: Ranking | Run | str | int, *, db: Db = None, hide: Any = None
) -> Diff:
    """The rules that came, went and moved, biggest news first. `hide` leaves out those with these verdicts."""
    hidden = OutputOptions.of({"hide": hide}).hide
    if not (isinstance(before, Ranking) and isinstance(after, Ranking)):
        with open_store(db) as store:
            found = [run if isinstance(run, Ranking) else store.run(run) for run in (before, after)]
            before, after = (run if isinstance(run, Ranking) else store.load(run) for run in found)
    changed = diff_rankings(before, after)
    return changed.without(hidden) if hidden else changed
