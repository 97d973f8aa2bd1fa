"""For rule sources that mine item sets: search the records, link the sets found, and split them into rules."""

from rulekit.base.errors import TooManyRules
from rulekit.base.spec import DEFAULT_MAX_RULES
from rulekit.counting.baskets import ranks_of, rarest_first
from rulekit.counting.itemsets import ItemSets
from rulekit.counting.records import Records
from rulekit.counting.search import CELLS_PER_RULE, Search
from rulekit.counting.splitting import split_sets
from rulekit.counting.thresholds import ConfidenceTest

__all__ = [
    "CELLS_PER_RULE",
    "DEFAULT_MAX_RULES",
    "ConfidenceTest",
    "ItemSets",
    "Records",
    "Search",
    "TooManyRules",
    "ranks_of",
    "rarest_first",
    "split_sets",
]
