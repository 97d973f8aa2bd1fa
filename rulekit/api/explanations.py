"""For outputs that people read: explanations of many rules at once, wording, and the ranks across a study."""

from rulekit.results.display import mirror_originals, order_column, order_sentence, score_text
from rulekit.results.explanation import Explanation, explanations
from rulekit.results.sweep import LEADERS, Sweep, SweptRanking, setting_text, settings_in_force

__all__ = [
    "LEADERS",
    "Explanation",
    "Sweep",
    "SweptRanking",
    "explanations",
    "mirror_originals",
    "order_column",
    "order_sentence",
    "score_text",
    "setting_text",
    "settings_in_force",
]
