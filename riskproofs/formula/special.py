"""Special functions in ball arithmetic, where Arb lacks one or has another domain for it."""

from math import sqrt

from flint import acb, arb, ctx

from riskproofs.formula.beta import incomplete_beta

NAN = arb.nan()
MAX_GAMMA_SHAPE = 10**4  # beyond it, the series below takes too many terms


def normal_quantile(x: arb) -> arb:
    # Through the nearer tail, so that no digits are lost there.
    if x > 0.5:
        return (2 * (1 - x)).erfcinv() * arb(2).sqrt()
    return -(2 * x).erfcinv() * arb(2).sqrt()


def step(x: arb, below: arb, at_zero: arb, above: arb) -> arb:
    """One of three values, by the sign of x."""
    if not (x.is_finite() and at_zero.is_finite()):
        return NAN
    if x.is_zero():
        return at_zero
    if x.contains(0):
        return below.union(above).union(at_zero)
    return above if x > 0 else below


def divergence(x: arb, y: arb) -> arb:
    """Of Ber(x) from Ber(y), with 0·log 0 = 0."""
    if not (0 <= y <= 1):
        return NAN
    if x.is_zero() or x == 1:
        return -((-y).log1p() if x.is_zero() else y.log())
    return x * (x.log() - y.log()) + (1 - x) * ((-x).log1p() - (-y).log1p())


def beta(a: arb, b: arb) -> arb:
    return a.gamma() * b.gamma() * (a + b).rgamma()


def binomial(n: arb, k: arb) -> arb:
    if k.is_integer() and n.is_finite():
        if k < 0:
            return arb(0)
        if not n > -1:  # upper negation, which avoids the poles of Γ(n + 1)
            return k.cos_pi() * (-n).rising(k) * (k + 1).rgamma()
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def gamma_distribution(a: arb, x: arb) -> arb:
    """P(a, x), the regularised lower incomplete gamma function."""
    if not (0 < a <= MAX_GAMMA_SHAPE and x >= 0):
        return NAN
    if x > a + 1:
        return 1 - x.gamma_upper(a, regularized=1)
    if not x > 0:
        return x if x.is_zero() else arb(0).union(gamma_distribution(a, x.upper()))
    # Arb's own function fails here for a large a. The terms are positive, and Arb bounds the rest.
    terms = ctx.prec + int(2 * float(x) + 2 * sqrt(float(a) * ctx.prec))
    series = acb(x).hypgeom([1], [a + 1], n=terms).real
    return (a * x.log() - x - (a + 1).lgamma()).exp() * series


def student_distribution(nu: arb, x: arb) -> arb:
    """By the incomplete beta function, at an argument that is not near 1."""
    if not nu > 0:
        return NAN
    square, half = x * x, arb(1) / 2
    if not square > 1:
        share = (square / (nu + square)).nonnegative_part()
        return (1 + x.sgn() * incomplete_beta(half, nu / 2, share)) / 2
    tail = incomplete_beta(nu / 2, half, nu / (nu + square)) / 2
    return tail if x < 0 else 1 - tail
