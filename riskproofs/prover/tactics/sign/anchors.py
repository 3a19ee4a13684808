"""A sign from the value on a curve x = anchor, away from which the term moves towards that sign.

The curve is where the term is least: a critical point in x, a bound on x, or where it is tight.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import chain, islice
from typing import NamedTuple

from flint import fmpq

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, ZERO, Expr, num, subterms, sym
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.regularity import at, conditions
from riskproofs.kernel.rules.lines import chord, extremum_on_curve, is_affine
from riskproofs.kernel.scopes import Scope, bounds
from riskproofs.kernel.signs import (
    ANY,
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    of_product,
    opposite,
)
from riskproofs.prover.algebra.forms import Product, groups, is_whole_power, variables
from riskproofs.prover.algebra.solving import as_linear, zeros
from riskproofs.prover.sampling.samples import Samples, sign_of
from riskproofs.prover.search import Idea, Memory, Search, by
from riskproofs.prover.tactics.cases import bases
from riskproofs.prover.tactics.sign import slopes

SOLVING_WORK = 600
_HALF_LINE, _LINE = Range(fmpq(0), None, True, True), Range(None, None, True, True)


class Descent(NamedTuple):
    """term / divisor has its sign by this rule, and its slope is this hard."""

    divisor: Expr
    quotient: Expr
    how: Idea
    hardness: tuple[int, ...]


_DESCENTS = Memory[Sign, list[Descent]]()
_BASES = Memory[tuple[Expr, frozenset[str]], list[Expr]]()  # each with the positive variables
_CROSSINGS = Memory[tuple[Expr, str, frozenset[str]], list[Expr]]()


def descents(search: Search, claim: Sign) -> list[Descent]:
    """All that the samples support, with the simplest slopes first."""
    known = _DESCENTS.of(search)
    if claim not in known:
        found: list[Descent] = []
        for name in variables(claim.term, claim.scope):
            with suppress(NoDerivativeError, *REFUSALS):
                found += _descents_in(search, claim, name)
        known[claim] = sorted(found, key=lambda descent: descent.hardness)
    return known[claim]


def _descents_in(search: Search, claim: Sign, name: str) -> Iterator[Descent]:
    scope, samples = claim.scope, search.samples(claim.scope)
    usual = landmarks(search, claim, name)
    for divisor, quotient in _quotients(search, claim.term, name, scope):
        signs = of_product(claim.signs, samples.signs(divisor))
        slope = derivative(quotient, name)
        if not samples.signs(slope) & NONZERO:
            continue
        turns = samples.signs(slope) & NONZERO == NONZERO
        critical = crossings(search, slope, name, scope) if turns else ()
        for anchor in chain(usual, critical):
            if _moves_away(samples, slope, sym(name) - anchor, signs) and (
                how := _from_anchor(search, Sign(quotient, signs, scope), name, anchor)
            ):
                yield Descent(divisor, quotient, how, hardness(search, slope, scope))
                break
        else:
            curvature = derivative(slope, name)
            if samples.agree(curvature, opposite(signs) | NULL) and (
                how := _by_chord(search, Sign(quotient, signs, scope), name, usual)
            ):
                yield Descent(divisor, quotient, how, hardness(search, curvature, scope))


def _moves_away(samples: Samples, slope: Expr, offset: Expr, signs: Signs) -> bool:
    pairs = zip(samples.values(slope), samples.values(offset), strict=True)
    return not any(sign_of(a * b) & NONZERO & ~signs for a, b in pairs)


def hardness(search: Search, term: Expr, scope: Scope) -> tuple[int, ...]:
    """Of the hardest factor: whether it has several variables, its functions, and its size."""

    def measure(factor: Expr) -> tuple[int, ...]:
        parts = [part for part in subterms(factor) if part.free]
        functions = sum(map(is_transcendental, parts))
        return len(factor.free) > 1, functions, len(parts)

    sums = [base for base in _bases(search, term, scope) if base.op == "add"]
    plain = search.samples(scope).signs
    mixed = [s for s in sums if reduce(int.__or__, map(plain, s.args)) & NONZERO == NONZERO]
    return max(map(measure, mixed), default=(0, 0, 0))


def is_transcendental(part: Expr) -> bool:
    return bool(part.free) and part.op not in ("sym", "add", "mul") and not is_whole_power(part)


def _quotients(search: Search, term: Expr, name: str, scope: Scope) -> list[tuple[Expr, Expr]]:
    """The usual ones, and that by the factors which all the transcendental summands share."""
    found = dict(slopes.quotients(search, term, name, scope))
    parts = groups(term, name, scope)
    hard = [
        slopes.steady_factors(search, part, name, scope)
        for part in parts
        if any(is_transcendental(x) and name in x.free for x in subterms(part.expr))
    ]
    if hard:
        shared = {b: e for b, e in hard[0].powers.items() if all(b in h.powers for h in hard)}
        divisor = Product(fmpq(1), shared, hard[0].main)
        found.setdefault(divisor.expr, slopes.divided(parts, divisor))
    samples = search.samples(scope)
    steady = [(d, q) for d, q in found.items() if samples.signs(d) in (POSITIVE, NEGATIVE)]
    # A divisor's own sign must not be as hard as the claim.
    limit = hardness(search, term, scope)[:2]
    plain = [(d, q) for d, q in steady if not any(map(_is_mixed_logarithm, (d, *d.args)))]
    return [(d, q) for d, q in plain if d is ONE or hardness(search, d, scope)[:2] < limit]


def _is_mixed_logarithm(factor: Expr) -> bool:
    return factor.op == "log" and len(factor.free) > 1


def crossings(search: Search, term: Expr, name: str, scope: Scope) -> Iterator[Expr]:
    """Closed forms for where the factors of a term vanish."""
    known, key = _CROSSINGS.of(search), (term, name, scope.positive)
    if key not in known:
        varying = [base for base in _bases(search, term, scope) if name in base.free]
        search.spend(SOLVING_WORK * len(varying))
        known[key] = [x for base in varying for x in zeros(base, name, scope)]
    yield from known[key]


def _bases(search: Search, term: Expr, scope: Scope) -> list[Expr]:
    """A term's factors, paid for once."""
    known, key = _BASES.of(search), (term, scope.positive)
    if key not in known:
        search.factored(term, scope)
        known[key] = bases(term, scope)
    return known[key]


