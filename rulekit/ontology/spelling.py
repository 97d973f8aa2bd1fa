"""Names as people type them: differences that do not count, and names that are nearly right."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from heapq import nsmallest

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


class Speller:
    """Finds the names that are a few slips of the finger away from what was typed."""

    def __init__(self, names: Iterable[str]) -> None:
        by_folded: dict[str, str] = {}
        for name in names:
            by_folded.setdefault(name.casefold(), name)
        self._folded, self._names = list(by_folded), list(by_folded.values())

    def near(self, typed: str) -> list[str]:
        """Up to three, the nearest first; failing those, the shortest that hold it as a word."""
        from rapidfuzz import distance, process

        scorer = distance.OSA.normalized_similarity
        found = process.extract(typed.casefold(), self._folded, scorer=scorer, score_cutoff=_NEAR_ENOUGH, limit=3)
        if found:
            return [self._names[position] for _, _, position in found]
        part, word = typed.casefold(), re.compile(rf"\b{re.escape(typed.casefold())}\b")
        holding = (
            name for key, name in zip(self._folded, self._names, strict=True) if part in key and word.search(key)
        )
        return nsmallest(3, holding, key=len)


def either(names: Sequence[str], shown: int = 4) -> str:
    """`"a", "b" or "c"`."""
    words = [f'"{name}"' for name in names[:shown]] + [f"{len(names) - shown:,} more"] * (len(names) > shown)
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def did_you_mean(near: Sequence[str]) -> str:
    """A sentence to end a message with, or nothing."""
    return f" Did you mean {either(near)}?" if near else ""
