"""Why a rule stands where it does: the facts, their wording, and their forms as text, HTML and JSON."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rulekit.results.explanation.facts import Facts, gather
from rulekit.results.explanation.rendering import as_html, as_json, text_lines
from rulekit.results.explanation.wording import Section, sections
from rulekit.results.layout import terminal_width
from rulekit.results.lookup import find_row
from rulekit.results.ranking import Ranking

_TEXT_WIDTH = 100


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """Print it, show it in a notebook, or take its figures from `to_dict`."""

    facts: Facts

    @cached_property
    def sections(self) -> list[Section]:
        return sections(self.facts)

    def to_dict(self) -> dict[str, Any]:
        """What `rulekit explain --format json` prints."""
        return as_json(self.facts, self.sections)

    def __str__(self) -> str:
        return "\n".join(text_lines(self.facts, self.sections, min(terminal_width(sys.stdout), _TEXT_WIDTH)))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return as_html(self.facts, self.sections)


def explain(ranking: Ranking, rule: int | str) -> Explanation:
    """For one rule, given by rank or id."""
    row = find_row(ranking, rule)
    return explanations(ranking.take(slice(row, row + 1)))[0]


def explanations(ranking: Ranking) -> list[Explanation]:
    """One for each row."""
    return list(map(Explanation, gather(ranking)))
