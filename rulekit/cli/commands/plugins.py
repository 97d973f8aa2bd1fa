"""`rulekit plugins`: list, scaffold and check plugins."""

import shlex
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulekit.base.errors import PluginError, unknown
from rulekit.base.notices import note, plural
from rulekit.base.text import printable
from rulekit.cli.listing import FORMATS, print_rows
from rulekit.cli.options import Format, Plugins

if TYPE_CHECKING:
    from rulekit.testing import Finding


def list_plugins(
    kind: Annotated[str | None, typer.Option("--kind", metavar="KIND", help="Only these, such as measure.")] = None,
    format: Format = "table",
    plugin: Plugins = None,
) -> None:
    """List every measure, distance, loader, source and output, with its parameters."""
    from rulekit.host.parameters import described_parameters
    from rulekit.host.registry import Host

    rows = [
        {
            "kind": descriptor.role,
            "name": descriptor.name,
            "parameters": described_parameters(descriptor),
            "plugin": owner.name,
            "summary": descriptor.summary,
        }
        for owner, descriptor in Host(map(Path, plugin or ())).offers
    ]
    if kind is not None:
        kinds = {row["kind"] for row in rows}
        if (wanted := kind.lower().replace("-", " ").removesuffix("s")) not in kinds:
            raise unknown("kind", kind, kinds)
        rows = [row for row in rows if row["kind"] == wanted]
    rows.sort(key=lambda row: row["kind"])
    if format != "table":
        return print_rows(("kind", "name", "parameters", "plugin", "summary"), rows, format)
    for (role, owner), own in groupby(rows, key=lambda row: (row["kind"], row["plugin"])):
        heading = f"{role} ({owner})"
        shown = [
            {heading: f"{row['name']}:{row['parameters'].replace(', ', ',')}".rstrip(":"), "summary": row["summary"]}
            for row in own
        ]
        print_rows((heading, "summary"), shown, format)
        print()


def new(
    name: Annotated[Path, typer.Argument(metavar="NAME", help="Names the plugin, and the folder to write.")],
    kind: Annotated[
        str, typer.Option("--kind", metavar="KIND", help="measure (default), distance, loader, source or output.")
    ] = "measure",
) -> None:
    """Write a working plugin to start from: an installable package with a test."""
    from rulekit.scaffold import write_plugin

    scaffold = write_plugin(name, kind)
    module, folder = shlex.quote(str(scaffold.module)), shlex.quote(str(name if name.is_absolute() else f"./{name}"))
    print(f"Wrote {scaffold.module}. Edit it, then:")
    print(f"  try      rulekit rank baskets.csv --plugin {module} {scaffold.options}")
    print(f"  check    rulekit plugins check {module}")
    print(f"  test     pytest {folder}")
    print(f"  install  pip install -e {folder}")


def check(
    target: Annotated[
        str, typer.Argument(metavar="FILE|NAME", help="A plugin's file or name, or one NAME[:k=v,…] that it offers.")
    ],
    sample: Annotated[
        list[Path] | None, typer.Option("--sample", metavar="FILE", help="A file for a loader or importer to read.")
    ] = None,
    format: Format = "table",
    plugin: Plugins = None,
) -> None:
    """Try a plugin on ordinary, empty and degenerate inputs, and say where it breaks its contract."""
    from rulekit.testing import Finding, checks_of

    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    findings = [each.run() for each in checks_of(target, samples=sample or (), plugins=plugin or ())]
    if format == "table":
        _print_findings(findings)
    else:
        print_rows(Finding._fields, [finding._asdict() for finding in findings], format)
    statuses = Counter(finding.status for finding in findings)
    if statuses["failed"]:
        raise PluginError(f"{target} failed {statuses['failed']} of {plural(len(findings), 'check')}.")
    note(f"{plural(statuses['passed'], 'check')} passed, {statuses['skipped']} skipped.")


def _print_findings(findings: "list[Finding]") -> None:
    """For each descriptor, one line for the checks that came out alike."""
    for (kind, name), own in groupby(findings, key=lambda finding: finding[:2]):
        print(printable(f"{kind} {name}"))
        alike: dict[tuple[str, str], list[str]] = {}
        for finding in own:
            alike.setdefault((finding.status, finding.detail), []).append(finding.check)
        for (status, detail), checks in alike.items():
            print(
                printable(f"  {status.replace('failed', 'FAILED'):8} {', '.join(checks)}. {detail}".rstrip(". ") + ".")
            )


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="List, scaffold and check plugins.", no_args_is_help=True, rich_markup_mode=None)
    group.command("list")(list_plugins)
    group.command()(new)
    group.command()(check)
    app.add_typer(group, name="plugins")
