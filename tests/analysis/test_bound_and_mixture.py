"""Regret constants and best mixtures of Bernoulli arms."""

from math import exp, inf, log, sqrt

import numpy as np
import pytest
from flint import fmpq

from riskproofs import InputError, UndecidedError, bound, mixture, rho_array, verified
from riskproofs.analysis import numbers


def kl(p, q):
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))


def near(value):
    return pytest.approx(value, rel=1e-12)


def test_the_lai_robbins_constant():
    found = bound("mean", np.arange(1, 10) / 10, digits=10)
    assert str(found.constant) == str(found.nonstrict_constant) == "7.516515542"
    assert found.applies and found.reason is None
    first = found.arms[0]
    assert (first.value.exact, first.gap.exact) == (fmpq(1, 10), fmpq(4, 5))
    assert float(first.kinf) == near(kl(0.1, 0.9))
    assert [arm.best for arm in found.arms] == [False] * 8 + [True]


def test_an_irrational_best_value():
    found = bound("sqrt(p)", [0.2, 0.5, "1/2", 0.5 - 1e-12])
    assert [arm.best for arm in found.arms] == [False, True, True, False]
    close_arm = 1e-12 / sqrt(2) / 2e-24
    assert float(found.constant) == pytest.approx(close_arm, rel=1e-10)
    assert float(bound("sqrt(p)", [0.2, 0.5]).constant) == near(
        (sqrt(0.5) - sqrt(0.2)) / kl(0.2, 0.5)
    )


def test_the_nearer_side_of_a_valley_counts():
    found = bound("negative-variance", [0.3, 0.9])
    assert float(found.constant) == near(0.12 / kl(0.3, 0.1))


def test_ties_are_exact():
    entropy = "p*log(p) + (1 - p)*log(1 - p)"
    assert [arm.best for arm in bound(entropy, [0.1, 0.5, 0.9]).arms] == [True, False, True]
    assert [arm.best for arm in bound(entropy, [0.1, "0.9 + 1e-60"]).arms] == [False, True]
    assert bound("mean", [0.4, 0.4]).constant == bound("mean", [0.4]).constant == 0


def test_an_undecided_tie_is_never_guessed(monkeypatch):
    rho = verified("exp(p)")
    monkeypatch.setattr(numbers, "sign", lambda _: None)
    with pytest.raises(UndecidedError, match="arms 1, 2 differ by at most"):
        bound(rho, ["0.5", "0.5 + 1e-1000**2"])


def test_each_hypothesis_is_named_when_it_fails():
    plateau = bound("Min(2*p, 1)", [0.9, 0.3])
    assert not plateau.applies and plateau.reason.endswith("differ on arm 2")
    assert plateau.constant == 0 and float(plateau.nonstrict_constant) == near(0.4 / kl(0.3, 0.5))
    assert bound("gini", [0.4, 0.9]).reason == "the functional is not dominant"
    jump = bound("Piecewise((1, Eq(p, 0)), (p, True))", [0, 0.5])
    assert jump.reason == "the functional is not continuous"
    assert bound("Piecewise((0, p <= 1/2), (p, True))", [0.5, 0.7]).constant < inf
    assert bound("Piecewise((0, p <= 1/2), (1 - p, True))", [0.5, 0.7]).constant == inf


def test_a_best_arm_at_an_irrational_peak_value():
    found = bound("p*exp(-2*p)", [0.1, 0.5])
    gap = 0.5 * exp(-1) - 0.1 * exp(-0.2)
    assert found.constant == 0 and float(found.nonstrict_constant) == near(gap / kl(0.1, 0.5))


def test_a_plateau_on_the_far_side_does_no_harm():
    formula = "Max(1 - 4*p, Min(2*p - 1, 1/2))"
    assert bound(formula, [0.2, 0.9]).applies
    assert not bound(formula, [0.7, 0.9]).applies


