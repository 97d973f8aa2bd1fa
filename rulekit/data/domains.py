"""`--domains`: the values that each attribute can take."""

from collections.abc import Mapping
from typing import Any

from rulekit.base.errors import InputError
from rulekit.data.documents import read_yaml
from rulekit.data.files import Source, read_text
from rulekit.data.texts import spelt


def domains_source(given: Any) -> Source:
    return "domains" if isinstance(given, Mapping) else given


def read_domains(given: Any) -> dict[str, list[str]]:
    """From a YAML file or a mapping; nothing if it is None."""
    if given is None:
        return {}
    source = domains_source(given)
    declared = given if isinstance(given, Mapping) else read_yaml(read_text(given), given)
    if not isinstance(declared, Mapping) or not declared:
        raise InputError(source, "It must give each attribute a list of values, as in `colour: [red, green]`.")
    domains = {}
    for name, values in declared.items():
        values = sorted(values, key=str) if isinstance(values, set | frozenset | range) else values
        if not isinstance(values, list | tuple) or not values or any(isinstance(v, list | dict) for v in values):
            raise InputError(source, f'"{name}" must have a list of values, as in `{name}: [red, green]`.')
        domains[spelt(name).strip()] = list(dict.fromkeys(spelt(value).strip() for value in values))
    return domains
