"""Columns of text, in plain Python. For a few rows this is done before Arrow would have been imported."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from rulekit.model.arrays import Index, Ragged
from rulekit.model.rule_ids import id_text


class Strings(Protocol):
    """Operations on whole columns of text."""

    def of(self, texts: Sequence[str]) -> Any:
        """A column of these texts."""

    def numbers(self, values: NDArray[Any]) -> Any:
        """The shortest digits that give each number back. A whole float ends in `.0`."""

    def ids(self, ids: NDArray[np.uint64]) -> Any:
        """Rule ids in hexadecimal."""

    def take(self, column: Any, rows: Index) -> Any:
        """`column[row]` for each row."""

    def replace(self, column: Any, rows: NDArray[np.bool_], text: str) -> Any:
        """With this text in the marked rows."""

    def lists(self, column: Any, rows: Ragged, separator: str) -> Any:
        """For each row, the texts of its codes with the separator between them."""

    def concatenate(self, parts: Sequence[Any]) -> Any:
        """Row by row. A part is a column, or a `str` for every row."""

    def encoded(self, column: Any) -> bytes:
        """All rows, one after another, in UTF-8."""


class PythonStrings:
    def of(self, texts: Sequence[str]) -> list[str]:
        return list(texts)

    def numbers(self, values: NDArray[Any]) -> list[str]:
        return list(map(repr, values.tolist()))

    def ids(self, ids: NDArray[np.uint64]) -> list[str]:
        return list(map(id_text, ids.tolist()))

    def take(self, column: list[str], rows: Index) -> list[str]:
        return [column[row] for row in rows.tolist()]

    def replace(self, column: list[str], rows: NDArray[np.bool_], text: str) -> list[str]:
        return [text if marked else kept for kept, marked in zip(column, rows.tolist(), strict=True)]

    def lists(self, column: list[str], rows: Ragged, separator: str) -> list[str]:
        return list(map(separator.join, rows.to_lists(column)))

    def concatenate(self, parts: Sequence[list[str] | str]) -> list[str]:
        return list(
            map("".join, zip(*(repeat(part) if isinstance(part, str) else part for part in parts), strict=False))
        )

    def encoded(self, column: list[str]) -> bytes:
        return "".join(column).encode()
