"""ρ-MTS and ρ-NPTS: Thompson sampling with Dirichlet posteriors.

Chang and Tan, "A Unifying Theory of Thompson Sampling for Continuous Risk-Averse Bandits", 2022.

Only the arm with the largest sampled value matters. So each value is first enclosed, from h's
outline at every few atoms, and is computed in full only if the enclosures cannot tell.
"""

from __future__ import annotations

from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from riskproofs.bandits.jit import inlined, inner
from riskproofs.bandits.mixtures.history import Stepwise, check_memory, distinct_rewards, record
from riskproofs.bandits.mixtures.utility import (
    CELLS,
    TIE,
    UNDEFINED,
    Laws,
    Utility,
    defined_value,
    distorted_value,
    mean_of,
)
from riskproofs.bandits.optimism import optimistic_start
from riskproofs.bandits.policy import digest
from riskproofs.errors import InputError

FIRST_BLOCKS, REFINEMENT = 16, 6


class Draw(NamedTuple):
    """One draw from each arm's posterior."""

    sums: np.ndarray  # running sums of the unnormalised weights, indexed [arm, 0, atom]
    means: np.ndarray  # indexed [arm, φ, 0]
    bounds: np.ndarray  # for each arm: D, the ends of the enclosure, and the atoms in a block
    scale: np.ndarray  # one number, to pass as the weights of a mixture


