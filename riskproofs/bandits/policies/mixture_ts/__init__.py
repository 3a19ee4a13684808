"""mixture-ts: Thompson sampling for the mixture that a run ends with."""

from contextlib import suppress
from typing import Any

from riskproofs.bandits.policies.base import Policy
from riskproofs.bandits.policies.mixture_ts.planning import Planning
from riskproofs.bandits.policies.mixture_ts.steering import Steering
from riskproofs.bandits.problem import Problem
from riskproofs.errors import UndecidedError


class MixtureTS(Policy):
    """Sample the posterior, and steer towards the best final allocation that is still in reach.

    It has no settings, and no regret theorem.
    """

    def __new__(cls, problem: Problem, /, **settings: Any) -> Any:
        """It is one policy on Bernoulli arms, and another on the rest."""
        if problem.means is not None:
            with suppress(UndecidedError):  # steering needs the peaks of ρ
                return Steering(problem, **settings)
        return Planning(problem, **settings)
