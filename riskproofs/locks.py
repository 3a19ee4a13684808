"""The locks on what all threads share, and the one way to silence warnings."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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
_COUNTING = _fork_safe_lock()
INTERNING = _fork_safe_lock()  # the tables of trees and of atoms
CERTIFYING = _fork_safe_lock()  # flint's precision; see formula/precision.py
DRAWING = _fork_safe_lock()  # matplotlib's settings

_silence = ExitStack()
_silent_calls = 0


@contextmanager
def quietly() -> Iterator[None]:
    """Ignore a library's warnings.

    Threads that each saved and restored the filters would leave them changed. So the first call in
    saves them, and the last one out restores them.
    """
    global _silent_calls
    with _COUNTING:
        if not _silent_calls:
            _silence.enter_context(warnings.catch_warnings(action="ignore"))
        _silent_calls += 1
    try:
        yield
    finally:
        with _COUNTING:
            _silent_calls -= 1
            if not _silent_calls:
                _silence.close()
