"""The rewards seen so far, and the base of the policies that decide from them."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from riskproofs.bandits.engines.jit import inlined, inner
from riskproofs.bandits.engines.utility import (
    UNDECIDED,
    CompiledUtility,
    Laws,
    Utility,
    note_reward,
)
from riskproofs.bandits.policies.base import Policy, Problem
from riskproofs.errors import InputError

BLOCK = 2048  # rewards are drawn this many at a time
MAX_NUMBERS = 250_000_000  # in a history: 2 GB


class History:
    """Distinct rewards in decreasing order, with how often each arm gave them.

    `atoms[shelf]` has a row of values, a row for each integrand, and rows of counts. Pooled
    arms share one shelf, and have a row of counts each. Otherwise each arm has its own shelf.
    """

    def __init__(self, utility: CompiledUtility, n_arms: int, pooled: bool) -> None:
        self.utility, self.n_arms, self.pooled = utility, n_arms, pooled
        shelves, counts = (1, n_arms) if pooled else (n_arms, 1)
        self.atoms = np.zeros((shelves, 1 + utility.n_integrands + counts, 0))
        utility.forget()
        self.sizes = np.zeros(shelves, dtype=np.int64)

    def place(self, arm: int) -> tuple[int, int]:
        """The arm's shelf, and its row of counts."""
        first = 1 + self.utility.n_integrands
        return (0, first + arm) if self.pooled else (arm, first)

    def reserve(self, more: int) -> None:
        needed, capacity = int(self.sizes.max()) + more, self.atoms.shape[2]
        if needed > capacity:
            room = np.zeros((*self.atoms.shape[:2], needed * 3 // 2 - capacity))
            self.atoms = np.concatenate([self.atoms, room], axis=2)

    def of(self, arm: int) -> tuple[np.ndarray, np.ndarray]:
        """The values on the arm's shelf, and its counts."""
        shelf, row = self.place(arm)
        rows = self.atoms[shelf, :, : self.sizes[shelf]]
        return rows[0], rows[row]

    def add(self, arm: int, rewards: Any, counts: Any = 1.0) -> None:
        """Many rewards at once."""
        shelf, row = self.place(arm)
        keys, known = -np.asarray(rewards, dtype=np.float64), -self.of(arm)[0]
        distinct = np.unique(keys)
        at = np.searchsorted(known, distinct)
        new = np.r_[known, np.nan][at] != distinct
        self.reserve(int(new.sum()))
        _spread(self.utility.arrays, self.atoms, self.sizes, shelf, at[new], -distinct[new])
        np.add.at(self.atoms[shelf, row], np.searchsorted(-self.of(arm)[0], keys), counts)

    def blank_laws(self, n_laws: int) -> Laws:
        """Room for laws on the first shelf's values."""
        tails = np.empty((n_laws, self.atoms.shape[2]))
        moments = np.empty((self.utility.n_moments, n_laws))
        work = np.empty((4, max(self.atoms.shape[2], n_laws)))
        return Laws(self.atoms[0, 0], tails, moments, int(self.sizes[0]), work)


@inlined
def _make_room(atoms: np.ndarray, shelf: int, start: int, stop: int, by: int) -> None:
    for row in range(atoms.shape[1]):
        source, target = atoms[shelf, row, start:stop], atoms[shelf, row, start + by : stop + by]
        for j in range(stop - start - 1, -1, -1):
            target[np.uint64(j)] = source[np.uint64(j)]


@inlined
def _write(utility: Utility, atoms: np.ndarray, shelf: int, j: int, reward: float) -> None:
    for row in range(atoms.shape[1]):
        atoms[shelf, row, j] = 0.0
    atoms[shelf, 0, j] = reward
    note_reward(utility, reward, atoms[shelf], j)


@inner
def _spread(
    utility: Utility, atoms: np.ndarray, sizes: np.ndarray, shelf: int, at: Any, new: Any
) -> None:
    """Insert new values before these positions, moving each old one once."""
    stop = sizes[shelf]
    for k in range(len(new) - 1, -1, -1):
        _make_room(atoms, shelf, at[k], stop, k + 1)
        _write(utility, atoms, shelf, at[k] + k, new[k])
        stop = at[k]
    sizes[shelf] += len(new)


@inner
def record(
    utility: Utility, atoms: np.ndarray, sizes: np.ndarray, shelf: int, row: int, reward: float
) -> None:
    """One reward. There must be room for it."""
    lo, hi = 0, sizes[shelf]
    while lo < hi:
        middle = (lo + hi) // 2
        if atoms[shelf, 0, middle] > reward:
            lo = middle + 1
        else:
            hi = middle
    if lo == sizes[shelf] or atoms[shelf, 0, lo] != reward:
        _make_room(atoms, shelf, lo, sizes[shelf], 1)
        _write(utility, atoms, shelf, lo, reward)
        sizes[shelf] += 1
    atoms[shelf, row, lo] += 1


def distinct_rewards(problem: Problem, rounds: int) -> int:
    """At most how many different rewards can be seen in so many rounds."""
    sizes = [rounds if arm.support is None else arm.support.size for arm in problem.arms]
    return 2 if problem.means is not None else min(rounds, sum(sizes))


def check_memory(problem: Problem, rounds: int) -> None:
    distinct = distinct_rewards(problem, rounds)
    if (numbers := 4 * distinct * (problem.n_arms + 2)) > MAX_NUMBERS:
        raise InputError(
            f"this policy would keep {distinct:,} distinct rewards of {problem.n_arms} arms, in "
            f"about {8e-9 * numbers:,.1f} GB; the limit is {8e-9 * MAX_NUMBERS:g} GB"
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
        self._record(arm, reward)

    def _record(self, arm: int, reward: float) -> None:
        history = self.history
        history.reserve(1)
        shelf, row = history.place(int(arm))
        record(self.utility.arrays, history.atoms, history.sizes, shelf, row, float(reward))
        self.pulls[arm] += 1

    def state(self) -> dict[str, Any]:
        seen = [self.history.of(arm) for arm in range(self.problem.n_arms)]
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
    def advance(self, rounds: int, tape: np.ndarray, used: np.ndarray) -> int:
        """As `play`, but stop and return UNDECIDED at a round that floats cannot decide."""

    @abstractmethod
    def decide(self) -> int:
        """The arm for that round, from balls."""

    def play(self, rounds: int, tape: np.ndarray, used: np.ndarray) -> int:
        """Play some rounds, in which arm i's next reward is tape[i, used[i]]; return the last arm.

        With a blank tape, only choose that arm.
        """
        end = self.pulls.sum() + rounds
        while (arm := self.advance(rounds, tape, used)) == UNDECIDED:
            arm = self.decide()
            if len(tape):
                self._record(arm, tape[arm, used[arm]])
                used[arm] += 1
                self.reached(self.pulls.sum())  # such rounds may be far slower than was estimated
            if not len(tape) or not (rounds := int(end - self.pulls.sum())):
                break
        return arm

    def select(self) -> int:
        return self.play(1, np.empty((0, 0)), np.empty(0, dtype=np.int64))

    def run(self, checkpoints: np.ndarray) -> np.ndarray:
        # An arm has its own stream, so its rewards do not depend on when they are asked for.
        arms, streams = self.problem.arms, self.rng.spawn(self.problem.n_arms)
        tape, used = np.empty((len(arms), 2 * BLOCK)), np.full(len(arms), 2 * BLOCK, dtype=np.int64)
        # Compiled code does not notice Ctrl-C, so it runs for a fraction of a second at a time.
        stretch = min(BLOCK, 1 + 0.2 * self.problem.horizon / self.seconds())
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
