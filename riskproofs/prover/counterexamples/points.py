"""Points at which a claim may be false. The kernel has the last word on each."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product
from random import Random

from flint import arb, fmpq

from riskproofs.formula import tree
from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate.balls import compiled
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import Expr, node, num, sym
from riskproofs.kernel.enclosures import cost
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.reading import COMPARISONS
from riskproofs.kernel.regularity import conditions
from riskproofs.kernel.signs import POSITIVE
from riskproofs.kernel.statements import Subject, Values
from riskproofs.prover.algebra.forms import simplified
from riskproofs.prover.algebra.rationals import near, rational
from riskproofs.prover.algebra.solving import zeros
from riskproofs.prover.sampling.points import Point, at_share, grid, simple_values
from riskproofs.prover.search import Search
from riskproofs.prover.tactics.truth import links

BITS = 256
SIMPLE_POINTS, SCATTERED, DESCENTS, DESCENT_STEPS = 120, 150, 4, 160
REACHES = (2, 6, 16)  # of scattered points, in the log-odds of their shares
FARTHEST = 60  # likewise, for a descent
DIGITS = (0, 1, 2, 3, 4, 6, 9, 13, 20, 30, 50)  # to which a counterexample is rounded, in turn
TURNS = [fmpq(k, 12) for k in sorted(range(-24, 25), key=abs) if k]  # multiples of π to try
MAX_SPECIAL, MAX_SOLUTIONS = 200, 2
OFFSETS = [fmpq(side, n) for n in (10, 1000) for side in (1, -1)]  # from a line of ties
HAIR, TIE = fmpq(1, 10**20), 1e-15  # this far from such a line, the sides are this close
ROOMY, EXCLUDED = 2.0, 3.0  # margins above all real ones
Exact = Mapping[str, Expr]
Odds = dict[str, float]


class Terrain:
    """How nearly a claim fails, from point to point."""

    def __init__(self, search: Search, subject: Subject) -> None:
        self.search, self.subject, self.ranges = search, subject, subject.ranges
        self.free = [name for name, span in self.ranges.items() if span.value is None]
        self._claim, self._where = compiled(subject.formula), compiled(subject.where)
        self._links = [
            (x.op, compiled(x.args[0]), compiled(x.args[1])) for x in links(subject.formula)
        ]
        self._cost = 20 + 2 * cost(subject.formula) + cost(subject.where)

    def is_suspect(self, values: Values) -> bool:
        """Whether balls fail to show the claim at an admitted point, other than by a weak tie."""
        if not all(span.holds(values[name]) for name, span in self.ranges.items()):
            return False
        self.search.spend(self._cost)
        with working_precision(BITS):
            if self._where(values) is False or self._claim(values) is True:
                return False
            gaps = [(op, b(values) - a(values)) for op, a, b in self._links]
        ties = [op in ("le", "eq") and gap.is_finite() and gap.contains(0) for op, gap in gaps]
        settled = [
            tie or (op != "eq" and gap > 0) for tie, (op, gap) in zip(ties, gaps, strict=True)
        ]
        return not (settled and all(settled))

    def simple(self) -> Iterator[Exact]:
        return map(_exact, filter(self.is_suspect, islice(grid(self.ranges), SIMPLE_POINTS)))

    def beside(self, points: Iterable[Point]) -> Iterator[Exact]:
        """The simplest rational points near some others."""
        usual = next(grid(self.ranges))
        for point in points:
            known = {name: point[name] for name in self.free if name in point}
            tried: list[Values] = []
            for digits in DIGITS:
                values = {**usual, **{x: self._rounded(x, known[x], digits) for x in known}}
                if values not in tried and self.is_suspect(values):
                    yield _exact(self._plainer(values))
                    yield _exact(values)
                tried.append(values)

    def _plainer(self, values: Values) -> Values:
        """Give each variable in turn the simplest value at which the claim is still suspect."""
        for name in self.free:
            rounded = [self._rounded(name, arb(values[name]), digits) for digits in DIGITS[:3]]
            for x in [*simple_values(self.ranges[name]), *rounded]:
                if x.height_bits() < values[name].height_bits() and self.is_suspect(
                    {**values, name: x}
                ):
                    values = {**values, name: x}
        return values

    def _rounded(self, name: str, x: arb, digits: int) -> fmpq:
        """Digits count from the nearest end of the range, or from 0."""
        span, value = self.ranges[name], rational(x)
        ends = [end for end in (span.lo, span.hi, fmpq(0)) if end is not None]
        scale = min(abs(value - end) for end in ends) if digits else max(abs(value), fmpq(1)) / 100
        return near(x, scale / (2 * 10**digits))

    def lowest(self) -> Iterator[Point]:
        """Scatter points on many scales, and descend from the most promising."""
        random = Random(0)
        starts = [
            {name: random.uniform(-reach, reach) for name in self.free}
            for reach in REACHES
            for _ in range(SCATTERED // len(REACHES) if self.free else 0)
        ]
        ranked = sorted(((self._margin(x), i) for i, x in enumerate(starts)), key=lambda x: x[0])
        for margin, i in ranked[:DESCENTS]:
            yield self._at(self._descent(starts[i], margin, random))

    def near_ties(self) -> Iterator[Point]:
        """Beside a line on which the sides are equal, a constant that is too good shows first.

        A free descent would slide onto that line, so the distance from it is held fixed.
        """
        random = Random(0)
        places = [tree.ZERO, tree.ONE, *map(sym, self.free)]
        for name, place in product(self.free, places):
            if (place.free and place.name <= name) or not self._is_tie(name, place):
                continue
            for offset in OFFSETS:
                beside = self._with(name, place + offset)
                odds = {x: random.uniform(-1, 1) for x in beside.free}
                point = beside._at(beside._descent(odds, beside._margin(odds), random))
                with working_precision(BITS):
                    x = compiled(place + offset)(point).mid()
                yield {**point, name: x}

    def _is_tie(self, name: str, place: Expr) -> bool:
        point = self._at({x: 1 / (i + 2) for i, x in enumerate(self.free)})
        with working_precision(BITS):
            point = {**point, name: compiled(place)(point) + HAIR}
            return any(abs(a(point) - b(point)) < TIE for _, a, b in self._links)

    def on_boundaries(self) -> Iterator[Exact]:
        """Where a condition holds with equality, which chance would never find."""
        scope = self.subject.axis.scope(self.ranges)
        for link in links(self.subject.where) if len(self.free) > 1 else ():
            gap = link.args[0] - link.args[1]
            names = sorted(gap.free & {*self.free}) if link.op in ("eq", "le") else []
            solutions = [(name, x) for name in names for x in zeros(gap, name, scope)]
            for name, solution in solutions[:MAX_SOLUTIONS]:
                edge = self._with(name, solution, link)
                points = chain(edge.simple(), edge.beside(edge.lowest()))
                for point in islice(points, MAX_SOLUTIONS):
                    with suppress(*REFUSALS):
                        yield {
                            **point,
                            name: simplified(tree.substitute(solution, point, tree.fold), scope),
                        }

    def _with(self, name: str, value: Expr, met: Expr = tree.TRUE) -> "Terrain":
        """The claim in the other variables, where this one has a value that meets a condition."""
        where = tree.replaced(self.subject.where, met, tree.TRUE)
        span = self.ranges[name]
        limits = [node("le", num(span.lo), value)] if span.lo is not None else []
        limits += [node("le", value, num(span.hi))] if span.hi is not None else []
        limits += [
            node("lt" if s == POSITIVE else "ne", tree.ZERO, t) for t, s in conditions(value)
        ]
        subject = replace(
            self.subject,
            formula=tree.substitute(self.subject.formula, {name: value}),
            where=node("and", tree.substitute(where, {name: value}), *limits),
            ranges={x: span for x, span in self.ranges.items() if x != name},
        )
        return Terrain(self.search, subject)

    def _at(self, odds: Odds) -> Point:
        point = {}
        with working_precision(BITS):
            for name, span in self.ranges.items():
                lo, hi = (None if end is None else arb(end) for end in (span.lo, span.hi))
                point[name] = at_share(lo, hi, 1 / (1 + arb(-odds.get(name, 0)).exp())).mid()
        return point

    def _margin(self, odds: Odds) -> float:
        """The room in the tightest comparison, as a share of its sides: negative if it fails."""
        self.search.spend(self._cost)
        point, margins = self._at(odds), [ROOMY]
        with working_precision(BITS):
            if self._where(point) is not True:
                return EXCLUDED + self._trespass(point)
            for op, first, second in self._links:
                a, b = first(point), second(point)
                if not (a.is_finite() and b.is_finite()):
                    return -1.0
                room = (b - a) / (abs(a) + abs(b))
                if room > 0 or room < 0:
                    margins.append(float({"eq": -abs(room), "ne": abs(room)}.get(op, room)))
        return min(margins)

    def _trespass(self, point: Point) -> float:
        """How far a point is from meeting the conditions, so that a descent finds a thin region."""
        excesses = [compiled(a - b)(point) for a, b in (x.args for x in links(self.subject.where))]
        return sum(float(x / (1 + x)) for x in excesses if x > 0)

    def _descent(self, odds: Odds, margin: float, random: Random) -> Odds:
        """Steps in random directions, longer after a success and shorter after a failure."""
        length = 1.0
        for _ in range(DESCENT_STEPS * len(self.free)):
            if margin < 0:
                break
            step = {name: random.gauss(0, length) for name in odds}
            for side in (1, -1):
                trial = {x: max(-FARTHEST, min(odds[x] + side * step[x], FARTHEST)) for x in odds}
                if (lower := self._margin(trial)) < margin:
                    odds, margin, length = trial, lower, length * 2
                    break
            else:
                length *= 0.7
        return odds

    def special(self) -> Iterator[Exact]:
        """Irrational points: ends of ranges, zeros and poles in closed form, multiples of π."""
        usual = _exact(next(grid(self.ranges)))
        options = [[*self._special_values(name, usual), usual[name]] for name in self.ranges]
        singly = [
            tuple(x if other == name else usual[other] for other in self.ranges)
            for name, values in zip(self.ranges, options, strict=True)
            for x in values
        ]
        for values in islice(chain(singly, product(*options)), MAX_SPECIAL):
            point = dict(zip(self.ranges, values, strict=True))
            self.search.spend(self._cost)
            with working_precision(BITS):
                balls = {name: compiled(value)({}) for name, value in point.items()}
                if self._where(balls) is not False and self._claim(balls) is not True:
                    yield point

    def _special_values(self, name: str, usual: Exact) -> list[Expr]:
        parts = tree.subterms(self.subject.where, self.subject.formula)
        gaps = [a - b for a, b in (part.args for part in parts if part.op in COMPARISONS)]
        bases = [part.args[0] for part in parts if part.op in ("pow", "log")]
        scope, found = self.subject.axis.scope(self.ranges), list[Expr]()
        for term in (term for term in gaps + bases if name in term.free):
            with suppress(*REFUSALS):
                term = tree.substitute(term, {**usual, name: sym(name)}, tree.fold)
                found += zeros(term, name, scope) + zeros(derivative(term, name), name, scope)
        if any(part.op in ("sin", "cos", "tan") for part in parts):
            found += [turns * tree.PI for turns in TURNS]
        return [x for x in dict.fromkeys(found) if x is not tree.ZERO and self._may_hold(name, x)]

    def _may_hold(self, name: str, value: Expr) -> bool:
        span, x = self.ranges[name], compiled(value)({})
        return not ((span.lo is not None and x < span.lo) or (span.hi is not None and x > span.hi))


def _exact(values: Values) -> Exact:
    return {name: num(x) for name, x in values.items()}