def fences(search: Search, scope: Scope, name: str) -> list[Expr]:
    """The values of a variable at which a fact of the scope may cease to hold."""
    facts = [fact for fact, _ in scope.facts if name in fact.free]
    return [x for fact in facts for x in crossings(search, fact, name, scope)]


def landmarks(search: Search, claim: Sign, name: str) -> list[Expr]:
    """Values of a variable at which a claim may be tight: its bounds, and simple curves."""
    term, scope, span = claim.term, claim.scope, claim.scope.ranges[name]
    others = [sym(other) for other in sorted(term.free - {name})]
    limits = fences(search, scope, name)
    found = [*limits, *[num(end) for end in (span.lo, span.hi) if end is not None]]
    found += [ZERO, ONE, *others, *[form for y in others for form in (-y, 1 - y, 1 / y)]]
    for part in subterms(term):  # where an inner argument takes its usual value
        inner = part.args[0] if is_transcendental(part) else ZERO
        if line := as_linear(inner - int(part.op in ("log", "pow")), name):
            found.append(line.zero)
    for other in others:  # along a tight curve every slope vanishes
        slope = derivative(term, other.name)
        if search.samples(scope).signs(slope) & NONZERO == NONZERO:
            found += crossings(search, slope, name, scope)
    found += [2 * fence for fence in limits]  # the mirror image of 0
    return list(dict.fromkeys(found))


