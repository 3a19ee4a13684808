"""The bases of the policies that decide from the rewards seen so far."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from riskproofs.bandits.engines.history import History, Ledger, record
from riskproofs.bandits.engines.jit import Array
from riskproofs.bandits.engines.utility import UNDECIDED, CompiledUtility
from riskproofs.bandits.policies.base import Policy
from riskproofs.bandits.problem import Problem
from riskproofs.errors import InputError

BLOCK = 2048  # rewards are drawn this many at a time
MAX_BYTES = 2e9  # of a history
BYTES_PER_CELL = 32  # for each reward and arm, with the room that a search works in
STRETCH_SECONDS = 0.2  # compiled code does not notice Ctrl-C, so it runs this long at a time


def distinct_rewards(problem: Problem, rounds: int) -> int:
    """At most how many different rewards can be seen in so many rounds."""
    sizes = [rounds if arm.support is None else arm.support.size for arm in problem.arms]
    return 2 if problem.means is not None else min(rounds, sum(sizes))


def check_memory(problem: Problem, rounds: int) -> None:
    distinct = distinct_rewards(problem, rounds)
    if (size := BYTES_PER_CELL * distinct * (problem.n_arms + 2)) > MAX_BYTES:
        raise InputError(
            f"this policy would keep {distinct:,} distinct rewards of {problem.n_arms} arms, in "
            f"about {size / 1e9:,.1f} GB; the limit is {MAX_BYTES / 1e9:g} GB"
        )


class Empirical(Policy):
    """A policy that values laws made from its `history`."""

    _draws_from_laws = True
    pooled = True
    remembers: ClassVar[tuple[str, ...]] = ("pulls",)

    def prepare(self) -> None:
        self.utility = CompiledUtility(self.problem)

    def reset(self) -> None:
        self.pulls = np.zeros(self.problem.n_arms, dtype=np.int64)
        self.history = self._blank_history()

    def _blank_history(self) -> History:
        history = History(self.utility, self.problem.n_arms, self.pooled)
        if self.problem.means is not None:  # ρ(0) need not be 0, so the reward 1 is always listed
            for shelf in range(len(history.sizes)):
                history.add(shelf, [0, 1] if self.pooled else [1], 0)
        return history

    def update(self, arm: int, reward: float) -> None:
        self.problem.check_pull(arm, reward)
        history = self.history
        history.reserve(1)
        shelf, row = history.place(int(arm))
        record(self.utility.arrays, history.atoms, history.sizes, shelf, row, float(reward))
        self.pulls[arm] += 1

    def state(self) -> dict[str, Any]:
        seen = [(self.history.values(i), self.history.counts(i)) for i in range(len(self.pulls))]
        rewards = [{"values": x[n > 0].tolist(), "counts": n[n > 0].tolist()} for x, n in seen]
        return super().state() | {"rewards": rewards}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        self.history = self._blank_history()  # the saved counts hold the prior
        for arm, seen in zip(range(self.problem.n_arms), state["rewards"], strict=True):
            self.history.add(arm, seen["values"], seen["counts"])


class Stepwise(Empirical):
    """A policy whose single decisions and whole runs go through one compiled loop."""

    @abstractmethod
    def advance(self, rounds: int, ledger: Ledger) -> int:
        """As `play`, but stop and return UNDECIDED at a round that floats cannot decide."""

    @abstractmethod
    def decide(self) -> int:
        """The arm for that round, from balls."""

    def play(self, rounds: int, tape: Array, used: Array) -> int:
        """Play some rounds, in which arm i's next reward is tape[i, used[i]]; return the last arm.

        With a blank tape, only choose that arm.
        """
        history, end = self.history, self.pulls.sum() + rounds
        while rounds:
            arm = self.advance(rounds, Ledger(history.atoms, history.sizes, self.pulls, tape, used))
            if arm != UNDECIDED:
                break
            arm = self.decide()
            if not len(tape):
                break
            self.update(arm, tape[arm, used[arm]])
            used[arm] += 1
            self.reached(self.pulls.sum())  # such rounds may be far slower than was estimated
            rounds = int(end - self.pulls.sum())
        return arm

    def select(self) -> int:
        return self.play(1, np.empty((0, 0)), np.empty(0, dtype=np.int64))

    def run(self, checkpoints: Array) -> Array:
        # An arm has its own stream, so its rewards do not depend on when they are asked for.
        arms, streams = self.problem.arms, self.rng.spawn(self.problem.n_arms)
        tape, used = np.empty((len(arms), 2 * BLOCK)), np.full(len(arms), 2 * BLOCK, dtype=np.int64)
        stretch = min(BLOCK, 1 + STRETCH_SECONDS * self.problem.horizon / self.seconds())
        table = []
        for checkpoint in checkpoints:
            while rounds := int(min(stretch, left := checkpoint - self.pulls.sum())):
                while used.max() > BLOCK:
                    i = used.argmax()
                    tape[i, :BLOCK] = tape[i, BLOCK:]
                    tape[i, BLOCK:] = arms[i].sample(streams[i], BLOCK)
                    used[i] -= BLOCK
                self.history.reserve(rounds)
                self.play(rounds, tape, used)
                self.reached(checkpoint - left + rounds)
            table.append(self.pulls.copy())
        return np.array(table)
