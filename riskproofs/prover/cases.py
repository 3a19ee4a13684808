"""Splitting a scope into cases, and tidying the cases that result."""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq

from riskproofs.formula.functions import exp, log
from riskproofs.formula.tree import HALF, ONE, ZERO, Expr, add, mul, node, num, sym
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.claims import Shape, Sign, Which
from riskproofs.kernel.rules.cases import Assertion
from riskproofs.kernel.scopes import Scope, relevant
from riskproofs.kernel.signs import (
    ANY,
    EACH,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    opposite,
)
from riskproofs.prover.forms import expanded, factored, groups, rank, simplified, variables
from riskproofs.prover.samples import sign_of
from riskproofs.prover.search import Attempt, Attempts, Search, Stuck, by
from riskproofs.prover.solving import zeros

ZEROS = {"log": ONE, "atan": ZERO, "Phi_inv": HALF}


def bases(term: Expr, scope: Scope) -> list[Expr]:
    """The factors of a term that could be zero or change its sign."""
    factors = factored(term, scope.positive).factors
    whole = [f for f in factors if f.op != "exp" and (f.op != "pow" or f.args[1].is_integer)]
    return [f.args[0] if f.op == "pow" else f for f in whole]


def changing_bases(search: Search, term: Expr, scope: Scope) -> list[Expr]:
    """Those that are seen to take both signs."""
    samples = search.samples(scope)
    return [base for base in bases(term, scope) if samples.signs(base) & NONZERO == NONZERO]


def logarithms(search: Search, term: Expr, scope: Scope) -> tuple[Expr, Expr] | None:
    """For a difference of two positive products with powers in them, the logarithm of each."""
    for name in variables(term):
        parts = groups(term, name, scope.positive)
        if len(parts) != 2:
            continue
        factors = [f for part in parts for f in part.factors if name in f.free]
        if not any(f.op == "exp" or (f.op == "pow" and not f.args[1].is_integer) for f in factors):
            continue
        samples = search.samples(scope)
        signs = [samples.signs(part.expr) for part in parts]
        if sorted(signs) == [NEGATIVE, POSITIVE]:
            plus, minus = parts if signs[0] == POSITIVE else reversed(parts)
            sides = log(plus.expr), log(-minus.expr)
            return simplified(sides[0], scope.positive), simplified(sides[1], scope.positive)
    return None


class Unwrapping(NamedTuple):
    """A step that replaces a term by a simpler one with the same sign."""

    how: Attempt
    term: Expr


def unwrapped(search: Search, term: Expr, scope: Scope) -> Unwrapping | None:
    if term.op in ZEROS:
        first, second = term.args[0], ZEROS[term.op]
        return Unwrapping(by("increasing_function", term.op, first, second), first - second)
    if term.op != "add":
        return None
    if found := _exponentiated(term, scope):
        return found
    sides = logarithms(search, term, scope)
    return sides and Unwrapping(by("increasing_function", "exp", *sides), sides[0] - sides[1])


def _exponentiated(term: Expr, scope: Scope) -> Unwrapping | None:
    """For a sum of small whole multiples of logarithms."""
    constants, powers = [], []
    for monomial, c in normal_form(term, scope.positive).items():
        summand = expanded({monomial: fmpq(1)})
        if not summand.free:
            constants.append(c * summand)
        elif summand.op == "log" and c.q == 1 and abs(c) <= 6:
            powers.append(node("pow", summand.args[0], num(c)))
        else:
            return None
    constant, ordered = add(*sorted(constants, key=rank)), tuple(sorted(powers, key=rank))
    if not powers:
        return None
    return Unwrapping(by("exponentiation", constant, ordered), mul(exp(constant), *ordered) - 1)


