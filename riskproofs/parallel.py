"""An ordered map over processes."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from threading import Thread, active_count, current_thread, main_thread
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    """Whether workers may be copies of this process, which start at once and import nothing.

    A copy inherits any lock that another thread holds, so there must be no other thread.
    """
    from multiprocessing import get_all_start_methods, get_start_method

    method = get_start_method(allow_none=True) or get_all_start_methods()[0]
    return method == "fork" and active_count() == 1


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Generator[Result, None, None]:
    """`map` on `jobs` processes (default: all cores); in this one for a single job or item.

    The function, items and results must pickle. An error or Ctrl-C stops the workers at once.
    """
    work = list(items)
    jobs = min(jobs or cores(), len(work))
    if jobs <= 1:
        yield from map(function, work)
        return

    from concurrent.futures import BrokenExecutor
    from multiprocessing import Pipe

    # Only this process holds the other end, so it closes even if this process is killed.
    lifeline, held = Pipe(duplex=False)
    with lifeline, held, _pool(jobs, lifeline, held) as pool:
        try:
            with _ctrl_c_deferred():
                futures = [pool.submit(function, item) for item in work]
            for future in futures:
                yield future.result()
        except BrokenExecutor:
            raise ChildProcessError("a worker was killed, perhaps for lack of memory") from None
        except BaseException:
            for worker in list(pool._processes.values()):
                worker.terminate()
            raise


def _pool(jobs: int, lifeline: Connection, held: Connection) -> Any:
    if can_fork():
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        ends = lifeline, held
        return ProcessPoolExecutor(jobs, get_context("fork"), _start_worker, ends)
    # Unlike Python's own new interpreters, loky's do not run the caller's script again.
    import loky

    return loky.ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(lifeline, None))


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Python swallows an interrupt that arrives while it forks, so hold it until afterwards."""
    if current_thread() is not main_thread():  # no other thread is ever interrupted
        yield
        return
    caught: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if caught:
        signal.raise_signal(signal.SIGINT)


def _start_worker(lifeline: Connection, inherited: Connection | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    if inherited:
        inherited.close()
    Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()


def _end_with_parent(lifeline: Connection) -> None:
    """A command that is killed cannot stop its workers, so they watch for that themselves."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)
