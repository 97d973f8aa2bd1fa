"""Built-in measures: the standard columns, the Csiszár family and the classical measures of item rules."""

from collections.abc import Iterator

from rulekit.api import Measure, Phi, hookimpl
from rulekit_measures.association import ASSOCIATION
from rulekit_measures.csiszar import FAMILY
from rulekit_measures.implication import IMPLICATION
from rulekit_measures.improvement import IMPROVEMENT
from rulekit_measures.phis import PHIS
from rulekit_measures.significance import SIGNIFICANCE
from rulekit_measures.standard import STANDARD


@hookimpl
def rulekit_measures() -> Iterator[Measure | Phi]:
    yield from (*STANDARD, *FAMILY, *IMPLICATION, *ASSOCIATION, *SIGNIFICANCE, *IMPROVEMENT)
    yield from PHIS
