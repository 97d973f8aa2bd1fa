"""Importing one plugin, and telling whether its code has changed."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import EntryPoint
from pathlib import Path
from types import ModuleType
from typing import Any

from rulekit.base.digests import digest, file_digest
from rulekit.base.errors import InputError
from rulekit.host.helpers import NEIGHBOURS, Helper, code_files, helpers_of


@dataclass(frozen=True, eq=False)
class Plugin:
    """A module, or any object, with hook implementations."""

    name: str
    namespace: Any
    entry_point: EntryPoint | None = None
    helpers: Mapping[str, Helper] = field(default_factory=dict)
    """Of a plugin file."""

    @cached_property
    def version(self) -> str:
        if self.entry_point and self.entry_point.dist:
            return self.entry_point.dist.version
        return str(getattr(self.namespace, "__version__", ""))

    @cached_property
    def digest(self) -> str:
        """Of its version, its source and the user's own modules that it imports. Empty if it lives only in memory."""
        module = self.namespace
        if not isinstance(module, ModuleType) or not getattr(module, "__file__", None):
            return ""
        package = sys.modules.get(module.__name__.partition(".")[0], module)
        own = code_files(module.__file__, getattr(package, "__path__", ()))
        helpers = self.helpers or ({} if package.__name__ == "rulekit" else helpers_of(own))
        return digest(self.version, sorted(map(file_digest, own.union(*(each.files for each in helpers.values())))))


def plugin_from_file(path: Path) -> Plugin:
    """Run a plugin file from its source, never from cached bytecode, which can miss a quick edit."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(path, f"{error.strerror}.") from error
    file = path.resolve()
    helpers = helpers_of([file], beside=file.parent)
    NEIGHBOURS.offer(helpers, file.parent)
    module = ModuleType(f"rulekit_plugin_{digest(str(file))[:12]}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    return Plugin(path.name, module, helpers=helpers)
