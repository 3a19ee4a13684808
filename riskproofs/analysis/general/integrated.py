"""A moment of a law that is continuous, or has infinitely many atoms."""

from __future__ import annotations

import numpy as np

from riskproofs.analysis.general.laws import FLOOR, Law
from riskproofs.analysis.general.moments import EPSILON, MEAN, TILTED_MEAN, VARIANCE
from riskproofs.analysis.general.quadrature import Estimate, Function


def integrated_moment(law: Law, kind: int, g: Function, a: Function, anchor: Estimate) -> Estimate:
    """What `moments.moment` is for a finite law. DivergenceError if it is infinite."""
    if kind == MEAN:
        return law.mean(g)
    if kind == VARIANCE:
        return law.mean(lambda x: (g(x) - anchor.value) ** 2) + Estimate(0.0, anchor.error**2)
    if kind == TILTED_MEAN:
        tilted = law.mean(lambda x: g(x) * np.exp(a(x) - anchor.value))
        return tilted + Estimate(0.0, abs(tilted.value) * anchor.error)
    return _log_mean_exp(law, g)


def _log_mean_exp(law: Law, exponent: Function) -> Estimate:
    x = law.edges
    parts = exponent(x) + np.log(np.minimum(law.sf(x), law.cdf(x)).clip(FLOOR))
    shift = parts.max(where=np.isfinite(parts), initial=-np.inf)
    mean = law.mean(lambda x: np.exp(exponent(x) - shift))
    value = shift + np.log(mean.value)
    if abs(value) < 1:  # a logarithm near 0 has lost digits
        excess = law.mean(lambda x: np.expm1(exponent(x)))
        return Estimate(np.log1p(excess.value), excess.error / (1 + excess.value))
    return Estimate(value, np.divide(mean.error, mean.value) + EPSILON * abs(shift))
