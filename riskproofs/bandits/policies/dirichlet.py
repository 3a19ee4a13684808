"""ρ-MTS and ρ-NPTS: Thompson sampling with Dirichlet posteriors.

Chang and Tan, "A Unifying Theory of Thompson Sampling for Continuous Risk-Averse Bandits", 2022.

Only the arm with the largest sampled value matters. So each value is first enclosed, from h's
outline at every few atoms, and is computed in full only if the enclosures cannot tell. If floats
still cannot, balls decide.
"""

from __future__ import annotations

from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from riskproofs.bandits.engines.history import Stepwise, check_memory, distinct_rewards, record
from riskproofs.bandits.engines.jit import inlined, inner
from riskproofs.bandits.engines.moments import sum_rounding
from riskproofs.bandits.engines.outline import CELLS
from riskproofs.bandits.engines.rho import ROUNDING, rho_with_error
from riskproofs.bandits.engines.utility import (
    UNDECIDED,
    Laws,
    Utility,
    defined_value,
    distorted_value,
    distortion_error,
    fill_moments,
    is_level,
)
from riskproofs.bandits.policies.base import digest
from riskproofs.bandits.policies.optimism import optimistic_start
from riskproofs.errors import InputError
from riskproofs.laws.precise import largest

FIRST_BLOCKS, REFINEMENT = 16, 6
IN_FULL, FINAL = 0, -1  # in place of a block: every atom is read, and then each one's error too
# An arm's sampled value: D and its error, the ends of the enclosure, and the atoms in a block.
STANDING = np.dtype(
    [(name, np.float64) for name in ("defined", "doubt", "lo", "hi")] + [("block", np.int64)]
)


class Draw(NamedTuple):
    """One draw from each arm's posterior."""

    sums: np.ndarray  # running sums of the unnormalised weights, indexed [arm, 0, atom]
    moments: np.ndarray  # indexed [arm, moment, 0]
    standings: np.ndarray
    scale: np.ndarray  # one number, to pass as the weights of a mixture
    work: np.ndarray  # as in `Laws`


class DirichletTS(Stepwise):
    """Draw Dirichlet weights on each arm's atoms, and pull the arm whose draw has the largest U."""

    pooled = False
    prior: np.ndarray  # each arm starts with one count of each of these values

    def reset(self) -> None:
        super().reset()
        for arm in range(self.problem.n_arms):
            self.history.add(arm, self.prior)

    def advance(self, rounds: int, tape: np.ndarray, used: np.ndarray) -> int:
        history, k, room = self.history, self.problem.n_arms, self.history.atoms.shape[2]
        sums, moments = np.empty((k, 1, room)), np.empty((k, self.utility.n_moments, 1))
        self._draw = Draw(sums, moments, np.empty(k, STANDING), np.ones(1), np.empty((3, room)))
        seen = history.atoms, history.sizes, self.pulls
        return _play(self.rng, self.utility.arrays, self._draw, *seen, rounds, tape, used)

    def decide(self) -> int:
        standings, values = self._draw.standings, {}
        for arm in np.flatnonzero(standings["hi"] >= standings["lo"].max()).tolist():
            rewards = self.history.of(arm)[0]
            masses = np.diff(self._draw.sums[arm, :, : rewards.size], prepend=0)
            values[arm] = self.utility.in_balls(rewards, masses)
        if not (best := largest(values, lambda arm: values[arm]())):
            raise self.utility.undefined()
        return best[int(self.rng.random() * len(best)) if len(best) > 1 else 0]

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
def _law(atoms: np.ndarray, sizes: np.ndarray, draw: Draw, arm: int) -> Laws:
    return Laws(atoms[arm, 0], draw.sums[arm], draw.moments[arm], sizes[arm], draw.work)


