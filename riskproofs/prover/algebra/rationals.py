"""Simple rationals near a number."""

from flint import arb, fmpq

_HUGE = arb(2) ** 30_000


def simplest(lo: fmpq, hi: fmpq) -> fmpq:
    """The rational with the least denominator in [lo, hi], by continued fractions."""
    if lo <= 0 <= hi:
        return fmpq(0)
    if hi < 0:
        return -simplest(-hi, -lo)
    quotients = []
    while lo.ceil() > hi:
        quotients.append(lo.floor())
        lo, hi = 1 / (hi - quotients[-1]), 1 / (lo - quotients[-1])
    result = fmpq(lo.ceil())
    for quotient in reversed(quotients):
        result = quotient + 1 / result
    return result


def rational(x: arb) -> fmpq:
    """The midpoint; zero if that is absurdly small, and an error if it is absurdly large."""
    if not abs(x.mid()) < _HUGE:
        raise OverflowError("a number is too large to write down")
    return x.mid().fmpq() if abs(x.mid()) * _HUGE > 1 else fmpq(0)


def near(x: arb, tolerance: fmpq) -> fmpq:
    return simplest(rational(x) - tolerance, rational(x) + tolerance)
