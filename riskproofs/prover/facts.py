"""Tactics that use what a scope assumes: its facts, and the roots that bound it."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, ZERO, Expr, P, node, num, substitute, subterms, sym
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import (
    ANY,
    EACH,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
)
from riskproofs.prover.cases import essence
from riskproofs.prover.detours import as_product, as_sum
from riskproofs.prover.forms import factored, fresh, ratio, simplified, variables
from riskproofs.prover.samples import linear_bound
from riskproofs.prover.search import Attempts, Search, by
from riskproofs.prover.solving import zeros

Bound = tuple[Expr, bool]  # and whether it is open


def from_facts(search: Search, claim: Sign) -> Attempts:
    """Write the term as a multiple of a fact, plus something simpler."""
    scope = claim.scope
    for fact, _ in scope.facts:
        for multiple in _multiples(claim.term, fact, scope):
            rest = simplified(claim.term - multiple * fact, scope.positive)
            if rest is ZERO:
                as_product(search, claim, multiple, fact, by("assumption", ANY))
            elif search.nesting(from_facts) < len(scope.facts):
                with search.nested(from_facts):
                    as_sum(search, claim, node("mul", multiple, fact), rest)
            yield from search.if_proved(claim)


def _multiples(term: Expr, fact: Expr, scope: Scope) -> Iterator[Expr]:
    """Multiples of a fact that cancel a factor, a monomial or a variable of the term."""
    product = factored(fact, scope.positive)
    if term in product.powers:
        yield (factored(term, scope.positive) / product).expr
    form, known = (normal_form(t, scope.positive) for t in (term, fact))
    yield from map(num, sorted({form[m] / c for m, c in known.items() if m and m in form}))
    for name in sorted(term.free & fact.free):
        lines = linear_bound(term, name), linear_bound(fact, name)
        if lines[0] and lines[1] and (lines[0][0] / lines[1][0]).op != "num":
            yield factored(lines[0][0] / lines[1][0], scope.positive).expr


def from_roots(search: Search, claim: Sign) -> Attempts:
    """The term may be the very function whose root is in it, or bounds its scope."""
    term, scope = claim.term, claim.scope
    everything = subterms(term, *[fact for fact, _ in scope.facts])
    for root in [part for part in everything if part.op == "root"]:
        x = P if "p" in term.free else root
        body = substitute(root.args[0], {"p": x})
        product = factored(body, scope.positive)
        if term not in product.powers and ratio(term, body, scope.positive) is None:
            continue
        for end, side in zip(root.args[2:], (POSITIVE, NEGATIVE), strict=True):
            inside = scope.assuming(P - end, side) if x is P and end.op == "num" else None
            if inside and inside != scope:
                raise (yield by("case_analysis", P - end, (side, ANY ^ side)))
        multiple = (factored(term, scope.positive) / product).expr
        as_product(search, claim, multiple, body, by("side_of_root", root, x, False))
        yield from search.if_proved(claim)


def between_bounds(search: Search, claim: Sign) -> Attempts:
    """Turn the facts about one variable into a range, by x = lo + s*(hi - lo)."""
    scope, samples = claim.scope, search.samples(claim.scope)
    for name in variables(claim.term):
        sides = _bounds(search, name, scope)
        if sides is None:
            continue
        tightest: list[Bound | None] = []
        for bounds, side in zip(sides, (NONNEGATIVE, NONPOSITIVE), strict=True):
            best = [a for a in bounds if all(samples.agree(a[0] - b[0], side) for b in bounds)]
            if bounds and not best:
                gap = simplified(bounds[-1][0] - bounds[-2][0], scope.positive)
                yield by("case_analysis", gap, (NONNEGATIVE, NEGATIVE))
                return
            tightest.append(best[-1] if best else None)
        lo, hi = tightest
        x, s = sym(name), sym(fresh(scope))
        if lo and hi:
            width = simplified(hi[0] - lo[0], scope.positive)
            if not search.samples(scope.without(name)).agree(width, POSITIVE):
                yield by("case_analysis", essence(search, width, scope.without(name)), EACH)
                return
            meaning, old = (x - lo[0]) / (hi[0] - lo[0]), lo[0] + s * width
            span = Range(fmpq(0), fmpq(1), lo[1], hi[1])
        else:
            (end, is_open), inwards = lo or hi or (ZERO, True), ONE if lo else -ONE
            meaning, old = inwards * (x - end), end + inwards * s
            span = Range(fmpq(0), None, is_open, True)
        yield by("change_of_variable", s.name, meaning, span, x, old)


def _bounds(search: Search, name: str, scope: Scope) -> list[list[Bound]] | None:
    """The lower and the upper bounds on a variable, if some of them are facts."""
    span, samples = scope.ranges[name], search.samples(scope)
    ends = ((span.lo, span.lo_open), (span.hi, span.hi_open))
    sides = [[] if end is None else [(num(end), is_open)] for end, is_open in ends]
    found = False
    for fact, signs in scope.facts:
        if name in fact.free and signs != NONZERO:
            line = linear_bound(fact, name)
            for bound in [line[1]] if line else zeros(fact, name, scope.positive):
                side = samples.signs(sym(name) - bound) & NONZERO
                if side in (POSITIVE, NEGATIVE):
                    sides[side == NEGATIVE].append((bound, not signs & NULL))
                    found = True
    return sides if found else None
