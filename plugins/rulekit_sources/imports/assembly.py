"""From the listings of one file, or of a folder's parts, to a checked `RuleSet`."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from rulekit.api import GivenStatistics, Mask, Ragged, RuleSet, Scores, note, plural, warn
from rulekit_sources.imports.counts import certain_counts
from rulekit_sources.imports.figures import MOST_DIGITS, numbers_of, printed_digits
from rulekit_sources.imports.listing import Listing, Origin, Sides, distinct, excerpt

_REPORTED = ("support", "confidence", "lift")


def assemble(listings: Sequence[Listing], source: str) -> RuleSet:
    origin = _joint_origin(listings, source)
    rules = _rule_set(_joined([listing.sides for listing in listings]), origin)
    if not len(rules):
        return rules
    _refuse_shared_items(rules, origin)
    own = _own_export(rules, listings[0].ids)
    rules = own or rules
    note(f"Read {plural(len(rules), 'rule')} from {source}, as {'a rulekit export' if own else listings[0].form}.")

    columns = _joined_numbers(listings)
    cells = listings[0].figures
    digits = min((printed_digits(cells[name]) for name in _REPORTED if name in cells), default=0)
    if own and ("evidence" not in cells or "evidence" in columns):  # without evidence it was itself a rounded import
        digits = MOST_DIGITS
    counts, clashing = certain_counts(columns, len(rules), digits)
    if clashing.any():
        cause = f"No whole counts give these figures. For {plural(clashing.sum(), 'such rule')} none were derived."
        warn(str(origin.error(int(clashing.argmax()), cause)))
    reported = {name: columns[name] for name in _REPORTED if name in columns}
    if "support" not in columns and "x_support" in columns and "confidence" in columns:
        reported["support"] = np.round(columns["x_support"] * columns["confidence"], 15)
    return _without_repeats(replace(rules, statistics=GivenStatistics(counts, reported)), origin)


def _joint_origin(listings: Sequence[Listing], source: str) -> Origin:
    if len(listings) == 1:
        return listings[0].origin
    starts = np.cumsum([0, *(len(listing.sides.x) for listing in listings)])

    def place(rule: int) -> str:
        part = int(np.searchsorted(starts, rule, "right")) - 1
        inner = listings[part].origin.error(rule - starts[part], "")
        return str(inner).removeprefix(source).strip("/\\: ")

    return Origin(source, place)


def _joined(parts: Sequence[Sides]) -> Sides:
    items: list[Any] = []
    sets, x, y, set_count = [], [], [], 0
    for part in parts:
        sets.append(Ragged(part.sets.offsets, part.sets.codes + len(items)))
        x.append(part.x + set_count)
        y.append(part.y + set_count)
        items += part.items
        set_count += len(part.sets)
    return Sides(items, Ragged.concatenate(sets), np.concatenate(x), np.concatenate(y))


def _joined_numbers(listings: Sequence[Listing]) -> dict[str, Scores]:
    parts = [(numbers_of(part.figures, part.origin), len(part.sides.x)) for part in listings if len(part.sides.x)]
    names = {name for columns, _ in parts for name in columns}
    return {
        name: np.concatenate([columns.get(name, np.broadcast_to(np.nan, size)) for columns, size in parts])
        for name in names
    }


def _rule_set(sides: Sides, origin: Origin) -> RuleSet:
    """With items as trimmed text, and equal sides as one set."""
    texts = list(map(_text, sides.items))
    if None in texts:
        wrong = texts.index(None)
        holds = sides.sets.sum(np.arange(len(texts)) == wrong) > 0
        raise origin.error(_first(holds[sides.x] | holds[sides.y]), f"{excerpt(ascii(sides.items[wrong]))} is no item.")
    items, codes = distinct(["", *texts])
    sets = sides.sets.keep(codes[1:][sides.sets.codes] > 0).recoded(codes[1:] - 1)
    marks = np.random.default_rng(0).integers(0, 2**64, len(items), np.uint64)
    _, first, same = np.unique(sets.sum(marks), return_index=True, return_inverse=True)
    x, y = same.astype(np.int32)[sides.x], same.astype(np.int32)[sides.y]
    rules = RuleSet("items", items[1:], sets.take(first), x, y, GivenStatistics.unknown(len(x)), in_file_order=True)
    if (rules.lengths == 0).any():
        raise origin.error(_first(rules.lengths == 0), "Both sides of this rule are empty.")
    return rules


def _text(item: Any) -> str | None:
    if isinstance(item, bytes):
        item = item.decode(errors="surrogateescape")
    if not isinstance(item, str | Real | tuple) or item != item:
        return None
    text = str(item).strip()
    return text if text.encode(errors="replace").decode() == text and "\0" not in text else None


def _first(rules: Mask) -> int:
    return int(rules.argmax())


def _refuse_shared_items(rules: RuleSet, origin: Origin) -> None:
    x, y = rules.antecedents, rules.consequents
    unions = Ragged.grouped(np.concatenate([x.rows, y.rows]), np.concatenate([x.codes, y.codes]), len(rules))
    if len(unions.codes) < len(x.codes) + len(y.codes):
        rule = _first(unions.sizes < rules.lengths)
        item = rules.items[np.intersect1d(x[rule], y[rule])[0]]
        raise origin.error(rule, f"{excerpt(item)} is on both sides of the rule.")


def _own_export(rules: RuleSet, ids: Sequence[Any]) -> RuleSet | None:
    """A rule's id depends on its kind, so the ids that rulekit wrote tell item rules from attribute rules."""
    for candidate in (rules, replace(rules, kind="attributes")):
        expected = candidate.take(slice(len(ids))).ids.tolist() if ids else []
        if any(f"{bits:016x}" == str(found).lower() for bits, found in zip(expected, ids, strict=False)):
            return candidate
    return None


def _without_repeats(rules: RuleSet, origin: Origin) -> RuleSet:
    _, first = np.unique(rules.x.astype(np.int64) << 32 | rules.y, return_index=True)
    if len(first) == len(rules):
        return rules
    kept = np.zeros(len(rules), bool)
    kept[first] = True
    left_out = plural(len(rules) - len(first), "repeat")
    repeat = origin.error(_first(~kept), f"This rule was given before. Left out {left_out}.")
    note(str(repeat))
    return rules.take(kept)
