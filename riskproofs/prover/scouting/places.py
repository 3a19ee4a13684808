"""Where on a line a term with no parameters changes sign, as exact terms; and where it dips."""

from collections.abc import Callable
from itertools import pairwise

from flint import arb, fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import PI, Expr, node, num, subterms, sym
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import code, cost
from riskproofs.kernel.regularity import at
from riskproofs.kernel.scopes import Line, Scope
from riskproofs.kernel.signs import NONZERO, NULL, of_interval
from riskproofs.prover.algebra.forms import is_whole_power
from riskproofs.prover.algebra.rationals import near, rational
from riskproofs.prover.algebra.solving import zeros
from riskproofs.prover.sampling.points import at_share
from riskproofs.prover.sampling.samples import sign_of
from riskproofs.prover.search import Search

PLACE_BITS, DIP_BITS = 256, 160
MAX_DEGREE = 24  # beyond this a radical is harder to work with than a bracketed root
ZERO_WORK = 150_000
CALL_WORK, BRACKET_WORK, BRACKET_WORK_PER_PART = 10, 50, 3
BISECTIONS, NARROWINGS, GOLDEN_STEPS, GOLDEN_SHARE, MAX_DIPS = 110, 100, 70, 0.382, 3
# How close a zero must be to a rational, to a rational multiple of π, and to a closed form.
RATIONAL_GAP, TURN_GAP, CLOSED_GAP = fmpq(1, 2**70), fmpq(1, 2**90), 2.0**-80
MAX_TURN_DENOMINATOR, CHANCE = 10**6, fmpq(1, 100)  # that so simple a rational is near by accident
NEGLIGIBLE, ENOUGH_BITS, CLOSE = 2.0**-60, 20, fmpq(1, 10**50)
_ENDS = [
    share for k in (2, 3, 4, 6, 9, 12, 18, 25) for share in (fmpq(1, 10**k), 1 - fmpq(1, 10**k))
]
_SCAN = [*[fmpq(i, 64) for i in range(1, 64)], *_ENDS]


def approximately(place: Expr) -> fmpq:
    with working_precision(PLACE_BITS):
        return place.number if place.op == "num" else near(ball(place), CLOSE)


def extent(line: Line) -> Range:
    """A line with no parameters, between rational ends that are very nearly its own."""
    lo, hi = (approximately(end) if isinstance(end, Expr) else None for end in (line.lo, line.hi))
    return Range(lo, hi, True, True)


def _spread(line: Line, shares: list[fmpq]) -> list[arb]:
    lo, hi = (ball(end) if isinstance(end, Expr) else None for end in (line.lo, line.hi))
    return [at_share(lo, hi, arb(share)).mid() for share in shares]


def sign_changes(search: Search, term: Expr, line: Line, scope: Scope, *extra: arb) -> list[Expr]:
    """The sign changes that the samples and some `extra` points reveal, in order."""
    nowhere, name, value = scope.axis.scope(), line.name, compiled(term)
    xs = [point[name] for point in search.samples(line.over(nowhere)).points]
    with working_precision(PLACE_BITS):
        xs = sorted(x.mid() for x in (*xs, *_spread(line, _ENDS), *extra))
        signed = [(x, sign) for x in xs if (sign := sign_of(value({name: x})) & NONZERO)]
        search.spend(len(xs) * cost(term))
        brackets = [(a, b) for (a, s), (b, t) in pairwise(signed) if s != t]
        places = [_zero_between(search, term, a, b, nowhere) for a, b in brackets]
    return [place for place in places if place]


