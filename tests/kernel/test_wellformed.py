"""The kernel refuses what is ill formed, whether it comes from a file or from the search."""

from dataclasses import replace

import pytest
from flint import fmpq

from riskproofs.formula.ranges import Range
from riskproofs.formula.syntax.parser import parse_range
from riskproofs.formula.tree import ONE, TRUE, ZERO, Expr, node, sym
from riskproofs.kernel import replay
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.replay import Step
from riskproofs.kernel.scopes import Axis
from riskproofs.kernel.statements import Heading, Proof, Statement, establish
from riskproofs.kernel.wellformed import ensure_of_type

# Everything holds of it, so only the form of a statement or a step can be at fault.
EMPTY = Heading("empty", "p", Axis("p", parse_range("[0, 1]")), {"a": parse_range("[0, 3]")}, "1<0")
VACUOUS = Step("vacuous_truth", (), ())


def doubled(times):
    return node("add", *[doubled(times - 1)] * 2) if times else sym("a")


def test_a_well_formed_statement_is_established():
    assert establish(EMPTY.subject, Proof(Statement("pivot_at", data=(doubled(3),)), (VACUOUS,)))


@pytest.mark.parametrize(
    "statement",
    [
        Statement("convex", "perhaps"),
        Statement("convex", when=ONE),
        Statement("convex", ranges={"a": Range(fmpq(2), fmpq(1))}),
        Statement("convex", ranges={"a": Range(fmpq(1), fmpq(1), True, True)}),
        Statement("pivot_at", data=(TRUE,)),
        Statement("pivot_at", data=(node("exp", ONE, ONE),)),
        Statement("pivot_at", data=(node("add"),)),
        Statement("pivot_at", data=(node("airy", ONE),)),
        Statement("pivot_at", data=(node("blend", ONE, ZERO),)),
        Statement("pivot_at", data=(node("exp", node("blend", ONE, ZERO)),)),
        Statement("pivot_at", data=(node("Piecewise", ONE, TRUE, ZERO),)),
        Statement("pivot_at", data=(node("root", ONE, ONE, ZERO, ONE),)),
        Statement("pivot_at", data=(sym("a + 1"),)),
        Statement("pivot_at", data=(doubled(21),)),
    ],
    ids=lambda _: "",
)
def test_an_ill_formed_statement_is_refused(statement):
    with pytest.raises(Rejected):
        establish(EMPTY.subject, Proof(statement, (VACUOUS,)))


@pytest.mark.parametrize("parts, valid", [((7,), True), ([7], False), ((7, True), False)])
def test_a_steps_arguments_have_the_types_that_its_rule_states(parts, valid):
    step = Step("case_analysis", (ZERO, parts), (VACUOUS,))
    proof = Proof(Statement("convex"), (step,))
    if valid:
        assert establish(EMPTY.subject, proof)
    else:
        with pytest.raises(Rejected, match="wrong type"):
            establish(EMPTY.subject, proof)


@pytest.mark.parametrize("value, kind", [(-1, int), (1, bool), (0.5, fmpq), (1, Expr), ("", Range)])
def test_a_value_of_another_type_is_refused(value, kind):
    with pytest.raises(Rejected):
        ensure_of_type(value, kind)


@pytest.mark.parametrize("parameters, cases", [(1_000, 3), (1, 10_000)])
def test_large_scopes_and_long_arguments_count_as_work(monkeypatch, parameters, cases):
    ranges = {f"a{i}": parse_range("[0, 1]") for i in range(parameters)}
    subject = replace(EMPTY, ranges=ranges).subject
    step = Step("case_analysis", (ZERO, (7,) + (1,) * cases), (VACUOUS,))
    assert establish(subject, Proof(Statement("convex"), (step,)))
    monkeypatch.setattr(replay, "MAX_WORK", 10_000)
    with pytest.raises(Rejected, match="more work"):
        establish(subject, Proof(Statement("convex"), (step,)))
