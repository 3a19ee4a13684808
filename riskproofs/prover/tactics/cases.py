"""Splitting a scope into cases, and tidying the cases that result."""

from collections.abc import Iterator
from operator import or_, sub
from typing import NamedTuple

from flint import fmpq

from riskproofs.formula.functions import exp, log
from riskproofs.formula.tree import HALF, ONE, ZERO, Expr, add, mul, node, num, sym
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.claims import Conditional, Sign, Truth, Which
from riskproofs.kernel.rules.cases import Assertion, case_analysis, contradiction, elimination
from riskproofs.kernel.rules.inequalities import exponentiation, increasing_function
from riskproofs.kernel.scopes import Scope, relevant
from riskproofs.kernel.signs import (
    ANY,
    EACH,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    opposite,
)
from riskproofs.prover.algebra import forms
from riskproofs.prover.algebra.solving import as_linear, zeros
from riskproofs.prover.sampling.points import closed_ends, cut_point, natural_cut
from riskproofs.prover.sampling.samples import sign_of
from riskproofs.prover.search import Idea, Search, Stuck, by

ZEROS = {"log": ONE, "Phi_inv": HALF}  # of increasing functions
ZEROS |= dict.fromkeys(("atan", "asin", "asinh", "LambertW"), ZERO)
MAX_UNWRAPPINGS, MAX_LOG_MULTIPLE = 4, 6


def bases(term: Expr, scope: Scope) -> list[Expr]:
    """The factors of a term that could be zero or change its sign."""
    powers = map(forms.base_and_exponent, forms.factored(term, scope).factors)
    return [base for base, exponent in powers if base.op != "exp" and exponent.is_integer]


def changing_bases(search: Search, term: Expr, scope: Scope) -> list[Expr]:
    """Those that are seen to take both signs."""
    samples = search.samples(scope)
    return [base for base in bases(term, scope) if samples.signs(base) & NONZERO == NONZERO]


def logarithms(search: Search, term: Expr, scope: Scope) -> tuple[Expr, Expr] | None:
    """For a difference of two positive products with powers in them, the logarithm of each."""
    for name in forms.variables(term, scope):
        parts = forms.groups(term, name, scope)
        if len(parts) != 2:
            continue
        factors = [f for part in parts for f in part.factors if name in f.free]
        if not any(f.op == "exp" or (f.op == "pow" and not f.args[1].is_integer) for f in factors):
            continue
        samples = search.samples(scope)
        signs = [samples.signs(part.expr) for part in parts]
        if sorted(signs) == [NEGATIVE, POSITIVE]:
            plus, minus = parts if signs[0] == POSITIVE else reversed(parts)
            first, second = log(plus.expr), log(-minus.expr)
            return forms.simplified(first, scope), forms.simplified(second, scope)
    return None


class Unwrapping(NamedTuple):
    """A step that replaces a term by a simpler one with the same sign."""

    how: Idea
    term: Expr


def unwrapped(search: Search, term: Expr, scope: Scope) -> Unwrapping | None:
    if term.op in ZEROS:
        first, second = term.args[0], ZEROS[term.op]
        return Unwrapping(by(increasing_function, term.op, first, second), first - second)
    if term.op != "add":
        return None
    if found := _exponentiated(term, scope):
        return found
    sides = logarithms(search, term, scope)
    return sides and Unwrapping(by(increasing_function, "exp", *sides), sub(*sides))


def _exponentiated(term: Expr, scope: Scope) -> Unwrapping | None:
    """For a sum of small whole multiples of logarithms."""
    constants, powers = [], []
    for monomial, c in normal_form(term, scope.positive).items():
        summand = forms.expanded({monomial: fmpq(1)}, scope.axis.name)
        if not summand.free:
            constants.append(c * summand)
        elif summand.op == "log" and c.q == 1 and abs(c) <= MAX_LOG_MULTIPLE:
            powers.append(node("pow", summand.args[0], num(c)))
        else:
            return None
    constant = add(*sorted(constants, key=forms.rank))
    ordered = tuple(sorted(powers, key=forms.rank))
    if not powers:
        return None
    return Unwrapping(by(exponentiation, constant, ordered), mul(exp(constant), *ordered) - 1)


def essence(search: Search, term: Expr, scope: Scope) -> Expr:
    """The simplest term whose sign is in the way of knowing this one's."""
    samples, assumed = search.samples(scope), dict(scope.facts)
    for _ in range(MAX_UNWRAPPINGS):
        varying = [base for base in bases(term, scope) if base.free]
        open_ = [base for base in varying if assumed.get(base) not in EACH]
        mixed = [b for b in open_ if samples.against(b, POSITIVE) and samples.against(b, NEGATIVE)]
        term, *_ = mixed or varying[-1:] or [term]
        if not (inner := unwrapped(search, term, scope)):
            break
        term = inner.term
    if len(term.free) == 1:
        (name,) = term.free
        span = scope.ranges[name]
        for zero in zeros(term, name, scope):
            if zero.op == "num" and span.holds(zero.number) and span.value is None:
                return sym(name) - zero
    return term


