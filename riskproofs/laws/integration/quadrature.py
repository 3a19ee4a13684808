"""Integrals over the line, with an error estimate."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskproofs.errors import InputError
from riskproofs.formula.evaluate.floats import Floats
from riskproofs.formula.evaluate.panels import Effort, Rule, integrals, lobatto_rule

Function = Callable[[Floats], Floats]
TOLERANCE = 1e-11  # all three are relative to the integral of the absolute value
NEGLIGIBLE = 1e-15
WORST_ERROR = 1e-3
PANEL_SHARE = 0.01  # of the tolerance, that one panel may use
MAX_ZOOMS = 16
ZOOM_POINTS = 65
FIXED_PANELS = 400  # of a rule that serves every mixture
FIXED_NODES, ADAPTIVE_NODES = 5, 7  # in a panel
INSET = 1e-13  # of a panel's end nodes, relative to its width
EFFORT = Effort(panels=4000, halvings=200, ulps=64)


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
        lo, hi = near[around][[0, -1]]
        if hi - lo < ZOOM_POINTS * EFFORT.ulps * abs(np.spacing(hi)):  # a jump
            break
        near = np.linspace(lo, hi, ZOOM_POINTS)
        edges = np.union1d(edges, near)
    return edges


def crossings(holds: Callable[[Floats], np.ndarray], grid: Floats) -> Floats:
    """Where a condition changes between neighbours in the grid, to the last digit."""
    changes = np.flatnonzero(np.diff(holds(grid)))
    lo, hi, rows = grid[changes], grid[changes + 1], np.arange(changes.size)
    for _ in range(MAX_ZOOMS):
        if (hi <= np.nextafter(lo, hi)).all():
            break
        steps = np.linspace(lo, hi, ZOOM_POINTS, axis=1)
        before = np.diff(holds(steps.ravel()).reshape(steps.shape)).argmax(axis=1)
        lo, hi = steps[rows, before], steps[rows, before + 1]
    return hi


def lobatto(lo: Floats, hi: Floats, size: int = ADAPTIVE_NODES) -> tuple[Floats, Floats]:
    """Nodes and weights, a row for each panel. The end nodes lie just inside it."""
    places, weights = lobatto_rule(size)
    nodes = lo[:, None] + np.outer(hi - lo, places.clip(INSET, 1 - INSET))
    nodes[:, 0] = np.maximum(nodes[:, 0], np.nextafter(lo, hi))
    nodes[:, -1] = np.minimum(nodes[:, -1], np.nextafter(hi, lo))
    return nodes, np.outer(hi - lo, weights)


def rule_for(f: Function) -> Rule:
    def rule(lo: Floats, hi: Floats) -> Floats:
        nodes, weights = lobatto(lo, hi)
        return (f(nodes.ravel()).reshape(nodes.shape) * weights).sum(axis=1)

    return rule


def integrate(
    rule: Rule, edges: Floats, rest: float = 0.0, place: Callable[[Any], Any] = float
) -> Estimate:
    """`rest` is the size of whatever it will be added to. `place` names a point in messages."""
    share = PANEL_SHARE * TOLERANCE
    values, errors, sizes = integrals(rule, edges, lambda x: share * (rest + x.sum()), EFFORT)
    size = rest + sizes.sum()
    if np.isnan(size) and not np.isinf(sizes).any():
        return Estimate(np.nan)
    if not errors.sum() <= WORST_ERROR * size < np.inf:
        raise unsettled(place(edges[np.argmax(errors)]))
    return Estimate(float(values.sum()), float(errors.sum() + TOLERANCE * size), float(size))


def unsettled(x: float) -> DivergenceError:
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
