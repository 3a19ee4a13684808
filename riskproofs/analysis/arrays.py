"""ρ, kl and K_inf over NumPy arrays, for plots and sweeps. They are floats, and not certified."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import fmpq
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from riskproofs.analysis.inverse import Inverse
from riskproofs.analysis.kinf import kinf
from riskproofs.catalog.arguments import Assigned, Domain, merged, unambiguous
from riskproofs.errors import InputError
from riskproofs.formula.evaluate.floats import Floats
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import ONE, ZERO
from riskproofs.laws.curves import level, rho_values
from riskproofs.verdicts import Knot, Verified, verified

BLOCK = 2**17  # points at a time, which keeps the temporaries in cache
FLOAT_DIGITS = 17
SERIES_REACH = 0.01  # within this of 0, t - log(1 + t) cancels; as near to -1, so does 1 + t
_SERIES = [(-1) ** k / (k + 2) for k in range(8)]  # of (t - log(1 + t))/t²


@unambiguous()
def rho_array(
    functional: object,
    /,
    p: ArrayLike,
    *,
    domain: Domain = None,
    parameters: Assigned = None,
    **keywords: object,
) -> Floats:
    """ρ at each p in its domain. The float nearest to a jump stands for the jump itself."""
    rho = verified(functional, domain=domain, parameters=merged(parameters, keywords))
    p, span = _probabilities("p", p), rho.functional.domain
    if rho.functional.has_own_domain and (outside := p[~in_domain(span, p)]).size:
        raise InputError(f"p holds {outside[0]}, which is outside the domain {span}")
    return rho_values(rho, p)


def in_domain(span: Range, p: Floats) -> np.ndarray:
    """For a part of [0, 1]. The float nearest to an end stands for that end."""
    lo, hi = (float(Fraction(str(end))) for end in (span.lo, span.hi))
    return (lo < p if span.lo_open else lo <= p) & (p < hi if span.hi_open else p <= hi)


def kl_array(p: ArrayLike, q: ArrayLike) -> Floats:
    """The Bernoulli divergence kl(p, q), with no cancellation near p = q."""
    p, q = _probabilities("p", p), _probabilities("q", q)
    return _blockwise(lambda p, q: _kl(p, q, 1 - q, q - p), p, q)


@unambiguous()
def kinf_array(
    functional: object,
    /,
    p: ArrayLike,
    r: ArrayLike,
    *,
    strict: bool = True,
    below: bool = False,
    domain: Domain = None,
    parameters: Assigned = None,
    **keywords: object,
) -> Floats:
    """The least kl(p, q) over ρ(q) > r, for broadcast p and r.

    `strict=False` admits ρ(q) = r, and `below=True` turns the inequality round. The float nearest
    to a peak's or a plateau's value stands for that value itself.
    """
    rho = verified(functional, domain=domain, parameters=merged(parameters, keywords))
    p, r = _probabilities("p", p), _reals("r", r)
    return _blockwise(lambda p, r: _kinf(rho, p, r, strict, -1 if below else 1), p, r)


def _kinf(rho: Verified, p: Floats, r: Floats, strict: bool, side: int) -> Floats:
    """Zero inside the set {side·ρ > side·r}; elsewhere the least kl to a point of its boundary."""
    least, bar = np.full(p.shape, np.inf), side * r
    clears = np.greater if strict else np.greater_equal
    for piece, inverse in zip(rho.pieces, _inverses(rho), strict=True):
        inside = (level(piece.lo.place) <= p) & (p <= level(piece.hi.place))
        bottom, top = sorted((side * inverse.lowest, side * inverse.highest))
        np.putmask(least, inside & clears(bottom, bar), 0)
        crossed = np.flatnonzero((bottom <= bar) & (bar < top))
        if crossed.size:
            start = p.take(crossed)
            q, rest = inverse(r.take(crossed))
            step = np.where(start > 0.5, (1 - start) - rest, q - start)
            divergence = _kl(start, q, rest, step)
            np.putmask(divergence, inside.take(crossed) & (side * piece.trend * step <= 0), 0)
            least[crossed] = np.minimum(least.take(crossed), divergence)
    for i, knot in enumerate(rho.knots):
        trends = [rho.pieces[j].trend if 0 <= j < len(rho.pieces) else 0 for j in (i - 1, i)]
        reached = np.flatnonzero(_on_boundary(knot, trends, bar, side, strict))
        if reached.size:
            start, q = p.take(reached), np.full(reached.shape, level(knot.place))
            rest = np.full(reached.shape, level(1 - knot.place))
            least[reached] = np.minimum(least.take(reached), _kl(start, q, rest, q - start))
    for i in np.flatnonzero(np.isnan(least)).tolist():  # the minimiser is within 1e-301 of an end
        exact = [fmpq(*float(x).as_integer_ratio()) for x in (p[i], r[i])]
        found = kinf(rho, *exact, digits=FLOAT_DIGITS, below=side < 0)
        least[i] = (found.strict if strict else found.nonstrict).value
    return least


def _on_boundary(knot: Knot, trends: list[int], bar: Floats, side: int, strict: bool) -> np.ndarray:
    """The levels at which a knot is in the set's closure, and not plainly inside the set."""
    clears = np.greater if strict else np.greater_equal
    lowest = -math.inf if knot.height is None else side * level(knot.height)
    reached = clears(lowest, bar) & (knot.height is not None)
    for limit, trend in zip((knot.left, knot.right), trends, strict=True):
        if limit is not None and limit is not knot.height:
            height = side * level(limit)
            reached |= height > bar if trend else clears(height, bar)
            lowest = min(lowest, height)
    if (knot.left is None or knot.right is None) and knot.place not in (ZERO, ONE):
        return reached  # an end of the domain, which p may lie beyond
    return reached & (lowest <= bar)


