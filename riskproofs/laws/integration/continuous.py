"""A continuous law as quadrature sees it: tail probabilities, panel edges and means."""

from functools import cached_property

import numpy as np

from riskproofs.errors import InputError
from riskproofs.formula.evaluate.floats import Floats
from riskproofs.formula.evaluate.panels import Effort, integrals
from riskproofs.laws.distribution import FADED, Distribution
from riskproofs.laws.integration import quadrature
from riskproofs.laws.integration.growth import CAUTION
from riskproofs.laws.integration.quadrature import ADAPTIVE_NODES, FIXED_NODES, Estimate, Scaled
from riskproofs.laws.integration.tails import COSTLY, FLOOR, SIDES, TINY, FarTail, LogFunction
from riskproofs.laws.moments import EPSILON

RARE = 1e-4  # beyond this probability scipy's tail, which may be 1 − cdf, gives way to its density
NOISE = 1e-13  # of 1 − cdf
AGREED, PARTING = 1e-10, 100  # the two agree at this relative gap, and part when it grows so much
LEVELS = 1 / (1 + np.exp(np.arange(0.5, 8)))  # of the quantiles that are edges
LAST_EDGE = 200  # the log of its distance from the centre, at most
OUTWARDS = 2 ** np.r_[0:2:0.25, 2:LAST_EDGE]  # edges from the last quantile towards a bound
INWARDS = 0.25 ** np.arange(1, 16)  # and from the bound towards that quantile
BOUND_DOUBLINGS = 20  # of the body, within which an unstated bound is sought
ROOM = 256  # floats in the narrowest first panel
CHECK = Effort(panels=300, halvings=4, ulps=64)  # for comparing scipy's density with its cdf
CHECKED = 1e-13  # the probability down to which they are compared
APPROACH = 2.0 ** np.array([-20, -30, -40])  # relative distances from a mark that may be a pole
POLE_SLACK = 1e-3  # in a logarithm: the mass near a pole falls by less as it is approached


def _apart(x: Floats, end: float) -> Floats:
    """Those that leave room for a panel's nodes before the end."""
    return x[abs(x - end) > ROOM * abs(np.spacing(end))]


