"""What Weka's Apriori, PredictiveApriori and FPGrowth print."""

import re
from collections.abc import Iterable
from itertools import pairwise

from rulekit.api import InputError, warn
from rulekit_sources.imports.lines import RuleLines, numbered_lines
from rulekit_sources.imports.listing import Listing, excerpt

SIGN = re.compile(
    r"\d\s+<?\s?(?:conf|acc):\(|Best rules found:|Generated sets of large itemsets"
    r"|FPGrowth found \d|No (?:large itemsets and )?rules found!"
)

_RULE = re.compile(r"(?:\d+\.\s+)?+(?>(.+?):?\s(\d+)\s==>\s)(?>(.+?):?\s(\d+)\s++(?=<?\s?(?:conf|acc):\())(.*[)>\]])")
_NUMBERED = re.compile(r"\d+\.(?:\s|$)")
_RECORDS = re.compile(r"^Instances:\s+(\d+)\s*$", re.M)
_ATTRIBUTES = re.compile(r"^Attributes:.*\n((?:[ \t]+\S.*\n)*)", re.M)
_STARTS_ITEM = re.compile(r"[^=]*[^=<>!]=")


def read_weka(text: str, source: str) -> Listing:
    rules, n_x, n_xy = RuleLines(source), [], []
    for number, line in numbered_lines(text):
        if found := _RULE.fullmatch(line):
            rules.add(number, found[1], found[3], found[5])
            n_x.append(found[2])
            n_xy.append(found[4])
        elif "==>" in line or (rules.numbers and _NUMBERED.match(line)):
            raise InputError(source, f"{excerpt(line)} is not like Weka's 1. a=t 9 ==> b=t 8 conf:(0.89).", number)
    if not rules.numbers and "rules found!" not in text:
        raise InputError(source, "Weka's heading is there, but no rule follows it.")
    figures = {**rules.labelled_figures({"confidence": "conf", "lift": "lift"}), "n_x": n_x, "n_xy": n_xy}
    if len(records := set(_RECORDS.findall(text))) == 1:
        figures["n"] = [*records] * len(n_x)
    if all(side.startswith("[") and side.endswith("]") for side in rules.x):
        return rules.listing("Weka's output", _bracketed_items, figures)
    declared = [name.strip() for block in _ATTRIBUTES.findall(text) for name in block.splitlines()]
    vocabulary = _Vocabulary({*rules.x, *rules.y}, declared)
    listing = rules.listing("Weka's output", vocabulary.items_of, figures)
    if vocabulary.guesses:
        way_out = "Save the output with Weka's run information, which lists the attributes."
        warn(f"{source} does not show where an item ends in {excerpt(vocabulary.guesses[0])}. {way_out}")
    return listing


def _bracketed_items(side: str) -> list[str]:
    """FPGrowth's `[salt, fine=t, tea=t]`: every item holds an equals sign."""
    items = [""]
    for piece in side[1:-1].split(", "):
        if "=" in items[-1]:
            items.append(piece)
        else:
            items[-1] += f", {piece}" if items[-1] else piece
    return items


class _Vocabulary:
    """Apriori joins `attribute=value` items by blanks, and both parts may hold blanks themselves.

    An attribute is certain where it starts a side, and a value where it ends one. These settle the other places.
    """

    def __init__(self, sides: Iterable[str], attributes: Iterable[str]) -> None:
        self.attributes, self.values, self.guesses = set(attributes), set(), list[str]()
        for side in sides:
            words, marks = _marked_words(side)
            self.attributes.add(side.partition("=")[0])
            self.values.add(" ".join(words[marks[-1] :]).partition("=")[2] if marks else "")

    def items_of(self, side: str) -> list[str]:
        words, marks = _marked_words(side)
        cuts = [0, *(self._cut(words, *pair) for pair in pairwise(marks)), len(words)]
        return [" ".join(words[start:stop]) for start, stop in pairwise(cuts)]

    def _cut(self, words: list[str], before: int, after: int) -> int:
        """Where the item with the word `after` starts. Without a sign, the value before it is one word."""

        def signs(cut: int) -> tuple[bool, bool]:
            attribute = " ".join(words[cut : after + 1]).partition("=")[0]
            return attribute in self.attributes, " ".join(words[before:cut]).partition("=")[2] in self.values

        cut = max(range(before + 1, min(after, before + 50) + 1), key=signs)
        if after > before + 1 and not any(signs(cut)):
            self.guesses.append(" ".join(words[before : after + 1]))
        return cut


def _marked_words(side: str) -> tuple[list[str], list[int]]:
    """A side's words, and the positions of those that join an attribute to its value."""
    words = side.split(" ")
    return words, [position for position, word in enumerate(words) if _STARTS_ITEM.match(word)]
