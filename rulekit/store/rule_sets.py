"""Rules with their counts and evidence, stored once however many runs rank them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from rulekit.base.digests import digest
from rulekit.base.notices import progress
from rulekit.model.arrays import Codes, Index, Scores
from rulekit.model.ratios import RATIOS
from rulekit.model.rule_ids import Ids
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import Counts, GivenStatistics, WeakestLinks
from rulekit.store import tables
from rulekit.store.bulk import read_rows, write_rows
from rulekit.store.fingerprints import fingerprint
from rulekit.store.sides import SideWriter, parse_sides
from rulekit.store.transactions import Transaction

_COUNTS = ("records", "antecedent_count", "consequent_count", "count")
_LINKS = ("link_item", "link_held", "link_held_other")
_SIDES = ("antecedent", "consequent")


Figures = Mapping[str, NDArray[Any]]
"""All that is known about the rules themselves, by column name. Counts and evidence are always there."""


class Placed(NamedTuple):
    id: int
    order: Index
    """The rule at each stored position."""


def figures_of(rules: RuleSet, evidence: Scores | None) -> Figures:
    figures: dict[str, NDArray[Any]] = dict(zip(_COUNTS, rules.counts, strict=True))
    figures |= {name: rules.statistics.reported[name] for name in RATIOS if name in rules.statistics.reported}
    links = rules.statistics.weakest_links(rules)
    if links is None:
        return figures | {"evidence": np.broadcast_to(np.nan, len(rules)) if evidence is None else evidence}
    return figures | dict(zip(("evidence", *_LINKS), links, strict=True))


def counts_in(figures: Figures) -> Counts:
    return Counts(*(figures[name] for name in _COUNTS))


def is_filled(column: NDArray[Any]) -> bool:
    return column.dtype.kind != "f" or not (np.isnan(column[:64]).all() and np.isnan(column).all())


def _content_digest(rules: RuleSet, figures: Figures) -> str:
    columns = [*figures.values(), *([np.arange(len(rules))] if rules.in_file_order else [])]
    facts = [rules.kind, list(rules.items), _searched(rules), bool(rules.in_file_order), list(figures), len(rules)]
    return digest(facts, fingerprint(rules.ids, columns))


def _searched(rules: RuleSet) -> int | None:
    return None if rules.searched is None else int(rules.searched)


def place(transaction: Transaction, rules: RuleSet, figures: Figures, ranked: Index) -> Placed:
    """Find these rules in the store, or add them.

    Mined rules have no order of their own. They are stored as first ranked, which makes that ranking a few stretches.
    """
    filled = {name: column for name, column in figures.items() if is_filled(column)}
    content = _content_digest(rules, filled)
    transaction.lock(f"rule set {content}")
    found = transaction.execute(sa.select(tables.rule_sets.c.id).where(tables.rule_sets.c.digest == content)).scalar()
    order = np.arange(len(rules), dtype=np.int32) if rules.in_file_order else ranked
    if found is not None:
        stored = order if rules.in_file_order else _matched(rules.ids, read_ids(transaction, found))
        if stored is not None:
            return Placed(found, stored)
    return Placed(_insert(transaction, rules, filled, order, content), order)


def _matched(ids: Ids, stored_ids: Ids) -> Index | None:
    """None if a source gave one rule twice, since ids then cannot tell which is which."""
    by_id = np.argsort(ids)
    if not np.diff(ids[by_id]).all():
        return None
    order = np.empty_like(by_id)
    order[np.argsort(stored_ids)] = by_id
    return order


def _insert(
    transaction: Transaction, rules: RuleSet, figures: dict[str, NDArray[Any]], order: Index, content: str
) -> int:
    sides, x, y = rules.sorted_sides()
    records = _take_records(figures)
    side_counts = _take_side_counts(figures, len(sides), x, y)
    rule_set = transaction.insert(
        tables.rule_sets,
        digest=content,
        kind=rules.kind,
        rule_count=len(rules),
        side_count=len(sides),
        records=records,
        searched=_searched(rules),
        in_file_order=bool(rules.in_file_order),
        has_links=_LINKS[0] in figures,
        filled=list(figures),
        items=list(rules.items),
    )
    writer = SideWriter(rules.items, sides)
    columns: dict[str, NDArray[Any]] = {"id": rules.ids.view(np.int64), "antecedent": x, "consequent": y, **figures}

    def sides_at(rows: slice) -> dict[str, NDArray[Any]]:
        return {"items": writer.texts(rows), "count": side_counts[rows]}

    def rules_at(rows: slice) -> dict[str, NDArray[Any]]:
        chosen = order[rows].astype(np.intp)
        return {name: column[chosen] for name, column in columns.items()}

    with progress("Saving rules", len(sides) + len(rules)) as advance:
        write_rows(transaction, tables.sides, rule_set, len(sides), sides_at, advance)
        write_rows(transaction, tables.rules, rule_set, len(rules), rules_at, advance)
    return rule_set


def _take_records(figures: dict[str, NDArray[Any]]) -> int | None:
    """Take the number of records out of the figures, if all rules agree on it."""
    if "records" in figures and np.all(figures["records"] == figures["records"][0]):
        return int(figures.pop("records")[0])
    return None


def _take_side_counts(figures: dict[str, NDArray[Any]], side_count: int, x: Codes, y: Codes) -> Scores:
    """Take the counts of the sides out of the figures, if all rules agree on them."""
    counts = np.full(side_count, np.nan)
    if "antecedent_count" in figures and "consequent_count" in figures:
        n_x, n_y = figures["antecedent_count"], figures["consequent_count"]
        counts[x], counts[y] = n_x, n_y
        if np.array_equal(counts[x], n_x) and np.array_equal(counts[y], n_y):
            del figures["antecedent_count"], figures["consequent_count"]
            return counts
    return np.full(side_count, np.nan)


def read_items(transaction: Transaction, rule_set: int) -> list[str]:
    table = tables.rule_sets
    return transaction.execute(sa.select(table.c["items"]).where(table.c.id == rule_set)).scalar_one()


def read_ids(transaction: Transaction, rule_set: int) -> Ids:
    """In stored order."""
    size = sa.select(tables.rule_sets.c.rule_count).where(tables.rule_sets.c.id == rule_set)
    count = transaction.execute(size).scalar_one()
    return read_rows(transaction, tables.rules, rule_set, count, {"id": np.int64})["id"].view(np.uint64)


def read(transaction: Transaction, rule_set: int, positions: Index | None = None) -> tuple[RuleSet, Figures]:
    """The rules at some rising positions, or all of them, and their figures."""
    head = transaction.execute(tables.rule_sets.select().where(tables.rule_sets.c.id == rule_set)).one()
    wanted = head.rule_count if positions is None else positions
    count = head.rule_count if positions is None else len(positions)
    dtypes = {name: np.int32 if name in _SIDES + _LINKS else np.float64 for name in (*_SIDES, *head.filled)}
    with progress("Reading rules", count) as advance:
        rows = read_rows(transaction, tables.rules, rule_set, wanted, dtypes, advance)
        ends = np.stack([rows.pop(name) for name in _SIDES])
        # A store may come from someone else, and compiled code trusts these codes.
        tested = rows.get("link_item", np.int32(-1))
        if not (np.all((ends >= 0) & (ends < head.side_count)) and np.all((tested >= -1) & (tested < len(head.items)))):
            raise transaction.damaged("a rule refers to a side or item that is not there")
        wanted = head.side_count
        if positions is not None:
            wanted = np.unique(ends)
            ends = np.searchsorted(wanted, ends).astype(np.int32)
        sides = read_rows(transaction, tables.sides, rule_set, wanted, {"items": object, "count": np.float64})
        try:
            sets = parse_sides(sides["items"], head.items)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise transaction.damaged("a side is not a list of its rule set's items") from None
    x, y = ends
    rows = {
        "records": np.broadcast_to(np.float64(head.records), count),
        "antecedent_count": sides["count"][x],
        "consequent_count": sides["count"][y],
        "count": np.broadcast_to(np.nan, count),
        "evidence": np.broadcast_to(np.nan, count),
        **rows,
    }
    statistics = GivenStatistics(
        counts_in(rows),
        {name: rows[name] for name in RATIOS if name in rows},
        WeakestLinks(*(rows[name] for name in ("evidence", *_LINKS))) if head.has_links else None,
    )
    return RuleSet(head.kind, head.items, sets, x, y, statistics, head.searched, head.in_file_order), rows
