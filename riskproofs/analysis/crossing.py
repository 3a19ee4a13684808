"""The one point at which a strictly monotone piece of ρ crosses a level.

mpmath runs Newton's method at doubling precision, on function values from balls. Nothing rests on
that search: one interval Newton step then proves that a ball around its answer holds the point.
Where either fails, as beside a peak or far out in a tail, certified bisection takes over.
"""

from __future__ import annotations

import math
from bisect import bisect
from fractions import Fraction
from functools import lru_cache

from flint import arb, ctx, fmpq
from mpmath.libmp import from_float, mpf_sub

from riskproofs.analysis.numbers import compare, enclose, raw_midpoint, rough
from riskproofs.errors import UndecidedError
from riskproofs.formula.balls import compiled, operation
from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.precision import exclusive_property, working_precision
from riskproofs.formula.printer import to_text
from riskproofs.formula.program import Code
from riskproofs.formula.tree import ZERO, Expr, fold, num, substitute
from riskproofs.verdicts import Piece

SAMPLES = 256  # of each piece, taken as needed, for a first guess
SEARCH_BITS = 128  # fewer would be no faster
MAX_BISECTIONS = 600  # at each precision


class Branch:
    """What is kept of a monotone piece from one level to the next."""

    def __init__(self, formula: Expr, lo: Expr, hi: Expr, trend: int) -> None:
        self.formula, self.lo, self.hi, self.trend = formula, lo, hi, trend
        self.value = compiled(formula)
        self._samples: dict[int, tuple[float, float, float]] = {}
        try:
            self.derivative: Expr | None = derivative(formula)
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
    def with_slope(self) -> Code:
        return Code(operation, self.formula, self.derivative or ZERO)

    def holds(self, x: arb) -> bool:
        """Whether all of the ball is inside the open piece."""
        return (rough(self.lo) < x or enclose(self.lo) < x) and (
            x < rough(self.hi) or x < enclose(self.hi)
        )

    def guess(self, level: float) -> float:
        """Cubic Hermite interpolation of the inverse, between the samples on each side."""
        i = bisect(range(SAMPLES), self.trend * level, 1, SAMPLES - 1, key=self._rise)
        (x0, y0, slope0), (x1, y1, slope1) = self._sample(i - 1), self._sample(i)
        if not (y0 != y1 and slope0 and slope1):
            return (x0 + x1) / 2
        t = min(max((level - y0) / (y1 - y0), 0), 1)
        bend0, bend1 = (y1 - y0) / slope0 - (x1 - x0), (y1 - y0) / slope1 - (x1 - x0)
        return x0 + t * (x1 - x0) + t * (1 - t) * ((1 - t) * bend0 - t * bend1)

    def _rise(self, i: int) -> float:
        return self.trend * self._sample(i)[1]

    def _sample(self, i: int) -> tuple[float, float, float]:
        """A place, with the value and the slope there. The places crowd towards the ends."""
        if i not in self._samples:
            lo, hi = float(rough(self.lo)), float(rough(self.hi))
            x = lo + (hi - lo) * math.sin(math.pi / 2 * (i + 0.5) / SAMPLES) ** 2
            with working_precision(SEARCH_BITS):
                value, slope = self.with_slope({"p": arb(x)})
            self._samples[i] = x, float(value), float(slope)
        return self._samples[i]


_branch = lru_cache(maxsize=4096)(Branch)


def cross(piece: Piece, level: Expr) -> Expr | Crossing:
    """For a level strictly between the piece's limits. A straight piece gives an exact place."""
    branch = _branch(piece.branch, piece.lo.place, piece.hi.place, piece.trend)
    if branch.line:
        intercept, slope = branch.line
        return (level - intercept) / slope
    return Crossing(branch, level)


