"""Log densities of the scipy.stats families whose own is log(pdf), and so underflows early.

Each is in scipy's standard form, with loc = 0 and scale = 1, on the law's support.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import i0e, k1e
from scipy.stats import gamma, norm, pearson3, skellam

from riskproofs.formula.evaluate.floats import Floats

UNDERFLOWING, SKELLAM_FADES = 1e-290, 1e-200  # densities below which scipy's own are not used


def _boltzmann(k: Floats, lambda_: float, N: int) -> Floats:  # noqa: N803
    return np.log(np.expm1(-lambda_) / np.expm1(-lambda_ * N)) - lambda_ * k


def _folded_normal(x: Floats, c: float) -> Floats:
    return np.logaddexp(-((x - c) ** 2) / 2, -((x + c) ** 2) / 2) - np.log(2 * np.pi) / 2


def _normal_inverse_gaussian(x: Floats, a: float, b: float) -> Floats:
    r = np.hypot(1, x)
    return np.log(a / np.pi * k1e(a * r)) - np.log(r) + b * x - a * r + np.sqrt(a * a - b * b)


def _pearson3(x: Floats, skew: float) -> Floats:
    if not skew:
        return norm.logpdf(x)
    far = gamma.logpdf(2 / skew * (x + 2 / skew), 4 / skew**2) + np.log(abs(2 / skew))
    near = pearson3.logpdf(x, skew)  # which is the more accurate for a slight skew
    return np.where(near > np.log(UNDERFLOWING), near, far)


def _rice(x: Floats, b: float) -> Floats:
    return np.log(x * i0e(x * b)) - (x - b) ** 2 / 2


def _skellam(k: Floats, mu1: float, mu2: float) -> Floats:
    """Far out, from Debye's expansion of the Bessel function."""
    r = np.hypot(k, 2 * np.sqrt(mu1 * mu2))
    q = (k / r) ** 2
    series = (3 - 5 * q) / (24 * r) + (81 - 462 * q + 385 * q * q) / (1152 * r) / r
    far = r - mu1 - mu2 + abs(k) * np.log(2 * np.where(k > 0, mu1, mu2) / (abs(k) + r))
    far += np.log1p(series) - np.log(2 * np.pi * r) / 2
    near = far > np.log(SKELLAM_FADES)
    return np.where(near, skellam.logpmf(np.where(near, k, 0).round(), mu1, mu2), far)


LOG_DENSITIES: dict[str | None, Callable[..., Floats]] = {
    "boltzmann": _boltzmann,
    "foldnorm": _folded_normal,
    "invweibull": lambda x, c: np.log(c) - (c + 1) * np.log(x) - x**-c,
    "norminvgauss": _normal_inverse_gaussian,
    "pareto": lambda x, b: np.log(b) - (b + 1) * np.log(x),
    "pearson3": _pearson3,
    "planck": lambda k, lambda_: np.log(-np.expm1(-lambda_)) - lambda_ * k,
    "rice": _rice,
    "skellam": _skellam,
}
