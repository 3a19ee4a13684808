"""A definition as one program: a list of moments, and a formula in their values.

`evaluate`, `mixture` and the policies all run this program. It equals the definition, rearranged
so that floats seldom fail on it:

- a polynomial's mean is written in central moments, and powers of the mean that cancel are removed;
- the size of an exponential moment is kept as a logarithm, which drops out of ratios;
- a definition that moves with a shift of the reward can be taken about any origin.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import factorial, prod
from typing import Any, Self

from flint import fmpq, fmpq_mpoly_ctx

from riskproofs.errors import InputError
from riskproofs.formula.calculus import derivative
from riskproofs.formula.tree import (
    BINDERS,
    ONE,
    ZERO,
    Expr,
    add,
    fold,
    mul,
    node,
    num,
    substitute,
    subterms,
    sym,
)
from riskproofs.laws.meaning import MOMENTS
from riskproofs.laws.moments import LOG_MEAN_EXP, MEAN, TILTED_MEAN, VARIANCE

X = sym("X")
MAX_DEGREE = 8  # of a polynomial that is rearranged
MAX_EXPANDED_TERMS = 8  # distinct terms, of a sum that is multiplied out
Mean = Callable[[Expr], Expr]
Exponents = dict[Expr, Expr]  # stands for exp(Σ key·value)


@dataclass(frozen=True)
class Moment:
    """Its integrands are trees in X and, where moments are nested, in the names of earlier ones."""

    kind: int
    name: str
    body: Expr
    exponent: Expr  # of a tilted mean, else the body again
    anchor: int  # the place of an earlier moment, else its own

    @property
    def nested(self) -> bool:
        return bool((self.body.free | self.exponent.free) - X.free)


@dataclass(frozen=True)
class Form:
    outer: Expr
    moments: tuple[Moment, ...]

    @cached_property
    def slope(self) -> Expr | None:
        """The constant s with U(X + c) = U(X) + s·c for every c, if the form shows one."""
        slopes: dict[Expr, Expr | None] = {X: ONE}
        for moment in self.moments:
            slope = _slope(moment.body, slopes)
            if slope is None or _slope(moment.exponent, slopes) is None:
                return None
            slopes[sym(moment.name)] = ZERO if moment.kind == VARIANCE else slope
        return _slope(self.outer, slopes)

    def about(self, origin: float) -> tuple[Self, Expr]:
        """A form and a constant that add up to this form. If it can, it works with X − origin."""
        if self.slope is None or not origin:
            return self, ZERO
        exact = num(fmpq(*origin.as_integer_ratio()))
        moved = {"X": X - exact}
        moments = [
            replace(m, body=substitute(m.body, moved), exponent=substitute(m.exponent, moved))
            for m in self.moments
        ]
        return replace(self, moments=tuple(moments)), self.slope * exact


def _slope(term: Expr, known: dict[Expr, Expr | None]) -> Expr | None:
    if not term.free or term.op == "sym":
        return known.get(term) if term.free else ZERO
    slopes = [slope for arg in term.args if (slope := _slope(arg, known)) is not None]
    if len(slopes) < len(term.args):
        return None
    if term.op == "add":
        return add(*slopes)
    constants = [x for x in term.args if not x.free]
    if term.op == "mul" and len(constants) == len(slopes) - 1:
        return mul(*constants, add(*slopes))
    return ZERO if all(slope is ZERO for slope in slopes) else None


@lru_cache(maxsize=128)
def form_of(definition: Expr) -> Form:
    builder = _Builder(several=sum(term.op in MOMENTS for term in subterms(definition)) > 1)
    return Form(builder.visit(definition), tuple(builder.moments))


class _Builder:
    def __init__(self, several: bool) -> None:
        self.moments: list[Moment] = []
        # High central moments are nested, and so cost more. A lone moment has nothing to cancel.
        self.max_degree = MAX_DEGREE if several else 2

    def visit(self, term: Expr) -> Expr:
        if not term.args:
            return term
        if term.op in BINDERS:
            body, variable, *_ = term.args
            if any(x.op in MOMENTS and variable.name in x.free for x in subterms(body)):
                raise InputError(
                    f"in a definition, the variable {variable.name} of {term.op}(…) cannot stand "
                    "inside E(…) or Var(…)"
                )
        args = [self.visit(arg) for arg in term.args]
        if term.op == "E":
            return self._mean(args[0])
        if term.op == "Var":
            return self._variance(args[0])
        if term.op == "log":
            exponents, rest = _factored(args[0])
            return add(_total(exponents), ZERO if rest is ONE else node("log", rest))
        made = node(term.op, *args) if term.op in BINDERS else fold(term.op, *args)
        if made.op == "add":
            return _cancelled(made)
        return _joined(*_factored(made)) if made.op in ("mul", "pow") else made

    def _place(self, kind: int, body: Expr, exponent: Expr, anchor: int | None = None) -> int:
        for i, known in enumerate(self.moments):
            if (known.kind, known.body, known.exponent) == (kind, body, exponent):
                return i
        i = len(self.moments)
        self.moments.append(Moment(kind, f"m{i}", body, exponent, i if anchor is None else anchor))
        return i

    def _symbol(self, place: int) -> Expr:
        return sym(self.moments[place].name)

    def _variance(self, g: Expr) -> Expr:
        return self._symbol(self._place(VARIANCE, g, g, self._place(MEAN, g, g)))

    def _mean(self, g: Expr) -> Expr:
        if "X" not in g.free:
            return g
        if _degree(g, X) <= self.max_degree:
            return self._polynomial_mean(g, self._plain_mean, self._variance)
        exponents, rest = _factored(g)
        varying = {key: times for key, times in exponents.items() if "X" in key.free}
        if not varying:
            return self._plain_mean(g)
        exponent = _total(varying)
        size = self._place(LOG_MEAN_EXP, exponent, exponent)

        def tilted_mean(body: Expr) -> Expr:
            return self._symbol(self._place(TILTED_MEAN, body, exponent, size))

        if "X" in rest.free:
            polynomial = _degree(rest, X) <= self.max_degree
            rest = self._polynomial_mean(rest, tilted_mean) if polynomial else tilted_mean(rest)
        fixed = {key: times for key, times in exponents.items() if key not in varying}
        return _joined(fixed | {self._symbol(size): ONE}, rest)

    def _plain_mean(self, g: Expr) -> Expr:
        return self._symbol(self._place(MEAN, g, g))

    def _polynomial_mean(self, g: Expr, mean_of: Mean, variance_of: Mean | None = None) -> Expr:
        """By Taylor's formula about the mean."""
        mean = mean_of(X)
        terms = [_cancelled(substitute(g, {"X": mean}, fold))]
        for k in range(1, int(_degree(g, X)) + 1):
            g = derivative(g, "X")
            coefficient = _cancelled(substitute(g, {"X": mean}, fold)) / factorial(k)
            if k > 1 and coefficient is not ZERO:
                central = variance_of(X) if variance_of and k == 2 else mean_of((X - mean) ** k)
                terms.append(coefficient * central)
        return add(*terms)


