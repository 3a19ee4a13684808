"""Finer properties of f: strict monotonicity, one inflection, and a fixed point."""

from itertools import pairwise

from riskproofs.formula.tree import Expr
from riskproofs.kernel.answers import known
from riskproofs.kernel.claims import Pattern, Shape, Somewhere, Terms, Value
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.registry import rule
from riskproofs.kernel.rules.refutations import margins
from riskproofs.kernel.rules.shapes import (
    BENT,
    CURVED,
    MONOTONE,
    STRICTLY,
    about,
    also,
    datum,
    layout_of,
    slope_at,
)
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE, WEAK, opposite

BENT_AT = {f"{name}_at": curvatures for name, curvatures in BENT.items()}
CHORD = 3  # points


def values_at(formula: Expr, places: Terms, scope: Scope, proof: Premises) -> list[Expr]:
    values = [proof.require(Value(formula, place, scope)) for place in places]
    ensure(all(isinstance(value, Expr) for value in values), "the formula is undefined at a point")
    return values


def in_order(places: Terms, count: int, scope: Scope, proof: Premises) -> None:
    ensure(len(places) == count, "the wrong number of points")
    for x, y in pairwise(places):
        proof.signed(y - x, POSITIVE, scope)


@rule("since it is monotone, and constant on no stretch")
def strict_monotonicity(claim: Shape, proof: Premises) -> None:
    """Premises: f is non-decreasing, and f′ > 0 somewhere in each cell.
    Conclusion: f is strictly increasing, as the zeros of an analytic function other than 0 are
    isolated. Likewise for strictly decreasing.
    """
    about(claim, True, *STRICTLY)
    weak = STRICTLY[claim.property]
    proof.require(also(claim, weak))
    for cell in layout_of(claim, proof).cells:
        proof.require(Somewhere(cell.slope, MONOTONE[weak], cell.line, claim.scope))


@rule("by its values at {0}")
def no_rise(claim: Shape, proof: Premises, places: Terms) -> None:
    """Premises: `places` are two rising points of I, and f is no greater at the second.
    Conclusion: f is not strictly increasing. Likewise for strictly decreasing.
    """
    about(claim, False, *STRICTLY)
    in_order(places, 2, claim.scope, proof)
    values = values_at(claim.formula, places, claim.scope, proof)
    (margin,) = margins(STRICTLY[claim.property], places, values)
    proof.signed(margin, NONNEGATIVE, claim.scope)


@rule("from the sign of its second derivative on each side of a point")
def inflection(claim: Shape, proof: Premises, through: Terms, cell: int, inside: bool) -> None:
    """Premises: f has no jump inside I; `through` hints at its knots. The turn is `inside` the cell
    number `cell`, where f″ ≤ 0 and then f″ ≥ 0, and then f has no jump at all; or it is the inner
    knot after that cell. Before the turn f″ ≤ 0, no kink goes up, and an end's value is at most
    its limit; after it, the reverse. Either the claim names that knot, or f is neither convex nor
    concave.
    Conclusion: f is concave up to a point inside I, and convex from there. Likewise for an S shape.
    """
    about(claim, True, *BENT, *BENT_AT)
    scope, layout = claim.scope, layout_of(claim, proof, through)
    first, second = (CURVED[name] for name in (BENT | BENT_AT)[claim.property])
    ensure(cell < len(layout.cells) - (not inside), "there is no such turn")
    for jump in layout.jumps:
        at_end = opposite(WEAK[first]) if jump.leaves else WEAK[second]
        proof.rise(
            jump.start, jump.finish, NULL if inside or not jump.knot.is_end else at_end, scope
        )
    for i, each in enumerate(layout.cells):
        if inside and i == cell:
            proof.require(Pattern(each.curvature, first + second, each.line, scope))
        else:
            proof.signed(
                each.curvature, WEAK[first if i <= cell else second], each.line.over(scope)
            )
    for i, (before, after) in enumerate(pairwise(layout.cells)):
        if inside or i != cell:
            slopes = slope_at(before, True, claim, proof), slope_at(after, False, claim, proof)
            proof.rise(*slopes, WEAK[first if i < cell else second], scope)
    if claim.property in BENT_AT:
        ensure(not inside, "the claim names a point")
        proof.rise(layout.cells[cell].line.hi, datum(claim, 0, proof), NULL, scope)
    else:
        for curvature in CURVED:
            proof.require(Shape(curvature, False, claim.formula, scope))


@rule("since it is {0}")
def other_curvature(claim: Shape, proof: Premises, other: str) -> None:
    """Premises: f has the property `other`: it is convex, concave or S-shaped.
    Conclusion: f is not inverse-S-shaped. Likewise with the two shapes exchanged.
    """
    about(claim, False, *BENT)
    ensure(other in (*CURVED, *BENT) and other != claim.property, "that does not exclude it")
    proof.require(also(claim, other))


def chord_margins(property: str, places: Terms, values: list[Expr]) -> list[Expr]:
    """Both are positive when three points, and three more, bend against an S or an inverse S."""
    first, second = BENT[property]
    before = margins(first, places[:CHORD], values[:CHORD])
    return before + margins(second, places[CHORD:], values[CHORD:])


@rule("by its values at {0}")
def opposite_bends(claim: Shape, proof: Premises, places: Terms) -> None:
    """Premises: `places` are six rising points of I. The first three are a counterexample to
    concavity, and the last three to convexity.
    Conclusion: f is not inverse-S-shaped. Likewise for an S shape.
    """
    about(claim, False, *BENT)
    in_order(places, 2 * CHORD, claim.scope, proof)
    values = values_at(claim.formula, places, claim.scope, proof)
    for margin in chord_margins(claim.property, places, values):
        proof.signed(margin, POSITIVE, claim.scope)


@rule("by its value there")
def fixed_point(claim: Shape, proof: Premises) -> None:
    """Premises: f is a real function, the claim's point c is inside I, and f(c) = c. If c is to be
    the only one, f(x) ≠ x on each cell and at each other inner knot.
    Conclusion: c is a fixed point of f, or its only one inside I.
    """
    about(claim, True, "fixed_at", "only_fixed_at")
    scope, point = claim.scope, datum(claim, 0, proof)
    proof.require(also(claim, "defined"))
    proof.on_line(point, scope.axis.line, scope)
    (value,) = values_at(claim.formula, (point,), scope, proof)
    proof.signed(value - point, NULL, scope)
    if claim.property == "only_fixed_at":
        layout = layout_of(claim, proof, (point,))
        for line, term in layout.cells:
            proof.signed(term - scope.axis.symbol, NONZERO, line.over(scope))
        for knot in layout.knots:
            if not knot.is_end and proof.which(knot.place - point, (NULL, NONZERO), scope) != NULL:
                proof.rise(knot.place, known(knot.value), NONZERO, scope)
