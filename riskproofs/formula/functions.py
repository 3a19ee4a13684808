"""One record for each elementary function. Every back end is a generic walk over this table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from math import comb, factorial, inf
from typing import Any

from flint import arb, fmpq

from riskproofs.formula.beta import incomplete_beta
from riskproofs.formula.tree import HALF, ONE, PI, ZERO, Expr, add, node, num

Ends = tuple[float, float]
LINE: Ends = (-inf, inf)
POSITIVE: Ends = (0, inf)
UNIT: Ends = (0, 1)
MAX_EXPANDED_DEGREE = 40


@dataclass(frozen=True)
class Function:
    """What is known of a function. It is analytic inside its domain.

    The kernel rewrites a function that has a `definition`, and reads the fields below that one
    only where there is none.
    """

    name: str
    latex: str
    ball: Callable[..., arb]
    floats: str  # the NumPy or SciPy ufunc, as "module:name"
    sympy: Callable[..., Any]  # takes the sympy module, then the arguments
    definition: Callable[..., Expr] | None = None
    slope: Callable[..., Expr] | None = None  # the derivative in the last argument
    domain: tuple[Ends, ...] = (LINE,)  # an open interval for each argument
    closed: bool = False  # defined and continuous at the ends of the last argument's interval too
    directions: tuple[int, ...] = (1,)  # for each argument: strictly rising, falling, or 0
    image: Ends = LINE  # open for a monotone function, whose limits these are, in `unit`s
    unit: Expr = ONE
    exact: Callable[..., Expr | None] = field(default=lambda *_: None)  # special values
    inverse: str | None = None
    public: bool = True  # may be typed in a formula

    def __call__(self, *args: Expr) -> Expr:
        return node(self.name, *args)


def _sine_of(shift: fmpq) -> Callable[[Expr], Expr | None]:
    """sin(x + shift·π) at rational multiples of π: in radicals, or as a sine of an acute angle."""

    def exact(x: Expr) -> Expr | None:
        if x is ZERO or x is PI:
            turns = shift + int(x is PI)
        elif x.op == "mul" and x.args[0].op == "num" and x.args[1:] == (PI,):
            turns = shift + x.args[0].number
        else:
            return None
        whole = int(turns.floor())
        acute = min(turns - whole, 1 - (turns - whole))
        if acute not in _SINES and acute == turns and not shift:
            return None
        return (-1 if whole % 2 else 1) * (_SINES.get(acute) or sin(acute * PI))

    return exact


_SINES = {fmpq(0): ZERO, fmpq(1, 6): HALF, fmpq(1, 2): ONE}
_SINES |= {fmpq(1, 4): num(2) ** HALF / 2, fmpq(1, 3): num(3) ** HALF / 2}


def _small_naturals(*args: Expr) -> list[int] | None:
    if all(arg.is_integer and 0 < arg.number <= MAX_EXPANDED_DEGREE for arg in args):
        return [int(arg.number.p) for arg in args]
    return None


def _exact_beta(a: Expr, b: Expr) -> Expr | None:
    if naturals := _small_naturals(a, b):
        m, n = naturals
        return num(factorial(m - 1) * factorial(n - 1), factorial(m + n - 1))
    return 1 / (a * b) if ONE in (a, b) else None


def _exact_betainc(a: Expr, b: Expr, x: Expr) -> Expr | None:
    if x is ZERO or x is ONE or (a is b and x is HALF) or (a is ONE and b is ONE):
        return x
    if naturals := _small_naturals(a, b):  # a binomial tail
        n = sum(naturals) - 1
        return add(*(comb(n, k) * x**k * (1 - x) ** (n - k) for k in range(naturals[0], n + 1)))
    return None


def _normal_quantile(x: arb) -> arb:
    # Through the nearer tail, so that no digits are lost there.
    if x > 0.5:
        return (2 * (1 - x)).erfcinv() * arb(2).sqrt()
    return -(2 * x).erfcinv() * arb(2).sqrt()


def _normal_density(x: Expr) -> Expr:
    return exp(-(x**2) / 2) / (2 * PI) ** HALF


ROOT_TWO = num(2) ** HALF

# fmt: off
exp: Function = Function(
    "exp", r"\exp", lambda x: x.exp(), "numpy:exp", lambda s, x: s.exp(x),
    slope=lambda x: exp(x), image=POSITIVE, exact={ZERO: ONE}.get, inverse="log")
log = Function(
    "log", r"\log", lambda x: x.log(), "numpy:log", lambda s, x: s.log(x),
    slope=lambda x: 1 / x, domain=(POSITIVE,), exact={ONE: ZERO}.get, inverse="exp")
sin = Function(
    "sin", r"\sin", lambda x: x.sin(), "numpy:sin", lambda s, x: s.sin(x),
    slope=lambda x: cos(x), directions=(0,), image=(-1, 1), exact=_sine_of(fmpq(0)))
cos: Function = Function(
    "cos", r"\cos", lambda x: x.cos(), "numpy:cos", lambda s, x: s.cos(x),
    slope=lambda x: -sin(x), directions=(0,), image=(-1, 1), exact=_sine_of(fmpq(1, 2)))
atan = Function(
    "atan", r"\arctan", lambda x: x.atan(), "numpy:arctan", lambda s, x: s.atan(x),
    slope=lambda x: 1 / (1 + x**2), image=(-1, 1), unit=PI / 2,
    exact={ZERO: ZERO, ONE: PI / 4, -ONE: -PI / 4}.get)
Phi = Function(
    "Phi", r"\Phi", lambda x: (-x / arb(2).sqrt()).erfc() / 2, "scipy.special:ndtr",
    lambda s, x: s.erfc(-x / s.sqrt(2)) / 2,
    slope=_normal_density, image=UNIT, exact={ZERO: HALF}.get, inverse="Phi_inv")
Phi_inv: Function = Function(
    "Phi_inv", r"\Phi^{-1}", _normal_quantile, "scipy.special:ndtri",
    lambda s, x: -s.sqrt(2) * s.erfcinv(2 * x),
    slope=lambda x: 1 / _normal_density(Phi_inv(x)), domain=(UNIT,),
    exact={HALF: ZERO}.get, inverse="Phi")
Beta = Function(
    "Beta", r"\mathrm{B}", lambda a, b: a.gamma() * b.gamma() / (a + b).gamma(),
    "scipy.special:beta", lambda s, a, b: s.beta(a, b),
    domain=(POSITIVE, POSITIVE), directions=(-1, -1), image=POSITIVE, exact=_exact_beta,
    public=False)
betainc = Function(  # typed as betainc_regularized(a, b, 0, x); the node holds a, b, x
    "betainc_regularized", "I", incomplete_beta,
    "scipy.special:betainc", lambda s, a, b, x: s.betainc_regularized(a, b, 0, x),
    slope=lambda a, b, x: x ** (a - 1) * (1 - x) ** (b - 1) / Beta(a, b),
    domain=(POSITIVE, POSITIVE, UNIT), closed=True, directions=(-1, 1, 1), image=UNIT,
    exact=_exact_betainc)

_DEFINED = (
    Function("tan", r"\tan", lambda x: x.tan(), "numpy:tan", lambda s, x: s.tan(x),
             lambda x: sin(x) / cos(x)),
    Function("sinh", r"\sinh", lambda x: x.sinh(), "numpy:sinh", lambda s, x: s.sinh(x),
             lambda x: (exp(x) - exp(-x)) / 2),
    Function("cosh", r"\cosh", lambda x: x.cosh(), "numpy:cosh", lambda s, x: s.cosh(x),
             lambda x: (exp(x) + exp(-x)) / 2),
    Function("tanh", r"\tanh", lambda x: x.tanh(), "numpy:tanh", lambda s, x: s.tanh(x),
             lambda x: 1 - 2 / (1 + exp(2 * x))),
    Function("erf", r"\operatorname{erf}", lambda x: x.erf(), "scipy.special:erf",
             lambda s, x: s.erf(x), lambda x: 2 * Phi(ROOT_TWO * x) - 1),
    Function("erfc", r"\operatorname{erfc}", lambda x: x.erfc(), "scipy.special:erfc",
             lambda s, x: s.erfc(x), lambda x: 2 * Phi(-ROOT_TWO * x)),
    Function("erfinv", r"\operatorname{erf}^{-1}", lambda x: x.erfinv(), "scipy.special:erfinv",
             lambda s, x: s.erfinv(x), lambda x: Phi_inv((1 + x) / 2) / ROOT_TWO),
)
# fmt: on

FUNCTIONS: dict[str, Function] = {
    f.name: f for f in (exp, log, sin, cos, atan, Phi, Phi_inv, Beta, betainc, *_DEFINED)
}
