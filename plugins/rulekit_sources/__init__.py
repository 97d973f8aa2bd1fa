"""Built-in rule sources: the miner, attribute rules, and rule files."""

from collections.abc import Iterator

from rulekit.api import Request, RuleSet, RuleSource, hookimpl


def frequent_source(request: Request) -> RuleSet:
    """Every rule between items that reaches the minimum support and confidence."""
    from rulekit_sources.frequent import mine

    return mine(request)


def attributes_source(request: Request) -> RuleSet:
    """Every rule between sets of a table's columns, scored on their joint distributions."""
    from rulekit_sources.attributes import attribute_rules

    return attribute_rules(request)


def file_source(request: Request) -> RuleSet:
    """The rules that --rules names: written by hand, by rulekit or by another miner."""
    from rulekit_sources.imports import read_rules

    return read_rules(request.rules)


@hookimpl
def rulekit_rule_sources() -> Iterator[RuleSource]:
    yield RuleSource("frequent", frequent_source, searches=True)
    yield RuleSource("attributes", attributes_source, kind="attributes", searches=True)
    yield RuleSource("file", file_source, needs_data=False)
