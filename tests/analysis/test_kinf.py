"""Certified K_inf, against closed forms in mpmath and a model-labelled table of 60-digit values."""

import json
import pickle
from pathlib import Path

import mpmath
import numpy as np
import pytest
from flint import arb, ctx, fmpq
from mpmath import mpf

import riskproofs
from riskproofs import InputError, UndecidedError, kinf
from riskproofs.analysis import numbers
from riskproofs.analysis.numbers import Certified, rational, written

TABLE = (Path(__file__).parents[1] / "data" / "kinf.jsonl").read_text().splitlines()
STEP = "Piecewise((0, p <= 1/2), (1, True))"


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(250):
        yield


def kl(p, q):
    p, q = mpf(p), mpf(q)
    return sum(a * mpmath.log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if a)


def assert_holds(found, true, digits=30):
    """The enclosure, its decimal form and the printed digits are all right."""
    true, document = mpf(true), found.to_json()
    if true in (0, mpmath.inf):
        assert found.value == found.lower == found.upper == mpf(document["value"]) == true
        return
    assert found.lower <= true <= found.upper
    assert mpf(document["lower"]) <= true <= mpf(document["upper"])
    unit = mpf(10) ** (mpmath.floor(mpmath.log10(true)) + 1 - digits)
    assert abs(mpf(document["value"]) - true) < 0.501 * unit
    assert mpf(document["upper"]) - mpf(document["lower"]) < 2.01 * unit


@pytest.mark.parametrize(
    "row", [json.loads(line) for line in TABLE], ids=lambda row: row["formula"]
)
def test_reference_values_to_50_digits(row):
    rho = riskproofs.functional(row["formula"], **row["parameters"])
    document = kinf(rho, row["p"], row["r"], digits=50).to_json()
    for kind in ("strict", "nonstrict"):
        found, true = mpf(document[kind]["value"]), mpf(row[kind])
        assert found == true or abs(found / true - 1) < mpf("0.51e-49")


@pytest.mark.parametrize(
    ("formula", "p", "r", "strict", "nonstrict"),
    [
        # The minimiser, as a text or a function; None where the set is out of reach.
        ("-p*(1 - p)", "0.3", "-0.09", "0.1", "0.1"),
        ("-p*(1 - p)", "0.7", "-0.09", "0.9", "0.9"),
        ("-p*(1 - p)", "0.5", "-0.25", "0.5", "0.5"),
        ("p*(1 - p)", "0.9", "1/4", None, "0.5"),
        ("p*(1 - p)", "0.5", "1/4", None, "0.5"),
        ("p*(1 - p)", "1", "0.09", "0.9", "0.9"),
        ("p*(1 - p)", "0.1", "1/4 - 1e-80", *[lambda: 0.5 - mpf("1e-40")] * 2),
        ("p*(1 - p)", "0.1", "1/4 + 1e-80", None, None),
        ("p", "1", "1", None, "1"),
        ("p", "0.5", "1", None, None),
        ("p**2", "0", "1e-80", "1e-40", "1e-40"),
        ("sqrt(p)", "0.25", "0.5", "0.25", "0.25"),
        ("sqrt(p)", "0.25", "0.5 + 1e-21", *[lambda: (0.5 + mpf("1e-21")) ** 2] * 2),
        ("1 - (1 - p)**(1/100)", "0.5", "0.9", *[lambda: 1 - mpf("1e-100")] * 2),
        ("-p**(1/100)", "0.5", "-1e-9", "1e-900", "1e-900"),
        ("(3*p - 1)**3", "0.1", "0", *[lambda: mpf(1) / 3] * 2),
        ("(2*p - 1)**3", "0.1", "1e-90", *[lambda: (1 + mpf("1e-30")) / 2] * 2),
        ("3", "0.3", "3", None, "0.3"),
        ("Max(0, 2*p - 1)", "0.1", "0", "0.5", "0.1"),
        ("Min(4*p, 1) - p*(1 - p)", "0.3", "13/16", "0.75", "0.25"),
        # A rational maximum at an irrational place.
        ("p**2 - p**4", "0.1", "1/4", None, lambda: mpmath.sqrt(0.5)),
        (STEP, "0.1", "0", "0.5", "0.1"),
        (STEP, "0.5", "1/2", "0.5", "0.5"),
        (STEP, "0.1", "1", None, "0.5"),
        # The limit 1/2 is never reached.
        ("Piecewise((p, p < 1/2), (p - 1, True))", "0.1", "1/2", None, None),
        ("Piecewise((1, Eq(p, 1/4)), (p, True))", "0.1", "0.9", "0.25", "0.25"),
        ("Piecewise((1, Eq(p, 0)), (p, True))", "0.1", "0.9", "0.9", "0.9"),
        ("Piecewise((0, Eq(p, 0)), (1/p, True))", "0.5", "1e6", "1e-6", "1e-6"),
    ],
)
def test_the_minimum_is_global(formula, p, r, strict, nonstrict):
    found = kinf(formula, p, r)
    for infimum, place in ((found.strict, strict), (found.nonstrict, nonstrict)):
        if place is None:
            assert_holds(infimum, mpmath.inf)
            assert infimum.minimiser is None
        else:
            q = place() if callable(place) else mpf(place)
            assert_holds(infimum, kl(p, q))
            assert abs(infimum.minimiser - q) <= q * 1e-30
            assert infimum.rival is None


