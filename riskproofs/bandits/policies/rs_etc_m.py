"""RS-ETC-M: explore, then commit to a mixture.

Tatli, Mukherjee, Prashanth, Shanmugam and Tajer, "Risk-sensitive Bandits: Arm Mixture Optimality
and Regret-efficient Algorithms", AISTATS 2025.
"""

from fractions import Fraction
from typing import Annotated

import numpy as np
from pydantic import Field

from riskproofs.bandits.engines.grid import maximise, new_grid
from riskproofs.bandits.engines.jit import Array
from riskproofs.bandits.policies.empirical import check_memory, distinct_rewards
from riskproofs.bandits.policies.on_grid import OnGrid

EXPLORATION_POWER = 2 / 3
SECONDS_PER_RUN, SECONDS_PER_REWARD = 3e-3, 2e-7


class RsEtcM(OnGrid):
    """Explore each arm ⌈N/K⌉ times, find the best mixture of the estimates, and commit to it.

    The rest of the horizon is shared in proportion to (T·αᵢ − ⌈N/K⌉)₊, by largest remainder, and
    the arms' pulls are spread evenly over it.
    """

    class Settings(OnGrid.Settings):
        exploration: Annotated[int, Field(ge=1)] | None = None  # N, the rounds of all arms together

    def prepare(self) -> None:
        super().prepare()
        k, horizon = self.problem.n_arms, self.problem.horizon
        usual = min(round(horizon**EXPLORATION_POWER), horizon // k * k)
        rounds = self.settings.exploration or usual
        self.explore(max(1, -(-rounds // k)), "⌈exploration/K⌉")
        check_memory(self.problem, k * self.each)

    def reset(self) -> None:
        super().reset()
        self._quotas: list[int] = []

    def select(self) -> int:
        if self.pulls.min() < self.each:
            return int(self.pulls.argmin())
        return self._next((self.pulls - self.each).tolist())

    def update(self, arm: int, reward: float) -> None:
        if self.pulls.min() < self.each:
            super().update(arm, reward)
        else:
            self.problem.check_pull(arm, reward)
            self.pulls[arm] += 1

    def run(self, checkpoints: Array) -> Array:
        for i, arm in enumerate(self.problem.arms):
            chances = arm.probabilities
            if chances is None or chances.size > self.each:
                self.history.add(i, arm.sample(self.rng, self.each))
            else:
                self.history.add(i, arm.support, self.rng.multinomial(self.each, chances))
        return np.array([self._pulls_after(int(rounds)) for rounds in checkpoints])

    def quotas(self) -> list[int]:
        """Each arm's pulls after the exploration."""
        if not self._quotas:
            k, horizon, history = self.problem.n_arms, self.problem.horizon, self.history
            grid = new_grid(k, self.steps)
            laws = history.blank_laws(k)
            if not maximise(grid, self.utility.arrays, self.envelope, history.atoms[0], laws):
                self.maximise_in_balls(grid, horizon)
            wanted = [max(horizon * int(a) - self.steps * self.each, 0) for a in grid.winner]
            rest = horizon - k * self.each
            shares = [divmod(rest * w, sum(wanted) or 1) for w in wanted]
            self._quotas = [whole for whole, _ in shares]
            for i in sorted(range(k), key=lambda i: -shares[i][1])[: rest - sum(self._quotas)]:
                self._quotas[i] += 1
        return self._quotas

    def _next(self, done: list[int]) -> int:
        """An arm's m-th pull falls due at the fraction m/quota of the commitment."""
        quotas = self.quotas()
        used = (i for i, quota in enumerate(quotas) if quota)
        return max(used, key=lambda i: Fraction(quotas[i], done[i] + 1), default=0)

    def _pulls_after(self, rounds: int) -> list[int]:
        k = self.problem.n_arms
        if (committed := rounds - k * self.each) <= 0:
            return [(rounds + k - 1 - i) // k for i in range(k)]
        rest = self.problem.horizon - k * self.each
        done = [committed * quota // rest for quota in self.quotas()]
        for _ in range(committed - sum(done)):
            done[self._next(done)] += 1
        return [self.each + count for count in done]

    def seconds(self) -> float:
        distinct = distinct_rewards(self.problem, self.problem.n_arms * self.each)
        return SECONDS_PER_RUN + SECONDS_PER_REWARD * distinct + self.search_seconds(distinct)

    def notes(self) -> list[str]:
        rounds = self.settings.exploration or "T^(2/3)"
        return [f"The grid has ε = {1 / self.steps:g}, and exploration takes N = {rounds} rounds."]
