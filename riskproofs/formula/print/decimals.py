"""The one decimal printer, for exact rationals and for balls."""

import math
from functools import lru_cache
from typing import Literal, NamedTuple

from flint import arb, fmpq, fmpz

from riskproofs.errors import UndecidedError
from riskproofs.formula.precision import working_precision

GUARD_BITS = 16  # that a ball is computed to, beyond its digits
LEAST_GUARD_BITS = 11  # that it is printed with: within 0.501 units of the last place
SCALING_BITS = 64  # further, for the power of ten
LEAST_PLAIN_POWER, MOST_PLAIN_PLACES = -5, 16  # beyond these a number takes an exponent

Rounding = Literal["down", "nearest", "up"]


class Figures(NamedTuple):
    """Significant figures, of which the first counts 10^power."""

    negative: bool
    digits: str
    power: int
    exact: bool  # then there are no trailing zeros

    def plain(self) -> str:
        padded = "0" * -self.power + self.digits.ljust(self.power + 1, "0")
        return self._with_point(padded, max(self.power, 0) + 1)

    def scientific(self) -> str:
        return f"{self._with_point(self.digits, 1)}e{self.power}"

    def _with_point(self, digits: str, whole: int) -> str:
        return "-" * self.negative + f"{digits[:whole]}.{digits[whole:]}".rstrip(".")

    def __str__(self) -> str:
        """Only an exact number is padded with zeros, which would pass for figures."""
        places = max(len(self.digits), MOST_PLAIN_PLACES * self.exact)
        return self.plain() if LEAST_PLAIN_POWER <= self.power < places else self.scientific()


@lru_cache(maxsize=64)
def bits_for(digits: int) -> int:
    return math.ceil(digits * math.log2(10)) + GUARD_BITS


def is_narrow(ball: arb, digits: int) -> bool:
    return ball.rel_accuracy_bits() >= bits_for(digits)


def exact_figures(x: fmpq) -> Figures | None:
    """All the figures of a rational, if its decimal ends."""
    places = x.q.bit_length()
    scaled = abs(x) * fmpz(10) ** places
    if scaled.q != 1:
        return None
    digits = str(scaled.p)
    return Figures(x < 0, digits.rstrip("0"), len(digits) - places - 1 if x else 0, True)


def rounded(x: arb | fmpq, digits: int, rounding: Rounding = "nearest") -> str:
    """To this many significant digits; fewer mean that it is exact. A wide ball is refused.

    Rounding down or up gives a bound on the whole of a finite ball, however wide.
    """
    with working_precision():
        ball = arb(x)
        if ball.is_zero():
            return "0"
        spare = ball.rel_accuracy_bits() - bits_for(digits) + GUARD_BITS
        too_wide = isinstance(x, arb) and rounding == "nearest" and spare < LEAST_GUARD_BITS
        if too_wide or not ball.is_finite():
            raise UndecidedError(f"a number is not known to {digits} digits")
        _, exponent = ball.mid().man_exp()
    with working_precision(bits_for(digits) + SCALING_BITS + 2 * int(exponent).bit_length()):
        if isinstance(x, arb):
            x = ball = {"down": x.lower, "nearest": x.mid, "up": x.upper}[rounding]()
            if x.is_zero():
                return "0"
        # The power of ten of the leading digit, which a second look puts right.
        power = _floor(abs(ball).mid().log() / arb.const_log10()) - 1
        while True:
            units, exact = _scaled(x, digits - 1 - power, rounding)
            figures = str(abs(units))
            if len(figures) <= digits:
                break
            power += 1
    return str(Figures(units < 0, figures.rstrip("0") if exact else figures, power, exact))


def _scaled(x: arb | fmpq, places: int, rounding: Rounding) -> tuple[fmpz, bool]:
    """x times 10^places as a whole number, and whether that is known to be exact."""
    if isinstance(x, fmpq):
        y = x * fmpq(10) ** places
        ways = {"down": y.floor, "nearest": (y + fmpq(1, 2)).floor, "up": y.ceil}
        return ways[rounding](), y.q == 1
    z = x * arb(10) ** places
    if rounding == "up":
        return -fmpz(_floor((-z).lower())), False
    return fmpz(_floor(z.lower() if rounding == "down" else z.mid() + 0.5)), False


def _floor(x: arb) -> int:
    mantissa, exponent = map(int, x.mid().man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent
