"""In plain words: is a measure new, and is it better?"""

import math

from rulekit.results.comparison import Contest
from rulekit.results.comparison_entries import DEFAULT_ORDER, Entry
from rulekit.results.comparison_holdout import Held

_SAME = 0.9995
_CLOSE = 0.95
_STANDARD_ERRORS = 2


def verdict(contest: Contest, position: int) -> str | None:
    """None for all but the measures that the user added."""
    entry = contest.entries[position]
    if not entry.on_trial:
        return None
    if entry.order.levels.max(initial=0) == 0:
        given = "the same score" if entry.order.scored else "no score"
        return f"{entry.name} does not tell these rules apart: it gives them {given}."
    return f"{_novelty(contest, position)} {_merit(contest, entry)}"


def _novelty(contest: Contest, position: int) -> str:
    name, closest = contest.entries[position].name, contest.closest(position)
    if closest is None:
        return f"{name} has no other measure to be compared with."
    other = contest.entries[closest].name
    rho, overlap = contest.correlation[position, closest], contest.overlap[position, closest]
    figures = f"(ρ = {rho:.3f}, {overlap:.0%} of the best rules in common)"
    if rho <= -_SAME:
        return f"{name} is not new: it is {other} in reverse (ρ = {rho:.3f})."
    if rho >= _SAME and overlap >= _CLOSE:
        return f"{name} is not new: it orders these rules as {other} does {figures}."
    if abs(rho) >= _CLOSE:
        kind = f"in reverse (ρ = {rho:.3f})" if rho < 0 else figures
        return f"{name} is close to {other} {kind}."
    return f"{name} is new: the nearest measure is {other} {figures}."


def _merit(contest: Contest, entry: Entry) -> str:
    rivals = [other for other in contest.entries if other.name.startswith(DEFAULT_ORDER)]
    rival = next((other for other in rivals if other.title == entry.title), rivals[0]).held
    if entry.held is None or rival is None:
        return "To see whether it is better, rank with --holdout 0.5."
    held, lead = entry.held, f"Of its best {entry.held.tested} rules,"
    holding = f"{lead} {count_text(held.hold)} hold on fresh records: {_against(held, rival, 'hold')}."
    if math.isnan(held.hold_far):
        return holding
    return f"{holding} Counting only distant ones, {count_text(held.hold_far)}: {_against(held, rival, 'hold_far')}."


def _against(own: Held, rival: Held, figure: str) -> str:
    """A difference within two standard errors could be the luck of one split."""
    mine, theirs = getattr(own, figure), getattr(rival, figure)
    pooled = (mine + theirs) / (own.tested + rival.tested)
    margin = _STANDARD_ERRORS * math.sqrt(max(pooled * (1 - pooled), 0) * (1 / own.tested + 1 / rival.tested))
    lead = mine / own.tested - theirs / rival.tested
    words = "about the same as" if abs(lead) <= margin + 1e-9 else "better than" if lead > 0 else "worse than"
    return f"{words} the default order's {count_text(theirs)}"


def count_text(count: float) -> str:
    """With a decimal only where ties split a rule."""
    return "" if math.isnan(count) else f"{count:.1f}".removesuffix(".0")
