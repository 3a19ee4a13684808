"""Where on a line a term with no parameters changes sign, as exact terms."""

from __future__ import annotations

from itertools import pairwise

from flint import arb, fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import PI, Expr, P, node, num, subterms
from riskproofs.kernel.claims import Sign
from riskproofs.kernel.enclosures import code, cost
from riskproofs.kernel.regularity import at
from riskproofs.kernel.scopes import Line
from riskproofs.kernel.signs import NONZERO, NULL, of_interval
from riskproofs.prover.samples import sign_of
from riskproofs.prover.search import Search
from riskproofs.prover.solving import near, rational, zeros
from riskproofs.prover.unit import NOWHERE

BITS = 256
MAX_DEGREE = 24  # beyond this a radical is harder to work with than a bracketed root


def along(line: Line, share: fmpq) -> Expr:
    lo, hi = line.lo, line.hi
    if isinstance(lo, Expr):
        return lo + (hi - lo) * share if isinstance(hi, Expr) else lo + share / (1 - share)
    return (
        hi - (1 - share) / share
        if isinstance(hi, Expr)
        else num((2 * share - 1) / (share * (1 - share)))
    )


def sign_changes(search: Search, term: Expr, line: Line, extra: tuple[arb, ...] = ()) -> list[Expr]:
    """The sign changes that the samples and some `extra` points reveal, in order."""
    samples = search.samples(line.over(NOWHERE))
    name, value = line.name, compiled(term)
    with working_precision(BITS):
        xs = [point[name] for point in samples.points]
        if isinstance(line.lo, Expr) and isinstance(line.hi, Expr):
            lo, hi = ball(line.lo), ball(line.hi)
            xs += [end + (other - end) * x for end, other in ((lo, hi), (hi, lo)) for x in _TINY]
        xs = sorted(x.mid() for x in (*xs, *extra))
        signed = [(x, sign) for x in xs if (sign := sign_of(value({name: x})) & NONZERO)]
        search.spend(len(xs) * cost(term))
        brackets = [(a, b) for (a, s), (b, t) in pairwise(signed) if s != t]
        places = [_exact(search, term, name, a, b) for a, b in brackets]
    return [place for place in places if place]


def _exact(search: Search, term: Expr, name: str, lo: arb, hi: arb) -> Expr | None:
    value, outer = compiled(term), (lo, hi)
    first = sign_of(value({name: lo}))
    for _ in range(110):
        middle = ((lo + hi) / 2).mid()
        sign = sign_of(value({name: middle}))
        lo, hi = (
            (middle, hi) if sign == first else (lo, middle) if sign & NONZERO else (middle,) * 2
        )
    search.spend(110 * (10 + cost(term)))
    x = lo.union(hi)
    if place := rational_zero(search, term, name, x, min(rational(abs(x)), fmpq(1)) / 2**70):
        return place
    turns = near(x / arb.pi(), fmpq(1, 2**90))
    candidates = [turns * PI] * (turns.q < 10**6)
    if all(
        abs(part.args[1].number) <= MAX_DEGREE
        for part in subterms(term)
        if part.op == "pow" and part.args[1].is_integer
    ):
        candidates += zeros(term, name, frozenset())
    for candidate in candidates:
        if abs(ball(candidate) - x) < 2.0**-80 and _is_zero(search, at(term, name, candidate)):
            return candidate
    if name != "p":
        return None
    slope, radius = code(derivative(term)), min(x - outer[0], outer[1] - x).mid()
    for _ in range(100):  # a bracket on which the slope plainly keeps its sign
        search.spend(3 * slope.size + 50)
        left, right = (near(x + side * radius * 0.75, rational(radius) / 4) for side in (-1, 1))
        span = intervals.of_range(Range(left, right))
        if not of_interval(slope({name: span})[0]) & NULL:
            return node("root", term, P, num(left), num(right))
        radius /= 4
    return None


def rational_zero(search: Search, term: Expr, name: str, x: arb, tolerance: fmpq) -> Expr | None:
    """A simple rational near x at which the term is exactly zero."""
    guess = near(x, tolerance)
    simple = guess.q**2 * tolerance < fmpq(1, 100)
    return num(guess) if simple and _is_zero(search, at(term, name, num(guess))) else None


def _is_zero(search: Search, constant: Expr) -> bool:
    if constant.op == "num":
        return not constant.number
    return search.can(Sign(constant, NULL, NOWHERE))


_TINY = [arb(10) ** -k for k in (2, 3, 4, 6, 9, 12, 18, 25)]
_SCAN = sorted([*[arb(i) / 64 for i in range(1, 64)], *_TINY, *[-x for x in _TINY]], key=arb.mid)


def lowest(
    search: Search, term: Expr, lo: fmpq, hi: fmpq, extra: tuple[arb, ...] = ()
) -> list[tuple[arb, arb]]:
    """The lowest few dips of a term in p, as (p, value): a scan, then golden-section search."""
    program, work = compiled(term), 10 + cost(term)

    def height(x: arb) -> arb:
        search.spend(work)
        y = program({"p": x})
        return (
            y.mid()
            if y.is_finite() and (y.rad() < 2.0**-60 or y.rel_accuracy_bits() > 20)
            else arb.pos_inf()
        )

    with working_precision(160):
        xs = [(lo if share > 0 else hi) + (hi - lo) * share for share in _SCAN]
        xs = sorted(x.mid() for x in (*xs, *extra) if lo < x < hi)
        ys = [height(x) for x in xs]
        padded = [arb.pos_inf(), *ys, arb.pos_inf()]
        dips = [i for i, y in enumerate(ys) if padded[i] > y <= padded[i + 2]]
        found = []
        for i in sorted(dips, key=lambda i: ys[i])[:3]:
            a, b, best, low = xs[max(i - 1, 0)], xs[min(i + 1, len(xs) - 1)], xs[i], ys[i]
            for _ in range(70):
                trial = (best + (a - best if best - a > b - best else b - best) * 0.382).mid()
                y = height(trial)
                if y < low:
                    a, b = (a, best) if trial < best else (best, b)
                    best, low = trial, y
                else:
                    a, b = (trial, b) if trial < best else (a, trial)
            found.append((best, low))
    return found


def approximately(place: Expr) -> fmpq:
    with working_precision(BITS):
        return place.number if place.op == "num" else near(ball(place), fmpq(1, 10**50))
