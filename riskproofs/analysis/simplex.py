"""Maximising a function of weights that add up to 1. Its values should be of order one."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
import scipy  # it imports `optimize`, which is slow, only at first use

from riskproofs.formula.evaluate.floats import Floats
from riskproofs.locks import quietly

Objective = Callable[[Floats], Any]
MAX_CUTS = 300
GAP_SOUGHT = 1e-10
INSIDE = 1e-12  # slopes are taken this far inside the simplex, as h′ may be infinite at 0 and 1
LEAST_SCAN, MOST_SCAN = 100, 20_000  # points of a search's first stage
SCAN_PER_LEADER, MOST_RUNNERS_UP = 1000, 3  # how many of them are refined
SCAN_PER_TRIAL, LEAST_TRIALS, MOST_TRIALS = 50, 4, 40  # random steps tried together
MAX_SHRINKS, FIRST_RADIUS, LAST_RADIUS, LEAST_GAIN = 150, 0.1, 1e-9, 1e-14
POLISHED_ARMS, POLISH_REACH = 5, 0.02
DUST = 1e-6, 1e-9  # weights that may be dropped


def _climb(objective: Objective, gradient: Objective | None, start: Floats) -> Floats:
    """A local maximum, by sequential quadratic programming."""

    def on_simplex(x: Floats) -> Floats:
        x = np.nan_to_num(x).clip(0, 1) + 1e-300
        return x / x.sum()

    with quietly():
        found = scipy.optimize.minimize(
            lambda x: -objective(on_simplex(x)),
            start,
            jac=gradient and (lambda x: -gradient(on_simplex(x))),
            method="SLSQP",
            bounds=[(0, 1)] * start.size,
            constraints=scipy.optimize.LinearConstraint(np.ones(start.size), 1, 1),
            options={"ftol": 1e-14, "maxiter": 60},
        )
    return _without_dust(objective, on_simplex(found.x))


def _without_dust(objective: Objective, weights: Floats) -> Floats:
    """Drop tiny weights, unless they matter, as they do where h jumps at 0."""
    least = objective(weights) - GAP_SOUGHT
    for dust in DUST:
        if objective(swept := np.where(weights < dust, 0, weights)) >= least:
            return swept / swept.sum()
    return weights


def concave_maximum(
    objective: Objective, gradient: Objective, start: Floats
) -> tuple[Floats, float]:
    """The best weights met and an upper bound, by Kelley's cutting planes after a climb.

    A concave function lies under each of its tangent planes, so a linear programme bounds it.
    """
    arms = start.size
    planes: list[Floats] = []  # each by its heights at the corners
    best, most = start, -np.inf

    def cut(weights: Floats) -> Floats:
        nonlocal best, most
        weights = (weights + INSIDE) / (weights + INSIDE).sum()
        height, slopes = objective(weights), gradient(weights)
        slopes = slopes - slopes @ weights
        if np.isfinite(height + slopes).all():
            planes.append(height + slopes)
        if height > most:
            best, most = weights, height
        return slopes

    cut(_climb(objective, cut, start))
    bound = min((plane.max() for plane in planes), default=np.inf)
    for _ in range(MAX_CUTS):
        if not planes or bound - most <= GAP_SOUGHT:
            break
        solved = scipy.optimize.linprog(
            np.r_[np.zeros(arms), -1],
            A_ub=np.c_[-np.array(planes), np.ones(len(planes))],
            b_ub=np.zeros(len(planes)),
            A_eq=[np.r_[np.ones(arms), 0]],
            b_eq=[1],
            bounds=[(0, 1)] * arms + [(None, None)],
            options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
        )
        if not solved.success:
            break
        # Any average of the planes is a bound, so the solver's tolerance cannot spoil it.
        shares = abs(solved.ineqlin.marginals)
        bound = min(bound, (shares @ planes).max() / shares.sum())
        if -solved.fun - most <= GAP_SOUGHT:
            break
        cut(solved.x[:arms].clip(0))
    return _without_dust(objective, best), bound


def search(objective: Objective, starts: Floats, budget: int) -> Floats:
    """Scan the edges and the inside of the simplex, then refine the best few points."""
    rng, arms = np.random.default_rng(0), starts.shape[1]
    budget = min(max(budget, LEAST_SCAN), MOST_SCAN)
    pairs = np.eye(arms)[[*combinations(range(arms), 2)]]
    pairs = pairs[rng.permutation(len(pairs))[: budget // 2]]
    steps = np.linspace(0, 1, budget // (2 * len(pairs)) + 2)[1:-1]
    edges = (np.c_[steps, 1 - steps] @ pairs).reshape(-1, arms)
    points = np.r_[starts, edges, rng.dirichlet(np.full(arms, 0.5), budget // 2)]
    runners_up = min(budget // SCAN_PER_LEADER, MOST_RUNNERS_UP)
    leaders = points[np.argsort(-objective(points), kind="stable")[: 1 + runners_up]]
    trials = min(budget // SCAN_PER_TRIAL + LEAST_TRIALS, MOST_TRIALS)
    refined = [_shrink(objective, point, rng, trials) for point in leaders]
    best = max(refined, key=objective)
    return max(best, _climb(objective, None, best), key=objective)


def polish(objective: Objective, point: Floats) -> Floats:
    """Improve a point that is nearly the best, among the arms that it uses, in few evaluations."""
    first, *others = np.argsort(-point)[: min(np.count_nonzero(point), POLISHED_ARMS)]
    for other in others:
        direction = np.zeros(point.size)
        direction[[first, other]] = -1, 1
        found = scipy.optimize.minimize_scalar(
            lambda step, at, way: -objective(at + step * way),
            args=(point, direction),
            bounds=(-min(point[other], POLISH_REACH), min(point[first], POLISH_REACH)),
            options={"xatol": 1e-7, "maxiter": 25},
        )
        point = max(point, point + found.x * direction, key=objective)
    return point


def _shrink(objective: Objective, point: Floats, rng: np.random.Generator, size: int) -> Floats:
    """Random steps that shorten when they fail. Unlike a climb, they get past kinks and jumps."""
    height, radius = objective(point), FIRST_RADIUS
    for _ in range(MAX_SHRINKS):
        # Half the steps keep to the arms already in use.
        moving = (point > 0) | (rng.random((size, 1)) < 0.5)
        trials = (point + radius * rng.normal(size=(size, point.size)) * moving).clip(0)
        trials = np.r_[[point], trials[trials.any(axis=1)]]
        heights = objective(trials)
        if heights.max() > height + LEAST_GAIN:
            point, height = trials[heights.argmax()] / trials[heights.argmax()].sum(), heights.max()
        elif (radius := radius / 2) < LAST_RADIUS:
            break
    return _without_dust(objective, point)
