"""A moment of a law that is continuous, or has infinitely many atoms."""

from __future__ import annotations

import numpy as np

from riskproofs.formula.evaluate.floats import Floats
from riskproofs.laws.integration.laws import Integrated
from riskproofs.laws.integration.quadrature import DivergenceError, Estimate, Function
from riskproofs.laws.integration.tails import LogFunction
from riskproofs.laws.moments import EPSILON, MEAN, TILTED_MEAN, VARIANCE


def integrated_moment(
    law: Integrated, kind: int, g: Function, a: Function, anchor: Estimate, marks: Floats
) -> Estimate:
    """What `moments.moment` is for a finite law. DivergenceError if it is infinite."""
    if kind == MEAN:
        return _mean(law, marks, lambda x: _times_exp(g(x), 0.0))
    if kind == VARIANCE:

        def square(x: Floats) -> tuple[Floats, Floats]:
            sign, size = _times_exp(g(x) - anchor.value, 0.0)
            return abs(sign), 2 * size

        return _mean(law, marks, square) + Estimate(0.0, anchor.error**2)
    if kind == TILTED_MEAN:
        tilted = _mean(law, marks, lambda x: _times_exp(g(x), a(x) - anchor.value))
        return tilted + Estimate(0.0, abs(tilted.value) * anchor.error)
    return _log_mean_exp(law, marks, g)


def _times_exp(factor: Floats, exponent: Floats | float) -> tuple[Floats, Floats]:
    return np.sign(factor), np.log(abs(factor)) + exponent


def _mean(law: Integrated, marks: Floats, g: LogFunction) -> Estimate:
    mean = law.mean(g, marks).checked()
    if mean.blur:
        raise DivergenceError("cannot be computed: it rests on rewards too far out for floats")
    return mean.at(0.0)


def _log_mean_exp(law: Integrated, marks: Floats, exponent: Function) -> Estimate:
    def excess_of(x: Floats) -> tuple[Floats, Floats]:
        """e^a − 1, with no overflow."""
        a = exponent(x)
        return _times_exp(np.sign(a) * -np.expm1(-abs(a)), np.maximum(a, 0))

    mean = law.mean(lambda x: _times_exp(np.ones(x.shape), exponent(x)), marks).checked()
    value = mean.shift + np.log(mean.part.value)
    if abs(value) < 1:  # a logarithm near 0 has lost digits
        excess = _mean(law, marks, excess_of)
        return Estimate(np.log1p(excess.value), excess.error / (1 + excess.value))
    error = np.divide(mean.part.error, mean.part.value) + mean.blur
    return Estimate(value, error + EPSILON * abs(mean.shift))
