"""What the cells of a sample of rows look like: more like baskets, or more like records."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from rulekit.data.grid import cell_columns
from rulekit.data.numbers import numeric
from rulekit.data.tables import Column, answers, yes_or_no
from rulekit.data.texts import Texts, encoded, matching
from rulekit.model.arrays import Codes, Index, Mask, Ragged

SAMPLE_ROWS = 2000
SAMPLE_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Shape:
    """Rows of codes into `texts`, in which code 0 is an empty cell."""

    texts: Texts
    cells: Ragged

    @cached_property
    def filled(self) -> Ragged:
        return self.cells.keep(self.cells.codes != 0)

    @cached_property
    def columns(self) -> Index:
        """The column of each entry of `filled`."""
        return cell_columns(self.cells)[self.cells.codes != 0]

    @cached_property
    def is_number(self) -> Mask:
        """For each text."""
        return numeric(self.texts)

    @cached_property
    def forms(self) -> Codes:
        """For each text, a code that it shares with those that differ only in their digits."""
        return encoded(pc.replace_substring_regex(self.texts, r"\d+", "0"))[1]

    def is_ragged(self) -> bool:
        """Rows differ in their number of cells, counting empty ones."""
        return _varies(self.cells.sizes)

    def is_padded(self) -> bool:
        """Rows differ in length, and their empty cells are all at the end."""
        return _varies(self.filled.sizes) and bool((self.columns == cell_columns(self.filled)).all())

    @cached_property
    def rows_with_repeats(self) -> int:
        """How many rows hold one text twice. A basket would lose the second."""
        distinct = Ragged.grouped(self.filled.rows, self.filled.codes, len(self.cells))
        return int(np.count_nonzero(distinct.sizes < self.filled.sizes))

    @cached_property
    def recurring(self) -> Codes:
        """The entries of `filled` whose text occurs more than once."""
        return self.filled.codes[np.bincount(self.filled.codes)[self.filled.codes] > 1]

    def repeats_within_rows(self) -> bool:
        return self.rows_with_repeats > max(len(self.cells) / 3, 2)

    def crosses_columns(self) -> bool:
        """Words turn up in one column and then another, as items do. A table's stay put, or also meet in a row."""
        words = self.recurring[~self.is_number[self.recurring]]
        spread = Ragged.grouped(self.filled.codes, self.columns, len(self.texts)).sizes
        crossing = int(np.count_nonzero(spread[words] > 1))
        return 3 * crossing > len(words) and 10 * self.rows_with_repeats < len(self.cells)

    def has_values(self) -> bool:
        """Cells recur or are numbers. Without either, nothing speaks for a table."""
        return 4 * len(self.recurring) > len(self.filled.codes) or bool(self.is_number[self.filled.codes].any())

    def has_answers(self) -> bool:
        """Some column holds a yes and a no and nothing else, or every cell is the same mark."""
        codes = self.filled.codes
        said = np.where(yes_or_no(self.texts), answers(self.texts), -1)[codes]
        other, no, yes = (set(self.columns[said == answer].tolist()) for answer in (-1, 0, 1))
        return bool((yes & no) - other) or (not other and len(np.unique(codes)) == 1)

    def keeps_to_columns(self) -> bool:
        """No text is in two columns, yet most rows share some with another. Few baskets do both by chance."""
        codes = self.filled.codes
        stay = (Ragged.grouped(codes, self.columns, len(self.texts)).sizes <= 1).all()
        varied = len(np.unique(codes)) > self.filled.sizes.max(initial=0)
        sharing = len(np.unique(self.filled.rows[np.bincount(codes)[codes] > 1]))
        return bool(stay and varied and 4 * sharing > 3 * len(self.cells))

    def resembles(self, codes: Codes) -> Mask:
        """Which of these texts are numbers or occur in the rows, as they are or with other digits."""
        return np.isin(self.forms[codes], self.forms[self.filled.codes]) | self.is_number[codes]

    def has_measurements(self) -> bool:
        """Some column is of numbers while another is of words, or most cells have decimals."""
        share = np.bincount(self.columns, self.is_number[self.filled.codes]) / np.maximum(np.bincount(self.columns), 1)
        decimals = matching(self.texts, r"-?\d*[.,]\d+")[self.filled.codes]
        return bool((share.max(initial=0) > 0.9 and share.min(initial=1) < 0.1) or decimals.sum() * 2 > len(decimals))


def runs_of_ids(column: Column, most: float = 0.7) -> bool:
    """Many values with digits in them, each on a few rows that follow one another, as a till's receipts are.

    `most` bounds the number of values, as a share of the rows.
    """
    runs = np.count_nonzero(np.diff(column.codes, prepend=-1))
    many = column.distinct > 20 or 3 <= column.distinct >= len(column.codes) / 8
    return bool(
        many and runs == column.distinct < most * len(column.codes) and matching(column.texts[1:], r".*\d.*").all()
    )


def _varies(sizes: Index) -> bool:
    return len(sizes) > 0 and np.bincount(sizes).max() < 0.85 * len(sizes)
