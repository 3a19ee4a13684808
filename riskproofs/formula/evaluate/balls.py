"""Ball enclosures of any tree, at the precision of `flint.ctx`. NaN means "no enclosure"."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, partial, reduce
from typing import Any

from flint import arb, ctx, fmpq

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.evaluate.quadrature import integrate
from riskproofs.formula.functions import FUNCTIONS
from riskproofs.formula.tree import Expr, fold, substitute

Values = Mapping[str, arb | fmpq]
Truth = bool | None  # None: the balls do not decide
NAN = arb.nan()
DOUBLE_RANGE_BITS, PROGRESS = 1100, 0.75  # a root's search: its further steps, and when it stops


class Program:
    """A tree compiled for repeated evaluation."""

    def __init__(self, expr: Expr) -> None:
        self._code = Code(operation, expr)

    def __call__(self, values: Values) -> arb:
        return self._code({name: arb(value) for name, value in values.items()})[0]


compiled = lru_cache(maxsize=4096)(Program)


def ball(expr: Expr, values: Values | None = None) -> arb:
    """Rational values go in exactly, so a condition such as x <= 1/3 is decided at 1/3."""
    values = values or {}
    exact = {name: x for name, x in values.items() if isinstance(x, fmpq)}
    return compiled(substitute(expr, exact, fold))(values)


def operation(term: Expr) -> Callable[..., Any]:
    """The ball form of a node, as a function of its operands' balls."""
    if term.op == "num":
        return partial(arb, term.number)
    if term.op == "root":
        return partial(_root, term)
    if term.op == "Integral":
        return partial(_integral, term)
    if term.op in _FOLDS:
        binary = _FOLDS[term.op]
        return binary if len(term.args) == 2 else lambda *args: reduce(binary, args)
    return _OPERATIONS.get(term.op) or FUNCTIONS[term.op].ball


def _power(base: arb, exponent: arb) -> arb:
    if exponent.is_zero() and base.contains(0):
        return NAN
    value = base**exponent
    if value.is_finite() or not base.is_finite():
        return value
    # Arb gives up on a ball that holds zero.
    if exponent.is_integer():
        n = int(exponent.fmpz())
        return intervals.to_ball(intervals.integer_power(intervals.of_ball(base), n))
    if base >= 0 and exponent > 0:
        return arb(0).union(base.upper() ** exponent)
    return NAN


def _piecewise(*args: Any) -> arb:
    possible = []
    for value, condition in zip(args[::2], args[1::2], strict=True):
        if condition is not False:
            possible.append(value)
        if condition:
            return reduce(arb.union, possible)
    return NAN


def _decide(holds: bool, fails: bool) -> Truth:
    return holds if holds or fails else None


def _root(term: Expr, values: Values, lower: arb, upper: arb) -> arb:
    """Bisection, with interval Newton steps once they bite. The body is strictly monotone."""
    body, variable = term.args[:2]
    try:
        value, slope = compiled(body), compiled(derivative(body, variable.name))
    except NoDerivativeError:
        return NAN
    lo, hi = intervals.below(lower), intervals.above(upper)
    for _ in range(ctx.prec + DOUBLE_RANGE_BITS):
        middle = ((lo + hi) / 2).mid()
        if not (lower < middle < upper and lo < middle < hi):
            break
        at_middle = {**values, variable.name: middle}
        height, before = value(at_middle), hi - lo
        if lower < lo and hi < upper:
            newton = middle - height / slope({**values, variable.name: lo.union(hi)})
            lo, hi = max(lo, intervals.below(newton)), min(hi, intervals.above(newton))
        side = height * slope(at_middle)
        if side > 0 or height.is_zero():
            hi = min(hi, middle)
        if side < 0 or height.is_zero():
            lo = max(lo, middle)
        if not hi - lo < before * PROGRESS:
            break
    return lo.union(hi)


def _integral(term: Expr, values: Values, lower: arb, upper: arb) -> arb:
    box = {name: intervals.of_ball(arb(x)) for name, x in values.items()}
    ends = intervals.of_ball(lower), intervals.of_ball(upper)
    return intervals.to_ball(integrate(term, box, *ends))


_FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "mul": operator.mul,
    "Min": arb.min,
    "Max": arb.max,
    "and": lambda a, b: _decide(bool(a and b), a is False or b is False),
    "or": lambda a, b: _decide(bool(a or b), a is False and b is False),
}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "pi": arb.pi,
    "pow": _power,
    "Abs": abs,
    "Piecewise": _piecewise,
    "true": lambda: True,
    "lt": lambda a, b: _decide(a < b, a >= b),
    "le": lambda a, b: _decide(a <= b, a > b),
    "eq": lambda a, b: _decide(a == b, a < b or a > b),
    "ne": lambda a, b: _decide(a < b or a > b, a == b),
}
