"""Names as people type them: differences that do not count, and names that are nearly right."""

import re
import unicodedata
from collections.abc import Sequence

_GAP = re.compile(r"[\s_\-‐‑]+")
# A hyphen at either end, before a number or between two of them means something: Rh-, -5, 1-2.
_IDLE_GAP = re.compile(r"-(?:(?<=[^\W\d]-)(?=.)|(?<=.-)(?=\D))")
_BLANKS_AROUND_SIGNS = re.compile(r"[\s_]*([=<>(\[,])[\s_]*")
_NEAR_ENOUGH = 0.7


def folded(name: str) -> str:
    """The same for names that differ only in letter case, blanks, underscores and hyphens."""
    name = (name if name.isascii() else unicodedata.normalize("NFC", name)).casefold().strip(" _")
    if name.isalnum():
        return name
    return _IDLE_GAP.sub("", _GAP.sub("-", _BLANKS_AROUND_SIGNS.sub(r"\1", name) if " " in name else name))


def near_spellings(typed: str, names: Sequence[str], limit: int = 3) -> list[str]:
    """The names that are fewest slips of the finger away from `typed`, if those are few."""
    from rapidfuzz import distance, process, utils

    found = process.extract(
        typed,
        names,
        scorer=distance.OSA.normalized_similarity,
        processor=utils.default_process if any(map(str.isalnum, typed)) else None,
        score_cutoff=_NEAR_ENOUGH,
        limit=limit,
    )
    return [name for name, _, _ in found]


def either(names: Sequence[str], shown: int = 4) -> str:
    """`"a", "b" or "c"`."""
    words = [f'"{name}"' for name in names[:shown]] + [f"{len(names) - shown:,} more"] * (len(names) > shown)
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def did_you_mean(near: Sequence[str]) -> str:
    """A sentence to end a message with, or nothing."""
    return f" Did you mean {either(near)}?" if near else ""
