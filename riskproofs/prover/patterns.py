"""Tactics for the run of a term's signs along a line, and for a sign that it takes somewhere."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.tree import Expr, mul, num, sym
from riskproofs.kernel.claims import Pattern, Somewhere
from riskproofs.kernel.enclosures import code
from riskproofs.kernel.regularity import at
from riskproofs.kernel.rules.inequalities import points_of
from riskproofs.kernel.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    STRICT,
    is_part,
    mirrored,
)
from riskproofs.prover.analysis import quotients, slope_patterns
from riskproofs.prover.cases import optional_split, split_on, unwrapped
from riskproofs.prover.forms import factored
from riskproofs.prover.places import along, approximately, lowest, sign_changes
from riskproofs.prover.samples import sign_of
from riskproofs.prover.search import (
    INVENTIVE_WORK,
    Attempt,
    Attempts,
    Search,
    Stuck,
    by,
    deepened,
    tactic,
)
from riskproofs.prover.solving import near, rational, zeros
from riskproofs.prover.values import cut_point

END_WORK = 15_000  # for one limit
_LETTERS = {POSITIVE: "+", NEGATIVE: "-"}
_SHARES = [fmpq(a, b) for b in (2, 4, 10, 100, 10**4) for a in sorted({1, b - 1})]


def _reduced(search: Search, claim: Pattern | Somewhere) -> Attempts:
    """Leave out the factors that keep their sign."""
    points = points_of(claim)
    samples = search.samples(points, claim.line.name)
    search.spend(200 + 60 * code(claim.term).size)
    product = factored(claim.term, points.positive)
    steady, rest = [num(product.coefficient)], list[Expr]()
    for factor in product.factors:
        keeps = samples.signs(factor) & NONZERO != NONZERO
        (steady if keeps else rest).append(factor)
    if len(rest) == 1 and rest[0].op == "pow" and rest[0].args[1].is_integer:
        base, n = rest[0].args
        steady, rest = [*steady, base ** (n - 1)], [base]
    factor, core = mul(*steady), mul(*rest)
    if core is not claim.term:
        letter = _LETTERS.get(samples.signs(factor) & NONZERO, "+")
        failure = yield by("cancellation", factor, letter, core)
        yield from split_on(search, claim, failure.mixed)
        if code(core).size <= code(claim.term).size or failure.final:
            raise Stuck(False, failure.point)


def _unwrapped(search: Search, claim: Pattern | Somewhere) -> Attempts:
    if inner := unwrapped(search, claim.term, points_of(claim)):
        yield inner.how


def _via_quotient(
    search: Search, claim: Pattern | Somewhere, divisor: Expr, quotient: Expr, prove: Attempt
) -> Attempts:
    failure = None
    with search.allowing(INVENTIVE_WORK[search.level] + END_WORK):
        if quotient is claim.term:
            failure = search.failure_of(claim, prove)
        else:
            letter = _LETTERS[search.samples(points_of(claim)).signs(divisor)]
            pattern = claim.pattern if letter == "+" else mirrored(claim.pattern)
            failure = search.failure_of(replace(claim, term=quotient, pattern=pattern), prove)
            failure = failure or search.failure_of(
                claim, by("cancellation", divisor, letter, quotient)
            )
    yield from search.if_proved(claim)
    if failure:
        yield from optional_split(search, claim, failure.mixed)


@tactic(Pattern)
@deepened
def pattern(search: Search, claim: Pattern) -> Attempts:
    term, name, points = claim.term, claim.line.name, points_of(claim)
    samples = search.samples(points, name)
    seen = samples.patterns(term)
    if not all(is_part(run, claim.pattern) for run in seen):
        raise Stuck(final=True)
    for letter in dict.fromkeys(claim.pattern):
        if all(is_part(run, letter) for run in seen):
            failure = yield by("constant_sign", letter)
            if len(claim.pattern) == 1:
                raise failure
    if name not in term.free:
        raise (yield by("case_analysis", term, (NONNEGATIVE, NONPOSITIVE)))
    yield from _reduced(search, claim)
    yield from _unwrapped(search, claim)
    if not claim.scope.box:
        yield from _joined(search, claim)
    if not search.level and claim.scope.box:
        return
    found = []
    for divisor, quotient in quotients(search, term, name, points):
        flipped = search.samples(points).signs(divisor) == NEGATIVE
        wanted = mirrored(claim.pattern) if flipped else claim.pattern
        runs = slope_patterns(search, quotient, name, points)
        for slopes, ends in _slopes_for(wanted):
            if runs and all(is_part(run, slopes) for run in runs):
                size = len(slopes), code(derivative(quotient, name)).size
                inventive = search.level > 0
                if inventive or len(slopes) == 1:
                    found.append(
                        (size, divisor, quotient, by("rolle", slopes, ends, inventive=inventive))
                    )
    for _, divisor, quotient, attempt in sorted(found, key=lambda item: item[0])[:5]:
        yield from _via_quotient(search, claim, divisor, quotient, attempt)
    if search.level >= 2:
        yield from _halved(search, claim)


def _slopes_for(pattern: str) -> list[tuple[str, str]]:
    """The patterns of the slope, and the ends to be looked at, that give a pattern."""
    last = mirrored(pattern[-1])
    options = [(pattern[1:], ""), (pattern, "l"), (pattern[1:] + last, "u"), (pattern + last, "lu")]
    return [(slopes, ends) for slopes, ends in options if slopes]


def _joined(search: Search, claim: Pattern) -> Attempts:
    """With no parameters: cut at the sign change if it has a closed form, else around it."""
    changes = sign_changes(search, claim.term, claim.line)
    if len(changes) != 1 or len(claim.pattern) != 2:
        return
    place = changes[0]
    if place.op != "root":
        yield by("concatenation", place, *claim.pattern)
        return
    (lo, hi), before, after = place.args[2:], claim.pattern[0], claim.pattern[1]
    rest = replace(claim, line=claim.line.halves(lo)[1])
    middle = replace(claim, line=rest.line.halves(hi)[0])
    if not search.failure_of(middle, by("rolle", after, "")) and not search.failure_of(
        rest, by("concatenation", hi, claim.pattern, after)
    ):
        yield by("concatenation", lo, before, claim.pattern)


def _halved(search: Search, claim: Pattern | Somewhere) -> Attempts:
    for name in sorted(claim.term.free - {claim.line.name}):
        cut = sym(name) - cut_point(claim.scope.ranges[name])
        yield by("case_analysis", cut, (NONPOSITIVE, NONNEGATIVE), inventive=True)


@tactic(Somewhere)
@deepened
def somewhere(search: Search, claim: Somewhere) -> Attempts:
    term, line, points = claim.term, claim.line, points_of(claim)
    signs, outer = STRICT[claim.pattern], search.samples(claim.scope)
    if claim.end is None:
        tries = 0
        for x in _places(search, claim):
            value = at(term, line.name, x)
            if outer.points and outer.against(value, signs) is None and outer.signs(value):
                failure = yield by("point_value", x)
                tries += 1
                if not failure.final or tries == 3:
                    break
    samples = search.samples(points, line.name)
    if samples.against(term, signs) is None:
        yield by("constant_sign", claim.pattern)
    yield from _reduced(search, claim)
    ends = (False, True) if claim.end is None else (claim.end,)
    for upper in sorted(ends, key=lambda upper: -_agreement(search, claim, upper)):
        for divisor, quotient in quotients(search, term, line.name, points)[:7]:
            yield from _via_quotient(search, claim, divisor, quotient, by("sign_of_limit", upper))
    if search.level:
        yield from _unwrapped(search, claim)
        for upper in ends:
            if _agreement(search, claim, upper):
                yield by("slope_near_end", upper, inventive=True)
    if search.level and claim.end is None:
        for x in zeros(derivative(term, line.name), line.name, points.positive):
            yield by("point_value", x)
    if search.level >= 2:
        yield from _halved(search, claim)


def _agreement(search: Search, claim: Somewhere, upper: bool) -> int:
    """In how many rows of samples the term has the sign at this end."""
    runs = search.samples(points_of(claim), claim.line.name).patterns(claim.term)
    return sum((run[-1:] if upper else run[:1]) == claim.pattern for run in runs)


def _places(search: Search, claim: Somewhere) -> list[Expr]:
    """Points of the line: simple ones, then the ones that do best in the samples."""
    places = [along(claim.line, share) for share in _SHARES]
    if not any(isinstance(end, Expr) and end.free for end in (claim.line.lo, claim.line.hi)):
        samples = search.samples(points_of(claim), claim.line.name)
        good = [
            point[claim.line.name]
            for point, value in zip(samples.points, samples.values(claim.term), strict=True)
            if sign_of(value) == STRICT[claim.pattern]
        ]
        places += dict.fromkeys(num(rational(x)) for x in good)
        if search.level and claim.line.name == "p" and len(claim.scope.box) <= 1:
            places = [*_best_at_ends(search, claim), *places]
    return places[:40]


def _best_at_ends(search: Search, claim: Somewhere) -> Iterator[Expr]:
    """Near a threshold only a narrow stretch of p will do; find it at the parameter's ends."""
    term = claim.term if claim.pattern == "-" else -claim.term
    lo, hi = (approximately(end) for end in (claim.line.lo, claim.line.hi) if isinstance(end, Expr))
    ends = [at(term, name, num(x)) for name, span in claim.scope.box for x in span[:2] if x]
    for fixed in ends if claim.scope.box else [term]:
        for x, _ in lowest(search, fixed, lo, hi)[:1]:
            yield num(near(x, rational(min(x - lo, hi - x)) / 2**40))
