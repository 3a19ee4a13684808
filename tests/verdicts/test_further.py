"""Strict monotonicity, S shapes, and shapes in a parameter."""

import json
from fractions import Fraction

import mpmath
import pytest
from click.testing import CliRunner

from riskproofs import InputError, check, functional, regions, verify
from riskproofs.cli import main


def decided(thing, property, **keywords):
    """The result, once its certificate has been replayed and put into words."""
    checked = check(thing, also=property, **keywords)
    replay = verify(json.loads(json.dumps(checked.certificate)))
    assert replay and replay.statements and checked.explain()
    return json.loads(json.dumps(checked.to_json()))["properties"][property]


def numbers(texts):
    return [Fraction(text) for text in texts]


@pytest.mark.parametrize(
    ("thing", "property", "verdict"),
    [
        ("(p - 1/2)**3", "strictly_increasing", "proved"),
        ("wang", "strictly_increasing", "proved"),
        ("Piecewise((-p, p < 1/2), (-1 - p, True))", "strictly_decreasing", "proved"),
        ("value-at-risk", "strictly_increasing", "refuted"),
        ("Max(p, Min(2*p, sqrt(2)/2))", "strictly_increasing", "refuted"),
        ("sharpe", "strictly_increasing", "refuted"),
        ("3*p**2 - 2*p**3", "s_shaped", "proved"),
        ("Piecewise((0, Eq(p, 0)), (1, Eq(p, 1)), (1/4 + p/2, True))", "inverse_s", "proved"),
        ("Max(Min(2*p, 1/2), 2*p - 1)", "inverse_s", "proved"),
        ("p", "inverse_s", "refuted"),
        ("p**2", "s_shaped", "refuted"),
        ("sin(3*pi*p)", "inverse_s", "refuted"),
        ("value-at-risk", "s_shaped", "refuted"),
        ("cvar", "nondecreasing_in_alpha", "proved"),
        ("value-at-risk", "nondecreasing_in_alpha", "proved"),
        ("entropic", "nonincreasing_in_theta", "proved"),  # across the gap at 0
        ("lookback", "nonincreasing_in_q", "proved"),  # which takes a limit at p = 0
        ("spectral-linear", "nondecreasing_in_s", "proved"),  # inside an integral
        ("prelec", "convex_in_beta", "proved"),
        ("neo-additive", "nondecreasing_in_beta", "proved"),
        ("prelec", "nondecreasing_in_alpha", "refuted"),
        ("wang", "strictly_increasing_in_sigma", "refuted"),  # at an end
    ],
)
def test_verdicts(thing, property, verdict):
    assert decided(thing, property)["verdict"] == verdict


def test_a_plateau_is_a_witness():
    witness = decided("cvar", "strictly_increasing")["witness"]
    x, y = numbers(witness["points"])
    assert 1 - Fraction(witness["parameters"]["alpha"]) <= x < y


def test_six_points_refute_an_inverse_s():
    xs = numbers(decided("3*p**2 - 2*p**3", "inverse_s")["witness"]["points"])
    # A cubic's second divided difference is half its curvature at the mean of the points.
    assert xs == sorted(xs) and sum(xs[:3]) < Fraction(3, 2) < sum(xs[3:])


@pytest.mark.parametrize(("alpha", "shape"), [("(0, 1)", "inverse_s"), ("(1, oo)", "s_shaped")])
def test_prelec_turns_and_crosses_at_one_over_e(alpha, shape):
    found = decided("prelec", shape, alpha=alpha, beta=1)
    assert found["inflection"]["exact"] == found["fixed_point"]["exact"] == "exp(-1)"
    assert found["fixed_point"]["proved_unique"]


