"""Integrals over the line, with an error estimate."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskproofs.errors import InputError
from riskproofs.formula.evaluate.floats import Floats

Function = Callable[[Floats], Floats]
TOLERANCE = 1e-11  # all three are relative to the integral of the absolute value
NEGLIGIBLE = 1e-15
WORST_ERROR = 1e-3
MAX_HALVINGS = 200
MAX_ZOOMS = 16
FIXED_PANELS = 400  # of a rule that serves every mixture
MAX_PANELS = 4000  # beyond those that an integral starts with

# The five-point Lobatto rule on [0, 1]. With nodes at the ends, no jump hides beside one.
_NODES = np.array([1e-13, 0.5 - (3 / 28) ** 0.5, 0.5, 0.5 + (3 / 28) ** 0.5, 1 - 1e-13])
_WEIGHTS = np.array([9, 49, 64, 49, 9]) / 180


class DivergenceError(InputError):
    """A value is infinite, or cannot be computed. The message says which."""


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float = 0.0  # of quadrature and rounding: estimated, not certified
    size: float = 0.0  # of the integral of the absolute value

    def __add__(self, other: Estimate) -> Estimate:
        return Estimate(self.value + other.value, self.error + other.error, self.size + other.size)

    def __rmul__(self, weight: float) -> Estimate:
        return Estimate(float(weight * self.value), float(abs(weight) * self.error))


@dataclass(frozen=True)
class Scaled:
    """An estimate times e^shift, which no float need hold."""

    part: Estimate
    shift: float = -np.inf
    blur: float = 0.0  # the error of the shift

    def at(self, shift: float) -> Estimate:
        factor = 1.0 if shift == self.shift else float(np.exp(self.shift - shift))
        value, error, size = self.part.value, self.part.error, self.part.size
        return Estimate(factor * value, factor * error, factor * size)

    def __add__(self, other: Scaled) -> Scaled:
        shift = max(self.shift, other.shift)
        return Scaled(self.at(shift) + other.at(shift), shift, max(self.blur, other.blur))

    @property
    def log_size(self) -> float:
        return float(self.shift + np.log(self.part.size))

    def checked(self) -> Scaled:
        if self.part.error > WORST_ERROR * self.part.size:
            raise DivergenceError(
                "cannot be computed: it rests on a tail that is too roughly known"
            )
        return self


def about_peak(f: Function, edges: Floats) -> Floats:
    """More edges, which close in on the maximum of a logarithm until its peak is resolved."""
    near = edges
    for _ in range(MAX_ZOOMS):
        values = f(near)
        best = int(np.argmax(np.where(values < np.inf, values, -np.inf)))
        around = slice(max(best - 1, 0), best + 2)
        if values[around].max() == np.inf or not np.ptp(values[around]) > 2:  # a pole, or done
            break
        near = np.linspace(near[around][0], near[around][-1], 17)
        edges = np.union1d(edges, near)
    return edges


def lobatto(lo: Floats, hi: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights, a row for each panel. The end nodes lie just inside it."""
    nodes = lo[:, None] + np.outer(hi - lo, _NODES)
    nodes[:, 0] = np.maximum(nodes[:, 0], np.nextafter(lo, hi))
    nodes[:, -1] = np.minimum(nodes[:, -1], np.nextafter(hi, lo))
    return nodes, np.outer(hi - lo, _WEIGHTS)


def integrate(
    f: Function,
    edges: Floats,
    rule: Callable[[Floats, Floats], tuple[Floats, Floats]] = lobatto,
    size: float = 0.0,
    place: Callable[[Any], Any] = float,
) -> Estimate:
    """Halve each panel between the edges until its two estimates agree.

    `size` is that of whatever the integral will be added to. `place` names a point in messages.
    """

    def panels(lo: Floats, hi: Floats) -> Floats:
        nodes, weights = rule(lo, hi)
        return (f(nodes.ravel()).reshape(nodes.shape) * weights).sum(axis=1)

    lo, hi = edges[:-1], edges[1:]
    whole, budget = panels(lo, hi), MAX_PANELS
    value = error = worst = 0.0
    for halving in range(MAX_HALVINGS + 1):
        middle = (lo + hi) / 2
        left, right = np.split(panels(np.r_[lo, middle], np.r_[middle, hi]), 2)
        change, sizes = abs(left + right - whole), abs(left) + abs(right)
        if np.isnan(change).any() and not np.isinf(sizes).any():
            return Estimate(np.nan)
        if not np.isfinite(change).all():
            raise _unsettled(place(lo[np.argmin(np.isfinite(change))]))
        rough = change > TOLERANCE / 100 * (size + sizes.sum())
        budget -= int(rough.sum())
        # Floats run out, or the budget does, only at a pole or in noise.
        stuck = rough & (hi - lo < 64 * np.spacing(abs(middle)))
        if budget < 0 or halving == MAX_HALVINGS:
            stuck = rough
        rough = rough & ~stuck
        if stuck.any():
            worst = lo[np.argmax(change * stuck)]
        value += (left + right)[~rough].sum()
        error += change[~rough].sum() + 10 * change[stuck].sum()
        size += sizes[~rough].sum()
        if not rough.any():
            break
        lo, hi = np.r_[lo[rough], middle[rough]], np.r_[middle[rough], hi[rough]]
        whole = np.r_[left[rough], right[rough]]
    if error > WORST_ERROR * size:
        raise _unsettled(place(worst))
    return Estimate(float(value), float(error + TOLERANCE * size), float(size))


def _unsettled(x: float) -> DivergenceError:
    return DivergenceError(f"cannot be computed: its integral does not settle near {x:.6g}")


def trim(f: Function, edges: Floats, centre: float, keep: Floats) -> Floats:
    """The edges without far ones that add nothing to ∫ f."""
    per_log = abs((edges - centre) * f(edges))
    size = per_log.max(where=np.isfinite(per_log), initial=0)
    matter = np.r_[edges[~(per_log <= NEGLIGIBLE * size)], centre, keep]
    first, last = np.searchsorted(edges, [matter.min(), matter.max()])
    return edges[max(first - 2, 0) : last + 3]


def subdivide(edges: Floats, masses: Floats, panels: int) -> Floats:
    """About this many more panels, placed to make the error at an unknown kink least."""
    widths = np.diff(edges)
    need = np.cbrt(widths * abs(masses))
    counts = 1 + (panels * need / (need.sum() or 1)).astype(int)
    return np.interp(np.arange(counts.sum() + 1), np.r_[0, np.cumsum(counts)], edges)
