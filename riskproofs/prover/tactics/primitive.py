"""Tactics for integrals: an antiderivative if the table has one, else quadrature."""

from itertools import pairwise

from riskproofs.formula.evaluate.intervals import bounded
from riskproofs.formula.functions import exp, log
from riskproofs.formula.tree import TRUE, Expr, node, num
from riskproofs.kernel.claims import Branch, Limit, Primitive
from riskproofs.kernel.enclosures import enclose
from riskproofs.kernel.rules.formulas import antiderivative, integrand
from riskproofs.kernel.scopes import Scope
from riskproofs.prover.algebra.antiderivatives import from_table
from riskproofs.prover.algebra.rationals import rational
from riskproofs.prover.search import Search, Stuck, by
from riskproofs.prover.tactics.layout import Places, inner_knots, lines_between


def primitive(search: Search, claim: Primitive) -> None:
    """Integrate cell by cell and join the pieces; else leave a smooth body to be enclosed."""
    scope, axis = claim.scope, claim.scope.axis
    knots = inner_knots(search, claim.formula, scope)
    lines = lines_between(knots, axis)
    bodies = [search.require(Branch(claim.formula, line.over(scope))) for line in lines]
    if not all(isinstance(body, Expr) for body in bodies):
        return
    terms = [term for body in bodies if (term := from_table(body, axis.line.over(scope)))]
    if len(terms) == len(bodies):
        failure = search.attempt(
            claim, by(antiderivative, _joined(search, terms, knots, scope), knots)
        )
        if failure.mixed:
            raise failure
    if not knots:
        (body,) = bodies
        if body.free <= {axis.name} and (tame := _tamed(search, body, scope)):
            search.attempt(claim, by(integrand, tame))
        search.attempt(claim, by(integrand, body))


def _tamed(search: Search, body: Expr, scope: Scope) -> Expr | None:
    """A bounded integrand, in a form whose enclosure is bounded too, as that of sin(t)/t is not."""
    points = scope.axis.line.over(scope)
    if bounded(enclose(body, points)):
        return body
    ends = [Limit(body, upper, scope.axis.line, scope) for upper in (False, True)]
    if not all(search.can(end) and isinstance(search.require(end), Expr) for end in ends):
        return None
    height = max(abs(y).mid() for y in search.samples(points).values(body) if y.is_finite())
    bound = num(2 * int(rational(height).ceil()) + 1)
    # Intervals keep to the domain of a logarithm, so each of these cuts off one side.
    return bound - exp(log(2 * bound - exp(log(body + bound))))


def _joined(search: Search, terms: list[Expr], knots: Places, scope: Scope) -> Expr:
    """One continuous formula from an antiderivative on each cell."""
    if len(terms) == 1:
        return terms[0]
    x, lines, parts, current = scope.axis.symbol, lines_between(knots, scope.axis), [], terms[0]
    for (before, after), knot, term in zip(pairwise(lines), knots, terms[1:], strict=True):
        height = search.require(Limit(current, True, before, scope))
        start = search.require(Limit(term, False, after, scope))
        if not (isinstance(height, Expr) and isinstance(start, Expr)):
            raise Stuck(final=True)
        parts += [current, node("lt", x, knot), height, node("le", x, knot)]
        current = term - start + height
    return node("Piecewise", *parts, current, TRUE)
