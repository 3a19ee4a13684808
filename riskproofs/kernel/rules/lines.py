"""Calculus: the signs of a term along a line."""

from dataclasses import replace
from typing import Any

from riskproofs.formula.calculus import derivative
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ZERO, Expr, sym
from riskproofs.kernel.claims import Falsified, Limit, Pattern, Sign, Somewhere, Terms
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.reading import COMPARISONS
from riskproofs.kernel.registry import rule
from riskproofs.kernel.regularity import at, ensure_continuous
from riskproofs.kernel.scopes import Line, Scope
from riskproofs.kernel.signs import (
    ANY,
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    STRICT,
    WEAK,
    Signs,
    is_part,
    mirrored,
    of_product,
    opposite,
    within,
)

LONGEST_RUN = "+-" * 8
LOWER, UPPER = "l", "u"  # the letters that name a line's ends


def _pattern_from_slopes(
    term: Expr, line: Line, scope: Scope, slopes: str, ends: str, proof: Premises
) -> str:
    """A term changes sign at most once on each stretch where it is monotone."""
    ensure(slopes and slopes in LONGEST_RUN, "the slopes must alternate")
    proof.require(Pattern(derivative(term, line.name), slopes, line, scope))
    pattern = mirrored(slopes[0]) + slopes
    if LOWER in ends:
        proof.rise(ZERO, proof.require(Limit(term, False, line, scope)), WEAK[slopes[0]], scope)
        pattern = pattern[1:]
    if UPPER in ends:
        signs = opposite(WEAK[slopes[-1]])
        proof.rise(ZERO, proof.require(Limit(term, True, line, scope)), signs, scope)
        pattern = pattern[:-1]
    ensure(pattern, "no stretch is left")
    return pattern


@rule("from its slope and its end values")
def rolle(claim: Pattern, proof: Premises, slopes: str, ends: str) -> None:
    """Premises: t′ has the alternating weak signs `slopes`. At each of the `ends` named, l for the
    lower and u for the upper, the limit of t is 0 or on the side of 0 that t moves into from there.
    Conclusion: t has the signs `slopes`, preceded by the opposite of the first, and without the
    stretch at each end named; so it has any pattern of which that is a part.
    """
    pattern = _pattern_from_slopes(claim.term, claim.line, claim.scope, slopes, ends, proof)
    ensure(is_part(pattern, claim.pattern), "that is not the pattern")


@rule("from its slope in {0} and its end values")
def monotonicity(claim: Sign, proof: Premises, name: str, slopes: str, ends: str) -> None:
    """Premises: t is regular on the range of the variable `name`, with which no integrand
    in t moves. Along that range the premises of `rolle` leave t one weak sign. For a strict sign,
    the range is open and t has it somewhere.
    Conclusion: t has that sign.
    """
    span = claim.scope.ranges[name]
    # A weak sign extends to a closed end by continuity, and a strict one does not.
    ensure((span.lo_open and span.hi_open) or claim.signs & NULL, "the range must be open")
    line, scope = Line.across(name, span), claim.scope.without(name)
    proof.regular(claim.term, scope.with_range(name, span))
    ensure_continuous(claim.term, name)
    pattern = _pattern_from_slopes(claim.term, line, scope, slopes, ends, proof)
    ensure(pattern in WEAK and within(STRICT[pattern], claim.signs), "that is not the sign")
    if not claim.signs & NULL:
        # A zero would start a stretch of zeros, and an analytic function with one is zero.
        proof.require(Somewhere(claim.term, pattern, line, scope))


@rule("by the mean value theorem in {0}")
def mean_value_theorem(
    claim: Sign, proof: Premises, name: str, lo: Terms, hi: Terms, upper: bool, slope: Signs
) -> None:
    """Premises: the variable `name` lies on a line, from `lo` to `hi`; where one is not given, from
    the end of its range. No integrand in t moves along it. There t′ has the signs `slope`.
    The limit of t at the lower or `upper` end is 0 or has a claimed sign, and t moves from there
    only as the claimed signs allow.
    Conclusion: t has the signs.
    """
    whole, scope = Line.across(name, claim.scope.ranges[name]), claim.scope.without(name)
    line = replace(whole, lo=next(iter(lo), whole.lo), hi=next(iter(hi), whole.hi))
    ensure(claim.signs != NONZERO, "a limit and a slope could cancel")
    ensure(within(opposite(slope) if upper else slope, claim.signs), "that is not the sign")
    ensure_continuous(claim.term, name)
    proof.on_line(sym(name), line, claim.scope)
    proof.rise(
        ZERO, proof.require(Limit(claim.term, upper, line, scope)), claim.signs | NULL, scope
    )
    proof.signed(derivative(claim.term, name), slope, line.over(scope))


