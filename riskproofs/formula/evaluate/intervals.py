"""Interval arithmetic on the extended line, with open ends, on top of Arb's rounding.

A ball over [0, 1/10] dips below 0, and cannot be unbounded; a pair of ends has neither fault.
Open ends let it show that 1 - exp(-t) > 0 for t in (0, oo). Each operation encloses its values at
those points of its arguments where it is defined.
"""

from collections.abc import Callable
from functools import cache, partial, reduce

from flint import arb, ctx

from riskproofs.formula.functions import FUNCTIONS, Edges, Function, exp, log
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, Expr

Interval = tuple[arb, arb, bool, bool]  # lo, hi, lo_open, hi_open; a record costs too much
INF, MINUS_INF, NOUGHT, UNITY = arb.pos_inf(), arb.neg_inf(), arb(0), arb(1)
WHOLE: Interval = (MINUS_INF, INF, True, True)
LESS_THAN_PI = 3
_SLOPES: dict[str, Callable[[arb], arb]] = {"sin": lambda x: x.cos(), "cos": lambda x: -x.sin()}


def below(x: arb) -> arb:
    return x.lower() if x.is_finite() else MINUS_INF


def above(x: arb) -> arb:
    return x.upper() if x.is_finite() else INF


def of_ball(x: arb) -> Interval:
    return below(x), above(x), False, False


def to_ball(x: Interval) -> arb:
    lo, hi, _, _ = x
    return lo.union(hi) if bounded(x) else arb.nan()


def of_range(r: Range) -> Interval:
    lo = MINUS_INF if r.lo is None else arb(r.lo).lower()
    return lo, INF if r.hi is None else arb(r.hi).upper(), r.lo_open, r.hi_open


def bounded(x: Interval) -> bool:
    lo, hi, _, _ = x
    return lo.is_finite() and hi.is_finite()


def meet(x: Interval, y: Interval) -> Interval | None:
    (a, b, a_open, b_open), (c, d, c_open, d_open) = x, y
    lo, lo_open = max((a, a_open), (c, c_open))
    hi, hi_closed = min((b, not b_open), (d, not d_open))
    empty = lo > hi or (lo == hi and (lo_open or not hi_closed))
    return None if empty else (lo, hi, lo_open, not hi_closed)


def negate(x: Interval) -> Interval:
    lo, hi, lo_open, hi_open = x
    return hi.neg(exact=True), lo.neg(exact=True), hi_open, lo_open


def add(x: Interval, y: Interval) -> Interval:
    a, b, a_open, b_open = x
    c, d, c_open, d_open = y
    return below(a + c), above(b + d), a_open or c_open, b_open or d_open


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


def _open(ends: Edges) -> Interval:
    """An irrational end is rounded inwards."""
    lo, hi = (
        inwards(to_ball(enclose(end))) if isinstance(end, Expr) else arb(end)
        for end, inwards in zip(ends, (above, below), strict=True)
    )
    return lo, hi, True, True


@cache
def _domain(name: str, bits: int) -> list[Interval]:
    return [_open(ends) for ends in FUNCTIONS[name].domain]


_IMAGES = {name: _open(f.image) for name, f in FUNCTIONS.items()}


def apply(function: Function, *args: Interval) -> Interval:
    """A smooth function, at the points inside its open domain."""
    image = _IMAGES[function.name]
    if function.unit is not ONE:
        lo, hi, _, _ = multiply(image, enclose(function.unit))
        image = lo, hi, True, True
    if function.directions == (0,):
        return _valley(function, *args) if function.trough else _wave(function, *args)
    least, greatest = [], []  # the corners at which the function is so
    lo_inside = hi_inside = True
    lo_open = hi_open = False
    ways = zip(args, _domain(function.name, ctx.prec), function.directions, strict=True)
    for (a, b, a_open, b_open), (start, end, _, _), direction in ways:
        if direction < 0:
            a, b, a_open, b_open = b, a, b_open, a_open
        elif not direction:  # any value of this argument may be the worst
            a = b = to_ball((a, b, a_open, b_open))
            a_open = b_open = False
        least.append(a)
        greatest.append(b)
        lo_inside, hi_inside = lo_inside and start < a < end, hi_inside and start < b < end
        lo_open, hi_open = lo_open or a_open, hi_open or b_open
    lo = below(function.ball(*least)) if lo_inside else MINUS_INF
    hi = above(function.ball(*greatest)) if hi_inside else INF
    return meet((lo, hi, lo_open, hi_open), image) or image


def _valley(function: Function, x: Interval) -> Interval:
    """A function that falls to its trough and then rises."""
    (lo, hi, lo_open, hi_open), trough = x, arb(function.trough)
    image, ((start, end, _, _),) = _IMAGES[function.name], _domain(function.name, ctx.prec)
    at_lo, at_hi = (function.ball(t) if start < t < end else arb.nan() for t in (lo, hi))
    if hi < trough:
        found = below(at_hi), above(at_lo), hi_open, lo_open
    elif lo > trough:
        found = below(at_lo), above(at_hi), lo_open, hi_open
    else:  # a ball bounds the bottom, or the whole of an interval that is narrower still
        bottom = lo.union(hi) if hi - lo < trough.rad() else trough
        found = below(function.ball(bottom)), max(above(at_lo), above(at_hi)), False, False
    return meet(found, image) or image


def _wave(function: Function, x: Interval) -> Interval:
    """Sine or cosine: the zeros of the slope are simple and π apart."""
    (lo, hi, lo_open, hi_open), (trough, crest, _, _) = x, _IMAGES[function.name]
    image = trough, crest, False, False
    if not hi - lo < LESS_THAN_PI:
        return image
    at_lo, at_hi = function.ball(lo), function.ball(hi)
    start, end = map(_SLOPES[function.name], (lo, hi))
    if start >= 0 and end >= 0:
        found = below(at_lo), above(at_hi), lo_open, hi_open
    elif start <= 0 and end <= 0:
        found = below(at_hi), above(at_lo), hi_open, lo_open
    else:  # one turning point at most: a peak unless the slope starts below 0 or ends above it
        least = min(below(at_lo), below(at_hi)) if start > 0 or end < 0 else trough
        most = max(above(at_lo), above(at_hi)) if start < 0 or end > 0 else crest
        found = least, most, False, False
    return meet(found, image) or image


def operation(term: Expr) -> Callable[..., Interval]:
    """The interval form of a smooth node, as a function of its operands' intervals."""
    if term.op == "num":
        return lambda: of_ball(arb(term.number))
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
    if function is None or not function.smooth:
        raise ArithmeticError(f"{term.op} has no interval form")
    return partial(apply, function)


def enclose(constant: Expr) -> Interval:
    return operation(constant)(*map(enclose, constant.args))
