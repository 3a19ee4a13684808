"""An arm as quadrature sees it: tail probabilities, panel edges and expectations."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from riskproofs.errors import InputError
from riskproofs.formula.evaluate.floats import Floats
from riskproofs.formula.evaluate.panels import Effort, integrals
from riskproofs.laws.arms import FADED, MAX_ATOMS, Arm, Distribution, error_of_masses
from riskproofs.laws.integration.growth import CAUTION
from riskproofs.laws.integration.quadrature import (
    ADAPTIVE_NODES,
    FIXED_NODES,
    FIXED_PANELS,
    MAX_ZOOMS,
    DivergenceError,
    Estimate,
    Scaled,
    about_peak,
    integrate,
    lobatto,
    rule_for,
    subdivide,
    unsettled,
)
from riskproofs.laws.integration.tails import NEGLIGIBLE, LogFunction, Tail
from riskproofs.laws.moments import EPSILON

FLOOR = 1e-280  # a smaller probability is used through its logarithm
TINY = 1e-300
RARE = 1e-4  # beyond this probability scipy's tail, which may be 1 − cdf, gives way to its density
NOISE = 1e-13  # of 1 − cdf
AGREED = 1e-10  # relative
LEVELS = 1 / (1 + np.exp(np.arange(0.5, 8)))
LAST_EDGE = 200  # the log of its distance from the centre, at most
BOUND_DOUBLINGS = 20  # of the body, within which an unstated bound is sought
MIN_ATOMS = 1024  # on each side of a lattice's centre, that are summed one by one
LOST_MASS = 1e-6  # a lattice whose masses miss 1 by more is refused
SIDES = (-1, 1)
CHECK = Effort(panels=300, halvings=4, ulps=64)  # for comparing scipy's density with its cdf
ROOM = 256  # floats in the narrowest first panel
STEPS = 2 ** np.r_[0 : 2 : 1 / 4, 2:LAST_EDGE]  # of edges towards a bound, relative to the body
COSTLY = ("levy_stable", "studentized_range")  # scipy integrates for each value of their densities
CHECKED = 1e-13  # the probability down to which they are compared
APPROACH = 2.0 ** np.array([-20, -30, -40])  # relative distances from a mark that may be a pole
POLE_SLACK = 1e-3  # in a logarithm: the mass near a pole falls by less as it is approached


class Atoms:
    """Finitely many values."""

    continuous = False
    tails: Sequence[Tail] = ()  # where the law goes on without end

    def __init__(
        self,
        values: Floats,
        masses: Floats,
        mass_error: float = 0.0,
        outside: tuple[float, float] = (0, 0),
    ):
        if not masses.all():
            values, masses = values[masses > 0], masses[masses > 0]
        self.edges, self._masses, self._outside = values, masses, outside
        self.mass_error = mass_error
        self._total = masses.sum() + sum(outside)

    @cached_property
    def nodes(self) -> tuple[Floats, Floats]:
        return self.edges, self._masses / self._total

    @cached_property
    def above(self) -> Floats:
        """P(X ≥ x) at each value, then the mass beyond the last."""
        return np.cumsum(np.r_[self._outside[1], self._masses[::-1]])[::-1] / self._total

    @cached_property
    def _below(self) -> Floats:
        return np.cumsum(np.r_[self._outside[0], self._masses]) / self._total

    @cached_property
    def centre(self) -> float:
        return float(self.edges[np.searchsorted(np.cumsum(self._masses), self._masses.sum() / 2)])

    def doubt(self, x: Floats) -> Floats:
        """The error of P(X > x)."""
        if not self.mass_error:
            return np.zeros(x.shape)
        rarer = np.minimum(self.sf(x), self.cdf(x))
        return rarer * (self.mass_error - EPSILON * np.log(rarer + TINY))

    def sf(self, x: Floats) -> Floats:
        return self.above[np.searchsorted(self.edges, x, "right")] * (x <= self.edges[-1])

    def cdf(self, x: Floats) -> Floats:
        return self._below[np.searchsorted(self.edges, x, "right")] * (x >= self.edges[0])

    def log_tail(self, x: Floats, side: int) -> Floats:
        """log P(X > x) on side 1, and log P(X ≤ x) on side −1."""
        return np.log(self.sf(x) if side > 0 else self.cdf(x))


class Sample(Atoms):
    """Equally likely values. Those that are equal are not worth counting for one sum."""

    def __init__(self, values: Floats) -> None:
        self.edges, self.mass_error = np.sort(values), 0.0
        self.centre = float(self.edges[values.size // 2])
        self.nodes = self.edges, np.broadcast_to(1 / values.size, values.shape)


def _tail(arm: Distribution, tail: Tail) -> Tail:
    if not tail.known:
        raise InputError(f"scipy.stats gives no usable density in {tail.name} of {arm}")
    return tail


class Lattice(Atoms):
    """Evenly spaced atoms with their log masses, then a smooth tail on each unbounded side."""

    def __init__(self, arm: Distribution) -> None:
        self.arm = arm
        self._cuts: list[float] = []
        if arm.log_atoms is None:
            self.centre = float(np.clip(arm.ppf(0.5), *arm.bounds))  # geom(1) has the median 0
            if np.isnan(self.centre):
                raise InputError(f"scipy.stats gives no usable quantiles for {arm}")
            values = np.union1d(*(self._side(side) for side in SIDES))
            masses = arm.pmf(values)  # which is more accurate than logpmf, while it lasts
            logs = np.where(masses > FLOOR, np.log(masses), arm.log_density(values))
        else:
            values, logs = arm.log_atoms
        self.logs, self._far = np.fmax(logs, -np.finfo(float).max), dict.fromkeys(SIDES, -np.inf)
        for tail in self.tails:
            start = tail.y(values[[0 if tail.side < 0 else -1]] + tail.side / 2)
            self._far[tail.side] = tail.beyond(start, whole=True)[0]
        outside = np.exp(self._far[-1]), np.exp(self._far[1])
        masses = np.exp(self.logs).clip(TINY)
        super().__init__(values, masses, error_of_masses(masses.sum() + sum(outside)), outside)
        if not abs(self._total - 1) < LOST_MASS:
            raise InputError(f"{arm} spreads over more than {MAX_ATOMS} integers")

    def _side(self, side: int) -> Floats:
        arm, bound = self.arm, self.arm.bounds[side > 0]
        count, room = MIN_ATOMS, np.round(abs(bound - self.centre))
        while count < MAX_ATOMS and arm.pmf(self.centre + side * count) > FLOOR:
            count *= 2
        if np.isfinite(bound):
            count = room if room < MAX_ATOMS else min(count, room)
            if count < room:  # the atoms between the cut and the bound are left out
                self._cuts.append(self.centre + side * count)
            return np.r_[self.centre + side * np.arange(count + (count < room)), bound]
        if arm.log_density(self.centre + side * np.arange(1.0, 3)).max() == -np.inf:
            return np.array([self.centre])  # as for poisson(0)
        tail = _tail(arm, Tail(self._log_density, self.centre, side, near=2))
        self.tails = [*self.tails, tail]
        return self.centre + side * np.arange(min(count, np.exp(tail.reach)) // 1 + 1)

    def _log_density(self, x: Floats) -> Floats:
        """The log masses, joined by cubics."""
        whole, d = np.divmod(x - self.centre, 1)
        before, at, after, later = self.arm.log_density(self.centre + whole + np.c_[-1:3])
        bends = (2 - d) * (before - 2 * at + after) + (1 + d) * (at - 2 * after + later)
        return at + d * (after - at) - d * (1 - d) * bends / 6

    def log_tail(self, x: Floats, side: int) -> Floats:
        sums = np.logaddexp.accumulate(np.r_[self._far[side], self.logs[::-side]])[::-side]
        logs = sums[np.searchsorted(self.edges, x, "right")]
        for tail in self.tails:
            if tail.side == side:
                far = x >= self.edges[-1] if side > 0 else x <= self.edges[0]
                logs[far] = tail.beyond(tail.y(x[far]), whole=True)
        return logs

    def mean(self, g: LogFunction, marks: Floats) -> Scaled:
        sign, size = g(self.edges)
        logs = size + self.logs
        shift = logs.max(where=~np.isnan(logs), initial=-np.finfo(float).max)
        if (logs[np.isin(self.edges, self._cuts)] > shift - NEGLIGIBLE).any():
            raise DivergenceError(f"cannot be computed: it spreads over {MAX_ATOMS} integers")
        terms = np.exp(logs - shift)
        sizes = np.where(terms > 0, abs(size) + abs(self.logs), 0)
        error = terms @ (8 * EPSILON * (1 + sizes) + self.mass_error)
        total = Scaled(Estimate((sign * terms).sum(), error, terms.sum()), shift)
        for tail in self.tails:
            last, inner = (-1, -2) if tail.side > 0 else (0, 1)
            total += tail.mean(g, self.edges[last] + tail.side / 2, total.log_size, marks)
            # The first term by which a sum differs from its integral.
            total += Scaled(Estimate(0.0, abs(terms[last] - terms[inner]) / 12), shift)
        return total


def _apart(x: Floats, end: float) -> Floats:
    """Those that leave room for a panel's nodes before the end."""
    return x[abs(x - end) > ROOM * abs(np.spacing(end))]


