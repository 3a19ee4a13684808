"""The parser builds the tree as typed, and says what to write when it cannot."""

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq
from scipy import special

from riskproofs.catalog.variable import parse_condition_in_p, parse_in_p
from riskproofs.errors import InputError
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.ranges import Range
from riskproofs.formula.syntax.advice import EQUAL_FORMULAS
from riskproofs.formula.syntax.parser import parse_number, parse_range

NAMES = ["a", "b", "alpha"]


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a - b + p", "add(a, mul(-1, b), p)"),
        ("a/b*p", "mul(a, pow(b, -1), p)"),
        ("a - (b - p)", "add(a, mul(-1, add(b, mul(-1, p))))"),
        ("-p**2", "mul(-1, pow(p, 2))"),
        ("-2**2", "mul(-1, pow(2, 2))"),
        ("2^-p^a", "pow(2, mul(-1, pow(p, a)))"),
        ("p**1/2", "mul(pow(p, 1), pow(2, -1))"),
        ("p/2/3", "mul(p, pow(2, -1), pow(3, -1))"),
        ("p - 1/2", "add(p, -1/2)"),
        ("0.61 + 1e-9 + .5 + 2. + 1E+2", "add(61/100, 1/1000000000, 1/2, 2, 100)"),
        # Domain faults stay.
        ("1/0", "mul(1, pow(0, -1))"),
        ("0**0", "pow(0, 0)"),
        ("0*log(p)", "mul(0, log(p))"),
        ("p/p", "mul(p, pow(p, -1))"),
        ("sqrt(p)**2", "pow(pow(p, 1/2), 2)"),
        ("min(p, a, ln(abs(b)))", "Min(p, a, log(Abs(b)))"),
        ("Piecewise((p, p > a))", "Piecewise(p, lt(a, p))"),
        ("Piecewise((1, Eq(p, 0)), (p, True),)", "Piecewise(1, eq(p, 0), p, true())"),
        ("betainc_regularized(a, b, 0, p)", "betainc_regularized(a, b, p)"),
        ("Integral(Min(t, a), (t, 0, p))", "Integral(Min(t, a), t, 0, p)"),
    ],
)
def test_the_tree_is_as_typed(text, tree):
    assert repr(parse_in_p(text, NAMES)) == tree


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a < p <= b", "and(lt(a, p), le(p, b))"),
        ("a >= p > b", "and(le(p, a), lt(b, p))"),
        ("a < 1 & b > 2 | a == b", "or(and(lt(a, 1), lt(2, b)), eq(a, b))"),
        ("(a != 0) & (Ne(b, 1) | True)", "and(ne(a, 0), or(ne(b, 1), true()))"),
        ("(a + 1)*2 ≤ b ∧ a ≠ 1", "and(le(mul(add(a, 1), 2), b), ne(a, 1))"),
    ],
)
def test_conditions(text, tree):
    assert repr(parse_condition_in_p(text, NAMES)) == tree


@pytest.mark.parametrize("name", ["gamma", "lambda", "E", "N", "S", "pi", "exp", "γ", "µ", "α₁"])
def test_any_declared_name_is_a_parameter(name):
    assert repr(parse_in_p(f"{name}*exp(p)", [name])) == f"mul({name}, exp(p))"


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("−p × (1 – p) · 2 ÷ 3", "-p*(1 - p)*2/3"),
        ("√p + √(1 − p)", "sqrt(p) + sqrt(1 - p)"),
        ("p² + (1 + p)⁻¹²", "p**2 + (1 + p)**-12"),
        ("Φ(Φ⁻¹(p) + π)", "Phi(Phi_inv(p) + pi)"),
        ("\u00a0𝑝\u2009+\u202f1e−3\r\n", "p + 1e-3"),
    ],
)
def test_formulas_pasted_from_papers(pasted, plain):
    assert parse_in_p(pasted) is parse_in_p(plain)


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("p(1-p)", 2, "write p*("),
        ("2p", 2, "write 2*p"),
        ("(1-p)(1+p)", 6, "write )*("),
        ("ap", 1, "write a*p"),
        ("p + q", 5, "--param q=VALUE"),
        ("α*p", 1, "write alpha"),
        ("E**p", 1, "exp(1)"),
        ("e^p", 1, "exp(1)"),
        ("x**2", 1, "called p"),
        (r"p + \frac{1}{2}", 5, "LaTeX"),
        ("p^{2}", 3, "round brackets"),
        ("Log(p)", 1, "write log"),
        ("arcsin(p)", 1, "write asin(x)"),
        ("log(p, 2)", 1, "log(x)/log(b)"),
        ("sin²(p)", 1, "sin(...)**2"),
        ("Φ^-1(p)", 1, "Phi_inv"),
        ("0,5*p", 2, "decimals with a point"),
        ("|p|", 1, "Abs(x)"),
        ("p ∘ p", 3, "U+2218 RING OPERATOR"),
        ("2\u2062p", 2, "INVISIBLE TIMES"),
        ("1\u200b0*p", 3, "needs its sign"),
        ("(p − a)₊", 8, "Max(x, 0)"),
        ("(p − a)⁺", 8, "Max(x, 0)"),
        ("p ∧ a", 1, "Min(a, b)"),
        ("(1 − p)2", 8, ")**2"),
        ("1 − p2", 5, "p**2"),
        ("np.sqrt(p)", 3, "bare name"),
        ("½*p", 1, "(1/2)"),
        ("pᵃ", 2, "MODIFIER LETTER SMALL A"),
        ("p +", 4, "ends too early"),
        ("(p", 3, "expected ')'"),
        ("p < 1", 1, "not a number"),
        ("p*(p < 1)", 1, "not a number"),
        ("Piecewise((1, p))", 15, "expected a condition"),
        ("Piecewise(1, True)", 11, "Piecewise((value, condition)"),
        ("Min(p)", 1, "two or more"),
        ("betainc_regularized(a, b, 1, p)", 1, "(a, b, 0, x)"),
        ("betainc_regularized(p, b, 0, p)", 1, "last argument"),
        ("Beta(a, b)", 1, "not a known function"),
        ("Integral(p, (p, 0, 1))", 14, "already in use"),
        ("Integral(a, (a, 0, p))", 14, "already in use"),
        ("Integral(t*p, (t, 0, p))", 1, "not in its body"),
        ("Integral(t, (t, 0, t))", 20, "t is not declared"),
        ("Integral(Integral(s, (s, 0, t)), (t, 0, p))", 10, "inside another"),
        ("Integral(t, t)", 1, "(t, lower, upper)"),
        ("__import__('os')", 12, "quotes"),
    ],
)
def test_errors_point_at_the_column_and_say_what_to_write(text, column, advice):
    with pytest.raises(InputError) as caught:
        parse_in_p(text, NAMES)
    cause, _, caret = str(caught.value).split("\n")
    assert cause.startswith(f"column {column}: ") and advice in cause
    assert caret == " " * (3 + column) + "^"


