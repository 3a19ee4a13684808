"""The interval that a scope leaves to one variable, and the way to each of its ends."""

from typing import NamedTuple

from flint import arb, fmpq

from riskproofs.formula.evaluate import intervals
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.evaluate.intervals import Interval
from riskproofs.formula.tree import Expr, num, sym
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import NEGATIVE, NONZERO, NULL, POSITIVE, Signs, opposite
from riskproofs.prover.algebra.forms import simplified
from riskproofs.prover.algebra.rationals import near, rational
from riskproofs.prover.algebra.solving import as_linear
from riskproofs.prover.sampling.samples import sign_of

HALVINGS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 22, 30, 45)  # of the distance to an end
ROUNDING = 8  # a point on the way may move by this share of its distance, to be simple


class Extremity(NamedTuple):
    """One end of a stretch; `place` is None at infinity."""

    upper: bool
    place: Expr | None
    open: bool

    @property
    def inwards(self) -> int:
        return -1 if self.upper else 1

    @property
    def side(self) -> Signs:
        """The sign of x - c, between a point c and this end."""
        return POSITIVE if self.upper else NEGATIVE


class Stretch(NamedTuple):
    name: str
    lo: Extremity
    hi: Extremity

    @property
    def ends(self) -> tuple[Extremity, Extremity]:
        return self.lo, self.hi

    def surrounds(self, place: Expr) -> bool:
        return all(not e.place or e.inwards * ball(place - e.place) > 0 for e in self.ends)

    def holds(self, place: Expr) -> bool:
        gaps = [(end, end.inwards * ball(place - end.place)) for end in self.ends if end.place]
        return all(gap > 0 or (not end.open and gap.contains(0)) for end, gap in gaps)

    def approach(self, end: Extremity) -> list[fmpq]:
        """Simple points inside the stretch, ever closer to an end."""
        other = self.lo if end.upper else self.hi
        far = rational(ball(other.place)) if other.place else None
        if end.place is None:
            start = 2 * int(abs(far).ceil()) if far and far * end.inwards < 0 else 1
            return [fmpq(-end.inwards * start * 2**k) for k in HALVINGS]
        x = ball(end.place)
        reach = fmpq(1) if far is None else min(fmpq(1), abs(far - rational(x)))
        steps = [reach / 2 ** (k + 1) for k in HALVINGS]
        if end.place.op == "num":
            return [end.place.number + end.inwards * near(arb(d), d / ROUNDING) for d in steps]
        return [near(x + end.inwards * d, d / ROUNDING) for d in steps]


def beyond(x: fmpq, end: Extremity) -> Interval:
    """From a point to an end."""
    far = intervals.of_ball(ball(end.place)) if end.place else intervals.WHOLE
    (lo, hi, *_), (start, finish, *_) = far, intervals.of_ball(arb(x))
    return (start, hi, False, end.open) if end.upper else (lo, finish, end.open, False)


def stretch_of(scope: Scope, name: str) -> Stretch:
    """A variable's range, cut down by the facts that compare it with a constant."""
    span = scope.ranges[name]
    lo = Extremity(False, None if span.lo is None else num(span.lo), span.lo_open)
    hi = Extremity(True, None if span.hi is None else num(span.hi), span.hi_open)
    for fact, signs in scope.facts:
        line = as_linear(fact, name) if fact.free == {name} else None
        if line is None:
            continue
        place = simplified(line.zero, scope)
        allowed = signs if ball(line.slope) > 0 else opposite(signs)  # of x - place
        lo, hi = (_tighter(end, place, allowed) for end in (lo, hi))
    return Stretch(name, lo, hi)


def _tighter(end: Extremity, place: Expr, allowed: Signs) -> Extremity:
    gain = sign_of(ball(end.place - place)) if end.place else end.side
    is_open = not allowed & NULL
    if allowed & end.side or not (gain == end.side or (is_open and not gain & NONZERO)):
        return end
    return Extremity(end.upper, place, is_open)


def distance(name: str, end: Extremity) -> Expr:
    """From a finite end; or 1/|x|, on the way to an infinite one."""
    x = sym(name)
    return -end.inwards / x if end.place is None else end.inwards * (x - end.place)
