"""The checks that every kind of descriptor must pass."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from rulekit.base.errors import MissingInput, PluginError, RulekitError
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import Descriptor
from rulekit.host.registry import Host
from rulekit.model.arrays import Index, Scores
from rulekit.testing.snapshots import first_change, snapshot

D = TypeVar("D", bound=Descriptor)
Arguments = tuple[Any, ...]

_ROUNDING = 1e-9


class CheckFailed(AssertionError):
    """A plugin breaks its contract."""


class NotChecked(Exception):
    """The check does not apply, or lacks a sample."""


class Case(NamedTuple):
    name: str
    arguments: Callable[[], Arguments]
    """Makes them afresh."""


def require(holds: Any, otherwise: str) -> None:
    if not holds:
        raise CheckFailed(otherwise)


class Contract(ABC, Generic[D]):
    """Each name in `checks` is a method, with underscores for its blanks, that raises `CheckFailed`."""

    checks: ClassVar[tuple[str, ...]] = ("declaration", "result", "determinism", "inputs unchanged", "edge cases")
    argument_names: ClassVar[tuple[str, ...]]

    def __init__(self, bound: Bound[D], host: Host, samples: Sequence[Path]) -> None:
        self.bound, self.descriptor, self.host, self.samples = bound, bound.descriptor, host, samples

    @abstractmethod
    def ordinary(self) -> list[Case]:
        """Inputs such as real runs give."""

    @abstractmethod
    def edges(self) -> list[Case]:
        """Empty and degenerate inputs."""

    @abstractmethod
    def outcome(self, *arguments: Any) -> Any:
        """Call the plugin, check what it gave, and return that in a form that `snapshot` can compare."""

    def declaration(self) -> None:
        name = self.descriptor.name
        require(re.fullmatch(r"[^\s:,=]+", name), f'The name "{name}" must be one word without ":", "," or "=".')
        for suffix in getattr(self.descriptor, "suffixes", ()):
            require(
                re.fullmatch(r"\.[^A-Z.]+", suffix), f'suffixes must be a list such as [".abc"]; it has "{suffix}".'
            )

    def result(self) -> None:
        outcomes: list[Any] = []
        self.each(self.ordinary(), lambda *arguments: outcomes.append(self.outcome(*arguments)))
        require(any(map(self.says_something, outcomes)), "It declines all ordinary input, or gives only NaN.")

    def says_something(self, outcome: Any) -> bool:
        return True

    def edge_cases(self) -> None:
        self.each(self.edges(), self.outcome)

    def determinism(self) -> None:
        for case in self.ordinary():
            with self.about(case):
                first, second = (snapshot("result", self.outcome(*case.arguments())) for _ in range(2))
                require(first == second, "two calls gave different results. Seed any random numbers.")

    def inputs_unchanged(self) -> None:
        def unchanged(*arguments: Any) -> None:
            before = self.snapshot(arguments)
            self.outcome(*arguments)
            changed = first_change(before, self.snapshot(arguments))
            require(changed is None, f"it changed {changed}. Work on a copy.")

        self.each(self.ordinary(), unchanged)

    def snapshot(self, arguments: Arguments) -> dict[str, str]:
        named = zip(self.argument_names, arguments, strict=False)
        return {path: mark for name, value in named for path, mark in snapshot(name, value).items()}

    def each(self, cases: Sequence[Case], check: Callable[..., object]) -> None:
        for case in cases:
            with self.about(case):
                check(*case.arguments())

    @contextmanager
    def about(self, case: Case) -> Iterator[None]:
        """Name the case in whatever goes wrong. A plugin may decline a case that lacks something it needs."""
        try:
            yield
        except MissingInput:
            pass
        except (CheckFailed, RulekitError) as error:
            cause = str(error).replace(str(self.bound), "it") if isinstance(error, PluginError) else str(error)
            raise CheckFailed(f"On {case.name}: {cause}") from error


class NumbersContract(Contract[D]):
    """For a function that returns one number for each entry of its input."""

    checks = (*Contract.checks, "order", "range")

    @abstractmethod
    def take(self, rows: Index, *arguments: Any) -> Arguments:
        """The arguments for some of the entries."""

    @abstractmethod
    def bounds(self, *arguments: Any) -> tuple[float, float]:
        """The range that results must keep."""

    def outcome(self, *arguments: Any) -> Scores:
        return self.bound.numbers(len(arguments[-1]), *arguments).copy()

    def says_something(self, outcome: Any) -> bool:
        return not np.isnan(outcome).all()

    def order(self) -> None:
        for case in self.ordinary():
            with self.about(case):
                whole = self.outcome(*case.arguments())
                rows = np.random.default_rng(0).permutation(len(whole))
                for change, part in {"order": rows, "company": np.sort(rows[: len(rows) // 3 + 1])}.items():
                    again = self.outcome(*self.take(part, *case.arguments()))
                    require_same(whole[part], again, self.on_order(change))

    def on_order(self, change: str) -> str:
        return "a value changed with the order of the input" if change == "order" else "a value depends on the others"

    def range(self) -> None:
        def within(*arguments: Any) -> None:
            (low, high), values = self.bounds(*arguments), self.outcome(*arguments)
            outside = values[
                (values < low - _ROUNDING * (1 + abs(low))) | (values > high + _ROUNDING * (1 + abs(high)))
            ]
            require(not len(outside), f"it returned {outside[:1].sum():g}, outside its range from {low:g} to {high:g}.")

        self.each([*self.ordinary(), *self.edges()], within)


def require_same(expected: Scores, found: Scores, otherwise: str) -> None:
    differs = ~np.isclose(expected, found, rtol=_ROUNDING, atol=1e-12, equal_nan=True)
    if differs.any():
        raise CheckFailed(f"{otherwise}: {expected[differs][0]:g} became {found[differs][0]:g}.")


def cases(makers: Mapping[str, Callable[[], Arguments]]) -> list[Case]:
    return [Case(*entry) for entry in makers.items()]
