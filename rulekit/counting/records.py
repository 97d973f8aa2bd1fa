"""Records that can be counted, wherever they are."""

from dataclasses import dataclass

from rulekit.model.dataset import Dataset


class Records:
    pass


@dataclass(frozen=True, eq=False)
class LocalRecords(Records):
    data: Dataset
