"""Inequalities and identities in one variable: classical ones, and random tight ones."""

import json
import random
from pathlib import Path

import mpmath as mp
import pytest
import sympy

from riskproofs import check, prove, verify

LINES = (Path(__file__).parents[1] / "data" / "one_variable.jsonl").read_text().splitlines()
ROWS = {row["id"]: row for row in map(json.loads, LINES)}
X = sympy.Symbol("x")
ATOMS = ["sin(x)", "cos(x)", "exp(x)", "atan(x)", "log(1 + x**2)", "sqrt(1 + x**2)", "tanh(x)", "x"]
RANGES = [("-1", "1"), ("0", "1/2"), ("0", "3"), ("-2", "0"), ("-1/8", "1/4")]


@pytest.mark.parametrize("name", ROWS)
def test_a_classical_claim_is_decided(name):
    row = ROWS[name]
    decision = prove(row["claim"], parameters=row["parameters"])
    assert decision.verdict == ("proved" if row["holds"] else "refuted")
    assert verify(json.loads(json.dumps(decision.certificate))) and decision.explain()


@pytest.mark.parametrize(
    ("formula", "property"),
    [
        ("Phi(p) + Phi(-p)", "nondecreasing"),
        ("Abs(sin(p)**2 + cos(p)**2 - 1) + p", "convex"),
        ("sqrt(sin(2*p) - 2*sin(p)*cos(p)) + p", "nondecreasing"),
        ("Max(erf(p), -erf(-p))", "concave"),
    ],
)
def test_identities_serve_a_shape(formula, property):
    assert getattr(check(formula), property).verdict == "proved"


def tight_claim(seed):
    """A function less its Taylor polynomial at 0, perhaps spoilt a little, and a range."""
    draw = random.Random(seed)
    first, second = (sympy.sympify(draw.choice(ATOMS)) for _ in range(2))
    function = draw.choice([first * second, first - 2 * second, first.subs(X, second)])
    gap, slope = function, function
    for k in range(draw.randint(2, 5)):
        gap, slope = gap - slope.subs(X, 0) * X**k / sympy.factorial(k), slope.diff(X)
    gap += draw.choice([0, 0, 0, 1, -1]) * X ** draw.randint(0, 4) / 10 ** draw.choice([3, 12])
    return gap * draw.choice([1, -1]), draw.choice(RANGES)


def verdict_and_least_value(seed):
    gap, (lo, hi) = tight_claim(seed)
    verdict = prove(f"{gap} + 0*x >= 0".replace("E", "exp(1)"), x=f"[{lo}, {hi}]", effort=0.3)
    with mp.workdps(120):
        a, b = (mp.mpf(sympy.Rational(end).p) / sympy.Rational(end).q for end in (lo, hi))
        points = [
            *mp.linspace(a, b, 101),
            *[s * mp.mpf(2) ** -k for k in range(60) for s in (1, -1)],
        ]
        if verdict.witness:
            (x,) = verdict.witness.parameters.values()
            points = [mp.mpf(sympy.N(sympy.sympify(str(x)), 120))]
        function = sympy.lambdify(X, gap, "mpmath")
        return verdict.verdict, min(function(x) for x in points if a <= x <= b)


def test_verdicts_on_random_tight_claims_agree_with_mpmath():
    found = [verdict_and_least_value(seed) for seed in range(30)]
    assert all(least > -1e-110 for verdict, least in found if verdict == "proved")
    assert all(least < -1e-110 for verdict, least in found if verdict == "refuted")
    verdicts = [verdict for verdict, _ in found]
    assert verdicts.count("proved") >= 5 and verdicts.count("refuted") >= 5