def _from_anchor(search: Search, claim: Sign, name: str, anchor: Expr) -> Idea | None:
    """The rule's arguments, if the samples agree at the anchor and along whole rows."""
    scope, offset = claim.scope, sym(name) - anchor
    rest, reaches = search.samples(scope.without(name)), _may_vanish(offset, scope)
    at_anchor = claim if reaches else replace(claim, signs=claim.signs | NULL)
    span = _holds_at(search, at_anchor, name, anchor) and _span(search, scope, name, anchor)
    if not span:
        return None
    # Rows between curved bounds are found by trial, which costs too much.
    is_straight = all(is_affine(fact, name) for fact, _ in scope.facts)
    rows = search.samples(scope, name if is_straight else None)
    if not _moves_away(rows, derivative(claim.term, name), offset, claim.signs):
        return None
    seen = (search.samples(scope).signs(offset) | rows.signs(offset)) & NONZERO
    sides = (seen or ANY) | NULL * reaches
    kept = tuple(
        fact
        for fact, signs in scope.facts
        if name in fact.free and is_affine(fact, name) and signs != NONZERO
        if rest.signs(at(fact, name, anchor)) & NONZERO
        and rest.agree(at(fact, name, anchor), signs)
    )
    return by(extremum_on_curve, name, anchor, span, kept, sides)


def _by_chord(search: Search, claim: Sign, name: str, places: list[Expr]) -> Idea | None:
    """The rule's arguments, if the claim seems to hold at some place on each side."""
    samples, ends = search.samples(claim.scope), list[Expr]()
    for side in (POSITIVE, NEGATIVE):
        beyond = (x for x in places if samples.signs(sym(name) - x) & NONZERO == side)
        ends += islice((x for x in beyond if _holds_at(search, claim, name, x)), 1)
    span = len(ends) == 2 and _span(search, claim.scope, name, *ends)
    return by(chord, name, *ends, span) if span else None


def _holds_at(search: Search, claim: Sign, name: str, place: Expr) -> bool:
    """Whether the term seems to be regular there, and to have its sign."""
    rest = search.samples(claim.scope.without(name))
    needed = [*conditions(place), *[(at(t, name, place), s) for t, s in conditions(claim.term)]]
    regular = all(rest.signs(t) and rest.agree(t, signs) for t, signs in needed)
    return regular and rest.agree(at(claim.term, name, place), claim.signs)


def _span(search: Search, scope: Scope, name: str, *places: Expr) -> Range | None:
    """The variable's range, widened no more than these places need."""
    rest, own = search.samples(scope.without(name)), scope.ranges[name]
    closure = Range(own.lo, own.hi, own.lo is None, own.hi is None)
    one_end = closure._replace(hi_open=own.hi_open), closure._replace(lo_open=own.lo_open)
    ranges = [span for x, span in scope.box if x != name and any(x in y.free for y in places)]
    for span in (own, *one_end, closure, *ranges, _HALF_LINE, _LINE):
        inside = (rest.agree(t, signs) for place in places for t, signs in bounds(place, span))
        if span.covers(own) and all(inside):
            return span
    return None


def _may_vanish(offset: Expr, scope: Scope) -> bool:
    """x - anchor is taken to reach zero, unless a strict bound says otherwise."""
    limits = [*scope.facts, *[f for x in offset.free for f in bounds(sym(x), scope.ranges[x])]]
    strict = [t for t, signs in limits if not signs & NULL and offset.free <= t.free]
    return not any(base in bases(t, scope) for t in strict for base in bases(offset, scope))


def tight_curves(search: Search, claim: Sign, name: str) -> list[Expr]:
    """The landmarks at which the term seems to vanish."""
    rest = search.samples(claim.scope.without(name))
    return [
        anchor
        for anchor in landmarks(search, claim, name)
        if all(x.is_finite() and x.contains(0) for x in rest.values(at(claim.term, name, anchor)))
    ]
