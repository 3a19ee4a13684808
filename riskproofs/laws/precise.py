"""U(F) on a finite law in rationals and balls: the arbiter wherever floats fail.

A number stays an exact rational for as long as it can. So a constant has no variance, a
probability lands on the right side of a jump, and equal values are seen to be equal.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache, reduce
from itertools import accumulate, compress
from typing import Any

import numpy as np
from flint import arb, fmpq

from riskproofs.formula.evaluate import balls
from riskproofs.formula.evaluate.floats import ENOUGH_BITS, PRECISIONS
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import BINDERS, ZERO, Expr, add, subterms
from riskproofs.laws.form import Form, form_of
from riskproofs.laws.integration.quadrature import Estimate
from riskproofs.laws.meaning import DistortionTerm, Terms, definition_of
from riskproofs.laws.moments import LOG_MEAN_EXP, TILTED_MEAN, moment

Number = Any  # an fmpq or an arb
MAX_EXACT_BITS = 2000  # a longer power is a ball
SNAP = 1e-12  # a sum of rounded probabilities this close to a jump of h is on it

_code = lru_cache(maxsize=2048)(Code)
_as_balls = np.frompyfunc(arb, 1, 1)
_EXACT: dict[str, Callable[..., Any]] = {
    "add": lambda *terms: reduce(operator.add, terms),
    "mul": lambda *factors: reduce(operator.mul, factors),
    "Min": min,
    "Max": max,
    "Abs": abs,
    "floor": lambda x: fmpq(x.floor()),
    "ceiling": lambda x: fmpq(x.ceil()),
    "lt": operator.lt,
    "le": operator.le,
    "eq": operator.eq,
    "ne": operator.ne,
}


def _operation(term: Expr) -> Callable[..., Any]:
    """A node's function, on rationals where it has a rational value and on balls otherwise."""
    if term.op == "num":
        return lambda: term.number
    rounded, exact = balls.operation(term), _EXACT.get(term.op)

    def on_balls(*args: Any) -> Any:
        return rounded(*[arb(arg) if type(arg) is fmpq else arg for arg in args])

    def on_either(*args: Any) -> Any:
        return exact(*args) if exact and arb not in map(type, args) else on_balls(*args)

    def power(base: Number, n: Number) -> Number:
        rational = type(base) is type(n) is fmpq and n.q == 1 and (base or n > 0)
        if rational and abs(n) * base.height_bits() <= MAX_EXACT_BITS:
            return base ** int(n.p)
        return on_balls(base, n)

    def piecewise(*args: Any) -> Number:
        for value, condition in zip(args[::2], args[1::2], strict=True):
            if condition is not False:
                return value if condition else on_balls(*args)
        return balls.NAN

    if term.op in BINDERS:
        return lambda values, *ends: on_balls({x: arb(y) for x, y in values.items()}, *ends)
    return {"pow": power, "Piecewise": piecewise}.get(term.op, on_either)


def at(tree: Expr, variables: Mapping[str, Number]) -> Number:
    """A tree's value, at the working precision."""
    return _code(_operation, tree)(variables)[0]


def as_written(x: float) -> Number:
    """A reward or a weight as its writer meant it: the float 0.1 is 1/10."""
    return fmpq(*Decimal(repr(float(x))).as_integer_ratio()) if math.isfinite(x) else arb(x)


def as_stored(x: float) -> Number:
    """A computed float, to its last bit."""
    return fmpq(*float(x).as_integer_ratio()) if math.isfinite(x) else arb(x)


def settled(compute: Callable[[], Number]) -> Estimate:
    """The nearest float, from as many bits as that takes. NaN if there is no value."""
    for bits in PRECISIONS:
        with working_precision(bits):
            ball = arb(compute())
            value = float(ball) + 0.0 if ball.is_finite() else math.nan
            slip = abs(ball - value).upper()
            if ball.rel_accuracy_bits() > ENOUGH_BITS or float(ball.rad()) == 0:
                break
    return Estimate(value, 0.0 if slip.is_zero() else max(float(slip), math.ulp(value) / 2))


