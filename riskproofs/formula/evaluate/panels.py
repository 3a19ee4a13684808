"""Adaptive quadrature in floats: each panel is halved until its two estimates agree."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.legendre import Legendre
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rule = Callable[[Floats, Floats], Floats]  # estimates the integral over each panel from lo to hi
STUCK = 30  # a panel that cannot be halved may be off by this many times its last change


class Effort(NamedTuple):
    panels: int  # that may be halved in all
    halvings: int  # of any one panel
    ulps: int  # in the narrowest panel that is halved


class Integrals(NamedTuple):
    """Each has an entry for each gap between the edges."""

    values: Floats
    errors: Floats
    sizes: Floats  # the integrals of the absolute value


@cache
def lobatto_rule(size: int) -> tuple[Floats, Floats]:
    """Nodes and weights on [0, 1]. The ends are nodes, so no jump hides beside one."""
    legendre = Legendre.basis(size - 1)
    nodes = np.concatenate([[-1.0], legendre.deriv().roots(), [1.0]])
    return (nodes + 1) / 2, 1 / (size * (size - 1) * legendre(nodes) ** 2)


def integrals(
    rule: Rule, edges: Floats, allowed: Callable[[Floats], Any], effort: Effort
) -> Integrals:
    """Between neighbouring edges. `allowed` maps their sizes to the change that each accepts."""
    lo, hi = edges[:-1], edges[1:]
    count, gap, budget = lo.size, np.arange(lo.size), effort.panels
    values, errors, sizes = np.zeros((3, count))
    middle = (lo + hi) / 2
    whole, left, right = rule(np.r_[lo, lo, middle], np.r_[hi, middle, hi]).reshape(3, -1)
    for halvings in range(effort.halvings + 1):
        change, size = abs(left + right - whole), abs(left) + abs(right)
        accepted = allowed(sizes + np.bincount(gap, size, count))
        rough = change > np.broadcast_to(accepted, count)[gap]
        budget -= int(rough.sum())
        # Floats run out, or the budget does, only at a pole or in noise.
        halved = rough & (hi - lo >= effort.ulps * np.spacing(abs(middle)))
        halved &= budget >= 0 and halvings < effort.halvings
        error = np.where(rough, STUCK * change, change)
        for total, part in ((values, left + right), (errors, error), (sizes, size)):
            total += np.bincount(gap[~halved], part[~halved], count)
        if not halved.any():
            break
        lo, hi = _halves(lo[halved], hi[halved])
        whole, gap = np.concatenate([left[halved], right[halved]]), np.tile(gap[halved], 2)
        middle = (lo + hi) / 2
        left, right = rule(*_halves(lo, hi)).reshape(2, -1)
    return Integrals(values, errors, sizes)


def _halves(lo: Floats, hi: Floats) -> tuple[Floats, Floats]:
    middle = (lo + hi) / 2
    return np.concatenate([lo, middle]), np.concatenate([middle, hi])
