"""Properties of f, from its other properties or from those of its parts.

Parts must be continuous, so that taking a limit at an end commutes with the operation.
"""

from riskproofs.formula.tree import Expr, node, substitute, subterms
from riskproofs.kernel.claims import Shape
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.registry import rule
from riskproofs.kernel.rules.shapes import CURVED, MONOTONE, about, also
from riskproofs.kernel.signs import NONNEGATIVE, NONPOSITIVE

# Each property on the right follows from the one on the left, and so fails only if that fails.
IMPLICATIONS = {
    *[(name, "dominant") for name in ("nondecreasing", "nonincreasing", "convex", "pivot")],
    *[(name, "continuous") for name in ("pivot", "differentiable")],
    *[(name, "defined") for name in ("continuous", "pivot", "dominant", *MONOTONE, *CURVED)],
}
# The properties that sums keep; for each, what it says of -f.
NEGATED = {
    "continuous": "continuous",
    "differentiable": "differentiable",
    "nondecreasing": "nonincreasing",
    "nonincreasing": "nondecreasing",
    "convex": "concave",
    "concave": "convex",
}
KEPT_BY = {"Min": (*MONOTONE, "concave"), "Max": (*MONOTONE, "convex", "dominant"), "Abs": ()}


@rule("since it is {0}")
def implication(claim: Shape, proof: Premises, other: str) -> None:
    """Premises: f has the property `other`, which implies the claimed one; or it lacks `other`,
    which the claimed one implies. Monotone, convex or a pivot implies quasiconvex; a pivot or
    differentiable implies continuous; monotone, convex, concave, quasiconvex, continuous or a pivot
    implies defined.
    Conclusion: f has, or lacks, the claimed property.
    """
    pair = (other, claim.property) if claim.holds else (claim.property, other)
    ensure(pair in IMPLICATIONS, "that does not follow")
    proof.require(Shape(other, claim.holds, claim.formula, claim.scope, claim.where))


@rule("since a continuous quasiconvex function falls to its minimum and then rises")
def pivot_lemma(claim: Shape, proof: Premises) -> None:
    """Premises: f is continuous and quasiconvex.
    Conclusion: f has a pivot, as in Lemma 2. If f is monotone, that may be an end which I lacks.
    """
    about(claim, True, "pivot")
    for part in ("continuous", "dominant"):
        proof.require(Shape(part, True, claim.formula, claim.scope, claim.where))


def _of_parts(claim: Shape, property: str, parts: tuple[Expr, ...], proof: Premises) -> None:
    for part in parts:
        for needed in dict.fromkeys(("continuous", property)):
            proof.require(also(claim, needed, part))


@rule("as a sum of such functions")
def sum_of_functions(claim: Shape, proof: Premises) -> None:
    """Premises: f is a sum of continuous functions with the property, which is continuity,
    differentiability, monotonicity or curvature.
    Conclusion: f has the property.
    """
    about(claim, True, *NEGATED)
    ensure(claim.formula.op in ("add", "blend"), "not a sum")
    _of_parts(claim, claim.property, claim.formula.args, proof)


@rule("as a multiple of {0}")
def scalar_multiple(claim: Shape, proof: Premises, part: Expr) -> None:
    """Premises: f = c·`part`, where c is real and does not vary with x, and `part` is continuous.
    Unless the property is continuity or differentiability, c has one weak sign, which for
    quasiconvexity is ≥ 0. `part` has the property, or −`part` has it if c ≤ 0.
    Conclusion: f has the property: one that sums keep, or quasiconvexity.
    """
    about(claim, True, *NEGATED, "dominant")
    formula = claim.formula
    varying = [arg for arg in formula.args if claim.scope.axis.name in arg.free]
    ensure(formula.op == "mul" and varying == [part] and len(formula.args) > 1, "not a multiple")
    others = [arg for arg in formula.args if arg is not part]
    weight = proof.term_of(node("mul", *others), claim.scope)
    property, negated = claim.property, NEGATED.get(claim.property)
    options = (NONNEGATIVE, NONPOSITIVE) if negated else (NONNEGATIVE,)
    if negated != property and proof.which(weight, options, claim.scope) == NONPOSITIVE:
        property = NEGATED[property]
    _of_parts(claim, property, (part,), proof)


@rule("as the least, the greatest or the size of such functions")
def pointwise_extremum(claim: Shape, proof: Premises) -> None:
    """Premises: f is the Min, Max or Abs of continuous functions with the property. All three keep
    continuity, Min and Max monotonicity, Min concavity, and Max convexity and quasiconvexity.
    Conclusion: f has the property.
    """
    ensure(claim.formula.op in KEPT_BY, "not a Min, Max or Abs")
    about(claim, True, "continuous", *KEPT_BY[claim.formula.op])
    _of_parts(claim, claim.property, claim.formula.args, proof)


def _composed(claim: Shape, outer: Expr, inner: Expr, proof: Premises) -> None:
    """f = outer∘inner. As f is continuous, that holds at the ends too, where parts take limits."""
    axis = claim.scope.axis
    ensure(substitute(outer, {axis.name: inner}) is claim.formula, "that is not the formula")
    ensure(inner is not axis.symbol and inner in subterms(claim.formula), "there is no inner part")
    proof.require(also(claim, "continuous"))
    _of_parts(claim, "self_map", (inner,), proof)


@rule("as {0} composed with {1}")
def monotone_composition(
    claim: Shape, proof: Premises, outer: Expr, inner: Expr, trend: str
) -> None:
    """Premises: f = `outer`∘`inner`, all three are continuous, and `inner` maps I into itself.
    `outer` has the monotone `trend`, and the claimed curvature if there is one. `inner` has the
    property, or −`inner` has it if `outer` falls.
    Conclusion: f has the property: monotonicity, curvature or quasiconvexity.
    """
    about(claim, True, *MONOTONE, *CURVED, "dominant")
    ensure(trend in MONOTONE, "the outer function must be monotone")
    _composed(claim, outer, inner, proof)
    _of_parts(claim, trend, (outer,), proof)
    if claim.property in CURVED:
        proof.require(also(claim, claim.property, outer))
    ensure(trend == "nondecreasing" or claim.property in NEGATED, "a falling outer function")
    needed = claim.property if trend == "nondecreasing" else NEGATED[claim.property]
    proof.require(also(claim, needed, inner))


@rule("since {1} runs monotonically through the interval and the rest is {0}")
def reparametrisation(claim: Shape, proof: Premises, outer: Expr, inner: Expr, trend: str) -> None:
    """Premises: f = `outer`∘`inner`, all three are continuous, and `inner` maps I into itself.
    `outer` is quasiconvex, and `inner` has the monotone `trend`.
    Conclusion: f is quasiconvex.
    """
    about(claim, True, "dominant")
    ensure(trend in MONOTONE, "the inner function must be monotone")
    _composed(claim, outer, inner, proof)
    _of_parts(claim, "dominant", (outer,), proof)
    proof.require(also(claim, trend, inner))
