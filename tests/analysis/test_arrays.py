"""The NumPy functions, against mpmath and the certified values."""

import mpmath
import numpy as np
import pytest
from flint import fmpq
from mpmath import mp, mpf

import riskproofs
from riskproofs import InputError, kinf, kinf_array, kl_array, rho_array
from riskproofs.catalog.variable import ENDS, parse_in_p
from riskproofs.formula.evaluate.floats import vectorised

TAILS = np.array([1e-100, 1e-20, 1e-9, 1e-3, 0.3, 0.5, 0.9, 1 - 1e-9, 1 - 2**-52])


def exact(x):
    return fmpq(*float(x).as_integer_ratio())


def truth(function, points):
    with mpmath.workdps(400):
        return [float(function(mpf(x))) for x in points]


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("1 - (1 - p)**(5/2)", lambda p: 1 - (1 - p) ** 2.5),
        ("log(1 + 3*p)/log(4)", lambda p: mp.log(1 + 3 * p, 4)),
        ("-log(1 - p + p*exp(-50))", lambda p: -mp.log(1 - p + p * mp.exp(-50))),
        ("p/(1 - exp(-1/2**30))", lambda p: -p / mp.expm1(-(2**-30))),
        ("1 - betainc_regularized(1, 1/2, 0, 1 - p)", mp.sqrt),
        ("1 - cos(pi*p/2)", lambda p: 1 - mp.cos(mp.pi * p / 2)),
        ("sqrt(p) - p", lambda p: mp.sqrt(p) - p),
        ("2**p - 1", lambda p: 2**p - 1),
        ("log(1 + p*(1 - p))", lambda p: mp.log(1 + p * (1 - p))),
        ("1 - Phi(Phi_inv(1 - p))", lambda p: p),
        ("Integral(t**(-1/2), (t, 0, p))", lambda p: 2 * mp.sqrt(p)),
        (
            "Integral(Piecewise((1, t < 1/3), (2, True)), (t, 0, p))",
            lambda p: max(p, 2 * p - 1 / 3),
        ),
        ("3", lambda _: 3),
    ],
)
def test_floats_keep_their_digits_in_the_tails(formula, function):
    np.testing.assert_allclose(
        vectorised(parse_in_p(formula), ENDS)(TAILS), truth(function, TAILS), 1e-12
    )


def test_deeper_cancellation_goes_to_balls():
    expected = truth(lambda p: mp.exp(p) - 1 - p - p**2 / 2, TAILS)
    np.testing.assert_allclose(rho_array("exp(p) - 1 - p - p**2/2", TAILS), expected, 1e-10)


def test_ends_jumps_and_shapes():
    assert rho_array("wang", [0, 1e-20, 1], sigma=0.5) == pytest.approx(
        [0, 9.5619144024e-19, 1], 1e-10, 0
    )
    assert rho_array("lookback", [[0], [1]]).tolist() == [[0], [1]]
    assert rho_array("neo-additive", [0, 1e-300, 1], alpha=0.5, beta=0.25).tolist() == [0, 0.25, 1]
    around = [np.nextafter(0.3, 0), 0.3, np.nextafter(0.3, 1)]
    assert rho_array("value-at-risk", around, alpha=0.7).tolist() == [0, 0, 1]
    assert rho_array("mean", 0.5).shape == () and rho_array("mean", []).shape == (0,)
    assert kinf_array("mean", [[0.1], [0.2]], [0.5, 0.6, 0.7]).shape == (2, 3)
    assert kinf_array("mean", 0.5, [-np.inf, np.inf]).tolist() == [0, np.inf]


def test_kl_does_not_cancel():
    pairs = [
        (p, p * (1 + h)) for p in (1e-200, 0.3, 0.9) for h in (1e-15, -1e-9, 0.0099, 0.02, -0.999)
    ]
    with mpmath.workdps(400):
        expected = [
            float(p * mp.log(mpf(p) / q) + (1 - mpf(p)) * mp.log((1 - mpf(p)) / (1 - mpf(q))))
            for p, q in pairs
        ]
    np.testing.assert_allclose(kl_array(*zip(*pairs, strict=True)), expected, 1e-12)
    ends = kl_array([0, 1, 0, 1, 0.5, 0], [0, 1, 1, 0, 1, 0.5])
    assert ends.tolist() == [0, 0, np.inf, np.inf, np.inf, pytest.approx(np.log(2))]
    assert kinf_array("mean", 0.3, 0.3 + 1e-9) == pytest.approx(kl_array(0.3, 0.3 + 1e-9), 1e-12, 0)


@pytest.mark.parametrize(
    "formula",
    [
        "wang",
        "1 - (1 - p)**(1/100)",
        "p**100",
        "gini",
        "negative-variance",
        "Min(2*p, 1)",
        "sum-of-valleys",
        "value-at-risk",
        "Piecewise((p, p < 1/2), (p - 1, True))",
        "Piecewise((1, Eq(p, 1/4)), (p, True))",
        "Piecewise((0, Eq(p, 0)), (1/p, True))",
    ],
)
@pytest.mark.parametrize("below", [False, True])
def test_arrays_match_the_certified_values(formula, below):
    ps = np.array([0, 1e-30, 0.25, 0.5, 0.7, 1 - 1e-12, 1])
    rs = np.array([-0.25, -0.1, 0, 1e-20, 0.2, 0.25, 0.5, 0.8125, 1 - 1e-15, 1, 3])
    found = [[kinf(formula, exact(p), exact(r), digits=17, below=below) for r in rs] for p in ps]
    for kind in ("strict", "nonstrict"):
        expected = [[float(getattr(x, kind).value) for x in row] for row in found]
        values = kinf_array(formula, ps[:, None], rs, strict=kind == "strict", below=below)
        np.testing.assert_allclose(values, expected, 1e-10)


@pytest.mark.parametrize("formula", ["wang", "1 - (1 - p)**(1/20)", "gini", "(2*p - 1)**3"])
def test_large_arrays_agree_with_small_ones(formula):
    p, r = np.random.default_rng(0).uniform(0, 1, (2, 150_000))
    whole = kinf_array(formula, p, r)
    np.testing.assert_allclose(whole[::50], kinf_array(formula, p[::50], r[::50]), 1e-9, 1e-15)
    assert np.all(whole >= 0)


@pytest.mark.parametrize(
    ("p", "r", "cause"),
    [
        ([0.5, 1.5], 0, "p holds 1.5, which is outside"),
        (0.5, [np.nan], "r holds NaN"),
        ("half", 0, "p must be an array of real numbers"),
        ([0, 1], [0, 1, 2], "do not broadcast"),
    ],
)
def test_bad_input(p, r, cause):
    with pytest.raises(InputError, match=cause):
        riskproofs.kinf_array("mean", p, r)
