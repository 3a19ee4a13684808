"""False claims, each with the step that comes nearest to proving it. The kernel must say no.

The search supplies a proof of every premise that it can, so a rule that forgot a condition would
be left with a complete proof of something false.
"""

import subprocess
import sys
from math import isnan

import pytest
from flint import fmpq

import riskproofs.prover.decisions  # noqa: F401  (it registers the tactics)
from riskproofs import check
from riskproofs.formula.functions import betainc
from riskproofs.formula.parser import parse, parse_condition, parse_range
from riskproofs.formula.tree import ONE, ZERO, P, fold, node, num
from riskproofs.kernel.certificates import FORMAT, VERSION, Heading
from riskproofs.kernel.claims import (
    Branch,
    Limit,
    Pattern,
    Primitive,
    Profile,
    Regular,
    Shape,
    Sign,
    Somewhere,
    Trends,
    Undefined,
    Value,
    Which,
)
from riskproofs.kernel.domains import Domain, Line, box
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.registry import RULES
from riskproofs.kernel.replay import Checker, Step, working_conditions
from riskproofs.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from riskproofs.kernel.statements import Statement
from riskproofs.prover.search import Search, by

WORK = 150_000
POINT = Domain()


def typed(text):
    return parse(text, ["a", "u"])


def term(text):
    def folded(expr):
        return fold(expr.op, *map(folded, expr.args)) if expr.args else expr

    return folded(typed(text))


def over(**ranges):
    return box({name: parse_range(text) for name, text in ranges.items()})


def sign(text, signs, **ranges):
    return Sign(term(text), signs, over(**ranges or {"p": "(0, 1)"}))


def pattern(text, letters):
    return Pattern(term(text), letters, Line(), POINT)


def somewhere(text, letter, end=None):
    return Somewhere(term(text), letter, Line(), POINT, end)


def at_zero(text):
    return Limit(term(text), False, Line(), POINT)


def holds(name, text, *data, where="True", **ranges):
    condition = parse_condition(where, ["a"])
    return Shape(name, True, typed(text), over(**ranges), condition, tuple(map(typed, data)))


def fails(name, text, **ranges):
    return Shape(name, False, typed(text), over(**ranges))


def terms(*texts):
    return tuple(map(term, texts))


def change(name, meaning, span, part, new):
    return "change", name, term(meaning), parse_range(span), term(part), term(new)


def theorem(claim, rule, *arguments):
    """What the kernel makes of this step, with premises from the search; None if nothing."""
    search = Search()
    with working_conditions(), search.allowing(WORK):
        search.failure_of(claim, by(rule, *arguments))
    return Checker().check(claim, search.proofs[claim][0]) if claim in search.proofs else None


STEP_UP = "Piecewise((0, p < 1/2), (1, True))"
SPIKE = "Piecewise((1, p == 1/2), (0, True))"
LOW_START = "Piecewise((-1, p == 0), (p**2, True))"
HIGH_START = "Piecewise((1, p == 0), (p**2, True))"
THIRD = node("root", term("1/3 - p"), P, ZERO, ONE)
HALVES = (NONPOSITIVE, POSITIVE)

