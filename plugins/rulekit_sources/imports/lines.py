"""One rule a line: written by hand, or printed by efficient-apriori or SPMF."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from operator import itemgetter
from sys import intern
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rulekit.api import InputError, warn
from rulekit_sources.imports.listing import Listing, Origin, Splitter, distinct, excerpt, split_sides
from rulekit_sources.imports.sides import QUOTED, column_splitter, plain_items

ARROW = re.compile("<?(?:={1,4}|-{1,4})>|→|⇒|⟶")
_ARROW_OUTSIDE_QUOTES = re.compile(rf"(?:^|(?<=[\s,{{]))(?:{QUOTED})|({ARROW.pattern})")
_MANY_LINES = re.compile(r"(?s:.{1,1000000})[^\n]*\n?")
_TITLE_LINES = 5
_LIST_MARK = re.compile(r"(?:\d+[.)]|[-*•])\s+")
_WHOLE_CELL = re.compile(r'"((?:[^"]|"")*+)"[,;]*')
_LABELS = {"support": "supp?|support", "confidence": "conf|confidence", "lift": "lift", "n_xy": "count"}
_FIGURES_START = re.compile(rf"(?i)\s*(?:{'|'.join(_LABELS.values())})\s*[:=]")
_LOOSE_FIGURES = re.compile(
    rf"""(?: \}}"?[\s,;] | [\t;] | \s\s | ,(?=\s*0\.\d) | \s(?=0\.\d+\s+\d) | \s\((?=\d*\.\d+%?,) )
         \s*\d[\d\s.,;%*)e-]*$
       | \b(?:{"|".join(_LABELS.values())}) \s*[:=]\s* \d""",
    re.VERBOSE | re.IGNORECASE,
)
_EFFICIENT_APRIORI = re.compile(r"conf: \S+, supp: \S+, lift: \S+, conv: \S+\)")
_SPMF_RULE = re.compile(r"(?>(.*?)==>)(?>(.+?)(?=#SUP:))(#SUP:\s*+\d(?>.*?#CONF:)\s*+\d.*)")


@dataclass
class RuleLines:
    """The parts of each line that holds a rule."""

    source: str
    numbers: list[int] = field(default_factory=list)
    x: list[str] = field(default_factory=list)
    y: list[str] = field(default_factory=list)
    tails: list[str] = field(default_factory=list)
    """What follows the consequent."""

    def add(self, number: int, x: str, y: str, tail: str) -> None:
        self.numbers.append(number)
        self.x.append(intern(x))  # rules share their sides, so this saves most of the memory
        self.y.append(intern(y))
        self.tails.append(tail)

    @property
    def origin(self) -> Origin:
        return Origin(self.source, self.numbers.__getitem__)

    def labelled_figures(self, labels: Mapping[str, str]) -> dict[str, Any]:
        """The values in tails such as `conf: 0.9` or `lift:(1.3)`, for each figure and the pattern of its label."""
        if not any(self.tails):
            return {}
        tails = pa.array(self.tails, pa.large_string())
        patterns = {name: rf"(?i)\b(?:{label})\s*[:=]\s*\(?(?P<v>[^\s,;)]+(?:,\d+)?)" for name, label in labels.items()}
        return {name: pc.struct_field(pc.extract_regex(tails, pattern), "v") for name, pattern in patterns.items()}

    def listing(self, form: str, split: Splitter, figures: Mapping[str, Any]) -> Listing:
        return Listing(form, self.origin, split_sides(*distinct(self.x + self.y), split, self.origin), figures)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, trimmed. Unlike `splitlines`, only real line ends count."""
    pieces = (found[0].removesuffix("\n").split("\n") for found in _MANY_LINES.finditer(text))
    return filter(itemgetter(1), enumerate(map(str.strip, chain.from_iterable(pieces)), 1))


def read_lines(lines: Iterable[tuple[int, str]], source: str) -> Listing:
    """`a, b -> c`, perhaps with figures in brackets after it."""
    rules, titles = RuleLines(source), list[tuple[int, str]]()
    for number, line in lines:
        if _is_comment(line) or not line.strip(",;\t") or line.startswith("```"):
            continue
        if line[0] == '"' and (cell := _WHOLE_CELL.fullmatch(line)):  # a spreadsheet saved the line as one cell
            line = cell[1].replace('""', '"')
        if not rules.numbers and len(titles) < _TITLE_LINES and ">" not in line and not ARROW.search(line):
            titles.append((number, line))
            continue
        try:
            rules.add(number, *_parts(line))
        except ValueError as error:
            if titles and not rules.numbers and not ARROW.search(line):
                break
            raise InputError(source, str(error), number) from error
    if not rules.numbers:
        raise _no_rules(source, titles)
    if all(_LOOSE_FIGURES.search(y[-200:]) for y in rules.y):
        way_out = "Name them in a header row, or write them as (support=0.1, confidence=0.5)."
        raise rules.origin.error(0, f"{excerpt(rules.y[0])} seems to end in figures. {way_out}")
    for number, line in titles:
        warn(f"{source}, line {number}: Took {excerpt(line)} for a title, since it has no arrow.")
    if all(map(_LIST_MARK.match, rules.x)):
        rules.x = [_LIST_MARK.sub("", x, count=1) for x in rules.x]
    figures = rules.labelled_figures(_LABELS)
    if _EFFICIENT_APRIORI.fullmatch(rules.tails[0]):
        return rules.listing("efficient-apriori's output", _efficient_apriori_items, figures)
    return rules.listing("one rule a line", column_splitter(rules.x + rules.y), figures)


