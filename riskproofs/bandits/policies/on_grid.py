"""What RS-ETC-M and RS-UCB-M share: a grid of mixtures, and a search for the best."""

from functools import cached_property
from math import log10
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from riskproofs.bandits.engines.envelope import Envelope, blank_envelope
from riskproofs.bandits.engines.grid import WeightGrid, grid_size
from riskproofs.bandits.engines.precise_grid import PreciseSearch
from riskproofs.bandits.policies import base
from riskproofs.bandits.policies.empirical import Empirical
from riskproofs.errors import InputError
from riskproofs.laws.arms import exact

MAX_STEPS = 10**6
MAX_PRUNED, MAX_SCANNED = 10**9, 10**7  # points of a grid, with and without cuts to prune it
DEFAULT_PRUNED, DEFAULT_SCANNED = 10**6, 300
DEFAULT_STEPS = (100, 50, 20, 10, 5, 4, 2, 1)
WHOLE_WITHIN, PRINTED_IN_FULL = 1e-9, 1e18
# What a search costs: the points visited for each arm, and seconds.
VISITS_IF_CONCAVE, VISITS_IF_PRUNED = 4, 100
PER_PLANE, PER_POINT, PER_OUTLINED_REWARD, PER_REWARD = 3e-8, 1e-7, 2e-8, 3e-8
ARMS_PER_PLANE = 10  # more make it dearer

Rational = Annotated[float, BeforeValidator(lambda value: float(exact(value)))]  # "1/3" will do


class OnGrid(Empirical):
    """A policy that explores the arms in turn, and then chooses among the mixtures of a grid."""

    class Settings(base.Settings):
        epsilon: Annotated[Rational, Field(ge=1 / MAX_STEPS, le=1)] | None = None

    def prepare(self) -> None:
        super().prepare()
        k, epsilon = self.problem.n_arms, self.settings.epsilon
        bernoulli = self.problem.means is not None
        self.pruned = self.utility.outlined and (self.utility.concave or bernoulli)
        if epsilon is None:
            room = DEFAULT_PRUNED if self.pruned else DEFAULT_SCANNED
            self.steps = next((n for n in DEFAULT_STEPS if grid_size(k, n) <= room), 1)
        else:
            self.steps = round(1 / epsilon)
            if abs(self.steps * epsilon - 1) > WHOLE_WITHIN:
                raise InputError(
                    f"epsilon must be 1 over a whole number, so that weights add up to 1; "
                    f'{epsilon} is not, but "1/{self.steps}" is'
                )
        self.points, limit = grid_size(k, self.steps), MAX_PRUNED if self.pruned else MAX_SCANNED
        if self.points > limit:
            short = self.points < PRINTED_IN_FULL
            size = f"{self.points:,}" if short else f"10^{log10(self.points):.0f}"
            raise InputError(
                f"epsilon = {epsilon:g} on {k} arms makes a grid of {size} mixtures, and at most "
                f"{limit:,} can be searched; raise epsilon, or use mixture-ts, which has no grid"
            )

    @cached_property
    def envelope(self) -> Envelope:
        """Kept from run to run: no decision depends on it."""
        return blank_envelope()

    def explore(self, each: int, how: str) -> None:
        k, horizon = self.problem.n_arms, self.problem.horizon
        if k * each > horizon:
            raise InputError(
                f"exploring takes K·{how} = {k}·{each:,} = {k * each:,} rounds, "
                f"and the horizon is {horizon:,}"
            )
        self.each = each

    def maximise_in_balls(self, grid: WeightGrid, rounds: int) -> None:
        """What `maximise` does, where floats fail. The answer will settle so many rounds."""
        counts = np.array([self.history.counts(arm) for arm in range(self.problem.n_arms)])
        value = self.utility.in_balls(self.history.values(), counts)
        bonuses = np.outer(grid.bonus, grid.powers["value"])
        search = PreciseSearch(self.problem, value, counts, bonuses)
        guess, done = tuple(map(int, grid.winner)), self.pulls.sum()
        winner = search.winner(guess, lambda share: self.reached(done + share * rounds))
        if winner is None:
            raise self.utility.undefined()
        grid.winner[:] = winner

    def search_seconds(self, distinct: int) -> float:
        if not self.pruned:
            return self.points * (PER_POINT + PER_REWARD * distinct * self.utility.distorted)
        k = self.problem.n_arms
        planes = grid_size(max(k - 2, 1), self.steps) * max(k / ARMS_PER_PLANE, 1)
        visits = k * (VISITS_IF_CONCAVE if self.utility.concave else VISITS_IF_PRUNED)
        return PER_PLANE * planes + PER_OUTLINED_REWARD * min(visits, self.points) * distinct
