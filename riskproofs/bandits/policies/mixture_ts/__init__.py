"""mixture-ts: Thompson sampling for the mixture that a run ends with."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from riskproofs.bandits.policies.base import Policy
from riskproofs.bandits.policies.mixture_ts.planning import Planning
from riskproofs.bandits.policies.mixture_ts.steering import Steering
from riskproofs.errors import UndecidedError


class MixtureTS(Policy):
    """Sample the posterior, and steer towards the best final allocation that is still in reach.

    It has no settings, and no regret theorem.
    """

    _draws_from_laws = True

    def prepare(self) -> None:
        self.engine: Policy
        if self.problem.means is not None:
            with suppress(UndecidedError):  # steering needs the peaks of ρ
                self.engine = Steering(self.problem)
                return
        self.engine = Planning(self.problem)

    def reset(self) -> None:
        self.engine.start(self.rng)

    def select(self) -> int:
        return self.engine.select()

    def update(self, arm: int, reward: float) -> None:
        self.engine.update(arm, reward)

    def run(self, checkpoints: np.ndarray) -> np.ndarray | None:
        self.engine.reached = self.reached
        return self.engine.run(checkpoints)

    def seconds(self) -> float:
        return self.engine.seconds()

    def notes(self) -> list[str]:
        return ["This policy has no regret theorem.", *self.engine.notes()]

    def told(self) -> dict[str, Any]:
        return self.engine.told()

    def state(self) -> dict[str, Any]:
        return self.engine.state()

    def restore(self, state: Mapping[str, Any]) -> None:
        if isinstance(self.engine, Steering) and "rewards" in state:
            # Format 1 took an arm such as {0: 1/4, 1: 3/4} for a general one.
            totals = [np.dot(seen["values"], seen["counts"]) for seen in state["rewards"]]
            state = {"pulls": state["pulls"], "successes": totals}
        self.engine.restore(state)
