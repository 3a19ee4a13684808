"""Closed forms for the zeros of a term."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from flint import arb, fmpq

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.functions import FUNCTIONS, cos, exp, log, sin
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import BINDERS, HALF, ONE, ZERO, Expr, add, fold, mul, subterms
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.regularity import at
from riskproofs.kernel.scopes import Scope
from riskproofs.prover.algebra.forms import Product, base_and_exponent, factored, groups, simplified
from riskproofs.prover.sampling.points import at_share

LARGE_TERM = 12  # parts
STEP, DIFFERENCE_BITS = fmpq(1, 2**20), 192


class Linear(NamedTuple):
    """slope * (x - zero)."""

    slope: Expr
    zero: Expr


@lru_cache(maxsize=5_000)
def as_linear(term: Expr, name: str, order: int = 1) -> Linear | None:
    """The term, if it is linear in the variable; with order 2, its derivative."""
    try:
        term = derivative(term, name) if order == 2 else term
        slope = derivative(term, name)
    except NoDerivativeError:
        return None
    if slope is ZERO or name in slope.free:
        return None
    return Linear(slope, -at(term, name, ZERO) / slope)


def zeros(term: Expr, name: str, scope: Scope) -> list[Expr]:
    """Candidates only: one may be undefined, or miss the range, and others may exist."""
    found = []
    with suppress(Rejected, NoDerivativeError, ZeroDivisionError):
        for candidate in _candidates(term, name, scope):
            found.append(factored(candidate, scope.without(name)).expr)
    return list(dict.fromkeys(found))


def _is_no_quadratic(term: Expr, name: str, scope: Scope) -> bool:
    """A third difference shows it, for far less than multiplying out two derivatives."""
    parts = subterms(term)
    if len(parts) < LARGE_TERM or any(part.op in BINDERS for part in parts):
        return False
    spans = {x: scope.ranges.get(x, scope.axis.span) for x in sorted(term.free | {name})}
    point = {
        x: at_share(s.lo, s.hi, fmpq(i + 3, 2 * i + 7)) for i, (x, s) in enumerate(spans.items())
    }
    with working_precision(DIFFERENCE_BITS):
        balls = {x: arb(value) for x, value in point.items()}
        a, b, c, d = (ball(term, balls | {name: balls[name] + k * STEP}) for k in range(4))
        return abs(a - 3 * b + 3 * c - d) > 0


def _candidates(term: Expr, name: str, scope: Scope) -> Iterator[Expr]:
    slope = curve = term
    if not _is_no_quadratic(term, name, scope):
        slope = simplified(derivative(term, name), scope)
        curve = simplified(derivative(slope, name), scope)
    if name not in slope.free:
        yield -at(term, name, ZERO) / slope
    elif name not in curve.free:
        b, c = at(slope, name, ZERO), at(term, name, ZERO)
        root = simplified(b * b - 2 * curve * c, scope) ** HALF
        yield from ((-b - root) / curve, (-b + root) / curve)
    elif len(parts := groups(term, name, scope)) == 2:
        quotient = parts[0] / parts[1]
        varying = quotient.keeping(lambda factor: name in factor.free)
        if len(varying.powers) == 1:
            yield from _inverted(varying.expr, -(varying / quotient).expr, name, scope)
        elif len(varying.powers) == 2:
            yield from _of_like_powers(varying.factors, -(varying / quotient).expr, name, scope)
    else:
        yield from _of_logarithms(parts, name, scope)


def _of_like_powers(factors: list[Expr], target: Expr, name: str, scope: Scope) -> Iterator[Expr]:
    """Solve u**e / v**e = target, where e is no whole number."""
    (u, e), (v, f) = map(base_and_exponent, factors)
    alike = name not in e.free and not e.is_integer and simplified(e + f, scope) is ZERO
    if alike and (line := as_linear(u - v * target ** (1 / e), name)):
        yield line.zero


def _of_logarithms(parts: tuple[Product, ...], name: str, scope: Scope) -> Iterator[Expr]:
    """Solve c*log(u) - c*log(v) + d = 0."""
    constants = {}
    for part in parts:
        varying = part.keeping(lambda factor: name in factor.free)
        constants[varying.expr] = (part / varying).expr
    d = constants.pop(ONE, ZERO)
    if len(constants) == 2 and all(term.op == "log" for term in constants):
        (u, c), (v, minus_c) = ((term.args[0], factor) for term, factor in constants.items())
        alike = simplified(c + minus_c, scope) is ZERO
        if alike and (line := as_linear(u - v * exp(simplified(-d / c, scope)), name)):
            yield line.zero


def _inverted(term: Expr, target: Expr, name: str, scope: Scope) -> Iterator[Expr]:
    """Solve term = target, by undoing the outermost operation."""
    inner = [arg for arg in term.args if name in arg.free]
    if term.op == "sym":
        yield target
    elif len(inner) == 1:
        for value in _preimages(term, inner[0], target):
            yield from _inverted(inner[0], value, name, scope)
    elif term.op == "add":
        yield from _candidates(term - target, name, scope)


def _preimages(term: Expr, operand: Expr, target: Expr) -> list[Expr]:
    """The values of one operand at which the term equals the target."""
    others = [arg for arg in term.args if arg is not operand]
    if term.op in ("add", "mul"):
        return [target - add(*others) if term.op == "add" else target / mul(*others)]
    if term.op == "pow":
        base, exponent = term.args
        if operand is exponent:
            return [log(target) / log(base)]
        root = target ** (1 / exponent)
        return [root, -root] if exponent.is_integer else [root]
    if term.op == "atan":
        return [sin(target) / cos(target)]
    inverse = FUNCTIONS[term.op].inverse if term.op in FUNCTIONS else None
    return [fold(inverse, target)] if inverse else []