class Continuous:
    """A body, in which scipy's probabilities weigh the panels, and the unbounded tails."""

    continuous = True

    def __init__(self, arm: Distribution) -> None:
        # Half the mass may lie within one float of a bound.
        inside = np.array(arm.bounds) - SIDES * np.nan_to_num(ROOM * abs(np.spacing(arm.bounds)))
        self.arm, self.centre = arm, float(np.clip(arm.ppf(0.5), *inside))
        body = np.r_[arm.ppf(LEVELS[::-1]), self.centre, arm.isf(LEVELS)]
        if not np.isfinite(body).all() or not body[0] < body[-1]:
            raise InputError(f"scipy.stats gives no usable quantiles for {arm}")
        self.spread = float(body[LEVELS.size + 1] - body[LEVELS.size - 1] or np.ptp(body))
        self.bounds = self._bound(-1, body[0]), self._bound(1, body[-1])
        parts, self.tails, self._ends = [body, arm.bins], [], list(self.bounds)
        for side, last, bound in zip(SIDES, body[[0, -1]], self.bounds, strict=True):
            if np.isfinite(bound):
                closer = bound + (last - bound) * 0.25 ** np.arange(1, 16)
                parts.append(np.r_[_apart(closer, bound), bound])
                # A bound may lie far beyond the mass.
                steps = self.centre + (last - self.centre) * STEPS
                parts.append(steps[side * (bound - steps) > 0])
                continue
            tail = _tail(
                arm,
                Tail(
                    arm.log_density,
                    self.centre,
                    side,
                    abs(last - self.centre) / 2,
                    arm.family_name in COSTLY,
                ),
            )
            rungs = tail.rungs[: 2 + np.sum(tail.rungs < LAST_EDGE)]
            rungs = rungs[: 4 + np.flatnonzero(tail.density(rungs) > np.log(FLOOR)).max(initial=0)]
            self._ends[side > 0] = self._handover(tail, rungs)
            self.tails.append(tail)
            parts.append(tail.x(rungs))
        self.edges = np.unique(np.concatenate(parts))

    def _bound(self, side: int, inside: float) -> float:
        """The stated one, unless the density stops short of it without underflowing."""
        stated = self.arm.bounds[side > 0]
        if np.isfinite(stated) or self.arm.family_name:  # there, a sudden 0 is an overflow
            return stated
        x = self.centre + (inside - self.centre) * 2.0 ** np.arange(BOUND_DOUBLINGS)
        for _ in range(MAX_ZOOMS):
            logs = self.arm.log_density(x)
            last = np.flatnonzero(logs != -np.inf).max(initial=0)
            if last == x.size - 1 or not logs[last] > np.log(FADED):
                return stated
            x = np.linspace(x[last], x[last + 1], 17)
        return float(x[-1])

    def _handover(self, tail: Tail, rungs: Floats) -> float:
        """Where scipy's tail first agrees with the density, so that no mass lies hidden beyond."""
        best, least = tail.x(rungs[-1]), np.inf
        for y, own in zip(rungs, np.exp(tail.beyond(rungs)), strict=True):
            if own > RARE:
                continue
            given = (self.arm.sf if tail.side > 0 else self.arm.cdf)(tail.x(y))
            if (gap := abs(given - own) / max(given, own)) < least:
                best, least = tail.x(y), gap
            if gap < AGREED or not given > NOISE or (least < RARE and gap > 100 * least):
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

    def _in(self, tail: Tail, x: Floats) -> np.ndarray:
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
        nodes, plain = lobatto(lo, hi, size)
        logs = np.log(plain) + self.arm.log_density(nodes)
        totals = np.logaddexp.reduce(logs, axis=1, keepdims=True)
        shares = np.where(np.isfinite(totals), logs - totals, -np.log(nodes.shape[1]))
        at_lo, at_hi = self._tail_at(np.stack([lo, hi]), lo < self.centre)[:, :, None]
        masses = np.where(lo[:, None] < self.centre, at_hi - at_lo, at_lo - at_hi)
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
        at_lo, at_hi = self._tail_at(
            np.stack([lo, hi]), lo < self.centre
        )  # the centre is always an edge
        return np.where(lo < self.centre, at_hi - at_lo, at_lo - at_hi)

    def mean(self, g: LogFunction, marks: Floats) -> Scaled:
        self._refuse_poles(g, marks)
        edges = np.union1d(
            self._body, _apart(_apart(marks.clip(*self._ends), self._ends[0]), self._ends[1])
        )
        edges = about_peak(lambda x: g(x)[1] + self.arm.log_density(x), edges)

        def terms(lo: Floats, hi: Floats) -> tuple[Floats, Floats]:
            nodes, signs, logs = self._log_rule(lo, hi)
            sign, size = (part.reshape(nodes.shape) for part in g(nodes.ravel()))
            return sign * signs, size + logs

        _, logs = terms(edges[:-1], edges[1:])
        shift = logs.max(where=logs < np.inf, initial=-np.finfo(float).max)

        def rule(lo: Floats, hi: Floats) -> Floats:
            sign, logs = terms(lo, hi)
            return (sign * np.exp(logs - shift)).sum(axis=1)

        tails = [
            tail.mean(g, self._ends[tail.side > 0], shift, marks) for tail in self.tails
        ]  # first, since they may diverge
        body = integrate(rule, edges)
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
                raise unsettled(marks[poles][0])

    @cached_property
    def _body(self) -> Floats:
        return self.edges[(self._ends[0] <= self.edges) & (self.edges <= self._ends[1])]

    @cached_property
    def _misfits(self) -> Floats:
        """By how much scipy's density and cdf disagree on the probability of each panel."""
        density = rule_for(lambda x: np.exp(self.arm.log_density(x)))
        found = integrals(density, self._body, lambda sizes: CHECKED + 0 * sizes, CHECK)
        given = self._between(self._body[:-1], self._body[1:])
        # Quadrature fails at a pole of the density, and that is no fault of scipy's.
        resolved = (found.errors < found.values) & (found.values < 1)
        misfits = np.where(resolved, abs(found.values - given) - found.errors, 0).clip(0)
        misfits[[0, -1]] *= np.isinf(self.bounds)
        for tail in self.tails:
            end = np.array([self._ends[tail.side > 0]])
            own = np.exp(tail.beyond(tail.y(end)))
            misfits[-1 if tail.side > 0 else 0] += abs(own - self._nearer_tail(end))[0]
        return CAUTION * misfits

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
        edges = subdivide(self.edges, self._between(self.edges[:-1], self.edges[1:]), FIXED_PANELS)
        points, signs, logs = self._log_rule(edges[:-1], edges[1:], FIXED_NODES)
        masses = signs * np.exp(logs)
        return points[masses > 0], masses[masses > 0]


