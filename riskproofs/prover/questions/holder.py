"""Finding a Hölder exponent and constant, at fixed parameter values."""

from itertools import pairwise, product

from flint import arb, fmpq

from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.precision import working_precision
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, Expr, add, num
from riskproofs.kernel.answers import Cell, Layout
from riskproofs.kernel.claims import Limit, Profile, Shape
from riskproofs.kernel.rules.shapes import power_majorant
from riskproofs.kernel.scopes import Axis, Scope
from riskproofs.prover.algebra.rationals import near, rational, simplest
from riskproofs.prover.sampling.points import MIDDLE, along, middling
from riskproofs.prover.scouting.places import approximately, extent, lowest
from riskproofs.prover.search import Search, by
from riskproofs.prover.tactics.layout import Places

# Above the least constant that was seen. A failure shows a steeper place, so a try is repeated.
SLACKS = (fmpq(0), *[fmpq(1, 250)] * 3, fmpq(1, 10))
SHORTFALL = fmpq(441, 500), fmpq(9, 10)  # of the critical exponent, where that is not attained
TRY_WORK, EXACT_WORK, LIMIT_WORK = 1_000_000, 166_666, 100_000
PROBE_BITS, PROBE_DEPTH = 9000, 1000  # the slope is probed at 2**-depth, then at twice the depth
DRIFT_FACTOR, LEAST_EXPONENT, ROUGH_GAP = 4, 0.001, fmpq(1, 10**4)
STEADY, EXACT_GAP, MAX_EXPONENT_DENOMINATOR = 1e-12, fmpq(1, 10**11), 10**5
SIMPLE_GAP, MAX_WEIGHT_DENOMINATOR, DIGITS = fmpq(1, 10**9), 1000, 4
_OFFSETS = [0, *[side * 8.0**-k for k in range(2, 16) for side in (-1, 1)]]
Pair = tuple[Expr, Expr]


def holder_pair(search: Search, formula: Expr, axis: Axis) -> Pair | None:
    """A pair whose claim has been proved. The function must be continuous."""
    scope, steep = axis.scope(), []
    for cell, upper in product(search.require(Profile(formula, scope)).cells, (False, True)):
        if not isinstance(search.require(Limit(cell.slope, upper, cell.line, scope)), Expr):
            if not isinstance(end := cell.line.end(upper), Expr):
                return None  # no power of a distance bounds such a slope
            steep.append((end, _exponent(cell, end, upper)))
    best = min((exponent for _, exponent in steep), default=fmpq(1))
    majorant = _Majorant(search, formula, scope, tuple(dict(steep)))
    for exponent in (best, _short_of(best), best / 2) if best > 0 else ():
        if found := majorant.pair(exponent):
            return found
    return None


def _short_of(exponent: fmpq) -> fmpq:
    return simplest(*[exponent * share for share in SHORTFALL])


def _exponent(cell: Cell, end: Expr, upper: bool) -> fmpq:
    """1 + the power of the distance like which the slope grows; less, if it grows a bit faster."""
    slope, inwards = compiled(cell.slope), -1 if upper else 1

    def estimate(depth: int) -> arb:
        places = [ball(end) + inwards * arb(2) ** -k for k in (depth, 2 * depth)]
        far, close = (abs(slope({cell.line.name: x})).log() / arb.const_log2() for x in places)
        return 1 - (close - far) / depth

    with working_precision(PROBE_BITS):
        coarse, fine = estimate(PROBE_DEPTH), estimate(2 * PROBE_DEPTH)
    drift = abs(fine - coarse)
    if not drift.is_finite() or fine < DRIFT_FACTOR * drift + LEAST_EXPONENT:
        return fmpq(0)
    if drift < STEADY and (exact := near(fine, EXACT_GAP)).q <= MAX_EXPONENT_DENOMINATOR:
        return exact
    critical = min(near(fine, DRIFT_FACTOR * rational(drift) + ROUGH_GAP), fmpq(1))
    return critical if coarse > fine > critical else _short_of(critical)


