"""The one point at which a strictly monotone piece of ρ crosses a level.

mpmath's solver finds it. Nothing rests on that search: one interval Newton step, in Arb, then
proves that a ball around its answer holds the point.
Where either fails, as beside a peak or far out in a tail, certified bisection takes over.
"""

import math
from bisect import bisect
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from flint import arb, ctx, fmpq

from riskproofs.analysis.lowering import ball_operation, lowered
from riskproofs.analysis.numbers import FIRST_EXTRA_BITS, agreement, brief, compare, enclose, rough
from riskproofs.analysis.solver import SLOPE_BITS, START_BITS, Solver
from riskproofs.catalog.variable import P
from riskproofs.errors import UndecidedError
from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.evaluate.balls import NAN, compiled
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.precision import exclusive_property, working_precision
from riskproofs.formula.tree import ZERO, Expr, fold, num, substitute
from riskproofs.verdicts import Piece

SAMPLES = 128  # of each piece, taken as needed, for a first guess
SEARCH_BITS = 128  # fewer would be no faster
GUESS_BITS = 48  # that nearly every guess gets right
# Beyond this, a little over 100 digits, mpmath's functions take ten times as long as Arb's.
OWN_VALUES_BITS = 400
SETTLED = 2.0**-28  # a correction this small, relative to the nearer end, leaves some 60 bits
MAX_CORRECTIONS = 12  # of a guess; nearly always one is enough
MAX_BISECTIONS = 600  # at each precision
NEAR_BITS, MARGIN_BITS = 32, 8  # spare, for a slope and for the proving step
LOWEST_RUNG = 6  # bisection starts with about 2**6 bits
OFF_CENTRE = 0.382  # the golden section, on which no simple crossing falls
PLAIN_DENOMINATOR = 10**5  # the largest, in a crossing that is guessed to be rational


class Station(NamedTuple):
    x: float
    height: float
    slope: float
    place: arb  # x exactly
    value: arb  # encloses ρ there


Cell = tuple[Station, Station]


class MonotoneBranch:
    """What is kept of a monotone piece from one level to the next."""

    def __init__(self, formula: Expr, lo: Expr, hi: Expr, trend: int) -> None:
        self.formula, self.lo, self.hi, self.trend = formula, lo, hi, trend
        self.value = compiled(formula)
        self._ends, self._sample = (rough(lo), rough(hi)), cache(self.sample)
        try:
            self.derivative: Expr | None = derivative(formula, P.name)
        except NoDerivativeError:
            self.derivative = None

    @exclusive_property
    def line(self) -> tuple[Expr, Expr] | None:
        """The intercept and the slope, if the piece is straight."""
        if self.derivative is None or self.derivative.free:
            return None
        inside = (self.lo + self.hi) / 2
        return self.at(inside) - self.derivative * inside, self.derivative

    def at(self, place: Expr) -> Expr:
        return substitute(self.formula, {"p": place}, fold)

    def slope(self, x: arb) -> arb:
        return arb.nan() if self.derivative is None else compiled(self.derivative)({"p": x})

    @exclusive_property
    def solver(self) -> Solver:
        return Solver(lowered(self.formula), lowered(self.derivative or ZERO))

    @exclusive_property
    def lowered_value(self) -> Code:
        return Code(ball_operation, lowered(self.formula))

    def near(self, x: arb, bits: int) -> tuple[arb, arb]:
        """A ball with this many bits of x, and the slope on it: NaN if it leaves the piece."""
        with working_precision(bits + NEAR_BITS):
            around = arb(x, min(x, 1 - x) * _power_of_two(-bits))
            if not self.holds(around):
                return around, arb.nan()
            (slope,) = self.solver.slope({"p": around})
            return around, slope

    def holds(self, x: arb) -> bool:
        """Whether all of the ball is inside the open piece."""
        lo, hi = self._ends
        return (lo < x or enclose(self.lo) < x) and (x < hi or x < enclose(self.hi))

    def cell(self, level: float) -> Cell:
        """The neighbouring samples between which ρ seems to reach the level."""
        sample, inner = self._sample, range(1, SAMPLES - 1)
        below = bisect(inner, self.trend * level, key=lambda i: self.trend * sample(i).height)
        return sample(below), sample(below + 1)

    def guess(self, level: arb, cell: Cell) -> arb:
        """Where the solver starts: a point of the cell, corrected to about a float's digits."""
        near = _interpolated(float(level), *cell)
        x, settled = arb(near), min(near, 1 - near) * SETTLED
        with working_precision(SLOPE_BITS):
            for _ in range(MAX_CORRECTIONS):
                value, slope = self.solver.value_and_slope({"p": x})
                correction = (value - level) / slope
                x = (x - correction).mid()
                if not abs(float(correction)) > settled:
                    break
        return x

    def sharpened(self, level: arb, x: arb) -> arb:
        """A guess with twice the digits, which costs less than one more of mpmath's steps."""
        with working_precision(SEARCH_BITS):
            value, slope = self.solver.value_and_slope({"p": x})
            return (x - (value - level) / slope).mid()

    def sample(self, i: int) -> Station:
        """The places crowd towards the ends."""
        lo, hi = map(float, self._ends)
        x = lo + (hi - lo) * math.sin(math.pi / 2 * (i + 0.5) / SAMPLES) ** 2
        place = arb(x)
        with working_precision(SEARCH_BITS):
            value, slope = self.solver.value_and_slope({"p": place})
            proved = value if self.holds(place) else arb.nan()
        return Station(x, float(value), float(slope), place, proved)


