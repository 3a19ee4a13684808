"""A definition's `Form` under NumPy, on an arm or on mixtures of fixed arms."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from riskproofs.formula.evaluate.floats import Floats, as_typed
from riskproofs.formula.tree import Expr, subterms
from riskproofs.laws.form import Moment, form_of
from riskproofs.laws.integration.laws import Integrated, Law
from riskproofs.laws.integration.means import integrated_moment, marks_of
from riskproofs.laws.integration.quadrature import Estimate
from riskproofs.laws.moments import (
    EPSILON,
    MEAN,
    TILTED_MEAN,
    VARIANCE,
    moment,
    moment_error,
    pooled,
    sum_rounding,
)
from riskproofs.laws.precise import Number, as_stored, as_written, at, settled

PROBES = 9  # points at which a formula's floats are compared with balls
TRUSTED = 1e-12  # the relative error beyond which floats give way
MAX_REPAIRS = 10_000  # points of one array at which an overflow is mended
PAIRWISE = 256  # NumPy adds in pairs, so a longer sum rounds like one of this many terms
SLOPE_STEP = 1e-6  # in the weights
Variables = Mapping[str, Any]


class Extent(NamedTuple):
    """An integrand, as `moment_error` needs it."""

    lo: float
    hi: float
    relative: float
    absolute: float


class ArrayFormula:
    """A tree over arrays: in floats, unless they fail at the probes, and else in balls."""

    def __init__(self, tree: Expr, probes: Variables) -> None:
        self.tree, self.in_floats, self.slip = tree, True, 0.0
        self.rounding = EPSILON * sum(bool(term.args) for term in subterms(tree))
        if tree.args:
            rough = self._typed(probes)
            true = [self._precise(probes, read) for read in (as_written, as_stored)]
            with np.errstate(invalid="ignore"):
                slips, sizes = np.fmin(*abs(rough - true)), abs(true[0])
            if (seen := np.isfinite(slips)).any():
                slips, sizes = slips[seen], sizes[seen]
                self.in_floats = bool((slips <= TRUSTED * (sizes + np.median(sizes))).all())
                unexplained = slips > self.rounding * sizes
                self.slip = self.in_floats * slips.max(where=unexplained, initial=0)

    def _typed(self, variables: Variables) -> Floats:
        shape = np.broadcast_shapes(*map(np.shape, variables.values()))
        return np.broadcast_to(as_typed(self.tree, dict(variables)), shape)

    def _precise(self, variables: Variables, read: Callable[[float], Number]) -> Floats:
        def value(*point: float) -> float:
            exact = dict(zip(variables, map(read, point), strict=True))
            return settled(lambda: at(self.tree, exact)).value

        return np.vectorize(value, otypes=[float])(*variables.values())

    def __call__(self, variables: Variables) -> Floats:
        values = self._typed(variables)
        failed = ~np.isfinite(values) if self.in_floats else np.ones(values.shape, bool)
        if not failed.any() or (self.in_floats and failed.sum() > MAX_REPAIRS):
            return values
        where = {name: np.broadcast_to(x, values.shape)[failed] for name, x in variables.items()}
        values, precise = values.copy(), self._precise(where, as_written)
        values[failed] = np.where(np.isnan(precise), values[failed], precise)
        return values

    def extent(self, values: Floats) -> Extent:
        return Extent(values.min(), values.max(), self.rounding, self.slip)


def _on_arm(law: Law, each: Moment, inner: Variables, anchor: Estimate) -> Estimate:
    """One arm's moment, given the values of the moments that are nested in it."""
    probes = law.edges[np.linspace(0, law.edges.size - 1, PROBES).astype(int)]
    body = ArrayFormula(each.body, {**inner, "X": probes})
    shared = each.exponent is each.body
    exponent = body if shared else ArrayFormula(each.exponent, {**inner, "X": probes})

    def of_x(formula: ArrayFormula) -> Callable[[Floats], Floats]:
        return lambda x: formula({**inner, "X": x})

    if isinstance(law, Integrated):
        grid = np.unique(np.concatenate([law.edges, *(x.x(x.rungs) for x in law.tails)]))
        marks = np.union1d(*(marks_of(x, inner, grid) for x in (each.body, each.exponent)))
        return integrated_moment(law, each.kind, of_x(body), of_x(exponent), anchor, marks)
    points, masses = law.nodes
    g = body({**inner, "X": points})
    a = g if shared else exponent({**inner, "X": points})
    [value] = moment(each.kind, g, a, anchor.value, masses)
    extent, terms = body.extent(g), min(points.size, PAIRWISE)
    extent = extent._replace(relative=extent.relative + law.mass_error)
    tilt = extent if shared else exponent.extent(a)
    error = moment_error(each.kind, value, terms, extent, tilt, False)
    if each.kind in (MEAN, TILTED_MEAN) and error > TRUSTED * abs(value):
        # Far points have little mass, so the mean distance says more than the extremes do.
        [reach] = moment(each.kind, abs(g - value), a, anchor.value, masses)
        extent = extent._replace(lo=value - reach, hi=value + reach)
        error = moment_error(each.kind, value, terms, extent, tilt, False)
    return Estimate(value, error)


