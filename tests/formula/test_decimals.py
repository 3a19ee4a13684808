"""The decimal printer, against the standard library's."""

import random
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal

import pytest
from flint import arb, fmpq

from riskproofs.formula.precision import working_precision
from riskproofs.formula.print.decimals import exact_figures, rounded

MODES = {"down": ROUND_FLOOR, "nearest": ROUND_HALF_UP, "up": ROUND_CEILING}


@pytest.mark.parametrize("rounding", MODES)
def test_rationals_and_their_balls_are_rounded_rightly(rounding):
    rng = random.Random(0)
    for _ in range(300):
        x = fmpq(rng.randint(-(10**9), 10**9), 3**25) * fmpq(10) ** rng.randint(-40, 40)
        digits = rng.randint(1, 40)
        expected = Context(digits, MODES[rounding]).divide(int(x.p), int(x.q))
        with working_precision(300):
            ball = arb(x)
        for text in (rounded(x, digits, rounding), rounded(ball, digits, rounding)):
            assert Decimal(text) == expected
            assert len(Decimal(text).as_tuple().digits) == digits


@pytest.mark.parametrize("text", ["0", "1200", "-0.00001", "1e-6", "12.5", "1e16", "-1.25e-30"])
def test_an_exact_decimal_is_written_as_it_is(text):
    assert str(exact_figures(fmpq(*Decimal(text).as_integer_ratio()))) == text
