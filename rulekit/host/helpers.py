"""The user's own modules that a plugin imports: which they are, and importing those beside a plugin file afresh."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from rulekit.base.digests import digest, file_digest

_CODE_SUFFIXES = (".py", ".so", ".pyd")
# Parsing the built-in plugins instead would slow down every command.
_IMPORT = re.compile(rb"[\n;:][ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))")


class Helper(NamedTuple):
    """A top-level module or package."""

    folder: Path
    files: frozenset[Path]


def code_files(file: str | None, package_folders: Iterable[str]) -> frozenset[Path]:
    """A module's file, and all the code of its package."""
    inside = (found for folder in package_folders for found in Path(folder).rglob("*"))
    return frozenset([*(found for found in inside if found.suffix in _CODE_SUFFIXES), *([Path(file)] if file else [])])


def helpers_of(files: Iterable[Path], beside: Path | None = None) -> dict[str, Helper]:
    """What these files import at any depth, also inside functions, unless an installer put it in place."""
    helpers: dict[str, Helper] = {}
    seen, waiting = {"rulekit", "__main__", *sys.stdlib_module_names}, list(files)
    while waiting:
        for name in _imported(waiting.pop()) - seen:
            seen.add(name)
            if helper := _find(name, beside):
                helpers[name] = helper
                waiting += helper.files
    return helpers


def _imported(file: Path) -> set[str]:
    found = _IMPORT.findall(b"\n" + file.read_bytes()) if file.suffix == ".py" else []
    return {name.decode() for one, several in found for name in re.findall(rb"(?:^|,)\s*(\w+)", one or several)}


def _find(name: str, beside: Path | None) -> Helper | None:
    """An installed module wins, then one beside the plugin, then any other that Python finds."""
    specs = (finder.find_spec(name, None) for finder in sys.meta_path if finder is not NEIGHBOURS)
    elsewhere = _helper(next(filter(None, specs), None))
    if elsewhere and _holds_installed(elsewhere.folder):
        return None
    return (beside and _helper(PathFinder.find_spec(name, [str(beside)]))) or elsewhere


def _helper(spec: ModuleSpec | None) -> Helper | None:
    if spec is None:
        return None
    file, folders = spec.origin if spec.has_location else None, list(spec.submodule_search_locations or ())
    if not (place := folders[0] if folders else file):
        return None
    folder = Path(place).parent.resolve()
    return Helper(folder, frozenset() if _holds_installed(folder) else code_files(file, folders))


@cache
def _holds_installed(folder: Path) -> bool:
    return any(folder.glob("*.dist-info"))


class _SourceOnly(SourceFileLoader):
    """Cached bytecode can miss a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _Neighbours:
    """Finds the modules beside plugin files. With their folders on `sys.path`, the first of a name would stay."""

    def __init__(self) -> None:
        self._offered: dict[str, tuple[Path, str]] = {}

    def offer(self, helpers: Mapping[str, Helper], folder: Path) -> None:
        """From now on those in this folder import as they are now. An edit renews all, since they copy each other."""
        beside = {name: helper for name, helper in helpers.items() if helper.folder == folder}
        code = digest(sorted(file_digest(file) for helper in beside.values() for file in helper.files))
        states = dict.fromkeys(beside, (folder, code))
        if states.items() <= self._offered.items():
            return
        self._offered |= states
        for loaded in list(sys.modules):
            if loaded.partition(".")[0] in beside:
                del sys.modules[loaded]
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if (offered := self._offered.get(name.partition(".")[0])) is None:
            return None
        spec = PathFinder.find_spec(name, path or [str(offered[0])])
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceOnly(name, spec.loader.path)
        return spec


NEIGHBOURS = _Neighbours()
