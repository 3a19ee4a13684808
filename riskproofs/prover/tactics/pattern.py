"""Tactics for the run of a term's signs along a line, and for a sign that it takes somewhere."""

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.tree import Expr, mul, num
from riskproofs.kernel import signs
from riskproofs.kernel.claims import Pattern, Somewhere
from riskproofs.kernel.enclosures import code
from riskproofs.kernel.regularity import at
from riskproofs.kernel.rules import lines
from riskproofs.kernel.rules.cases import case_analysis
from riskproofs.kernel.rules.inequalities import cancellation, points_of
from riskproofs.kernel.signs import NEGATIVE, NONZERO, STRICT, is_part, mirrored
from riskproofs.prover.algebra.forms import is_whole_power
from riskproofs.prover.algebra.rationals import near, rational
from riskproofs.prover.algebra.solving import zeros
from riskproofs.prover.sampling.points import along, is_fixed
from riskproofs.prover.sampling.samples import LETTERS, sign_of
from riskproofs.prover.scouting.places import extent, lowest, sign_changes
from riskproofs.prover.search import INVENTIVE_WORK, Idea, Search, Stuck, by, deepened
from riskproofs.prover.tactics.cases import halving, optional_split, split_on, unwrapped
from riskproofs.prover.tactics.sign.calculus import BOLD
from riskproofs.prover.tactics.sign.slopes import (
    Quotient,
    quotients,
    simplest_first,
    slope_patterns,
)

END_WORK = 15_000  # for one limit
MAX_TURNING, MAX_AT_ENDS = 5, 7  # quotients to try: for a pattern, and for a sign near an end
MAX_PLACES, MAX_FALSE_PLACES, DIP_GAP = 40, 3, fmpq(1, 2**40)
_SHARES = [fmpq(a, b) for b in (2, 4, 10, 100, 10**4) for a in sorted({1, b - 1})]


def _by_cancelling(search: Search, claim: Pattern | Somewhere) -> None:
    """Leave out the factors that keep their sign."""
    points = points_of(claim)
    samples = search.samples(points, claim.line.name)
    product = search.factored(claim.term, points)
    steady, rest = [num(product.coefficient)], list[Expr]()
    for factor in product.factors:
        keeps = samples.signs(factor) & NONZERO != NONZERO
        (steady if keeps else rest).append(factor)
    if len(rest) == 1 and is_whole_power(rest[0]):
        base, n = rest[0].args
        steady, rest = [*steady, base ** (n - 1)], [base]
    factor, core = mul(*steady), mul(*rest)
    if core is not claim.term:
        letter = LETTERS.get(samples.signs(factor) & NONZERO, "+")
        failure = search.attempt(claim, by(cancellation, factor, letter, core))
        split_on(search, claim, failure.mixed)
        if code(core).size <= code(claim.term).size or failure.final:
            raise Stuck(False, failure.point)


def _via_quotient(
    search: Search, claim: Pattern | Somewhere, divisor: Expr, quotient: Expr, prove: Idea
) -> None:
    """Divide by a factor of one sign, and prove the claim of the quotient in a given way."""
    failure = None
    with search.allowing(INVENTIVE_WORK[search.level] + END_WORK):
        if quotient is claim.term:
            failure = search.failure_of(claim, prove)
        else:
            letter = LETTERS[search.samples(points_of(claim)).signs(divisor)]
            pattern = claim.pattern if letter == "+" else mirrored(claim.pattern)
            failure = search.failure_of(replace(claim, term=quotient, pattern=pattern), prove)
            failure = failure or search.failure_of(
                claim, by(cancellation, divisor, letter, quotient)
            )
    search.stop_if_proved(claim)
    if failure:
        optional_split(search, claim, failure.mixed)


def _unwrapped(search: Search, claim: Pattern | Somewhere) -> None:
    """Strip an increasing function, such as a logarithm, that does not change the sign."""
    if inner := unwrapped(search, claim.term, points_of(claim)):
        search.attempt(claim, inner.how)


@deepened
def pattern(search: Search, claim: Pattern) -> None:
    """Reduce to a core that changes sign; then count its turns, by Rolle's theorem."""
    term, name, points = claim.term, claim.line.name, points_of(claim)
    samples = search.samples(points, name)
    seen = samples.patterns(term)
    if not all(is_part(run, claim.pattern) for run in seen):
        raise Stuck(final=True)
    for letter in dict.fromkeys(claim.pattern):
        if all(is_part(run, letter) for run in seen):
            failure = search.attempt(claim, by(lines.constant_sign, letter))
            if len(claim.pattern) == 1:
                raise failure
    if name not in term.free:
        search.commit(claim, by(case_analysis, term, (signs.NONNEGATIVE, signs.NONPOSITIVE)))
    _by_cancelling(search, claim)
    _unwrapped(search, claim)
    if not claim.scope.box:
        _joined(search, claim)
    if search.level or not claim.scope.box:
        _by_rolle(search, claim)
    _halved(search, claim)