@inlined
def _enclose(utility: Utility, law: Laws, standing: Any, scale: np.ndarray) -> None:
    """Enclose an arm's sampled value, as closely as its block says."""
    values, sums, size, outline = law.values, law.tails[0], law.size, utility.outline
    total, block = sums[size - 1], standing.block
    centre, radius = 0.0, distortion_error(utility, values, size)
    if block == IN_FULL:
        centre = distorted_value(utility, law, scale, total)
    elif block == FINAL:  # a value far below h's largest has a smaller error too
        radius = 0.0
        for j in range(size - 1):
            height, error = rho_with_error(utility.h, sums[j] / total)
            error = error + sum_rounding(size) * abs(height) if isfinite(error) else utility.noise
            centre += (values[j] - values[j + 1]) * height
            radius += (values[j] - values[j + 1]) * error
    else:
        radius += (values[0] - values[size - 1]) * sum_rounding(CELLS) * outline[CELLS, 1]
        for start in range(0, size - 1, block):
            stop = min(start + block, size - 1)
            a = int(sums[start] / total * CELLS)
            b = min(int(sums[stop - 1] / total * CELLS) + 1, CELLS)
            # Between two nodes, h is within half its variation of the mean of its ends.
            half = (values[start] - values[stop]) / 2
            centre += half * (outline[a, 0] + outline[b, 0])
            radius += half * (outline[b, 1] - outline[max(a - (a == CELLS), 0), 1])
    base = values[size - 1] * utility.top
    centre += base + standing.defined
    radius += standing.doubt + ROUNDING * (abs(base) + abs(standing.defined))
    if isfinite(centre + radius):
        standing.lo, standing.hi = centre - radius, centre + radius
    else:
        standing.lo, standing.hi = -np.inf, np.inf


@inlined
def _draw_law(
    rng: np.random.Generator, utility: Utility, atoms: np.ndarray, law: Laws, standing: Any
) -> None:
    counts, running, total = atoms[len(atoms) - 1], law.tails[0], 0.0
    for j in range(law.size):  # a value seen n times has the sum of n exponential weights
        n = counts[j]
        running[j] = rng.standard_exponential() if n == 1 else rng.standard_gamma(n)
    fill_moments(utility, atoms, running, law, 0)
    for j in range(law.size):
        total += running[j]
        running[j] = total
    standing.defined = standing.doubt = 0.0
    standing.block = IN_FULL
    if len(utility.h) and utility.outline[CELLS, 1] < np.inf:
        standing.block = law.size // FIRST_BLOCKS


@inlined
def _choose(
    rng: np.random.Generator, utility: Utility, atoms: np.ndarray, sizes: np.ndarray, draw: Draw
) -> int:
    standings, scale = draw.standings, draw.scale
    for arm in range(len(sizes)):
        law, standing = _law(atoms, sizes, draw, arm), standings[arm]
        _draw_law(rng, utility, atoms[arm], law, standing)
        if len(utility.moments):
            standing.defined, standing.doubt = defined_value(utility, law, scale, True)
        _enclose(utility, law, standing, scale)
    while True:
        floor = -np.inf
        for arm in range(len(sizes)):
            floor = max(floor, standings[arm].lo)
        rivals, rival, vaguest, widest = 0, 0, -1, -1.0
        for arm in range(len(sizes)):
            standing = standings[arm]
            if standing.hi >= floor:
                rivals, rival = rivals + 1, arm
                if standing.block != FINAL and standing.hi - standing.lo > widest:
                    vaguest, widest = arm, standing.hi - standing.lo
        if rivals == 1 and floor > -np.inf:
            return rival
        if vaguest < 0 or not len(utility.h):
            break
        standing = standings[vaguest]
        standing.block = FINAL if standing.block == IN_FULL else standing.block // REFINEMENT
        _enclose(utility, _law(atoms, sizes, draw, vaguest), standing, scale)
    # Values that move with the draw are equal with probability 0, so rounding has hidden the order.
    for arm in range(len(sizes)):
        law, standing = _law(atoms, sizes, draw, arm), standings[arm]
        if standing.hi >= floor:
            total = law.tails[0, law.size - 1]
            if standing.doubt or standing.hi == np.inf or not is_level(utility, law, scale, total):
                return UNDECIDED
    chosen = int(rng.random() * rivals)  # ties are uniformly random
    for arm in range(len(sizes)):
        if standings[arm].hi >= floor:
            if not chosen:
                return arm
            chosen -= 1
    return UNDECIDED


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
        if arm == UNDECIDED or not len(tape):
            break
        record(utility, atoms, sizes, arm, atoms.shape[1] - 1, tape[arm, used[arm]])
        used[arm] += 1
        pulls[arm] += 1
    return arm
