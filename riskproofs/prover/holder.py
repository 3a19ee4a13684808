"""Finding a Hölder exponent and constant, at fixed parameter values."""

from __future__ import annotations

from itertools import pairwise

from flint import arb, fmpq

from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate.balls import ball, compiled
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import ONE, ZERO, Expr, P, add, num
from riskproofs.kernel.answers import Cell, Layout
from riskproofs.kernel.claims import Limit, Profile, Shape
from riskproofs.prover.places import approximately, lowest
from riskproofs.prover.search import Search, by
from riskproofs.prover.solving import near, rational, simplest
from riskproofs.prover.unit import NOWHERE, places_of

SLACK = fmpq(1, 250)  # above the least constant, where that is not a simple number
SHORTFALL = fmpq(9, 10)  # of the critical exponent, where that is not attained
TRY_WORK = 1_000_000
Pair = tuple[Expr, Expr]


def holder_pair(search: Search, formula: Expr) -> Pair | None:
    """A pair whose claim has been proved. ρ must be continuous."""
    steep = [
        (places_of(cell.line)[upper], _exponent(cell, upper))
        for cell in search.require(Profile(formula, NOWHERE)).cells
        for upper in (False, True)
        if not isinstance(search.require(_limit(derivative(cell.term), cell, upper)), Expr)
    ]
    best = min((exponent for _, exponent in steep), default=fmpq(1))
    majorant = _Majorant(search, formula, tuple(dict.fromkeys(c for c, _ in steep)) or (ZERO,))
    for exponent in (best, _short_of(best), best / 2) if best > 0 else ():
        if found := majorant.pair(exponent):
            return found
    return None


def _limit(term: Expr, cell: Cell, upper: bool) -> Limit:
    return Limit(term, upper, cell.line, NOWHERE)


def _short_of(exponent: fmpq) -> fmpq:
    return simplest(exponent * SHORTFALL * 49 / 50, exponent * SHORTFALL)


def _exponent(cell: Cell, upper: bool) -> fmpq:
    """1 + the power of the distance like which the slope grows; less, if it grows a bit faster."""
    slope = compiled(derivative(cell.term))
    with working_precision(9000):
        end, inwards = ball(places_of(cell.line)[upper]), -1 if upper else 1
        places = [end + inwards * arb(2) ** -k for k in (1000, 2000, 4000)]
        logs = [abs(slope({"p": x})).log() / arb.const_log2() for x in places]
        coarse, fine = 1 - (logs[1] - logs[0]) / 1000, 1 - (logs[2] - logs[1]) / 2000
    if not (fine.is_finite() and coarse.is_finite()) or fine < 4 * abs(fine - coarse) + 0.001:
        return fmpq(0)
    if abs(fine - coarse) < 1e-12 and (exact := near(fine, fmpq(1, 10**11))).q <= 10**5:
        return exact
    critical = min(near(fine, 4 * rational(abs(fine - coarse)) + fmpq(1, 10**4)), fmpq(1))
    return critical if coarse > fine > critical else _short_of(critical)


class _Majorant:
    """Bounds the slope on each cell by a power of the distance to the nearest steep place."""

    def __init__(self, search: Search, formula: Expr, centres: tuple[Expr, ...]) -> None:
        self.search, self.formula, self.centres = search, formula, centres
        places = [approximately(centre) for centre in centres]
        borders = [simplest((2 * a + b) / 3, (a + 2 * b) / 3) for a, b in pairwise(places)]
        self.through = tuple(map(num, borders))
        self.layout: Layout = search.require(Profile(formula, NOWHERE, self.through))
        starts = [approximately(places_of(cell.line)[0]) for cell in self.layout.cells]
        self.used = tuple(sum(border <= start for border in borders) for start in starts)
        self.suspects: tuple[arb, ...] = ()  # near where a proof found the slope too steep

    def pair(self, exponent: fmpq) -> Pair | None:
        for slack in (fmpq(0), SLACK, SLACK, SLACK, fmpq(1, 10)):
            heights = [fmpq(0)] * len(self.centres)
            for cell, i in zip(self.layout.cells, self.used, strict=True):
                height = self._height(cell, self.centres[i], exponent)
                if height is None:
                    return None
                heights[i] = max(heights[i], height)
            weights = [_rounded_up(h * (1 + slack)) if slack else _if_simple(h) for h in heights]
            known = [weight for weight in weights if weight is not None]
            work = TRY_WORK if slack else TRY_WORK // 6
            if len(known) == len(weights) and (found := self._proved(exponent, known, work)):
                return found
        return None

    def _proved(self, exponent: fmpq, weights: list[fmpq], work: int) -> Pair | None:
        shares = [ONE if c in (ZERO, ONE) else num(2) ** (1 - exponent) for c in self.centres]
        total = add(*[weight * share for weight, share in zip(weights, shares, strict=True)])
        if total.op != "num":
            total = num(_rounded_up(rational(ball(total).upper())))
        claim = Shape("holder", True, self.formula, NOWHERE, data=(num(exponent), total))
        how = by("power_majorant", self.centres, tuple(map(num, weights)), self.through, self.used)
        with self.search.allowing(work):
            failure = self.search.failure_of(claim, how)
            if not failure:
                return num(exponent), total
            if failure.point and "p" in failure.point:
                x = failure.point["p"]
                self.suspects += (x, *[x + s * 8.0**-k for k in range(2, 16) for s in (-1, 1)])
        return None

    def _height(self, cell: Cell, centre: Expr, exponent: fmpq) -> fmpq | None:
        """The greatest ratio of the slope to its majorant that can be found; None if unbounded."""
        lo, hi = map(approximately, places_of(cell.line))
        distance = P - centre if approximately(centre) <= lo else centre - P
        ratio, search = derivative(cell.term) / (exponent * distance ** (exponent - 1)), self.search
        found = [-y for s in (1, -1) for _, y in lowest(search, s * ratio, lo, hi, self.suspects)]
        for claim in (_limit(ratio, cell, False), _limit(ratio, cell, True)):
            with search.allowing(TRY_WORK // 10):
                if search.can(claim):
                    if not isinstance(limit := search.require(claim), Expr):
                        return None
                    found.append(abs(ball(limit)))
        return max([fmpq(0), *[rational(y) for y in found if y.is_finite()]])


def _if_simple(x: fmpq) -> fmpq | None:
    guess = simplest(x * (1 - fmpq(1, 10**9)), x * (1 + fmpq(1, 10**9)))
    return guess if guess.q <= 1000 else None


def _rounded_up(x: fmpq) -> fmpq:
    """To four significant digits."""
    scale = fmpq(10) ** (4 - len(str(x.p)) + len(str(x.q)))
    scale = scale / 10 if x * scale >= 10**4 else scale
    return (x * scale).ceil() / scale