def _interpolated(level: float, left: Station, right: Station) -> float:
    """Cubic Hermite interpolation of the inverse."""
    run, rise = right.x - left.x, right.height - left.height
    if not (rise and left.slope and right.slope):
        return left.x + run / 2
    t = min(max((level - left.height) / rise, 0), 1)
    bend_left, bend_right = rise / left.slope - run, rise / right.slope - run
    return left.x + t * run + t * (1 - t) * ((1 - t) * bend_left - t * bend_right)


_branch = lru_cache(maxsize=4096)(MonotoneBranch)


class Crossing:
    def __init__(self, branch: MonotoneBranch, level: Expr) -> None:
        self.branch, self.level = branch, level
        self.exact: Expr | None = None
        height = rough(level)
        self._cell = left, right = branch.cell(float(height))
        # Places that the samples prove to be on each side of the point; NaN where they do not.
        rising = branch.trend > 0
        passed = left.value < height if rising else left.value > height
        ahead = right.value > height if rising else right.value < height
        self.before, self.after = left.place if passed else NAN, right.place if ahead else NAN
        self.known, self._bits = NAN, 0
        self._bracket: tuple[arb, arb] | None = None

    def ball(self) -> arb:
        """An enclosure, as narrow as the working precision allows."""
        bits = ctx.prec
        if self.exact is None and bits > self._bits:
            found = None if self._bracket else self._newton(bits)
            self.known, self._bits = self._bisect(bits) if found is None else found, bits
        return self.known if self.exact is None else enclose(self.exact)

    def side_of(self, p: Expr) -> int:
        """The sign of p less this point, where p is rational."""
        place = rough(p)
        if place < self.before:
            return -1
        if place > self.after:
            return 1
        if self.exact is None and self._bits and not self.known.overlaps(place):
            return 1 if place > self.known else -1
        if order(p, self.branch.lo) <= 0:
            return -1
        if order(p, self.branch.hi) >= 0:
            return 1
        with working_precision(SEARCH_BITS):
            height = self.branch.value({"p": place}) - rough(self.level)
        if height > 0 or height < 0:
            return self.branch.trend if height > 0 else -self.branch.trend
        return self.branch.trend * order(self.branch.at(p), self.level)

    def _newton(self, bits: int) -> arb | None:
        """mpmath's answer, in a ball that is proved to hold the point; or None."""
        branch, level = self.branch, enclose(self.level)
        if branch.derivative is None:
            return None
        start, half = branch.guess(level, self._cell), bits // 2 + MARGIN_BITS
        if not (level.is_finite() and 0 < float(start) < 1):
            return None
        around = slope = NAN
        if bits <= OWN_VALUES_BITS:
            aim, right = bits - FIRST_EXTRA_BITS, GUESS_BITS
            if aim > 2 * START_BITS:
                start, right = branch.sharpened(level, start), 2 * GUESS_BITS
            around, slope = branch.near(start, right)
            if not slope.is_finite():
                return None
            middle = branch.solver.on_own_values(level, start, slope, right + NEAR_BITS, aim)
        else:  # the proof doubles the bits, and so does the dearest step's work anyway
            middle = branch.solver.on_values_from_balls(level, start, half)
        if middle is None:
            return None
        if not (slope.is_finite() and around.contains(middle)):
            around, slope = branch.near(middle, half - MARGIN_BITS)
        # By the mean value theorem, a step that stays inside the ball proves a crossing in it.
        (value,) = branch.lowered_value({"p": middle})
        step = middle - (value - level) / slope
        return step if step.is_finite() and around.contains(step) else None

    def _bisect(self, bits: int) -> arb:
        """Narrow the bracket as far as each precision on the way to `bits` can."""
        ladder = [bits >> k for k in range(bits.bit_length() - LOWEST_RUNG, 0, -1)]
        for precision in [*(rung for rung in ladder if rung > self._bits), bits]:
            with working_precision(precision):
                lo, hi = enclose(self.branch.lo).lower(), enclose(self.branch.hi).upper()
                if self._bracket:
                    least, most = self._bracket
                    lo, hi = max(lo, least), min(hi, most)
                self._bracket = lo, hi = self._narrow(max(lo, arb(0)), min(hi, arb(1)))
                if self._is_plain_rational(lo, hi):
                    break
        return lo.union(hi)

    def _narrow(self, lo: arb, hi: arb) -> tuple[arb, arb]:
        branch = self.branch
        for _ in range(MAX_BISECTIONS):
            width = hi - lo
            # The second point is for when the first falls on the crossing itself.
            for x in (_split(lo, hi), (lo + width * OFF_CENTRE).mid()):
                if not (lo < x < hi and branch.holds(x)):
                    continue
                height = branch.value({"p": x}) - enclose(self.level)
                if branch.holds(bracket := lo.union(hi)):
                    step = x - height / branch.slope(bracket)
                    if step.is_finite():
                        lo, hi = max(lo, step.lower()), min(hi, step.upper())
                if branch.trend * height > 0:
                    hi = min(hi, x)
                    break
                if branch.trend * height < 0:
                    lo = max(lo, x)
                    break
            else:
                if not hi - lo < width / 2:
                    break
        return lo, hi

    def _is_plain_rational(self, lo: arb, hi: arb) -> bool:
        """Catches a crossing with zero slope, such as that of (3p - 1)³, where Newton crawls."""
        guess = fmpq(*Fraction(float(lo)).limit_denominator(PLAIN_DENOMINATOR).as_integer_ratio())
        place = arb(guess)
        plausible = lo <= place <= hi and self.branch.holds(place)
        if plausible and compare(self.branch.at(num(guess)), self.level) == 0:
            self.exact = num(guess)
        return self.exact is not None


