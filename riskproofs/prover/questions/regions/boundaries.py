"""Closed forms for a threshold in one parameter, and for a boundary curve in two."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from flint import fmpq

from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, ZERO, Expr, fold, node, substitute, sym
from riskproofs.kernel.claims import Truth
from riskproofs.kernel.statements import Values
from riskproofs.prover.algebra.rationals import near
from riskproofs.prover.algebra.recognition import (
    BITS,
    equations_for,
    integer_relation,
    length,
    lies_in,
    solutions,
)
from riskproofs.prover.questions.regions import surveys
from riskproofs.prover.questions.regions.surveys import Conditions, Ranges, Seen, Survey
from riskproofs.prover.sampling.points import at_share, middling

MAX_FORMS, MAX_CURVES = 2, 12  # to try: for one threshold, and on one map
FLANK, FIT_ERROR = fmpq(1, 1000), fmpq(1, 10**7)  # from a curve: to look, and to fit it
MIN_SLICES, MAX_SLICES = 3, 5  # through which a curve is fitted
_ALONG = [fmpq(i, 29) for i in (1, 6, 11, 15, 19, 24, 28)]  # not simple, to miss coincidences
_SLICES, _ACROSS = [fmpq(i, 12) for i in (6, 3, 9, 4, 8, 1, 11, 2, 10)], [fmpq(1, 100), *_ALONG]


class Boundary(NamedTuple):
    """Where `left` equals `right`, which is where the parameter `name` equals `value`."""

    name: str
    value: Expr
    left: Expr
    right: Expr

    def sides(self, with_lower: bool) -> tuple[Expr, Expr]:
        """left < right and its opposite, with the boundary itself on one of them."""
        lower, upper = ("le", "lt") if with_lower else ("lt", "le")
        return node(lower, self.left, self.right), node(upper, self.right, self.left)


class Zone(NamedTuple):
    """A part of a box, and what seems to be so there."""

    conditions: Conditions
    holds: bool


class Straddle(NamedTuple):
    """Points on each side of a boundary, at which the looks differ; and one on it, if rational."""

    sides: tuple[Values, Values]
    on: Values | None


def meets(conditions: Conditions, values: Values) -> bool:
    with working_precision(BITS):
        return not conditions or ball(surveys.all_of(conditions), values) is True


def bracketed(
    survey: Survey, box: Ranges, name: str, lo: fmpq, hi: fmpq, width: fmpq
) -> tuple[fmpq, fmpq]:
    """By bisection, close values between which the looks change, as they do from lo to hi."""
    before = survey.seems(box, {name: lo})
    while hi - lo > width:
        x = middling(Range(lo, hi))
        lo, hi = (x, hi) if survey.seems(box, {name: x}) == before else (lo, x)
    return lo, hi


def thresholds(survey: Survey, box: Ranges, name: str, bracket: Range) -> Iterator[Boundary]:
    """Closed forms in a narrow bracket: from its digits, or else by solving an equation."""
    scope = survey.decider.subject.axis.scope({name: bracket})
    fixed = {x: span.value for x, span in box.items() if span.value is not None}
    equations = [*equations_for(name, bracket), *[substitute(x, fixed) for x in survey.equations]]
    found = {x for term in equations for x in solutions(term, name, scope) if lies_in(x, bracket)}
    for value in sorted(found, key=lambda x: (length(x), repr(x)))[:MAX_FORMS]:
        yield Boundary(name, value, sym(name), value)


class Curves:
    """The curves across which the looks change, on a map of two parameters."""

    def __init__(self, survey: Survey, whole: Ranges, names: Sequence[str], fit: bool) -> None:
        self.survey, self.whole, self.names, self.fit = survey, whole, names, fit

    def cases(self, box: Ranges, spots: list[Values]) -> list[Zone] | None:
        """Parts of a box, on each of which the looks agree: at the spots and beside the curves."""
        found = self._cases(box, spots, self._solved)
        if found is None and self.fit:
            found = self._cases(box, spots, self._solved + self._fitted)
        return found

    @cached_property
    def _solved(self) -> list[Boundary]:
        return self._boundaries(self.survey.equations)

    @cached_property
    def _fitted(self) -> list[Boundary]:
        return self._boundaries(chain.from_iterable(map(self._fits, self.names[::-1])))

    def _boundaries(self, equations: Iterable[Expr]) -> list[Boundary]:
        found = [x for term in dict.fromkeys(equations) for x in self._spelled(term)]
        found = sorted(dict.fromkeys(found), key=lambda x: length(x.left - x.right))[:MAX_CURVES]
        return [curve for curve in found if self._crossings(curve, self.whole)]

    def _spelled(self, equation: Expr) -> list[Boundary]:
        """Solved for the parameter that gives the fewest and shortest branches."""
        decider = self.survey.decider
        scope = decider.subject.axis.scope({name: self.whole[name] for name in self.names})
        options = [
            [Boundary(name, value, sym(name), value) for value in values]
            for name in reversed(self.names)
            if (values := solutions(equation, name, scope))
        ]
        options.sort(key=len)
        for curves in options:
            real = surveys.all_of(tuple(node("eq", x.value, x.value) for x in curves))
            if decider.step_for(Truth(True, real, scope), surveys.POINT_SHARE):
                return curves
        # Each solution is undefined somewhere, as 1/a is; the equation itself may serve.
        return [x._replace(left=equation, right=ZERO) for curves in options[:1] for x in curves]

    def _fits(self, name: str) -> Iterator[Expr]:
        """Lines and conics through the first thresholds in one parameter, on a few slices."""
        (other,) = (x for x in self.names if x != name)
        span, points = self.whole[name], list[Values]()
        for share in _SLICES:
            x = at_share(self.whole[other].lo, self.whole[other].hi, share)
            box = {**self.whole, other: Range(x, x)}
            ys = [at_share(span.lo, span.hi, across) for across in _ACROSS]
            seen = ((y, self.survey.seems(box, {name: y})) for y in ys)
            changes = ((a, b) for (a, s), (b, t) in pairwise(seen) if {s, t} == {True, False})
            if len(points) < MAX_SLICES and (change := next(changes, None)):
                found = bracketed(self.survey, box, name, *change, FIT_ERROR)
                points.append({other: x, name: middling(Range(*found))})
        u, v = sym(other), sym(name)
        for terms in ((ONE, u, v), (ONE, u, v, u * v), (ONE, u, v, u * v, u**2, v**2)):
            enough = len(points) >= MIN_SLICES
            if enough and (relation := integer_relation(terms, points, FIT_ERROR)):
                yield relation

    def _crossings(self, curve: Boundary, box: Ranges) -> list[Straddle]:
        (other,) = (x for x in self.names if x != curve.name)
        span, found = box[curve.name], []
        for share in _ALONG:
            x = at_share(box[other].lo, box[other].hi, share)
            exact = substitute(curve.value, {other: x}, fold)
            with working_precision(BITS):
                y = ball(exact)
            if not y.is_finite():
                continue
            step = FLANK * (1 if span.lo is None or span.hi is None else span.hi - span.lo)
            below, above = ({other: x, curve.name: near(y + h, step / 4)} for h in (-step, step))
            inside = all(span.holds(side[curve.name]) for side in (below, above))
            if inside and {self._seen(below), self._seen(above)} == {True, False}:
                on = {other: x, curve.name: exact.number} if exact.op == "num" else None
                found.append(Straddle((below, above), on))
        return found

    def _seen(self, values: Values) -> Seen:
        return self.survey.seems(self.whole, values)

    def _cases(self, box: Ranges, spots: list[Values], curves: list[Boundary]) -> list[Zone] | None:
        crossings = {curve: self._crossings(curve, box) for curve in curves}
        flanks = [side for found in crossings.values() for x in found for side in x.sides]
        if not flanks:
            return None

        def cut(conditions: Conditions) -> list[Zone] | None:
            seen = {self._seen(x) for x in spots + flanks if meets(conditions, x)} - {None}
            if len(seen) == 1:
                return [Zone(conditions, True in seen)]
            for curve, found in crossings.items():
                if here := [x for x in found if all(meets(conditions, y) for y in x.sides)]:
                    parts = [cut((*conditions, side)) for side in self._sides(curve, here[0])]
                    return None if None in parts else [x for part in parts for x in part or ()]
            return None

        return cut(())

    def _sides(self, curve: Boundary, crossing: Straddle) -> tuple[Expr, Expr]:
        """The curve goes with the side that it looks like; in doubt, with the one that holds."""
        on = self._seen(crossing.on) if crossing.on else True
        like, _ = sorted(crossing.sides, key=lambda side: self._seen(side) != on)
        return curve.sides(meets((node("lt", curve.left, curve.right),), like))
