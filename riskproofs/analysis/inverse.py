"""The inverse of a monotone piece of ρ over floats, accurate far into both tails."""

from __future__ import annotations

import math

import numpy as np
from flint import fmpq
from numpy.polynomial.polynomial import polyval, polyvander

from riskproofs.catalog.variable import P
from riskproofs.formula.evaluate.floats import Floats, nearest_float
from riskproofs.formula.precision import exclusive_property
from riskproofs.formula.tree import Expr, num, substitute
from riskproofs.laws.curves import FloatCurve, level
from riskproofs.laws.moments import EPSILON
from riskproofs.verdicts import Piece

CELLS, DEGREE = 2048, 7  # of a tabulated inverse
TABULATE_FROM = 20_000  # levels in one call
LEAST_RISE = 1e-290  # of a piece that is tabulated
CHECKS, TABLE_ERROR = (0.31, 0.69), 2e-14  # where in a cell the table is checked, and to what error
EVEN_NODES, HALVING_NODES = 513, 1000  # of the first brackets: across a span, and towards its end
SECANT_TURNS, HALVINGS, STALLED = 8, 64, 1e-13  # the last is a relative miss


class Inverse:
    """Solves ρ(q) = r on one monotone piece, for q and 1 - q, each to its own relative accuracy."""

    def __init__(self, piece: Piece) -> None:
        assert piece.lo.right is not None and piece.hi.left is not None
        self._piece, self._limits = piece, (level(piece.lo.right), level(piece.hi.left))
        self.lowest, self.highest = sorted(self._limits)

    def __call__(self, r: Floats) -> tuple[Floats, Floats]:
        """For lowest <= r <= highest. NaN where q is nearer to an end than floats can tell."""
        if r.size < TABULATE_FROM or not LEAST_RISE < self.highest - self.lowest < math.inf:
            return self._solve(r)
        offset = (r - self.lowest) * (CELLS / (self.highest - self.lowest))
        cell = offset.astype(np.intp)
        offset -= cell
        q = self._table[-1].take(cell, mode="clip")
        for coefficients in self._table[-2::-1]:
            q *= offset
            q += coefficients.take(cell, mode="clip")
        rest = 1 - q
        rough = np.flatnonzero(np.isnan(q))
        q[rough], rest[rough] = self._solve(r[rough])
        return q, rest

    @exclusive_property
    def _table(self) -> Floats:
        """A polynomial for q on each of many equal cells of levels; NaN where it is not exact."""
        nodes = np.r_[(1 - np.cos(np.pi * np.arange(DEGREE + 1) / DEGREE)) / 2, CHECKS]
        width = (self.highest - self.lowest) / CELLS
        levels = self.lowest + (np.arange(CELLS) + nodes[:, None]) * width
        q = self._solve(levels.clip(self.lowest, self.highest).ravel())[0].reshape(levels.shape)
        table = np.linalg.solve(polyvander(nodes[:-2], DEGREE), q[:-2] - q[0])
        table[0] += q[0]
        error = abs(polyval(nodes[-2:], table).T - q[-2:]).max(axis=0) + EPSILON * q[0]
        table[:, ~(error < TABLE_ERROR * np.minimum(q, 8 * (1 - q)).min(axis=0))] = np.nan
        table[:, [0, -1]] = np.nan
        return table

    def _solve(self, r: Floats) -> tuple[Floats, Floats]:
        r, where = np.unique(r, return_inverse=True)  # sorted levels are found faster, too
        upper = np.full(r.shape, self._halves[0] is None)
        if all(self._halves):
            upper = self._piece.trend * (r - nearest_float(self._piece.branch, 0.5)) > 0
        x = np.empty(r.shape)
        for half, mine in zip(self._halves, (~upper, upper), strict=True):
            if half and mine.any():
                x[mine] = half.solve(r[mine])
        return np.where(upper, 1 - x, x)[where], np.where(upper, x, 1 - x)[where]

    @exclusive_property
    def _halves(self) -> tuple[_Half | None, _Half | None]:
        piece, (first, last) = self._piece, self._limits
        lo, hi = level(piece.lo.place), level(piece.hi.place)
        middle = float(nearest_float(piece.branch, 0.5)) if lo < 0.5 < hi else None
        lower = upper = None
        if lo < 0.5:
            levels = first, last if middle is None else middle
            lower = _Half(piece.branch, piece.trend, (lo, min(hi, 0.5)), levels)
        if hi > 0.5 or not lower:
            span = level(1 - piece.hi.place), min(level(1 - piece.lo.place), 0.5)
            levels = last, first if middle is None else middle
            upper = _Half(substitute(piece.branch, {"p": 1 - P}), -piece.trend, span, levels)
        return lower, upper


