"""For sources of attribute rules, whose sides are sets of a table's columns.

A source names its rules, and `recount_attributes` gives them their tables and evidence. `Family` turns many sides,
written as rows of column positions, into the distinct sets that a `RuleSet` holds.
"""

from rulekit.base.errors import TooManyRules
from rulekit.counting.attribute_sets import Family, Members, as_ragged, no_members
from rulekit.counting.attributes import columns_of, recount_attributes

__all__ = ["Family", "Members", "TooManyRules", "as_ragged", "columns_of", "no_members", "recount_attributes"]
