"""What is printed of a witness is enough to see the violation."""

import re
from fractions import Fraction

import pytest

import riskproofs
from riskproofs.report.phrases import witness_words
from riskproofs.verdicts.wording import plain

JUMP, BEND = "p + Piecewise((0, p < 1/2), (1e-30, True))", "p + exp(p)*1e-30"
FAINT = "1 + p*(1 - p)*exp(-700)"


def violations(name, xs, values):
    if name in ("nondecreasing", "nonincreasing"):
        return [(values[0] - values[1]) * (1 if name == "nondecreasing" else -1)]
    (x, y, z), (a, b, c) = xs, values
    if name in ("dominant", "pivot"):
        return [b - a, b - c]
    return [(b - a - (c - a) * (y - x) / (z - x)) * (1 if name == "convex" else -1)]


@pytest.mark.parametrize(
    "formula", [JUMP, BEND, FAINT, "1 + 1e-9*sin(3*p)", "1e6*p + sin(5*p)/1e6", "pi*1e9 - p**2"]
)
def test_the_values_or_a_stated_difference_show_each_violation(formula):
    results = riskproofs.check(formula).properties
    witnesses = {name: x.witness for name, x in results.items() if x.witness}
    assert witnesses
    for name, witness in witnesses.items():
        if witness.limits:
            continue
        text, found = str(witness), witness.to_json()
        xs, gaps = [*map(Fraction, found["points"])], [*map(Fraction, found["gaps"])]
        values = [Fraction(x) for x in re.findall(r"= ([^,;]+)", text)]
        stated = [Fraction(x) for x in re.findall(r"; [a-z ]+ ([\d./e-]+)", text)]
        seen = stated or violations(name, xs, values)
        assert len(text) < 200
        assert all(0 < gap / 3 < x < 3 * gap for x, gap in zip(seen, gaps, strict=True))
        if formula != FAINT:
            assert min(violations(name, xs, [*map(Fraction, found["values"])])) > 0


def test_a_tiny_jump_is_stated():
    witness = riskproofs.check(JUMP).continuous.witness
    assert str(witness).endswith("the limit from the left is 1e-30 lower")
    assert plain(witness_words(witness)).endswith("the limit from the left is 1e-30 lower")
    found = witness.to_json()
    assert Fraction(found["values"][0]) - Fraction(found["limits"]["left"]) == Fraction(1, 10**30)


def test_a_tiny_bend_is_stated():
    witness = riskproofs.check(BEND).concave.witness
    assert witness.to_json()["points"] == ["0", "1/2", "1"]
    ending = "the middle value is 2.10420e-31 below the chord"  # (1 + e)/2 - sqrt(e) = 0.2104196
    assert str(witness).endswith(ending)
    assert plain(witness_words(witness)).endswith(ending)
