"""Both tails of a Beta law in ball arithmetic, each to its own relative accuracy.

Arb's incomplete beta function can take minutes for large parameters. This sums the series
I_x(a, b) = x^a (1-x)^b / (a B(a, b)) · 2F1(a + b, 1; a + 1; x), whose terms are all positive,
on whichever side of x needs fewer of them. Arb bounds the remainder.
"""

import math

from flint import acb, arb, ctx, fmpq

from riskproofs.formula.precision import working_precision

MAX_COUNT = 10**8  # of a + b
ARB_COUNT = 200  # of a + b; beyond it Arb's own function loses its digits, and then its speed
GUARD_BITS, FAR_DEVIATIONS = 40, 12  # they bear on width and time alone
Count = arb | fmpq


def incomplete_beta(a: arb, b: arb, x: arb) -> arb:
    """I_x(a, b), or NaN."""
    if a + b < ARB_COUNT:
        return x.beta_lower(a, b, regularized=True)
    if not (a > 0 and b > 0 and a + b <= MAX_COUNT and 0 <= x <= 1):
        return arb.nan()
    return beta_tails(a, b, x)[0]


def beta_tails(a: Count, b: Count, x: arb) -> tuple[arb, arb]:
    """P(X ≤ x) and P(X ≥ x) for X ~ Beta(a, b)."""
    if x.is_zero() or x == 1:
        return x, 1 - x
    if not 0 < x < 1:
        return arb(0).union(1), arb(0).union(1)
    if x.mid() > 0.5:
        return beta_tails(b, a, 1 - x)[::-1]
    # The series is summed at the midpoint, and the density bounds what the radius can change.
    middle = x.mid()
    drift = _weight(a, b, x) / (x * (1 - x)) * arb(0, x.rad())
    # Above the mean, the terms at x grow before they fall, and the upper tail cancels in 1 - sum.
    # Just above it, the terms at 1 - x fall too slowly.
    n = float(a + b)
    overshoot = n * float(middle) - float(a)
    if overshoot > max(ctx.prec, math.sqrt(n * ctx.prec) / 8, FAR_DEVIATIONS * math.sqrt(float(a))):
        upper = _series(b, a, 1 - middle)
        lower = 1 - upper
    else:
        cancelled = -float(_weight(a, b, middle).log()) / math.log(2) if overshoot > 0 else 0
        if not math.isfinite(cancelled):
            return arb(0).union(1), arb(0).union(1)
        with working_precision(ctx.prec + GUARD_BITS + max(0, int(cancelled))):
            lower = _series(a, b, middle)
            upper = 1 - lower
    return lower + drift, upper + drift


def _weight(a: Count, b: Count, x: arb) -> arb:
    """x^a (1-x)^b / B(a, b)."""
    with working_precision(ctx.prec + GUARD_BITS):
        log_beta = arb(a).lgamma() + arb(b).lgamma() - arb(a + b).lgamma()
        return (a * x.log() + b * (-x).log1p() - log_beta).exp()


def _series(a: Count, b: Count, x: arb) -> arb:
    terms = _terms_needed(float(a), float(b), float(x), ctx.prec * math.log(2))
    total = acb(x).hypgeom([a + b, 1], [a + 1], n=terms).real
    return _weight(a, b, x) * total / a


def _terms_needed(a: float, b: float, x: float, fall: float) -> int:
    """Enough for the terms to fall by e^fall from the first. Only speed rests on this."""

    def log_term(k: int) -> float:
        rising = math.lgamma(a + b + k) - math.lgamma(a + b)
        return rising - math.lgamma(a + 1 + k) + math.lgamma(a + 1) + k * math.log(max(x, 1e-300))

    peak = max(0, int(((a + b) * x - a) / (1 - x)))
    more = 4
    while log_term(peak + more) - log_term(peak) > -fall - 16:
        more += more // 4
    return peak + more
