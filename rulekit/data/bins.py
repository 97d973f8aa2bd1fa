"""Numbers to intervals that are closed on the left."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rulekit.base.errors import UsageError
from rulekit.data.texts import spelt
from rulekit.model.arrays import Index

MAX_UNBINNED_VALUES = 20
MAX_BINS = 1000


@dataclass(frozen=True)
class BinRule:
    """Cut points, or a number of bins of equal frequency; neither if the values are to be kept."""

    cuts: tuple[float, ...] = ()
    quantiles: int = 0

    @classmethod
    def of(cls, column: str, typed: str) -> "BinRule":
        if typed.lower() == "none":
            return cls()
        if (found := re.fullmatch(r"[qQ](\d{1,9})", typed)) and 2 <= int(found[1]) <= MAX_BINS:
            return cls(quantiles=int(found[1]))
        # Semicolons between the cuts leave the comma free for decimals.
        parts = typed.replace(",", ".").rstrip(";").split(";") if ";" in typed else typed.split(",")
        try:
            cuts = tuple(map(float, parts))
        except ValueError:
            cuts = (math.nan,)
        if not all(map(math.isfinite, cuts)) or any(low >= high for low, high in pairwise(cuts)):
            raise UsageError(
                f'--bins {column}= takes rising cut points (30,50), q2 to q{MAX_BINS} or none, not "{typed}".'
            )
        return cls(cuts)

    def __bool__(self) -> bool:
        return bool(self.cuts or self.quantiles)

    def __str__(self) -> str:
        return f"q{self.quantiles}" if self.quantiles else ",".join(map(spelt, self.cuts)) or "none"

    def fitted(self, values: NDArray[np.float64], counts: Index) -> "BinRule":
        """With cut points, given the values and how often each occurs.

        Equal values stay together, so each cut is the value that has most nearly the wanted share below it.
        """
        if not self.quantiles:
            return self
        distinct, codes = np.unique(values, return_inverse=True)
        below = np.cumsum(np.bincount(codes, counts))[:-1]
        if len(below) == 0:
            return BinRule()
        wanted = counts.sum() * np.arange(1, self.quantiles) / self.quantiles
        nearest = np.searchsorted((below[:-1] + below[1:]) / 2, wanted)
        return BinRule(tuple(distinct[np.unique(nearest) + 1].tolist()))

    def labels(self) -> list[str]:
        """`<30`, `[30,50)` and `>=50`."""
        cuts = list(map(spelt, self.cuts))
        return [f"<{cuts[0]}", *(f"[{low},{high})" for low, high in pairwise(cuts)), f">={cuts[-1]}"]

    def codes(self, values: NDArray[np.float64]) -> Index:
        """Each value's position in `labels`."""
        return np.searchsorted(self.cuts, values, side="right")


AUTOMATIC = BinRule(quantiles=4)
