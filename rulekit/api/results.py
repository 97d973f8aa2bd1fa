"""For outputs: a ranking's columns, and the forms in which people read it."""

from rulekit.base.text import printable
from rulekit.model.grounding import Grounding
from rulekit.model.rule_ids import id_text
from rulekit.results.columns import Column, Sides, Texts, ranking_columns, row_count, score_names, scores_of
from rulekit.results.export.rows import Dialect, RowWriter
from rulekit.results.export.text import write_csv, write_json
from rulekit.results.layout import terminal_width
from rulekit.results.lookup import rows_of
from rulekit.results.plain_rows import strict_json
from rulekit.results.run import STANDARD_COLUMNS, Run
from rulekit.results.text_table import ranking_lines

__all__ = [
    "STANDARD_COLUMNS",
    "Column",
    "Dialect",
    "Grounding",
    "RowWriter",
    "Run",
    "Sides",
    "Texts",
    "id_text",
    "printable",
    "ranking_columns",
    "ranking_lines",
    "row_count",
    "rows_of",
    "score_names",
    "scores_of",
    "strict_json",
    "terminal_width",
    "write_csv",
    "write_json",
]
