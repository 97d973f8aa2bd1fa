"""`--jobs`: batches shared among processes, each of which saves its own runs."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection

from rulekit.base.errors import RulekitError
from rulekit.base.notices import logger, progress
from rulekit.base.threads import thread_count
from rulekit.pipeline.runner import Runner
from rulekit.store import open_store
from rulekit.study.batches import Batch, Outcome, run_here


def run_in_processes(url: str, batches: Sequence[Batch], jobs: int) -> Iterator[Outcome]:
    jobs = min(jobs, len(batches))
    # A forked child would inherit the parent's database connections and locks.
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    threads = max(thread_count() // jobs, 1)
    with lifeline, held, ProcessPoolExecutor(jobs, context, _start, (lifeline, threads)) as pool:
        try:
            with _interrupts_held():
                futures = [pool.submit(_run, url, batch) for batch in batches]
            with progress(f"Running in {jobs} processes", len(futures)) as advance:
                for done in as_completed(futures):
                    yield from done.result()
                    advance(1)
        except BrokenProcessPool as error:
            raise RulekitError(
                "A worker process died, perhaps for lack of memory. The finished runs are stored: "
                "run the study again, with fewer --jobs."
            ) from error
        except BaseException:
            held.close()
            raise


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Processes started in the block never see Ctrl-C, not even while they import: the parent ends them."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(lifeline: Connection, threads: int) -> None:
    """The worker ends at once when the parent closes the lifeline or dies. A save is whole or not at all."""

    def watch() -> None:
        lifeline.poll(None)
        os._exit(1)

    os.environ["RULEKIT_THREADS"] = str(threads)
    logger.addHandler(logging.NullHandler())  # the parent prints each run's notes
    threading.Thread(target=watch, daemon=True).start()


def _run(url: str, batch: Batch) -> list[Outcome]:
    with open_store(url, create=True) as store:
        return list(run_here(Runner(store), [batch]))
