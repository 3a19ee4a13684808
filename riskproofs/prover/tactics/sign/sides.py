"""Doing the same to both sides of an inequality: squaring them, or taking their logarithms."""

from collections.abc import Iterator

from riskproofs.formula.functions import log
from riskproofs.formula.tree import Expr, add, node
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.rules.cases import case_analysis
from riskproofs.kernel.rules.inequalities import identity, increasing_function
from riskproofs.kernel.signs import ANY, NEGATIVE, NONZERO, NULL, POSITIVE, opposite
from riskproofs.prover.algebra.forms import expanded, groups, rank, simplified, variables
from riskproofs.prover.search import Idea, Search, by
from riskproofs.prover.tactics.sign.anchors import hardness


def _by_square_roots(claim: Sign) -> list[tuple[Expr, Expr]]:
    """For each square root, the summands that have it, and the others."""
    form, main = normal_form(claim.term, claim.scope.positive), claim.scope.axis.name
    found = []
    for root in {atom for monomial in form for atom, e in monomial if e.denominator == 2}:
        having = {m: c for m, c in form.items() if dict(m).get(root, 0).denominator == 2}
        others = {m: c for m, c in form.items() if m not in having}
        found.append((expanded(having, main), expanded(others, main)))
    return sorted((pair for pair in found if pair[0].free), key=lambda pair: rank(pair[0]))


def squarings(search: Search, claim: Sign) -> Iterator[Idea]:
    """a + b = (a² - b²)/(a - b), where a has a root. If a or b changes sign, cases come first."""
    samples, scope, wanted = search.samples(claim.scope), claim.scope, claim.signs & NONZERO
    for a, b in _by_square_roots(claim):
        changing = [side for side in (a, b) if samples.signs(side) & NONZERO == NONZERO]
        if samples.agree(a, wanted | NULL) and samples.agree(b, wanted | NULL):
            yield by(identity, node("add", a, b))
        elif samples.signs(a - b) in (POSITIVE, NEGATIVE) and not changing:
            squares = search.factored(a * a - b * b, scope).expr
            yield by(identity, node("mul", (a - b) ** -1, squares))
        elif len(changing) == 1 and changing[0] not in dict(scope.facts):
            yield by(case_analysis, changing[0], (opposite(wanted), ANY ^ opposite(wanted)))


def logarithms(search: Search, claim: Sign) -> list[Idea]:
    """Set one power or exponential against all the rest, and compare their logarithms."""
    samples, scope, found = search.samples(claim.scope), claim.scope, {}
    for name in variables(claim.term, scope):
        parts = groups(claim.term, name, scope)
        for part in parts:
            if not any(_is_exponential(factor) for factor in part.factors):
                continue
            rest = add(*[other.expr for other in parts if other is not part])
            sides = {samples.signs(side): side for side in (part.expr, rest)}
            if sides.keys() == {POSITIVE, NEGATIVE}:
                first, second = (
                    simplified(log(side), scope) for side in (sides[POSITIVE], -sides[NEGATIVE])
                )
                idea = by(increasing_function, "exp", first, second)
                found[simplified(first - second, scope)] = idea
    return [found[term] for term in sorted(found, key=lambda t: hardness(search, t, scope))]


def _is_exponential(factor: Expr) -> bool:
    powers = factor.op == "pow" and not factor.args[1].is_integer
    return bool(factor.free) and (factor.op == "exp" or powers)