class _Majorant:
    """Bounds the slope on each cell by a power of the distance to the nearest steep place."""

    def __init__(self, search: Search, formula: Expr, scope: Scope, steep: Places) -> None:
        self.search, self.formula, self.scope, line = search, formula, scope, scope.axis.line
        self.ends = tuple(end for end in (line.lo, line.hi) if isinstance(end, Expr))
        borders = [middling(Range(*pair)) for pair in pairwise(map(approximately, steep))]
        self.centres, self.through = steep or self.ends[:1], tuple(map(num, borders))
        if not self.centres:  # on the whole line any knot will do
            self.centres = self.through = (along(line, MIDDLE),)
        self.layout: Layout = search.require(Profile(formula, scope, self.through))
        middles = [middling(extent(cell.line)) for cell in self.layout.cells]
        self.used = tuple(sum(border < middle for border in borders) for middle in middles)
        self.suspects: list[arb] = []  # near where a proof found the slope too steep

    def pair(self, exponent: fmpq) -> Pair | None:
        for slack in SLACKS:
            heights = [fmpq(0)] * len(self.centres)
            for cell, i in zip(self.layout.cells, self.used, strict=True):
                height = self._height(cell, self.centres[i], exponent)
                if height is None:
                    return None
                heights[i] = max(heights[i], height)
            weights = [_rounded_up(h * (1 + slack)) if slack else _if_simple(h) for h in heights]
            known = [weight for weight in weights if weight is not None]
            work = TRY_WORK if slack else EXACT_WORK
            if len(known) == len(weights) and (found := self._proved(exponent, known, work)):
                return found
        return None

    def _proved(self, exponent: fmpq, weights: list[fmpq], work: int) -> Pair | None:
        shares = [ONE if c in self.ends else num(2) ** (1 - exponent) for c in self.centres]
        total = add(*[weight * share for weight, share in zip(weights, shares, strict=True)])
        if total.op != "num":
            total = num(_rounded_up(rational(ball(total).upper())))
        claim = Shape("holder", True, self.formula, self.scope, data=(num(exponent), total))
        how = by(power_majorant, self.centres, tuple(map(num, weights)), self.through, self.used)
        with self.search.allowing(work):
            failure = self.search.failure_of(claim, how)
            if not failure:
                return num(exponent), total
            if failure.point and (x := failure.point.get(self.scope.axis.name)) is not None:
                self.suspects += [x + offset for offset in _OFFSETS]
        return None

    def _height(self, cell: Cell, centre: Expr, exponent: fmpq) -> fmpq | None:
        """The greatest ratio of the slope to its majorant that can be found; None if unbounded."""
        x, line = self.scope.axis.symbol, cell.line
        distance = x - centre if approximately(centre) < middling(extent(line)) else centre - x
        ratio, search = cell.slope / (exponent * distance ** (exponent - 1)), self.search
        found = [-y for s in (1, -1) for _, y in lowest(search, s * ratio, line, *self.suspects)]
        for claim in [Limit(ratio, upper, line, self.scope) for upper in (False, True)]:
            with search.allowing(LIMIT_WORK):
                if search.can(claim):
                    if not isinstance(limit := search.require(claim), Expr):
                        return None
                    found.append(abs(ball(limit)))
        return max([fmpq(0), *[rational(y) for y in found if y.is_finite()]])


def _if_simple(x: fmpq) -> fmpq | None:
    guess = simplest(x * (1 - SIMPLE_GAP), x * (1 + SIMPLE_GAP))
    return guess if guess.q <= MAX_WEIGHT_DENOMINATOR else None


def _rounded_up(x: fmpq) -> fmpq:
    """To a few significant digits."""
    scale = fmpq(10) ** (DIGITS - len(str(x.p)) + len(str(x.q)))
    scale = scale / 10 if x * scale >= 10**DIGITS else scale
    return (x * scale).ceil() / scale
