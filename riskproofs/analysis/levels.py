"""The sets {ρ > r}, {ρ ≥ r}, {ρ < r} and {ρ ≤ r}, read off the knots and monotone pieces of ρ."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import arb, fmpq

from riskproofs.analysis.crossing import Crossing, cross, order
from riskproofs.analysis.numbers import Certified, certify, certify_constant, enclose
from riskproofs.formula.print.decimals import is_narrow
from riskproofs.formula.tree import Expr, fold, num, substitute
from riskproofs.verdicts import Piece, Verified

FEW_ARMS = 25
Point = Expr | Crossing


class Span(NamedTuple):
    """A closed interval, which may be one point."""

    lo: Point
    hi: Point


class LevelSets:
    """ρ against one exact level. All four sets share their points, so `is` compares them."""

    def __init__(self, rho: Verified, r: Expr, known: Iterable[Expr] = ()) -> None:
        """`known` lists rational places at which ρ is r."""
        self._knots, self._pieces = rho.knots, rho.pieces
        self._at_knots = [None if x.height is None else order(x.height, r) for x in self._knots]
        self._at_limits: list[tuple[int, int]] = []
        self._crossings: dict[int, Point] = {}
        for i, piece in enumerate(self._pieces):
            first, last = piece.lo.right, piece.hi.left
            assert first is not None and last is not None
            start = self._at_knots[i] if first is piece.lo.height else order(first, r)
            end = self._at_knots[i + 1] if last is piece.hi.height else order(last, r)
            assert start is not None and end is not None
            self._at_limits.append((start, end))
            if start * end < 0:
                place = next((x for x in known if is_inside(x, piece)), None)
                self._crossings[i] = place or cross(piece, r)

    @property
    def is_touched(self) -> bool:
        """If not, ρ meets the level only by crossing it, and > and ≥ give the same closure."""
        return 0 in self._at_knots or (0, 0) in self._at_limits

    def closure(self, side: int, strict: bool) -> list[Span]:
        """The closure of {side·(ρ - r) > 0}, or of ≥, as disjoint intervals from left to right."""
        spans: list[Span] = []

        def include(lo: Point, hi: Point) -> None:
            spans.append(Span(spans.pop().lo if spans and spans[-1].hi is lo else lo, hi))

        for i, (knot, at_knot) in enumerate(zip(self._knots, self._at_knots, strict=True)):
            if at_knot is not None and side * at_knot >= strict:
                include(knot.place, knot.place)
            if i == len(self._pieces):
                break
            start, end = self._at_limits[i]
            lo, hi = knot.place, self._knots[i + 1].place
            if i in self._crossings:
                crossing = self._crossings[i]
                include(*((lo, crossing) if side * start > 0 else (crossing, hi)))
            elif side * (start + end) >= strict:  # only a plateau has both limits at the level
                include(lo, hi)
        return spans


def is_inside(place: Expr, piece: Piece) -> bool:
    return order(place, piece.lo.place) > 0 and order(place, piece.hi.place) < 0


def values_at(rho: Verified, means: Sequence[fmpq]) -> list[Expr]:
    """ρ at each mean, exactly. The kernel's terms are the tidier, and the pieces' far quicker."""
    if len(means) <= FEW_ARMS:
        return [rho.value(mean) for mean in means]

    def value(p: Expr) -> Expr:
        rho.admit(p.number)
        i = bisect_left(rho.knots, 0, key=lambda knot: order(knot.place, p))
        if order(rho.knots[i].place, p) == 0:
            return rho.knots[i].value
        return substitute(rho.pieces[i - 1].branch, {"p": p}, fold)

    return [value(num(mean)) for mean in means]


def side_of(p: Expr, point: Point) -> int:
    """The sign of p - point, for a rational p."""
    return point.side_of(p) if isinstance(point, Crossing) else order(p, point)


def nearest(spans: list[Span], p: Expr) -> list[Point]:
    """The nearest point of a closed set on each side of p; or p itself, if it is in the set."""
    before: list[Point] = []
    for lo, hi in spans:
        if side_of(p, lo) < 0:
            return [*before, lo]
        if side_of(p, hi) <= 0:
            return [p]
        before = [hi]
    return before


def ball_of(point: Point) -> arb:
    return point.ball() if isinstance(point, Crossing) else enclose(point)


def certify_point(point: Point, digits: int) -> Certified:
    if isinstance(point, Expr):
        return certify_constant(point, digits, "the minimiser")
    if point.exact is not None:
        return certify_point(point.exact, digits)
    if is_narrow(point.known, digits):
        return Certified(point.known, digits)
    return certify(point.ball, digits, "the minimiser")
