"""For outputs: a ranking's columns, and the forms in which people read it."""

from rulekit.results.columns import Column, Sides, Texts, ranking_columns, row_count
from rulekit.results.export.rows import Dialect, RowWriter
from rulekit.results.export.text import write_csv, write_json
from rulekit.results.layout import terminal_width
from rulekit.results.plain_rows import strict_json
from rulekit.results.text_table import ranking_lines

__all__ = [
    "Column",
    "Dialect",
    "RowWriter",
    "Sides",
    "Texts",
    "ranking_columns",
    "ranking_lines",
    "row_count",
    "strict_json",
    "terminal_width",
    "write_csv",
    "write_json",
]
