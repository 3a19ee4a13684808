"""The working precision of ball arithmetic, which is set here and nowhere else.

flint has one precision for all threads. So whoever sets it holds one re-entrant lock until it is
put back, and threads take turns. The same lock guards all else that certified work shares: the
recursion limit, a functional's search, and the caches of balls.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

from flint import ctx

from riskproofs.locks import CERTIFYING

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

DEFAULT_BITS = 53


class working_precision:  # noqa: N801  (a class, since a generator would cost four times as much)
    """A block in which balls have this many bits, and no other thread computes with them."""

    __slots__ = ("_before", "_bits")

    def __init__(self, bits: int = DEFAULT_BITS) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        CERTIFYING.acquire()
        try:
            self._before = ctx.prec
            if self._before != self._bits:  # setting it is most of the cost
                ctx.prec = self._bits
        except BaseException:
            CERTIFYING.release()
            raise

    def __exit__(self, *_: object) -> None:
        if ctx.prec != self._before:
            ctx.prec = self._before
        CERTIFYING.release()


@contextmanager
def series_length(terms: int) -> Iterator[None]:
    """A block in which flint keeps this many terms of a power series."""
    with CERTIFYING:
        before, ctx.cap = ctx.cap, terms
        try:
            yield
        finally:
            ctx.cap = before


def exclusive(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a way into certified work: no other thread, nor the caller's precision, affects it."""

    @wraps(function)
    def in_turn(*args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with working_precision():
            return function(*args, **keywords)

    return in_turn


class exclusive_property(Generic[Result]):  # noqa: N801
    """A cached property that is computed as an `exclusive` function.

    Python 3.11's `cached_property` has a lock of its own, which would deadlock with this one.
    """

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Result:
        if instance is None:
            return self  # type: ignore[return-value]
        with working_precision():
            known = vars(instance)
            if self._name not in known:
                known[self._name] = self._compute(instance)
            return known[self._name]  # type: ignore[no-any-return]