def _nested(
    law: Law, each: Moment, inner: Variables, errors: Variables, anchor: Estimate
) -> Estimate:
    """`_on_arm`, with what the errors of the inner moments do to it."""
    found = _on_arm(law, each, inner, anchor)
    for name in sorted((each.body.free | each.exponent.free) - {"X"}):
        moved = _on_arm(law, each, {**inner, name: inner[name] + errors[name]}, anchor)
        found += Estimate(0.0, abs(moved.value - found.value))
    return found


class Definition:
    """A tree in X, E and Var over fixed arms."""

    def __init__(self, tree: Expr, laws: Sequence[Law]) -> None:
        self.laws, self.form = laws, form_of(tree)
        origin = min((law.centre for law in laws), key=abs) if self.form.slope else 0.0
        self.form, self.constant = self.form.about(origin)
        self.on_arms: dict[int, list[Estimate]] = {}  # the moments that no mixture changes
        for k, each in enumerate(self.form.moments):
            if not each.nested:
                anchors = self.on_arms.get(each.anchor, [Estimate(0.0)] * len(laws))
                pairs = zip(laws, anchors, strict=True)
                self.on_arms[k] = [_on_arm(law, each, {}, anchor) for law, anchor in pairs]
        nested = len(self.form.moments) - len(self.on_arms)
        self.cost = len(laws) * (1 + len(self.form.moments))
        self.cost += nested and nested * sum(law.nodes[0].size for law in laws)

    def _moments(self, weights: Floats) -> dict[str, Floats]:
        """For rows of weights. A nested moment is summed over each arm's fixed rule."""
        known: dict[str, Floats] = {}
        on_arms: list[Floats] = []
        for k, each in enumerate(self.form.moments):
            on_arms.append(np.zeros(weights.shape))
            if not each.nested:
                on_arms[k] += [estimate.value for estimate in self.on_arms[k]]
            for i, law in enumerate(self.laws if each.nested else ()):
                points, masses = law.nodes
                g, a = (as_typed(x, known | {"X": points}) for x in (each.body, each.exponent))
                on_arms[k][:, [i]] = moment(each.kind, g, a, on_arms[each.anchor][:, [i]], masses)
            anchor = known.get(self.form.moments[each.anchor].name)
            known[each.name] = pooled(each.kind, on_arms[k], on_arms[each.anchor], anchor, weights)
        return known

    @cached_property
    def _outer(self) -> ArrayFormula:
        corners = np.eye(len(self.laws))[:PROBES]
        return ArrayFormula(self.form.outer, self._moments(np.r_[corners, corners + 1]))

    def __call__(self, weights: Floats) -> Floats:
        """For rows of weights, and less a constant."""
        if not self.form.moments:
            return np.zeros(len(weights))
        return self._outer(self._moments(weights))[:, 0]

    def estimate(self, weights: Floats) -> Estimate:
        """For one weight vector. The error is what each moment's own error does to the value."""
        used = np.flatnonzero(weights).tolist()
        values: dict[str, float] = {}
        errors: dict[str, float] = {}
        on_arms: list[list[Estimate]] = []
        for k, each in enumerate(self.form.moments):
            on_arms.append([Estimate(0.0)] * len(used))
            on_arms[k] = [
                _nested(self.laws[i], each, values, errors, anchor)
                if each.nested
                else self.on_arms[k][i]
                for i, anchor in zip(used, on_arms[each.anchor], strict=True)
            ]
            own, anchors = (np.array([x.value for x in on_arms[j]]) for j in (k, each.anchor))
            anchor_name = self.form.moments[each.anchor].name
            value, error = own[0], max(x.error for x in on_arms[k])
            if len(used) > 1:
                [value] = pooled(each.kind, own, anchors, values.get(anchor_name), weights[used])
                error += sum_rounding(len(used)) * abs(own).max()
                if each.anchor != k:
                    reach = np.ptp(anchors if each.kind == VARIANCE else own)
                    error += 2 * reach * errors[anchor_name]
            values[each.name], errors[each.name] = value, error
        return self._with_error(values, errors)

    def _with_error(self, values: dict[str, float], errors: dict[str, float]) -> Estimate:
        tree, exact = self.form.outer, {name: as_stored(x) for name, x in values.items()}
        found = settled(lambda: at(tree + self.constant, exact))
        if np.isnan(found.value):  # floats tell a pole from 0/0
            rough = float(as_typed(tree, {name: np.float64(x) for name, x in values.items()}))
            return Estimate(rough if np.isinf(rough) else np.nan)

        def change(name: str) -> float:
            moved = exact | {name: exact[name] + as_stored(errors[name])}
            return abs(settled(lambda: at(tree, moved) - at(tree, exact)).value)

        return found + Estimate(0.0, sum(map(change, values)))

    def gradient(self, weights: Floats) -> Floats:
        """Along the simplex: one-sided differences of second order, towards each arm."""
        step, towards = SLOPE_STEP, np.eye(weights.size) - weights
        near, far = (self(weights + k * step * towards) for k in (1, 2))
        return (4 * near - far - 3 * self(weights[None])) / (2 * step)
