"""From data as read to the records that rules are counted on, with their items placed in the ontology."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from rulekit.base.errors import UsageError
from rulekit.base.notices import note, plural
from rulekit.base.spec import SideOptions, Spec
from rulekit.counting.records import Records
from rulekit.model.arrays import Index, Mask, Ragged
from rulekit.model.dataset import Columns, Dataset
from rulekit.model.grounding import Grounding, Unmatched
from rulekit.model.ontology import Ontology
from rulekit.model.rules import Kind, RuleSet
from rulekit.model.sides import SideLimits
from rulekit.ontology.grounding import ground
from rulekit.ontology.reshaping import at_level, has_nested_items, propagated
from rulekit.ontology.selection import select_items


@dataclass(frozen=True, eq=False)
class Prepared:
    items: Sequence[str]
    """The vocabulary of the run's rules: items, or attributes."""
    grounding: Grounding | None = None
    unmatched: list[Unmatched] = field(default_factory=list)
    columns: Columns | None = None
    """The attribute of each item, for item rules over a table."""
    records: Records | None = None
    held_out: Records | None = None
    conflicts: Ragged | None = None
    excluded: frozenset[str] = frozenset()

    def select(self, names: Sequence[str], option: str) -> Mask:
        """The items that the values of an option mean."""
        return select_items(names, self.items, self.grounding, self.columns, option)

    def limits(self, options: SideOptions) -> SideLimits:
        """What each side may hold."""
        sides = [
            self.select(names, option) if names else None
            for names, option in ((options.antecedent, "--antecedent"), (options.consequent, "--consequent"))
        ]
        return SideLimits(sides[0], sides[1], tuple(self.select([name], "--involving") for name in options.involving))


def prepare(
    spec: Spec, kind: Kind, records: Records | None, ontology: Ontology | None, given: RuleSet | None
) -> Prepared:
    """`given` rules add their items to the vocabulary."""
    prepared, counts = _vocabulary(kind, records, given)
    if ontology is not None:
        counts = counts * ~np.fromiter(map(set(spec.exclude).__contains__, prepared.items), bool, len(counts))
        grounding, unmatched = ground(ontology, prepared.items, spec, columns=prepared.columns, counts=counts)
        prepared = replace(prepared, grounding=grounding, unmatched=unmatched)
    if spec.exclude:
        prepared = _without(prepared, prepared.select(spec.exclude, "--exclude"), kind)
    if kind == "items" and prepared.records is not None and prepared.grounding is not None:
        prepared = _reshaped(spec, prepared, prepared.records, prepared.grounding, given)
    if spec.holdout is not None and prepared.records is not None:
        mined, held_out = split(prepared.records, spec.holdout, spec.seed)
        note(f"Holding out {len(held_out):,} of {plural(len(prepared.records), 'record')} (--seed {spec.seed}).")
        prepared = replace(prepared, records=mined, held_out=held_out)
    return prepared


def split(records: Records, share: Fraction, seed: int) -> tuple[Records, Records]:
    """The records to mine, and those held out."""
    held = np.random.default_rng(seed).permutation(len(records)) < round(share * len(records))
    if held.all() or not held.any():
        raise UsageError(f"--holdout {float(share):g} of {plural(len(records), 'record')} leaves one part empty.")
    return records.take(~held), records.take(held)


def with_items(prepared: Prepared, items: Sequence[str], known: Prepared | None = None) -> Prepared:
    """With those of `items` that the vocabulary lacks. No record holds them; their concepts are those in `known`."""
    present = set(prepared.items)
    added = [item for item in items if item not in present]
    if not added:
        return prepared
    vocabulary, grounding = [*prepared.items, *added], prepared.grounding
    if grounding is not None:
        concept_of = dict(zip(known.items, known.grounding.concepts, strict=True)) if known and known.grounding else {}
        concepts = np.array([concept_of.get(item, -1) for item in added], np.int32)
        grounding = replace(grounding, concepts=np.concatenate([grounding.concepts, concepts]))
    records, held_out = (
        part and part.reshaped(Dataset(vocabulary, part.pattern.baskets))
        for part in (prepared.records, prepared.held_out)
    )
    conflicts = prepared.conflicts and Ragged.concatenate([prepared.conflicts, Ragged.of([()] * len(added))])
    changes: dict[str, Any] = {"records": records, "held_out": held_out, "conflicts": conflicts}
    return replace(prepared, items=vocabulary, grounding=grounding, columns=None, **changes)


def _vocabulary(kind: Kind, records: Records | None, given: RuleSet | None) -> tuple[Prepared, Index]:
    """And for each item the records, or without data the rules, that hold it."""
    if records is None:
        assert given is not None
        uses = np.bincount(np.concatenate([given.x, given.y]), minlength=len(given.sets))
        counts = np.bincount(given.sets.codes, np.repeat(uses, given.sets.sizes), len(given.items))
        return Prepared(given.items), counts.astype(np.int64)
    if kind == "attributes":
        if records.columns is None:
            raise UsageError("Attribute rules need data with columns: the table or onehot layout.")
        return Prepared(records.columns.names, records=records), np.full(len(records.columns.names), len(records))
    prepared = Prepared(records.items, columns=records.columns, records=records)
    prepared = with_items(prepared, given.items if given else ())
    return prepared, np.pad(records.item_counts, (0, len(prepared.items) - len(records.items)), constant_values=1)


def _without(prepared: Prepared, excluded: Mask, kind: Kind) -> Prepared:
    records = prepared.records
    if records is not None and kind == "items":
        baskets = records.pattern.baskets
        records = records.reshaped(replace(records.pattern, baskets=baskets.keep(~excluded[baskets.codes])))
    names = frozenset(prepared.items[code] for code in np.flatnonzero(excluded).tolist())
    note(f"Leaving out {plural(len(names), kind.removesuffix('s'))}.")
    return replace(prepared, records=records, excluded=names)


def _reshaped(spec: Spec, before: Prepared, records: Records, grounding: Grounding, given: RuleSet | None) -> Prepared:
    data, conflicts = records.pattern, None
    if spec.level is not None:
        data, grounding = at_level(data, grounding, spec.level)
    if spec.propagate:
        data, grounding, conflicts = propagated(data, grounding)
    if data is records.pattern:
        if has_nested_items(grounding, records.item_counts > 0):
            note("Some items are ancestors of others. If a record implies its items' ancestors, add --propagate.")
        return before
    changes: dict[str, Any] = {"grounding": grounding, "columns": data.columns, "conflicts": conflicts}
    after = replace(before, items=data.items, records=records.reshaped(data), **changes)
    return with_items(after, given.items if given else (), known=before)
