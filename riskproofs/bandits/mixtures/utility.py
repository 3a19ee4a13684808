"""U(F) inside compiled code, for mixtures of laws on one finite set of values.

On values x₀ > x₁ > … > xₙ, with Sⱼ = P(X ≥ xⱼ),

    U(F) = xₙ·h(1) + Σ (xⱼ − xⱼ₊₁)·h(Sⱼ) + D(E φ₁(X), E φ₂(X), …),

where h is the sum of the functional's distortions and D that of its definitions. On Bernoulli arms
the values are 1 and 0, so every functional is of this form, with h = ρ and no D.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import exp, log
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from flint import fmpq

from riskproofs.analysis.curves import level
from riskproofs.analysis.general.meaning import (
    DistortionTerm,
    ExpectationTerm,
    has_moment,
    meaning,
)
from riskproofs.bandits.compiled_rho import Compiled, compile_rho, rho_at
from riskproofs.bandits.jit import inlined, inner, jit
from riskproofs.bandits.policy import Problem
from riskproofs.errors import InputError, UndecidedError
from riskproofs.formula.floats import nearest_float
from riskproofs.formula.tree import ONE, Expr, add, node, sym

if TYPE_CHECKING:
    from riskproofs.verdicts import Verified

CELLS = 2**16  # a power of two, so that the ends of the cells are exact
TIE = 1e-12
PLAIN, NESTED, LOG_MEAN_EXP = range(3)  # the kinds of mean
UNDEFINED = -1  # returned in place of an arm


class Utility(NamedTuple):
    """The arrays that compiled code works with."""

    h: np.ndarray  # a program, empty if there is no distortion
    top: float  # h(1)
    concave: bool  # U is proved concave
    outline: np.ndarray  # at p = i/CELLS: h, and a bound on its total variation over [0, p]
    definition: np.ndarray  # a program that computes D and every φ
    moments: np.ndarray  # for each φ: the rows that take its mean and give its value, and its kind
    reward_row: int


class Laws(NamedTuple):
    """Some laws on the same values."""

    values: np.ndarray  # decreasing; only the first `size` count
    tails: np.ndarray  # a row of S for each law
    means: np.ndarray  # for each φ, a row of its mean under each law
    size: int


def _compile_sum(terms: Sequence[DistortionTerm]) -> Compiled:
    ends = [add(*[term.coefficient * term.h.value(fmpq(x)) for term in terms]) for x in (0, 1)]
    return Compiled([add(*[term.coefficient * term.h.tree for term in terms])], ends)


def flattened(definition: Expr) -> tuple[Expr, tuple[Expr, ...]]:
    """The definition as a tree in m0, m1, …, and the integrands of which those are the means.

    An integrand is a tree in X and, where moments are nested, in the earlier m's.
    """
    names: dict[Expr, Expr] = {}

    def mean(integrand: Expr) -> Expr:
        return names.setdefault(integrand, sym(f"m{len(names)}"))

    def visit(term: Expr) -> Expr:
        args = [visit(arg) for arg in term.args]
        if term.op == "E":
            return mean(args[0])
        if term.op == "Var":
            return -(mean(args[0]) ** 2) + mean(args[0] ** 2)
        return node(term.op, *args) if args else term

    return visit(definition), tuple(names)


def log_mean_exponent(term: Expr) -> Expr | None:
    """A, if the term is log(E(exp(A))) with no moment in A."""
    for op in ("log", "E", "exp"):
        if term.op != op:
            return None
        term = term.args[0]
    return None if has_moment(term) else term


def _marked(term: Expr) -> Expr:
    """Make log E(exp(A)) one mean of A, as exp(A) overflows or vanishes for rewards in money."""
    if (exponent := log_mean_exponent(term)) is not None:
        return node("E", node("logexp", exponent))
    return node(term.op, *map(_marked, term.args)) if term.args else term


def _kind(phi: Expr) -> int:
    return LOG_MEAN_EXP if phi.op == "logexp" else NESTED if phi.free - {"X"} else PLAIN


class _Definition(Compiled):
    """D and every φ in one program. The reward and the means are written in before each call."""

    def __init__(self, definition: Expr) -> None:
        outer, integrands = flattened(_marked(definition))
        bodies = [phi.args[0] if phi.op == "logexp" else phi for phi in integrands]
        means = [sym(f"m{k}") for k in range(len(integrands))]
        super().__init__([outer, sym("X"), *means, *bodies])
        _, self.reward_row, *rows = self.rows
        self.moments = np.array([*rows, *map(_kind, integrands)], np.int64).reshape(3, -1).T.copy()


class CompiledUtility:
    """A problem's functional, as a function of the law of the reward. It can be pickled."""

    def __init__(self, problem: Problem) -> None:
        self.name = problem.functional.functional.id
        terms = meaning(problem.functional) if problem.means is None else ()
        terms = terms or (DistortionTerm(ONE, problem.functional),)
        distortions = [term for term in terms if isinstance(term, DistortionTerm)]
        definitions = [term for term in terms if isinstance(term, ExpectationTerm)]
        self.distorted = bool(distortions)
        self.concave = not definitions and all(
            term.h.proved("concave" if term.weight > 0 else "convex") for term in distortions
        )
        self._h = _compile_sum(distortions)
        self._outline = _outline(tuple(distortions))
        self._definition = _Definition(add(*[t.coefficient * t.definition for t in definitions]))

    @cached_property
    def arrays(self) -> Utility:
        program, definition = self._h.program, self._definition
        return Utility(
            program if self.distorted else program[:0],
            self._h(1.0),
            self.concave,
            self._outline,
            definition.program,
            definition.moments,
            definition.reward_row,
        )

    @property
    def n_moments(self) -> int:
        return len(self._definition.moments)

    @property
    def outlined(self) -> bool:
        """Whether the outline bounds h: its monotone pieces are known, and it is bounded."""
        return bool(np.isfinite(self._outline[-1, 1]))

    def undefined(self) -> InputError:
        return InputError(
            f"{self.name} has no value on the rewards seen so far: its definition gives 0/0, the "
            "root or logarithm of a negative number, or an overflow; rescaling the rewards may help"
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "arrays"}


