"""Hölder pairs, monotone pieces and exact signs, against closed forms."""

import math
import pickle
from itertools import combinations

import mpmath
import pytest
from flint import fmpq

from riskproofs import InputError, UndecidedError, verified, verify
from riskproofs.catalog.variable import parse_in_p
from riskproofs.formula.evaluate.balls import ball
from riskproofs.verdicts import sign


@pytest.mark.parametrize(
    ("name", "values", "exponent", "least"),
    [
        ("cvar", {"alpha": "3/4"}, 1, 4),
        ("proportional-hazard", {"alpha": "0.3"}, 0.3, 1),
        ("dual-power", {"gamma": "5/2"}, 1, 2.5),
        ("dual-power", {"gamma": "1/4"}, 0.25, 1),
        ("entropic", {"theta": "-2"}, 1, math.expm1(2) / 2),
        ("logarithmic", {"beta": "-1/2"}, 1, 1 / math.log(2)),
        ("mean-variance", {"gamma": "-3"}, 1, 4),
        ("exponential-tilt", {"lambda_": "2"}, 1, 2 * math.exp(2)),
        ("p + 1e-8*exp(-((p - 0.123456)/1e-8)**2)", {}, 1, 1 + math.sqrt(2 / math.e)),
    ],
)
def test_the_best_exponent_and_nearly_the_best_constant(name, values, exponent, least):
    rho = verified(name, **values)
    q, constant = map(float, rho.holder)
    assert q == exponent and least <= constant <= 1.01 * least
    assert "Hölder" in verify(rho.checked.session.certificate()).statements[-1]


def wang(x):
    return mpmath.ncdf(mpmath.sqrt(2) * mpmath.erfinv(2 * x - 1) + 0.5) if 0 < x < 1 else x


@pytest.mark.parametrize(
    ("name", "values", "critical", "rho"),
    [
        ("lookback", {"q": "1/2"}, 0.5, lambda x: x and x**0.5 * (1 - mpmath.log(x) / 2)),
        ("wang", {"sigma": "1/2"}, 1, wang),
    ],
)
def test_an_exponent_that_is_not_attained(name, values, critical, rho):
    q, constant = map(float, verified(name, **values).holder)
    assert 0.8 * critical < q < critical
    with mpmath.workdps(60):
        points = [(x, rho(x)) for x in [mpmath.mpf(0), *[mpmath.mpf(3) ** -k for k in range(60)]]]
        assert all(
            abs(a - b) <= constant * abs(x - y) ** q for (x, a), (y, b) in combinations(points, 2)
        )


@pytest.mark.parametrize("name", ["prelec", "value-at-risk"])
def test_some_have_no_holder_pair(name):
    with pytest.raises(UndecidedError):
        _ = verified(name).holder


def test_pieces_of_a_ripple():
    rho = verified("p + sin(10*p)/5")  # the slope is zero where cos(10p) = -1/2
    turns = [float(ball(knot.place)) for knot in rho.knots[1:-1]]
    assert turns == pytest.approx([k * math.pi / 15 for k in (1, 2, 4)], abs=1e-14)
    assert [piece.trend for piece in rho.pieces] == [1, -1, 1, -1]


def test_strict_monotonicity():
    things = ("(2*p - 1)**3", "wang", "-p", "cvar", "gini", "3")
    assert [verified(thing).strictly_monotone for thing in things] == [1, 1, -1, 0, 0, 0]


def test_values_are_exact_at_ends_and_jumps():
    assert verified("-p*log(p)").value(fmpq(0)).number == 0
    step = verified("Piecewise((0, p <= 1/3), (1, True))")
    assert [step.value(x).number for x in (fmpq(1, 3), fmpq(10**40 + 1, 3 * 10**40))] == [0, 1]
    assert pickle.loads(pickle.dumps(step)) is step


def test_an_undefined_formula_is_refused():
    with pytest.raises(InputError, match="undefined at 1"):
        verified("sharpe")


@pytest.mark.parametrize(
    ("constant", "expected"),
    [
        ("log(4) - 2*log(2)", 0),
        ("sqrt(8) - 2*sqrt(2)", 0),
        ("cos(pi/5) - cos(9*pi/5)", 0),
        ("exp(pi*sqrt(163)) - 262537412640768744", -1),
        ("1 - Phi(40)", 1),
    ],
)
def test_signs_of_constants(constant, expected):
    assert sign(parse_in_p(constant)) == expected
