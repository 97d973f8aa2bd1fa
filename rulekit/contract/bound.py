"""A descriptor together with the parameters that the user gave it."""

import os
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import pluggy

from rulekit.base.errors import PluginError, RulekitError
from rulekit.contract.descriptors import Descriptor
from rulekit.model.arrays import Scores

D = TypeVar("D", bound=Descriptor, covariant=True)


def one_line(error: BaseException) -> str:
    """`ValueError: what it said`."""
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")


def place_in_plugin(error: BaseException) -> str:
    """` (my_plugin.py, line 7)`: the deepest call in the file through which rulekit entered the plugin."""
    ours = (
        str(Path(__file__).parent.parent) + os.sep,
        str(Path(pluggy.__file__).parent),
        str(Path(os.__file__).parent),
    )
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<frozen")]
    foreign = [frame for frame in frames if not frame.filename.startswith(ours)]
    own = [frame for frame in foreign if frame.filename == foreign[0].filename]
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""


@dataclass(frozen=True, eq=False)
class Bound(Generic[D]):
    """Calls a plugin's function, and names the plugin when that goes wrong."""

    descriptor: D
    label: str
    """As typed, such as `general:alpha=2`."""
    plugin: str
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f'The {self.descriptor.role} "{self.label}" of plugin {self.plugin}'

    def __call__(self, *arguments: Any) -> Any:
        return self.call(self.descriptor.function, *arguments)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call one of the descriptor's functions with the parameters."""
        with self.blamed():
            return function(*arguments, **self.parameters)

    def numbers(self, expected: int, *arguments: Any) -> Scores:
        """Call the function, which must return `expected` numbers. Division by zero is no cause for a warning."""
        with np.errstate(all="ignore"):
            result = self(*arguments)
        with self.blamed():
            numbers = np.asarray(result)
        if numbers.shape != (expected,) or numbers.dtype.kind not in "biuf":
            found = "None" if result is None else f"{numbers.dtype} values of shape {numbers.shape}"
            raise PluginError(f"{self} returned {found}; expected {expected:,} numbers, shape ({expected},).")
        return numbers.astype(np.float64, copy=False)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn whatever the plugin's code raises into one line that names it."""
        try:
            yield
        except (RulekitError, MemoryError, BrokenPipeError):
            raise
        except (Exception, SystemExit) as error:
            raise PluginError(f"{self} failed: {one_line(error)}{place_in_plugin(error)}") from error
