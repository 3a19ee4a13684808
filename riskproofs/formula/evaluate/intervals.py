"""Interval arithmetic on the extended line, with open ends, on top of Arb's rounding.

A ball over [0, 1/10] dips below 0, and cannot be unbounded; a pair of ends has neither fault.
Open ends let it show that 1 - exp(-t) > 0 for t in (0, oo). Each operation encloses its values at
those points of its arguments where it is defined.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from math import inf

from flint import arb, fmpq

from riskproofs.formula.functions import FUNCTIONS, Ends, Function, exp, log
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, Expr

Interval = tuple[arb, arb, bool, bool]  # exact ends, and whether each is left out
INF, MINUS_INF, NOUGHT, UNITY = arb.pos_inf(), arb.neg_inf(), arb(0), arb(1)
WHOLE: Interval = (MINUS_INF, INF, True, True)


def below(x: arb) -> arb:
    return x.lower() if x.is_finite() else MINUS_INF


def above(x: arb) -> arb:
    return x.upper() if x.is_finite() else INF


def of_ball(x: arb) -> Interval:
    return below(x), above(x), False, False


def to_ball(x: Interval) -> arb:
    return x[0].union(x[1]) if bounded(x) else arb.nan()


def of_range(r: Range) -> Interval:
    lo = MINUS_INF if r.lo is None else arb(r.lo).lower()
    return lo, INF if r.hi is None else arb(r.hi).upper(), r.lo_open, r.hi_open


def bounded(x: Interval) -> bool:
    return x[0].is_finite() and x[1].is_finite()


def meet(x: Interval, y: Interval) -> Interval | None:
    lo, lo_open = max((x[0], x[2]), (y[0], y[2]))
    hi, hi_closed = min((x[1], not x[3]), (y[1], not y[3]))
    empty = lo > hi or (lo == hi and (lo_open or not hi_closed))
    return None if empty else (lo, hi, lo_open, not hi_closed)


def negate(x: Interval) -> Interval:
    return x[1].neg(exact=True), x[0].neg(exact=True), x[3], x[2]


def add(x: Interval, y: Interval) -> Interval:
    return below(x[0] + y[0]), above(x[1] + y[1]), x[2] or y[2], x[3] or y[3]


def multiply(x: Interval, y: Interval) -> Interval:
    a, b, a_open, b_open = x
    c, d, c_open, d_open = y
    if a >= NOUGHT and c >= NOUGHT:
        if b.is_zero() or d.is_zero():
            return NOUGHT, NOUGHT, False, False
        holds_zero = (not a_open and a.is_zero()) or (not c_open and c.is_zero())
        return below(a * c), above(b * d), (a_open or c_open) and not holds_zero, b_open or d_open
    if a < NOUGHT and b <= NOUGHT:
        return negate(multiply(negate(x), y))
    if c < NOUGHT and d <= NOUGHT:
        return negate(multiply(x, negate(y)))
    # One factor has zero inside it, so the product has too, and no other corner matters.
    falling = [below(u * v) for u, v in ((a, d), (c, b)) if u < NOUGHT < v]
    rising = [above(u * v) for u, v in ((a, c), (b, d)) if (u < 0 and v < 0) or (u > 0 and v > 0)]
    return min(falling, default=NOUGHT), max(rising, default=NOUGHT), False, False


def integer_power(x: Interval, n: int) -> Interval:
    a, b, a_open, b_open = x
    if n == 0:
        return UNITY, UNITY, False, False
    if a >= NOUGHT:
        if n > 0:
            return max(NOUGHT, below(a**n)), above(b**n), a_open, b_open
        lo = max(NOUGHT, below(b**n)) if b.is_finite() else NOUGHT
        return lo, above(a**n), b_open or not b.is_finite(), a_open
    if b <= NOUGHT:
        mirrored = integer_power(negate(x), n)
        return negate(mirrored) if n % 2 else mirrored
    if n < 0:
        return WHOLE if n % 2 else (NOUGHT, INF, True, True)
    if n % 2:
        return below(a**n), above(b**n), a_open, b_open
    return NOUGHT, max(above(a**n), above(b**n)), False, False


def real_power(base: Interval, exponent: Interval) -> Interval:
    """At the points where the base is positive."""
    return apply(exp, multiply(exponent, apply(log, base)))


def _open(ends: Ends) -> Interval:
    lo, hi = ends
    return MINUS_INF if lo == -inf else arb(lo), INF if hi == inf else arb(hi), True, True


_DOMAINS = {name: [_open(ends) for ends in f.domain] for name, f in FUNCTIONS.items()}
_IMAGES = {name: _open(f.image) for name, f in FUNCTIONS.items()}


def _image(function: Function) -> Interval:
    image = _IMAGES[function.name]
    if function.unit is not ONE:
        lo, hi, _, _ = multiply(image, enclose(function.unit))
        return lo, hi, True, True
    return image


def apply(function: Function, *args: Interval) -> Interval:
    """A function with no definition, at the points inside its open domain."""
    image = _image(function)
    if function.directions == (0,):
        closed = (image[0], image[1], False, False)
        return _wave(function, args[0], closed)
    corners: list[list[arb]] = [[], []]  # where the function is least and greatest
    inside, left_out = [True, True], [False, False]
    for x, domain, direction in zip(
        args, _DOMAINS[function.name], function.directions, strict=True
    ):
        for end in (0, 1):
            corner = end if direction > 0 else 1 - end
            corners[corner].append(x[end])  # type: ignore[arg-type]
            inside[corner] &= bool(domain[0] < x[end] < domain[1])
            left_out[corner] |= bool(x[2 + end])
    lo = below(function.ball(*corners[0])) if inside[0] else MINUS_INF
    hi = above(function.ball(*corners[1])) if inside[1] else INF
    return meet((lo, hi, left_out[0], left_out[1]), image) or image


def _wave(function: Function, x: Interval, image: Interval) -> Interval:
    """Sine or cosine: the zeros of the slope are simple and π apart."""
    lo, hi, lo_open, hi_open = x
    if not hi - lo < 3:
        return image
    slope = _SLOPES[function.name]
    at_lo, at_hi = function.ball(lo), function.ball(hi)
    start, end = slope(lo), slope(hi)
    if start >= 0 and end >= 0:
        found = below(at_lo), above(at_hi), lo_open, hi_open
    elif start <= 0 and end <= 0:
        found = below(at_hi), above(at_lo), hi_open, lo_open
    else:  # one turning point at most: a peak unless the slope starts below 0 or ends above it
        least = min(below(at_lo), below(at_hi)) if start > 0 or end < 0 else image[0]
        most = max(above(at_lo), above(at_hi)) if start < 0 or end > 0 else image[1]
        found = least, most, False, False
    return meet(found, image) or image


_SLOPES: dict[str, Callable[[arb], arb]] = {"sin": lambda x: x.cos(), "cos": lambda x: -x.sin()}


def operation(term: Expr) -> Callable[..., Interval]:
    """The interval form of a smooth node, as a function of its operands' intervals."""
    if term.op == "num":
        number: fmpq = term.number
        return lambda: of_ball(arb(number))
    if term.op == "pi":
        return lambda: of_ball(arb.pi())
    if term.op in ("add", "mul"):
        binary = add if term.op == "add" else multiply
        return binary if len(term.args) == 2 else lambda *args: reduce(binary, args)
    if term.op == "pow":
        if term.args[1].is_integer:
            n = int(term.args[1].number.p)
            return lambda base, _: integer_power(base, n)
        return real_power
    function = FUNCTIONS.get(term.op)
    if function is None or function.definition:
        raise ArithmeticError(f"{term.op} has no interval form")
    return partial(apply, function)


def enclose(constant: Expr) -> Interval:
    return operation(constant)(*map(enclose, constant.args))
