"""Making, narrowing and adding functionals in Python."""

import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import fmpq

import riskproofs
from riskproofs import InputError, functional, kinf
from riskproofs.catalog.variable import parse_in_p

p = sympy.Symbol("p")


@pytest.mark.parametrize(
    "tenth",
    [0.1, "1/10", "1e-1", Fraction(1, 10), Decimal("0.1"), fmpq(1, 10), np.float64(0.1)]
    + [sympy.Rational(1, 10), sympy.Float(0.1)],
)
def test_any_kind_of_number_is_exact(tenth):
    assert functional("cvar", alpha=tenth).values == {"alpha": fmpq(1, 10)}


def test_ids_work_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "wang" in riskproofs.builtin_ids()
    assert functional("exponential-tilt", lambda_=3).values == {"lambda": 3}


@pytest.mark.parametrize(
    ("thing", "parameters", "message"),
    [
        ("cvar", {"alpha": 1}, r"cvar: alpha: 1 is outside its range \[0, 1\)"),
        ("cvar", {"alpha": "[0, 1]"}, "reaches outside"),
        ("cvar", {"alpha": "(-oo, 0]"}, "reaches outside"),
        ("cvar", {"α": 0.5}, "no parameter α; write alpha"),
        ("cvar", {"alpha": float("nan")}, "not an exact rational"),
        ("entropic", {"theta": 0}, "rules out theta = 0"),
        ("mean-varience", {}, "write mean-variance"),
        ("missing.toml", {}, "missing.toml: cannot read it"),
        ("a*p", {}, "a is not declared"),
        ("print(1)", {}, "not a known function"),
        (lambda x: x, {}, "not a function"),
        (p * sympy.Symbol("a"), {}, "a needs a value or a range"),
        (p * sympy.Symbol("a", positive=True), {"a": -1}, "contradicts"),
        (p ** (10**9), {}, "the limit"),
        (p > 1, {}, "not a number"),
    ],
)
def test_bad_input(thing, parameters, message):
    with pytest.raises(InputError, match=message):
        functional(thing, **parameters)


def test_narrowing_drops_only_the_false_expectations():
    whole = functional("wang")
    assert whole.expect["nonincreasing"] is False
    narrow = whole.with_parameters(sigma="[1, 2]")
    assert narrow.expect == {k: v for k, v in whole.expect.items() if k != "nonincreasing"}
    assert narrow.parameters["sigma"].default is None
    assert whole.with_parameters(sigma="(-oo, oo)").expect == whole.expect


def test_a_fixed_parameter_moves_only_inside_its_declared_range():
    fixed = functional("cvar").fixed()
    assert fixed.fixed(alpha="1/3").values == {"alpha": fmpq(1, 3)}
    with pytest.raises(InputError, match="outside"):
        fixed.fixed(alpha=2)


def test_a_bare_value_may_become_any_other(tmp_path):
    path = tmp_path / "bare.toml"
    path.write_text('formula = "p**a"\nparameters.a = 2\nexpect = {convex = true, dominant = true}')
    moved = functional(path, a="1/2")
    assert (moved.values, moved.expect) == ({"a": fmpq(1, 2)}, {"dominant": True})


def test_fixing_needs_a_value_or_a_default():
    with pytest.raises(InputError, match="--param a=VALUE"):
        functional("a*p", a="(0, 1)").fixed()


def test_a_sympy_expression_comes_back():
    q, a = sympy.Symbol("p", real=True), sympy.Symbol("a", positive=True)
    power = functional(q**a)
    assert (power.formula, power.scope, power.expr) == ("p**a", "a in (0, oo)", q**a)
    assert power.fixed(a=2).expr == q**2


def test_sums_keep_their_terms():
    blend = 0.5 * functional("cvar", alpha=0.5) - functional("gini") / 4 + functional("p**2")
    assert [(str(w), f.id) for w, f in blend.terms] == [
        ("1/2", "cvar"),
        ("-1/4", "gini"),
        ("1", "expr"),
    ]
    expected = sympy.Min(2 * p, 1) / 2 - functional("gini").expr / 4 + p**2
    assert sympy.expand(blend.expr - expected) == 0
    assert blend.tree is parse_in_p(blend.formula) and not blend.distortion
    assert pickle.loads(pickle.dumps(blend)) == blend
    assert sum(map(functional, ["cvar", "wang"])).distortion


def test_clashing_parameters_stay_independent():
    entropic = functional("entropic")
    blend = entropic + 2 * (entropic + entropic.fixed(theta=7))
    assert list(blend.parameters) == ["theta", "theta_2"]
    assert blend.where == "theta != 0 & theta_2 != 0"
    first, second, third = (term.functional for term in blend.fixed(theta=1, theta_2=3).terms)
    assert (first.values, second.values) == ({"theta": 1}, {"theta_2": 3})
    assert list(third.values.values()) == [7]
    assert second.definition == "-log(E(exp(-theta_2*X)))/theta_2"


def test_a_parameter_is_not_captured_by_an_integral():
    blend = functional("Integral(a*t, (t, 0, p))", a=2) + functional("t*p", t="(0, 9)")
    assert blend.fixed(t=5).expr.doit() == p**2 + 5 * p


def test_a_parameter_does_not_capture_the_constant_pi():
    blend = functional("pi*p") + functional("pi*p**2", pi="(0, 1)")
    assert blend.fixed(pi=0.5).expr == sympy.pi * p + p**2 / 2


def test_a_zero_weight_hides_no_fault():
    assert (0 * functional("1/(p - 1/2)")).formula == "0/(p - 1/2)"


def test_notebook_display():
    shown = functional("p**alpha", alpha="(0, oo)")._repr_latex_()
    assert shown == r"$\displaystyle \rho(p) = p^{\alpha},\quad \alpha \in (0, \infty)$"


def test_a_switch_given_as_text_is_refused():
    with pytest.raises(InputError, match="below is True or False"):
        kinf("mean", 0.1, 0.5, below="no")
