"""The locks on what all threads share, and the one way to silence warnings."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import RLock


def _fork_safe_lock() -> RLock:
    """A re-entrant lock. A fork waits for it, so that no child inherits half-finished work."""
    lock = RLock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock


# Whoever holds one of these may take only those above it. So does a fork, from the bottom up.
INTERNING = _fork_safe_lock()  # the tables of trees and of atoms
CERTIFYING = _fork_safe_lock()  # flint's precision; see formula/precision.py
DRAWING = _fork_safe_lock()  # matplotlib's settings

_is_quiet = ContextVar("is_quiet", default=False)


class _AllWhileQuiet(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return _is_quiet.get()


class _SilencedWarning(Warning, metaclass=_AllWhileQuiet):
    """Stands for every warning in a thread that is inside `quietly`, and for none elsewhere."""


@contextmanager
def quietly() -> Iterator[None]:
    """Ignore a library's warnings, in this thread alone.

    All threads share the filters, so saving and restoring them could silence the caller for good.
    """
    warnings.simplefilter("ignore", _SilencedWarning)  # moves the one such filter to the front
    token = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(token)
