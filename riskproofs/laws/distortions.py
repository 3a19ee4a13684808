"""The distortion riskmetric of an arm or of a mixture of arms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial, reduce

import numpy as np
from flint import arb, fmpq

from riskproofs.catalog.variable import ENDS, P
from riskproofs.errors import UndecidedError
from riskproofs.formula.calculus import derivative
from riskproofs.formula.evaluate.balls import Program, operation
from riskproofs.formula.evaluate.floats import Floats, nearest_float, vectorised
from riskproofs.formula.evaluate.program import Code
from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import Expr, add, fold, substitute, subterms
from riskproofs.laws.curves import BLOCK, curve, rho_values
from riskproofs.laws.integration.growth import LOGARITHM, Growth, Outcome, outcome
from riskproofs.laws.integration.laws import FLOOR, Atoms, Law
from riskproofs.laws.integration.quadrature import (
    FIXED_NODES,
    FIXED_PANELS,
    Estimate,
    Scaled,
    crossings,
    integrate,
    lobatto,
    rule_for,
    subdivide,
    trim,
)
from riskproofs.laws.integration.tails import Tail
from riskproofs.laws.meaning import jumps_of
from riskproofs.laws.moments import EPSILON, sum_rounding
from riskproofs.laws.precise import SNAP
from riskproofs.verdicts import Verified

NEAR_ONE = 1e-7  # closer than this, 1 − v has lost too many of v's digits
DEPTHS = 640 / 2.0 ** np.arange(8)  # values of −log p, at which h is tried for a fit
FIT_STEP = 0.3  # in log(−log p)
DEEP_ENDS = (60.0, 20.0)  # values of log(−log p), at which a fit to balls is tried
DEEP_STEPS = 15
UNDERFLOWS = -800.0  # the logarithm of a number that is 0 in floats
BRANCHING = ("Piecewise", "Min", "Max", "Abs")
BALL_BITS = 256
SHARP_BITS = 160  # the radius of a ball with so many is of no account
H_ERROR = 1e-14  # relative, allowed for h in floats
NUDGE = 2.0**-30  # a relative step in a probability, over which the steepness of h is measured


class Distortion:
    """U(F) = c·h(1) + ∫ (h(P(X > x)) − h(1)·[x < c]) dx, for any c."""

    def __init__(self, verified: Verified) -> None:
        self.verified, self.h = verified, partial(rho_values, verified)
        self.top = float(self.h(np.ones(1))[0])

    def of_sample(self, x: Floats) -> Estimate:
        """For equally likely values, in order."""
        n = x.size
        total = size = 0.0
        for start in range(0, n - 1, BLOCK):
            gaps = np.diff(x[start : start + BLOCK + 1])
            above = np.arange(n - 1.0 - start, n - 1 - start - gaps.size, -1)
            heights = self.h(above / n)
            total += (part := np.einsum("i,i", gaps, heights))
            size += part if heights.min() >= 0 else np.einsum("i,i", gaps, abs(heights))
        base = self.top * x[0]
        error = self.rounding(n) * size + EPSILON * abs(base)
        return Estimate(float(base + total), float(error))

    def rounding(self, n: int) -> float:
        """The relative error of a sum of h over n atoms. A steep h magnifies that of P(X > x)."""
        steepness = 0.0
        if not self.jumps:
            u = 1 - np.geomspace(1 / (n + 2), 1 - 1 / (n + 2), 24)
            heights, nudged = self.h(u), self.h(u * (1 - NUDGE))
            steepness = abs(nudged - heights).max() / NUDGE / (abs(heights).max() or 1.0)
        return H_ERROR + sum_rounding(min(n, BLOCK)) + EPSILON * steepness

    def of_mixture(self, laws: Sequence[Law], weights: Sequence[float]) -> Estimate:
        mixed = _Curve(self, laws, weights)
        far = mixed.far_tails()  # first, since they may diverge
        edges = mixed.edges()
        if spreads := [law.spread for law in laws if not isinstance(law, Atoms)]:
            total = integrate(rule_for(mixed), edges, rest=abs(self.top) * max(spreads))
        else:
            parts = np.diff(edges) * mixed((edges[:-1] + edges[1:]) / 2)
            size = float(abs(parts).sum())
            reach = size + abs(self.top) * (mixed.centre - edges[0])
            total = Estimate(float(parts.sum()), self.rounding(parts.size) * reach, size)
        total = Scaled(total + far, 0.0).checked().part if far.error else total
        return total + Estimate(self.top * mixed.centre, mixed.doubt(edges))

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
            slopes[here] = vectorised(derivative(part.branch, P.name), ENDS)(u[here])
        return slopes

    def drop(self, v: float) -> float:
        """h(1 − v) − h(1) for a tiny v > 0, in as many digits as the cancellation needs."""
        numerator, denominator = v.as_integer_ratio()
        with working_precision(96 - 3 * int(np.log2(v))):
            ball = self._drop({"p": 1 - fmpq(numerator, denominator)})
            return 0.0 if ball.is_finite() and ball.contains(0) else float(ball)

    @cached_property
    def ends(self) -> dict[int, _End]:
        """By side: h(u) weighs the upper tail, and h(1 − u) − h(1) the lower."""
        tree = self.verified.tree
        lower = _reflected(tree, self.verified.value(fmpq(1)))
        # Floats would take the wrong branch where 1 − u rounds to 1.
        branches = any(term.op in BRANCHING for term in subterms(tree))
        drop = np.vectorize(self.drop, otypes=[float]) if branches else curve(lower)
        jumps = [False, False]
        if not self.verified.proved("continuous"):
            first, *_, last = self.verified.knots
            jumps = [first.right is not first.value, last.left is not last.value]
        return {1: _End(self.h, tree, jumps[0]), -1: _End(drop, lower, jumps[1])}

    @cached_property
    def _drop(self) -> Program:
        return Program(self.verified.tree - self.verified.value(fmpq(1)))


def _deep_operation(term: Expr) -> Callable[..., arb]:
    return _deep_normal_cdf if term.op == "Phi" else operation(term)


def _deep_normal_cdf(z: arb) -> arb:
    """Far out, Arb's erfc blows up even the least radius."""
    x = -z / arb(2).sqrt()
    return (x.mid() if x.rel_accuracy_bits() > SHARP_BITS else x).erfc() / 2


