"""Settings for a process of our own. As a library, rulekit leaves these to its caller."""

import gc
import io
import sys

from rulekit.base import jit

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_BYTES = 4 << 20


def tune() -> None:
    # The collector's passes over freshly imported modules are a large part of a short run.
    gc.set_threshold(1_000_000, 50, 100)
    jit.start_without_blas()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as in the files that rulekit writes
    if sys.platform == "linux":
        import ctypes

        # Left alone, glibc keeps freed arrays of up to 32 MiB in a pool for each thread: a tenth of a large run.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
            mallopt(_M_TRIM_THRESHOLD, 4 * _LARGE_BYTES)
