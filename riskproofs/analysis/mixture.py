"""The best mixture of Bernoulli arms.

A mixture is Bernoulli, with any mean between the least and the greatest of the arms'. Between
knots ρ is strictly monotone or constant, so its maximum there is at an arm, a knot or a plateau.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from riskproofs.analysis import numbers
from riskproofs.analysis.crossing import order
from riskproofs.analysis.levels import values_at
from riskproofs.analysis.numbers import DIGITS, Certified, JsonRecord, certify_constant, infinity
from riskproofs.catalog.arguments import Assigned, Domain, merged, unambiguous
from riskproofs.display import Displayed
from riskproofs.errors import UndecidedError
from riskproofs.formula.precision import exclusive
from riskproofs.formula.tree import ONE, ZERO, Expr, node, num
from riskproofs.verdicts import Verified, verified


@dataclass(frozen=True)
class Mixture(JsonRecord, Displayed):
    """The weights give a Bernoulli law with this `mean`, and `gain` is `value - best_single`.

    At a jump the supremum may not be `attained`; the weights are then the limit of better and
    better mixtures. `rivals` are other means that do as well to every digit tried, with no proof
    of a tie: the value is certified, but which mean attains it is not.
    """

    rho: Verified = field(repr=False, compare=False)
    arms: tuple[fmpq, ...]
    weights: tuple[Certified, ...]
    mean: Certified
    value: Certified
    best_single: Certified
    best_arm: int
    gain: Certified
    attained: bool
    rivals: tuple[Certified, ...]


class _Candidate(NamedTuple):
    mean: Expr
    value: Expr | float  # a float is an infinite limit
    attained: bool = True


@exclusive
@unambiguous()
def mixture(
    functional: object,
    /,
    arms: object,
    *,
    digits: int = DIGITS,
    domain: Domain = None,
    parameters: Assigned = None,
    **keywords: object,
) -> Mixture:
    """The weights that maximise ρ. A single arm is preferred, and then the two nearest the optimum.

    >>> mixture("gini", [0.4, 0.9]).weights
    (0.8, 0.2)
    """
    means, digits = numbers.read_arms(arms), numbers.read_digits(digits)
    rho = verified(functional, domain=domain, parameters=merged(parameters, keywords))
    singles = list(map(_Candidate, map(num, means), values_at(rho, means)))
    single, single_rivals, single_value = _maximum(singles)
    assert isinstance(single_value, Expr)
    inner: list[_Candidate] = []
    if not rho.proved("dominant"):  # else no mixture beats both of its extremes
        between = _inner(rho, min(means), max(means))
        inner = [x for x in between if order(x.value, single_value) > 0]
    best, rivals, value = _maximum(inner) if inner else (single, single_rivals, single_value)

    def shown(constant: Expr | float, what: str) -> Certified:
        if isinstance(constant, Expr):
            return certify_constant(constant, digits, what)
        return infinity(digits)

    return Mixture(
        rho,
        tuple(means),
        tuple(shown(weight, "a weight") for weight in _weights(means, best.mean)),
        shown(best.mean, "the mixture's mean"),
        shown(value, "the mixture's value"),
        shown(single_value, "the best arm's value"),
        singles.index(single),
        shown(value - single_value if isinstance(value, Expr) else value, "the gain"),
        best.attained,
        tuple(shown(rival.mean, "a mixture's mean") for rival in rivals),
    )


def _inner(rho: Verified, least: fmpq, most: fmpq) -> Iterator[_Candidate]:
    """Every place between the extreme arms at which ρ, or a limit of it, could be greatest."""
    lo, hi, limits = num(least), num(most), []
    for piece in rho.pieces if least < most else ():
        start, end = piece.lo, piece.hi
        if order(end.place, lo) <= 0 or order(start.place, hi) >= 0:
            continue
        from_start, to_end = order(start.place, lo) >= 0, order(end.place, hi) <= 0
        assert start.right is not None and end.left is not None
        if to_end:
            yield _Candidate(end.place, end.value)
        if piece.trend == 0:
            middle = ((start.place if from_start else lo) + (end.place if to_end else hi)) / 2
            yield _Candidate(middle, start.right)
        elif piece.trend > 0 and to_end and end.left is not end.value:
            limits.append(_Candidate(end.place, end.left, attained=False))
        elif piece.trend < 0 and from_start and start.right is not start.height:
            limits.append(_Candidate(start.place, start.right, attained=False))
    yield from limits  # last, so that a tie goes to a value that is attained


def _maximum(candidates: list[_Candidate]) -> tuple[_Candidate, list[_Candidate], Expr | float]:
    """The first that is best, those that cannot be told from it, and the exact maximum."""
    values = []
    for candidate in candidates:
        if not isinstance(candidate.value, Expr):
            return candidate, [], candidate.value
        values.append(candidate.value)
    best, doubtful = numbers.greatest(values)
    if any(candidates[i].attained != candidates[best[0]].attained for i in doubtful):
        raise UndecidedError("a limit at a jump cannot be told from the greatest value attained")
    value = reduce(lambda x, i: node("Max", x, values[i]), doubtful, values[best[0]])
    return candidates[best[0]], [candidates[i] for i in doubtful], value


def _weights(means: list[fmpq], target: Expr) -> list[Expr]:
    """All on an arm with that mean, or else on the nearest arm on each side of it."""
    sides, weights = [order(num(mean), target) for mean in means], [ZERO] * len(means)
    if 0 in sides:
        weights[sides.index(0)] = ONE
        return weights
    below = max(mean for mean, side in zip(means, sides, strict=True) if side < 0)
    above = min(mean for mean, side in zip(means, sides, strict=True) if side > 0)
    weights[means.index(below)] = (num(above) - target) / (above - below)
    weights[means.index(above)] = (target - below) / (above - below)
    return weights