def is_affine(term: Expr, name: str) -> bool:
    """Whether a term is a·x + b as written, so that x has no say in where it is regular."""
    varying = [arg for arg in term.args if name in arg.free]
    linear = term.op == "add" or (term.op == "mul" and len(varying) == 1)
    return not varying or (linear and all(is_affine(arg, name) for arg in varying))


@rule("from its value at {0} = {1}, and its slope in {0}")
def extremum_on_curve(
    claim: Sign, proof: Premises, name: str, anchor: Expr, span: Range, kept: Terms, sides: Signs
) -> None:
    """Premises: no integrand in t moves with the variable `name`, called x. Its range is
    widened to `span`, and of the facts about it only those `kept` remain, which are affine in x and
    leave an interval. `anchor` is a regular term in the other variables, and lies in that interval.
    In the scope, x − `anchor` has the signs `sides`. On those sides of `anchor`, and at it, t is
    regular, and as x leaves `anchor` t moves weakly towards the claimed sign, which it has at
    `anchor`. If x is never `anchor` and the sign is strict, the slope is strict and the value weak.
    Conclusion: t has that sign.
    """
    term, scope, x = claim.term, claim.scope, sym(name)
    direction, rest = claim.signs & NONZERO, scope.without(name)
    ensure(direction in (POSITIVE, NEGATIVE), "that is not one sign")
    ensure(span.covers(scope.ranges[name]), "the range is narrowed")
    ensure_continuous(term, name)
    proof.in_range(anchor, span, rest)
    facts = tuple((fact, signs) for fact, signs in scope.facts if fact in kept)
    for fact, signs in facts:
        ensure(is_affine(fact, name) and signs != NONZERO, "a fact may leave a gap")
        proof.signed(at(fact, name, anchor), signs, rest)
    wider = replace(rest.with_range(name, span), facts=rest.facts + facts)
    if sides != ANY:
        proof.signed(x - anchor, sides, scope)
    slack = NULL if (sides | claim.signs) & NULL else 0  # in the slope; if none, the value has it
    for side in (NEGATIVE, POSITIVE):
        if sides & side and (closed := wider.assuming(x - anchor, side | NULL)):
            proof.regular(term, closed)
    proof.signed(at(term, name, anchor), claim.signs if slack else direction | NULL, rest)
    for side in (NEGATIVE, POSITIVE):
        if sides & side and (beyond := wider.assuming(x - anchor, side)):
            proof.signed(derivative(term, name), of_product(side, direction) | slack, beyond)


@rule("from its values at {0} = {1} and {0} = {2}, and its curvature in {0}")
def chord(claim: Sign, proof: Premises, name: str, lo: Expr, hi: Expr, span: Range) -> None:
    """Premises: no integrand in t moves with the variable `name`, called x, which lies
    from `lo` to `hi`: regular terms in the other variables, with values in `span`. On that closed
    interval t is regular, and at each end it has the claimed sign. Inside, t″ weakly has the other.
    Conclusion: t has that sign, as it lies beyond its chord.
    """
    term, x, rest = claim.term, sym(name), claim.scope.without(name)
    ensure(claim.signs & NONZERO in (POSITIVE, NEGATIVE), "that is not one sign")
    ensure_continuous(term, name)
    closed: Scope | None = rest.with_range(name, span)
    inside = closed
    for end, side in ((lo, POSITIVE), (hi, NEGATIVE)):
        proof.in_range(end, span, rest)
        proof.signed(x - end, side | NULL, claim.scope)
        closed = closed and closed.assuming(x - end, side | NULL)
        inside = inside and inside.assuming(x - end, side)
    if closed:
        proof.regular(term, closed)
    for end in (lo, hi):
        proof.signed(at(term, name, end), claim.signs, rest)
    if inside:
        proof.signed(derivative(derivative(term, name), name), opposite(claim.signs) | NULL, inside)