class Continuous:
    """A body, in which scipy's probabilities weigh the panels, and the unbounded tails."""

    def __init__(self, arm: Distribution) -> None:
        # Half the mass may lie within one float of a bound.
        inside = np.array(arm.bounds) - SIDES * np.nan_to_num(ROOM * abs(np.spacing(arm.bounds)))
        self.arm, self.centre = arm, float(np.clip(arm.ppf(0.5), *inside))
        body = np.r_[arm.ppf(LEVELS[::-1]), self.centre, arm.isf(LEVELS)]
        if not np.isfinite(body).all() or not body[0] < body[-1]:
            raise InputError(f"scipy.stats gives no usable quantiles for {arm}")
        self.spread = float(body[LEVELS.size + 1] - body[LEVELS.size - 1] or np.ptp(body))
        self.bounds = self._bound(-1, body[0]), self._bound(1, body[-1])
        self.tails: list[FarTail] = []
        self._ends = list(self.bounds)  # of the body
        sides = self._edges_beyond(-1, body[0]), self._edges_beyond(1, body[-1])
        self.edges = np.unique(np.concatenate([body, arm.bins, *sides]))
        self._body = self.edges[(self._ends[0] <= self.edges) & (self.edges <= self._ends[1])]

    def _edges_beyond(self, side: int, last: float) -> Floats:
        """From the last quantile to a bound, or along a tail, which is added to `tails`."""
        bound, reach = self.bounds[side > 0], last - self.centre
        if np.isfinite(bound):
            steps = self.centre + reach * OUTWARDS  # a bound may lie far beyond the mass
            closer = _apart(bound + (last - bound) * INWARDS, bound)
            return np.r_[steps[side * (bound - steps) > 0], closer, bound]
        tail = FarTail(self.arm, self.arm.log_density, self.centre, side, abs(reach) / 2)
        rungs = tail.rungs[: 2 + np.sum(tail.rungs < LAST_EDGE)]
        rungs = rungs[: 4 + np.flatnonzero(tail.density(rungs) > np.log(FLOOR)).max(initial=0)]
        self._ends[side > 0] = self._handover(tail, rungs)
        self.tails.append(tail)
        return tail.x(rungs)

    def _bound(self, side: int, inside: float) -> float:
        """The stated one, unless the density stops short of it without underflowing."""
        stated = self.arm.bounds[side > 0]
        if np.isfinite(stated) or self.arm.family_name:  # there, a sudden 0 is an overflow
            return stated
        x = self.centre + (inside - self.centre) * 2.0 ** np.arange(BOUND_DOUBLINGS)
        for _ in range(quadrature.MAX_ZOOMS):
            logs = self.arm.log_density(x)
            last = np.flatnonzero(logs != -np.inf).max(initial=0)
            if last == x.size - 1 or not logs[last] > np.log(FADED):
                return stated
            x = np.linspace(x[last], x[last + 1], quadrature.ZOOM_POINTS)
        return float(x[-1])

    def _handover(self, tail: FarTail, rungs: Floats) -> float:
        """Where scipy's tail first agrees with the density, so that no mass lies hidden beyond."""
        best, least = tail.x(rungs[-1]), np.inf
        for y, own in zip(rungs, np.exp(tail.beyond(rungs)), strict=True):
            if own > RARE:
                continue
            given = (self.arm.sf if tail.side > 0 else self.arm.cdf)(tail.x(y))
            if (gap := abs(given - own) / max(given, own)) < least:
                best, least = tail.x(y), gap
            if gap < AGREED or not given > NOISE or (least < RARE and gap > PARTING * least):
                return float(best if least < RARE else tail.x(y))
        return float(best)

    def sf(self, x: Floats) -> Floats:
        u = self._nearer_tail(x)
        return np.where(x < self.centre, 1 - u, u)

    def cdf(self, x: Floats) -> Floats:
        u = self._nearer_tail(x)
        return np.where(x < self.centre, u, 1 - u)

    def _nearer_tail(self, x: Floats) -> Floats:
        return self._tail_at(x, x < self.centre)

    def _tail_at(self, x: Floats, lower: np.ndarray) -> Floats:
        """P(X ≤ x) where `lower` holds, and P(X > x) elsewhere."""
        (lo, hi), u = self._ends, np.zeros(x.shape)
        left, right = lower & (lo <= x), ~lower & (x <= hi)
        for half, tail_at in ((left, self.arm.cdf), (right, self.arm.sf)):
            if half.any():
                u[half] = tail_at(x[half])
        for tail in self.tails:
            if (far := self._in(tail, x)).any():
                u[far] = np.exp(tail.beyond(tail.y(x[far])))
        # Inside the support a tail is positive even if it underflows: h may jump at 0 or 1.
        return np.clip(u, TINY, 1) * ((self.bounds[0] < x) & (x < self.bounds[1]))

    def _in(self, tail: FarTail, x: Floats) -> np.ndarray:
        return tail.side * (x - self._ends[tail.side > 0]) > 0

    def log_tail(self, x: Floats, side: int) -> Floats:
        for tail in self.tails:
            if tail.side == side:
                far, logs = self._in(tail, x), np.empty(x.shape)
                logs[far] = tail.beyond(tail.y(x[far]))
                logs[~far] = np.log((self.sf if side > 0 else self.cdf)(x[~far]))
                return logs
        logs = np.log((self.sf if side > 0 else self.cdf)(x))
        if (faded := (logs < np.log(FLOOR)) & (logs > -np.inf)).any():
            from scipy.integrate import tanhsinh

            ends = np.sort([x[faded], np.full(faded.sum(), self.bounds[side > 0])], axis=0)
            found = tanhsinh(self.arm.log_density, *ends, log=True, maxlevel=6).integral.real
            logs[faded] = np.where(np.isfinite(found), found, logs[faded])
        return logs

    def _log_rule(
        self, lo: Floats, hi: Floats, size: int = ADAPTIVE_NODES
    ) -> tuple[Floats, Floats, Floats]:
        """Weights that add up to each panel's probability, so the density may be infinite."""
        nodes, plain = quadrature.lobatto(lo, hi, size)
        logs = np.log(plain) + self.arm.log_density(nodes)
        totals = np.logaddexp.reduce(logs, axis=1, keepdims=True)
        shares = np.where(np.isfinite(totals), logs - totals, -np.log(nodes.shape[1]))
        masses = self._between(lo, hi)[:, None]
        rare = self._is_rare(nodes[:, [size // 2]]) & (totals < np.inf)
        signs = np.where(rare, 1, np.sign(masses))
        return nodes, signs, np.where(rare, logs, shares + np.log(abs(masses)))

    @cached_property
    def _common(self) -> tuple[float, float]:
        """The edges beyond which the density alone weighs a panel."""
        rare = self.edges[self._nearer_tail(self.edges) < RARE**2]
        lo, hi = rare[rare < self.centre], rare[rare > self.centre]
        return lo.max(initial=-np.inf), hi.min(initial=np.inf)

    def _is_rare(self, x: Floats) -> np.ndarray:
        return (x < self._common[0]) | (x > self._common[1])

    def _between(self, lo: Floats, hi: Floats) -> Floats:
        """Each panel's probability. Where scipy's cdf wavers it is negative, so the sum holds."""
        lower = lo < self.centre  # the centre is always an edge
        at_lo, at_hi = self._tail_at(np.stack([lo, hi]), lower)
        return np.where(lower, at_hi - at_lo, at_lo - at_hi)

    def mean(self, g: LogFunction, marks: Floats) -> Scaled:
        self._refuse_poles(g, marks)
        lo, hi = self._ends
        edges = np.union1d(self._body, _apart(_apart(marks.clip(lo, hi), lo), hi))
        edges = quadrature.about_peak(lambda x: g(x)[1] + self.arm.log_density(x), edges)

        def terms(lo: Floats, hi: Floats) -> tuple[Floats, Floats]:
            nodes, signs, logs = self._log_rule(lo, hi)
            sign, size = (part.reshape(nodes.shape) for part in g(nodes.ravel()))
            return sign * signs, size + logs

        _, logs = terms(edges[:-1], edges[1:])
        shift = logs.max(where=logs < np.inf, initial=-np.finfo(float).max)

        def rule(lo: Floats, hi: Floats) -> Floats:
            sign, logs = terms(lo, hi)
            return (sign * np.exp(logs - shift)).sum(axis=1)

        # The tails come first, since they may diverge.
        tails = [tail.mean(g, self._ends[tail.side > 0], shift, marks) for tail in self.tails]
        body = quadrature.integrate(rule, edges)
        rounding = EPSILON * (abs(shift) + abs(self.centre) / self.spread) * body.size
        middles = (self._body[:-1] + self._body[1:]) / 2
        common = ~self._is_rare(middles)
        doubt = self._misfits[common] @ np.exp(g(middles[common])[1] - shift)
        return sum(tails, Scaled(body + Estimate(0.0, rounding + doubt), shift))

    def _refuse_poles(self, g: LogFunction, marks: Floats) -> None:
        """However little mass lies near a pole, it may make the mean infinite."""
        for side in SIDES if marks.size else ():
            distances = np.outer(abs(marks) + self.spread, APPROACH)
            x = (marks[:, None] + side * distances).ravel()
            near = (g(x)[1] + self.arm.log_density(x)).reshape(distances.shape) + np.log(distances)
            poles = (near[:, 1:] >= near[:, :-1] - POLE_SLACK).all(axis=1) & (near[:, 0] > -np.inf)
            if poles.any():
                raise quadrature.unsettled(marks[poles][0])

    @cached_property
    def _misfits(self) -> Floats:
        """By how much scipy's density and cdf disagree on the probability of each panel."""
        density = quadrature.rule_for(lambda x: np.exp(self.arm.log_density(x)))
        found = integrals(density, self._body, lambda _: CHECKED, CHECK)
        given = self._between(self._body[:-1], self._body[1:])
        # Quadrature fails at a pole of the density, and that is no fault of scipy's.
        resolved = (found.errors < found.values) & (found.values < 1)
        misfits = np.where(resolved, abs(found.values - given) - found.errors, 0).clip(0)
        misfits[[0, -1]] *= np.isinf(self.bounds)
        for tail in self.tails:
            end = np.array([self._ends[tail.side > 0]])
            own = np.exp(tail.beyond(tail.y(end)))
            misfits[-1 if tail.side > 0 else 0] += abs(own - self._nearer_tail(end))[0]
        # A cdf and a density that come from one quadrature share most of their error.
        return misfits * (CAUTION**2 if self.arm.family_name in COSTLY else CAUTION)

    def doubt(self, x: Floats) -> Floats:
        """The error of P(X > x)."""
        below = np.interp(x, self._body[:-1], np.cumsum(self._misfits))
        above = np.interp(x, self._body[1:], np.cumsum(self._misfits[::-1])[::-1])
        doubts = np.where(x < self.centre, below, above)
        for tail in self.tails:  # its relative error stays what it was where it took over
            if (far := self._in(tail, x)).any():
                u = self._nearer_tail(np.r_[self._ends[tail.side > 0], x[far]])
                doubts[far] *= u[1:] / u[0]
        return doubts

    @cached_property
    def nodes(self) -> tuple[Floats, Floats]:
        """A fixed rule for expectations: points and their probabilities."""
        chances = self._between(self.edges[:-1], self.edges[1:])
        edges = quadrature.subdivide(self.edges, chances, quadrature.FIXED_PANELS)
        points, signs, logs = self._log_rule(edges[:-1], edges[1:], FIXED_NODES)
        masses = signs * np.exp(logs)
        return points[masses > 0], masses[masses > 0]
