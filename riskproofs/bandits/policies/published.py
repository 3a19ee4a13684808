"""RS-ETC-M and RS-UCB-M.

Tatli, Mukherjee, Prashanth, Shanmugam and Tajer, "Risk-sensitive Bandits: Arm Mixture Optimality
and Regret-efficient Algorithms", AISTATS 2025.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from math import ceil, e, isclose, isfinite, log, log10, sqrt
from typing import Annotated, Any, Literal

import numpy as np
from flint import fmpq
from pydantic import BeforeValidator, Field

from riskproofs.bandits.engines.envelope import Envelope, blank_envelope
from riskproofs.bandits.engines.grid import Grid, grid_size, maximise, new_grid
from riskproofs.bandits.engines.history import (
    Empirical,
    Stepwise,
    check_memory,
    distinct_rewards,
    record,
)
from riskproofs.bandits.engines.jit import inner
from riskproofs.bandits.engines.precise_grid import PreciseSearch
from riskproofs.bandits.engines.utility import UNDECIDED, Laws, Utility
from riskproofs.bandits.policies import base as policy
from riskproofs.bandits.policies.holder import LARGEST_CONSTANT, holder_on_range
from riskproofs.errors import InputError, UndecidedError
from riskproofs.formula.evaluate.floats import nearest_float
from riskproofs.formula.tree import num
from riskproofs.laws.arms import exact

MAX_STEPS = 10**6
MAX_PRUNED, MAX_SCANNED = 10**9, 10**7  # points of a grid, with and without cuts to prune it
# Beside so large a multiple of the bonus, values up to LARGEST_CONSTANT are lost in rounding. So
# any larger one plays alike, but for overflow.
LARGEST_FACTOR = 1e200
DEFAULT_STEPS = (100, 50, 20, 10, 5, 4, 2, 1)

Number = Annotated[float, BeforeValidator(lambda value: float(exact(value)))]  # "1/3" will do


def _as_meant(number: float) -> Fraction:
    """The float nearest to 1/12 is 1/12, so that a ceiling does not go up by one."""
    simple = Fraction(number).limit_denominator(10**7)
    return simple if abs(simple - number) <= 1e-15 * number else Fraction(repr(number))


def _in_floats(pair: tuple[fmpq, fmpq]) -> list[float]:
    return [nearest_float(num(number)) for number in pair]


class OnGrid(Empirical):
    """A policy that explores the arms in turn, and then chooses among the mixtures of a grid."""

    class Settings(policy.Settings):
        epsilon: Annotated[Number, Field(ge=1 / MAX_STEPS, le=1)] | None = None

    def prepare(self) -> None:
        super().prepare()
        k, epsilon = self.problem.n_arms, self.settings.epsilon
        bernoulli = self.problem.means is not None
        self.pruned = self.utility.outlined and (self.utility.concave or bernoulli)
        if epsilon is None:
            room = 10**6 if self.pruned else 300
            self.steps = next((n for n in DEFAULT_STEPS if grid_size(k, n) <= room), 1)
        else:
            self.steps = round(1 / epsilon)
            if abs(self.steps * epsilon - 1) > 1e-9:
                raise InputError(
                    f"epsilon must be 1 over a whole number, so that weights add up to 1; "
                    f'{epsilon} is not, but "1/{self.steps}" is'
                )
        self.points, limit = grid_size(k, self.steps), MAX_PRUNED if self.pruned else MAX_SCANNED
        if self.points > limit:
            size = f"{self.points:,}" if self.points < 1e18 else f"10^{log10(self.points):.0f}"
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

    def maximise_in_balls(self, grid: Grid, rounds: int) -> None:
        """What `maximise` does, where floats fail. The answer will settle so many rounds."""
        counts = np.array([self.history.of(arm)[1] for arm in range(self.problem.n_arms)])
        value = self.utility.in_balls(self.history.of(0)[0], counts)
        search = PreciseSearch(self.problem, value, counts, np.outer(grid.bonus, grid.powers[:, 0]))
        guess, done = tuple(map(int, grid.winner)), self.pulls.sum()
        winner = search.winner(guess, lambda share: self.reached(done + share * rounds))
        if winner is None:
            raise self.utility.undefined()
        grid.winner[:] = winner

    def search_seconds(self, distinct: int) -> float:
        k = self.problem.n_arms
        planes = grid_size(max(k - 2, 1), self.steps)
        visits = 4 * k if self.utility.concave else self.points
        if self.pruned:
            visits = min(visits, 100 * k)
            return planes * 3e-9 * max(k, 10) + 2e-8 * min(visits, self.points) * distinct
        return self.points * (1e-7 + 3e-8 * distinct * self.utility.distorted)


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
        rounds = self.settings.exploration or min(round(horizon ** (2 / 3)), horizon // k * k)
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

    def run(self, checkpoints: np.ndarray) -> np.ndarray:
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
        return 3e-3 + 2e-7 * distinct + self.search_seconds(distinct)

    def notes(self) -> list[str]:
        rounds = self.settings.exploration or "T^(2/3)"
        return [f"The grid has ε = {1 / self.steps:g}, and exploration takes N = {rounds} rounds."]


class RsUcbM(OnGrid, Stepwise):
    """Explore each arm ⌈ζT⌉ times. Then find the α of the grid with the largest

        U(Σ αᵢFᵢ) + L·Σ (αᵢ·16·(√(2e·log T) + 32)/√τᵢ)^q,

    and pull argmax T·αᵢ − τᵢ. `bonus_scale` multiplies the second term.
    """

    class Settings(OnGrid.Settings):
        zeta: Annotated[Number, Field(gt=0, le=1)] | None = None
        q: Annotated[Number, Field(gt=0, le=1)] | None = None
        L: Annotated[Number, Field(ge=0, le=1e100)] | None = None
        bonus_scale: Annotated[Number, Field(ge=0, le=1e100)] = 1.0
        tracking: Literal["horizon", "running"] = "horizon"  # T·αᵢ − τᵢ, or t·αᵢ − τᵢ

    def prepare(self) -> None:
        super().prepare()
        settings, k, horizon = self.settings, self.problem.n_arms, self.problem.horizon
        self.zeta = settings.zeta or 1 / max(self.steps, 4 * k)
        self.explore(ceil(_as_meant(self.zeta) * horizon), "⌈ζT⌉")
        check_memory(self.problem, horizon)
        self.q, self.L = self._holder_pair()
        radius = 16 * (sqrt(2 * e * log(horizon)) + 32)
        factor = min(settings.bonus_scale and settings.bonus_scale * self.L, LARGEST_FACTOR)
        if factor == LARGEST_FACTOR and not self.utility.arrays.height <= LARGEST_CONSTANT:
            raise InputError("rs-ucb-m's index overflows; divide the functional by a constant")
        self._target = horizon * (settings.tracking == "horizon")
        self._rule = (self.each, self._target, factor, radius, self.q)

    def _holder_pair(self) -> tuple[float, float]:
        problem, q, constant = self.problem, self.settings.q, self.settings.L
        if q is not None and constant is not None:
            return q, constant
        try:
            if problem.means is None and constant is None:
                exponent, certified = holder_on_range(problem.functional, *problem.bounds)
            else:
                exponent, certified = _in_floats(problem.functional.holder)
        except UndecidedError as error:
            raise InputError(
                f"rs-ucb-m needs the settings q and L here, as in 'rs-ucb-m(q=1, L=2)': {error}"
            ) from None
        if q is not None and q > exponent:  # on [0, 1] the constant serves every smaller exponent
            raise InputError(
                f"the certified constant L = {certified:g} holds for q ≤ {exponent:g}; "
                f"give L as well as q = {q:g}"
            )
        return q or exponent, certified if constant is None else constant

    def told(self) -> dict[str, Any]:
        if self.problem.means is not None or self.settings.L is not None:
            return {}
        with suppress(UndecidedError):
            q, constant = _in_floats(self.problem.functional.holder)
            if self.q == (self.settings.q or q) and isclose(self.L, constant):
                return {}  # the pair of ρ itself, as for a distortion on [0, 1]
        return {"q": self.q, "L": float(f"{self.L:.12g}")}

    def reset(self) -> None:
        super().reset()
        self._grid = new_grid(self.problem.n_arms, self.steps, self.q)

    def advance(self, rounds: int, tape: np.ndarray, used: np.ndarray) -> int:
        history = self.history
        seen = history.atoms, history.sizes, history.blank_laws(self.problem.n_arms), self.pulls
        return _play(
            self._rule, self._grid, self.envelope, self.utility.arrays, *seen, rounds, tape, used
        )

    def decide(self) -> int:
        self.maximise_in_balls(self._grid, 1)
        return _most_behind(self._grid, self.pulls, self._target or int(self.pulls.sum()))

    def seconds(self) -> float:
        horizon = self.problem.horizon
        return horizon * self.search_seconds(1 + distinct_rewards(self.problem, horizon) // 2)

    def notes(self) -> list[str]:
        notes = [
            f"The settings are ε = {1 / self.steps:g}, ζ = {self.zeta:g}, q = {self.q:g} "
            f"and L {f'= {self.L:g}' if isfinite(self.L) else 'beyond the largest float'}."
        ]
        if self.settings.bonus_scale == 1 and self.settings.L is None and self.L:
            notes.append(
                "The published bonus outweighs the estimates at practical horizons, so the arms "
                "are pulled almost in turn; a bonus_scale near 0.001 learns sooner."
            )
        return notes


@inner
def _most_behind(grid: Grid, pulls: np.ndarray, rounds: int) -> int:
    """argmax rounds·αᵢ − τᵢ, in whole numbers, so that a tie goes to the first arm."""
    arm, most, steps = 0, -np.inf, len(grid.powers) - 1.0
    for i in range(len(pulls)):
        lack = rounds * grid.winner[i] - steps * pulls[i]
        if lack > most:
            most, arm = lack, i
    return arm


@inner
def _play(
    rule: tuple[int, int, float, float, float],
    grid: Grid,
    envelope: Envelope,
    utility: Utility,
    atoms: np.ndarray,
    sizes: np.ndarray,
    room: Laws,
    pulls: np.ndarray,
    rounds: int,
    tape: np.ndarray,
    used: np.ndarray,
) -> int:
    """Play some rounds, and return the last arm. With a blank tape, only choose it."""
    each, horizon, factor, radius, q = rule
    k, arm = len(pulls), 0
    pulled = -1  # the arm that the last search chose: only its bonus has changed
    for _ in range(rounds):
        arm, t = 0, 0
        for i in range(k):
            t += pulls[i]
            if pulls[i] < pulls[arm]:
                arm = i
        if pulls[arm] >= each:
            for i in range(k):
                if i == pulled or pulled < 0:
                    grid.bonus[i] = factor * (radius / sqrt(pulls[i])) ** q
            laws = Laws(room.values, room.tails, room.moments, sizes[0], room.work)
            # Arms tend to take turns, so start from the answer that last followed the same arm.
            last = pulled % len(grid.earlier)
            for i in range(k):
                grid.winner[i] = grid.earlier[last, i]
            if not maximise(grid, utility, envelope, atoms[0], laws):
                return UNDECIDED
            for i in range(k):
                grid.earlier[last, i] = grid.winner[i]
            pulled = arm = _most_behind(grid, pulls, horizon or t)
        if len(tape):
            record(utility, atoms, sizes, 0, atoms.shape[1] - k + arm, tape[arm, used[arm]])
            used[arm] += 1
            pulls[arm] += 1
    return arm
