"""Mine or import association rules, and put first the well-supported ones that link distant concepts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rulekit.base.errors import RulekitError
    from rulekit.library import load_ontology, mine, rank, read_data, show, write
    from rulekit.store import open_store
    from rulekit.study.compare import compare
    from rulekit.study.diff import diff
    from rulekit.study.run import run_study

__version__ = "0.1.0"
__all__ = [
    "RulekitError",
    "compare",
    "diff",
    "load_ontology",
    "mine",
    "open_store",
    "rank",
    "read_data",
    "run_study",
    "show",
    "write",
]

_HOMES = {
    "RulekitError": "base.errors",
    "open_store": "store",
    "compare": "study.compare",
    "diff": "study.diff",
    "run_study": "study.run",
}


def __getattr__(name: str) -> Any:
    """Names are imported on first use, which keeps the command's start quick."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"rulekit.{_HOMES.get(name, 'library')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
