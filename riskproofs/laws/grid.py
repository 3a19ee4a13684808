"""A distortion on all mixtures of fixed arms, by one fixed rule."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from riskproofs.formula.evaluate.floats import Floats
from riskproofs.laws.distortions import Distorted, Distortion
from riskproofs.laws.integration.atoms import Atoms
from riskproofs.laws.integration.laws import Law
from riskproofs.laws.integration.quadrature import FIXED_NODES, FIXED_PANELS, lobatto, subdivide
from riskproofs.laws.precise import SNAP


class DistortionGrid:
    """U of any mixture of fixed arms as one sum: Σ widthⱼ·h(P(X > xⱼ)), up to a constant."""

    def __init__(self, distortion: Distortion, laws: Sequence[Law]) -> None:
        from scipy.sparse import csc_array

        self.distortion, self.centre = distortion, laws[0].centre
        atoms = np.concatenate([[], *(law.edges for law in laws if not law.spread)])
        smooth = [law for law in laws if law.spread]
        edges = np.concatenate([atoms, *(Distorted(distortion, x).edges() for x in smooth)])
        edges = np.union1d(edges, [self.centre])
        if smooth:
            within = np.sum([np.diff(law.sf(edges)) for law in smooth], axis=0)
            edges = subdivide(edges, within, FIXED_PANELS)
            self.x, self.widths = map(np.ravel, lobatto(edges[:-1], edges[1:], FIXED_NODES))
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
        widths, x = (part[::-1].reshape(-1, FIXED_NODES) for part in (self.widths, self.x))
        return (x[:, :1] + np.cumsum(widths, axis=1)).ravel()[::-1]

    def gradient(self, weights: Floats) -> Floats:
        """Along the simplex, at weights that are all positive."""
        u = self._above(weights)
        pull = self.widths * self.distortion.slope(u)
        return self.masses.T @ np.r_[np.cumsum(pull[::-1])[::-1], 0] - pull @ u
