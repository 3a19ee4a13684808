"""Enclosures of integrals with no closed form, by Arb's adaptive Gauss-Legendre rule."""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, partial, reduce

from flint import acb, arb, ctx, fmpq

from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.intervals import WHOLE, Interval
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.functions import FUNCTIONS, by_definitions
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, fold

NAN = acb(arb.nan(), arb.nan())
EDGE, FAR_EDGE, SINGULAR_BITS = arb(1 / 256), arb(255 / 256), 320  # exact at any precision
SLIVER, CALLS_PER_BIT, ROUGH_CALLS = 2.0**-40, 60, 200  # they bear on width and time alone
PATH = Range(fmpq(0), fmpq(1))  # the bounds of every integral lie in it
_PATH = intervals.of_range(PATH)
# Where each function's own formula is holomorphic. Outside this table there is no complex bound.
_HOLOMORPHIC: dict[str, Callable[[acb], bool]] = {
    **dict.fromkeys(("log", "Gamma"), lambda z: z.real > 0),
    **dict.fromkeys(("atan", "asinh"), lambda z: abs(z.imag) < 1),
    "asin": lambda z: abs(z.real) < 1,
    "LambertW": lambda z: z.real > -arb(-1).exp(),
    **dict.fromkeys(("exp", "sin", "cos", "Phi"), lambda _: True),
}


def integrate(
    term: Expr, box: Mapping[str, Interval], lower: Interval, upper: Interval
) -> Interval:
    """An `Integral` node whose body is smooth inside the path and integrable."""
    body, name = term.args[0], term.args[1].name
    # Beyond the path, two forms of one body may differ.
    lower, upper = (intervals.meet(end, _PATH) or WHOLE for end in (lower, upper))
    if not (intervals.bounded(lower) and intervals.bounded(upper)):
        return WHOLE
    try:
        integrand = _CompiledIntegrand(body, name, {n: box[n] for n in body.free - {name}})
    except ArithmeticError:
        return WHOLE
    ends = intervals.add(integrand.slack(upper), intervals.negate(integrand.slack(lower)))
    (a, *_), (b, *_) = lower, upper
    return intervals.add(intervals.of_ball(integrand.over(a, b)), ends)


class _CompiledIntegrand:
    def __init__(self, body: Expr, name: str, box: Mapping[str, Interval]) -> None:
        self.body, self.name, self.box = body, name, box
        self.real, self.holomorphic = _compile(body)
        self.balls = {other: acb(intervals.to_ball(x)) for other, x in box.items()}

    def on(self, lo: arb, hi: arb) -> Interval:
        return self.real({**self.box, self.name: (lo, hi, False, False)})[0]

    def slack(self, end: Interval) -> Interval:
        """The integral from the bottom of an uncertain end to the end itself."""
        lo, hi, _, _ = end
        return intervals.multiply((arb(0), (hi - lo).upper(), False, False), self.on(lo, hi))

    def over(self, a: arb, b: arb) -> arb:
        if a > b:
            return -self.over(b, a)
        if not self.box:  # the stretches at 0 and 1 may be singular, and are asked for often
            if a.is_zero() and b > EDGE:
                return _edge(self.body, self.name, False, ctx.prec) + self.over(EDGE, b)
            if b == 1 and a < FAR_EDGE:
                return self.over(a, FAR_EDGE) + _edge(self.body, self.name, True, ctx.prec)
        return self.adaptively(a, b)

    def adaptively(self, a: arb, b: arb) -> arb:
        sliver = (b - a) * SLIVER
        slivers = self.on(a, (a + sliver).upper()), self.on((b - sliver).lower(), b)
        if not all(map(intervals.bounded, slivers)):
            return arb.nan()  # no subdivision would help
        raised: list[BaseException] = []

        def value(z: acb, analytic: bool) -> acb:
            if raised:
                return acb(0)  # so that Arb finishes at once
            try:  # an exception, even Ctrl-C, must not pass through Arb
                found = self.holomorphic({**self.balls, self.name: z})[0]
                if analytic or found.is_finite():
                    return found
                lo, hi = max(a, z.real.lower()), min(b, z.real.upper())
                return acb(intervals.to_ball(self.on(lo, hi)))
            except BaseException as error:
                raised.append(error)
                return acb(0)

        # Closing in on a singular end is slow, so fewer digits have to do there.
        singular = not all(value(acb(end), True).is_finite() for end in (a, b))
        smooth = value(acb((a + b) / 2), True).is_finite()  # else only bisection is left
        with working_precision(min(ctx.prec, SINGULAR_BITS) if singular else ctx.prec):
            goal = arb(2) ** -(ctx.prec // (1 + singular))
            limit = CALLS_PER_BIT * ctx.prec if smooth else ROUGH_CALLS
            found = acb.integral(value, a, b, rel_tol=goal, abs_tol=goal, eval_limit=limit).real
        if raised:
            raise raised[0]
        return found


@lru_cache(maxsize=256)
def _edge(body: Expr, name: str, upper: bool, precision: int) -> arb:
    ends = (FAR_EDGE, arb(1)) if upper else (arb(0), EDGE)
    return _CompiledIntegrand(body, name, {}).adaptively(*ends)


@lru_cache(maxsize=64)
def _compile(body: Expr) -> tuple[Code, Code]:
    body = _folded(by_definitions(_folded(body)))
    return Code(intervals.operation, body), Code(_complex_operation, _unclamped(body))


def _folded(term: Expr) -> Expr:
    return fold(term.op, *map(_folded, term.args)) if term.args else term


def _unclamped(term: Expr) -> Expr:
    """exp(log(x)) as x: equal on the path, and holomorphic further from it."""
    if term.op == "exp" and term.args[0].op == "log":
        return _unclamped(term.args[0].args[0])
    return fold(term.op, *map(_unclamped, term.args)) if term.args else term


def _complex_operation(term: Expr) -> Callable[..., acb]:
    if term.op in ("num", "pi"):
        return lambda: acb(arb.pi() if term.op == "pi" else arb(term.number))
    if term.op in ("add", "mul"):
        return lambda *args: reduce(getattr(operator, term.op), args)
    if term.op == "pow":
        if term.args[1].is_integer:
            return lambda base, _: base ** int(term.args[1].number.p)
        return lambda base, exponent: (exponent * _guarded("log", base)).exp()
    return partial(_guarded, term.op)


def _guarded(name: str, *args: acb) -> acb:
    holomorphic = _HOLOMORPHIC.get(name)
    return acb(FUNCTIONS[name].ball(*args)) if holomorphic and holomorphic(*args) else NAN
