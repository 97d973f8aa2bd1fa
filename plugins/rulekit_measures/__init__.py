"""Built-in measures: the standard columns, the Csiszár family and the classical measures of item rules."""

from collections.abc import Iterator

from rulekit.api import Measure, Phi, hookimpl
from rulekit_measures.standard import STANDARD


@hookimpl
def rulekit_measures() -> Iterator[Measure | Phi]:
    yield from STANDARD
