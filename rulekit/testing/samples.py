"""Small made-up inputs, the same on every call and fresh each time, so that a check can spoil them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rulekit.contract.descriptors import Distance, Measure, SetDistance
from rulekit.counting.records import LocalRecords
from rulekit.host.registry import Host
from rulekit.model.arrays import Ragged
from rulekit.model.dataset import Columns, Dataset
from rulekit.model.grounding import Grounding
from rulekit.model.ontology import Ontology
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import Counts, GivenStatistics
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyDraft
from rulekit.pipeline.given import counted_on
from rulekit.scoring.geometry import Geometry
from rulekit.scoring.rules import Rules

_TREE = {
    "Food": ["Produce", "Dairy", "Bakery", "Preserves"],
    "Produce": ["Fruit", "Vegetables"],
    "Fruit": ["apple", "kiwi", "jam"],
    "Vegetables": ["leek"],
    "Dairy": ["milk", "butter"],
    "Bakery": ["bread"],
    "Preserves": ["jam"],
    "Household": ["soap", "bag", "broom"],
}
_COMMON = ("apple", "kiwi", "jam", "leek", "milk", "butter", "bread", "soap")
_ITEMS = (*_COMMON, "bag", "broom", "unlisted")
"""Every record holds a bag, none a broom, and the last item is not in the ontology."""

EDGE_RULES: dict[str, tuple[list[str], list[str]]] = {
    "a rule that always holds": (["butter"], ["bread"]),
    "sides that never meet": (["soap"], ["leek"]),
    "an antecedent that no record holds": (["broom"], ["milk"]),
    "a consequent that no record holds": (["milk"], ["broom"]),
    "a consequent that every record holds": (["milk"], ["bag"]),
    "an empty antecedent": ([], ["milk"]),
    "an item that is not in the ontology": (["unlisted", "milk"], ["apple"]),
}


def sample_ontology() -> Ontology:
    """A shop's shelves, with two roots, a weight, a fuzzy arc and a concept that has parents at two depths."""
    arcs = [(child, parent) for parent, children in _TREE.items() for child in children]
    declared = [*_TREE, *_ITEMS[:-1]]
    return build(OntologyDraft(arcs, declared, weights={"kiwi": 3}, memberships={("jam", "Fruit"): 0.5}))


def sample_data(seed: int = 0) -> Dataset:
    """300 baskets of the items in `sample_ontology`."""
    random = np.random.default_rng(seed)
    holds = dict(
        zip(_ITEMS, random.random((len(_ITEMS), 300)) < np.linspace(0.5, 0.2, len(_ITEMS))[:, None], strict=True)
    )
    holds["kiwi"] |= holds["apple"] & (random.random(300) < 0.5)
    holds["bread"] |= holds["butter"]
    holds["soap"] &= ~holds["leek"]
    holds["bag"][:], holds["broom"][:] = True, False
    items, records = np.nonzero(list(holds.values()))
    return Dataset(list(_ITEMS), Ragged.grouped(records, items, 300))


def sample_table(seed: int = 0) -> Dataset:
    """300 records of four attributes. Two are linked, one has missing cells and one never varies."""
    random = np.random.default_rng(seed)
    fruit = random.integers(0, 3, 300)
    dairy = np.where(random.random(300) < 0.6, fruit, random.integers(0, 3, 300))
    cells = np.column_stack([fruit, 3 + dairy, 6 + random.integers(0, 2, 300), np.full(300, 8)])
    present = np.ones(cells.shape, bool)
    present[::7, 2] = False
    names, of_item = ["Fruit", "Dairy", "Bakery", "Household"], np.repeat(np.arange(4, dtype=np.int32), [3, 3, 2, 1])
    items = [f"{names[column]}={value}" for value, column in enumerate(of_item)]
    return Dataset(items, Ragged.grouped(np.nonzero(present)[0], cells[present], 300), Columns(names, of_item))


def all_sides(names: Sequence[str]) -> list[tuple[list[str], list[str]]]:
    """Every rule of two or three of the names."""
    pairs = [([a], [b]) for a, b in combinations(names, 2)]
    pairs += [([one], list(two)) for one in names for two in combinations(names, 2) if one not in two]
    return pairs + [(y, x) for x, y in pairs]


def item_rules(sides: Sequence[tuple[list[str], list[str]]] | None = None, seed: int = 0) -> RuleSet:
    """Counted on `sample_data`."""
    rules = RuleSet.from_sides(all_sides(_COMMON[:-1]) if sides is None else sides)
    codes = np.array([_ITEMS.index(item) for item in rules.items], np.int32)
    rules = replace(rules, items=list(_ITEMS), sets=rules.sets.recoded(codes), searched=len(_ITEMS))
    return counted_on(rules, LocalRecords(sample_data(seed)))


def attribute_rules(seed: int = 0) -> RuleSet:
    """Counted on `sample_table`."""
    table = sample_table(seed)
    assert table.columns
    return counted_on(RuleSet.from_sides(all_sides(table.columns.names), kind="attributes"), LocalRecords(table))


def counted_rules(n: ArrayLike, n_x: ArrayLike, n_y: ArrayLike, n_xy: ArrayLike) -> RuleSet:
    """One rule for each entry of the counts, between items of `sample_ontology`."""
    columns = np.array(np.broadcast_arrays(*map(np.atleast_1d, (n, n_x, n_y, n_xy))), np.float64)
    sides = all_sides(_COMMON)
    return RuleSet.from_sides(
        (sides[row % len(sides)] for row in range(columns.shape[1])), GivenStatistics(Counts(*columns))
    )


def measured(rules: RuleSet, host: Host, holdout: RuleSet | None = None, solid_at: Any = None) -> Rules:
    """As a measure is given them, with `sample_ontology` and the default distances."""
    ontology = sample_ontology()
    concept_of = {name: concept for concept, name in enumerate(ontology.ids)}
    grounding = Grounding(ontology, np.array([concept_of.get(item, -1) for item in rules.items], np.int32))
    geometry = Geometry(grounding, host.bind(Distance, "weighted"), host.bind(SetDistance, "hausdorff"))
    return Rules(rules, lambda label: host.bind(Measure, label), geometry, holdout, solid_at=solid_at)


def sample_rules() -> Rules:
    """Some 250 item rules with counts, an ontology and a holdout, to call a measure on."""
    return measured(item_rules(), Host(), item_rules(seed=1))


def rules_with_counts(*, n: ArrayLike, n_x: ArrayLike, n_y: ArrayLike, n_xy: ArrayLike) -> Rules:
    """Rules with just these counts, to hold a measure against values worked out by hand."""
    return measured(counted_rules(n, n_x, n_y, n_xy), Host())
