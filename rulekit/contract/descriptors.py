"""What hooks yield: a name, a function, and what the host must know about it.

A function's keyword-only arguments are its parameters. Users set them as `NAME:k=v,…`, and they are checked against
the annotations before any work starts.
"""

import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal

from rulekit.model.ontology import Ontology
from rulekit.model.rules import Kind

Need = Literal["counts", "tables", "data", "ontology", "holdout"]


@dataclass(frozen=True, eq=False)
class Descriptor:
    name: str
    function: Callable[..., Any]

    role: ClassVar[str]

    @property
    def summary(self) -> str:
        """The first paragraph of the function's docstring, on one line."""
        function = getattr(self.function, "func", self.function)
        return " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())


@dataclass(frozen=True, eq=False)
class Measure(Descriptor):
    """`function(rules: Rules, **parameters)` returns one number a rule; NaN is undefined."""

    _: KW_ONLY
    higher_is_better: bool = True
    range: tuple[float, float] = (-math.inf, math.inf)
    needs: Sequence[Need] = ()
    """A run that lacks one of these is refused before mining. `counts` also implies item rules."""
    per_rule: bool = True
    """Whether a rule's score stays the same whichever other rules are scored with it, and in whatever order."""

    role: ClassVar[str] = "measure"


@dataclass(frozen=True, eq=False)
class Phi(Descriptor):
    """`function(t)` is a convex φ with φ(1) = 0, on an array of positive ratios. It is used as `csiszar:phi=NAME`."""

    _: KW_ONLY
    at_zero: float | None = None
    """The limit of φ at 0, which may be infinite. Needed where `function(0.0)` is NaN."""

    role: ClassVar[str] = "phi"


@dataclass(frozen=True, eq=False)
class Distance(Descriptor):
    """`function(ontology, a, b, **parameters)` returns the distance between `a[i]` and `b[i]` for each i."""

    _: KW_ONLY
    scale: float | None = None
    """The largest distance possible, by which DU divides. None means twice the depth."""
    depth: Callable[[Ontology], float] | None = None
    """D in this distance's costs. None means the longest path from the root in the arcs' own costs."""
    symmetric: bool = True
    path: Callable[..., Sequence[int]] | None = None
    """`path(ontology, a, b, **parameters)` gives the concepts from one to the other, for `explain` to draw."""

    role: ClassVar[str] = "distance"


@dataclass(frozen=True, eq=False)
class SetDistance(Descriptor):
    """`function(pairs: SidePairs, **parameters)` returns one distance for each rule of a batch."""

    _: KW_ONLY
    symmetric: bool = True
    """Whether, with its default parameters, swapping the sides changes nothing."""

    role: ClassVar[str] = "set distance"


@dataclass(frozen=True, eq=False)
class OntologyLoader(Descriptor):
    """`function(file: OntologyFile)` returns an `OntologyDraft`."""

    _: KW_ONLY
    suffixes: Sequence[str] = ()
    """Such as `.obo`. They decide when no loader recognises the content."""
    recognises: Callable[[bytes], bool] | None = None
    """Whether the first bytes of a file are surely in this format, whatever its name."""

    role: ClassVar[str] = "loader"


@dataclass(frozen=True, eq=False)
class RuleSource(Descriptor):
    """`function(request: Request, **parameters)` returns a `RuleSet`."""

    _: KW_ONLY
    kind: Kind = "items"
    needs_data: bool = True
    searches: bool = False
    """Whether it applies all of the request's thresholds and constraints itself, so that mining defaults apply.
    Otherwise the host counts its rules on the data and filters them by the options that were typed."""

    role: ClassVar[str] = "source"


@dataclass(frozen=True, eq=False)
class Output(Descriptor):
    """`function(ranking: Ranking, stream, **parameters)` writes the ranking's rows."""

    _: KW_ONLY
    suffixes: Sequence[str] = ()
    """The file endings that pick this output."""
    binary: bool = False
    """Whether `stream` takes bytes and not text."""

    role: ClassVar[str] = "output"
