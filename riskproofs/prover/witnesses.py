"""Finding simple exact points that speak against a property, at fixed parameter values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from flint import arb, ctx, fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import ONE, ZERO, Expr, num, subterms
from riskproofs.kernel.answers import Undefined
from riskproofs.kernel.claims import Branch, Value
from riskproofs.kernel.enclosures import cost
from riskproofs.kernel.rules.shapes import CURVED
from riskproofs.prover.layouts import closed_form, find_knots
from riskproofs.prover.outlines import violation
from riskproofs.prover.places import lowest
from riskproofs.prover.samples import Point
from riskproofs.prover.search import Search, Stuck
from riskproofs.prover.solving import near, rational, simplest
from riskproofs.prover.unit import NOWHERE, UNIT_AXIS

SIMPLE = [sorted({fmpq(a, b) for b in range(1, n + 1) for a in range(b + 1)}) for n in (2, 4, 8)]
_TINY = [fmpq(1, 10**k) for k in (2, 3, 4, 6, 9, 12, 18, 25, 40)]
_TINIER = [fmpq(1, 10**k) for k in (60, 100, 160, 300, 600)]
Points = tuple[fmpq, ...]


class Graph:
    """The values of ρ at rational points."""

    def __init__(self, search: Search, formula: Expr) -> None:
        self.search, self.formula = search, formula
        closed = closed_form(search, formula, NOWHERE)
        self._program = compiled(closed)
        self._cost = 10 + cost(closed)
        self._dear = any(part.op == "Integral" for part in subterms(closed))
        self._suspects: list[fmpq] = []
        self._values: dict[tuple[int, int, int], tuple[arb, arb]] = {}

    def suspect(self, points: Iterable[Point]) -> None:
        """Places where a proof of any property got stuck."""
        places = [rational(point["p"]) for point in points if "p" in point]
        self._suspects = list(dict.fromkeys(places + self._suspects))[:6]

    def point(self, x: fmpq) -> tuple[arb, arb]:
        key = int(x.p), int(x.q), ctx.prec
        if key not in self._values:
            self.search.spend(self._cost * (1 + ctx.prec // 256 + (ctx.prec // 512) ** 2))
            y = self._program({"p": x})
            if not y.is_finite() or (y.rad() > 2.0**-20 and y.rel_accuracy_bits() < 20):
                exact = self.exact(x) if x.q < 10**12 else None  # on a knot, or at an end
                y = ball(exact) if isinstance(exact, Expr) else y
            self._values[key] = arb(x), y
        return self._values[key]

    def exact(self, x: fmpq) -> Expr | Undefined | None:
        try:
            return self.search.require(Value(self.formula, num(x), NOWHERE))
        except Stuck:
            return None

    def among(self, property: str, places: Iterable[fmpq]) -> Points | None:
        xs = sorted(x for x in {(int(x.p), int(x.q)): x for x in places}.values() if 0 <= x <= 1)
        with working_precision(_precision(xs)):
            found = violation(property, [self.point(x) for x in xs])
        return tuple(xs[i] for i in found) if found else None

    def quick_witness(self, property: str) -> Points | None:
        for places in SIMPLE:
            if found := self.among(property, places):
                return found
        if self._dear:
            return None
        ends = [x for tiny in _TINY for x in (tiny, 1 - tiny)]
        found = self.among(property, [*SIMPLE[-1], *ends, *[fmpq(i, 37) for i in range(37)]])
        return found and self.simplified(property, found)

    def witness(self, property: str, deep: bool) -> Points | None:
        """Look closely around the knots, the suspects, and where a derivative is at its worst."""
        pool = list(SIMPLE[-1])
        for centres in chain([self._suspects], self._centres(property)):
            for centre in centres:
                scales = [_TINY[:5], _TINY[5:], *[_TINIER] * (deep and centre in (0, 1))]
                for steps in [_TINY[:2]] if self._dear else scales:
                    local = [centre + k * h for h in steps for k in (-2, -1, 0, 1, 2)]
                    if found := self.among(property, pool + local):
                        return self.simplified(property, found)
                    if (
                        property == "dominant"
                    ):  # keep a rise or a fall, for the other half of a hill
                        for other in ("nondecreasing", "nonincreasing"):
                            pool += self.among(other, local) or ()
        return None

    def _centres(self, property: str) -> Iterator[list[fmpq]]:
        try:
            knots = find_knots(self.search, self.formula, NOWHERE)
        except Stuck:
            knots = [ZERO, ONE]
        with working_precision(256):
            places = [k.number if k.op == "num" else near(ball(k), fmpq(1, 10**50)) for k in knots]
        yield places
        for (lo, hi), ends in zip(pairwise(places), pairwise(knots), strict=True):
            try:
                term = self.search.require(
                    Branch(self.formula, UNIT_AXIS.between(*ends).over(NOWHERE))
                )
            except Stuck:
                continue
            if isinstance(term, Expr):
                slope = derivative(derivative(term)) if property in CURVED else derivative(term)
                for sign in {"dominant": (1, -1), "nonincreasing": (-1,), "concave": (-1,)}.get(
                    property, (1,)
                ):
                    yield [
                        rational(x) for x, y in lowest(self.search, sign * slope, lo, hi) if y < 0
                    ]

    def stretches(self, property: str) -> list[tuple[Expr, ...]]:
        """Places to try the sign of a derivative on, if the values themselves are out of reach."""
        if self._program({"p": fmpq(1, 2)}).is_finite():
            return []
        count = 3 if property in CURVED else 2
        starts = [(start, n) for n in (4, 16, 256) for start in sorted({1, n // 2 - 1, n - 3})]
        return [tuple(num(start + i, n) for i in range(count)) for start, n in starts]

    def simplified(self, property: str, points: Points) -> Points:
        """Move each point to a simpler rational, as far as the witness allows."""
        xs = list(points)
        for i in [*range(len(xs))] * 2:
            lo, hi = xs[i - 1] if i else fmpq(0), xs[i + 1] if i + 1 < len(xs) else fmpq(1)
            room = max(xs[i] - lo, hi - xs[i])
            reaches = [room / shrink for shrink in (1, 2, 4, 16, 256, 2**16, 2**32)]
            around = [_plainest(max(lo, xs[i] - r), min(hi, xs[i] + r)) for r in reaches]
            beside = [x for step in _TINY for x in (lo + step, hi - step)]
            for x in [x for x in around + beside if x.q < xs[i].q]:
                trial = [*xs[:i], x, *xs[i + 1 :]]
                if all(a < b for a, b in pairwise(trial)) and self.among(property, trial):
                    xs = trial
                    break
        return tuple(xs)

    def fault(self) -> Expr | None:
        """A place where the formula has no value."""
        for x in sorted(SIMPLE[-1], key=lambda x: x.q):
            if not self._program({"p": x}).is_finite() and isinstance(self.exact(x), Undefined):
                return num(x)
        knots = find_knots(self.search, self.formula, NOWHERE)
        with working_precision(256):
            ends = [rational(ball(knot)) for knot in knots]
        inner = [simplest((3 * a + b) / 4, (a + 3 * b) / 4) for a, b in pairwise(ends)]
        for place in [*map(num, inner), *sorted(knots, key=lambda knot: knot.op != "num")]:
            claim = Value(self.formula, place, NOWHERE)
            if self.search.can(claim) and isinstance(self.search.require(claim), Undefined):
                return place
        return None


def _plainest(lo: fmpq, hi: fmpq) -> fmpq:
    """The simplest rational in a range; or, where that is long, the shortest decimal."""
    best = simplest(lo, hi)
    if best.q > 100:
        scale = 10 ** (len(str(best.q)) - 1)
        for _ in range(len(str(best.q)) + 2):
            if (x := fmpq((lo * scale).ceil(), scale)) <= hi:
                return x
            scale *= 10
    return best


def _precision(xs: list[fmpq]) -> int:
    """Enough to see a second difference at the finest spacing, in a few sizes so as to cache."""
    finest = min((b - a for a, b in pairwise(xs)), default=fmpq(1))
    needed = 100 + 3 * (int(finest.q).bit_length() - int(finest.p).bit_length())
    return next((bits for bits in (128, 256, 1024, 4096) if bits >= needed), 8192)