def read_spmf(text: str, source: str) -> Listing:
    """`7 ==> 2 3 #SUP: 12 #CONF: 0.9`. Sequential rules have commas between their items."""
    rules = RuleLines(source)
    for number, line in numbered_lines(text):
        if found := _SPMF_RULE.fullmatch(line):
            rules.add(number, *found.groups())
        elif line[0] not in "#%@" and (rules.numbers or "==>" in line):
            raise InputError(source, f"{excerpt(line)} is not like SPMF's 1 2 ==> 3 #SUP: 4 #CONF: 0.8.", number)
    relative = any(map(re.compile(r"#SUP:\s*0[.,]\d*[1-9]").match, rules.tails))
    figures = rules.labelled_figures({"support" if relative else "n_xy": "SUP", "confidence": "CONF", "lift": "LIFT"})
    return rules.listing("SPMF's output", _spmf_items, figures)


def halves(line: str) -> tuple[str, str]:
    """The text before and after a rule's arrow. One with blanks around it wins over the `=>` in `income=>50K`."""
    x, arrow, y = line.partition(" -> " if " -> " in line else " => ")
    if arrow and line.count(">") == 1 and line.isascii() and '"' not in line:
        return x, y
    arrows = [found for found in _ARROW_OUTSIDE_QUOTES.finditer(line) if found[1]]
    arrows = list(filter(partial(_stands_apart, line), arrows)) or arrows
    if not arrows and ARROW.search(line):
        raise ValueError(f"{excerpt(line)} has its arrow inside quotes. A table of rules needs a header row.")
    if not arrows:
        raise ValueError(f"{excerpt(line)} has no arrow. Write a rule as: Pepper, Carrots -> Turkey")
    if len(arrows) > 1:
        way_out = "Put blanks around the rule's own, and double quotes around an item that holds one."
        raise ValueError(f"{excerpt(line)} has {len(arrows)} arrows. {way_out}")
    if arrows[0][1].startswith("<"):
        raise ValueError(f"{excerpt(line)} points both ways. Write a rule for each direction.")
    return line[: arrows[0].start()], line[arrows[0].end() :]


def _stands_apart(line: str, arrow: re.Match[str]) -> bool:
    before, after = line[arrow.start() - 1 : arrow.start()], line[arrow.end() : arrow.end() + 1]
    return before.strip() in ("", "}") and after.strip() in ("", "{")


def _parts(line: str) -> tuple[str, str, str]:
    x, y = halves(line)
    if " # " in y and '"' not in y.partition(" # ")[2]:
        y = y.partition(" # ")[0].rstrip()
    side, bracket, tail = y.rpartition("(")
    if bracket and _FIGURES_START.match(tail):
        if not tail.endswith(")"):
            raise ValueError(f"The figures {excerpt(bracket + tail)} have no closing bracket.")
    else:
        side, tail = y, ""
    if not side.strip(" \t,"):
        raise ValueError(f"{excerpt(line)} has nothing after its arrow.")
    return x, side, tail


def _is_comment(line: str) -> bool:
    """`#1 special -> tea` is a rule."""
    return line[0] == "#" and (line[1:2] in " \t#" or not ARROW.search(line))


def _no_rules(source: str, lines: Sequence[tuple[int, str]]) -> InputError:
    if not lines:
        return InputError(source, "The file holds no rules.")
    expected = "a rule such as a, b -> c, nor a header that names the antecedent and consequent columns"
    return InputError(source, f"{excerpt(lines[0][1])} is neither {expected}.", lines[0][0])


def _efficient_apriori_items(side: str) -> list[str]:
    side = side.strip()
    if side[:1] + side[-1:] != "{}":
        raise ValueError(f"{excerpt(side)} is not in braces, as the other sides are.")
    return plain_items(side[1:-1], ", ")


def _spmf_items(side: str) -> list[str]:
    words = side.split()
    return plain_items(words[0]) if len(words) == 1 else words
