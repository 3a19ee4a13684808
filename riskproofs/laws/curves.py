"""A formula in p over floats, accurate far into both tails."""

from functools import lru_cache

import numpy as np

from riskproofs.catalog.variable import ENDS
from riskproofs.formula.evaluate.floats import Floats, nearest_float, vectorised
from riskproofs.formula.precision import exclusive_property
from riskproofs.formula.tree import Expr
from riskproofs.laws.moments import EPSILON
from riskproofs.verdicts import Verified

TOLERANCE = 1e-11  # the relative error beyond which floats give way to balls
# Distances from an end at which floats are compared with balls.
PROBES = [0.7853 * 2.0**-k for k in (1, 2, 3, 4, 6, 8, 11, 15, 20, 30, 50, 100, 300, 900)]
SUBNORMAL = 1e-305  # an absolute error that underflow explains
BLOCK = 2**15  # values whose temporaries stay in the cache together


def level(value: Expr | float) -> float:
    """A knot's value or limit, which may be infinite."""
    return float(nearest_float(value)) if isinstance(value, Expr) else value


class FloatCurve:
    """A formula on (0, 1). Where floats cancel or overflow, it is evaluated in balls."""

    def __init__(self, expr: Expr, slack: float = 0.0) -> None:
        self.expr, self._slack, self._floats = expr, slack, vectorised(expr, ENDS)

    def __call__(self, p: Floats) -> Floats:
        if p.size > 2 * BLOCK:
            return np.concatenate([self(p[i : i + BLOCK]) for i in range(0, p.size, BLOCK)])
        values = self._floats(p)
        below, above = self._trusted
        doubtful = ~np.isfinite(values) | (p < below) | (p > above)
        if doubtful.any():
            doubtful &= (p > 0) & (p < 1)
            points, where = np.unique(p[doubtful], return_inverse=True)
            values[doubtful] = np.array([nearest_float(self.expr, x) for x in points])[where]
        return values

    @exclusive_property
    def _trusted(self) -> tuple[float, float]:
        return self._reach(PROBES), 1 - self._reach([1 - x for x in PROBES if x > EPSILON])

    def _reach(self, points: list[float]) -> float:
        """How far from their end the floats go wrong: up to the last probe that is right."""
        for i, (x, rough) in enumerate(zip(points, self._floats(points).tolist(), strict=True)):
            true = float(nearest_float(self.expr, x))
            if abs(rough - true) > TOLERANCE * abs(true) + self._slack + SUBNORMAL:
                return PROBES[i - 1] if i else 0.5
        return 0.0


curve = lru_cache(maxsize=256)(FloatCurve)


def rho_values(rho: Verified, p: Floats) -> Floats:
    """ρ at each p in its domain. The float nearest to a jump stands for the jump itself."""
    flat = p.ravel()
    if rho.proved("continuous"):
        values = curve(rho.tree)(flat)
        marks = _ends(rho)
    else:
        values = np.empty(flat.shape)
        for piece in rho.pieces:
            inside = (level(piece.lo.place) < flat) & (flat < level(piece.hi.place))
            if inside.any():
                values[inside] = curve(piece.branch)(flat[inside])
        marks = [(level(x.place), level(x.height)) for x in rho.knots if x.height is not None]
    for place, value in marks:
        values[flat == place] = value
    values += 0.0  # no negative zeros
    return values.reshape(p.shape)


@lru_cache(maxsize=256)
def _ends(rho: Verified) -> list[tuple[float, float]]:
    ends = rho.checked.subject.axis.closed_ends
    return [(level(end), level(rho.value(end.number))) for end in ends]