class Crossing:
    def __init__(self, branch: Branch, level: Expr) -> None:
        self.branch, self.level = branch, level
        self.exact: Expr | None = None
        self._ball, self._bits = arb.nan(), 0
        self._bracket: tuple[arb, arb] | None = None

    def ball(self) -> arb:
        """An enclosure, as narrow as the working precision allows."""
        bits = ctx.prec
        if self.exact is None and bits > self._bits:
            found = None if self._bracket else self._newton(bits)
            self._ball, self._bits = self._bisect(bits) if found is None else found, bits
        return self._ball if self.exact is None else enclose(self.exact)

    def side_of(self, p: Expr) -> int:
        """The sign of p less this point, where p is rational."""
        if self.exact is None and self._bits and not self._ball.overlaps(rough(p)):
            return 1 if rough(p) > self._ball else -1
        if order(p, self.branch.lo) <= 0:
            return -1
        if order(p, self.branch.hi) >= 0:
            return 1
        with working_precision(SEARCH_BITS):
            height = self.branch.value({"p": rough(p)}) - rough(self.level)
        if height > 0 or height < 0:
            return self.branch.trend if height > 0 else -self.branch.trend
        return self.branch.trend * order(self.branch.at(p), self.level)

    def _newton(self, bits: int) -> arb | None:
        middle = self._search(bits // 2 + 8)
        if middle is None:
            return None
        radius = min(middle, (1 - middle).mid()) * arb((1, -(bits // 2 + 2)))
        around = arb(middle, radius)
        with working_precision(bits // 2 + 16):
            slope = self.branch.slope(around)
        # By the mean value theorem, a step that stays inside the ball proves a crossing in it.
        step = middle - self._height(middle) / slope
        return step if around.contains(step) and self.branch.holds(around) else None

    def _search(self, wanted: int) -> arb | None:
        """An exact point that seems right to `wanted` bits, or None."""
        near, known = self.branch.guess(float(rough(self.level))), 0.0
        x, point = from_float(near), arb(near)
        for _ in range(24):
            # Each step doubles the bits that are known; the last should land on `wanted`.
            aim = wanted
            while aim > max(2 * known - 4, SEARCH_BITS - 16):
                aim = aim // 2 + 4
            with working_precision(aim + 16):
                value, slope = self.branch.with_slope({"p": point})
                step = (value - enclose(self.level)) / slope
            if not step.is_finite():
                return None
            _, _, exponent, length = change = raw_midpoint(step)
            negative, mantissa, scale, _ = x = mpf_sub(x, change, aim + 16)
            point = arb((mantissa, scale))
            if negative or not 0 < (near := float(point)) < 1:
                return None
            right = math.log2(min(near, 1 - near)) - exponent - length if length else aim
            known = min(aim, 2 * right - 4)
            if known >= wanted:
                return point
        return None

    def _height(self, x: arb) -> arb:
        return self.branch.value({"p": x}) - enclose(self.level)

    def _bisect(self, bits: int) -> arb:
        """Narrow the bracket as far as each precision on the way to `bits` can."""
        ladder = [bits >> k for k in range(bits.bit_length() - 6, 0, -1) if bits >> k > self._bits]
        for precision in [*ladder, bits]:
            with working_precision(precision):
                lo, hi = enclose(self.branch.lo).lower(), enclose(self.branch.hi).upper()
                if self._bracket:
                    lo, hi = max(lo, self._bracket[0]), min(hi, self._bracket[1])
                self._bracket = lo, hi = self._narrow(max(lo, arb(0)), min(hi, arb(1)))
                if self._is_plain_rational(lo, hi):
                    break
        return lo.union(hi)

    def _narrow(self, lo: arb, hi: arb) -> tuple[arb, arb]:
        branch = self.branch
        for _ in range(MAX_BISECTIONS):
            width = hi - lo
            # The second point is for when the first falls on the crossing itself.
            for x in (_split(lo, hi), (lo + width * 0.382).mid()):
                if not (lo < x < hi and branch.holds(x)):
                    continue
                height = self._height(x)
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
        guess = fmpq(*Fraction(float(lo)).limit_denominator(10**5).as_integer_ratio())
        place = arb(guess)
        plausible = lo <= place <= hi and self.branch.holds(place)
        if plausible and compare(self.branch.at(num(guess)), self.level) == 0:
            self.exact = num(guess)
        return self.exact is not None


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
            f"the result depends on whether {to_text(x)[:200]} equals {to_text(y)[:200]}; "
            "they agree to every digit tried, and no exact proof was found"
        )
    return found
