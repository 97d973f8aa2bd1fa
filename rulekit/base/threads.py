"""Work shared among threads.

Kernels release the GIL and are called on small pieces from plain threads. Unlike `prange` this is safe after a fork
and inside Dask workers, and it leaves the main thread free to notice Ctrl-C.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def thread_count() -> int:
    """`$RULEKIT_THREADS`, else the cores that this process may use."""
    chosen = os.environ.get("RULEKIT_THREADS", "")
    if chosen.isdecimal():
        return max(int(chosen), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """`(start, stop)` pieces of `range(total)`, each of at most `size`."""
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def in_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task], cancel: Callable[[], None] | None = None
) -> Iterator[Result]:
    """`map` on all cores, only a few tasks ahead of the consumer.

    `cancel` is called when the loop ends early, to tell long tasks that are still running to stop.
    """
    tasks = list(tasks)
    if len(tasks) == 1 and cancel is None:
        yield function(tasks[0])
        return
    threads = thread_count()
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for task in tasks:
            pending.append(pool.submit(copy_context().run, function, task))
            if len(pending) > 4 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BaseException:
        if cancel:
            cancel()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def for_spans(function: Callable[[int, int], object], total: int, size: int = 1 << 16) -> None:
    """Call `function(start, stop)` on all cores for pieces of `range(total)`."""
    deque(in_threads(lambda span: function(*span), spans(total, size)), maxlen=0)
