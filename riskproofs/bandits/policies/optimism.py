"""The rewards that an arm's history must start with, for ρ-NPTS to explore.

A Dirichlet draw may put nearly all its weight on the start. So a neglected arm keeps a chance of
beating any rival if a best law on the range of the rewards lies on the start. That is the upper
bound alone, as published, whenever no law is worth more than that bound for certain.
"""

from __future__ import annotations

from itertools import combinations
from math import isfinite

import numpy as np

from riskproofs.bandits.policies.base import Problem
from riskproofs.errors import InputError
from riskproofs.laws.arms import Arm, Bernoulli, Finite
from riskproofs.laws.meaning import DistortionTerm, meaning
from riskproofs.laws.value import MixtureValue
from riskproofs.verdicts import Verified

POINTS, SHARES = 9, 257  # the laws tried: two of so many rewards, in so many proportions
END_SHARES = 4097  # proportions where only the two ends need trying
DEPTHS = np.geomspace(1e6, 1e-2, POINTS - 1)  # below the upper bound, where there is no lower one
TOLERANCE = 1e-9  # of the spread of the values


def optimistic_start(problem: Problem) -> list[float]:
    """The first of these that holds a best law: the top, the bottom, both, or two other rewards."""
    lo, hi = problem.bounds
    functional, bernoulli = problem.functional, problem.means is not None
    distortion = bernoulli or all(isinstance(term, DistortionTerm) for term in meaning(functional))
    if lo == hi or (distortion and functional.proved("nondecreasing")):
        return [hi]
    # A distortion is lo·h(1) + ∫h(S), so it has a best law on the two ends.
    rewards = np.linspace(lo, hi, 2 if distortion else POINTS) if isfinite(lo) else _below(hi)
    if not distortion:
        rewards = np.array([x for x in rewards.tolist() if x == hi or _has_value(functional, x)])
    if len(rewards) == 1:
        return [hi]
    sure: list[Arm] = [Bernoulli(x) if bernoulli else Finite([x]) for x in rewards.tolist()]
    shares = np.linspace(0, 1, END_SHARES if len(sure) == 2 else SHARES)[:, None]
    alone, top = np.eye(len(sure)), len(sure) - 1
    pairs = list(combinations(range(len(sure)), 2))
    laws = np.concatenate([shares * alone[i] + (1 - shares) * alone[j] for i, j in pairs])
    with np.errstate(all="ignore"):
        values = MixtureValue(functional, sure)(laws)
    laws, values = laws[np.isfinite(values)], values[np.isfinite(values)]
    best = laws[values >= values.max() - TOLERANCE * np.ptp(values)]
    holding = {tuple(np.flatnonzero(law).tolist()) for law in best}
    usual = [start for start in [(top,), (0,), (0, top)] if start in holding]
    start = usual[0] if usual else tuple(np.flatnonzero(laws[values.argmax()]).tolist())
    if not isfinite(lo) and start != (top,):
        raise InputError(
            f"rho-npts starts from the largest reward, which is not the best outcome for "
            f"{functional.functional.id}, and these arms have no smallest; use mixture-ts"
        )
    return rewards[list(start)].tolist()


def _has_value(functional: Verified, reward: float) -> bool:
    try:
        MixtureValue(functional, [Finite([reward])])
    except InputError:  # as E(log(X)) at 0
        return False
    return True


def _below(hi: float) -> np.ndarray:
    return np.r_[hi - max(abs(hi), 1) * DEPTHS, hi]