def test_tversky_kahneman_has_its_points_enclosed():
    found = decided("tversky-kahneman", "inverse_s", gamma="0.61")
    with mpmath.workdps(60):
        g = mpmath.mpf(61) / 100

        def w(p):
            return p**g / (p**g + (1 - p) ** g) ** (1 / g)

        turn = mpmath.findroot(lambda p: mpmath.diff(w, p, 2), 0.4)
        crossing = mpmath.findroot(lambda p: w(p) - p, 0.3)
        for key, x in (("inflection", turn), ("fixed_point", crossing)):
            lo, hi = map(mpmath.mpf, found[key]["enclosure"])
            assert lo <= x <= hi < lo + 1e-18 and found[key]["exact"] is None


def test_a_witness_in_a_parameter_has_its_place():
    witness = decided("entropic", "nondecreasing_in_theta")["witness"]
    p, (a, b) = float(Fraction(witness["at"])), map(float, numbers(witness["points"]))
    first, second = (-mpmath.log(1 - p + p * mpmath.exp(-x)) / x for x in (a, b))
    assert a < b and first > second and witness["variable"] == "theta"
    assert [*map(float, witness["values"])] == pytest.approx([first, second])


def test_a_gap_and_an_end_both_count(tmp_path):
    entry = tmp_path / "gap.toml"
    entry.write_text('formula = "p/a"\nwhere = "a != 0"\nparameters = {a = "[-1, 1]"}')
    a, b = numbers(decided(entry, "nonincreasing_in_a")["witness"]["points"])
    assert a < 0 < b
    assert decided(entry, "nonincreasing_in_a", a="[0, 1]")["verdict"] == "proved"
    at_end = decided("Piecewise((-a, Eq(p, 1)), (a, True))", "nondecreasing_in_a", a="[0, 1]")
    assert at_end["witness"]["at"] == "1"
    inside = decided("entropic", "strictly_decreasing_in_theta", domain="(0, 1)")
    assert inside["verdict"] == "proved"


def test_values_that_where_leaves_out_refute_nothing(tmp_path):
    entry = tmp_path / "coupled.toml"
    parameters = 'parameters = {a = "[0, 2]", b = "[0, 1]"}'
    entry.write_text(f'formula = "p*(a - b)**2"\nwhere = "a >= b"\n{parameters}')
    assert decided(entry, "nondecreasing_in_a")["verdict"] == "proved"


def test_expectations_and_regions(tmp_path):
    entry = tmp_path / "weighting.toml"
    entry.write_text(
        'formula = "exp(-(-log(p))**a)"\nparameters = {a = "(0, oo)"}\n[expect]\n'
        'inverse_s = "a < 1"\nstrictly_increasing = true\nnondecreasing_in_a = false'
    )
    assert [x.outcome for x in check(entry).expectations.values()] == ["met"] * 3
    assert "nondecreasing_in_a" not in functional(entry, a=2).expect
    found = [(str(x), x.verdict) for x in regions(entry, "s_shaped")["s_shaped"]]
    assert found == [("0 < a <= 1", "refuted"), ("a > 1", "proved")]
    found = regions("cvar", "strictly_increasing")["strictly_increasing"]
    assert [(str(x), x.verdict) for x in found] == [
        ("alpha = 0", "proved"),
        ("0 < alpha < 1", "refuted"),
    ]


def test_the_default_keeps_to_seven_and_bad_names_are_refused():
    assert len(check("prelec").properties) == 7
    for name, message in (
        ("inverse", "not a property"),
        ("convex_in_z", "z"),
        ("pivot_in_a", "not"),
    ):
        with pytest.raises(InputError, match=message):
            check("p**a", also=name, a="(0, 1)")
    with pytest.raises(InputError, match="needs a range"):
        check("p**a", also="convex_in_a", a=2)


def test_the_command_line():
    words = ["check", "wang", "--in", "sigma", "--also", "inverse-s", "--json"]
    (row,) = json.loads(CliRunner().invoke(main, words).output)["functionals"]
    assert row["properties"]["nondecreasing_in_sigma"]["verdict"] == "proved"
    assert row["properties"]["inverse_s"]["verdict"] == "refuted"