class DirichletTS(Stepwise):
    """Draw Dirichlet weights on each arm's atoms, and pull the arm whose draw has the largest U."""

    pooled = False
    prior: np.ndarray  # each arm starts with one count of each of these values

    def reset(self) -> None:
        super().reset()
        for arm in range(self.problem.n_arms):
            self.history.add(arm, self.prior)

    def play(self, rounds: int, tape: np.ndarray, used: np.ndarray) -> int:
        history, k = self.history, self.problem.n_arms
        sums = np.empty((k, 1, history.atoms.shape[2]))
        draw = Draw(sums, np.empty((k, self.utility.n_moments, 1)), np.empty((k, 4)), np.ones(1))
        seen = history.atoms, history.sizes, self.pulls
        return _play(self.rng, self.utility.arrays, draw, *seen, rounds, tape, used)

    def seconds(self) -> float:
        horizon, atoms = self.problem.horizon, self.problem.n_arms * self.prior.size
        atoms = max(atoms, distinct_rewards(self.problem, horizon) // 2)
        return horizon * (2e-7 * self.problem.n_arms + 5e-9 * atoms)


class RhoMTS(DirichletTS):
    """A Dirichlet(1, …, 1) prior on one known, finite support, which all the arms share."""

    def prepare(self) -> None:
        if (support := self.problem.support) is None:
            arm = next(arm for arm in self.problem.arms if arm.support is None)
            raise InputError(
                f"rho-mts needs arms of finite support, and {arm} is not one; "
                "use rho-npts on bounded arms, or mixture-ts on any"
            )
        self.prior = support
        check_memory(self.problem, support.size)
        super().prepare()

    def update(self, arm: int, reward: float) -> None:
        if reward not in self.prior:
            raise InputError(f"{reward} is not in the support of the arms")
        super().update(arm, reward)

    def told(self) -> dict[str, Any]:
        shared = all(
            np.array_equal(arm.atoms[0], self.prior) for arm in self.problem.arms if arm.atoms
        )
        return {} if shared else {"support": digest(self.prior)}

    def upgrade(self) -> None:
        """Format 1 had each arm's prior on its own values alone."""
        for arm in range(self.problem.n_arms):
            values, counts = self.history.of(arm)
            self.history.add(arm, np.setdiff1d(self.prior, values[counts > 0]))


class RhoNPTS(DirichletTS):
    """Dirichlet(1, …, 1) weights on a history that starts with the best outcome."""

    def prepare(self) -> None:
        for arm in self.problem.arms:
            if not isfinite(arm.bounds[1]):
                raise InputError(
                    f"rho-npts needs rewards that are bounded above, and {arm} is not; "
                    "mixture-ts takes any arms"
                )
        self.prior = np.array(optimistic_start(self.problem))
        self._largest = max(arm.bounds[1] for arm in self.problem.arms)  # of positive chance
        check_memory(self.problem, self.problem.horizon)
        super().prepare()

    def told(self) -> dict[str, Any]:
        return {} if self.prior.tolist() == [self._largest] else {"start": self.prior.tolist()}

    def upgrade(self) -> None:
        """Format 1 started each history with the largest reward."""
        for arm in range(self.problem.n_arms):
            self.history.add(arm, [self._largest], -1.0)
            self.history.add(arm, self.prior)
        self.restore(self.state())  # this drops a value that is left with no count

    def notes(self) -> list[str]:
        if self.prior.tolist() == [self.problem.bounds[1]]:
            return []
        start = " and ".join(f"{reward:g}" for reward in self.prior)
        return [
            f"Each history starts with {start}. The published start, the largest reward alone, "
            "is not optimistic for this functional."
        ]


@inlined
def _enclose(utility: Utility, atoms: np.ndarray, draw: Draw, arm: int, size: int) -> None:
    """Narrow the enclosure of an arm's sampled value, in the end to the value itself."""
    sums, bounds, outline = draw.sums, draw.bounds, utility.outline
    total, block = sums[arm, 0, size - 1], int(bounds[arm, 3])
    centre, radius = 0.0, 0.0
    if block:
        centre = atoms[arm, 0, size - 1] * utility.top
        for start in range(0, size - 1, block):
            stop = min(start + block, size - 1)
            a = int(sums[arm, 0, start] / total * CELLS)
            b = min(int(sums[arm, 0, stop - 1] / total * CELLS) + 1, CELLS)
            # Between two nodes, h is within half its variation of the mean of its ends.
            half = (atoms[arm, 0, start] - atoms[arm, 0, stop]) / 2
            centre += half * (outline[a, 0] + outline[b, 0])
            radius += half * (outline[b, 1] - outline[max(a - (a == CELLS), 0), 1] + TIE)
        radius += TIE * abs(centre)
    else:
        laws = Laws(atoms[arm, 0], sums[arm], draw.means[arm], size)
        centre = distorted_value(utility, laws, draw.scale, total)
    centre += bounds[arm, 0]
    bounds[arm, 1], bounds[arm, 2] = centre - radius, centre + radius


@inlined
def _choose(
    rng: np.random.Generator, utility: Utility, atoms: np.ndarray, sizes: np.ndarray, draw: Draw
) -> int:
    sums, means, bounds, scale = draw
    outlined = len(utility.h) > 0 and utility.outline[CELLS, 1] < np.inf
    for arm in range(len(sizes)):
        size, total = sizes[arm], 0.0
        counts, running = atoms[arm, atoms.shape[1] - 1], sums[arm, 0]
        for j in range(size):  # a value seen n times has the sum of n exponential weights
            n = counts[j]
            running[j] = rng.standard_exponential() if n == 1 else rng.standard_gamma(n)
        if size == 1:  # exactly, so that rounding does not break a tie at zero variance
            running[0] = 1.0
        for k in range(len(utility.moments)):
            means[arm, k, 0] = mean_of(utility.moments[k, 2], atoms[arm, 1 + k], running, size)
        for j in range(size):
            total += running[j]
            running[j] = total
        bounds[arm, 0] = 0.0
        if len(utility.moments):
            laws = Laws(atoms[arm, 0], sums[arm], means[arm], size)
            bounds[arm, 0] = defined_value(utility, laws, scale, total)
        bounds[arm, 3] = size // FIRST_BLOCKS if outlined else 0
        _enclose(utility, atoms, draw, arm, size)
        if np.isnan(bounds[arm, 1]):
            return UNDEFINED
    while True:
        floor = -np.inf
        for arm in range(len(sizes)):
            floor = max(floor, bounds[arm, 1])
        floor = min(floor * (1 - TIE), floor * (1 + TIE))
        rivals, vaguest = 0, -1
        for arm in range(len(sizes)):
            if bounds[arm, 2] >= floor:
                rivals += 1
                width = bounds[arm, 2] - bounds[arm, 1]
                if bounds[arm, 3] and (
                    vaguest < 0 or width > bounds[vaguest, 2] - bounds[vaguest, 1]
                ):
                    vaguest = arm
        if rivals == 1 or vaguest < 0:
            break
        bounds[vaguest, 3] //= REFINEMENT
        _enclose(utility, atoms, draw, vaguest, sizes[vaguest])
    chosen = int(rng.random() * rivals) if rivals > 1 else 0  # ties are uniformly random
    for arm in range(len(sizes)):
        if bounds[arm, 2] >= floor:
            if not chosen:
                return arm
            chosen -= 1
    return UNDEFINED


@inner
def _play(
    rng: np.random.Generator,
    utility: Utility,
    draw: Draw,
    atoms: np.ndarray,
    sizes: np.ndarray,
    pulls: np.ndarray,
    rounds: int,
    tape: np.ndarray,
    used: np.ndarray,
) -> int:
    arm = 0
    for _ in range(rounds):
        arm = _choose(rng, utility, atoms, sizes, draw)
        if arm == UNDEFINED or not len(tape):
            break
        record(utility, atoms, sizes, arm, atoms.shape[1] - 1, tape[arm, used[arm]])
        used[arm] += 1
        pulls[arm] += 1
    return arm
