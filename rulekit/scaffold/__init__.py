"""Writes a new plugin: one module, its test, and what pip needs to install it."""

import re
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import NamedTuple

from rulekit.base.errors import UsageError, unknown
from rulekit.contract.descriptors import Descriptor, Distance, Measure, OntologyLoader, Output, RuleSource
from rulekit.host.registry import Host

_TEMPLATES = Path(__file__).with_name("templates")


class _Kind(NamedTuple):
    descriptor: type[Descriptor]
    options: str
    """What uses it in `rulekit rank`."""


KINDS = {
    "measure": _Kind(Measure, "--by $name"),
    "distance": _Kind(Distance, "--ontology taxonomy.csv --distance $name"),
    "loader": _Kind(OntologyLoader, "--ontology shop$suffix"),
    "source": _Kind(RuleSource, "--source $name"),
    "output": _Kind(Output, "--format $name"),
}


class Scaffold(NamedTuple):
    module: Path
    options: str


def write_plugin(folder: Path, kind: str) -> Scaffold:
    """The folder's name is the plugin's. Nothing that exists is overwritten."""
    if kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    name = re.sub(r"^rulekit[-_]", "", folder.name)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name):
        raise UsageError(f'"{folder.name}" cannot name a plugin. Use letters, digits and hyphens, as in my-{kind}.')
    slug = name.lower().replace("_", "-")
    words = {"name": name, "kind": kind, "suffix": f".{slug}", "distribution": f"rulekit-{slug}"}
    module = words["module"] = words["distribution"].replace("-", "_")
    words["options"] = Template(KINDS[kind].options).substitute(words)
    taken = {descriptor.name for descriptor in Host().all(KINDS[kind].descriptor)}
    if name in taken or find_spec(module) or any(distributions(name=words["distribution"])):
        raise UsageError(f'The name "{name}" is taken by something that is installed. Choose another.')
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} already exists. Choose another name, or remove it.")

    files = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{module}.py": f"{kind}.py",
        f"tests/test_{module}.py": f"test_{kind}.py",
    }
    if kind == "loader":
        files[f"samples/shop.{slug}"] = "sample"
    for target, template in files.items():
        text = Template((_TEMPLATES / f"{template}.txt").read_text(encoding="utf-8")).substitute(words)
        (folder / target).parent.mkdir(parents=True, exist_ok=True)
        (folder / target).write_text(text, encoding="utf-8")
    return Scaffold(folder / f"{module}.py", words["options"])
