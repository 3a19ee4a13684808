"""Properties of f, from its other properties or from those of its parts.

Parts must be continuous, so that taking a limit at an end commutes with the operation.
"""

from dataclasses import replace

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import BINDERS, ZERO, Expr, node, num, operands, substitute, subterms
from riskproofs.kernel.answers import known
from riskproofs.kernel.claims import Shape, Truth, Value
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.registry import rule
from riskproofs.kernel.rules.formulas import may_jump
from riskproofs.kernel.rules.shapes import BENT, CURVED, MONOTONE, STRICTLY, about, also
from riskproofs.kernel.scopes import Axis, relevant
from riskproofs.kernel.signs import NONNEGATIVE, NONPOSITIVE

# Each property on the right follows from the one on the left, and so fails only if that fails.
IMPLICATIONS = {
    *[(name, "dominant") for name in ("nondecreasing", "nonincreasing", "convex", "pivot")],
    *[(name, "continuous") for name in ("pivot", "differentiable")],
    *[(name, "defined") for name in ("continuous", "pivot", "dominant", *MONOTONE, *CURVED)],
    *[(name, "defined") for name in (*STRICTLY, *BENT)],
    *STRICTLY.items(),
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
    differentiable implies continuous; strictly monotone implies monotone; each of these, concave,
    and either S shape implies defined.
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


def _inside(claim: Shape, comparison: str, first: Expr, second: Expr, proof: Premises) -> None:
    """Both formulas are defined, and so compare, at each point inside I."""
    condition, axis = node(comparison, first, second), claim.scope.axis
    points = relevant(axis.line.over(claim.scope), condition.free)
    proof.require(Truth(True, condition, points))


def _operation_on(claim: Shape, parts: tuple[Expr, ...], proof: Premises) -> None:
    """These operands are continuous, and nothing else in the formula may jump."""
    formula, axis = claim.formula, claim.scope.axis
    ensure(not (parts and formula.op in BINDERS), "a bound may jump")
    args = [axis.symbol if arg in parts else arg for arg in formula.args]
    ensure(not may_jump(node(formula.op, *args) if parts else formula, axis.name), "it may jump")
    _of_parts(claim, "continuous", parts, proof)


@rule("as a continuous function of continuous parts")
def continuous_composition(claim: Shape, proof: Premises, span: Range) -> None:
    """Premises: f's outermost operation is continuous wherever it is defined, and each operand with
    a part that is not so is continuous. The formula is defined on `span`, which is I but for some
    of its ends; at those f has a value.
    Conclusion: f is continuous.
    """
    about(claim, True, "continuous")
    formula, axis = claim.formula, claim.scope.axis
    _operation_on(claim, tuple(arg for arg in operands(formula) if may_jump(arg, axis.name)), proof)
    ensure(axis.span.covers(span) and span.covers(axis.line.hull), "that is not the interval")
    points = relevant(claim.scope.with_range(axis.name, span), formula.free)
    proof.require(Truth(True, node("eq", formula, formula), points))
    for end in axis.closed_ends:
        if not span.holds(end.number):
            known(proof.require(Value(formula, end, claim.scope)))


@rule("from the values of its continuous parts")
def value_from_operands(claim: Value, proof: Premises) -> Expr:
    """Premises: the formula is defined inside I. Its outermost operation is continuous wherever it
    is defined, and each operand is continuous. The operation is defined on the operands' values at
    the place.
    Conclusion: f has that value there.
    """
    formula, whole = claim.formula, Shape("continuous", True, claim.formula, claim.scope)
    ensure(formula.args, "it has no operands")
    _operation_on(whole, formula.args, proof)
    _inside(whole, "eq", formula, formula, proof)
    values = [proof.require(replace(claim, formula=arg)) for arg in formula.args]
    ensure(all(isinstance(value, Expr) for value in values), "an operand has no value")
    return proof.term_of(node(formula.op, *values), claim.scope)


@rule("as a product of such functions, none of them negative")
def product_of_functions(claim: Shape, proof: Premises) -> None:
    """Premises: f is a product of continuous functions ≥ 0 with the property, which is
    monotonicity.
    Conclusion: f has the property.
    """
    about(claim, True, *MONOTONE)
    ensure(claim.formula.op == "mul", "not a product")
    _of_parts(claim, claim.property, claim.formula.args, proof)
    for factor in claim.formula.args:
        _inside(claim, "le", ZERO, factor, proof)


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


def _composed(claim: Shape, outer: Expr, inner: Expr, span: Range, proof: Premises) -> Shape:
    """f = outer∘inner inside I, which is enough as f is continuous. Gives the claim on the span."""
    axis = claim.scope.axis
    ensure(substitute(outer, {axis.name: inner}) is claim.formula, "that is not the formula")
    ensure(inner is not axis.symbol and inner in subterms(claim.formula), "there is no inner part")
    ensure(span.value is None, "the span is a point")
    proof.require(also(claim, "continuous"))
    proof.require(also(claim, "continuous", inner))
    return replace(claim, scope=replace(claim.scope, axis=Axis(axis.name, span)))


def _maps_into(claim: Shape, inner: Expr, span: Range, proof: Premises) -> None:
    if span.lo is not None:
        _inside(claim, "lt" if span.lo_open else "le", num(span.lo), inner, proof)
    if span.hi is not None:
        _inside(claim, "lt" if span.hi_open else "le", inner, num(span.hi), proof)


@rule("as {0} composed with {1}")
def monotone_composition(
    claim: Shape, proof: Premises, outer: Expr, inner: Expr, trend: str, span: Range
) -> None:
    """Premises: f = `outer`∘`inner`, all three are continuous, and `inner` maps the inside of I
    into `span`. There `outer` has the monotone `trend`, and the claimed curvature if there is one.
    `inner` has the property, or −`inner` has it if `outer` falls.
    Conclusion: f has the property: monotonicity, curvature or quasiconvexity.
    """
    about(claim, True, *MONOTONE, *CURVED, "dominant")
    ensure(trend in MONOTONE, "the outer function must be monotone")
    on_span = _composed(claim, outer, inner, span, proof)
    _of_parts(on_span, trend, (outer,), proof)
    if claim.property in CURVED:
        proof.require(also(on_span, claim.property, outer))
    ensure(trend == "nondecreasing" or claim.property in NEGATED, "a falling outer function")
    needed = claim.property if trend == "nondecreasing" else NEGATED[claim.property]
    proof.require(also(claim, needed, inner))
    _maps_into(claim, inner, span, proof)


@rule("since {1} runs monotonically through {3} and the rest is {0}")
def reparametrisation(
    claim: Shape, proof: Premises, outer: Expr, inner: Expr, trend: str, span: Range
) -> None:
    """Premises: f = `outer`∘`inner`, all three are continuous, and `inner` maps the inside of I
    into `span`. There `outer` is quasiconvex. `inner` has the monotone `trend`.
    Conclusion: f is quasiconvex.
    """
    about(claim, True, "dominant")
    ensure(trend in MONOTONE, "the inner function must be monotone")
    _of_parts(_composed(claim, outer, inner, span, proof), "dominant", (outer,), proof)
    proof.require(also(claim, trend, inner))
    _maps_into(claim, inner, span, proof)
