"""The search on other variables and intervals. Each expected verdict is elementary calculus."""

import json
from fractions import Fraction

import mpmath as mp
import pytest

from riskproofs import verify
from riskproofs.catalog.variable import parse_in_p
from riskproofs.formula.syntax.parser import parse_range
from riskproofs.formula.tree import num, substitute, sym
from riskproofs.kernel.claims import Trends
from riskproofs.kernel.replay import Checker
from riskproofs.kernel.scopes import Axis
from riskproofs.kernel.statements import Heading, Statement, Subject, establish
from riskproofs.prover.questions.decisions import Decider
from riskproofs.prover.questions.holder import holder_pair
from riskproofs.prover.questions.pivots import pivot_candidates
from riskproofs.verdicts.writing import certificate

PROPERTIES = (
    "continuous",
    "nondecreasing",
    "nonincreasing",
    "convex",
    "concave",
    "dominant",
    "pivot",
)
LINE, HALF_LINE = "(-oo, oo)", "(0, oo)"
# A formula in x, an interval, whether each property holds, and the range of a parameter a.
CASES = [
    ("x/(1 - x)", "[0, 1)", "++-+-++", None),
    ("sqrt(x/(1 - x))", "[0, 1)", "++---++", None),
    ("log(x)", "(0, 1]", "++--+++", None),
    ("1/x + 4*x", "(0, 1]", "+--+-++", None),
    ("x*log(x)", "[0, 3]", "+--+-++", None),
    ("x**2", "[-2, 3]", "+--+-++", None),
    ("x**3 - 3*x", "[-2, 3]", "+------", None),
    ("Abs(x + 1)", "[-2, 3]", "+--+-++", None),
    ("Abs(x**2 - 2)", "[-2, 3]", "+------", None),
    ("sqrt(x + 2)", "[-2, 3]", "++--+++", None),
    ("Max(x, exp(-x))", "[-2, 3]", "+--+-++", None),
    ("Piecewise((0, x < 2), (1, True))", "[-2, 3]", "-+---+-", None),
    ("1/(x - 2)", "[-2, 3]", "-------", None),
    ("Abs(x - a)", "[-2, 3]", "+--+-++", "[-1, 2]"),
    ("x*log(x)", HALF_LINE, "+--+-++", None),
    ("x*exp(-x)", HALF_LINE, "+------", None),
    ("x + a/x", HALF_LINE, "+--+-++", "(0, oo)"),
    ("x**a", HALF_LINE, "++--+++", "(0, 1)"),
    ("Min(x, 50)", HALF_LINE, "++--+++", None),
    ("(x - 1000)**2", HALF_LINE, "+--+-++", None),
    ("sqrt(5 - x)", HALF_LINE, "-------", None),
    ("Max(x, exp(-x))", HALF_LINE, "+--+-++", None),
    ("log(-x)", "(-oo, -1]", "+-+-+++", None),
    ("exp(x)", LINE, "++-+-++", None),
    ("atan(x)", LINE, "++---++", None),
    ("sin(x)", LINE, "+------", None),
    ("exp(x) - x", LINE, "+--+-++", None),
    ("sqrt(1 + x**2)", LINE, "+--+-++", None),
    ("sqrt(Abs(x - 7))", LINE, "+----++", None),
    ("log(1 + exp(a*x))", LINE, "++-+-++", "(0, oo)"),
    ("Abs(x - a)", LINE, "+--+-++", LINE),
    ("Max(x, exp(-x))", LINE, "+--+-++", None),
    ("log(x)", LINE, "-------", None),
]


def subject_of(text, interval, a=None, name="x"):
    formula = substitute(parse_in_p(text, ["x", "a"]), {"x": sym(name)})
    return Subject(formula, Axis(name, parse_range(interval)), {"a": parse_range(a)} if a else {})


