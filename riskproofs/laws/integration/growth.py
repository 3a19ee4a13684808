"""How a logarithm grows far out: its order, and its continuation past the last float.

With y = log t, the form b + a·y + c·e^(k·y) holds the log density of a power law (c = 0, or k < 0),
a lognormal law (the limit k = 0, which is c·y²) and a gamma, Weibull or normal law (k > 0).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

import numpy as np

from riskproofs.formula.evaluate.floats import Floats

CAUTION = 10  # a doubt is this many times the difference between two fits
ROUNDING = 1e-13
STRAIGHT = 1e-7  # a second difference this much smaller than the first is rounding
SHARP = 1e-6  # relative: a tie with more doubt than this decides nothing
FADING = -0.05  # k·step below which the term c·e^(k·y) dies out
DENOMINATORS = (1, 2, 4, 10, 100, 10**3, 10**4, 10**6, 10**9, 10**12)


@dataclass(frozen=True)
class LeadingTerm:
    """The leading term, coefficient·t^power·(log t)^logs."""

    power: Fraction
    logs: Fraction
    coefficient: float
    doubt: float = 0.0  # relative, of the coefficient

    def after(self, inner: LeadingTerm) -> LeadingTerm:
        """The order of this function of another, which grows without bound."""
        if self.power:
            size = self.coefficient * np.power(inner.coefficient, float(self.power))
            doubt = self.doubt + float(self.power) * inner.doubt
            return LeadingTerm(self.power * inner.power, self.power * inner.logs, size, doubt)
        if inner.power:
            size = self.coefficient * float(inner.power) ** float(self.logs)
            return LeadingTerm(Fraction(0), self.logs, size, self.doubt)
        return BOUNDED  # a power of log log t, which log t outgrows as it does a constant


BOUNDED = LeadingTerm(Fraction(0), Fraction(0), 0.0)
LOGARITHM = LeadingTerm(Fraction(0), Fraction(1), 1.0)


class Convergence(Enum):
    FINITE = "finite"
    INFINITE = "infinite"
    BORDER = "the leading terms cancel, so lesser ones decide"
    UNCLEAR = "the leading terms are too roughly known"


def outcome(gain: LeadingTerm, loss: LeadingTerm) -> Convergence:
    """Of ∫ exp(gain − loss) d(log t)."""
    if not loss.coefficient > 0:
        return Convergence.INFINITE if gain.coefficient > 0 else Convergence.UNCLEAR
    if gain.coefficient <= 0 or (gain.power, gain.logs) < (loss.power, loss.logs):
        return Convergence.FINITE
    if (gain.power, gain.logs) > (loss.power, loss.logs):
        return Convergence.INFINITE
    margin, doubt = np.log(loss.coefficient / gain.coefficient), gain.doubt + loss.doubt + ROUNDING
    if abs(margin) > doubt:
        return Convergence.FINITE if margin > 0 else Convergence.INFINITE
    return Convergence.BORDER if doubt < SHARP else Convergence.UNCLEAR


@dataclass(frozen=True)
class _Fit:
    """a·d + c·(e^(k·d) − 1) at the distance d past the last point; a·d + c·d² if k = 0."""

    a: float
    c: float
    k: float

    def __call__(self, d: Floats) -> Floats:
        return self.a * d + self.c * (np.expm1(self.k * d) if self.k else d * d)

    def moved(self, d: float) -> _Fit:
        if self.k:
            return _Fit(self.a, self.c * np.exp(self.k * d), self.k)
        return _Fit(self.a + 2 * self.c * d, self.c, 0.0)


def _fit(rise: float, bend: float, k: float, step: float) -> _Fit:
    """From the first and second differences at the last point."""
    if not k:
        return _Fit((rise + bend / 2) / step, bend / (2 * step**2), 0.0)
    share = -np.expm1(-k * step)
    return _Fit((rise - bend / share) / step, bend / share**2, k)


def _simplest(k: float, doubt: float) -> Fraction:
    candidates = (Fraction(k).limit_denominator(most) for most in DENOMINATORS)
    return next((x for x in candidates if abs(x - k) <= doubt), Fraction(k))


class Growth:
    """A function of y, fitted twice to five points up to `end`. The fits' gap is the doubt."""

    def __init__(
        self, f: Callable[[Floats], Floats], end: float, step: float, noise: float = 0.0
    ) -> None:
        values = f(end - step * np.arange(5.0))
        self.end, self.last = end, float(values[0])
        rises = values[:-1] - values[1:]
        bends = rises[:-1] - rises[1:]
        noise += ROUNDING * abs(values).max()
        rates = np.log(bends[:-1] / bends[1:]) / step
        curved = abs(bends[0]) > STRAIGHT * abs(rises[0]) + 4 * noise and np.isfinite(rates).all()
        self.power: Fraction | None = None  # k, unless a·y is the leading term
        if not curved:
            rates, bends = np.zeros(2), np.zeros(2)
        elif rates[0] * step > FADING:
            doubt = CAUTION * abs(rates[0] - rates[1]) + ROUNDING
            self.power = max(_simplest(rates[0], doubt), Fraction(0))
            rates = np.full(2, float(self.power))
        self.fit = _fit(rises[0], bends[0], rates[0], step)
        self.other = _fit(rises[1], bends[1], rates[1], step).moved(step)
        self.slope_doubt = CAUTION * abs(self.fit.a - self.other.a) + noise / step

    def __call__(self, y: Floats) -> Floats:
        return self.last + self.fit(y - self.end)

    def doubt(self, y: Floats) -> Floats:
        d = np.maximum(y - self.end, 0)
        return np.fmin(CAUTION * abs(self.fit(d) - self.other(d)), abs(self.fit(d)) / 2)

    @property
    def order(self) -> LeadingTerm:
        if self.power is None:
            if abs(self.fit.a) <= self.slope_doubt < SHARP:
                return BOUNDED
            doubt = self.slope_doubt / abs(self.fit.a)
            return LeadingTerm(Fraction(0), Fraction(1), self.fit.a, doubt)
        size = np.sign(self.fit.c) * np.exp(np.log(abs(self.fit.c)) - self.fit.k * self.end)
        doubt = CAUTION * abs(self.other.c / self.fit.c - 1) + ROUNDING * self.fit.k * abs(self.end)
        size = size or np.sign(self.fit.c) * np.finfo(float).tiny
        return LeadingTerm(self.power, Fraction(0 if self.power else 2), size, doubt)
