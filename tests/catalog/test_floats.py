"""One rule reads a float, wherever it is given."""

import math
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import fmpq

import riskproofs
from riskproofs.catalog.parameters import as_number
from riskproofs.formula.syntax.rationals import may_be_simple, read_float


@pytest.mark.parametrize("kind", [float, np.float64, np.float32, np.array, mpmath.mpf])
def test_a_level_meets_the_plateau_that_its_author_meant(kind):
    found = riskproofs.kinf("Min(p, 1/3)", kind(1 / 7), kind(1 / 3))
    assert (found.p, found.r) == (fmpq(1, 7), fmpq(1, 3))
    assert found.strict.value == math.inf
    assert float(found.nonstrict.value) == pytest.approx(
        math.log(3 / 7) / 7 + 6 * math.log(9 / 7) / 7
    )


def test_text_is_the_decimal_typed():
    assert riskproofs.kinf("Min(p, 1/3)", 0.1, "0.3333333333333333").strict.value < 1


def test_an_mpmath_number_keeps_its_digits_at_any_precision():
    with mpmath.workdps(50):
        third, pi = mpmath.mpf(-1) / 3, +mpmath.pi
    assert as_number(third) == fmpq(-1, 3)
    assert abs(as_number(pi) - as_number("3.14159265358979323846264338327950288")) < fmpq(1, 10**35)
    assert as_number(+mpmath.pi) == as_number(math.pi)


@pytest.mark.parametrize("bad", [[0.2], np.array([0.2]), mpmath.inf, mpmath.nan, math.inf])
def test_what_is_not_one_number_is_refused_with_true_advice(bad):
    with pytest.raises(riskproofs.InputError, match=r"^r: (give one number|.* not an exact)"):
        riskproofs.kinf("p", 0.1, bad)


def test_the_quick_test_passes_every_float_that_has_a_rational():
    rng, found = random.Random(0), 0
    for _ in range(1500):
        top, bottom = (rng.randrange(1, 10 ** rng.randint(1, 6)) for _ in range(2))
        decimal = rng.randrange(1, 10 ** rng.randint(1, 12)) / 10 ** rng.randint(0, 14)
        near = rng.choice([top / bottom, top / bottom / 1e5, decimal, 1 / decimal])
        x = near + math.ulp(near) * rng.choice([0, 1, -2, 5, -30, 300, -3000])
        if read_float(Fraction(x), 53).simple is not None:
            found += 1
            assert may_be_simple(x), x
    assert found > 500
    assert sum(may_be_simple(rng.random()) for _ in range(1000)) < 50


def test_a_sweep_over_random_floats_is_not_stopped():
    rng = random.Random(1)
    for x in (rng.random() * rng.choice([1, 0.5]) for _ in range(20_000)):
        assert math.isclose(float(as_number(x)), x, rel_tol=1e-12)
