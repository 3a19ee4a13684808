"""The search of a grid in balls, against a scan of the whole grid in fractions."""

from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest

from riskproofs import make_policy
from riskproofs.bandits.engines.precise_grid import PreciseSearch

HALF = Fraction(1, 2)
SHAPES = {
    "p*(1 - p)": lambda p: p * (1 - p),
    "p**3": lambda p: p**3,
    "Min(2*p, 1)": lambda p: min(2 * p, 1),
    "p*(2*p - 1)**2*(1 - p)": lambda p: p * (2 * p - 1) ** 2 * (1 - p),
    "Piecewise((p, p < 1/2), (p/4, True))": lambda p: p if p < HALF else p / 4,
}


def search(formula, counts, bonuses):
    """The arms give 0, 1, …, and their counts start with the largest. The winner, and its cost."""
    k, n = counts.shape
    arms = k if n == 2 else [{"values": [*range(n)], "probabilities": [1 / n] * n}] * k
    policy = make_policy("rs-etc-m", formula, arms, horizon=99, distortion=n > 2)
    value, asked = policy.utility.in_balls(np.arange(n)[::-1], counts), []

    def counted(point):
        asked.append(point)
        return value(point)

    guess, shares = (*[0] * (k - 1), bonuses.shape[1] - 1), []
    winner = PreciseSearch(policy.problem, counted, counts, bonuses).winner(guess, shares.append)
    assert shares[-1] == 1
    return winner, len(asked)


@pytest.mark.parametrize("formula", SHAPES)
@pytest.mark.parametrize(("k", "n", "scale"), list(product([2, 4], [2, 3], [0, 0.1])))
def test_the_winner_is_the_first_best_point(formula, k, n, scale):
    rng, steps = np.random.default_rng(k + n), 7
    counts = rng.integers(1, 9, (k, n)) ** 2
    bonuses = scale * np.outer(rng.random(k), np.sqrt(np.arange(steps + 1) / steps))
    tails = np.array([[Fraction(int(x), int(row.sum())) for x in row.cumsum()] for row in counts])

    def index(point):
        value = sum(map(SHAPES[formula], (np.array(point, object) @ tails / steps)[:-1]))
        return value + sum(map(Fraction, bonuses[range(k), point]))

    points = [x for x in product(range(steps + 1), repeat=k) if sum(x) == steps]
    assert search(formula, counts, bonuses)[0] == max(points, key=index)


@pytest.mark.parametrize(
    ("formula", "n"), [("p**5000", 2), ("p*(1 - p)", 2), ("p**3", 3), ("p*(1 - p)", 3)]
)
def test_most_points_are_never_valued(formula, n):
    counts = np.array([[1, 9, 30], [3, 8, 2], [20, 5, 1]])[:, :n]
    assert search(formula, counts, 1e-9 * np.outer([1, 3, 2], np.arange(401)))[1] < comb(402, 2) / 4
