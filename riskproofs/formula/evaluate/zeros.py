"""An enclosure of the one zero of a function between two bounds."""

from collections.abc import Callable

from flint import arb, ctx

from riskproofs.formula.evaluate.intervals import above, below

DOUBLE_RANGE_BITS, PROGRESS = 1100, 0.8  # the further steps of a search, and when it stops
MIDDLE, QUARTERS = 0.5, (0.25, 0.75)
OfBall = Callable[[arb], arb]


def enclose_zero(height: OfBall, slope: OfBall, lower: arb, upper: arb) -> arb:
    """Bisection, with interval Newton steps once they bite. NaN if there plainly is no zero.

    The function is strictly monotone, or else has one zero and opposite signs at the bounds.
    """
    start, finish = height(lower), height(upper)
    if start.is_zero() or finish.is_zero():
        return lower if start.is_zero() else upper
    if start * finish > 0:
        return arb.nan()
    lo, hi = below(lower), above(upper)
    direction = finish - start
    if direction.contains(0):
        early, late = ((lo + (hi - lo) * share).mid() for share in QUARTERS)
        direction = height(late) - height(early) if lower < early < late < upper else direction
    leap = arb(MIDDLE)
    for _ in range(ctx.prec + DOUBLE_RANGE_BITS):
        width = hi - lo
        # The middle may be too near the zero to tell its side.
        trials = [lo + width * share for share in (MIDDLE, *QUARTERS)]
        if (lower < lo) != (hi < upper):  # ever faster towards a bound that is not yet left behind
            leap = max(leap * leap, arb(2) ** -ctx.prec)
            trials.insert(0, hi - width * leap if lower < lo else lo + width * leap)
        for x in map(arb.mid, trials):
            if not (lower < x < upper and lo < x < hi):
                continue
            y = height(x)
            if lower < lo and hi < upper:
                newton = x - y / slope(lo.union(hi))
                lo, hi = max(lo, below(newton)), min(hi, above(newton))
            side = y * (slope(x) if direction.contains(0) else direction)
            if side > 0 or y.is_zero():
                hi = min(hi, x)
            if side < 0 or y.is_zero():
                lo = max(lo, x)
            if hi - lo < width * PROGRESS:
                break
        else:
            break
        if hi - lo < arb(2) ** -(ctx.prec + DOUBLE_RANGE_BITS):
            break
    return lo.union(hi)