def _reflected(h: Expr, top: Expr) -> Expr:
    """h(1 − p) − top. Φ(Φ⁻¹(1 − p) + σ) − 1 is turned round, so that nothing cancels."""

    def build(op: str, *args: Expr) -> Expr:
        if op == "Phi_inv" and args == (1 - P,):
            return -fold(op, P)
        if op == "Phi" and nearest_float(args[0], 0.0) == np.inf:
            return 1 - fold(op, -args[0])
        return fold(op, *args)

    moved = substitute(h, {"p": 1 - P}, build)
    return add(*(moved.args if moved.op == "add" else [moved]), -top)


distortion_of = lru_cache(maxsize=64)(Distortion)


class _End:
    """The weight of a small tail probability u, which is continued past where floats underflow.

    Against y = log(−log u), its loss −log|weight| comes from floats, then from balls, whose
    exponents have no limit, and from a fit where those cancel too.
    """

    def __init__(self, weight: Callable[[Floats], Floats], tree: Expr, jumps: bool) -> None:
        self.weight, self.jumps, self._program = weight, jumps, Code(_deep_operation, tree)

    def _in_balls(self, y: Floats) -> Floats:
        with working_precision(BALL_BITS):
            balls = [self._program({"p": (-arb(x).exp()).exp()})[0] for x in y.tolist()]
            sound = [ball.rel_accuracy_bits() > 53 and not ball.is_zero() for ball in balls]
            return np.where(sound, [-float(abs(ball).log()) for ball in balls], np.nan)

    @cached_property
    def _near(self) -> Growth | None:
        for depth in DEPTHS:
            [size] = abs(self.weight(np.exp([-depth])))
            if size > FLOOR:
                if depth < DEPTHS[0] and size > FLOOR**0.25:  # it vanished, and did not underflow
                    return None
                return Growth(
                    lambda y: -np.log(abs(self.weight(np.exp(-np.exp(y))))), np.log(depth), FIT_STEP
                )
        return None

    @cached_property
    def loss(self) -> Growth | None:
        """None if the weight is 0 near u = 0."""
        fits = (Growth(self._in_balls, end, end / DEEP_STEPS) for end in DEEP_ENDS)
        return next((fit for fit in fits if np.isfinite(fit.fit.a)), self._near)

    @cached_property
    def _near_serves(self) -> bool:
        """Whether the fit to floats is right all the way, as for a power of u."""
        if self._near is None or self.loss is None or self.loss is self._near:
            return self._near is not None
        y = np.linspace(self._near.end, self.loss.end, 8)
        return np.allclose(self._near(y), self._in_balls(y), rtol=H_ERROR, atol=0)

    def outcome(self, tail: Tail) -> Outcome:
        assert self.loss is not None
        if not self.jumps and not self.loss.order.coefficient > 0:  # it falls later than was seen
            return Outcome.UNCLEAR
        return outcome(LOGARITHM, self.loss.order.after(tail.loss.order))

    def __call__(self, log_u: Floats, least: float = -np.inf) -> tuple[Floats, Floats, Floats]:
        """The sign, the log of the size, and its error. A log below `least` may be rough."""
        y, sign = np.log(-log_u), np.zeros(log_u.shape)
        size, noise = np.full(log_u.shape, -np.inf), np.zeros(log_u.shape)
        last = self._near.end if self._near else np.log(DEPTHS[-1 if self.loss else 0])
        near = y <= last
        weights = self.weight(np.exp(log_u[near]))
        sign[near], size[near] = np.sign(weights), np.log(abs(weights))
        if self.loss and (far := ~near & (log_u > -np.inf)).any():
            sign[far] = np.copysign(1, self.weight(np.exp([-np.exp(last)])))
            fit = self._near if self._near and self._near_serves else self.loss
            size[far], noise[far] = -fit(y[far]), fit.doubt(y[far])
            between = far & (y < fit.end)
            if self._near:
                nil = between & (self._near.doubt(y) - self._near(y) < least)
                size[nil], between = -np.inf, between & ~nil
            size[between] = -self._in_balls(y[between])
        return sign, size, noise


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
            below = self._mix("cdf", x[close])
            values[close] = top * (x[close] >= self.centre)
            values[close[below > FLOOR]] += self.distortion.ends[-1].weight(below[below > FLOOR])
            lowest = close[(below > 0) & (below <= FLOOR)]
            values[lowest] += self._faded(x[lowest], -1)
        faded = (u > 0) & (u <= FLOOR)
        values[faded] = self._faded(x[faded], 1) - top * (x[faded] < self.centre)
        return values

    def _log_tail(self, x: Floats, side: int) -> Floats:
        parts = zip(self.weights, self.laws, strict=True)
        return np.logaddexp.reduce([np.log(w) + law.log_tail(x, side) for w, law in parts])

    def _faded(self, x: Floats, side: int) -> Floats:
        """The weight of a tail whose probability underflows."""
        if not x.size:
            return x
        sign, size, _ = self.distortion.ends[side](self._log_tail(x, side), UNDERFLOWS)
        return sign * np.exp(size)

    def far_tails(self) -> Estimate:
        """The integral beyond the outermost edges."""
        total = Estimate(0.0)
        for side, start in zip((-1, 1), self.extent, strict=True):
            tails = [tail for law in self.laws for tail in law.tails if tail.side == side]
            if tails and self.distortion.ends[side].loss:
                outcomes = set(map(self.distortion.ends[side].outcome, tails))
                worst = (Outcome.INFINITE, Outcome.UNCLEAR, Outcome.BORDER, Outcome.FINITE)
                tail = min(tails, key=lambda x: abs(start - x.centre))
                integrand = partial(self._far, tail, tails)
                width = abs(start - tail.centre)
                rest = np.log(abs(self(np.array([self.centre]))[0]) * np.exp(tail.rungs[0]))
                found = tail.integral(
                    integrand, min(outcomes, key=worst.index), start, rest, np.empty(0)
                )
                total += found.at(0.0)
                if any(isinstance(law, Atoms) and law.tails for law in self.laws):
                    # The first term by which a sum differs from its integral.
                    y = np.log(width + np.arange(2.0))
                    total += Estimate(0.0, np.ptp(np.exp(integrand(y)[1] - y)) / 2)
        return total

    def _far(self, tail: Tail, tails: list[Tail], y: Floats) -> tuple[Floats, Floats, Floats]:
        x = tail.x(y)
        log_u = self._log_tail(x, tail.side)
        sign, size, noise = self.distortion.ends[tail.side](log_u)
        doubt = np.max([own.loss.doubt(own.y(x)) for own in tails], axis=0)
        doubt = np.fmin(doubt / -log_u, 0.5) + 8 * EPSILON
        noise += np.where(size > -np.inf, abs(size) * doubt, 0)
        return sign, np.where(log_u > -np.finfo(float).max, size + y, np.inf), noise

    def edges(self) -> Floats:
        edges = np.unique(np.concatenate([law.edges for law in self.laws]))
        if not any(law.continuous for law in self.laws):
            return edges
        levels = self.distortion.inner_knots
        knots = np.concatenate(
            [[], *(crossings(lambda x, u=u: self._sf(x) > u, edges) for u in levels)]
        )
        return trim(self, np.union1d(edges, knots), self.centre, knots)

    def doubt(self, edges: Floats) -> float:
        """What the errors in scipy's probabilities do to the integral."""
        doubts = self._mix("doubt", (edges[:-1] + edges[1:]) / 2)
        if not doubts.any():
            return 0.0
        u = np.minimum(self._sf(edges), 1)
        slopes = np.diff(self.distortion.h(u)) / np.diff(u)
        return float(np.nansum(doubts * abs(slopes) * np.diff(edges)))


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
            self.x, self.widths = (
                part.ravel() for part in lobatto(edges[:-1], edges[1:], FIXED_NODES)
            )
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