def test_the_mirrored_version():
    assert_holds(kinf("p**2", 0.9, 0.25, below=True).strict, kl("0.9", "0.5"))
    plateau = kinf("Max(0, 2*p - 1)", 0.9, 0, below=True)
    assert_holds(plateau.strict, mpmath.inf)
    assert_holds(plateau.nonstrict, kl("0.9", "0.5"))
    assert_holds(kinf("gini", 0.6, 0.09, below=True).nonstrict, kl("0.6", "0.9"))


def test_a_tie_between_the_two_sides_is_reported():
    found = kinf("negative-variance", 0.5, -0.09).strict
    assert_holds(found, kl("0.5", "0.1"))
    assert (float(found.minimiser), float(found.rival)) == (0.1, 0.9)


def test_an_undecided_tie_is_never_guessed(monkeypatch):
    rho = riskproofs.verified("p**2 - p**4")
    monkeypatch.setattr(numbers, "sign", lambda _: None)
    with pytest.raises(UndecidedError, match="depends on whether"):
        kinf(rho, 0.1, "1/4 + 1e-1000**2")


@pytest.mark.parametrize("digits", [1, 2, 1000, 10_000])
def test_any_number_of_digits(digits):
    found = kinf("1 - (1 - p)**2", 0.3, 0.8, digits=digits).strict
    with mpmath.workdps(digits + 60):
        true = kl("0.3", 1 - mpmath.sqrt(mpf("0.2")))
        assert found.lower <= true <= found.upper
        assert str(found.value) == mpmath.nstr(true, digits, strip_zeros=False)


def test_many_valleys_against_a_grid():
    grid = np.linspace(1e-6, 1 - 1e-6, 400_001)
    values = np.sin(20 * grid) + grid
    for p, r in np.random.default_rng(4).uniform([0, 0], [1, 1.7], (12, 2)).tolist():
        q = grid[values >= r]
        least = np.min(p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q)))
        assert float(kinf("sin(20*p) + p", p, r).strict.value) == pytest.approx(least, abs=1e-4)


def test_results_are_mpmath_numbers_that_survive_pickling():
    found = kinf("mean", 0, 0.5, digits=40).strict
    copy = pickle.loads(pickle.dumps(found))
    assert isinstance(found.value, mpf) and abs(2 * found.value - mpmath.log(4)) < 1e-40
    assert str(copy.value) == str(found.value) and copy.lower <= found.lower
    assert f"{found.value:.3f} {found.minimiser}" == "0.693 0.5"
    assert pickle.loads(pickle.dumps(kinf("mean", 0, 2).strict)).value == mpmath.inf


def test_precision_settings_are_left_alone():
    before = ctx.prec, mpmath.mp.prec
    kinf("wang", 0.3, 0.8, digits=200).to_json()
    assert (ctx.prec, mpmath.mp.prec) == before


@pytest.mark.parametrize(
    ("value", "digits", "text", "enclosure"),
    [
        (fmpq(1, 4), 30, "0.25", ("0.25", "0.25")),
        (fmpq(-2, 3), 3, "-0.667", ("-0.667", "-0.666")),
        (fmpq(99996, 100000), 4, "1.000", ("0.9999", "1.000")),
        (fmpq(1200), 30, "1200", ("1200", "1200")),
        (fmpq(1, 10**9), 5, "1e-9", ("1e-9", "1e-9")),
        (fmpq(10**12, 3), 3, "3.33e11", ("3.33e11", "3.34e11")),
        (fmpq(1234), 2, "1.2e3", ("1.2e3", "1.3e3")),
    ],
)
def test_decimal_forms(value, digits, text, enclosure):
    assert (str(rational(value, digits)), rational(value, digits).enclosure()) == (text, enclosure)


def test_decimal_forms_of_extremes():
    with ctx.workprec(200):
        assert str(Certified(3 * arb(10) ** -(10**25), 3)) == f"3.00e-{10**25}"
    assert [written(x) for x in (fmpq(1, 3), fmpq(3, 10), fmpq(0))] == ["1/3", "0.3", "0"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"p": 1.5}, r"p: 1.5 is outside \[0, 1\]"),
        ({"p": float("nan")}, "p: 'nan' is not an exact rational"),
        ({"r": "high"}, "r: 'high' is not an exact rational"),
        ({"digits": 10_001}, "from 1 to 10,000"),
        ({"digits": 0}, "from 1 to 10,000"),
        ({"digits": 2.5}, "whole number"),
        ({"alpha": 1}, "outside its range"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(InputError, match=cause):
        kinf("cvar", **{"p": 0.3, "r": 0.5} | arguments)
