"""A moment of a law that is continuous, or has infinitely many atoms."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from riskproofs.errors import InputError
from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.evaluate.floats import Floats, as_typed
from riskproofs.formula.tree import Expr, operands, subterms
from riskproofs.laws.integration.laws import Integrated
from riskproofs.laws.integration.quadrature import DivergenceError, Estimate, Function, crossings
from riskproofs.laws.integration.tails import LogFunction
from riskproofs.laws.moments import EPSILON, MEAN, TILTED_MEAN, VARIANCE

COMPARING = ("Min", "Max", "lt", "le", "eq", "ne")
SMOOTH = ("add", "mul", "Piecewise", "and", "or")  # these add no mark to those of their operands
STEPS, MAX_STEPS, MAX_HALVINGS = ("floor", "ceiling"), 20_000, 60


def integrated_moment(
    law: Integrated, kind: int, g: Function, a: Function, anchor: Estimate, marks: Floats
) -> Estimate:
    """What `moments.moment` is for a finite law. DivergenceError if it is infinite."""
    if kind == MEAN:
        return _mean(law, marks, lambda x: _times_exp(g(x), 0.0))
    if kind == VARIANCE:

        def square(x: Floats) -> tuple[Floats, Floats]:
            sign, size = _times_exp(g(x) - anchor.value, 0.0)
            return abs(sign), 2 * size

        return _mean(law, marks, square) + Estimate(0.0, anchor.error**2)
    if kind == TILTED_MEAN:
        tilted = _mean(law, marks, lambda x: _times_exp(g(x), a(x) - anchor.value))
        return tilted + Estimate(0.0, abs(tilted.value) * anchor.error)
    return _log_mean_exp(law, marks, g)


def _times_exp(factor: Floats, exponent: Floats | float) -> tuple[Floats, Floats]:
    return np.sign(factor), np.log(abs(factor)) + exponent


def _mean(law: Integrated, marks: Floats, g: LogFunction) -> Estimate:
    mean = law.mean(g, marks).checked()
    if mean.blur:
        raise DivergenceError("cannot be computed: it rests on rewards too far out for floats")
    return mean.at(0.0)


def _log_mean_exp(law: Integrated, marks: Floats, exponent: Function) -> Estimate:
    def excess_of(x: Floats) -> tuple[Floats, Floats]:
        """e^a − 1, with no overflow."""
        a = exponent(x)
        return _times_exp(np.sign(a) * -np.expm1(-abs(a)), np.maximum(a, 0))

    mean = law.mean(lambda x: _times_exp(np.ones(x.shape), exponent(x)), marks).checked()
    value = mean.shift + np.log(mean.part.value)
    if abs(value) < 1:  # a logarithm near 0 has lost digits
        excess = _mean(law, marks, excess_of)
        return Estimate(np.log1p(excess.value), excess.error / (1 + excess.value))
    error = np.divide(mean.part.error, mean.part.value) + mean.blur
    return Estimate(value, error + EPSILON * abs(mean.shift))


def _operands_at_zero(term: Expr) -> Iterator[Expr]:
    if term.op in COMPARING:
        yield from (a - b for a, b in combinations(term.args, 2))
    elif term.op == "pow" and term.args[1].is_integer and term.args[1].number > 0:
        return
    elif term.op not in SMOOTH:
        yield from operands(term)


@lru_cache(maxsize=256)
def _switches(tree: Expr) -> list[Expr]:
    """Terms whose zeros or steps are marks. A slope comes first, as it parts its term's zeros."""
    found = []
    for term in subterms(tree):
        for operand in _operands_at_zero(term):
            with suppress(NoDerivativeError):
                found.append(derivative(operand, "X"))
            found.append(operand)
        if term.op in STEPS:
            found.append(term)
    return [term for term in dict.fromkeys(found) if "X" in term.free]


def marks_of(tree: Expr, variables: Mapping[str, Any], grid: Floats) -> Floats:
    """Where a tree in X may kink, jump, peak or have a pole. Quadrature alone can step over these.

    They are those that an increasing grid shows, as it is refined by the earlier ones.
    """
    marks = np.empty(0)
    for switch in _switches(tree):
        found = _changes(switch, variables, np.union1d(grid, marks))
        marks = np.union1d(marks, found)
    return marks


def _changes(switch: Expr, variables: Mapping[str, Any], points: Floats) -> Floats:
    def level(x: Floats) -> Floats:
        return as_typed(switch, {**variables, "X": x})

    if switch.op in STEPS:
        return crossings(lambda x: level(x) % 2 == 1, _one_step_apart(level, points))
    return crossings(lambda x: level(x) > 0, points)


def _one_step_apart(level: Callable[[Floats], Floats], points: Floats) -> Floats:
    """More points, so that the whole number `level` changes by at most 1 between neighbours."""
    for _ in range(MAX_HALVINGS):
        steps = np.nan_to_num(abs(np.diff(level(points))))
        if steps.sum() > MAX_STEPS:
            raise InputError(
                f"a floor or ceiling jumps too often on this law; the limit is {MAX_STEPS:,} times"
            )
        if not (wide := steps > 1).any():
            break
        points = np.union1d(points, (points[:-1][wide] + points[1:][wide]) / 2)
    return points