# A claim that is false, or a question with no such answer; then a rule and its arguments.
FALSE = [
    # Signs
    (sign("p", POSITIVE, p="[0, 1]"), "enclosure", 64),
    (sign("1 - p**2", POSITIVE, p="(0, 1]"), "enclosure", 64),
    (sign("cos(p) + 1", POSITIVE, p="[3, 4]"), "enclosure", 64),
    (sign("p - 1/3", NONNEGATIVE, p="[0.33333333333333333333333333, 1]"), "enclosure", 2),
    (sign("1/p", POSITIVE, p="(-1, 1)"), "enclosure", 64),
    (sign("p - 1/2", NONPOSITIVE), "subdivision", 64, ("p<1/2", ".")),
    (sign("p - 1/2", NONPOSITIVE), "subdivision", 64, ("p<1/2", ".", "o")),
    (sign("p - 1/2", NONZERO), "subdivision", 64, ("p<1/2", ".", ".")),
    (sign("-1/(p - 1/2)", POSITIVE), "subdivision", 64, ("m",)),
    (sign("p*(1 - p)", POSITIVE, p="(0, 1]"), "coefficients"),
    (sign("p + a", POSITIVE, p="[0, 1]", a="[0, oo)"), "coefficients"),
    (sign("a**2", POSITIVE, a="(-oo, oo)"), "coefficients"),
    (sign("a**3", NONNEGATIVE, a="(-oo, oo)"), "coefficients"),
    (sign("p - 1/2", POSITIVE), "assumption", ANY),
    (sign("p - p**2", POSITIVE, p="[0, 1]"), "stronger", NONNEGATIVE),
    (sign("(p - 1/2)**2", POSITIVE), "arithmetic", (ANY,)),
    (sign("p - 1/2", POSITIVE), "arithmetic", (NEGATIVE, POSITIVE)),
    (sign("p - 1/2", POSITIVE), "arithmetic", (8, POSITIVE)),
    (sign("p - 1/2", POSITIVE), "rewrite", term("sqrt((p - 1/2)**2)")),
    (sign("p - 1/2", POSITIVE), "rewrite", term("exp(log(p - 1/2))")),
    (sign("p - 1/2", POSITIVE), "rewrite", term("sqrt(p - 1/2)**2")),
    (sign("cos(p) - 1", POSITIVE), "increasing", "cos", P, ZERO),
    (sign("p - 1/2", POSITIVE), "increasing", "exp", term("log(p)"), term("log(1/2)")),
    (sign("1/3 - p", POSITIVE, p="(1/2, 1)"), "beside", THIRD, P, False),
    (sign("p - 1/2", POSITIVE), "monotone", "p", "+", "l"),
    (sign("p", POSITIVE, p="[0, 1]"), "monotone", "p", "+", "l"),
    (sign("a*p", POSITIVE, p="(0, 1)", a="[0, 1]"), "monotone", "p", "+", "l"),
    (sign("p - 1/2", NONZERO), "cases", term("p - 1/2"), (NEGATIVE, POSITIVE)),
    (sign("p - 1/2", POSITIVE), "cases", term("sqrt(p - 1/2)"), HALVES),
    (sign("p - 1/2", POSITIVE), "impossible", P),
    (sign("p - 1/2", POSITIVE), "eliminate", "p", term("3/4")),
    (sign("p - 1/2", POSITIVE), *change("u", "p - 1/2", "(0, 1)", "p - 1/2", "u")),
    (sign("p - 1", POSITIVE), *change("u", "1", "1", "p - 1", "(p - 1)**u")),
    (sign("p - 1", POSITIVE), *change("u", "1 + p - p", "1", "p - 1", "(p - 1)**u")),
    (sign("p - 1", POSITIVE), *change("p", "p + 1", "(1, 2)", "p", "p - 1")),
    (sign("2*log(p)", POSITIVE), "exponentials", ZERO, terms("p**-2")),
    (sign("log(p**2)", POSITIVE, p="(-1, 0)"), "exponentials", ZERO, terms("p**2")),
    (Which(term("p - 1/2"), HALVES, over(p="(0, 1)")), "choice", ANY),
    (Regular(term("1/(p - 1/2)"), over(p="(0, 1)")), "regular"),
    (Regular(term("p**a"), over(p="[0, 1]", a="[1, 2]")), "regular"),
    (Regular(term("Abs(p - 1/2)"), over(p="(0, 1)")), "regular"),
    (Regular(node("root", term("p + 1"), P, ZERO, ONE), POINT), "regular"),
    (Regular(node("Integral", term("1/p"), P, ZERO, ONE), POINT), "regular"),
    # Patterns
    (pattern("p - 1/2", "+"), "cancel", term("p - 1/2"), "+", ONE),
    (pattern("p*(1 - p) - 1/8", "-+"), "rolle", "+-", "u"),
    (pattern("p - 1/2", "+-"), "rolle", "+", ""),
    (pattern("p", "-"), "throughout", "+"),
    (pattern("p - 1/2", "+-"), "join", term("1/2"), "-", "+"),
    (somewhere("p - 1", "+"), "sample", num(2)),
    (somewhere("p - 1/2", "+", end=False), "sample", term("3/4")),
    (somewhere("p - 1/2", "+", end=False), "nearby", True),
    (somewhere("p - 1", "+"), "nearby", True),
    (somewhere("p - 1", "+"), "departure", True),
    (somewhere("p - 1/2", "+", end=False), "narrow", term("3/4"), True),
    # Limits
    (at_zero("p*log(p)"), "continuity"),
    (at_zero("1/p + log(p)"), "parts"),
    (at_zero("p*log(p)"), "parts"),
    (at_zero("sin(1/p)"), "parts"),
    (at_zero("(1 + p)/p"), "lhopital", term("1 + p"), P),
    (at_zero("p"), "agreement", ONE),
    (at_zero("p*log(p)"), "squeeze", term("log(p)")),
    (at_zero("p + sin(1/p)"), "squeeze", term("sin(1/p)")),
    (at_zero("p*sin(1/p)"), "oscillation", ZERO, P, term("sin(1/p)")),
    (at_zero("1/p + sin(1/p)"), "oscillation", term("1/p"), ONE, term("sin(1/p)")),
    # Reading a formula
    (Branch(typed("(2*p - 1)/(2*p - 1)"), over(p="(0, 1)")), "reading"),
    (Branch(typed("0*log(p - 1/2)"), over(p="(0, 1)")), "reading"),
    (Branch(typed("(-1)**a"), over(a="(1/2, 3/2)")), "reading"),
    (Value(typed("p*log(p)"), ZERO, POINT), "substitution"),
    (Value(typed(HIGH_START), ZERO, POINT), "extension", ONE),
    (Value(typed("(2*p - 1)/(2*p - 1)"), term("1/2"), POINT), "extension", ONE),
    (Profile(typed(SPIKE), POINT), "cells", ()),
    (Profile(P, POINT), "cells", terms("2/3", "1/3")),
    (Primitive(P, POINT), "antiderivative", typed("p**2"), ()),
    (Primitive(ZERO, POINT), "antiderivative", typed(STEP_UP), ()),
    (Primitive(typed("log(p - 1/2)"), POINT), "quadrature", P),
    (fails("convex", "p**2"), "stretch", terms("1/4", "1/2", "3/4")),
    (Trends(typed("p*(1 - p)"), POINT), "pieces", ()),
    # Properties that do not hold
    (holds("defined", "log(p)"), "everywhere_defined"),
    (holds("defined", "sin(1/p)"), "everywhere_defined"),
    (holds("defined", "Integral(log(-1 - t), (t, p, p))"), "everywhere_defined"),
    (holds("continuous", SPIKE), "no_jumps"),
    (holds("continuous", "Integral(1/t, (t, Abs(p - 1/2)/2, Abs(p - 1/2)))"), "no_jumps"),
    (holds("nondecreasing", SPIKE), "slopes"),
    (holds("convex", LOW_START), "curvature"),
    (holds("convex", STEP_UP), "curvature"),
    (holds("convex", "Min(p, 1/2)"), "curvature"),
    (holds("differentiable", "sqrt(p)"), "smoothness"),
    (holds("differentiable", "Abs(p - 1/2)"), "smoothness"),
    *[(holds("dominant", "Abs(p - 1/2) + " + SPIKE), "valley", turn) for turn in range(7)],
    (holds("pivot_at", "Abs(p - 1/2)", "1/3"), "turning", 2),
    (holds("zero", SPIKE), "pointwise"),
    (holds("unit", "2*p"), "pointwise"),
    (holds("holder", STEP_UP, "1", "1"), "majorant", (ZERO,), (ONE,), (), (0, 0)),
    (holds("holder", "2*p", "1", "1"), "majorant", (ZERO,), (num(2),), (), (0,)),
    (holds("convex", "a*p**2", where="a <= 0", a="[-1, 0]"), "excluded"),
    (holds("convex", "a*p**2", where="a < 0", a="[-1, 0]"), "regardless"),
    (holds("convex", "a*p**2", a="[-1, 1]"), "eliminate", "a", ONE),
    (holds("defined", "a/a", a="[0, 0]"), "eliminate", "a", ZERO),
    (holds("dominant", "p*(1 - p)"), "implication", "concave"),
    (holds("continuous", HIGH_START), "implication", "convex"),
    (holds("pivot", STEP_UP), "lemma2"),
    (holds("dominant", "Min(4*p, 1) + p*(p - 1)"), "summands"),
    (holds("convex", "(-1)*p**2"), "multiple", typed("p**2")),
    (holds("dominant", "(-1)*(p - 1/2)**2"), "multiple", typed("(p - 1/2)**2")),
    (holds("dominant", "Min(p, 1 - p)"), "extremum"),
    (holds("convex", "sqrt(p**(3/2))"), "composition", *map(typed, ["sqrt(p)", "p**(3/2)"]),
     "nondecreasing"),
    (holds("nondecreasing", "sin(4*p)"), "composition", *map(typed, ["sin(p)", "4*p"]),
     "nondecreasing"),
    (holds("dominant", "sin(4*p)"), "reparametrisation", *map(typed, ["sin(p)", "4*p"]),
     "nondecreasing"),
    # Properties that do not fail
    (fails("defined", "p*log(p)"), "undefined", ZERO),
    (fails("defined", "sqrt(p)"), "undefined", num(-1)),
    (fails("nondecreasing", "p"), "witness", terms("1", "0")),
    (fails("convex", "p"), "witness", terms("0", "1/2", "1")),
    (fails("convex", "p**3"), "witness", terms("-1", "-1/2", "0")),
    (fails("convex", "a*p**2", a="[-1, 0]"), "wrong_slope", 0),
    *[(fails("dominant", "(p - 1/2)**2"), "hill", 0, 0, upper) for upper in (False, True)],
    (fails("dominant", "Abs(p - 1/2)"), "hill", 1, 0, False),
    (fails("convex", "Abs(p - 1/2)"), "kink", 0),
    (fails("convex", HIGH_START), "jump", 0),
    (fails("nondecreasing", STEP_UP), "jump", 2),
]  # fmt: skip

