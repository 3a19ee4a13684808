"""The baseline that learns nothing."""

import numpy as np

from riskproofs.bandits.policies.base import Policy

SECONDS_PER_RUN = 1e-4


class Uniform(Policy):
    """Pull an arm uniformly at random in each round."""

    def select(self) -> int:
        return int(self.rng.integers(self.problem.n_arms))

    def update(self, arm: int, reward: float) -> None:
        pass

    def run(self, checkpoints: np.ndarray) -> np.ndarray:
        shares = np.full(self.problem.n_arms, 1 / self.problem.n_arms)
        return self.rng.multinomial(np.diff(checkpoints, prepend=0), shares).cumsum(axis=0)

    def seconds(self) -> float:
        return SECONDS_PER_RUN
