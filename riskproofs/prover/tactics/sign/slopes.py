"""A sign from derivatives: of a quotient that is monotone, or at a zero of high order."""

from typing import NamedTuple

from flint import fmpq

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, Expr, add, sym
from riskproofs.kernel.claims import Pattern, Sign
from riskproofs.kernel.enclosures import code, cost
from riskproofs.kernel.regularity import binders
from riskproofs.kernel.rules.cases import case_analysis
from riskproofs.kernel.rules.inequalities import identity
from riskproofs.kernel.rules.lines import LOWER, UPPER, monotonicity, rolle
from riskproofs.kernel.scopes import Line, Scope
from riskproofs.kernel.signs import (
    ANY,
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    WEAK,
    is_part,
    of_product,
    opposite,
)
from riskproofs.prover.algebra.forms import Product, base_and_exponent, groups, simplified
from riskproofs.prover.sampling.samples import LETTERS, SAMPLE_BITS
from riskproofs.prover.search import INVENTIVE_WORK, Search, by
from riskproofs.prover.tactics.cases import end_split, optional_split
from riskproofs.prover.tactics.sign.detours import as_product

MAX_DIVISORS, MAX_QUOTIENTS, DIVISION_WORK = 8, 4, 100
MAX_ORDER, MAX_SIZE, DERIVATIVE_WORK = 14, 400, 100
_REACHES = [fmpq(1, n) for n in (1, 2, 4, 16, 256)]  # from a flat end, as shares of the range


def quotients(search: Search, term: Expr, name: str, scope: Scope) -> list[tuple[Expr, Expr]]:
    """Ways to write a term as divisor * quotient, so that differentiating removes a summand."""
    parts, found = groups(term, name, scope), {ONE: term}
    for part in parts[:MAX_DIVISORS]:
        whole = steady_factors(search, part, name, scope)
        algebraic = whole.keeping(_is_algebraic)
        divisors = [algebraic, algebraic.keeping(lambda factor: factor.op == "exp")]
        # Dividing by a logarithm only makes matters worse, unless it is a power of one.
        for divisor in divisors + [whole] * (whole.expr.op not in ("log", "Phi_inv")):
            if divisor.expr not in found:
                search.spend(DIVISION_WORK * len(parts))
                found[divisor.expr] = divided(parts, divisor)
    return list(found.items())


def steady_factors(search: Search, part: Product, name: str, scope: Scope) -> Product:
    samples = search.samples(scope)
    return part.keeping(lambda f: name in f.free and samples.signs(f) in (POSITIVE, NEGATIVE))


def _is_algebraic(factor: Expr) -> bool:
    base, _ = base_and_exponent(factor)
    return base.op in ("sym", "add", "exp")


def divided(parts: tuple[Product, ...], divisor: Product) -> Expr:
    return add(*[(part / divisor).expr for part in parts])


def slope_patterns(search: Search, term: Expr, name: str, scope: Scope) -> set[str] | None:
    try:
        return search.samples(scope, name).patterns(derivative(term, name))
    except NoDerivativeError:
        return None


class Quotient(NamedTuple):
    """term / divisor, whose slope is seen to have these signs, and the ends to be looked at."""

    divisor: Expr
    term: Expr
    slopes: str
    ends: str


def simplest_first(found: list[Quotient], name: str) -> list[Quotient]:
    return sorted(found, key=lambda q: (len(q.slopes), code(derivative(q.term, name)).size))


def by_monotonicity(search: Search, claim: Sign, name: str) -> None:
    """A quotient has the sign if it starts with it and moves on that way, or is an arch."""
    span = claim.scope.ranges[name]
    scope = claim.scope.without(name).with_range(name, Range(span.lo, span.hi, True, True))
    if not search.samples(scope, name).agree(claim.term, claim.signs | NULL):
        return
    found = []
    for divisor, quotient in quotients(search, claim.term, name, scope):
        side = search.samples(scope).signs(divisor)
        runs = slope_patterns(search, quotient, name, scope)
        up, down = "+-" if of_product(claim.signs, side) & POSITIVE else "-+"
        for slopes, ends in ((up, LOWER), (down, UPPER), (up + down, LOWER + UPPER)):
            if runs and all(is_part(run, slopes) for run in runs):
                found.append(Quotient(divisor, quotient, slopes, ends))
                break
    for divisor, quotient, slopes, ends in simplest_first(found, name)[:MAX_QUOTIENTS]:
        needs_open_range = divisor is not ONE or not claim.signs & NULL
        if needs_open_range and (split := end_split(claim.scope, name)):
            search.attempt(claim, split)
            return
        how = by(monotonicity, name, slopes, ends, inventive=True)
        failure = as_product(search, claim, divisor, quotient, how)
        search.stop_if_proved(claim)
        if failure and failure.mixed and name not in failure.mixed.term.free:
            optional_split(search, claim, failure.mixed)