# The same machinery does prove true claims, so the refusals above mean something.
TRUE = [
    (sign("p - log(1 + p)", POSITIVE), "monotone", "p", "+", "l"),
    (sign("1/3 - p", NEGATIVE, p="(1/2, 1)"), "beside", THIRD, P, False),
    (sign("p - 1", NEGATIVE), *change("u", "1 - p", "(0, 1)", "p - 1", "-u")),
    (pattern("p - 1/2", "-+"), "join", term("1/2"), "-", "+"),
    (somewhere("1 - p", "+"), "departure", True),
    (at_zero("sin(p)/p"), "lhopital", term("sin(p)"), P),
    (Primitive(P, POINT), "antiderivative", typed("p**2/2"), ()),
    (holds("convex", HIGH_START), "curvature"),
    (holds("dominant", "Max(p, 1 - p)"), "extremum"),
    (fails("convex", LOW_START), "jump", 0),
    (fails("dominant", "p*(1 - p)"), "hill", 0, 0, False),
]


def named(cases):
    return [pytest.param(case, id=f"{case[1]}-{i}") for i, case in enumerate(cases)]


@pytest.mark.parametrize("case", named(FALSE))
def test_a_false_claim_is_rejected(case):
    assert theorem(*case) is None


@pytest.mark.parametrize("case", named(TRUE))
def test_a_true_claim_is_accepted(case):
    assert theorem(*case) is not None


