"""Writing a study's summary, a comparison or a diff."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO, cast

from rulekit.base.errors import UsageError, unknown
from rulekit.base.notices import note, progress
from rulekit.base.spec import OutputOptions
from rulekit.pipeline.writing import ROWS_ON_SCREEN, check_writable, replacing
from rulekit.results import plain_rows
from rulekit.results.comparison import COLUMNS, Comparison
from rulekit.results.comparison_text import comparison_lines
from rulekit.results.diff import Diff
from rulekit.results.diff_text import diff_lines, settings_lines
from rulekit.results.layout import terminal_width

_SUFFIXES = {"table": ".txt", "csv": ".csv", "json": ".json", "html": ".html"}


class Target(NamedTuple):
    """Where and how to write. It is checked before the work, so that none is wasted."""

    format: str
    path: Path | None

    @classmethod
    def of(cls, format: str | None, path: Path | None, inputs: Iterable[Any], html: bool = False) -> "Target":
        """`inputs` are the files that must not be overwritten."""
        formats = {suffix: name for name, suffix in _SUFFIXES.items() if html or name != "html"}
        if format is None and path is not None and path.suffix.lower() not in formats:
            raise UsageError(f"{unknown('file ending', path.suffix, formats)} Or add --format.")
        format = format or ("table" if path is None else formats[path.suffix.lower()])
        if format not in formats.values():
            raise unknown("format", format, formats.values())
        if path is not None:
            check_writable(path, inputs)
        return cls(format, path)

    def write_comparison(self, comparison: Comparison) -> None:
        with self._stream() as stream:
            if self.format == "table":
                _write_lines(comparison_lines(comparison, terminal_width(stream)), stream)
            else:
                getattr(plain_rows, f"write_{self.format}")(COLUMNS, comparison.rows(), stream)

    def write_diff(self, diff: Diff, options: OutputOptions) -> None:
        """In CSV and JSON the stream gets the rules alone, and the settings become a note."""
        from rulekit.results.export import text

        if options.top is not None or not (options.all or self.path):
            diff = diff.head(ROWS_ON_SCREEN if options.top is None else options.top)
        if self.format != "table":
            note("\n".join(settings_lines(diff, terminal_width(sys.stderr))))
        with self._stream() as stream:
            if self.format == "table":
                _write_lines(diff_lines(diff, terminal_width(stream)), stream)
            else:
                getattr(text, f"write_{self.format}")(diff.columns(), stream)

    @contextmanager
    def _stream(self) -> Iterator[TextIO]:
        if self.path is None:
            yield sys.stdout
            return
        with replacing(self.path) as stream, progress(f"Writing {self.path}"):
            yield cast(TextIO, stream)
        note(f"Wrote {self.path}.")


def _write_lines(lines: Iterable[str], stream: TextIO) -> None:
    stream.writelines(line + "\n" for line in lines)
