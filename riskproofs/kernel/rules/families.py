"""How the values of f move with a parameter."""

from dataclasses import replace

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import MINUS_ONE, PI, TRUE, Expr, node, substitute, sym
from riskproofs.kernel.claims import Dependence, Shape, Terms
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.reading import Reader
from riskproofs.kernel.registry import rule
from riskproofs.kernel.rules.curves import CHORD, in_order, values_at
from riskproofs.kernel.rules.refutations import margins
from riskproofs.kernel.rules.shapes import CURVED, MONOTONE, STRICTLY
from riskproofs.kernel.scopes import Axis, Scope, bounds
from riskproofs.kernel.signs import ANY, NONNEGATIVE, POSITIVE

IN_A_PARAMETER = (*MONOTONE, *CURVED, *STRICTLY)


def _about(claim: Dependence, holds: bool) -> None:
    ensure(claim.holds == holds and claim.property in IN_A_PARAMETER, "that is another claim")
    ensure(claim.name in claim.scope.ranges and not claim.scope.facts, "that is no parameter")


def along_parameter(claim: Dependence, span: Range) -> Scope:
    """With the parameter as the axis, and with x, inside I, as one more parameter."""
    axis, others = claim.scope.axis, claim.scope.without(claim.name).ranges
    swapped = Axis(claim.name, span)
    ensure(swapped.span.value is None, "the parameter does not vary")
    return swapped.scope({**others, axis.name: axis.line.hull})


def as_sum(formula: Expr) -> Expr:
    """Inside I a blend is the sum of its terms."""
    return node("add", *formula.args) if formula.op == "blend" else formula


@rule("point by point")
def sections(
    claim: Dependence, proof: Premises, span: Range, equal: Expr, filler: Expr, by_limit: bool
) -> None:
    """Premises: `where` is false when the parameter is outside `span`. Let g be `equal` where
    `where` holds, and `filler` elsewhere. For each x inside I, g has the property in the parameter,
    on all of `span`. With `by_limit`, the property is not strict, f is continuous, and f − `equal`
    is zero. Otherwise `equal` is the formula, f is a real function, and at each closed end of I the
    formula is defined as typed, and g has the property.
    Conclusion: f(x) has the property in the parameter, at each x of I.
    """
    _about(claim, True)
    axis, inside, whole = claim.scope.axis, along_parameter(claim, span), as_sum(claim.formula)
    ensure(not (by_limit and claim.property in STRICTLY), "a limit need not be strict")
    ensure("blend" not in (equal.op, filler.op), "a blend is no part of a formula")
    for gap, signs in bounds(sym(claim.name), span):
        if outside := claim.scope.assuming(gap, ANY ^ signs):
            ensure(not Reader(proof, outside).decides(claim.where), "the span leaves values out")
    real = Shape("defined", True, claim.formula, claim.scope, claim.where)
    proof.require(replace(real, property="continuous") if by_limit else real)
    if equal is not whole:
        ensure(by_limit, "the ends need the formula itself")
        gap = node("add", whole, node("mul", MINUS_ONE, equal))
        proof.require(replace(real, property="zero", formula=gap))
    filled = equal if filler is equal else node("Piecewise", equal, claim.where, filler, TRUE)
    proof.require(Shape(claim.property, True, filled, inside))
    for end in () if by_limit else axis.closed_ends:
        proof.require(replace(real, formula=substitute(whole, {axis.name: end})))
        at_end = substitute(filled, {axis.name: end})
        proof.require(Shape(claim.property, True, at_end, inside.without(axis.name)))


@rule("by its values at {0}, for {1}")
def counterexample_in_parameter(
    claim: Dependence, proof: Premises, place: Expr, values: Terms
) -> None:
    """Premises: `values` are two or three rising numbers in the range of the only parameter, and
    meet `where`. At them, the values of f at the number `place` break the inequality that defines
    the property.
    Conclusion: f(`place`) lacks the property in the parameter.
    """
    _about(claim, False)
    (span,), point = claim.scope.ranges.values(), claim.scope.axis.scope()
    ensure(all(x.op == "num" for x in (place, *values)), "the points must be numbers")
    ensure(all(span.holds(x.number) for x in values), "a value is outside the range")
    in_order(values, CHORD if claim.property in CURVED else 2, point, proof)
    heights = []
    for value in values:  # the first formula is defined only if the value meets `where`
        proof.term_of(node("Piecewise", PI, substitute(claim.where, {claim.name: value})), point)
        heights += values_at(substitute(claim.formula, {claim.name: value}), (place,), point, proof)
    (margin,) = margins(STRICTLY.get(claim.property, claim.property), values, heights)
    proof.signed(margin, NONNEGATIVE if claim.property in STRICTLY else POSITIVE, point)
