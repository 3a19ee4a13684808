"""Taylor coefficients of a term in one variable: exact at a point, and enclosed on an interval."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from flint import arb, arb_poly, arb_series, fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate import balls, intervals
from riskproofs.formula.evaluate.intervals import Interval
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.functions import FUNCTIONS
from riskproofs.formula.precision import series_length
from riskproofs.formula.tree import Expr, mul, sym
from riskproofs.kernel.algebra import Poly, normal_form, product, scaled, split, total
from riskproofs.kernel.enclosures import code
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.regularity import at, binders, conditions
from riskproofs.kernel.signs import of_interval, within

# Arb's names for the functions whose series it has. The rest are integrals of their slopes.
_IN_ARB = {name: name for name in ("exp", "log", "sin", "cos", "atan", "asin")}
_IN_ARB |= {"Gamma": "gamma", "LambertW": "lambertw"}
MAX_EXACT_WORK = 100_000  # monomial products, for the coefficients at one zero
_ARGUMENT, _PLUS_OR_MINUS_ONE = sym("_argument"), arb(0, 1)


@lru_cache(maxsize=1_000)
def vanishes(term: Expr, place: Expr, order: int) -> bool:
    """Whether so many Taylor coefficients are plainly zero, at a place where a term is regular."""
    (name,), work = term.free, 0

    @cache
    def coefficient(part: Expr, k: int) -> Poly:
        nonlocal work
        if name not in part.free:
            return {} if k else normal_form(part)
        if part.op == "add":
            return total(*[coefficient(arg, k) for arg in part.args])
        if part.op == "mul":
            first, rest = part.args[0], mul(*part.args[1:])
            known = [(i, c) for i in range(k + 1) if (c := coefficient(first, i))]
            pairs = [(c, coefficient(rest, k - i)) for i, c in known]
            work += sum(len(c) * len(d) for c, d in pairs)
            ensure(work <= MAX_EXACT_WORK, "the exact coefficients are too long")
            return total(*[product(c, d) for c, d in pairs])
        if k:
            return scaled(coefficient(derivative(part, name), k - 1), fmpq(1, k))
        return normal_form(at(part, name, place))

    primitives = (split(coefficient(term, k)) for k in range(order))
    return not any(primitive for _, _, primitive in primitives)


def _operation(term: Expr) -> Callable[..., Any]:
    """A constant stays a ball; all else is a power series with balls for coefficients."""
    if not term.free or term.op in ("add", "mul"):
        return balls.operation(term)
    if term.op == "pow":
        if term.args[1].is_integer:
            return lambda base, n: base**n if n >= 0 else base.inv() ** -n
        return lambda base, exponent: (exponent * base.log()).exp()
    if term.op in _IN_ARB:
        return getattr(arb_series, _IN_ARB[term.op])
    ensure(not any(arg.free for arg in term.args[:-1]), "a function's parameter varies")
    return partial(_from_slope, term)


def _from_slope(term: Expr, *args: Any) -> arb_series:
    """f(u) = f(u₀) + ∫ f′(u)·u′, where f′(u) is needed to one order less."""
    function, (*parameters, inner) = FUNCTIONS[term.op], args
    value = function.ball(*parameters, inner[0])
    if inner.prec == 1:
        return arb_series([value], prec=1)
    assert function.slope
    shorter = arb_series(inner.coeffs()[: inner.prec - 1], prec=inner.prec - 1)
    (slope,) = _code(function.slope(*term.args[:-1], _ARGUMENT))({_ARGUMENT.name: shorter})
    return value + (slope * inner.derivative()).integral()


@lru_cache(maxsize=2_000)
def _code(term: Expr) -> Code:
    return Code(_operation, term)


def coefficients(term: Expr, x: arb, count: int) -> list[arb]:
    """The first Taylor coefficients at each point of a ball at which the term is regular."""
    (name,) = term.free
    ensure(not binders(term), "a root or an integral has no series")
    with series_length(count):
        (found,) = _code(term)({name: arb_series([x, arb(1)][:count], prec=count)})
    ensure(found.prec >= count, "the series is too short")
    return [found[k] for k in range(count)]


def is_analytic(term: Expr, x: Interval) -> bool:
    """Whether intervals show the term to be regular on all of a bounded interval, ends included."""
    (name,), needed, (lo, hi, *_) = term.free, conditions(term), x
    found = code(*[part for part, _ in needed])({name: (lo, hi, False, False)})
    met = (within(of_interval(y), signs) for y, (_, signs) in zip(found, needed, strict=True))
    return intervals.bounded(x) and all(met)


class TaylorForm(NamedTuple):
    """A polynomial in x − centre. At each x, some choice of its coefficients gives the value."""

    polynomial: arb_poly
    centre: arb

    def over(self, x: Interval) -> Interval:
        ball = intervals.to_ball(x)
        moved = self.polynomial(arb_poly([ball.mid() - self.centre, ball.rad()]))
        return intervals.of_ball(moved(_PLUS_OR_MINUS_ONE))


def taylor_form(term: Expr, x: Interval, centre: arb, zeros: int, order: int) -> TaylorForm | None:
    """Of term/(x − centre)**zeros on x, if the first `zeros` coefficients at the centre are zero.

    The last coefficient is Lagrange's remainder. None if the term may be singular on the way.
    """
    lo, hi, *_ = x
    hull = min(lo, intervals.below(centre)), max(hi, intervals.above(centre)), False, False
    if not is_analytic(term, hull):
        return None
    *_, remainder = coefficients(term, intervals.to_ball(hull), order + 1)
    if not remainder.is_finite():
        return None
    return TaylorForm(arb_poly([*coefficients(term, centre, order)[zeros:], remainder]), centre)
