"""A sympy expression, or a float, means what its author meant, or is refused."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import fmpq
from sympy import Dummy, Float, Integral, Piecewise, Rational, Symbol
from sympy.utilities.lambdify import implemented_function

from riskproofs import InputError, check, functional
from riskproofs.formula.syntax.rationals import read_float

p, t = sympy.symbols("p t")
HALF = Rational(1, 2)


@pytest.mark.parametrize(
    "level",
    [0.95, Float("0.95", 5), Float("0.95", 40), Float(0.95, 30), Float(0.95, 80), np.float64(0.95)],
)
def test_cvar_with_a_float_is_continuous_and_dominant(level):
    checked = check(Piecewise((p / level, p < level), (1, True)))
    assert checked.continuous.verdict == checked.dominant.verdict == "proved"
    assert checked.expr == Piecewise((20 * p / 19, p < Rational(19, 20)), (1, True))


@pytest.mark.parametrize(
    ("rounded", "exact"),
    [
        (p / (1 - 0.95), "20*p"),
        (p / (1 - 0.999), "1000*p"),
        ((1 - 0.999999) * p, "p/10**6"),
        (0.1 * p + 0.2 * p, "3*p/10"),
        (p ** (1 / 0.61), "p**(100/61)"),
        (p / 0.123456789, "10**9*p/123456789"),
        (1e-30 / 3 * p, "p/(3*10**30)"),
        (0.123456789012 * p, "123456789012*p/10**12"),
        (-(p - 0.3) / 0.7, "3/7 - 10*p/7"),
        (Float("0.30000000000000000001", 30) * p, "(3/10 + 10**-20)*p"),
    ],
)
def test_floats_are_recovered(rounded, exact):
    assert functional(functional(rounded).formula).expr == sympy.sympify(exact)


@pytest.mark.parametrize(
    "rounded",
    [math.pi * p, p / 0.3**0.61, sympy.exp(p + 0.5), p / Float("0.97", 3), 1.0000000000001 * p]
    + [p / 0.99999999, p / 1.00000001],
)
def test_a_float_with_no_one_rational_behind_it_is_refused(rounded):
    with pytest.raises(InputError, match="sympy.Rational"):
        functional(rounded)


def test_arithmetic_on_short_decimals_is_recovered_or_refused():
    rng, recovered = random.Random(1), 0
    forms = [
        lambda a, b, c: a / b,
        lambda a, b, c: a * b * c,
        lambda a, b, c: (a - b) / (1 - c),
        lambda a, b, c: a / (1 - b) + c,
        lambda a, b, c: (1 - a) / b / c,
    ]
    for _ in range(300):
        exact = [Fraction(rng.randint(1, 99), 100) for _ in range(3)]
        for form in forms:
            simple, rival = read_float(Fraction(form(*map(float, exact))), 53)
            assert simple in (None, form(*exact))
            recovered += simple is not None and rival is None
    assert recovered > 1450


def test_few_floats_are_simple_by_chance():
    rng = random.Random(2)
    assert sum(bool(read_float(Fraction(rng.expovariate(1)), 53).simple) for _ in range(1000)) < 5


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (1 / 3, "1/3"),
        (1 - 0.95, "1/20"),
        (1 - 0.99999, "1/100000"),
        (np.float32(1) / 3, "1/3"),
        (np.float32(0.95), "19/20"),
        (np.array(2 / 3), "2/3"),
        (np.linspace(0, 1, 11)[3], "3/10"),
        (1 / Float(0.95), "20/19"),
        (0.333333333333, "333333333333/1000000000000"),
        (1.00000001, "100000001/100000000"),
        (0.99999999, "99999999/100000000"),
        (1 - 1e-15, f"{10**15 - 1}/{10**15}"),
        (999999999999999.0, "999999999999999"),
        (1.2815515655446004, f"12815515655446004/{10**16}"),
        ("0.3333333333333333", f"3333333333333333/{10**16}"),
    ],
)
def test_a_float_as_a_value(given, meant):
    assert functional("a*p", a=given).values == {"a": fmpq(meant)}


def test_an_ambiguous_value_is_refused():
    with pytest.raises(InputError, match='write "10000.0000000011" or "10000"'):
        functional("a*p", a=1 / (1 - 0.9999))


n, a = Symbol("n", positive=True, integer=True), Symbol("a", positive=True)


class Phi(sympy.Function):
    pass


@pytest.mark.parametrize(
    ("expression", "parameters", "message"),
    [
        (p**n, {}, "integer=True; give one value"),
        (p**n, {"n": "[1, 5]"}, "integer=True"),
        (p**n, {"n": 0.5}, "integer=True"),
        (p ** Symbol("k", even=True), {"k": 3}, "even=True"),
        (p * Symbol("k", irrational=True), {"k": 3}, "irrational=True"),
        (p * Symbol("k", nonzero=True), {"k": 0}, "nonzero=True"),
        (p * Symbol("k", commutative=False), {"k": 1}, "contradicts"),
        (p * a, {"a": "[0, 1]"}, "positive=True"),
        (Symbol("p", negative=True) ** 2, {}, "negative=True"),
        (Symbol("p", integer=True) ** 2, {}, "integer=True"),
        (p * a - p**2 * Symbol("a"), {"a": 1}, "two different symbols are named a"),
        (p * Dummy("a") - Dummy("a"), {"a": 1}, "two different symbols are named a"),
        (p - Symbol("p", real=True), {}, "two different symbols are named p"),
        (sympy.pi * p, {"pi": -1}, "no parameter pi"),
        (sympy.E * p, {"E": -1}, "no parameter E"),
        (Symbol("x", positive=True) ** 2, {}, "a symbol named p"),
        (p * Symbol("1-p", positive=True), {}, "not a name"),
        (p * Symbol(r"\alpha", positive=True), {}, "not a name"),
        (sympy.Derivative(p**3, p), {}, r"\.doit\(\)"),
        (sympy.Poly(p**2, p), {}, r"\.as_expr\(\)"),
        (sympy.ImmutableMatrix([p]), {}, "cannot stand"),
        (sympy.Lambda(p, p**2), {}, "cannot stand"),
        (p * sympy.IndexedBase("w")[1], {}, "cannot stand"),
        (Phi(p), {}, "cannot stand"),
        (implemented_function("Phi", abs)(p), {}, "cannot stand"),
        (Float("1e2000") * p, {}, "limit"),
    ],
)
def test_what_cannot_be_honoured_is_refused(expression, parameters, message):
    with pytest.raises(InputError, match=message):
        functional(expression, **parameters)


def test_assumptions_are_honoured_and_stay():
    assert check(p**n, n=3).convex.verdict == "proved"
    with pytest.raises(InputError, match="integer=True"):
        functional(p**n, n=3).fixed(n="1/2")
    k = Symbol("k", nonzero=True)
    assert functional(p / k, k="[-1, 1]").scope == "k in [-1, 1], where k != 0"
    assert check(p / k, k="[-1, 1]").continuous.verdict == "proved"
    assert functional(p + Symbol("z", zero=True)).scope == "z = 0"


def test_constants_stay_apart_from_parameters_of_their_names():
    made = functional(sympy.pi * p + Symbol("pi") + sympy.E * Symbol("E"), pi=-1, E=2)
    assert functional(made.formula, pi=-1, E=2).expr == sympy.pi * p - 1 + 2 * sympy.E
    assert functional(p * Symbol("lambda_"), lambda_=2).values == {"lambda_": 2}


d = Dummy("a")


@pytest.mark.parametrize(
    "expression",
    [
        sympy.Heaviside(p - HALF),
        sympy.Heaviside(p - 0.5, 1) * p,
        sympy.sign(p - HALF),
        Piecewise((p, sympy.ITE(p < HALF, p > 0.25, p > 0.75)), (2, True)),
        Piecewise((p, ~((p > 0.25) & (p <= HALF))), (2, True)),
        Piecewise((p, sympy.Implies(p > 0.25, p > HALF)), (2, True)),
        Piecewise((p, sympy.Xor(p > 0.25, p > HALF)), (2, True)),
        Piecewise((p, Piecewise((p, p < HALF), (0, True)) > 0.25), (2, True)),
        sympy.Abs(sympy.exp(p)),
        sympy.UnevaluatedExpr(p + 1) * 2,
        sympy.Add(p, p, -1, evaluate=False),
        sympy.Mul(-2, p + 1, -3, evaluate=False),
        sympy.log(p + 1, 2, evaluate=False),
        sympy.GoldenRatio * p,
        Integral(p**2, (p, 0, p)),
        Integral(d * a, (d, 0, p)),
        Integral(t * Symbol("t", positive=True), (t, 0, p)),
    ],
    ids=str,
)
def test_the_formula_has_the_values_that_sympy_gives(expression):
    values = dict.fromkeys(expression.free_symbols - {p}, 3)
    named = {x.name: value for x, value in values.items()}
    read = functional(functional(expression, **named).formula, **named).expr
    for x in (Rational(k, 8) for k in range(9)):
        expected = expression.doit().subs({**values, p: x})
        assert float(read.doit().subs(p, x)) == pytest.approx(float(expected))


def test_a_rewritten_function_keeps_the_faults_of_its_argument():
    hole = sympy.Mul(2 * p - 1, 1 / (2 * p - 1), evaluate=False)
    base = p + sympy.Rational(1, 2)
    for expression in (
        sympy.asinh(hole, evaluate=False),
        sympy.sign(hole, evaluate=False),
        sympy.log(base, base, evaluate=False),
    ):
        assert check(expression).continuous.verdict == "refuted", expression


def test_a_keyword_reaches_a_name_that_python_respells():
    phi = sympy.Symbol("\N{GREEK PHI SYMBOL}")
    made = functional(p**phi, φ=2)
    assert made.expr == p**2


def test_a_refusal_speaks_of_what_was_given():
    a = sympy.Symbol("a")
    with pytest.raises(InputError, match=r"^besselj\(a, 2\) cannot stand"):
        functional(sympy.besselj(a, 2) * p, a=3)
    with pytest.raises(InputError, match="a range in quotes"):
        functional(p**a, a=sympy.Interval(1, 2))