def by_concavity(search: Search, claim: Sign, name: str) -> None:
    """A quotient that is plainly concave in one variable is least at an end of its range."""
    span, samples = claim.scope.ranges[name], search.samples(claim.scope)
    if span.lo is None or span.hi is None or not claim.signs & NULL:
        return
    line, others = Line.across(name, span), claim.scope.without(name)
    if any(name in fact.free for fact, _ in claim.scope.facts) or binders(claim.term):
        return
    parts, (up, down) = groups(claim.term, name, claim.scope), "+-"
    if claim.signs & NEGATIVE:
        up, down = down, up
    options = {ONE: claim.term}
    for part in parts[:MAX_DIVISORS]:  # over one exponential, the others are still convex
        growth = part.keeping(lambda factor: _is_exponential(factor, name))
        options.setdefault(growth.expr, divided(parts, growth))
    for divisor, quotient in options.items():
        try:
            slope = derivative(quotient, name)
            bend = derivative(slope, name)
        except NoDerivativeError:
            return
        if not samples.agree(bend, WEAK[down]):
            continue
        with search.at_level(0), search.allowing(INVENTIVE_WORK[1]):
            search.failure_of(Pattern(slope, up + down, line, others), by(rolle, down, ""))
        if Pattern(slope, up + down, line, others) in search.proofs:
            with search.allowing(INVENTIVE_WORK[2]):
                how = by(monotonicity, name, up + down, LOWER + UPPER)
                as_product(search, claim, divisor, quotient, how)
            search.stop_if_proved(claim)


def _is_exponential(factor: Expr, name: str) -> bool:
    return factor.op in ("exp", "pow") and name in factor.args[-1].free


def flat_end(search: Search, claim: Sign, name: str, upper: bool) -> None:
    """A zero of high order at an end: differentiate until it is gone, then integrate back.

    It is for a weak sign of a term in one variable that is analytic at the end.
    """
    span = claim.scope.ranges[name]
    if len(claim.scope.box) > 1 or not claim.signs & NULL or span.lo is None or span.hi is None:
        return
    end, other = (span.hi, span.lo) if upper else (span.lo, span.hi)
    chain = _derivatives(search, claim, name, end)
    if len(chain) <= 2:  # a simple zero needs no such care
        return
    signs = [opposite(claim.signs) if upper and k % 2 else claim.signs for k in range(len(chain))]
    for share in _REACHES:
        cut = end + (other - end) * share
        piece = Range(min(end, cut), max(end, cut), True, True)
        scope = claim.scope.without(name).with_range(name, piece)
        if search.samples(scope).agree(chain[-1], signs[-1]):
            break
    else:
        return
    with search.allowing(2 * INVENTIVE_WORK[search.level] + INVENTIVE_WORK[2]):
        for k in reversed(range(len(chain) - 1)):
            slope = derivative(chain[k], name)
            how = by(monotonicity, name, LETTERS[signs[k + 1] & NONZERO], UPPER if upper else LOWER)
            if slope is not chain[k + 1] and slope.free:
                search.failure_of(Sign(slope, signs[k + 1], scope), by(identity, chain[k + 1]))
            if search.failure_of(Sign(chain[k], signs[k], scope), how):
                return
        search.stop_if_proved(claim)
        side = POSITIVE if upper else NEGATIVE
        search.attempt(
            claim, by(case_analysis, sym(name) - cut, (side, ANY ^ side)) if share < 1 else how
        )


def _derivatives(search: Search, claim: Sign, name: str, end: fmpq) -> list[Expr]:
    """The term and its derivatives, up to the first that is not zero at the end."""
    chain = [claim.term]
    while len(chain) <= MAX_ORDER and cost(chain[-1]) <= MAX_SIZE:
        search.spend(DERIVATIVE_WORK * cost(chain[-1]))
        with working_precision(SAMPLE_BITS):
            value = ball(chain[-1], {name: end})
        if not value.is_finite():
            break
        if not value.contains(0):
            return chain
        chain.append(simplified(derivative(chain[-1], name), claim.scope))
    return []