def _by_rolle(search: Search, claim: Pattern) -> None:
    """A quotient changes sign at most once on each stretch where it is monotone."""
    term, name, points = claim.term, claim.line.name, points_of(claim)
    found, inventive = [], search.level > 0
    for divisor, quotient in quotients(search, term, name, points):
        flipped = search.samples(points).signs(divisor) == NEGATIVE
        wanted = mirrored(claim.pattern) if flipped else claim.pattern
        runs = slope_patterns(search, quotient, name, points)
        for slopes, ends in _slopes_for(wanted):
            if runs and (inventive or len(slopes) == 1) and all(is_part(r, slopes) for r in runs):
                found.append(Quotient(divisor, quotient, slopes, ends))
    for divisor, quotient, slopes, ends in simplest_first(found, name)[:MAX_TURNING]:
        _via_quotient(
            search, claim, divisor, quotient, by(lines.rolle, slopes, ends, inventive=inventive)
        )


def _slopes_for(pattern: str) -> list[tuple[str, str]]:
    """The patterns of the slope, and the ends to be looked at, that give a pattern."""
    last, rest = mirrored(pattern[-1]), pattern[1:]
    options = [
        (rest, ""),
        (pattern, lines.LOWER),
        (rest + last, lines.UPPER),
        (pattern + last, lines.LOWER + lines.UPPER),
    ]
    return [(slopes, ends) for slopes, ends in options if slopes]


def _joined(search: Search, claim: Pattern) -> None:
    """With no parameters: cut at the sign change if it has a closed form, else around it."""
    changes = sign_changes(search, claim.term, claim.line, claim.scope)
    if len(changes) != 1 or len(claim.pattern) != 2:
        return
    place = changes[0]
    if place.op != "root":
        search.attempt(claim, by(lines.concatenation, place, *claim.pattern))
        return
    (_, _, lo, hi), (before, after) = place.args, list(claim.pattern)
    rest = replace(claim, line=replace(claim.line, lo=lo))
    middle = replace(claim, line=replace(rest.line, hi=hi))
    failure = search.failure_of(middle, by(lines.rolle, after, ""))
    if not (failure or search.failure_of(rest, by(lines.concatenation, hi, claim.pattern, after))):
        search.attempt(claim, by(lines.concatenation, lo, before, claim.pattern))


def _halved(search: Search, claim: Pattern | Somewhere) -> None:
    """As a last resort, halve the range of a parameter."""
    for name in sorted(claim.term.free - {claim.line.name}) if search.level >= BOLD else ():
        search.attempt(claim, halving(claim.scope, name, inventive=True))


@deepened
def somewhere(search: Search, claim: Somewhere) -> None:
    """Try points that the samples favour; then the limit, or the slope, at an end."""
    term, line, points = claim.term, claim.line, points_of(claim)
    wanted, outer = STRICT[claim.pattern], search.samples(claim.scope)
    if claim.end is None:
        tries = 0
        for x in _places(search, claim):
            value = at(term, line.name, x)
            if outer.points and outer.against(value, wanted) is None and outer.signs(value):
                failure = search.attempt(claim, by(lines.point_value, x))
                tries += 1
                if not failure.final or tries == MAX_FALSE_PLACES:
                    break
    samples = search.samples(points, line.name)
    if samples.against(term, wanted) is None:
        search.attempt(claim, by(lines.constant_sign, claim.pattern))
    _by_cancelling(search, claim)
    ends = (False, True) if claim.end is None else (claim.end,)
    for upper in sorted(ends, key=lambda upper: -_agreement(search, claim, upper)):
        for divisor, quotient in quotients(search, term, line.name, points)[:MAX_AT_ENDS]:
            _via_quotient(search, claim, divisor, quotient, by(lines.sign_of_limit, upper))
    if search.level:
        _unwrapped(search, claim)
        for upper in ends:
            if _agreement(search, claim, upper):
                search.attempt(claim, by(lines.slope_near_end, upper, inventive=True))
    if search.level and claim.end is None:
        for x in zeros(derivative(term, line.name), line.name, points):
            search.attempt(claim, by(lines.point_value, x))
    _halved(search, claim)


def _agreement(search: Search, claim: Somewhere, upper: bool) -> int:
    """In how many rows of samples the term has the sign at this end."""
    runs = search.samples(points_of(claim), claim.line.name).patterns(claim.term)
    return sum((run[-1:] if upper else run[:1]) == claim.pattern for run in runs)


def _places(search: Search, claim: Somewhere) -> list[Expr]:
    """Points of the line: simple ones, then the ones that do best in the samples."""
    places = [along(claim.line, share) for share in _SHARES]
    if is_fixed(claim.line):
        samples = search.samples(points_of(claim), claim.line.name)
        values = zip(samples.points, samples.values(claim.term), strict=True)
        good = [x[claim.line.name] for x, y in values if sign_of(y) == STRICT[claim.pattern]]
        places += dict.fromkeys(num(rational(x)) for x in good)
        if search.level and claim.line.name == claim.scope.axis.name and len(claim.scope.box) <= 1:
            places = [*_best_at_ends(search, claim), *places]
    return places[:MAX_PLACES]


def _best_at_ends(search: Search, claim: Somewhere) -> Iterator[Expr]:
    """Near a threshold only a narrow stretch will do; find it at the parameter's ends."""
    term, span = claim.term if claim.pattern == "-" else -claim.term, extent(claim.line)
    ends = [at(term, name, num(x)) for name, r in claim.scope.box for x in (r.lo, r.hi) if x]
    for fixed in ends if claim.scope.box else [term]:
        for x, _ in lowest(search, fixed, claim.line)[:1]:
            gaps = [abs(rational(x) - end) for end in (span.lo, span.hi) if end is not None]
            yield num(near(x, min(gaps, default=fmpq(1)) * DIP_GAP))
