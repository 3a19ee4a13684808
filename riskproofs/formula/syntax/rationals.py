"""The rational that a float stands for.

A float has been rounded, perhaps several times: 1 - 0.95 is 0.050000000000000044. A rational is
taken as meant if it is so short, and so near, that chance would hardly put one there.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from math import floor, log10
from typing import NamedTuple

DOUBLE_BITS = 53
EVIDENCE_BITS = 12  # by chance, about one float in 2**12 is as near to so short a rational
CLEAR_LEAD = 32  # how many times less likely by chance the best reading is than the next
ROUNDING_ULPS = 2  # what a product or quotient of a few floats is off by
MAX_LOST_SHARE = 0.25  # of a float's bits, to longer arithmetic
MAX_HEIGHT = 2**64  # beyond it, a fraction may be a padded double, which is not what was meant
MAX_DECIMAL_DIGITS = 30  # likewise
_TEN = Fraction(10)
# A double that is near enough to a short decimal has such a run, from its 10th to its 13th digit.
_RUN = re.compile(r"\d\.\d{8,11}(000|999)")
_LEAST_QUOTIENT = 2 ** (EVIDENCE_BITS - 1)  # after a convergent that is near enough
_MOST_HEIGHT = 2 ** (DOUBLE_BITS - EVIDENCE_BITS)
_MOST_DIGITS = floor(log10(_MOST_HEIGHT))


class Reading(NamedTuple):
    simple: Fraction | None  # None if no short rational is near
    rival: Fraction | None = None  # another that may as well be meant


def read_float(x: Fraction, bits: int) -> Reading:
    """`x` is the exact value of a float that has `bits` significant bits."""
    if x < 0:
        return Reading(*(found and -found for found in read_float(-x, bits)))
    if x.denominator == 1 and x < 2**bits:
        return Reading(x)
    unit = Fraction(1, 2**bits)
    # A difference such as 1 - 0.9999 keeps the absolute error of its terms, and ends in zero bits.
    cancelled = x < 1 and (x / unit).denominator == 1
    rounding = max(ROUNDING_ULPS * _ulp(x, bits), unit * cancelled)
    reach = max(rounding, x / 2 ** round(bits * (1 - MAX_LOST_SHARE)))

    def chance(near: Fraction, height: int) -> Fraction:
        """Roughly, of being so near to a rational of this height. A large error counts twice."""
        error = max(abs(near - x), x * unit)
        return height * error / x * max(error, rounding) / rounding

    candidates = [(chance(r, height), r) for r, height in _short(x, bits) if abs(r - x) <= reach]
    least, simple = min(candidates, default=(1, x))
    if least > Fraction(1, 2 ** min(EVIDENCE_BITS, bits // 2)):
        # More bits may have been filled in behind a double, as by Float(0.95, 50).
        return read_float(x, DOUBLE_BITS) if bits > DOUBLE_BITS else Reading(None)
    # Near 1, a decimal and a reciprocal agree to twice their length: 1.00000001 and 1/0.99999999.
    for odds, other in candidates:
        if other != simple and odds <= least * CLEAR_LEAD:
            return Reading(simple, other)
    typed = _rounded(x, _digits(bits))
    if abs(simple - x) > rounding and abs(typed - x) <= _ulp(x, bits) / 2:
        return Reading(simple, typed)
    return Reading(simple)


def may_be_simple(x: float) -> bool:
    """A quick test that most doubles fail, and none in which `read_float` finds a rational."""
    size, unit = abs(x), 2.0**-DOUBLE_BITS
    if not 1 / _MOST_HEIGHT < size < _MOST_HEIGHT:
        return True
    rounding = unit * max(2 * ROUNDING_ULPS, 1 / size)

    def is_evidence(height: float, error: float) -> bool:  # `chance`, with room for rounding
        return height * error * max(1, error / rounding) <= 2.0 ** (1 - EVIDENCE_BITS)

    for y in (1 / size, size):
        if _RUN.match(text := f"{y:.16e}"):
            nearby = [(10**d, float(f"{y:.{d - 1}e}")) for d in range(1, _MOST_DIGITS + 1)]
            if any(is_evidence(height, abs(near / y - 1) - 4 * unit) for height, near in nearby):
                return True
    decade, (above, below) = int(text.partition("e")[2]), size.as_integer_ratio()
    scaled = above * 10 ** max(-decade, 0), below * 10 ** max(decade, 0)
    for top, bottom in {(above, below), scaled}:
        y, top, bottom, b, earlier_b = top / bottom, bottom, top % bottom, 1, 0
        most = int((2 * _MOST_HEIGHT / y) ** 0.5)  # a convergent with denominator b has height y·b²
        while b <= most:
            if not bottom:
                return True
            whole = top // bottom
            if whole >= _LEAST_QUOTIENT and is_evidence(y * b * b, bottom / top / (y * b * b)):
                return True
            top, bottom, b, earlier_b = bottom, top - whole * bottom, whole * b + earlier_b, b
    return False


def _ulp(x: Fraction, bits: int) -> Fraction:
    """The gap between the floats around x > 0."""
    power = Fraction(2) ** (x.numerator.bit_length() - x.denominator.bit_length())
    return (2 * power if power <= x else power) / 2**bits


def _digits(bits: int) -> int:
    """How many digits of a typed decimal a float is sure to keep."""
    return max(1, floor((bits - 1) * log10(2)))


def _decade(x: Fraction) -> Fraction:
    """The greatest power of ten that is at most x."""
    power = _TEN ** round(log10(x.numerator) - log10(x.denominator))
    return power if power <= x else power / 10


def _rounded(x: Fraction, digits: int) -> Fraction:
    step = _decade(x) / 10 ** (digits - 1)
    return round(x / step) * step


def _short(x: Fraction, bits: int) -> Iterator[tuple[Fraction, int]]:
    """Rationals near x > 0, each with its height: about how many are as short to write."""
    for digits in range(1, min(_digits(bits), MAX_DECIMAL_DIGITS) + 1):
        yield _rounded(x, digits), 10**digits
        yield 1 / _rounded(1 / x, digits), 2 * 10**digits
    for scale in {Fraction(1), _decade(x)}:
        for fraction in _convergents(x / scale):
            if (height := fraction.numerator * fraction.denominator) > MAX_HEIGHT:
                break
            yield fraction * scale, height


def _convergents(x: Fraction) -> Iterator[Fraction]:
    """Of the continued fraction of x: its best approximations."""
    top, bottom = x.as_integer_ratio()
    a, b, earlier_a, earlier_b = 1, 0, 0, 1
    while bottom:
        whole, top, bottom = top // bottom, bottom, top % bottom
        a, b, earlier_a, earlier_b = whole * a + earlier_a, whole * b + earlier_b, a, b
        yield Fraction(a, b)
