"""How kernels are compiled."""

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar, cast

from rulekit.base.notices import logger

Function = TypeVar("Function", bound=Callable[..., Any])

_skip_blas = False


def kernel(function: Function) -> Function:
    """Compile with numba on first call, releasing the GIL, and keep the machine code on disk.

    This imports numba, so keep kernels in a module that is imported only when they are needed. The cache notices
    changes to a kernel's own file only: keep the kernels that it calls in the same file.
    """
    return _compiled(function)


def inlined(function: Function) -> Function:
    """For a small helper in a kernel's inner loop, where a call and its reference counting would cost more than it."""
    return _compiled(function, forceinline=True)


def _compiled(function: Function, **options: Any) -> Function:
    import numba

    _set_up()
    compiler = partial(numba.njit, function, nogil=True, error_model="numpy", **options)
    try:
        return cast(Function, compiler(cache=True))
    except RuntimeError:  # neither the package's folder nor the user's cache folder is writable
        return cast(Function, compiler())


def start_without_blas() -> None:
    """For a process of our own: spare numba its look for BLAS, which imports much of SciPy.

    That is a sixth of a small run. Without BLAS, `np.correlate` in a plugin's kernel uses a plain loop.
    """
    global _skip_blas
    _skip_blas = True


def _import_without_blas() -> None:
    probe = "scipy.linalg.cython_blas"
    if probe not in sys.modules:
        sys.modules[probe] = None  # type: ignore[assignment]
        try:
            import numba.np.arraymath  # noqa: F401
        finally:
            del sys.modules[probe]


@cache
def _set_up() -> None:
    from numba.core import event

    if _skip_blas:
        _import_without_blas()

    class Announcer(event.Listener):
        said = False

        def on_start(self, _: object) -> None:
            if not self.said:
                self.said = True
                logger.info("Compiling for this machine. Each step is compiled once, on its first use.")

        def on_end(self, _: object) -> None:
            """Nothing more to say."""

    event.register("numba:compile", Announcer())
