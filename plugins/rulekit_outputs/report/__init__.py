"""The interactive report: one HTML file that needs nothing else."""

import base64
import hashlib
from importlib.resources import files
from typing import Any, TextIO

import jinja2

from rulekit.api import Ranking, RulekitError, progress
from rulekit.api.results import printable, strict_json
from rulekit_outputs.report.branches import branch_map
from rulekit_outputs.report.density import density
from rulekit_outputs.report.overview import overview
from rulekit_outputs.report.payload import payload
from rulekit_outputs.report.selection import select

MAX_BYTES = 9_500_000
_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:"
_PAGE = files(__name__) / "page"
_SCRIPTS = ("shared.js", "filters.js", "table.js", "explanation.js", "plot.js", "branches.js", "sweep.js", "main.js")


def write_report(ranking: Ranking, stream: TextIO, rules: int) -> None:
    """The figures cover the whole ranking. The table holds about `rules` rules, or as many as the file has room for."""
    with progress("Writing the report"):
        branches, plot = branch_map(ranking), density(ranking)
        while True:
            held = select(ranking, branches, rules)
            data = {**payload(ranking, held.rows, branches), "plot": plot}
            page = _page(data, overview(ranking, held, branches))
            size = len(page.encode())
            if size <= MAX_BYTES:
                break
            if len(held.rows) <= 1:
                raise RulekitError(f"This run's texts are too long for a report of {MAX_BYTES / 1e6:g} MB.")
            rules = max(int(len(held.rows) * 0.9 * MAX_BYTES / size), 1)
    stream.write(page)


def _page(data: dict[str, Any], fixed_parts: dict[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_read),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,}".format
    environment.filters["brief"] = _brief
    style, script = _read("report.css"), "\n".join(map(_read, _SCRIPTS))
    policy = f"{_NOTHING_ELSE}; style-src {_hash(style)}; script-src {_hash(script)}"
    # Without a `<` the data cannot end its script element, whatever users wrote.
    embedded = {"style": style, "script": script, "data": strict_json(data).replace("<", "\\u003c")}
    template = environment.get_template("report.html")
    return template.render(fixed_parts, embedded=embedded, policy=policy, plot=data["plot"])


def _brief(count: int) -> str:
    """In four characters or so: 958, 1.2k, 35k, 1.8M."""
    size, unit = (count / 1e6, "M") if count >= 999_500 else (count / 1e3, "k")
    return str(count) if count < 1000 else f"{size:.{int(size < 9.95)}f}{unit}"


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
