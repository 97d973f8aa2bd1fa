"""Importing one plugin, and telling whether its code has changed."""

import sys
import sysconfig
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import EntryPoint
from pathlib import Path
from types import ModuleType
from typing import Any

from rulekit.base.digests import digest, file_digest
from rulekit.base.errors import InputError

_CODE_SUFFIXES = (".py", ".so", ".pyd")


@dataclass(frozen=True, eq=False)
class Plugin:
    """A module, or any object, with hook implementations."""

    name: str
    namespace: Any
    entry_point: EntryPoint | None = None

    @cached_property
    def version(self) -> str:
        if self.entry_point and self.entry_point.dist:
            return self.entry_point.dist.version
        return str(getattr(self.namespace, "__version__", ""))

    @cached_property
    def digest(self) -> str:
        """Of its version, its source and the user's own modules that it imports. Empty if it lives only in memory."""
        files = source_files(self.namespace) if isinstance(self.namespace, ModuleType) else ()
        return digest(self.version, sorted(map(file_digest, files))) if files else ""


def plugin_from_file(path: Path) -> Plugin:
    """Run a plugin file from its source, never from cached bytecode, which can miss a quick edit."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(path, f"{error.strerror}.") from error
    module = ModuleType(f"rulekit_plugin_{digest(str(path.resolve()))[:12]}")
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module
    folder = str(path.resolve().parent)
    sys.path.append(folder)  # for the modules beside it
    try:
        exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))
    finally:
        sys.path.remove(folder)
    return Plugin(path.name, module)


def source_files(plugin: ModuleType) -> set[Path]:
    """The files of a module's package, and of the modules it imports that no installer put in place."""
    installed = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
    files: set[Path] = set()
    waiting = [plugin]
    while waiting:
        module = waiting.pop()
        file = getattr(module, "__file__", None)
        if file is None or Path(file) in files:
            continue
        package = sys.modules.get(module.__name__.partition(".")[0], module)
        for folder in getattr(package, "__path__", ()):
            files.update(found for found in Path(folder).rglob("*") if found.suffix in _CODE_SUFFIXES)
        files.add(Path(file))
        for used in filter(None, map(_module_of, vars(module).values())):
            origin = getattr(used, "__file__", None) or ""
            if not origin.startswith(installed) and used.__name__.partition(".")[0] != "rulekit":
                waiting.append(used)
    return files


def _module_of(thing: Any) -> ModuleType | None:
    return thing if isinstance(thing, ModuleType) else sys.modules.get(getattr(thing, "__module__", None) or "")