def _kl(p: Floats, q: Floats, rest: Floats, step: Floats) -> Floats:
    """With rest = 1 - q and step = q - p given, since floats cannot derive them from q."""
    return _excess(p, q, step) + _excess(1 - p, rest, -step)


def _excess(mass: Floats, moved: Floats, step: Floats) -> Floats:
    """step - mass·log(moved/mass), where moved = mass + step. It is never negative."""
    t = step / mass
    excess = step - mass * np.log1p(t)
    small = np.flatnonzero(abs(t) < SERIES_REACH)
    excess[small] = step[small] * t[small] * polyval(t[small], _SERIES)
    far = np.flatnonzero(~((t > SERIES_REACH - 1) & (t < math.inf)))
    mass, moved = mass[far], moved[far]
    excess[far] = step[far] - np.where(mass > 0, mass * (np.log(moved) - np.log(mass)), 0)
    return excess


def _blockwise(function: Callable[[Floats, Floats], Floats], x: Floats, y: Floats) -> Floats:
    try:
        x, y = np.broadcast_arrays(x, y)
    except ValueError:
        raise InputError(f"the shapes {x.shape} and {y.shape} do not broadcast together") from None
    shape, x, y, values = x.shape, x.ravel(), y.ravel(), np.empty(x.size)
    with np.errstate(all="ignore"):
        for start in range(0, x.size, BLOCK):
            block = slice(start, start + BLOCK)
            values[block] = function(x[block], y[block])
    return values.reshape(shape)


@lru_cache(maxsize=64)
def _inverses(rho: Verified) -> list[Inverse]:
    return [Inverse(piece) for piece in rho.pieces]


def _reals(name: str, given: ArrayLike) -> Floats:
    try:
        values = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from None
    if np.isnan(values).any():
        raise InputError(f"{name} holds NaN")
    return values


def _probabilities(name: str, given: ArrayLike) -> Floats:
    values = _reals(name, given)
    if values.size and not (values.min() >= 0 and values.max() <= 1):
        outside = values[(values < 0) | (values > 1)][0]
        raise InputError(f"{name} holds {outside}, which is outside [0, 1]")
    return values
