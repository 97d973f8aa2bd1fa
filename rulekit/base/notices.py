"""What rulekit tells the user while it works: notes through the `rulekit` logger, and progress."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
ProgressDisplay = Callable[[str, float | None], AbstractContextManager[Advance]]

logger = logging.getLogger("rulekit")
progress_display: ContextVar[ProgressDisplay | None] = ContextVar("progress_display", default=None)
_collectors: ContextVar[tuple[list[str], ...]] = ContextVar("note_collectors", default=())


def note(message: str) -> None:
    """Say what was recognised or chosen. The command line prints it, and the run records it."""
    _say(logging.INFO, message)


def warn(message: str) -> None:
    """A note that Python callers see too, because the result may not be what they expect."""
    _say(logging.WARNING, message)


def repeat_quietly(messages: Iterable[str]) -> None:
    """Record the notes of work that is being reused, without saying them again."""
    for notes in _collectors.get():
        notes.extend(messages)


def _say(level: int, message: str) -> None:
    repeat_quietly([message])
    logger.log(level, message)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """The notes and warnings given inside the block."""
    notes: list[str] = []
    token = _collectors.set((*_collectors.get(), notes))
    try:
        yield notes
    finally:
        _collectors.reset(token)


def progress(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Mark long work: `with progress("Saving", rows) as advance: advance(1000)`."""
    display = progress_display.get()
    return display(description, total) if display else nullcontext(lambda _: None)


def plural(count: float, noun: str) -> str:
    """`1 rule`, `32,783 rules`."""
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"