def essence(search: Search, term: Expr, scope: Scope) -> Expr:
    """The simplest term whose sign is in the way of knowing this one's."""
    samples = search.samples(scope)
    for _ in range(4):
        unsettled = [
            base
            for base in bases(term, scope)
            if base.free and dict(scope.facts).get(base) not in EACH
            if samples.against(base, POSITIVE) and samples.against(base, NEGATIVE)
        ] or [base for base in bases(term, scope) if base.free][-1:]
        term = unsettled[0] if unsettled else term
        inner = unwrapped(search, term, scope)
        if not inner:
            break
        term = inner.term
    if len(term.free) == 1:
        (name,) = term.free
        span = scope.ranges[name]
        inside = [
            z for z in zeros(term, name, scope.positive) if z.op == "num" and span.holds(z.number)
        ]
        if inside and span.value is None:
            return sym(name) - inside[0]
    return term


def split_on(search: Search, claim: Assertion, mixed: Which | None) -> Attempts:
    """Cases on a sign that was needed and is not the same throughout the claim's scope."""
    scope = claim.scope
    if not (mixed and mixed.term.free and mixed.term.free <= scope.ranges.keys()):
        return
    if "p" in mixed.term.free:
        return
    near = relevant(scope, mixed.term.free)
    term = essence(search, mixed.term, near)
    parts = _parts(search, mixed, term, near)
    if all(scope.assuming(term, signs) != scope for signs in parts):
        raise (yield by("case_analysis", term, parts))


def optional_split(search: Search, claim: Assertion, mixed: Which | None) -> Attempts:
    """The same, where other ideas are left to try if it fails."""
    try:
        yield from split_on(search, claim, mixed)
    except Stuck as failure:
        if failure.final and isinstance(claim, Sign):
            raise


def closed_ends(claim: Assertion, only: str | None = None, inventive: bool = False) -> Attempts:
    """Take one closed end of a range apart: families often degenerate there."""
    for name, span in claim.scope.box:
        ends = ((span.lo, span.lo_open, POSITIVE), (span.hi, span.hi_open, NEGATIVE))
        for end, is_open, side in ends:
            if only in (None, name) and end is not None and not is_open and span.value is None:
                yield by("case_analysis", sym(name) - end, (side, ANY ^ side), inventive=inventive)
                return


def natural_splits(claim: Assertion, inventive: bool = False) -> Attempts:
    """Families tend to change their nature at 0 and 1, and to degenerate at their ends."""
    for name, span in claim.scope.box:
        for c in (fmpq(0), fmpq(1)):
            if name != "p" and span.holds(c) and c not in span[:2]:
                yield by(
                    "case_analysis", sym(name) - c, (NEGATIVE, NONNEGATIVE), inventive=inventive
                )
                return
    yield from closed_ends(claim, inventive=inventive)


def _parts(search: Search, mixed: Which, term: Expr, scope: Scope) -> tuple[Signs, ...]:
    """Two cases where that is all that was asked; else three."""
    options = mixed.options
    if len(options) != 2 or options[0] | options[1] != ANY or NONZERO in options:
        return EACH
    samples = search.samples(scope)
    pairs = zip(samples.values(mixed.term), samples.values(term), strict=True)
    agreement = {sign_of(a * b) for a, b in pairs} - {0, NULL}
    if len(agreement) != 1:
        return EACH
    parts = options if agreement == {POSITIVE} else tuple(map(opposite, options))
    return parts if all(scope.assuming(term, signs) != scope for signs in parts) else EACH


def tidied(search: Search, claim: Sign | Shape) -> Attempts:
    """Substitute what is fixed, and dismiss a case that has no points."""
    scope = claim.scope
    for name, span in scope.box:
        if span.value is not None:
            raise (yield by("elimination", name, num(span.value)))
    for fact, signs in scope.facts:
        if signs == NULL and fact.free:
            yield from _dismissed(claim, search)
            for name in sorted(fact.free, key=lambda name: (name != "p", name)):
                for value in zeros(fact, name, scope.positive):
                    yield by("elimination", name, value)
    if scope.facts and not search.samples(scope).points:
        yield from _dismissed(claim, search)


def _dismissed(claim: Assertion, search: Search) -> Attempts:
    for fact, signs in reversed(claim.scope.facts):
        seen = search.samples(claim.scope.forgetting(fact)).signs(fact)
        if not seen & signs and not (signs & NULL and seen == NONZERO):
            with search.at_level(min(search.level, 1)):
                yield by("contradiction", fact)
