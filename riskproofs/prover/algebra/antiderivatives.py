"""Antiderivatives in the axis's variable: substitution, parts, and the usual densities."""

from collections.abc import Iterable

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.functions import FUNCTIONS, Beta, Phi, Phi_inv, atan, betainc, cos, log, sin
from riskproofs.formula.tree import HALF, PI, ZERO, Expr, add, mul, replaced, subterms, sym
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.enclosures import enclose
from riskproofs.kernel.regularity import at
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import POSITIVE, of_interval
from riskproofs.prover.algebra import forms
from riskproofs.prover.algebra.solving import as_linear

Z = sym("_z")
MAX_MOMENT, MAX_DEPTH = 8, 12  # of the normal law; of integration by parts


def from_table(term: Expr, scope: Scope) -> Expr | None:
    try:
        parts = [part.expr for part in forms.groups(term, scope.axis.name, scope)]
        return _of_sum(parts, scope, MAX_DEPTH) or _elementary(term, scope, MAX_DEPTH)
    except NoDerivativeError:
        return None


def _elementary(term: Expr, scope: Scope, depth: int) -> Expr | None:
    product = forms.factored(term, scope)
    varying = product.keeping(lambda factor: scope.axis.name in factor.free)
    constant, factors = (product / varying).expr, varying.factors
    found = _of_product(factors, scope, depth) if depth else None
    x, name = scope.axis.symbol, scope.axis.name
    if not found and depth and any(part is x**HALF or part is x**-HALF for part in subterms(term)):
        found = _elementary(
            forms.simplified(2 * x * at(varying.expr, name, x**2), scope), scope, depth - 1
        )
        found = found and at(found, name, x**HALF)  # by the substitution x = u**2
    return found and constant * found


def _of_product(factors: list[Expr], scope: Scope, depth: int) -> Expr | None:
    if not factors:
        return scope.axis.symbol
    name = scope.axis.name
    for i, factor in enumerate(factors):  # f(u) u', by substitution
        rest = mul(*factors[:i], *factors[i + 1 :])
        for inner, outer in _outer_primitives(factor, scope):
            scale = forms.factored(rest / derivative(inner, name), scope).expr
            if name not in scale.free:
                return scale * outer
            # By parts; but raising the power of a function such as atan would never end.
            if inner.op not in FUNCTIONS and _is_polynomial(scale, scope):
                form = normal_form(derivative(scale, name) * outer, scope.positive)
                parts = [forms.expanded(part, name) for part in forms.by_powers(form, name, name)]
                if remainder := _of_sum(parts, scope, depth - 1):
                    return scale * outer - remainder
    return _density(factors, scope)


def _of_sum(summands: Iterable[Expr], scope: Scope, depth: int) -> Expr | None:
    parts = [_elementary(summand, scope, depth) for summand in summands]
    return None if None in parts else add(*filter(None, parts))


def _is_polynomial(term: Expr, scope: Scope) -> bool:
    for _ in range(MAX_DEPTH):
        term = forms.simplified(derivative(term, scope.axis.name), scope)
        if term is ZERO:
            return True
    return False


def _outer_primitives(factor: Expr, scope: Scope) -> list[tuple[Expr, Expr]]:
    """Ways to read a factor as f(u), each with u and F(u)."""
    u = factor.args[0] if factor.args else factor
    if factor.op == "pow" and scope.axis.name in factor.args[1].free:
        return [(factor.args[1] * log(u), factor)]
    if factor.op == "pow":
        n = factor.args[1] + 1
        size = u if of_interval(enclose(u, scope)) & POSITIVE else -u
        return [(u, log(size) if n is ZERO else u**n / n)]
    table = {"exp": factor, "sin": -cos(u), "cos": sin(u), "log": u * log(u) - u}
    table["atan"] = u * atan(u) - log(1 + u**2) / 2
    known = [(u, table[factor.op])] if factor.op in table else []
    return [*known, (factor, factor**2 / 2)]


def _density(factors: list[Expr], scope: Scope) -> Expr | None:
    """Those of the normal, Cauchy and beta laws, and the normal law's moments."""
    x, name = scope.axis.symbol, scope.axis.name
    if len(factors) == 1 and factors[0].op == "exp":
        return _normal(factors[0].args[0], scope)
    z, moments = Phi_inv(x), [x, -1 / derivative(Phi_inv(x), name)]
    for n in range(1, MAX_MOMENT + 1):  # by parts
        if factors == [z**n]:
            return moments[n]
        moments.append(z**n * moments[1] + n * moments[n - 1])
    powers = dict(map(forms.base_and_exponent, factors))
    if powers.keys() == {x, 1 - x}:
        a, b = powers[x] + 1, powers[1 - x] + 1
        return Beta(a, b) * betainc(a, b, x)
    if len(factors) == 1 and (slope := as_linear(1 / factors[0], name, order=2)):
        least = forms.simplified(at(1 / factors[0], name, slope.zero), scope)
        scale = (slope.slope / (2 * least)) ** HALF
        return atan(scale * (x - slope.zero)) / (scale * least)
    return None


def _normal(exponent: Expr, scope: Scope) -> Expr | None:
    """Of exp(exponent): the normal density, or Wang's tilt of the uniform."""
    x, name = scope.axis.symbol, scope.axis.name
    slope = derivative(exponent, name)
    curve = forms.simplified(derivative(slope, name), scope)
    if name not in curve.free and curve is not ZERO:
        centre, scale = -at(slope, name, ZERO) / curve, (-curve) ** HALF
        peak = forms.E ** at(exponent, name, centre)
        return peak * (2 * PI) ** HALF / scale * Phi(scale * (x - centre))
    tilt = as_linear(replaced(exponent, Phi_inv(x), Z), Z.name)
    if tilt and name not in tilt.slope.free | tilt.zero.free:
        mass = forms.E ** (tilt.slope**2 / 2 - tilt.slope * tilt.zero)
        return mass * Phi(Phi_inv(x) - tilt.slope)
    return None
