"""Text, LaTeX and sympy forms keep a tree's meaning."""

import random
import shutil
import subprocess
from fractions import Fraction
from math import prod

import mpmath
import pytest
import sympy

from riskproofs.catalog import builtin_ids, functional
from riskproofs.catalog.variable import P, parse_condition_in_p, parse_in_p
from riskproofs.errors import InputError
from riskproofs.formula.calculus import derivative
from riskproofs.formula.print.latex import to_latex
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.syntax.symbolic import from_sympy, to_sympy
from riskproofs.formula.tree import PI, node, num, subterms, sym

NAMES = ["a", "b", "alpha_2", "γ", "risk_level", "k1"]


@pytest.mark.parametrize(
    ("typed", "text", "latex"),
    [
        ("-1 + (p + a)", "p - 1 + a", "p - 1 + a"),
        ("a - (p - 1)", "a - (p - 1)", "a - (p - 1)"),
        ("-2/3*p*a**-2", "-2*p/(3*a**2)", r"-\frac{2 p}{3 a^{2}}"),
        ("p**(-1/2)", "1/sqrt(p)", r"\frac{1}{\sqrt{p}}"),
        ("1/(1/p)", "1/(1/p)", r"\frac{1}{\frac{1}{p}}"),
        ("(p**a)**(1/3)", "(p**a)**(1/3)", "(p^{a})^{1/3}"),
        ("(-2)**p*3**a", "(-2)**p*3**a", r"(-2)^{p} \cdot 3^{a}"),
        ("0.61*p + 1e-9", "0.61*p + 1e-9", "0.61 p + 10^{-9}"),
        ("0*log(p)", "0*log(p)", r"0 \log(p)"),
        ("γ*alpha_2*k1*pi", "γ*alpha_2*k1*pi", r"\gamma \alpha_{2} k_{1} \pi"),
        ("Beta(a, b)", "beta(a, b)", r"\mathrm{B}(a, b)"),
        ("betainc_regularized(a,b,0,p)", "betainc_regularized(a, b, 0, p)", "I_{p}(a, b)"),
        ("Integral(1+t,(t,0,p))", "Integral(1 + t, (t, 0, p))", r"\int_{0}^{p} (1 + t) \, dt"),
        (
            "root(cos(p) - p, (p, 0, 1))",
            "root(cos(p) - p, (p, 0, 1))",
            r"\operatorname{root}_{p \in [0, 1]}(\cos(p) - p)",
        ),
    ],
)
def test_notation(typed, text, latex):
    tree = parse_in_p(typed, NAMES, ["Beta", "root"])
    assert (to_text(tree), to_latex(tree)) == (text, latex)


def test_a_machine_built_tree_prints_neatly():
    assert to_text(derivative(parse_in_p("sqrt(1 - p)/3"), "p")) == "-1/(6*sqrt(1 - p))"


@pytest.mark.parametrize("text", ["0 < a <= b", "a > 0 & (b != 1 | a == b)", "True"])
def test_conditions_print_as_typed(text):
    assert to_text(parse_condition_in_p(text, NAMES)) == text


def test_pi_stays_apart_from_a_parameter_of_that_name():
    tree = node("add", sym("pi"), PI)
    assert parse_in_p(to_text(tree), ["pi"]) is tree
    assert parse_in_p(to_text(PI, ["pi"]), ["pi"]) is PI
    assert to_text(PI, ["pi", "π"]) == "(4*atan(1))"


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        leaves = [0, 1, -1, 2, -3, 10**7, (1, 2), (-2, 3), (61, 100), (-3, 10**9), (12345, 100)]
        leaf = rng.choice(leaves)
        return P if rng.random() < 0.5 else num(*leaf) if isinstance(leaf, tuple) else num(leaf)
    op = rng.choice(["add", "mul", "mul", "pow", "pow", "Min", "Abs"])
    if op == "pow":
        return node(op, random_tree(rng, depth - 1), num(rng.choice([-2, -1, -1, 0, 1, 2, 3])))
    count = 1 if op == "Abs" else rng.randint(2, 3)
    return node(op, *[random_tree(rng, depth - 1) for _ in range(count)])


def exact_value(tree, p):
    """By the standard library's fractions; None where the tree is undefined."""
    if not tree.args:
        return p if tree is P else Fraction(str(tree.number))
    args = [exact_value(arg, p) for arg in tree.args]
    if None in args:
        return None
    if tree.op == "pow":
        return None if args[0] == 0 and args[1] <= 0 else args[0] ** args[1]
    return {"add": sum, "mul": prod, "Min": min, "Abs": lambda x: abs(*x)}[tree.op](args)


def test_printing_keeps_values_and_domain():
    rng, undefined = random.Random(1), 0
    for _ in range(1500):
        tree = random_tree(rng, 4)
        again = parse_in_p(to_text(tree))
        for p in map(Fraction, ("0", "1", "-1/2", "3/7")):
            value = exact_value(tree, p)
            assert exact_value(again, p) == value, to_text(tree)
            undefined += value is None
    assert 300 < undefined < 3000


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    rng = random.Random(2)
    odd = [sym(name) ** 2 for name in ("_a", "a__b", "ж", "αβ", "β_γ", "x_1_2", "risk_level")]
    maths = [f"${to_latex(tree)}$" for tree in odd + [random_tree(rng, 3) for _ in range(50)]]
    maths += [functional(name)._repr_latex_() for name in builtin_ids()]
    body = "\n\n".join(maths)
    assert body.isascii()
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}")
    call = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(call, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-1000:]


def functions_in(tree):
    return {term.op for term in subterms(tree, into=lambda term: term.args)} - {"num", "mul"}


@pytest.mark.parametrize(
    "text",
    [
        "Phi(a + Phi_inv(p))",
        "Phi(a*Phi_inv(p))",
        "erf(p) + erfc(a*p) + erfinv(p)",
        "p**a*(1 - a*log(p))",
        "Piecewise((0, p < 1/2), (exp(1), True))",
        "Integral(exp(-a*t), (t, 0, p))",
        "betainc_regularized(a, b, 0, p)",
        "beta(a, b)*Abs(p - 1/3)",
        "root(cos(p) - p, (p, 0, 1))",
    ],
)
def test_sympy_round_trip(text):
    tree = parse_in_p(text, NAMES, ["Beta", "root"])
    again = from_sympy(to_sympy(tree))
    assert to_sympy(again) == to_sympy(tree)
    assert functions_in(again) == functions_in(tree)


def test_users_can_evaluate_and_differentiate_the_sympy_form():
    wang, p = functional("wang", sigma=1).expr, sympy.Symbol("p")
    assert float(wang.subs(p, 0.5)) == pytest.approx(float(mpmath.ncdf(1)))
    assert float(wang.subs(p, float(mpmath.ncdf(-1)))) == pytest.approx(0.5)
    assert float(wang.diff(p).subs(p, 0.5)) == pytest.approx(float(mpmath.exp(-0.5)))


def test_sympy_floats_are_exact_decimals():
    assert from_sympy(0.61 * sympy.Symbol("p")) is node("mul", num(61, 100), P)


@pytest.mark.parametrize("bad", [sympy.I, sympy.oo, sympy.nan, sympy.airyai(sympy.Symbol("p"))])
def test_what_has_no_tree_is_refused(bad):
    with pytest.raises(InputError, match="cannot stand in a formula"):
        from_sympy(bad)
