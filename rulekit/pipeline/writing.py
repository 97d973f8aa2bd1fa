"""Writing a ranking through an output plugin."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from rulekit.base.errors import InputError, UsageError, unknown
from rulekit.base.notices import note, progress
from rulekit.base.spec import OutputOptions
from rulekit.contract.bound import Bound
from rulekit.contract.descriptors import Output
from rulekit.host.registry import Host
from rulekit.results.ranking import Ranking

ROWS_ON_SCREEN = 20
_SQLITE_MARK = b"SQLite format 3\0"


@dataclass(frozen=True)
class Destination:
    """Where and how to write. It is checked before the work, so that none is wasted."""

    output: Bound[Output]
    path: Path | None
    rows: int | None
    """None for all."""

    @classmethod
    def of(cls, options: OutputOptions, host: Host, inputs: Iterable[Any] = ()) -> "Destination":
        """`inputs` are the files that must not be overwritten."""
        path = options.output
        output = host.bind(Output, options.format or ("table" if path is None else _format_of(path, host)))
        if path is None and output.descriptor.binary and sys.stdout.isatty():
            raise UsageError(f"The {output.label} format is not text: add --output FILE.")
        if path is not None:
            check_writable(path, inputs)
        everything = options.all or (path is not None and options.top is None)
        return cls(output, path, None if everything else ROWS_ON_SCREEN if options.top is None else options.top)

    def write(self, ranking: Ranking) -> None:
        ranking = ranking if self.rows is None else ranking.head(self.rows)
        binary = self.output.descriptor.binary
        if self.path is None:
            self.output(ranking, sys.stdout.buffer if binary else sys.stdout)
            sys.stdout.flush()
            return
        with replacing(self.path, binary) as stream, progress(f"Writing {self.path}"):
            self.output(ranking, stream)
        note(f"Wrote {self.path}.")


def check_writable(path: Path, inputs: Iterable[Any] = ()) -> None:
    if path.is_dir():
        raise InputError(path, "this is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise InputError(path, f"cannot be written: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(path, "cannot be written: permission denied.")
    if path.is_file() and any(isinstance(file, Path) and file.exists() and file.samefile(path) for file in inputs):
        raise UsageError(f"--output {path} would overwrite one of the inputs. Name another file.")
    if path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as stream:
            if stream.read(len(_SQLITE_MARK)) == _SQLITE_MARK:
                raise UsageError(f"--output {path} would overwrite a database. Name another file.")


@contextmanager
def replacing(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    """A stream whose content replaces the file only once it is complete."""
    target = path.resolve()
    is_device = path.exists() and not path.is_file()
    draft = path if is_device else target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with draft.open("wb") if binary else draft.open("w", encoding="utf-8", newline="") as stream:
            if target.is_file() and not is_device:
                draft.chmod(target.stat().st_mode)
            yield stream
        if not is_device:
            draft.replace(target)
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)


def _format_of(path: Path, host: Host) -> str:
    by_suffix = {suffix: output.name for output in host.all(Output) for suffix in output.suffixes}
    if path.suffix.lower() not in by_suffix:
        raise UsageError(f"{unknown('file ending', path.suffix, by_suffix)} Or add --format.")
    return by_suffix[path.suffix.lower()]
