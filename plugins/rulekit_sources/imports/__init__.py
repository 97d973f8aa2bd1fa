"""Rules that were written by hand, by rulekit or by another miner."""

import re
from pathlib import Path
from typing import Any

from rulekit.api import RuleSet


def read_rules(source: Any) -> RuleSet:
    """The rules of a file."""
    lines = filter(str.strip, Path(source).read_text(encoding="utf-8-sig").splitlines())
    halves = (re.split("==>|=>|->|→", line, maxsplit=1) for line in lines)
    return RuleSet.from_sides((_items(x), _items(y)) for x, y in halves)


def _items(side: str) -> list[str]:
    return [item.strip() for item in side.strip(" {}").split(",") if item.strip()]