class Mixed:
    """A `scipy.stats.Mixture`. Each part is read by itself, so that none is too far off to see."""

    continuous = True

    def __init__(self, arm: Distribution) -> None:
        self.parts = [(weight, Continuous(part)) for weight, part in arm.components]
        heaviest = max(self.parts, key=lambda part: part[0])[1]
        self.centre, self.spread = heaviest.centre, heaviest.spread
        self.edges = np.unique(np.concatenate([law.edges for _, law in self.parts]))
        self.tails = [tail for _, law in self.parts for tail in law.tails]

    def sf(self, x: Floats) -> Floats:
        return np.sum([weight * law.sf(x) for weight, law in self.parts], axis=0)

    def cdf(self, x: Floats) -> Floats:
        return np.sum([weight * law.cdf(x) for weight, law in self.parts], axis=0)

    def doubt(self, x: Floats) -> Floats:
        return np.sum([weight * law.doubt(x) for weight, law in self.parts], axis=0)

    def log_tail(self, x: Floats, side: int) -> Floats:
        return np.logaddexp.reduce([np.log(w) + law.log_tail(x, side) for w, law in self.parts])

    def mean(self, g: LogFunction, marks: Floats) -> Scaled:
        total = Scaled(Estimate(0.0))
        for weight, law in self.parts:
            own = law.mean(g, marks)
            total += Scaled(own.part, own.shift + np.log(weight), own.blur)
        return total

    @cached_property
    def nodes(self) -> tuple[Floats, Floats]:
        points, masses = zip(*((x.nodes[0], w * x.nodes[1]) for w, x in self.parts), strict=True)
        return np.concatenate(points), np.concatenate(masses)


Integrated = Lattice | Continuous | Mixed  # the laws whose means are taken in logarithms
Law = Atoms | Continuous | Mixed


def is_plain(arm: Arm) -> bool:
    """Whether it has finitely many atoms, and floats hold all their masses."""
    return arm.atoms is not None and not (isinstance(arm, Distribution) and arm.log_atoms)


def law_of(arm: Arm) -> Law:
    if arm.atoms is not None and is_plain(arm):
        return Atoms(*arm.atoms, arm.mass_error)
    assert isinstance(arm, Distribution)
    with np.errstate(all="ignore"):
        if arm.discrete:
            return Lattice(arm)
        return Mixed(arm) if arm.components else Continuous(arm)