def _zero_between(search: Search, term: Expr, lo: arb, hi: arb, scope: Scope) -> Expr | None:
    """A rational, a multiple of π or a closed form if one fits; else a bracketed root."""
    (name,) = term.free
    search.spend(BISECTIONS * (CALL_WORK + cost(term)))
    x = _bisected(term, name, lo, hi)
    if place := rational_zero(
        search, term, x, min(rational(abs(x)), fmpq(1)) * RATIONAL_GAP, scope
    ):
        return place
    turns = near(x / arb.pi(), TURN_GAP)
    candidates = [turns * PI] if turns.q < MAX_TURN_DENOMINATOR else []
    if all(abs(t.args[1].number) <= MAX_DEGREE for t in subterms(term) if is_whole_power(t)):
        candidates += zeros(term, name, scope)
    for place in candidates:
        if abs(ball(place) - x) < CLOSED_GAP and _is_zero(search, at(term, name, place), scope):
            return place
    return (
        _root(search, term, name, x, min(x - lo, hi - x).mid()) if name == scope.axis.name else None
    )


def _bisected(term: Expr, name: str, lo: arb, hi: arb) -> arb:
    value = compiled(term)
    first = sign_of(value({name: lo}))
    for _ in range(BISECTIONS):
        middle = ((lo + hi) / 2).mid()
        sign = sign_of(value({name: middle}))
        if not sign & NONZERO:
            return middle
        lo, hi = (middle, hi) if sign == first else (lo, middle)
    return lo.union(hi)


def _root(search: Search, term: Expr, name: str, x: arb, radius: arb) -> Expr | None:
    """The zero near x, in a bracket on which the slope plainly keeps its sign."""
    slope = code(derivative(term, name))
    for _ in range(NARROWINGS):
        search.spend(BRACKET_WORK + BRACKET_WORK_PER_PART * slope.size)
        outer, radius = radius, radius / 4
        left, right = (near(x + side * (outer - radius), rational(radius)) for side in (-1, 1))
        (slopes,) = slope({name: intervals.of_range(Range(left, right))})
        if not of_interval(slopes) & NULL:
            return node("root", term, sym(name), num(left), num(right))
    return None


def rational_zero(search: Search, term: Expr, x: arb, tolerance: fmpq, scope: Scope) -> Expr | None:
    """A simple rational near x at which a term in one variable is exactly zero."""
    guess, (name,) = near(x, tolerance), term.free
    simple = guess.q**2 * tolerance < CHANCE
    return num(guess) if simple and _is_zero(search, at(term, name, num(guess)), scope) else None


def _is_zero(search: Search, constant: Expr, scope: Scope) -> bool:
    if constant.op == "num":
        return not constant.number
    with search.allowing(ZERO_WORK):  # a bracketed root will serve if this is hard
        return search.can(Sign(constant, NULL, scope.axis.scope()))
    return False


def lowest(search: Search, term: Expr, line: Line, *extra: arb) -> list[tuple[arb, arb]]:
    """The lowest few dips of a term, as (place, value): a scan, then golden-section search."""
    program, work, span = compiled(term), CALL_WORK + cost(term), extent(line)

    def height(x: arb) -> arb:
        search.spend(work)
        y = program({line.name: x})
        known = y.is_finite() and (y.rad() < NEGLIGIBLE or y.rel_accuracy_bits() > ENOUGH_BITS)
        return y.mid() if known else arb.pos_inf()

    with working_precision(DIP_BITS):
        xs = sorted(x.mid() for x in (*_spread(line, _SCAN), *extra) if span.holds(rational(x)))
        ys = [height(x) for x in xs]
        padded = [arb.pos_inf(), *ys, arb.pos_inf()]
        dips = sorted(
            (i for i, y in enumerate(ys) if padded[i] > y <= padded[i + 2]), key=ys.__getitem__
        )
        last = len(xs) - 1
        return [
            _golden(height, xs[max(i - 1, 0)], xs[i], xs[min(i + 1, last)], ys[i])
            for i in dips[:MAX_DIPS]
        ]


def _golden(height: Callable[[arb], arb], a: arb, best: arb, b: arb, low: arb) -> tuple[arb, arb]:
    for _ in range(GOLDEN_STEPS):
        farther = a if best - a > b - best else b
        trial = (best + (farther - best) * GOLDEN_SHARE).mid()
        if (y := height(trial)) < low:
            a, b = (a, best) if trial < best else (best, b)
            best, low = trial, y
        else:
            a, b = (trial, b) if trial < best else (a, trial)
    return best, low