class _Half:
    """The part of a piece on one side of 1/2, as a function of the distance x to the nearer end."""

    def __init__(
        self, expr: Expr, trend: int, span: tuple[float, float], levels: tuple[float, float]
    ) -> None:
        self._expr, self._trend, self._span, self._levels = expr, trend, span, levels
        nodes = np.r_[np.linspace(*span, EVEN_NODES), 2.0 ** -np.arange(1.0, HALVING_NODES + 1)]
        self._nodes = np.unique(nodes.clip(*span))
        self._heights: dict[float, tuple[FloatCurve, Floats]] = {}

    def solve(self, r: Floats) -> Floats:
        # Near the level at the end, r less that level is exact, and holds all that is known of x.
        start = self._levels[0]
        near = (abs(r - start) < abs(start) / 2) & (self._span[0] == 0)
        x = np.empty(r.shape)
        for mine, origin in ((near, start), (~near, 0.0)):
            if mine.any():
                x[mine] = self._solve(self._trend * (r[mine] - origin), origin)
        if self._span[0] == 0:
            x[x < self._nodes[1]] = np.nan
        for place, value in zip(self._span[::-1], self._levels[::-1], strict=True):
            x[r == value] = place
        return x

    def _rising(self, origin: float) -> tuple[FloatCurve, Floats]:
        """The function less `origin`, made to increase, and its values at the nodes."""
        if origin not in self._heights:
            shifted = self._expr - num(fmpq(*origin.as_integer_ratio()))
            function = FloatCurve(self._trend * shifted, slack=abs(origin) * EPSILON / 100)
            first, last = (self._trend * (value - origin) for value in self._levels)
            heights = np.r_[first, function(self._nodes[1:-1]), last]
            self._heights[origin] = function, np.fmax.accumulate(heights)
        return self._heights[origin]

    def _solve(self, target: Floats, origin: float) -> Floats:
        """Secant steps inside a bracket from the nodes, then bisection for those that resist."""
        function, heights = self._rising(origin)
        cell = np.searchsorted(heights, target).clip(1, max(heights.size - 1, 1))
        lo, hi = self._nodes.take(cell - 1), self._nodes.take(cell, mode="clip")
        before, x = lo, hi
        miss_before, miss = heights[cell - 1] - target, heights[cell] - target
        roots, rows = np.empty(target.shape), np.arange(target.size)
        for turn in range(SECANT_TURNS + HALVINGS):
            guess = x - miss / (miss - miss_before) * (x - before)
            # Positive floats are ordered as their bits are, so 64 halvings always suffice.
            middle = ((lo.view(np.int64) + hi.view(np.int64)) // 2).view(np.float64)
            guess = np.where((lo <= guess) & (guess <= hi) & (turn < SECANT_TURNS), guess, middle)
            before, miss_before, x, miss = x, miss, guess, function(guess) - target
            lo, hi = np.where(miss < 0, x, lo), np.where(miss < 0, hi, x)
            roots[rows] = x
            busy = (abs(miss) > EPSILON * abs(target)) & (hi - lo > 2 * EPSILON * hi)
            if turn:  # the secant has stalled at the root
                busy &= ~((x == before) & (abs(miss) < STALLED * abs(target)))
            if not busy.all():
                state = rows, target, lo, hi, before, miss_before, x, miss
                rows, target, lo, hi, before, miss_before, x, miss = (a[busy] for a in state)
            if not rows.size:
                break
        return roots