def _factored(term: Expr) -> tuple[Exponents, Expr]:
    """The term as an exponential times the rest."""
    if term.op == "exp" and term.free:
        factors = term.args[0].args if term.args[0].op == "mul" else term.args
        return {mul(*[x for x in factors if x.free]): mul(*[x for x in factors if not x.free])}, ONE
    if term.op == "pow":
        base, power = term.args
        if base.op == "num" and base.number > 0 and power.free:
            return {power: node("log", base)}, ONE
        exponents, rest = _factored(base)
        if exponents and not power.free:
            return {key: times * power for key, times in exponents.items()}, rest**power
    if term.op == "mul":
        parts = [_factored(arg) for arg in term.args]
        merged: Exponents = {}
        for exponents, _ in parts:
            merged |= {key: add(merged.get(key, ZERO), times) for key, times in exponents.items()}
        kept = {key: times for key, times in merged.items() if times is not ZERO}
        return kept, mul(*[rest for _, rest in parts])
    if term.op == "add":
        parts = [_factored(arg) for arg in term.args]
        if parts[0][0] and all(exponents == parts[0][0] for exponents, _ in parts):
            return parts[0][0], add(*[rest for _, rest in parts])
    return {}, term


def _total(exponents: Exponents) -> Expr:
    return add(*[times * key for key, times in exponents.items()])


def _joined(exponents: Exponents, rest: Expr) -> Expr:
    return mul(*[node("exp", times * key) for key, times in exponents.items()], rest)


def _polynomial_arguments(term: Expr) -> tuple[Expr, ...]:
    """The operands of a sum, a product or a small whole power."""
    if term.op == "pow" and term.args[1].is_integer and 0 < term.args[1].number <= MAX_DEGREE:
        return term.args[:1]
    return term.args if term.op in ("add", "mul") else ()


def _degree(term: Expr, variable: Expr) -> float:
    """As typed. It is infinite if X is the variable and the term is no polynomial in it."""
    if term is variable:
        return 1
    degrees = [_degree(arg, variable) for arg in _polynomial_arguments(term)]
    if not degrees:
        return float("inf") if variable is X and "X" in term.free else 0
    if term.op == "pow":
        return degrees[0] * int(term.args[1].number.p)
    return max(degrees) if term.op == "add" else sum(degrees)


def _cancelled(term: Expr) -> Expr:
    """Multiplied out, if that lowers a degree, as in (m² + v) − m²."""
    parts = subterms(term, into=_polynomial_arguments)
    leaves = [part for part in parts if part.op != "num" and not _polynomial_arguments(part)]
    if "X" in term.free or not 0 < len(leaves) <= MAX_EXPANDED_TERMS:
        return term
    degrees = [_degree(term, leaf) for leaf in leaves]
    if sum(degrees) > 2 * MAX_DEGREE:
        return term
    ring = fmpq_mpoly_ctx.get(("x", len(leaves)))
    expanded: dict[Expr, Any] = dict(zip(leaves, ring.gens(), strict=True))
    for part in parts:
        args = [expanded[arg] for arg in _polynomial_arguments(part)]
        if part.op == "num":
            expanded[part] = ring.constant(part.number)
        elif args and part.op == "pow":
            expanded[part] = args[0] ** int(part.args[1].number.p)
        elif args:
            expanded[part] = sum(args) if part.op == "add" else prod(args)
    if [*expanded[term].degrees()] == degrees:
        return term
    summands = [
        mul(coefficient, *[leaf ** int(n) for leaf, n in zip(leaves, powers, strict=True)])
        for powers, coefficient in expanded[term].terms()
    ]
    return add(*summands)