def test_every_rule_meets_a_false_claim():
    assert {case[1] for case in FALSE} == RULES.keys()


def test_a_constant_put_for_a_new_variable_hides_no_condition():
    """(p - 1)**u is regular nowhere, so it has every sign; (p - 1)**1 is regular everywhere."""
    rule, *arguments = change("u", "1", "1", "p - 1", "(p - 1)**u")
    step = Step(rule, tuple(arguments), (Step("enclosure", (64,), ()),))
    with pytest.raises(Rejected):
        Checker().check(sign("p - 1", POSITIVE), step)


def test_a_limit_that_does_not_exist_is_no_number():
    assert isnan(theorem(at_zero("sin(1/p)"), "oscillation", ZERO, ONE, term("sin(1/p)")).answer)


@pytest.mark.parametrize("text", ["0/0", "0**0", "sqrt(-1)**2", "0*log(0)", "(-8)**(1/3)"])
def test_folding_hides_no_fault(text):
    assert isinstance(theorem(Branch(typed(text), POINT), "reading").answer, Undefined)


def test_an_integral_jumps_where_its_ends_meet_at_a_pole():
    """This is 0 at 0, and log 2 for every p above 0."""
    checked = check("Integral(1/t, (t, p/2, p))")
    assert checked.continuous.verdict == "refuted" and checked.concave.verdict == "proved"


@pytest.mark.parametrize("ranges", [{}, {"a": parse_range("1/2")}])
def test_a_witness_lies_in_the_declared_ranges(ranges):
    subject = Heading("power", "p**a", {"a": parse_range("[1, 2]")}).subject
    with pytest.raises(Rejected):
        Statement("convex", "fails at", {"a": fmpq(1, 2)}, ranges).claims(subject)


def costly(rows, step):
    """That p is convex, by cases on the last term, whose regularity asks `step` for a sign."""
    last = len(rows) - 1
    return {
        "format": FORMAT, "version": VERSION, "id": "costly", "formula": "p", "parameters": {},
        "where": None, "definition": None,
        "terms": [*rows, "-1", ["pow", last, last + 1]],
        "steps": [[*step, []], ["regular", [], [0]], ["cases", [last + 2, [ANY]], [1]]],
        "statements": [{"property": "convex", "kind": "holds", "proof": [2]}],
    }  # fmt: skip


COSTLY = {
    "a tower of powers": costly(
        ["1000", "3", *[["pow", i, 0] for i in range(1, 5)], ["add", 5, 0]], ["coefficients", []]
    ),
    "repeated squaring": costly(
        ["7" * 4000, *[["mul", i, i] for i in range(17)], ["add", 17, 0]], ["rewrite", [0]]
    ),
    "a large incomplete beta": costly(
        [
            "1000000000/7",
            "1000000000/3",
            "3/10",
            [betainc.name, 0, 1, 2],
            "-2",
            ["add", 3, 4],
            ["sin", 5],
        ],
        ["enclosure", [16_384]],
    ),
}
REPLAY = """
import resource, sys
from riskproofs.verdicts.replaying import verify
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
verify({})
print("ended")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs resource limits")
@pytest.mark.parametrize("name", COSTLY)
def test_a_small_certificate_cannot_exhaust_the_machine(name):
    script = REPLAY.format(COSTLY[name])
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "ended\n")
