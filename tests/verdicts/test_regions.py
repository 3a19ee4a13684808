"""Regions, against thresholds from closed forms and from the literature."""

import json
import math
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
import sympy
from click.testing import CliRunner
from flint import fmpq

from riskproofs import InputError, regions, verify
from riskproofs.cli import main
from riskproofs.formula.syntax.parser import parse_range
from riskproofs.formula.tree import node, num, sym
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.statements import Statement
from riskproofs.prover.questions.regions.mapping import Mapper, Tile
from riskproofs.verdicts.claims.conjecture import conjecture
from riskproofs.verdicts.session import Session

REALS = "(-oo, oo)"


def described(found, property):
    assert verify(found.certificate)
    return [(region.verdict, str(region)) for region in found[property]]


@pytest.mark.parametrize(
    ("name", "property", "expected"),
    [
        (
            "delta-sharpe",
            "concave",
            [("refuted", "0 < delta < 3/4"), ("proved", "3/4 <= delta < 1")],
        ),
        ("wang", "concave", [("refuted", "sigma < 0"), ("proved", "sigma >= 0")]),
        ("lookback", "concave", [("proved", "0 < q <= 1"), ("refuted", "q > 1")]),
        ("entropic", "convex", [("refuted", "theta < 0"), ("proved", "theta > 0")]),
        ("cvar", "convex", [("proved", "alpha = 0"), ("refuted", "0 < alpha < 1")]),
    ],
)
def test_exact_boundaries(name, property, expected):
    assert described(regions(name, property), property) == expected


def test_a_moving_pole():
    found = described(regions("1/(p - a)", "continuous", a="(-oo, oo)"), "continuous")
    assert found == [("proved", "a < 0"), ("refuted", "0 <= a <= 1"), ("proved", "a > 1")]


@pytest.mark.parametrize(
    ("thing", "parameters", "verdicts", "threshold"),
    [
        ("tversky-kahneman", {}, ["refuted", "unknown", "proved"], 0.27920424701493854),
        ("p + k*sin(pi*p)", {"k": "[0, 1]"}, ["proved", "unknown", "refuted"], 1 / math.pi),
    ],
)
def test_an_irrational_threshold_is_enclosed(thing, parameters, verdicts, threshold):
    found = regions(thing, "nondecreasing", **parameters)
    assert [verdict for verdict, _ in described(found, "nondecreasing")] == verdicts
    (gap,) = found["nondecreasing"][1].ranges.values()
    assert float(gap.lo) < threshold < float(gap.hi) < float(gap.lo) + 3e-11


def test_a_map_of_two_parameters_is_a_partition_and_is_right():
    found = regions("a*p**2 + b*p", "dominant", a="[-2, 1]", b="[-1, 3]", depth=4)
    assert verify(found.certificate)
    undecided = 0
    points = list(
        product((Fraction(i, 8) for i in range(-16, 9)), (Fraction(i, 8) for i in range(-8, 25)))
    )
    for a, b in points:
        x, y = (fmpq(value.numerator, value.denominator) for value in (a, b))
        (box,) = [r for r in found["dominant"] if r.ranges["a"].holds(x) and r.ranges["b"].holds(y)]
        dominant = a >= 0 or b <= 0 or b >= -2 * a
        assert box.verdict in ("unknown", "proved" if dominant else "refuted")
        undecided += box.verdict == "unknown"
    assert undecided < len(points) / 6


def test_three_parameters_are_refused():
    with pytest.raises(InputError, match="fix the others"):
        regions("quadratic-utility")


def exactly(found):
    assert verify(json.loads(json.dumps(found.certificate)))
    (parts,) = found.exact.values()
    return [f"{part.verdict} {part}" for part in parts]


# Each threshold is where the least slope, at an end or at a vertex, is zero.
@pytest.mark.parametrize(
    ("formula", "span", "expected"),
    [
        (
            "p + k*sin(pi*p)",
            "[-1, 1]",
            ["refuted -1 <= k < -1/pi", "proved -1/pi <= k <= 1/pi", "refuted 1/pi < k <= 1"],
        ),
        ("2**p - k*p", "[0, oo)", ["proved 0 <= k <= log(2)", "refuted k > log(2)"]),
        ("p**3 - k*p**2 + p/2", REALS, ["proved k <= sqrt(6)/2", "refuted k > sqrt(6)/2"]),
        ("p - k*p**2/10**7", "[0, oo)", ["proved 0 <= k <= 5e6", "refuted k > 5e6"]),
        (
            "p + k*(p*log(p) + (1 - p)*log(1 - p))",
            REALS,
            ["refuted k < 0", "proved k = 0", "refuted k > 0"],
        ),
    ],
)
def test_a_threshold_is_named(formula, span, expected):
    assert exactly(regions(formula, "nondecreasing", k=span)) == expected


