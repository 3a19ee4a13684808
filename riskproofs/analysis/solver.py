"""mpmath's part in finding a crossing: its Newton solver, run at rising precision.

Nothing here is trusted: `crossing.py` proves an enclosure of the answer, or does without it.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial, reduce
from itertools import islice
from typing import Any

from flint import arb
from mpmath import MPContext, libmp
from mpmath.calculus.optimization import Newton

from riskproofs.analysis.lowering import ball_operation
from riskproofs.analysis.numbers import Raw, from_raw, raw_midpoint
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import BINDERS, Expr

START_BITS = 62  # of a good first guess
SLOPE_BITS = 76  # of the slope there
SPARE_BITS = 12  # for rounding, in each step
SLACK_BITS = 12  # by which a step may fall short of its aim
MAX_STEPS = 32
MAX_ARGUMENT_BITS = 64  # mpmath would never finish reducing a far larger argument
# A context of our own leaves the caller's mpmath.mp alone. It is used only in a thread's turn.
_CONTEXT = MPContext()
_mpf = _CONTEXT.make_mpf


class Solver:
    """Solves ρ(p) = level in (0, 1), for a lowered formula and its derivative.

    Each way gives an exact point that seems right to `bits` bits, or None.
    """

    def __init__(self, formula: Expr, slope: Expr) -> None:
        self._formula = formula
        self.slope = Code(ball_operation, slope)
        self.value_and_slope = Code(ball_operation, formula, slope)
        self._own: dict[int, Code] = {}  # by precision

    def on_own_values(
        self, level: arb, start: arb, slope: arb, slope_bits: int, bits: int
    ) -> arb | None:
        """mpmath computes ρ. The slope at the start steers, and each step gains as many bits."""
        precision = bits + SPARE_BITS
        if precision not in self._own:
            self._own[precision] = Code(partial(_operation, precision), self._formula)
        rho, target, rise = self._own[precision], raw_midpoint(level), _mpf(raw_midpoint(slope))

        def height(x: Any) -> Any:
            return _mpf(libmp.mpf_sub(rho({"p": x._mpf_})[0], target, precision))

        _CONTEXT.prec = precision
        steps = Newton(_CONTEXT, height, [_mpf(raw_midpoint(start))], df=lambda _: rise)
        gain = None
        for x, right in _progress(steps, start):
            gain = gain or min(right, slope_bits - SPARE_BITS)
            if right + gain >= bits - SLACK_BITS:
                return from_raw(x._mpf_)
        return None

    def on_values_from_balls(self, level: arb, start: arb, bits: int) -> arb | None:
        """Arb computes ρ and its slope. Each step doubles the bits, and so does the precision."""
        aims, slopes = list(_aims(bits)), []

        def height(x: Any) -> Any:
            _CONTEXT.prec = precision = aims[-1] + SPARE_BITS
            with working_precision(precision):
                value, slope = self.value_and_slope({"p": from_raw(x._mpf_)})
                slopes.append(_mpf(raw_midpoint(slope)))
                return _mpf(raw_midpoint(value - level))

        steps = Newton(_CONTEXT, height, [_mpf(raw_midpoint(start))], df=lambda _: slopes.pop())
        for x, right in _progress(steps, start):
            if 2 * right >= aims[-1] - SLACK_BITS:
                aims.pop()
                if not aims:
                    return from_raw(x._mpf_)
        return None


def _progress(steps: Newton, start: arb) -> Iterator[tuple[Any, float]]:
    """Each step's point, and the bits that were right before it, counted from the nearer end."""
    near = float(start)
    room = math.log2(min(near, 1 - near))
    try:
        for x, change in islice(steps, MAX_STEPS):
            _, _, exponent, length = change._mpf_
            yield x, room - exponent - length if length else math.inf
    except (ArithmeticError, ValueError):  # a point is outside the formula's domain
        return


@lru_cache(maxsize=64)
def _aims(bits: int) -> tuple[int, ...]:
    """The bits that each doubling should get right, from the last back to the first."""
    return (bits, *_aims(bits // 2 + 2)) if bits > START_BITS else ()


def _operation(bits: int, term: Expr) -> Callable[..., Raw]:
    """mpmath's form of a node, on its raw numbers, which are twice as fast as `mpf`."""
    if term.op == "num":
        return partial(libmp.from_rational, int(term.number.p), int(term.number.q), bits)
    if term.op in ("add", "sub", "mul", "div"):
        combine = getattr(libmp, f"mpf_{term.op}")

        def binary(x: Raw, y: Raw) -> Raw:
            return combine(x, y, bits)

        return binary if len(term.args) == 2 else lambda *args: reduce(binary, args)
    if term.op in ("pow", "radical"):
        return _power(bits, term)
    if term.op == "Phi":
        scale = libmp.mpf_neg(libmp.mpf_sqrt(libmp.fhalf, bits))
        return lambda x: libmp.mpf_shift(
            libmp.mpf_erfc(libmp.mpf_mul(_moderate(x), scale, bits), bits), -1
        )
    if function := getattr(libmp, f"mpf_{term.op}", None):
        return lambda *args: function(*map(_moderate, args), bits)
    return partial(_borrowed, bits, term, ball_operation(term))


def _power(bits: int, term: Expr) -> Callable[[Raw, Raw], Raw]:
    if not term.args[1].is_integer:
        return lambda x, y: libmp.mpf_pow(x, _moderate(y), bits)
    n = int(term.args[1].number.p)
    if term.op == "pow":
        return lambda x, _: libmp.mpf_pow_int(x, n, bits)
    if n == 2:
        return lambda x, _: libmp.mpf_sqrt(x, bits)
    return lambda x, _: libmp.mpf_nthroot(x, n, bits)


def _moderate(x: Raw) -> Raw:
    _, _, exponent, length = x
    if exponent + length > MAX_ARGUMENT_BITS:
        raise OverflowError
    return x


def _borrowed(bits: int, term: Expr, in_balls: Callable[..., arb], *args: Any) -> Raw:
    """Arb's value of a quantile, a beta function or an integral, for which mpmath is far slower."""
    with working_precision(bits):
        if term.op not in BINDERS:
            return raw_midpoint(in_balls(*map(from_raw, args)))
        variables, *ends = args
        balls = {name: from_raw(x) for name, x in variables.items()}
        return raw_midpoint(in_balls(balls, *map(from_raw, ends)))
