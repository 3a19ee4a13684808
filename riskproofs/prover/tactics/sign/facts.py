"""Tactics that use what a scope assumes: its facts, and the roots that bound it."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, ZERO, Expr, node, num, substitute, subterms, sym
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.claims import Sign, Truth
from riskproofs.kernel.rules.cases import assumption, case_analysis, change_of_variable
from riskproofs.kernel.rules.inequalities import side_of_root
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import ANY, EACH, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from riskproofs.prover.algebra.forms import factored, fresh, ratio, simplified, variables
from riskproofs.prover.algebra.solving import as_linear, zeros
from riskproofs.prover.search import Idea, Search, by
from riskproofs.prover.tactics.cases import essence, straightened
from riskproofs.prover.tactics.sign.detours import as_product, as_sum


class Fence(NamedTuple):
    """A bound on one variable."""

    place: Expr
    open: bool


def from_facts(search: Search, claim: Sign) -> None:
    """Write the term as a multiple of a fact, plus something simpler."""
    scope = claim.scope
    for fact, _ in scope.facts:
        for multiple in _multiples(claim.term, fact, scope):
            rest = simplified(claim.term - multiple * fact, scope)
            if rest is ZERO:
                as_product(search, claim, multiple, fact, by(assumption, ANY))
            elif search.nesting(from_facts) < len(scope.facts):
                with search.nested(from_facts):
                    as_sum(search, claim, node("mul", multiple, fact), rest)
            search.stop_if_proved(claim)


def _multiples(term: Expr, fact: Expr, scope: Scope) -> Iterator[Expr]:
    """Multiples of a fact that cancel a factor, a monomial or a variable of the term."""
    product = factored(fact, scope)
    if term in product.powers:
        yield (factored(term, scope) / product).expr
    form, known = (normal_form(t, scope.positive) for t in (term, fact))
    yield from map(num, sorted({form[m] / c for m, c in known.items() if m and m in form}))
    for name in sorted(term.free & fact.free):
        line, assumed = as_linear(term, name), as_linear(fact, name)
        if line and assumed and (line.slope / assumed.slope).op != "num":
            yield factored(line.slope / assumed.slope, scope).expr


def from_roots(search: Search, claim: Sign) -> None:
    """The term may be the very function whose root is in it, or bounds its scope."""
    term, scope = claim.term, claim.scope
    everything = subterms(term, *[fact for fact, _ in scope.facts])
    for root in [part for part in everything if part.op == "root"]:
        equation, variable, *bracket = root.args
        x = variable if variable.name in term.free else root
        body = substitute(equation, {variable.name: x})
        product = factored(body, scope)
        if term not in product.powers and ratio(term, body, scope) is None:
            continue
        for end, side in zip(bracket, (POSITIVE, NEGATIVE), strict=True):
            inside = scope.assuming(x - end, side) if x is not root and end.op == "num" else None
            if inside and inside != scope:
                search.commit(claim, by(case_analysis, x - end, (side, ANY ^ side)))
        multiple = (factored(term, scope) / product).expr
        as_product(search, claim, multiple, body, by(side_of_root, root, x, False))
        search.stop_if_proved(claim)


def between_bounds(search: Search, claim: Sign) -> None:
    """Turn the facts about one variable into a range, by x = lo + s*(hi - lo).

    Which bound is the tightest, and whether two leave any room, may need cases first.
    """
    scope, samples = claim.scope, search.samples(claim.scope)
    for name in variables(claim.term, scope):
        if not (sides := _bounds(search, name, scope)):
            continue
        tightest: list[Fence | None] = []
        for side, found in sides.items():
            best = [
                a
                for a in found
                if all(samples.agree(a.place - b.place, side | NULL) for b in found)
            ]
            if found and not best:
                gap = simplified(found[-1].place - found[-2].place, scope)
                gap = straightened(search, gap, scope) if search.nesting(Truth) else gap
                search.attempt(claim, by(case_analysis, gap, (NONNEGATIVE, NEGATIVE)))
                return
            tightest.append(best[-1] if best else None)
        lo, hi = tightest
        if lo and hi:
            width, others = simplified(hi.place - lo.place, scope), scope.without(name)
            if not search.samples(others).agree(width, POSITIVE):
                search.attempt(claim, by(case_analysis, essence(search, width, others), EACH))
                return
        search.attempt(claim, _rescaling(sym(name), lo, hi, scope))


def _rescaling(x: Expr, lo: Fence | None, hi: Fence | None, scope: Scope) -> Idea:
    """A new variable: the share of the way between two bounds, or the distance from one."""
    s = sym(fresh(scope))
    if lo and hi:
        width = hi.place - lo.place
        meaning, old = (x - lo.place) / width, lo.place + s * simplified(width, scope)
        span = Range(fmpq(0), fmpq(1), lo.open, hi.open)
    else:
        end, inwards = lo or hi, ONE if lo else -ONE
        assert end is not None
        meaning, old = inwards * (x - end.place), end.place + inwards * s
        span = Range(fmpq(0), None, end.open, True)
    return by(change_of_variable, s.name, meaning, span, x, old)


def _bounds(search: Search, name: str, scope: Scope) -> dict[Signs, list[Fence]] | None:
    """The bounds on a variable x, by the sign of x - bound, if some of them are facts."""
    span, samples, found = scope.ranges[name], search.samples(scope), False
    ends = ((POSITIVE, span.lo, span.lo_open), (NEGATIVE, span.hi, span.hi_open))
    sides = {side: [] if x is None else [Fence(num(x), is_open)] for side, x, is_open in ends}
    for fact, signs in scope.facts:
        if name in fact.free and signs != NONZERO:
            line = as_linear(fact, name)
            for place in [line.zero] if line else zeros(fact, name, scope):
                if (side := samples.signs(sym(name) - place) & NONZERO) in sides:
                    sides[side].append(Fence(place, not signs & NULL))
                    found = True
    return sides if found else None
