"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from rulekit.base.notices import logger

Function = TypeVar("Function", bound=Callable[..., Any])

_listening = False


def kernel(function: Function) -> Function:
    """Compile with numba on first call, releasing the GIL, and keep the machine code on disk.

    This imports numba, so keep kernels in a module that is imported only when they are needed. The cache notices
    changes to a kernel's own file only: keep the kernels that it calls in the same file.
    """
    import numba

    _announce_first_compilation()
    try:
        return cast(Function, numba.njit(function, cache=True, nogil=True, error_model="numpy"))
    except RuntimeError:  # neither the package's folder nor the user's cache folder is writable
        return cast(Function, numba.njit(function, nogil=True, error_model="numpy"))


def _announce_first_compilation() -> None:
    global _listening
    if _listening:
        return
    _listening = True
    from numba.core import event

    class Announcer(event.Listener):
        said = False

        def on_start(self, _: object) -> None:
            if not self.said:
                self.said = True
                logger.info("Compiling for this machine. This takes some seconds, and only the first time.")

        def on_end(self, _: object) -> None:
            """Nothing more to say."""

    event.register("numba:compile", Announcer())
