"""Integrals with no closed form, against mpmath."""

import mpmath as mp
import pytest

from riskproofs import check
from riskproofs.catalog.variable import PROBABILITY, P, parse_in_p
from riskproofs.formula.calculus import derivative
from riskproofs.formula.syntax.parser import parse_range
from riskproofs.formula.tree import HALF, ONE, ZERO, node
from riskproofs.kernel.enclosures import enclose
from riskproofs.prover.algebra.antiderivatives import from_table
from riskproofs.verdicts.results import shown

END = "p*p - p + 1/2"  # from 1/4 to 1/2, though intervals put it between -1/2 and 3/2


def test_an_end_whose_enclosure_leaves_the_unit_interval():
    """Below 0, exp(log(t)) and t are different functions."""
    integral = node("Integral", parse_in_p("atan(exp(log(p)))"), P, ZERO, parse_in_p(END))
    lo, hi, _, _ = enclose(integral, PROBABILITY.scope({"p": parse_range("(0, 1)")}))
    assert lo < float(mp.quad(mp.atan, [0, 0.25])) and hi > float(mp.quad(mp.atan, [0, 0.5]))


def test_the_root_of_such_an_integral_is_not_taken_to_be_real():
    """At p = 1/2 the integral is 0.031."""
    checked = check(f"sqrt(Integral(atan(exp(log(t))), (t, 0, {END})) - 1/10)", effort=0.2)
    assert checked.continuous.verdict != "proved"


@pytest.mark.parametrize("bits", [2, 5, 8, 64])
def test_the_whole_path_at_any_precision(bits):
    lo, hi, _, _ = enclose(
        node("Integral", parse_in_p("exp(-p**3)"), P, ZERO, ONE), PROBABILITY.scope(), bits
    )
    exact = float(mp.quad(lambda t: mp.exp(-(t**3)), [0, 1]))
    assert lo < exact + 1e-15 and hi > exact - 1e-15


def test_both_ends_may_move():
    slope = derivative(node("Integral", parse_in_p("exp(-p**3)"), P, parse_in_p("p**2"), P), "p")
    lo, hi, _, _ = enclose(slope, PROBABILITY.scope({"p": parse_range("1/4")}))
    exact = mp.diff(lambda p: mp.quad(lambda t: mp.exp(-(t**3)), [p**2, p]), 0.25)
    assert float(lo) == pytest.approx(float(exact)) == float(hi)


def test_a_moving_lower_end_is_decided_and_explained():
    checked = check("Integral(exp(-t**3), (t, p, 1))")
    assert checked.nonincreasing.verdict == checked.convex.verdict == "proved"
    assert "ρ is convex" in checked.explain()


def test_witnesses_come_from_quadrature_where_the_table_has_no_antiderivative():
    """The second derivative is exp(p)*(cos(3p) - 3 sin(3p)): 1 at 0, and negative at 1/2."""
    checked = check("Integral(exp(t)*cos(3*t), (t, 0, p))")
    assert checked.convex.verdict == checked.concave.verdict == "refuted"


def test_integration_by_parts_does_not_raise_powers_for_ever():
    assert from_table(parse_in_p("Phi(p)"), PROBABILITY.line.over(PROBABILITY.scope())) is None
    assert check("Integral(Phi(t), (t, 0, p))").convex.verdict == "proved"
    assert check("Integral(atan(t), (t, 0, p))").convex.verdict == "proved"


def test_a_value_with_few_certain_digits_is_shown_as_an_integral():
    """Quadrature cannot follow the waves near 0, at any precision."""
    assert shown(node("Integral", parse_in_p("sin(1/p)"), P, ZERO, HALF), 6).startswith("Integral(")
