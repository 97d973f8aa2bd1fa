"""The contracts of distances between concepts and between sides."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rulekit.contract.descriptors import Distance, SetDistance
from rulekit.model.arrays import Index, read_only
from rulekit.model.grounding import Grounding
from rulekit.model.ontology import Ontology
from rulekit.ontology.build import build
from rulekit.ontology.draft import OntologyDraft
from rulekit.scoring.geometry import Geometry
from rulekit.scoring.side_pairs import SidePairs
from rulekit.testing.contract import Arguments, Case, NotChecked, NumbersContract, cases, require, require_same
from rulekit.testing.samples import sample_ontology

_CHECKS = (*NumbersContract.checks, "zero to itself", "symmetry")


def _chain(length: int) -> Ontology:
    names = [f"level {level}" for level in range(length)]
    return build(OntologyDraft(list(zip(names[1:], names, strict=False)), names))


def _all_pairs(make: Callable[[], Ontology]) -> Arguments:
    ontology = make()
    a, b = np.indices((len(ontology), len(ontology)), np.int32).reshape(2, -1)
    return ontology, a, b


class DistanceContract(NumbersContract[Distance]):
    checks = (*_CHECKS, "path")
    argument_names = ("ontology", "a", "b")

    def ordinary(self) -> list[Case]:
        return cases({"an ontology with weights and several parents": partial(_all_pairs, sample_ontology)})

    def edges(self) -> list[Case]:
        return cases(
            {
                "no pairs": lambda: self.take(np.empty(0, int), *_all_pairs(sample_ontology)),
                "an ontology of one concept": partial(_all_pairs, partial(_chain, 1)),
                "a chain of 40 concepts": partial(_all_pairs, partial(_chain, 40)),
            }
        )

    def take(self, rows: Index, *arguments: Any) -> Arguments:
        ontology, a, b = arguments
        return ontology, a[rows], b[rows]

    def _geometry(self, ontology: Ontology) -> Geometry:
        grounding = Grounding(ontology, np.empty(0, np.int32))
        return Geometry(grounding, self.bound, self.host.bind(SetDistance, "hausdorff"))

    def bounds(self, *arguments: Any) -> tuple[float, float]:
        scale = self.descriptor.scale
        return 0, 2 * self._geometry(arguments[0]).depth if scale is None else scale

    def declaration(self) -> None:
        super().declaration()
        scale = self.descriptor.scale
        require(scale is None or 0 < scale < np.inf, "scale must be positive and finite, or None for twice the depth.")

    def zero_to_itself(self) -> None:
        def zero(ontology: Ontology, a: Index, _: Index) -> None:
            found = self.outcome(ontology, a, a.copy())
            wrong = np.flatnonzero(~(abs(found) < 1e-12))[:1]
            for row in wrong:
                require(False, f'"{ontology.labels[a[row]]}" is at {found[row]:g} from itself.')

        self.each([*self.ordinary(), *self.edges()], zero)

    def symmetry(self) -> None:
        if not self.descriptor.symmetric:
            raise NotChecked("It declares symmetric=False.")

        def symmetric(ontology: Ontology, a: Index, b: Index) -> None:
            there, back = self.outcome(ontology, a.copy(), b.copy()), self.outcome(ontology, b, a)
            require_same(there, back, "the way back differs, which only symmetric=False allows")

        self.each([*self.ordinary(), *self.edges()], symmetric)

    def path(self) -> None:
        if self.descriptor.path is None:
            raise NotChecked("It offers no path, so explain will give only the number.")

        def leads_there(ontology: Ontology, a: Index, b: Index) -> None:
            geometry = self._geometry(ontology)
            for start, end in zip(a[::5].tolist(), b[::5].tolist(), strict=True):
                geometry.path(start, end)

        self.each(self.ordinary(), leads_there)


class SetDistanceContract(NumbersContract[SetDistance]):
    checks = (*_CHECKS, "item order")
    argument_names = ("pairs",)

    def _pairs(self, rules: int, x_size: int, y_size: int, concepts: int | None = None) -> Arguments:
        ontology, random = sample_ontology(), np.random.default_rng(0)
        bound = self.host.bind(Distance, "weighted"), self.bound
        geometry = Geometry(Grounding(ontology, np.empty(0, np.int32)), *bound)
        x, y = (random.integers(0, concepts or len(ontology), (rules, size), np.int32) for size in (x_size, y_size))
        distances = read_only(geometry.between(x[:, :, None], y[:, None, :]))
        return (SidePairs(distances, distances.swapaxes(1, 2), read_only(x), read_only(y), geometry.scale),)

    def ordinary(self) -> list[Case]:
        sizes = ((2, 3), (3, 1), (1, 2), (2, 2))
        return cases({f"sides of {x} and {y} items": partial(self._pairs, 60, x, y) for x, y in sizes})

    def edges(self) -> list[Case]:
        return cases(
            {
                "no rules": partial(self._pairs, 0, 2, 1),
                "one rule between single items": partial(self._pairs, 1, 1, 1),
                "sides of 12 items": partial(self._pairs, 5, 12, 12),
                "items that are all one concept": partial(self._pairs, 3, 2, 2, 1),
            }
        )

    def take(self, rows: Index, *arguments: Any) -> Arguments:
        (pairs,) = arguments
        arrays = {name: read_only(getattr(pairs, name)[rows]) for name in ("distances", "reverse", "x", "y")}
        return (replace(pairs, **arrays),)

    def bounds(self, *arguments: Any) -> tuple[float, float]:
        return 0, arguments[0].scale

    def zero_to_itself(self) -> None:
        def zero(pairs: SidePairs) -> None:
            (found,) = self.outcome(pairs)
            require(abs(found) < 1e-12, f"it returned {found:g}, not 0.")

        self.each(cases({"the same concept on both sides": partial(self._pairs, 1, 1, 1, 1)}), zero)

    def symmetry(self) -> None:
        if not self.descriptor.symmetric or self.bound.parameters:
            raise NotChecked("It claims no symmetry" + (" with parameters." if self.descriptor.symmetric else "."))

        def symmetric(pairs: SidePairs) -> None:
            swapped = SidePairs(pairs.reverse, pairs.distances, pairs.y, pairs.x, pairs.scale)
            require_same(self.outcome(pairs), self.outcome(swapped), "swapping the sides needs symmetric=False")

        self.each(self.ordinary(), symmetric)

    def item_order(self) -> None:
        def unordered(pairs: SidePairs) -> None:
            tables = pairs.distances[:, ::-1, ::-1], pairs.reverse[:, ::-1, ::-1]
            turned = SidePairs(*tables, pairs.x[:, ::-1], pairs.y[:, ::-1], pairs.scale)
            require_same(
                self.outcome(pairs), self.outcome(turned), "a side is a set, but the order of its items counts"
            )

        self.each(self.ordinary(), unordered)
