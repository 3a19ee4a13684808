"""Finding simple exact points that speak against a property, at fixed parameter values."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, groupby, pairwise

from flint import arb, ctx, fmpq

from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr, num
from riskproofs.kernel.answers import Cell, Undefined
from riskproofs.kernel.claims import Branch, Value
from riskproofs.kernel.enclosures import CHEAP_BITS, cost
from riskproofs.kernel.rules.refutations import FORBIDDEN
from riskproofs.kernel.rules.shapes import CURVED, MONOTONE
from riskproofs.kernel.scopes import Scope
from riskproofs.prover.algebra.rationals import rational, simplest
from riskproofs.prover.sampling.points import (
    MIDDLE,
    Point,
    along,
    at_share,
    is_bounded,
    middling,
    simple_places,
)
from riskproofs.prover.scouting.outlines import closed_form, has_integral, violation
from riskproofs.prover.scouting.places import CALL_WORK, ENOUGH_BITS, approximately, extent, lowest
from riskproofs.prover.search import Search, Stuck
from riskproofs.prover.tactics.layout import Places, inner_knots, lines_between
from riskproofs.prover.tactics.refutation import INSET

DENOMINATORS, SCAN = (2, 4, 8), [fmpq(i, 37) for i in range(1, 37)]  # of the shares tried first
_SMALL, _TINY, _TINIER = (
    [fmpq(1, 10**k) for k in digits]
    for digits in ((2, 3, 4, 6, 9), (12, 18, 25, 40), (60, 100, 160, 300, 600))
)
_OFFSETS, _SHRINKS = (-2, -1, 0, 1, 2), (1, 2, 4, 16, 256, 2**16, 2**32)
_STRETCHES = [(start, n) for n in (4, 16, 256) for start in sorted({1, n // 2 - 1, n - 3})]
_PRECISIONS, SPARE_BITS, BITS_PER_SPACING_BIT = (128, 256, 1024, 4096, 8192), 100, 3
MAX_SUSPECTS, MAX_EXACT, SHORT_DENOMINATOR, BLURRED = 6, 10**12, 100, 2.0**-20
Points = tuple[fmpq, ...]


class Graph:
    """The values of a formula with no parameters, at rational points of its axis."""

    def __init__(self, search: Search, formula: Expr, scope: Scope) -> None:
        self.search, self.formula, self.scope, self.axis = search, formula, scope, scope.axis
        closed = closed_form(search, formula, scope)
        self._program, self._cost = compiled(closed), CALL_WORK + cost(closed)
        self._dear = has_integral(closed)
        self._simple = simple_places(self.axis.span, max(DENOMINATORS))
        self._suspects: list[fmpq] = []
        self._values: dict[tuple[int, int, int], arb] = {}

    def suspect(self, points: Iterable[Point]) -> None:
        """Places where a proof of any property got stuck."""
        places = [rational(point[self.axis.name]) for point in points if self.axis.name in point]
        self._suspects = list(dict.fromkeys(places + self._suspects))[:MAX_SUSPECTS]

    def _as_typed(self, x: fmpq) -> arb:
        return self._program({self.axis.name: x})

    def _height(self, x: fmpq) -> arb:
        key = int(x.p), int(x.q), ctx.prec
        if key not in self._values:
            size = ctx.prec // CHEAP_BITS
            self.search.spend(self._cost * (1 + size + (size // 2) ** 2))
            y = self._as_typed(x)
            vague = not y.is_finite() or (y.rad() > BLURRED and y.rel_accuracy_bits() < ENOUGH_BITS)
            if vague and max(abs(x.p), x.q) < MAX_EXACT:  # on a knot, or at an end
                y = ball(exact) if isinstance(exact := self._exact(num(x)), Expr) else y
            self._values[key] = y
        return self._values[key]

    def _exact(self, place: Expr) -> Expr | Undefined | None:
        claim = Value(self.formula, place, self.scope)
        return self.search.require(claim) if self.search.can(claim) else None

    def _among(self, property: str, places: Iterable[fmpq]) -> Points | None:
        xs = [x for x, _ in groupby(sorted(places)) if self.axis.span.holds(x)]
        with working_precision(_precision(xs)):
            found = violation(property, list(map(arb, xs)), list(map(self._height, xs)))
        return tuple(xs[i] for i in found) if found else None

    def quick_witness(self, property: str) -> Points | None:
        """Look at simple points, then along the whole interval and towards its ends."""
        span = self.axis.span
        for denominator in DENOMINATORS:
            if found := self._among(property, simple_places(span, denominator)):
                return found if is_bounded(span) else self._simplified(property, found)
        if self._dear:
            return None
        found = self._among(property, [*self._simple, *_scan(span)])
        return found and self._simplified(property, found)

    def witness(self, property: str, deep: bool) -> Points | None:
        """Look closely around the knots, the suspects, and where a derivative is at its worst."""
        pool = list(self._simple)
        for centre in chain(self._suspects, self._centres(property)):
            scales = [_SMALL[:2]] if self._dear else [_SMALL, _TINY]
            if deep and not self._dear and centre in (self.axis.span.lo, self.axis.span.hi):
                scales.append(_TINIER)
            for steps in scales:
                local = [centre + k * h for h in steps for k in _OFFSETS]
                if found := self._among(property, pool + local):
                    return self._simplified(property, found)
                if property == "dominant":  # keep a rise or a fall, for the other half of a hill
                    pool += [x for other in MONOTONE for x in self._among(other, local) or ()]
        return None

    def bends(self, first: str, second: str, closely: bool) -> Points | None:
        """A witness against one curvature, and then a later one against the other."""
        pools = [self._simple, sorted({*self._simple, *_scan(self.axis.span)})]
        if closely:
            nearby = [x for name in (first, second) for x in self.witness(name, deep=False) or ()]
            pools.append(sorted({*pools[-1], *nearby}))
        for pool in pools[: 1 if self._dear else None]:
            for i in range(1, len(pool)):
                if early := self._among(first, pool[:i]):
                    if late := self._among(second, pool[i:]):
                        return early + late
                    break
        return None

    def _centres(self, property: str) -> Iterator[fmpq]:
        knots: Places = ()
        with suppress(Stuck):
            knots = inner_knots(self.search, self.formula, self.scope)
        borders = (self.axis.line.lo, *knots, self.axis.line.hi)
        yield from (approximately(x) for x in borders if isinstance(x, Expr))
        wrong = "-+" if property == "dominant" else FORBIDDEN[property]
        for line in lines_between(knots, self.axis):
            claim = Branch(self.formula, line.over(self.scope))
            if self.search.can(claim) and isinstance(term := self.search.require(claim), Expr):
                cell = Cell(line, term)
                slope = cell.curvature if property in CURVED else cell.slope
                for letter in wrong:
                    dips = lowest(self.search, slope if letter == "-" else -slope, line)
                    yield from (rational(x) for x, y in dips if y < 0)

    def stretches(self, property: str) -> list[Places]:
        """Places to try the sign of a derivative on, if the values may be out of reach."""
        line, count = self.axis.line, 3 if property in CURVED else 2
        if not self._dear and self._as_typed(along(line, MIDDLE).number).is_finite():
            return []
        return [tuple(along(line, fmpq(k + i, n)) for i in range(count)) for k, n in _STRETCHES]

    def _simplified(self, property: str, points: Points) -> Points:
        """Move each point to a simpler rational, twice over, as far as the witness allows."""
        xs, span = list(points), self.axis.span
        for i in [*range(len(xs))] * 2:
            lo, _, hi = [span.lo, *xs, span.hi][i : i + 3]
            for simpler in _simpler(xs[i], lo, hi):
                trial = [*xs[:i], simpler, *xs[i + 1 :]]
                rises = all(a < b for a, b in pairwise(trial))
                if rises and self._among(property, trial) and span.holds(simpler):
                    xs = trial
                    break
        return tuple(xs)

    def fault(self) -> Expr | None:
        """A place where the formula has no value: a simple one, or in a cell, or at a knot."""
        for x in sorted(self._simple, key=lambda x: x.q):
            if not self._as_typed(x).is_finite() and isinstance(self._exact(num(x)), Undefined):
                return num(x)
        knots = inner_knots(self.search, self.formula, self.scope)
        inner = [num(middling(extent(line), INSET)) for line in lines_between(knots, self.axis)]
        places = [*inner, *self.axis.closed_ends, *sorted(knots, key=lambda x: x.op != "num")]
        return next((x for x in places if isinstance(self._exact(x), Undefined)), None)


@lru_cache(maxsize=64)
def _scan(span: Range) -> list[fmpq]:
    ends = [share for tiny in _SMALL + _TINY for share in (tiny, 1 - tiny)]
    return [at_share(span.lo, span.hi, share) for share in ends + SCAN]


def _simpler(x: fmpq, lo: fmpq | None, hi: fmpq | None) -> list[fmpq]:
    """Simpler rationals between its neighbours: ever nearer to it, and then to them."""
    lo, hi = x - 1 - abs(x) if lo is None else lo, x + 1 + abs(x) if hi is None else hi
    reaches = [max(x - lo, hi - x) / shrink for shrink in _SHRINKS]
    around = [_plainest(max(lo, x - reach), min(hi, x + reach)) for reach in reaches]
    beside = [y for step in _SMALL + _TINY for y in (lo + step, hi - step)]
    return [y for y in around + beside if y.q < x.q or y.height_bits() < x.height_bits()]


def _plainest(lo: fmpq, hi: fmpq) -> fmpq:
    """The simplest rational in a range; or, where that is long, the shortest decimal."""
    best = simplest(lo, hi)
    if best.q > SHORT_DENOMINATOR:
        scale = 10 ** (len(str(best.q)) - 1)
        for _ in range(len(str(best.q)) + 2):
            if (x := fmpq((lo * scale).ceil(), scale)) <= hi:
                return x
            scale *= 10
    return best


def _precision(xs: list[fmpq]) -> int:
    """Enough to see a second difference at the finest spacing, in a few sizes so as to cache."""
    finest = min((b - a for a, b in pairwise(xs)), default=fmpq(1))
    needed = SPARE_BITS + BITS_PER_SPACING_BIT * (
        int(finest.q).bit_length() - int(finest.p).bit_length()
    )
    return next((bits for bits in _PRECISIONS if bits >= needed), max(_PRECISIONS))
