"""The distortion riskmetric of an arm or of a mixture of arms."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial, reduce

import numpy as np
from flint import fmpq

from riskproofs.analysis.arrays import rho_array
from riskproofs.analysis.curves import BLOCK
from riskproofs.analysis.general.laws import Atoms, Continuous, Law
from riskproofs.analysis.general.meaning import jumps_of
from riskproofs.analysis.general.moments import EPSILON, sum_rounding
from riskproofs.analysis.general.precise import SNAP
from riskproofs.analysis.general.quadrature import (
    FIXED_PANELS,
    Estimate,
    beyond,
    integrate,
    lobatto,
    subdivide,
    trim,
)
from riskproofs.errors import UndecidedError
from riskproofs.formula.balls import Program
from riskproofs.formula.calculus import derivative
from riskproofs.formula.floats import Floats, nearest_float, vectorised
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import Expr
from riskproofs.verdicts import Verified

NEAR_ONE = 1e-7  # closer than this, 1 − v has lost too many of v's digits
H_ERROR = 1e-14  # relative, allowed for h in floats


class Distortion:
    """U(F) = c·h(1) + ∫ (h(P(X > x)) − h(1)·[x < c]) dx, for any c."""

    def __init__(self, verified: Verified) -> None:
        self.verified, self.h = verified, partial(rho_array, verified)
        self.top = float(self.h(np.ones(1))[0])

    def of_sample(self, values: Floats) -> Estimate:
        """For equally likely values."""
        x, n = np.sort(values), values.size
        total = size = 0.0
        for start in range(0, n - 1, BLOCK):
            gaps = np.diff(x[start : start + BLOCK + 1])
            above = np.arange(n - 1.0 - start, n - 1 - start - gaps.size, -1)
            heights = self.h(above / n)
            total += np.einsum("i,i", gaps, heights)
            size += np.einsum("i,i", gaps, np.abs(heights, out=heights))
        base = self.top * x[0]
        error = (H_ERROR + sum_rounding(min(n, BLOCK))) * size + EPSILON * abs(base)
        return Estimate(float(base + total), float(error))

    def of_mixture(self, laws: Sequence[Law], weights: Sequence[float]) -> Estimate:
        curve = _Curve(self, laws, weights)
        edges = curve.edges()
        if spreads := [law.spread for law in laws if isinstance(law, Continuous)]:
            total = integrate(curve, edges, size=abs(self.top) * max(spreads))
        else:
            parts = np.diff(edges) * curve((edges[:-1] + edges[1:]) / 2)
            size = float(abs(parts).sum())
            reach = size + abs(self.top) * (curve.centre - edges[0])
            total = Estimate(float(parts.sum()), (H_ERROR + sum_rounding(parts.size)) * reach, size)
        for law in laws:
            for end in law.ends:
                if end in curve.extent:
                    total += beyond(curve, law.centre, end, total.size)
                else:  # another arm goes further, and this one's far tail was dropped
                    lost = beyond(_Curve(self, [law], [1]), law.centre, end, total.size)
                    total += Estimate(0.0, abs(lost.value))
        return total + Estimate(self.top * curve.centre)

    @cached_property
    def inner_knots(self) -> Floats:
        try:
            return np.array([nearest_float(knot.place) for knot in self.verified.knots[1:-1]])
        except UndecidedError:  # quadrature finds kinks unaided, only more slowly
            return np.empty(0)

    @cached_property
    def jumps(self) -> dict[float, float]:
        """The places inside (0, 1) where h is discontinuous, and how far it rises across each."""
        return {
            float(nearest_float(place)): nearest_float(knot.right - knot.left)
            for place, knot in jumps_of(self.verified).items()
            if isinstance(knot.left, Expr) and isinstance(knot.right, Expr)
        }

    def of_sums(self, u: Floats) -> Floats:
        """h at probabilities that carry rounding errors."""
        for place in self.jumps:
            u = np.where(abs(u - place) < SNAP * place, place, u)
        return self.h(u)

    def slope(self, u: Floats) -> Floats:
        """h′, from the right at a kink; 0 at the ends."""
        slopes, piece = np.zeros(u.size), np.searchsorted(self.inner_knots, u, "right")
        for i, part in enumerate(self.verified.pieces):
            here = (piece == i) & (u > 0) & (u < 1)
            slopes[here] = vectorised(derivative(part.branch))(u[here])
        return slopes

    def drop(self, v: float) -> float:
        """h(1 − v) − h(1) for a tiny v > 0, in as many digits as the cancellation needs."""
        numerator, denominator = v.as_integer_ratio()
        with working_precision(96 - 3 * int(np.log2(v))):
            ball = self._drop({"p": 1 - fmpq(numerator, denominator)})
            return 0.0 if ball.is_finite() and ball.contains(0) else float(ball)

    @cached_property
    def _drop(self) -> Program:
        return Program(self.verified.tree - self.verified.value(fmpq(1)))


class _Curve:
    """The integrand for one mixture."""

    def __init__(self, distortion: Distortion, laws: Sequence[Law], weights: Sequence[float]):
        self.distortion, self.laws, self.weights = distortion, laws, weights
        self.centre = laws[int(np.argmax(weights))].centre
        self.extent = min(law.edges[0] for law in laws), max(law.edges[-1] for law in laws)

    def _mix(self, tail: str, x: Floats) -> Floats:
        parts = (w * getattr(law, tail)(x) for w, law in zip(self.weights, self.laws, strict=True))
        return reduce(np.add, parts)

    def _sf(self, x: Floats) -> Floats:
        return self._mix("sf", x)

    def __call__(self, x: Floats) -> Floats:
        u, top = np.minimum(self._sf(x), 1), self.distortion.top
        values = self.distortion.of_sums(u) - top * (x < self.centre)
        if (close := np.flatnonzero(u > 1 - NEAR_ONE)).size:
            drops = [v and self.distortion.drop(v) for v in self._mix("cdf", x[close]).tolist()]
            values[close] = drops + top * (x[close] >= self.centre)
        return values

    def edges(self) -> Floats:
        edges = np.unique(np.concatenate([law.edges for law in self.laws]))
        if not any(law.continuous for law in self.laws):
            return edges
        knots = self._quantiles(edges, self.distortion.inner_knots)
        return trim(self, np.union1d(edges, knots), self.centre, knots)

    def _quantiles(self, edges: Floats, levels: Floats) -> Floats:
        """Where P(X > x) passes each level, to the last digit."""
        after = np.searchsorted(-self._sf(edges), -levels).clip(1, edges.size - 1)
        lo, hi = edges[after - 1], edges[after]
        for _ in range(13 if levels.size else 0):
            steps = np.linspace(lo, hi, 17, axis=1)
            above = self._sf(steps.ravel()).reshape(steps.shape) > levels[:, None]
            after = above.sum(axis=1).clip(1, 16)
            lo, hi = steps[np.arange(lo.size), [after - 1, after]]
        return hi


class DistortionGrid:
    """U of any mixture of fixed arms as one sum: Σ widthⱼ·h(P(X > xⱼ)), up to a constant."""

    def __init__(self, distortion: Distortion, laws: Sequence[Law]) -> None:
        from scipy.sparse import csc_array

        self.distortion, self.centre = distortion, laws[0].centre
        atoms = np.concatenate([[], *(law.edges for law in laws if not law.continuous)])
        smooth = [law for law in laws if law.continuous]
        edges = np.concatenate([atoms, *(_Curve(distortion, [x], [1]).edges() for x in smooth)])
        edges = np.union1d(edges, [self.centre])
        if smooth:
            within = np.sum([np.diff(law.sf(edges)) for law in smooth], axis=0)
            edges = subdivide(edges, within, FIXED_PANELS)
            self.x, self.widths = (part.ravel() for part in lobatto(edges[:-1], edges[1:]))
        else:
            self.x, self.widths = edges[:-1], np.diff(edges)
        self.smooth = bool(smooth)
        # Row j holds each arm's mass between two nodes, from the right. It is sparse, so that
        # many long columns of data take room in proportion to their total length.
        rows, masses = [], []
        for law in laws:
            if isinstance(law, Atoms):
                rows.append(self.x.size - np.searchsorted(self.x, law.edges))
                masses.append(law.nodes[1])
            else:
                rows.append(np.arange(self.x.size + 1))
                masses.append(np.diff(np.r_[0, law.sf(self.x)[::-1], 1]).clip(0))
        starts = np.cumsum([0, *map(len, rows)])
        shape = self.x.size + 1, len(laws)
        self.masses = csc_array((np.concatenate(masses), np.concatenate(rows), starts), shape)
        self.x, self.widths = self.x[::-1].copy(), self.widths[::-1].copy()
        self.base = distortion.top * (self.x < self.centre)
        self.cost = max(self.x.size, 1)  # there is no node if every arm gives one same reward

    def _above(self, weights: Floats) -> Floats:
        sums = np.cumsum((self.masses @ weights.T).T, axis=-1)
        return sums[..., :-1] / sums[..., -1:]  # exactly 1 below the least reward

    def __call__(self, weights: Floats) -> Floats:
        u = self._above(weights)
        values = np.einsum("ij,j", self.distortion.of_sums(u) - self.base, self.widths)
        if self.smooth:
            for place, rise in self.distortion.jumps.items():
                values += rise * self._shift(u, place, rise)
        return values

    def _shift(self, u: Floats, level: float, rise: float) -> Floats:
        """How far the crossing of a level lies from where the sum puts it."""
        at, under = self.distortion.h(np.array([level, level * (1 - 2 * SNAP)]))
        side = 1 if abs(at - under) < abs(rise) / 2 else -1  # where the sum counts a node on it
        left = (u <= level * (1 + side * SNAP)).sum(axis=1).clip(1, self.x.size - 1)
        (u0, u1), x0, x1 = u[np.arange(len(u)), [left, left - 1]], self.x[left], self.x[left - 1]
        crossing = x0 + (x1 - x0) * np.nan_to_num((u0 - level) / (u0 - u1)).clip(0, 1)
        return crossing - self._counted[left]

    @cached_property
    def _counted(self) -> Floats:
        """Where the widths up to each node end. They add up within a panel, and from its edge."""
        widths, x = (part[::-1].reshape(-1, 5) for part in (self.widths, self.x))
        return (x[:, :1] + np.cumsum(widths, axis=1)).ravel()[::-1]

    def gradient(self, weights: Floats) -> Floats:
        """Along the simplex, at weights that are all positive."""
        u = self._above(weights)
        pull = self.widths * self.distortion.slope(u)
        return self.masses.T @ np.r_[np.cumsum(pull[::-1])[::-1], 0] - pull @ u
