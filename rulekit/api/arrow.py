"""For outputs that write Arrow: a ranking's columns in their Arrow types. This imports pyarrow."""

from rulekit.results.export.arrow import arrow_reader

__all__ = ["arrow_reader"]
