"""`verify --steps`, and certificates of version 1."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from click.testing import CliRunner

from riskproofs import check, verify
from riskproofs.cli import main

OLD = Path(__file__).parents[1] / "data" / "version-1" / "certificates"


def listing(tmp_path, thing, *options):
    path = tmp_path / "certificate.json"
    path.write_text(json.dumps(check(thing).certificate))
    done = CliRunner().invoke(main, ["verify", str(path), "--steps", *options])
    assert done.exit_code == 0
    return done.output


def test_each_listed_sign_can_be_checked_with_no_help_from_the_kernel(tmp_path):
    (row,) = json.loads(listing(tmp_path, "p + p**2 - p*log(p)", "--json"))["certificates"]
    signs = [step["claim"] for step in row["steps"] if step["claim"]["kind"] == "Sign"]
    assert len(signs) > 5 and len(row["proofs"]) == len(row["statements"])
    for claim in signs:
        point = {}
        for name, span in claim["scope"]["ranges"].items():
            lo, hi = map(Fraction, span[1:-1].split(","))
            point[name] = sympy.Rational(lo + (hi - lo) / 3)
        text = claim["term"]
        for name, meaning in reversed(row["abbreviations"].items()):
            text = text.replace(name, meaning)
        assert "0+-"[int(sympy.sign(sympy.sympify(text).subs(point)))] in claim["signs"]


def test_premises_come_first_and_a_limit_has_its_side_condition(tmp_path):
    (row,) = json.loads(listing(tmp_path, "lookback", "--json"))["certificates"]
    steps = row["steps"]
    assert all(n < x["number"] for x in steps for n in x["premises"] + x["side_conditions"])
    limits = [x for x in steps if x["claim"]["kind"] == "Limit"]
    assert limits
    for step in limits:
        side = steps[step["side_conditions"][-1]]["claim"]
        assert (side["kind"], side["term"]) == ("Regular", step["claim"]["term"])


def test_the_text_gives_each_claim_and_its_rule(tmp_path):
    text = listing(tmp_path, "p**2")
    assert "Shape(property: convex, holds: True, formula: (p**2)" in text
    assert "by second_derivative_test" in text


def test_an_old_certificate_says_that_it_was_proved_afresh():
    done = CliRunner().invoke(main, ["verify", str(OLD / "wang.json")])
    assert done.exit_code == 0 and "proved afresh" in done.output
    assert not verify(check("wang").certificate).afresh


@pytest.mark.parametrize("change", [{"formula": "p*(1 - p)*sigma"}, {"steps": [["trust", [], []]]}])
def test_an_old_certificate_of_something_false_or_damaged_is_invalid(change):
    assert not verify(json.loads((OLD / "wang.json").read_text()) | change)
