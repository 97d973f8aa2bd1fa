"""Connecting to a Dask scheduler, and making sure that its workers would compute what this machine does."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import rulekit
from rulekit.base.errors import RulekitError
from rulekit.base.notices import progress
from rulekit.base.spec import Spec
from rulekit.contract.bound import one_line
from rulekit.host.registry import Host
from rulekit.pipeline import provenance
from rulekit.pipeline.plan import Plan

if TYPE_CHECKING:
    from distributed import Client, Future

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 30
_SAME_EVERYWHERE = "Install the same rulekit and plugins on the scheduler and on every worker."


class ClusterError(RulekitError):
    """The scheduler or its workers cannot do the work."""


@contextmanager
def connect(address: str) -> Iterator["Client"]:
    """A client whose workers all have this very rulekit."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError as error:
        raise ClusterError("--scheduler needs Dask: install rulekit with its `dask` extra.") from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # failures reach the user as one message, below
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"No Dask scheduler answers at {address}: {one_line(error)}") from error
    with client:
        try:
            with progress("Waiting for a worker"):
                client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError as error:
            raise ClusterError(f"The scheduler at {address} has no workers.") from error
        _require(client, "rulekit", _version)
        try:
            yield client
        except KilledWorker as error:
            cause = "Workers died again and again on one task, most likely for lack of memory"
            raise ClusterError(f"{cause}. Use smaller files, larger workers or a higher --min-support.") from error
        except FutureCancelledError as error:
            raise ClusterError(f"The connection to the scheduler at {address} was lost.") from error


def require_plugins(client: "Client", spec: Spec) -> None:
    """Every worker must have the plugins that the run uses, unchanged. Plugin files must be at the same paths."""
    files = [plugin.absolute() if isinstance(plugin, Path) else plugin for plugin in spec.plugins]
    for name, plugin in Plan.of(spec).host.used.items():
        if plugin.digest:  # one that lives only in memory travels with the work
            _require(client, f"the plugin {name}", _plugin_version, name, [] if plugin.entry_point else files)


def submit(client: "Client", function: Callable[..., Any], *arguments: Any) -> "Future[Any]":
    """Run a function on some worker. One that joined after `connect` is checked too."""
    return client.submit(_checked, _version(), function, *arguments, pure=False)


def results(futures: Sequence["Future[Any]"], description: str) -> Iterator[Any]:
    """Each future's result in turn. Dask computes again whatever a lost worker held."""
    with progress(description, len(futures)) as advance:
        for future in futures:
            yield future.result()
            advance(1)


def _require(client: "Client", what: str, version: Callable[..., str], *arguments: Any) -> None:
    here = version(*arguments)
    for worker, there in client.run(version, *arguments, on_error="return").items():
        if isinstance(there, OSError):  # the worker has just gone, and will get no work
            continue
        if isinstance(there, BaseException):
            reason = str(there) if isinstance(there, RulekitError) else one_line(there)
            raise ClusterError(f"The worker {worker} lacks {what} ({reason.rstrip('.')}). {_SAME_EVERYWHERE}")
        if there != here:
            raise ClusterError(f"The worker {worker} has {what} {there}, but here it is {here}. {_SAME_EVERYWHERE}")


def _checked(expected: str, function: Callable[..., Any], *arguments: Any) -> Any:
    if _version() != expected:
        raise ClusterError(f"A worker has rulekit {_version()}, but here it is {expected}. {_SAME_EVERYWHERE}")
    return function(*arguments)


def _version() -> str:
    return f"{rulekit.__version__} (source {provenance.own_digest()[:8]})"


def _plugin_version(name: str, extra: Sequence[Any]) -> str:
    plugin = Host(extra).plugins.get(name)
    if plugin is None:
        raise ClusterError("it is not installed")
    return f"{plugin.version} (source {plugin.digest[:8]})".strip()