@lru_cache(maxsize=8)  # the policies of one experiment share it
def _outline(terms: tuple[DistortionTerm, ...]) -> np.ndarray:
    parts = [_outline_of(term.h) * [term.weight, abs(term.weight)] for term in terms]
    return sum(parts, np.zeros((CELLS + 1, 2)))


def _outline_of(h: Verified) -> np.ndarray:
    """Between knots h is monotone, so its variation is known from its values and limits."""
    values = _tabulate(compile_rho(h).program)
    variation = abs(np.diff(values))
    try:
        knots = h.knots
    except UndecidedError:
        knots, variation[:] = (), np.inf
    passed: dict[int, list[float]] = {}
    for knot in knots:
        sides = [side for side in (knot.left, knot.value, knot.right) if side is not None]
        heights = [level(side) for side in sides]
        place = nearest_float(knot.place) * CELLS
        for cell in {int(np.clip(place + rounding, 0, CELLS - 1)) for rounding in (-1e-6, 1e-6)}:
            passed.setdefault(cell, []).extend(heights)
    with np.errstate(invalid="ignore"):
        for cell, heights in passed.items():
            variation[cell] += abs(np.diff([values[cell], *heights, values[cell + 1]])).sum()
    return np.column_stack([values, np.r_[0.0, variation.cumsum()]])


@jit
def _tabulate(program: np.ndarray) -> np.ndarray:
    values = np.empty(CELLS + 1)
    for i in range(CELLS + 1):
        values[i] = rho_at(program, i / CELLS)
    return values


@inlined
def note_reward(utility: Utility, reward: float) -> None:
    """Leave each φ(reward) in its row of the definition."""
    utility.definition[utility.reward_row].value = reward
    rho_at(utility.definition, 0.5)


@inner
def mean_of(kind: int, numbers: np.ndarray, masses: np.ndarray, size: int) -> float:
    """With masses in these proportions. A mixture's mean is the same mean of its laws' means."""
    total, mean, shift = 0.0, 0.0, -np.inf
    if kind == LOG_MEAN_EXP:
        for j in range(size):
            if masses[j]:
                shift = max(shift, numbers[j])
    for j in range(size):
        if masses[j]:
            total += masses[j]
            mean += masses[j] * (exp(numbers[j] - shift) if kind == LOG_MEAN_EXP else numbers[j])
    return shift + log(mean / total) if kind == LOG_MEAN_EXP else mean / total


@inlined
def defined_value(utility: Utility, laws: Laws, weights: np.ndarray, total: float) -> float:
    """D on the mixture weights/total of the laws."""
    program = utility.definition
    values, tails, means, size = laws
    for k in range(len(utility.moments)):
        mean = 0.0
        if utility.moments[k, 2] == NESTED:  # φ depends on the mixture, through earlier means
            above = 0.0
            for j in range(size):
                tail = 0.0
                for i in range(len(weights)):
                    tail += weights[i] * tails[i, j]
                if tail > above:
                    note_reward(utility, values[j])
                    mean += (tail - above) / total * program[utility.moments[k, 1]].value
                above = tail
        else:
            mean = mean_of(utility.moments[k, 2], means[k], weights, len(weights))
        program[utility.moments[k, 0]].value = mean
    return rho_at(program, 0.5)


@inlined
def fill_law(utility: Utility, atoms: np.ndarray, masses: np.ndarray, laws: Laws, i: int) -> None:
    """Make law i the one with masses in these proportions, on the atoms of a `History`."""
    total = 0.0
    for j in range(laws.size):
        total += masses[j]
        laws.tails[i, j] = total
    for j in range(laws.size):
        laws.tails[i, j] /= total
    for k in range(len(laws.means)):
        laws.means[k, i] = mean_of(utility.moments[k, 2], atoms[1 + k], masses, laws.size)


@inlined
def distorted_value(utility: Utility, laws: Laws, weights: np.ndarray, total: float) -> float:
    """U less D, on the mixture weights/total of the laws."""
    if not len(utility.h):
        return 0.0
    values, tails, _, size = laws
    value = values[size - 1] * utility.top
    for j in range(size - 1):
        tail = 0.0
        for i in range(len(weights)):
            tail += weights[i] * tails[i, j]
        value += (values[j] - values[j + 1]) * rho_at(utility.h, min(tail / total, 1.0))
    return value
