"""Failures that a user can act on. The command line prints them as one message, without a traceback."""

import difflib
from collections.abc import Iterable
from os import PathLike


class RulekitError(Exception):
    """Something went wrong that is not a defect of rulekit."""

    exit_status = 1


class UsageError(RulekitError, ValueError):
    """A wrong call: an unknown name, a value out of range, options that contradict each other."""

    exit_status = 2


class MissingInput(UsageError):
    """A measure or option needs something that the run lacks, such as counts or an ontology."""


class AmbiguousName(UsageError):
    """A name fits several items or concepts."""


class InputError(RulekitError):
    """A file, query or DataFrame that cannot be read. `place` is a line number or words such as `row 7`."""

    def __init__(self, source: str | PathLike[str], cause: str, place: int | str | None = None) -> None:
        super().__init__(source, cause, place)
        self.source, self.cause, self.place = source, cause, place

    def __str__(self) -> str:
        place = f"line {self.place}" if isinstance(self.place, int) else self.place
        return f"{self.source}, {place}: {self.cause}" if place else f"{self.source}: {self.cause}"


class TooManyRules(RulekitError):
    """The thresholds admit more rules than `max_rules`."""


class TooManySets(TooManyRules):
    """A search met more item sets than it may hold, however few of them would give rules."""


class PluginError(RulekitError):
    """A plugin failed to load, raised, or returned something that breaks its contract."""


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """` Did you mean "lift"?` when one of `choices` is close to `typed`, else nothing."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(typed.casefold(), by_folded, n=1)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""


def unknown(what: str, typed: str, choices: Iterable[str]) -> UsageError:
    """The error for a misspelt name: the nearest valid one, then all of them."""
    names = sorted(choices)
    return UsageError(f'Unknown {what} "{typed}".{suggestion(typed, names)} Choices: {", ".join(names) or "none"}.')
