"""Notes and progress on standard error."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rulekit.base.notices import Advance, logger, progress_display
from rulekit.base.text import printable

_QUIET_SECONDS = 1.0
_CLEAR_LINE = "\r\x1b[K"


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def say(message: str) -> None:
    """Print to standard error, over any progress line."""
    lines = "\n".join(map(printable, message.split("\n")))
    print((_CLEAR_LINE if sys.stderr.isatty() else "") + lines, file=sys.stderr)


@contextmanager
def reporting(debug: bool) -> Iterator[None]:
    """Show the library's notes and progress inside the block."""
    handler, level = _NoteHandler(), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG if debug else logging.INFO)
    token = progress_display.set(_progress)
    try:
        yield
    finally:
        progress_display.reset(token)
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def _progress(description: str, total: float | None) -> Iterator[Advance]:
    """Quick steps show nothing. A slow one gets a line that a terminal keeps up to date and a log gets once."""
    done, finished = 0.0, threading.Event()

    def advance(amount: float) -> None:
        nonlocal done
        done += amount

    def display() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        if not sys.stderr.isatty():
            return say(f"{description}…")
        while not finished.is_set():
            share = f" {min(done / total, 1):.0%}" if total else ""
            print(f"{_CLEAR_LINE}{printable(description)}…{share}", end="", file=sys.stderr, flush=True)
            finished.wait(0.2)
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=display, daemon=True)
    thread.start()
    try:
        yield advance
    finally:
        finished.set()
        thread.join()