def largest(candidates: Iterable[int], compute: Callable[[int], Number]) -> list[int]:
    """The candidates with the largest value, or none if one has no finite value."""
    left = list(candidates)
    for bits in PRECISIONS:
        with working_precision(bits):
            values = [compute(i) for i in left]
            if all(type(value) is fmpq for value in values):
                best = max(values)
                return [i for i, value in zip(left, values, strict=True) if value == best]
            values = [arb(value) for value in values]
            if finite := all(value.is_finite() for value in values):
                floor = max(value.lower() for value in values)
                left = [i for i, value in zip(left, values, strict=True) if not value < floor]
                if len(left) == 1:
                    break
    return left if finite else []  # they are equal to 2,400 digits


def _array_operation(term: Expr) -> Callable[..., Any]:
    """`_operation`, where X is an array of numbers."""
    if "X" not in term.free or term.op == "sym":
        return _operation(term)
    if term.op in ("add", "mul"):
        return lambda *args: reduce(np.add if term.op == "add" else np.multiply, args)
    return np.frompyfunc(_operation(term), len(term.args), 1)


def _at_each(tree: Expr, variables: Mapping[str, Number], points: np.ndarray) -> np.ndarray:
    if "X" in tree.free and not any(term.op in BINDERS for term in subterms(tree)):
        return _code(_array_operation, tree)({**variables, "X": points})[0]
    return _objects([at(tree, {**variables, "X": x}) for x in points])


def _objects(numbers: Sequence[Number]) -> np.ndarray:
    return np.fromiter(numbers, dtype=object, count=len(numbers))


def moments_of(form: Form, points: Sequence[Number], masses: Sequence[Number]) -> dict[str, Number]:
    known: dict[str, Number] = {}
    integrands: dict[Expr, np.ndarray] = {}
    xs, weights = _objects(points), _objects(masses)
    for each in form.moments:
        for tree in {each.body, each.exponent} - integrands.keys():
            integrands[tree] = _at_each(tree, known, xs)
        g, a = integrands[each.body], integrands[each.exponent]
        if each.kind in (LOG_MEAN_EXP, TILTED_MEAN):
            g, a = _as_balls(g), _as_balls(a)
        anchor = known.get(form.moments[each.anchor].name)
        [known[each.name]] = moment(each.kind, g, a, anchor, weights)
    return known


class Precise:
    """U at the working precision. It can be pickled."""

    def __init__(self, terms: Terms) -> None:
        distortions = [term for term in terms if isinstance(term, DistortionTerm)]
        self.form = form_of(definition_of(terms))
        self.h = add(*[term.coefficient * term.h.tree for term in distortions])
        places = [ZERO, ZERO + 1, *[place for term in distortions for place in term.jumps]]
        # A formula may have only a limit at these places, so their values are kept apart.
        self.marks = {
            place: add(*[term.at(place) * term.coefficient for term in distortions])
            for place in places
        }

    def _h(self, tail: fmpq) -> Number:
        for place, value in self.marks.items():
            if place.is_integer:
                if tail == place.number:
                    return at(value, {})
            elif abs(tail / at(place, {}) - 1) < as_stored(SNAP):
                return at(value, {})
        return at(self.h, {"p": tail})

    def __call__(self, points: Sequence[Number], masses: Sequence[Number]) -> Number:
        """On decreasing points, with masses in these proportions."""
        value = fmpq(0)
        if self.h is not ZERO:
            tails = list(accumulate(masses))
            for point, below, tail in zip(points, [*points[1:], 0], tails, strict=True):
                if point != below:
                    value += (point - below) * self._h(tail / tails[-1])
        if self.form.outer is not ZERO:
            held = [*compress(points, masses)], [*filter(None, masses)]
            value += at(self.form.outer, moments_of(self.form, *held))
        return value