@pytest.mark.parametrize("digits", [1, 10])
def test_a_named_threshold_has_its_value(digits):
    found = regions("p**3 - (k - 1)*p**2 + 2*p/9", "nondecreasing", k="[0, 3]", digits=digits)
    proved, refuted = found.exact["nondecreasing"]
    assert (proved.verdict, refuted.verdict) == ("proved", "refuted")
    assert sympy.simplify(sympy.sympify(proved.when).rhs - 1 - sympy.sqrt(6) / 3) == 0


@pytest.mark.parametrize(
    ("formula", "property", "ranges", "conditions"),
    [
        ("p^a + b*p*(1 - p)", "dominant", {"a": "[1, 2]", "b": "[0, 3]"}, ["b <= a", "a < b"]),
        (
            "p**3 - a*p**2 + b*p",
            "nondecreasing",
            {"a": "[0, 2]", "b": "[0, 2]"},
            ["a**2/3 <= b", "b < a**2/3"],
        ),
    ],
)
def test_a_boundary_curve_is_proved_on_both_sides(formula, property, ranges, conditions):
    found = regions(formula, property, **ranges)
    assert len(exactly(found)) == 2
    assert {x.verdict: x.when for x in found.exact[property]} == dict(
        zip(("proved", "refuted"), conditions, strict=True)
    )


def test_a_curve_is_fitted_when_no_equation_gives_it(monkeypatch):
    monkeypatch.setattr("riskproofs.prover.questions.regions.surveys.Survey.equations", [])
    found = regions("p**3 - a*p**2 + b*p", "nondecreasing", a="[0, 2]", b="[0, 2]")
    assert [x.when for x in found.exact["nondecreasing"]] == ["b < a**2/3", "a**2/3 <= b"]


# From Taylor's series where the sides touch, or from their values at an end or a tangency.
@pytest.mark.parametrize(
    ("claim", "ranges", "expected"),
    [
        (
            "log(1 + x) >= x - c*x**2",
            {"x": "[0, oo)", "c": "(0, oo)"},
            ["refuted 0 < c < 1/2", "proved c >= 1/2"],
        ),
        (
            "(1 + d)*log(1 + d) - d >= d**2/c",
            {"d": "[0, 1]", "c": "(0, oo)"},
            ["refuted 0 < c < 1/(2*log(2) - 1)", "proved c >= 1/(2*log(2) - 1)"],
        ),
        (
            "sin(x) >= c*x",
            {"x": "(0, pi/2]", "c": "(0, pi]"},
            ["proved 0 < c <= 2/pi", "refuted 2/pi < c <= pi"],
        ),
        (
            "exp(x) > a*x",
            {"x": "(0, oo)", "a": "[0, 9]"},
            ["proved 0 <= a < exp(1)", "refuted exp(1) <= a <= 9"],
        ),
        (
            "kl(p, q) >= c*(p - q)**2",
            {"p": "[0, 1]", "q": "(0, 1)", "c": "(0, oo)"},
            ["proved 0 < c <= 2", "refuted c > 2"],
        ),
        (
            "x**2 + y**2 >= c*x*y",
            {"x": REALS, "y": REALS, "over": "c", "where": "x*y > 0"},
            ["proved c <= 2", "refuted c > 2"],
        ),
        (
            "x <= c",
            {"x": "[0, 5]", "c": "(0, 5]", "where": "x**2 <= c"},
            ["refuted 0 < c < 1", "proved 1 <= c <= 5"],
        ),
        (
            "x**2 + b >= a*x",
            {"x": REALS, "a": "[0, 4]", "b": "[0, 4]", "over": ["a", "b"]},
            [
                "refuted 0 <= a <= 4, 0 <= b <= 4, b < a**2/4",
                "proved 0 <= a <= 4, 0 <= b <= 4, a**2/4 <= b",
            ],
        ),
    ],
)
def test_the_best_constant_of_a_claim(claim, ranges, expected):
    found = regions(claim, **ranges)
    assert exactly(found) == expected
    assert "the claim" in found._repr_html_()


def test_a_constant_with_no_closed_form_is_enclosed():
    """The least of sin(x)/x is cos(x), where tan(x) = x."""
    x, c = sympy.symbols("x c")
    found = regions(sympy.sin(x) >= c * x, over=c, x="(0, 10]")
    proved, unknown, refuted = found.exact["true"]
    assert (proved.verdict, refuted.verdict) == ("proved", "refuted")
    gap, least = unknown.ranges["c"], math.cos(sympy.nsolve(sympy.tan(x) - x, 4.49))
    assert float(gap.lo) < least < float(gap.hi) < float(gap.lo) + 3e-11


