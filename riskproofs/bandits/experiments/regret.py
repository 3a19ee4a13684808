"""Both kinds of regret, from counts of pulls."""

import math

import numpy as np

from riskproofs.analysis.bound import bound
from riskproofs.analysis.mixture import mixture
from riskproofs.analysis.optimum import best_mixture
from riskproofs.bandits.problem import Problem
from riskproofs.errors import InputError, UndecidedError
from riskproofs.formula.evaluate.floats import nearest_float
from riskproofs.laws.value import MixtureValue

DIGITS = 17
COUNTS_AT_ONCE = 100_000
MAX_VALUE = 1e100  # the square of a regret must fit in a float


def _check_size(arm: int, value: float) -> None:
    if abs(value) >= MAX_VALUE:
        raise InputError(
            f"the value of arm {arm} is beyond ±{MAX_VALUE:g}, so its regret would "
            "overflow a float; divide the functional by a constant"
        )


class Oracle:
    """What someone who knew the arms would do, and what each pull costs against that."""

    def __init__(self, problem: Problem) -> None:
        try:
            self.value = MixtureValue(problem.functional, problem.arms)
        except InputError:  # a Bernoulli arm has a value, which may be beyond the floats
            for number, mean in enumerate(problem.means or (), 1):
                _check_size(number, nearest_float(problem.functional.value(mean)))
            raise
        self.values = np.array([single.value for single in self.value.singles])
        for number, value in enumerate(self.values, 1):
            _check_size(number, value)
        self.gaps = self.value.gaps
        self.constant: float | None = None  # of Theorem 3, where it is proved to apply
        self.no_theorem: str | None = "the arms are not Bernoulli"
        self.optimum: float | None = None
        self._gain = 0.0  # of the best mixture over the best arm, free of the rounding of either
        self.weights: list[float] | None = None
        self.notes: list[str] = []
        if problem.means is None:
            best = best_mixture(problem.functional, problem.arms)
            self.optimum, self.weights = best.value, list(best.weights)
            self._gain = max(float(self.value.excess(best.weights)), 0.0)
            if best.method in ("best found", "limit found"):
                self.notes.append("Mixture regret is against the best mixture that a search found.")
        else:
            self._on_bernoulli(problem)

    def _on_bernoulli(self, problem: Problem) -> None:
        try:
            theorem = bound(problem.functional, problem.means, digits=DIGITS)
        except UndecidedError as error:
            self.no_theorem = str(error)
        else:
            self.gaps = np.array([float(arm.gap) for arm in theorem.arms])
            self.constant = float(theorem.constant) if theorem.applies else None
            self.no_theorem = theorem.reason
        try:
            best = mixture(problem.functional, problem.means, digits=DIGITS)
        except UndecidedError as error:
            self.notes.append(f"No mixture regret: {error}.")
            return
        if float(best.value) >= MAX_VALUE:
            fault = "has no upper bound" if best.value == math.inf else f"passes {MAX_VALUE:g}"
            self.notes.append(f"No mixture regret: the value of a mixture {fault}.")
            return
        self.optimum, self.weights = float(best.value), [float(x) for x in best.weights]
        self._gain = float(best.gain)
        if self._gain > 0:
            self.notes.append(
                f"A mixture beats every single arm by {self._gain:.4g}, "
                "so mixture regret is the measure to read."
            )

    def regret(self, pulls: np.ndarray) -> np.ndarray:
        """Σ Δᵢ·τᵢ, where the last axis of `pulls` is the arm."""
        return np.einsum("...i,i", pulls, self.gaps)

    def mixture_regret(self, pulls: np.ndarray) -> np.ndarray | None:
        """U(α*) − U(Σ (τᵢ/t)·Fᵢ), for an array of runs × checkpoints × arms."""
        if self.optimum is None:
            return None
        parts = np.array_split(pulls, min(1 + pulls.size // COUNTS_AT_ONCE, len(pulls)))
        return np.maximum(self._gain - np.concatenate([*map(self.value.excess, parts)]), 0)
