"""Log densities of the scipy.stats families whose own is log(pdf), and so underflows early.

Each is in scipy's standard form, with loc = 0 and scale = 1, on the law's support.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from riskproofs.formula.floats import Floats


def _boltzmann(k: Floats, lambda_: float, N: int) -> Floats:  # noqa: N803
    return np.log(np.expm1(-lambda_) / np.expm1(-lambda_ * N)) - lambda_ * k


def _folded_normal(x: Floats, c: float) -> Floats:
    return np.logaddexp(-((x - c) ** 2) / 2, -((x + c) ** 2) / 2) - np.log(2 * np.pi) / 2


def _normal_inverse_gaussian(x: Floats, a: float, b: float) -> Floats:
    from scipy.special import k1e

    r = np.hypot(1, x)
    return np.log(a / np.pi * k1e(a * r)) - np.log(r) + b * x - a * r + np.sqrt(a * a - b * b)


def _pearson3(x: Floats, skew: float) -> Floats:
    from scipy.stats import gamma, norm, pearson3

    if not skew:
        return norm.logpdf(x)
    far = gamma.logpdf(2 / skew * (x + 2 / skew), 4 / skew**2) + np.log(abs(2 / skew))
    near = pearson3.logpdf(x, skew)  # which is the more accurate for a slight skew
    return np.where(near > np.log(1e-290), near, far)


def _rice(x: Floats, b: float) -> Floats:
    from scipy.special import i0e

    return np.log(x * i0e(x * b)) - (x - b) ** 2 / 2


LOG_DENSITIES: dict[str | None, Callable[..., Floats]] = {
    "boltzmann": _boltzmann,
    "foldnorm": _folded_normal,
    "invweibull": lambda x, c: np.log(c) - (c + 1) * np.log(x) - x**-c,
    "norminvgauss": _normal_inverse_gaussian,
    "pareto": lambda x, b: np.log(b) - (b + 1) * np.log(x),
    "pearson3": _pearson3,
    "planck": lambda k, lambda_: np.log(-np.expm1(-lambda_)) - lambda_ * k,
    "rice": _rice,
}
