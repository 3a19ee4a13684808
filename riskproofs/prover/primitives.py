"""Antiderivatives: a short table for the usual spectra, then sympy. The kernel checks them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from riskproofs.errors import InputError
from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.functions import FUNCTIONS, Beta, Phi, Phi_inv, betainc, cos, log, sin
from riskproofs.formula.tree import HALF, ONE, PI, ZERO, Expr, P, add, mul, replaced, sym
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.regularity import at
from riskproofs.prover.forms import E, Positive, by_powers, expanded, factored, groups, simplified
from riskproofs.prover.samples import linear_bound

Z = sym("_z")
MAX_MOMENT = 8
SYMPY_CALLS = 300_000  # a budget of work, so that the outcome does not depend on the machine


def from_table(term: Expr, positive: Positive) -> Expr | None:
    try:
        parts = [part.expr for part in groups(term, "p", positive)]
        return _of_sum(parts, positive, 12) or _elementary(term, positive, 12)
    except NoDerivativeError:
        return None


def _slope(term: Expr, positive: Positive) -> Expr | None:
    """The derivative, if that is a constant other than zero."""
    slope = simplified(derivative(term), positive)
    return None if "p" in slope.free or slope is ZERO else slope


def _elementary(term: Expr, positive: Positive, depth: int) -> Expr | None:
    product = factored(term, positive)
    varying = product.keeping(lambda factor: "p" in factor.free)
    constant, factors = (product / varying).expr, varying.factors
    found = _of_product(factors, positive, depth) if depth else None
    return found and constant * found


def _of_product(factors: list[Expr], positive: Positive, depth: int) -> Expr | None:
    if not factors:
        return P
    for i, factor in enumerate(factors):  # f(u) u', by substitution
        rest = mul(*factors[:i], *factors[i + 1 :])
        for inner, outer in _outer_primitives(factor, positive):
            scale = factored(rest / derivative(inner), positive).expr
            if "p" not in scale.free:
                return scale * outer
            # By parts; but raising the power of a function such as atan would never end.
            if inner.op not in FUNCTIONS and _is_polynomial(scale, positive):
                parts = by_powers(normal_form(derivative(scale) * outer, positive), "p").values()
                if remainder := _of_sum(map(expanded, parts), positive, depth - 1):
                    return scale * outer - remainder
    return _special(factors, positive)


def _of_sum(summands: Iterable[Expr], positive: Positive, depth: int) -> Expr | None:
    parts = [_elementary(summand, positive, depth) for summand in summands]
    return None if None in parts else add(*filter(None, parts))


def _is_polynomial(term: Expr, positive: Positive) -> bool:
    for _ in range(12):
        term = simplified(derivative(term), positive)
        if term is ZERO:
            return True
    return False


def _outer_primitives(factor: Expr, positive: Positive) -> list[tuple[Expr, Expr]]:
    """Ways to read a factor as f(u), each with u and F(u)."""
    u = factor.args[0] if factor.args else factor
    if factor.op == "pow" and "p" in factor.args[1].free:
        return [(factor.args[1] * log(u), factor)]
    if factor.op == "pow":
        n = factor.args[1] + 1
        return [(u, log(u) if n is ZERO else u**n / n)]
    table = {"exp": factor, "sin": -cos(u), "cos": sin(u), "log": u * log(u) - u}
    known = [(u, table[factor.op])] if factor.op in table else []
    return [*known, (factor, factor**2 / 2)]


def _special(factors: list[Expr], positive: Positive) -> Expr | None:
    """Densities: the normal, Wang's tilt of the uniform, and the beta."""
    if len(factors) == 1 and factors[0].op == "exp":
        exponent = factors[0].args[0]
        if curve := _slope(derivative(exponent), positive):
            centre, scale = -at(derivative(exponent), "p", ZERO) / curve, (-curve) ** HALF
            height = E ** at(exponent, "p", centre)
            return height * (2 * PI) ** HALF / scale * Phi(scale * (P - centre))
        line = linear_bound(replaced(exponent, Phi_inv(P), Z), Z.name)
        if line and "p" not in line[0].free | line[1].free:
            return E ** (line[0] ** 2 / 2 - line[0] * line[1]) * Phi(Phi_inv(P) - line[0])
    z, moments = Phi_inv(P), [P, -1 / derivative(Phi_inv(P))]
    for n in range(1, MAX_MOMENT + 1):  # of the normal law, by parts
        if factors == [z**n]:
            return moments[n]
        moments.append(z**n * moments[1] + n * moments[n - 1])
    powers = {
        f.args[0] if f.op == "pow" else f: f.args[1] if f.op == "pow" else ONE for f in factors
    }
    if powers.keys() == {P, 1 - P}:
        a, b = powers[P] + 1, powers[1 - P] + 1
        return Beta(a, b) * betainc(a, b, P)
    return None


class _Spent(BaseException):
    """Not an Exception, so that sympy does not swallow it."""


def _within_budget(work: Callable[[], Any]) -> Any:
    calls, before = 0, sys.gettrace()

    def count(frame: FrameType, _event: str, _arg: Any) -> None:
        nonlocal calls
        calls += 1
        # Python would ignore an exception from a generator that is being closed.
        if calls > SYMPY_CALLS and not frame.f_code.co_flags & CO_GENERATOR:
            raise _Spent

    sys.settrace(count)
    try:
        return work()
    except _Spent:
        return None
    finally:
        sys.settrace(before)


@lru_cache(maxsize=256)
def from_sympy(term: Expr) -> Expr | None:
    import sympy
    from sympy.integrals.manualintegrate import manualintegrate

    from riskproofs.formula.syntax import symbolic

    integrand = symbolic.to_sympy(term)
    p = next((s for s in integrand.free_symbols if s.name == "p"), sympy.Symbol("p"))
    try:
        found = _within_budget(lambda: manualintegrate(integrand, p))
        return None if found is None or found.has(sympy.Integral) else symbolic.from_sympy(found)
    except (InputError, NotImplementedError):
        return None