@pytest.mark.parametrize(
    ("thing", "options", "message"),
    [
        ("x*y <= z", {"x": "[0, 1]", "y": "[0, 1]", "z": "[0, 2]"}, "which of x, y, z"),
        ("x <= c", {"x": "[0, 1]", "c": 2, "over": "c"}, "c has one value"),
        ("x <= 1", {"x": "[0, 1]", "over": "c"}, "c"),
        ("x*y <= z", {"over": ["x", "y", "z"]}, "one or two"),
        ("x <= c", {"x": "[0, 1]", "over": "c", "properties": "convex"}, "no properties"),
        ("Piecewise((a*p, p < 1/2), (p, True))", {"a": "[0, 1]", "over": "a"}, "for a claim"),
    ],
)
def test_a_question_that_cannot_be_mapped_is_refused(thing, options, message):
    with pytest.raises(InputError, match=message):
        regions(thing, **options)


def test_the_command_on_a_claim(tmp_path):
    def run(*words):
        done = CliRunner().invoke(main, words)
        assert done.exit_code == 0, done.output
        return done.stdout

    words = ["regions", "--expr", "-cos(x) <= c*x**2 - 1", "--param", "x=[0, 1]", "--over", "c"]
    assert "refuted  c < 1/2" in run(*words, "--certificates", str(tmp_path))
    assert "for some x in" in run("verify", str(tmp_path), "--steps")
    words = ["regions", "sin(x) >= c*x", "--param", "x=(0, pi/2]", "--param", "c=[0, 1]", "--json"]
    found = json.loads(run(*words))
    assert [x["when"] for x in found["exact"]["true"]] == ["c <= 2/pi", "c > 2/pi"]
    assert [x["verdict"] for x in found["regions"]["true"]] == ["proved", "unknown", "refuted"]
    assert all(x.keys() == {"verdict", "parameters"} for x in found["regions"]["true"])


def test_a_condition_is_the_one_that_was_proved(monkeypatch):
    honest = Mapper.tiles
    monkeypatch.setattr(
        Mapper, "tiles", lambda *args: [x._replace(conditions=()) for x in honest(*args)]
    )
    found = regions("p + k*sin(pi*p)", "nondecreasing", k="[0, 1]")
    assert {x.verdict for x in found.exact["nondecreasing"]} == {"unknown"}


def test_the_side_that_has_no_tile_is_unknown(monkeypatch):
    honest = Mapper.tiles
    monkeypatch.setattr(Mapper, "tiles", lambda *args: honest(*args)[:1])
    found = regions("p + k*sin(pi*p)", "nondecreasing", k="[0, 1]")
    assert exactly(found) == ["unknown 0 <= k <= 1/pi", "refuted 1/pi < k <= 1"]


@pytest.mark.parametrize(
    "statement",
    [
        Statement("true", "fails", data=(num(1), num(0))),
        Statement("true", "fails", data=(num(1), sym("c")), along="c"),
        Statement("true", ranges={"x": parse_range("0"), "c": parse_range("[0, 2]")}),
    ],
)
def test_a_theorem_about_less_is_no_region(monkeypatch, statement):
    """One value of the constant, some value of it, or part of another variable's range."""

    def tiles(self, box):
        proof = self.survey.decider.prove(replace(statement, ranges={**box, **statement.ranges}))
        assert proof
        return [Tile(box, proof)]

    monkeypatch.setattr(Mapper, "tiles", tiles)
    found = regions("x <= c", x="[0, 1]", c="[0, 2]")
    assert [x.verdict for x in found.exact["true"]] == ["unknown"]


def session_of(claim, where=None):
    return Session(conjecture(claim, where, {"x": "[0, 1]", "c": "[0, 2]"}).heading)


def test_a_line_of_counterexamples_must_lie_within_where():
    along = Statement("true", "fails", data=(sym("x"), sym("c")), along="x")
    assert session_of("x + c < 1/2").show(along)
    assert not session_of("x + c < 1/2", "x + c < 1/4").show(along)


@pytest.mark.parametrize(
    "statement",
    [
        Statement("true", along="x"),
        Statement("true", "fails", data=(num(1), sym("c")), along="x"),
        Statement("true", "fails", data=(num(1), sym("c")), when=node("lt", sym("x"), num(0))),
        Statement(
            "true", "fails", data=(sym("x"), sym("c")), when=node("lt", sym("x"), num(0)), along="x"
        ),
    ],
)
def test_a_line_or_a_condition_out_of_place_is_rejected(statement):
    with pytest.raises(Rejected):
        statement.claims(session_of("x <= c").subject)