@pytest.mark.parametrize("text", ["exp\u2061(1 — p)", "\ufeffexp（1－p）\u200b"])
def test_unseen_and_wide_characters_are_read(text):
    assert parse_in_p(text) is parse_in_p("exp(1 - p)")


def test_an_error_in_a_later_line_names_it():
    with pytest.raises(InputError, match="line 2, column 4"):
        parse_in_p("p\n+ 2p")


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9",
        "2**2**2**2**2**2",
        "1e999999999",
        "1e-999999999",
        "1e" + "9" * 5000,
        "9" * 5000,
        "p**10**9",
        "p**-1e9",
        "p**pi**100",
        "p**Max(1e9, 1)",
        "p**exp(100)",
        "((p**100)**100)**100",
        "p**6000*p**6000",
        "(1e1000)**1000",
        "1" + "/1e1000" * 200,
        "exp(exp(exp(10)))",
        "p" + "⁹" * 5000,
        "(" * 5000 + "p" + ")" * 5000,
        "-" * 5000 + "p",
        "p**" * 5000 + "p",
        "1 - 1/exp(" * 45 + "p" + ")" * 45,
        "Piecewise((1, 1 > " * 20 + "p" + " > 0))" * 20,
        "p+" * 100_000 + "p",
    ],
    ids=lambda text: text[:20],
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(InputError, match="the limit"):
        parse_in_p(text)


def test_large_but_real_formulas_are_within_the_limits():
    assert len(parse_in_p(" + ".join(f"0.123456789*p**{k}" for k in range(200))).args) == 200
    assert parse_in_p("1 + p*(" * 40 + "p" + ")" * 40).depth == 81
    assert parse_in_p("10**12*p**1000 + 1e-300*exp(-1e16*(p - 1/3)**2)").free == {"p"}


@pytest.mark.parametrize(
    ("text", "value"),
    [("1/3", fmpq(1, 3)), (" −0.25 ", fmpq(-1, 4)), ("1 - 10**-2", fmpq(99, 100)), ("(2)", 2)],
)
def test_numbers_are_exact(text, value):
    assert parse_number(text) == value
    assert parse_range(text) == Range(value, value)


@pytest.mark.parametrize("text", ["", "1/0", "0*(1/0)", "2**(1/2)", "pi", "p", "nan", "1<2", "5%"])
def test_what_is_no_rational_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "printed"),
    [("(0,1]", "(0, 1]"), ("[.5, inf)", "[1/2, oo)"), ("(−∞, +∞)", "(-oo, oo)"), ("[1, 1]", "1")],
)
def test_ranges(text, printed):
    assert str(parse_range(text)) == printed


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("(1, 0)", "smaller end first"),
        ("(1, 1]", "write 1 for that one value"),
        ("(0, 1", "not a range"),
        ("]0, 1[", "not a range"),
        ("(0,5, 1)", "not a range"),
        ("(oo, 1)", "not an exact rational"),
    ],
)
def test_bad_ranges(text, advice):
    with pytest.raises(InputError, match=advice):
        parse_range(text)


@pytest.mark.parametrize("name", EQUAL_FORMULAS)
def test_an_advised_formula_is_the_function_that_was_asked_for(name):
    others = {"sgn": np.sign}
    function = others.get(name) or getattr(np, name, None) or getattr(special, name, None)
    function = function or (lambda x: float(getattr(mpmath, name)(x)))
    x = 1.5 if "acosh" in name or "arccosh" in name else 0.375
    found = ball(parse_in_p(EQUAL_FORMULAS[name], ["x"]), {"x": arb(x)})
    assert float(found) == pytest.approx(function(x))
