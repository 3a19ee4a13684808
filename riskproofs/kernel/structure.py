"""Rules that get a property from other properties, or from the formula's parts."""

from __future__ import annotations

from riskproofs.formula.tree import Expr, P, node, substitute, subterms
from riskproofs.kernel.claims import Branch, Premises, Shape
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.registry import rule
from riskproofs.kernel.shapes import CURVED, MONOTONE, about, also
from riskproofs.kernel.signs import NONNEGATIVE, NONPOSITIVE

# Each property on the right follows from the one on the left, and so fails only if that fails.
IMPLICATIONS = {
    *[(weaker, "dominant") for weaker in ("nondecreasing", "nonincreasing", "convex", "pivot")],
    *[(name, "continuous") for name in ("pivot", "differentiable")],
    *[(name, "defined") for name in ("continuous", "pivot", "dominant", *MONOTONE, *CURVED)],
}
NEGATED = {
    "continuous": "continuous",
    "differentiable": "differentiable",
    "nondecreasing": "nonincreasing",
    "nonincreasing": "nondecreasing",
    "convex": "concave",
    "concave": "convex",
}


@rule("since it is {0}")
def implication(claim: Shape, proof: Premises, other: str) -> None:
    pair = (other, claim.property) if claim.holds else (claim.property, other)
    ensure(pair in IMPLICATIONS, "that does not follow")
    proof.require(Shape(other, claim.holds, claim.formula, claim.scope, claim.where))


@rule("since a continuous quasiconvex function falls to its minimum and then rises")
def lemma2(claim: Shape, proof: Premises) -> None:
    about(claim, True, "pivot")
    for part in ("continuous", "dominant"):
        proof.require(Shape(part, True, claim.formula, claim.scope, claim.where))


def _of_parts(claim: Shape, property: str, parts: tuple[Expr, ...], proof: Premises) -> None:
    """Parts must be continuous, so that taking a limit at 0 or 1 commutes with the operation."""
    for part in parts:
        for needed in dict.fromkeys(("continuous", property)):
            proof.require(also(claim, needed, part))


@rule("as a sum of such functions")
def summands(claim: Shape, proof: Premises) -> None:
    about(claim, True, *NEGATED)
    ensure(claim.formula.op in ("add", "blend"), "not a sum")
    _of_parts(claim, claim.property, claim.formula.args, proof)


@rule("as a multiple of {0}")
def multiple(claim: Shape, proof: Premises, part: Expr) -> None:
    about(claim, True, *NEGATED, "dominant")
    formula = claim.formula
    varying = [arg for arg in formula.args if "p" in arg.free]
    ensure(formula.op == "mul" and varying == [part] and len(formula.args) > 1, "not a multiple")
    others = [arg for arg in formula.args if arg is not part]
    weight = proof.require(Branch(node("mul", *others), claim.scope))
    ensure(isinstance(weight, Expr), "the weight is undefined")
    property, negated = claim.property, NEGATED.get(claim.property)
    options = (NONNEGATIVE, NONPOSITIVE) if negated else (NONNEGATIVE,)
    if negated != property and proof.which(weight, options, claim.scope) == NONPOSITIVE:
        property = NEGATED[property]
    _of_parts(claim, property, (part,), proof)


@rule("as the least, the greatest or the size of such functions")
def extremum(claim: Shape, proof: Premises) -> None:
    kept = {"Min": (*MONOTONE, "concave"), "Max": (*MONOTONE, "convex", "dominant"), "Abs": ()}
    ensure(claim.formula.op in kept, "not a Min, Max or Abs")
    about(claim, True, "continuous", *kept[claim.formula.op])
    _of_parts(claim, claim.property, claim.formula.args, proof)


@rule("as {0} composed with {1}")
def composition(claim: Shape, proof: Premises, outer: Expr, inner: Expr, trend: str) -> None:
    """The formula is outer(inner(p)), with outer monotone and inner within [0, 1]."""
    about(claim, True, *MONOTONE, *CURVED, "dominant")
    ensure(trend in MONOTONE and inner is not P, "not a composition with a monotone function")
    ensure(substitute(outer, {"p": inner}) is claim.formula, "that is not the formula")
    ensure(inner in subterms(claim.formula), "the inner part does not occur")
    # As the whole is continuous, it agrees at 0 and 1 with the composition of the parts' limits.
    proof.require(also(claim, "continuous"))
    _of_parts(claim, "unit", (inner,), proof)
    _of_parts(claim, trend, (outer,), proof)
    if claim.property in CURVED:
        proof.require(also(claim, claim.property, outer))
    ensure(trend == "nondecreasing" or claim.property in NEGATED, "a falling outer function")
    needed = claim.property if trend == "nondecreasing" else NEGATED[claim.property]
    proof.require(also(claim, needed, inner))


@rule("since {1} runs monotonically through [0, 1] and the rest is {0}")
def reparametrisation(claim: Shape, proof: Premises, outer: Expr, inner: Expr, trend: str) -> None:
    about(claim, True, "dominant")
    ensure(trend in MONOTONE and inner is not P, "the inner function must be monotone")
    ensure(substitute(outer, {"p": inner}) is claim.formula, "that is not the formula")
    proof.require(also(claim, "continuous"))
    _of_parts(claim, "unit", (inner,), proof)
    _of_parts(claim, "dominant", (outer,), proof)
    proof.require(also(claim, trend, inner))
