"""From the listings of a file's pieces, or of a folder's parts, to a checked `RuleSet`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from rulekit.api import Codes, GivenStatistics, Mask, Ragged, RuleSet, Scores, note, plural, spans, warn
from rulekit_sources.imports.counts import certain_counts
from rulekit_sources.imports.figures import MOST_DIGITS, VERDICTS, numbers_of, printed_digits
from rulekit_sources.imports.listing import Listing, Origin, distinct, excerpt

_REPORTED = ("support", "confidence", "lift")
_RULES_AT_ONCE = 1 << 17


class _Part(NamedTuple):
    """A listing that has been checked, without its cells."""

    form: str
    origin: Origin
    rules: RuleSet
    columns: dict[str, Scores]
    digits: int
    """The precision that its ratios were written with, as far as that is known."""


def assemble(listings: Iterable[Listing], source: str) -> RuleSet:
    parts = list(map(_checked, listings))
    parts = [part for part in parts if len(part.rules)]
    if not parts:
        return RuleSet.from_sides([])
    rules, origin = _joined([part.rules for part in parts]), _joint_origin(parts, source)
    note(f"Read {plural(len(rules), 'rule')} from {source}, as {parts[0].form}.")
    columns = {
        name: np.concatenate([part.columns.pop(name, np.broadcast_to(np.nan, len(part.rules))) for part in parts])
        for name in {name for part in parts for name in part.columns}
    }
    counts, clashing = certain_counts(columns, len(rules), min(part.digits for part in parts))
    if clashing.any():
        cause = f"No whole counts give these figures. For {plural(clashing.sum(), 'such rule')} none were derived."
        warn(str(origin.error(_first(clashing), cause)))
    reported = {name: columns[name] for name in (*_REPORTED, *VERDICTS) if name in columns}
    if "support" not in columns and "x_support" in columns and "confidence" in columns:
        reported["support"] = np.round(columns["x_support"] * columns["confidence"], 15)
    return _without_repeats(replace(rules, statistics=GivenStatistics(counts, reported)), origin)


def _checked(listing: Listing) -> _Part:
    rules, cells = _rule_set(listing), listing.figures
    _refuse_shared_items(rules, listing.origin)
    columns = numbers_of(cells, listing.origin) if len(rules) else {}
    digits = min((printed_digits(cells[name]) for name in _REPORTED if name in cells), default=0)
    own = _own_export(rules, listing.ids)
    # An export without evidence holds the rounded figures of an earlier import.
    if own and ("evidence" in columns or "evidence" not in cells):
        digits = MOST_DIGITS
    if not own or not columns.keys() >= VERDICTS.keys():
        columns = {name: column for name, column in columns.items() if name not in VERDICTS}
    return _Part("a rulekit export" if own else listing.form, listing.origin, own or rules, columns, digits)


def _rule_set(listing: Listing) -> RuleSet:
    found, sets, x, y = listing.sides
    texts = list(map(_text, found))
    if None in texts:
        wrong = texts.index(None)
        holds = sets.sum(np.arange(len(texts)) == wrong) > 0
        raise listing.origin.error(_first(holds[x] | holds[y]), f"{excerpt(ascii(found[wrong]))} cannot be an item.")
    items, codes = distinct(["", *texts])
    sets = sets.keep(codes[1:][sets.codes] > 0).recoded(codes[1:] - 1)
    rules = _with_distinct_sets(items[1:], sets, x, y)
    if (rules.lengths == 0).any():
        raise listing.origin.error(_first(rules.lengths == 0), "Both sides of this rule are empty.")
    return rules


def _text(item: Any) -> str | None:
    """An item as trimmed text, or None if it cannot be one."""
    if isinstance(item, bytes):
        item = item.decode(errors="surrogateescape")
    if not isinstance(item, str | Real | tuple) or item != item:
        return None
    text = str(item).strip()
    return text if text.encode(errors="replace").decode() == text and "\0" not in text else None


def _with_distinct_sets(items: list[str], sets: Ragged, x: Codes, y: Codes) -> RuleSet:
    marks = np.random.default_rng(0).integers(0, 2**64, len(items), np.uint64)
    _, first, same = np.unique(sets.sum(marks), return_index=True, return_inverse=True)
    x, y = same.astype(np.int32)[x], same.astype(np.int32)[y]
    return RuleSet("items", items, sets.take(first), x, y, GivenStatistics.unknown(len(x)), in_file_order=True)


def _refuse_shared_items(rules: RuleSet, origin: Origin) -> None:
    for start, stop in spans(len(rules), _RULES_AT_ONCE):
        x, y = rules.sets.take(rules.x[start:stop]), rules.sets.take(rules.y[start:stop])
        unions = Ragged.grouped(np.concatenate([x.rows, y.rows]), np.concatenate([x.codes, y.codes]), len(x))
        if len(unions.codes) < len(x.codes) + len(y.codes):
            row = _first(unions.sizes < x.sizes + y.sizes)
            item = rules.items[np.intersect1d(x[row], y[row])[0]]
            raise origin.error(start + row, f"{excerpt(item)} is on both sides of the rule.")


def _own_export(rules: RuleSet, ids: Sequence[Any]) -> RuleSet | None:
    """A rule's id depends on its kind, so the ids that rulekit wrote tell item rules from attribute rules."""
    for candidate in (rules, replace(rules, kind="attributes")) if ids else ():
        expected = candidate.take(slice(len(ids))).ids.tolist()
        if any(f"{bits:016x}" == str(found).lower() for bits, found in zip(expected, ids, strict=False)):
            return candidate
    return None


def _joined(parts: Sequence[RuleSet]) -> RuleSet:
    if len(parts) == 1:
        return parts[0]
    items, codes = distinct(chain.from_iterable(part.items for part in parts))
    sets, x, y, item_count, set_count = [], [], [], 0, 0
    for part in parts:
        sets.append(Ragged(part.sets.offsets, codes[item_count + part.sets.codes]))
        x.append(part.x + set_count)
        y.append(part.y + set_count)
        item_count, set_count = item_count + len(part.items), set_count + len(part.sets)
    rules = _with_distinct_sets(items, Ragged.concatenate(sets), np.concatenate(x), np.concatenate(y))
    return replace(rules, kind=parts[0].kind)


def _joint_origin(parts: Sequence[_Part], source: str) -> Origin:
    starts = np.cumsum([0, *(len(part.rules) for part in parts)])

    def place(rule: int) -> str:
        part = int(np.searchsorted(starts, rule, "right")) - 1
        return str(parts[part].origin.error(rule - starts[part], "")).removeprefix(source).strip("/\\,: ")

    return Origin(source, place)


def _without_repeats(rules: RuleSet, origin: Origin) -> RuleSet:
    _, first = np.unique(rules.x.astype(np.int64) << 32 | rules.y, return_index=True)
    if len(first) == len(rules):
        return rules
    kept = np.zeros(len(rules), bool)
    kept[first] = True
    left_out = plural(len(rules) - len(first), "repeat")
    note(str(origin.error(_first(~kept), f"This rule was given before. Left out {left_out}.")))
    return rules.take(kept)


def _first(rules: Mask) -> int:
    return int(rules.argmax())
