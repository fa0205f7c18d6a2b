"""Calls into the C library, each thread with a context of its own."""

import threading
from typing import Any

from ._native import ffi, lib
from .errors import N4mError


def text(pointer: Any) -> str:
    return str(ffi.string(pointer), "utf-8", "replace")


VERSION = text(lib.n4m_get_version_string()).partition("+")[0]


def _keep(_kind: object, error: BaseException, _traceback: object) -> None:
    this_thread.interruption = error


# Python runs its signal handlers in any function. What one raises ends the call, and is kept.
def is_interrupted(_state: Any) -> int:
    return 0


def report_progress(state: Any, fraction: float) -> int:
    ffi.from_handle(state)(fraction)
    return 0


for _callback in (is_interrupted, report_progress):
    ffi.def_extern(error=1, onerror=_keep)(_callback)


class _PerThread(threading.local):
    interruption: BaseException

    def __init__(self) -> None:
        out = ffi.new("n4m_context_t **")
        if lib.n4m_context_create(out):
            raise MemoryError
        self.context = ffi.gc(out[0], lib.n4m_context_destroy)
        if threading.current_thread() is threading.main_thread():  # which alone gets signals
            lib.n4m_stats_set_interrupt(self.context, lib.is_interrupted, ffi.NULL)


this_thread = _PerThread()


def failure(status: int) -> BaseException:
    """What this thread's last call failed with."""
    if status == lib.N4M_ERR_CANCELLED:
        interruption: BaseException = vars(this_thread).pop("interruption")
        return interruption
    message = text(lib.n4m_context_last_error(this_thread.context))
    if status == lib.N4M_ERR_OUT_OF_MEMORY:
        return MemoryError(message)
    error = lib.n4m_stats_last_error(this_thread.context)
    found = N4mError(
        message,
        status,
        error.row if error.row >= 0 else None,
        column=error.column if error.column >= 0 else None,
        kind=text(error.kind),
        argument=text(error.argument) or None,
        problem=text(error.problem),
        advice=text(error.advice),
    )
    found.metric = text(error.metric) or None
    found.member = error.member if error.member >= 0 else None
    found.level = error.level if error.level != -1 else None
    return found


def call(function: Any, *arguments: Any) -> None:
    if status := function(this_thread.context, *arguments):
        raise failure(status)


def returned(c_type: str, function: Any, *arguments: Any) -> Any:
    """Calls a function whose last argument is where it puts its result."""
    out = ffi.new(c_type + "*")
    call(function, *arguments, out)
    return out[0]


def kernel() -> str:
    """Returns the name of the instruction set in use. No result depends on it.

    >>> from n4m.stats import kernel
    >>> kernel() in ("avx512", "avx2", "sse2", "neon", "portable")
    True
    """
    return text(returned("const char *", lib.n4m_stats_get_kernel))