def straightened(search: Search, term: Expr, scope: Scope) -> Expr:
    """x - c for a term that seems to change sign just where x = c: such a fact is easy to use."""
    samples = search.samples(scope)
    if any((line := as_linear(term, name)) and not line.slope.free for name in term.free):
        return term
    for name in forms.variables(term, scope):
        for zero in zeros(term, name, scope) or zeros(essence(search, term, scope), name, scope):
            offset = sym(name) - zero
            is_real = all(x.is_finite() for x in samples.values(offset))
            if is_real and samples.signs(offset * term) & NONZERO in (POSITIVE, NEGATIVE):
                return offset
    return term


def split_for(
    search: Search, scope: Scope, mixed: Which | None, along_axis: bool = False
) -> Idea | None:
    """Cases on a sign that was needed and is not the same for all parameter values."""
    names = mixed.term.free if mixed else frozenset()
    if not (mixed and names and names <= scope.ranges.keys()):
        return None
    if scope.axis.name in names and not along_axis:
        return None
    narrow = relevant(scope, names)
    term = essence(search, mixed.term, narrow)
    parts = _parts(search, mixed, term, narrow)
    return by(case_analysis, term, parts) if _divides(scope, term, parts) else None


def _divides(scope: Scope, term: Expr, parts: tuple[Signs, ...]) -> bool:
    return all(scope.assuming(term, signs) != scope for signs in parts)


def _parts(search: Search, mixed: Which, term: Expr, scope: Scope) -> tuple[Signs, ...]:
    """Two cases where that is all that was asked; else three."""
    options = mixed.options
    if len(options) != 2 or or_(*options) != ANY or NONZERO in options:
        return EACH
    samples = search.samples(scope)
    pairs = zip(samples.values(mixed.term), samples.values(term), strict=True)
    agreement = {sign_of(a * b) for a, b in pairs} - {0, NULL}
    if len(agreement) != 1:
        return EACH
    parts = options if agreement == {POSITIVE} else tuple(map(opposite, options))
    return parts if _divides(scope, term, parts) else EACH


def split_on(search: Search, claim: Assertion, mixed: Which | None) -> None:
    """If a sign differs between parameter values, the claim stands or falls with those cases."""
    if split := split_for(search, claim.scope, mixed):
        search.commit(claim, split)


def optional_split(search: Search, claim: Assertion, mixed: Which | None) -> None:
    """The same, where other ideas are left to try if it fails."""
    try:
        split_on(search, claim, mixed)
    except Stuck as failure:
        if failure.final and isinstance(claim, Sign):
            raise


def end_split(scope: Scope, only: str | None = None, inventive: bool = False) -> Idea | None:
    """Take one closed end of a range apart: families often degenerate there."""
    for name, span in scope.box:
        if only in (None, name) and span.value is None and (ends := closed_ends(span)):
            side = POSITIVE if ends[0] == span.lo else NEGATIVE
            return by(case_analysis, sym(name) - ends[0], (side, ANY ^ side), inventive=inventive)
    return None


def natural_split(scope: Scope, inventive: bool = False) -> Idea | None:
    """Cut a parameter's range where its family may change its nature, or else at an end."""
    for name, span in scope.box:
        if name != scope.axis.name and (c := natural_cut(span)) is not None:
            return by(case_analysis, sym(name) - c, (NEGATIVE, NONNEGATIVE), inventive=inventive)
    return end_split(scope, inventive=inventive)


def halving(scope: Scope, name: str, inventive: bool = False) -> Idea:
    cut = sym(name) - cut_point(scope.ranges[name])
    return by(case_analysis, cut, (NONPOSITIVE, NONNEGATIVE), inventive=inventive)


def tidy(search: Search, claim: Sign | Conditional) -> None:
    """Substitute what is fixed, and dismiss a case that has no points."""
    for name, span in claim.scope.box:
        if span.value is not None:
            search.commit(claim, by(elimination, name, num(span.value)))
    for idea in tidyings(search, claim.scope):
        if idea.rule is elimination:
            search.attempt(claim, idea)
            continue
        with search.at_level(min(search.level, 1)):
            search.attempt(claim, idea)


def tidyings(search: Search, scope: Scope) -> Iterator[Idea]:
    """Ways to solve the scope's equations, or to show that it is empty."""
    for fact, signs in scope.facts:
        if signs == NULL and fact.free:
            yield from _contradictions(search, scope)
            names = sorted(fact.free, key=lambda name: (name != scope.axis.name, name))
            if search.nesting(Truth):  # a claim's variables are all alike, so take the easiest
                names.sort(key=lambda name: as_linear(fact, name) is None)
            for name in names:
                yield from (by(elimination, name, value) for value in zeros(fact, name, scope))
    if scope.facts and not search.samples(scope).points:
        yield from _contradictions(search, scope)


def _contradictions(search: Search, scope: Scope) -> Iterator[Idea]:
    for fact, signs in reversed(scope.facts):
        seen = search.samples(scope.forgetting(fact)).signs(fact)
        if not seen & signs and not (signs & NULL and seen == NONZERO):
            yield by(contradiction, fact)