def cross(piece: Piece, level: Expr) -> Expr | Crossing:
    """For a level strictly between the piece's limits. A straight piece gives an exact place."""
    branch = _branch(piece.branch, piece.lo.place, piece.hi.place, piece.trend)
    if branch.line:
        intercept, slope = branch.line
        return (level - intercept) / slope
    return Crossing(branch, level)


@lru_cache(maxsize=64)
def _power_of_two(exponent: int) -> arb:
    return arb((1, exponent))


def _split(lo: arb, hi: arb) -> arb:
    """A point between two in [0, 1], which halves the exponent where they are far into a tail."""
    if hi <= 0.5 and lo < hi / 4:
        return ((lo * hi).sqrt() if lo > 0 else hi * hi).mid()
    if lo >= 0.5 and 1 - hi < (1 - lo) / 4:
        return (1 - _split((1 - hi).mid(), (1 - lo).mid())).mid()
    return ((lo + hi) / 2).mid()


def order(x: Expr | float, y: Expr) -> int:
    """The sign of x - y, on which a result depends."""
    found = compare(x, y)
    if found is None:
        assert isinstance(x, Expr)
        raise UndecidedError(
            f"the result depends on whether {brief(x)} equals {brief(y)}; "
            f"they {agreement(x, y)}, and no exact proof was found"
        )
    return found
