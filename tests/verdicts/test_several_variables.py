"""Inequalities in several variables: the reference claims, classical ones, and random ones."""

import json
import random
from itertools import product
from pathlib import Path

import mpmath as mp
import pytest
import sympy

from riskproofs import prove, verify

DATA = Path(__file__).parents[1] / "data"
FILES = ("inequalities.jsonl", "several_variables.jsonl")
ROWS = [json.loads(line) for name in FILES for line in (DATA / name).read_text().splitlines()]
X, Y = sympy.symbols("x y")
CONVEX = ["exp(x)", "x*log(x)", "-log(x)", "1/x", "x**3", "-sqrt(x)", "log(1 + exp(x))", "x**4"]
RANGES = [("0", "1"), ("1/2", "2"), ("0", "4"), ("1", "3")]


@pytest.mark.parametrize("row", ROWS, ids=[row["id"] for row in ROWS])
def test_a_claim_is_decided_and_its_certificate_replays(row):
    decision = prove(row["claim"], where=row.get("where"), parameters=row["parameters"])
    assert decision.verdict == ("proved" if row["holds"] else "refuted")
    assert verify(json.loads(json.dumps(decision.certificate))) and decision.explain()


def tight_gap(draw):
    """A gap that vanishes along x = y, less a multiple of (x - y)**2 that may be too much."""
    f = sympy.sympify(draw.choice(CONVEX))
    tangent = f - f.subs(X, Y) - f.diff(X).subs(X, Y) * (X - Y)
    midpoint = f + f.subs(X, Y) - 2 * f.subs(X, (X + Y) / 2)
    polynomial = (X - Y) ** 2 * (X**2 - draw.randint(0, 3) * X * Y + Y**2)
    spoiler = draw.choice([0, 0, 1, 10, 100]) * (X - Y) ** 2 / 200
    return draw.choice([tangent, midpoint, sympy.expand(polynomial)]) - spoiler


def verdict_and_least_value(seed):
    draw = random.Random(seed)
    gap, ranges = tight_gap(draw), {name: draw.choice(RANGES) for name in "xy"}
    spans = {name: f"({lo}, {hi})" for name, (lo, hi) in ranges.items()}
    decision = prove(f"{gap} + 0*x*y >= 0", parameters=spans, effort=0.2)
    shares = [sympy.Rational(k, 16) for k in range(1, 16)] + [sympy.Rational(1, 10**6)]
    ends = [map(sympy.Rational, pair) for pair in ranges.values()]
    points = list(product(*[[lo + (hi - lo) * share for share in shares] for lo, hi in ends]))
    if decision.witness:
        points = [[sympy.sympify(str(decision.witness.parameters[name])) for name in "xy"]]
    with mp.workdps(60):
        function = sympy.lambdify((X, Y), gap, "mpmath")
        values = [function(*[mp.mpf(sympy.N(x, 60)) for x in point]) for point in points]
        return decision.verdict, min(values)


def test_verdicts_on_random_tight_claims_agree_with_mpmath():
    found = [verdict_and_least_value(seed) for seed in range(16)]
    assert all(least > -1e-50 for verdict, least in found if verdict == "proved")
    assert all(least < 0 for verdict, least in found if verdict == "refuted")
    verdicts = [verdict for verdict, _ in found]
    assert verdicts.count("proved") >= 4 and verdicts.count("refuted") >= 3


def test_a_witness_is_simple_where_it_can_be():
    witness = prove("kl(p, q) >= 2.001*(p - q)**2", p="[0, 1]", q="(0, 1)").witness
    assert all(value.q < 100 for value in witness.parameters.values())


def test_equal_sides_at_an_irrational_witness_are_called_equal():
    witness = prove("x**2 + 2*y**2 > 2*sqrt(2)*x*y", x="(0, oo)", y="(0, oo)").witness
    assert "both sides are" in str(witness)