@rule("since it keeps one sign")
def constant_sign(claim: Pattern | Somewhere, proof: Premises, letter: str) -> None:
    """Premises: t has the sign `letter` on the whole line, strictly if the claim is strict, and the
    claim's pattern has that letter.
    Conclusion: the claim holds.
    """
    signs = (WEAK if isinstance(claim, Pattern) else STRICT)[letter]
    ensure(letter in claim.pattern, "that is not the sign")
    proof.signed(claim.term, signs, claim.line.over(claim.scope))


@rule("on each side of {0}")
def concatenation(claim: Pattern, proof: Premises, x: Expr, before: str, after: str) -> None:
    """Premises: `x` is on the line; t has the signs `before` up to it, and `after` from there.
    Conclusion: t has the one run of signs and then the other.
    """
    ensure(before and after and is_part(before + after, claim.pattern), "that is not the pattern")
    proof.on_line(x, claim.line, claim.scope)
    for line, pattern in zip(claim.line.halves(x), (before, after), strict=True):
        proof.require(Pattern(claim.term, pattern, line, claim.scope))


@rule("namely at {0}")
def point_value(claim: Somewhere, proof: Premises, x: Expr) -> None:
    """Premises: `x` is on the line, and t has the strict sign there.
    Conclusion: t has that sign somewhere.
    """
    ensure(claim.end is None, "one point says nothing about an end")
    proof.on_line(x, claim.line, claim.scope)
    proof.signed(at(claim.term, claim.line.name, x), STRICT[claim.pattern], claim.scope)


@rule("comparing its sides")
def counterexample_on_line(claim: Falsified, proof: Premises, number: int, letter: str) -> None:
    """Premises: the condition is a comparison, or joins some with "and". Inside the span, the sides
    of the one with this `number` equal terms, whose difference has somewhere the sign `letter`,
    which makes it false.
    Conclusion: the condition is not true there.
    """
    link = (claim.formula.args if claim.formula.op == "and" else (claim.formula,))[number]
    ensure(link.op in COMPARISONS, "that is not a comparison")
    ensure(not STRICT[letter] & COMPARISONS[link.op], "that sign makes it true")
    line = Line.across(claim.name, claim.span)
    first, second = (proof.term_of(side, line.over(claim.scope)) for side in link.args)
    proof.require(Somewhere(first - second, letter, line, claim.scope))


@rule("near an end, by its limit there")
def sign_of_limit(claim: Somewhere, proof: Premises, upper: bool) -> None:
    """Premises: the limit of t at an end has the strict sign.
    Conclusion: t has that sign near that end.
    """
    ensure(claim.end in (None, upper), "that is the other end")
    limit = proof.require(Limit(claim.term, upper, claim.line, claim.scope))
    proof.rise(ZERO, limit, STRICT[claim.pattern], claim.scope)


@rule("near an end, where it leaves zero")
def slope_near_end(claim: Somewhere, proof: Premises, upper: bool) -> None:
    """Premises: the limit of t at an end has the sign weakly, and near that end t moves strictly
    towards that sign as x leaves the end.
    Conclusion: t has the sign strictly near that end.
    """
    ensure(claim.end in (None, upper), "that is the other end")
    limit = proof.require(Limit(claim.term, upper, claim.line, claim.scope))
    proof.rise(ZERO, limit, WEAK[claim.pattern], claim.scope)
    letter = mirrored(claim.pattern) if upper else claim.pattern
    slope = derivative(claim.term, claim.line.name)
    proof.require(Somewhere(slope, letter, claim.line, claim.scope, upper))


@rule("on the side of {0}")
def restriction(claim: Somewhere | Limit, proof: Premises, x: Expr, upper: bool) -> Any:
    """Premises: `x` is on the line, and the claim holds between `x` and the end in question.
    Conclusion: the claim holds on the whole line.
    """
    end = claim.upper if isinstance(claim, Limit) else claim.end
    ensure(end in (None, upper), "that is the other end")
    proof.on_line(x, claim.line, claim.scope)
    return proof.require(replace(claim, line=claim.line.halves(x)[upper]))