def theorems(subject):
    decider = Decider(subject)
    proofs = [decider.decide(property) for property in PROPERTIES]
    return [proof and establish(subject, proof) for proof in proofs]


def verdicts(found):
    marks = {"holds": "+", "fails at": "-"}
    return "".join(marks[x.statement.kind] if x else "?" for x in found)


@pytest.mark.parametrize("name", ["x", "theta", "p"])
@pytest.mark.parametrize(("text", "interval", "expected", "a"), CASES)
def test_the_verdicts_are_right_whatever_the_variable_is_called(text, interval, expected, a, name):
    assert verdicts(theorems(subject_of(text, interval, a, name))) == expected


@pytest.mark.parametrize(("text", "interval", "expected", "a"), CASES)
def test_the_certificate_replays(text, interval, expected, a):
    ranges = {"a": parse_range(a)} if a else {}
    heading = Heading("f", text, Axis("x", parse_range(interval)), ranges)
    replay = verify(json.loads(json.dumps(certificate(heading, theorems(heading.subject)))))
    assert not replay.failure and verdicts(replay.established) == expected


def test_a_parameter_may_be_called_p():
    formula = parse_in_p("x + p/x", ["x"])
    subject = Subject(formula, Axis("x", parse_range(HALF_LINE)), {"p": parse_range(HALF_LINE)})
    assert verdicts(theorems(subject)) == "+--+-++"


@pytest.mark.parametrize(
    ("text", "interval", "f"),
    [
        ("x**3 - 3*x", "[-2, 3]", lambda x: x**3 - 3 * x),
        ("x*exp(-x)", HALF_LINE, lambda x: x * mp.exp(-x)),
        ("sin(x)", LINE, mp.sin),
    ],
)
def test_a_witness_is_a_hill_inside_the_interval(text, interval, f):
    (step,) = Decider(subject_of(text, interval)).decide("dominant").steps
    (places,) = step.arguments
    assert all(parse_range(interval).holds(place.number) for place in places)
    x, y, z = (float(Fraction(str(place.number))) for place in places)
    assert x < y < z and f(x) < f(y) > f(z)


@pytest.mark.parametrize(
    ("text", "interval", "a", "bottom"),
    [
        ("(x + 1)**2", "[-2, 3]", None, "-1"),
        ("exp(x)", "[-2, 3]", None, "-2"),
        ("1/x", "(0, 2]", None, "2"),
        ("(x - a)**2", LINE, LINE, "a"),
    ],
)
def test_a_pivot_is_located(text, interval, a, bottom):
    subject = subject_of(text, interval, a)
    decider = Decider(subject)
    with decider.trying() as search:
        place = next(pivot_candidates(search, Statement("dominant").claims(subject)[0]))
    assert place is (sym("a") if a else num(int(bottom)))
    assert establish(subject, decider.prove(Statement("pivot_at", data=(place,))))


def test_the_monotone_pieces_of_a_cubic_on_the_whole_line():
    subject = subject_of("x**3 - 3*x", LINE)
    claim = Trends(subject.formula, subject.axis.scope())
    layout, trends = Checker().check(claim, Decider(subject).step_for(claim)).answer
    assert [knot.place.number for knot in layout.knots] == [-1, 1] and trends == [1, -1, 1]


@pytest.mark.parametrize(
    ("text", "interval", "expected"),
    [
        ("x**2", "[-2, 3]", ("1", "6")),
        ("sqrt(x)", HALF_LINE, ("1/2", "1")),
        ("atan(x)", LINE, ("1", "1")),
        ("x**2", LINE, None),
    ],
)
def test_a_holder_pair(text, interval, expected):
    subject, pair = subject_of(text, interval), ()
    decider = Decider(subject)
    with decider.trying(4) as search:
        pair = holder_pair(search, subject.formula, subject.axis)
    assert (pair and tuple(str(x.number) for x in pair)) == expected
    assert not pair or establish(subject, decider.prove(Statement("holder", data=pair)))
