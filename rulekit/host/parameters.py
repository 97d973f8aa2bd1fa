"""`NAME:k=v,…`: a function's keyword-only arguments, checked against their annotations."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

from rulekit.base.errors import UsageError, suggestion
from rulekit.contract.descriptors import Descriptor


def split_label(label: str) -> tuple[str, dict[str, str]]:
    """`general:alpha=2,a=0` as its name and the texts of its parameters."""
    name, _, rest = label.partition(":")
    given: dict[str, str] = {}
    for entry in filter(str.strip, re.split(r",(?=\s*[\w-]+\s*=)", rest)):
        key, equals, value = entry.partition("=")
        key = key.strip().replace("-", "_")
        if not equals or key in given:
            raise UsageError(f'"{label}": write each parameter once, as in {name}:key=value,key=value.')
        given[key] = value.strip()
    return name.strip(), given


def parameters_of(descriptor: Descriptor) -> dict[str, inspect.Parameter]:
    """The keyword-only arguments, by name."""
    try:
        signature = inspect.signature(descriptor.function, eval_str=True)
    except NameError:  # an annotation names something that is imported only for type checkers
        signature = inspect.signature(descriptor.function)
    except ValueError:  # a compiled function may have no signature
        return {}
    return {name: entry for name, entry in signature.parameters.items() if entry.kind is entry.KEYWORD_ONLY}


def described_parameters(descriptor: Descriptor) -> str:
    """`alpha=1.0, a=1.0`; a parameter without a default has no value."""
    return ", ".join(
        name if entry.default is entry.empty else f"{name}={getattr(entry.default, 'name', entry.default)}"
        for name, entry in parameters_of(descriptor).items()
    )


def checked_parameters(
    descriptor: Descriptor, given: Mapping[str, str], find: Callable[[type[Descriptor], str], Descriptor]
) -> dict[str, Any]:
    """Typed values for `given`. A parameter annotated with a kind of descriptor, such as `Phi`, takes a name."""
    known = parameters_of(descriptor)
    subject = f'The {descriptor.role} "{descriptor.name}"'
    for name in given.keys() - known.keys():
        takes = described_parameters(descriptor) or "none"
        raise UsageError(f'{subject} has no parameter "{name}".{suggestion(name, known)} Its parameters: {takes}.')
    checked = {}
    for name, entry in known.items():
        if name in given and isinstance(entry.annotation, type) and issubclass(entry.annotation, Descriptor):
            checked[name] = find(entry.annotation, given[name])
        elif name in given:
            checked[name] = _validated(subject, entry, given[name])
        elif entry.default is entry.empty:
            raise UsageError(f"{subject} needs a parameter: {descriptor.name}:{name}=…")
    return checked


def _validated(subject: str, parameter: inspect.Parameter, text: str) -> Any:
    from pydantic import ConfigDict, TypeAdapter, ValidationError

    annotation = parameter.annotation
    if annotation is parameter.empty:
        annotation = type(parameter.default) if isinstance(parameter.default, bool | float) else int | float | str
    try:
        adapter = TypeAdapter(annotation, config=ConfigDict(allow_inf_nan=False))
        try:
            return adapter.validate_json(text)  # so that `2` can be the number in `Literal[1, 2]`
        except ValidationError:
            return adapter.validate_python(text)
    except ValidationError as error:
        reasons = dict.fromkeys(problem["msg"].removeprefix("Input ") for problem in error.errors())
        raise UsageError(f"{subject} cannot take {parameter.name}={text}: it {', or '.join(reasons)}.") from error