def test_a_certain_best_arm_gives_the_constant_zero():
    found = bound("mean", [0.5, 1])
    assert found.applies and found.constant == 0 and found.arms[0].kinf == inf


def test_many_arms_on_both_sides_of_a_jump():
    means = [k / 40 for k in range(41)]
    found = bound("Piecewise((p**2, p <= 1/2), (1 + p/2, p < 3/4), (0, True))", means)
    expected = [p * p if p <= 0.5 else 1 + p / 2 if p < 0.75 else 0 for p in means]
    assert [float(arm.value) for arm in found.arms] == near(expected)
    assert [arm.p for arm in found.arms if arm.best] == [fmpq(29, 40)]


def test_gini():
    found = mixture("gini", [0.4, 0.9])
    assert [weight.exact for weight in found.weights] == [fmpq(4, 5), fmpq(1, 5)]
    assert [str(x) for x in (found.value, found.best_single, found.gain)] == [
        "0.25",
        "0.24",
        "0.01",
    ]


@pytest.mark.parametrize(
    ("formula", "arms", "weights", "value", "attained"),
    [
        ("gini", [0.9, 0.1, 0.4, 0.7], [0, 0, 2 / 3, 1 / 3], 0.25, True),
        ("gini", [0.1, 0.5, 0.9], [0, 1, 0], 0.25, True),
        ("gini", [0.6, 0.9], [1, 0], 0.24, True),
        ("gini", [0.3], [1], 0.21, True),
        ("negative-variance", [0.2, 0.9], [0, 1], -0.09, True),
        ("p - p**3", [0, 1], [1 - 1 / sqrt(3), 1 / sqrt(3)], 2 / sqrt(27), True),
        ("sum-of-valleys", [0, 0.5], [0.5, 0.5], 13 / 16, True),
        ("sum-of-valleys", [0, 0.75], [0, 1], 13 / 16, True),
        ("Piecewise((0, p <= 1/4), (1, p < 3/4), (0, True))", [0, 1], [0.5, 0.5], 1, True),
        ("Piecewise((1, Eq(p, 1/4)), (0, True))", [0, 1], [0.75, 0.25], 1, True),
        ("Piecewise((p, p < 1/2), (p - 1, True))", [0, 1], [0.5, 0.5], 0.5, False),
        ("Piecewise((0, Eq(p, 0)), (1/p, True))", [0, 1], [1, 0], inf, False),
    ],
)
def test_the_maximum_is_global(formula, arms, weights, value, attained):
    found = mixture(formula, arms)
    assert [float(weight) for weight in found.weights] == near(weights)
    assert (float(found.value), found.attained) == (near(value), attained)
    assert float(found.gain) == near(value - max(rho_array(formula, arms)))


def test_many_peaks_against_a_grid():
    for lo, hi in np.sort(np.random.default_rng(2).random((10, 2))).tolist():
        grid = np.linspace(lo, hi, 100_001)
        found = mixture("sin(20*p) + p", [lo, hi])
        assert float(found.value) == pytest.approx(max(np.sin(20 * grid) + grid), abs=1e-7)
        assert float(found.weights[0] * lo + found.weights[1] * hi) == near(float(found.mean))


@pytest.mark.parametrize("text", ["0.4,0.9", " 2/5, .9, ", "[0.4 0.9]", "0.4\n1 - 1e-1"])
def test_arms_as_people_type_them(text):
    assert mixture("gini", text).arms == (fmpq(2, 5), fmpq(9, 10))


@pytest.mark.parametrize("function", [bound, mixture])
@pytest.mark.parametrize(
    ("arms", "cause"),
    [
        ([], "list the arms"),
        (0.5, "list the arms"),
        ("0,1;0,5", "with a point"),
        ("0.1,1.2", "arm 2: 1.2 is outside"),
    ],
)
def test_bad_arms(function, arms, cause):
    with pytest.raises(InputError, match=cause):
        function("mean", arms)
