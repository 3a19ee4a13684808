"""Properties that f lacks, at every parameter value in the scope.

A formula that is undefined somewhere has no property at all, so none of these rules need show that
it is defined elsewhere.
"""

from itertools import pairwise
from math import isnan

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr
from riskproofs.kernel.answers import Cell, Jump, Undefined
from riskproofs.kernel.claims import Shape, Somewhere, Terms, Value
from riskproofs.kernel.errors import Rejected, ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.registry import rule
from riskproofs.kernel.rules.shapes import BENT, CURVED, MONOTONE, about, layout_of, slope_at
from riskproofs.kernel.signs import NONZERO, POSITIVE, STRICT, mirrored

# The strict sign, of f' or of f'', that each property forbids.
FORBIDDEN = {property: mirrored(letter) for property, letter in (MONOTONE | CURVED).items()}


def _derivative_for(property: str, cell: Cell) -> Expr:
    return cell.slope if property in MONOTONE else cell.curvature


def _in_order(claim: Shape, places: Terms, proof: Premises) -> None:
    ensure(len(places) == (2 if claim.property in MONOTONE else 3), "the wrong number of points")
    for x, y in pairwise(places):
        proof.signed(y - x, POSITIVE, claim.scope)


def margins(property: str, places: Terms, values: list[Expr]) -> list[Expr]:
    """The terms that are all positive when these points are a witness against the property."""
    if property in MONOTONE:
        a, b = values
        return [a - b if property == "nondecreasing" else b - a]
    (x, y, z), (a, b, c) = places, values
    if property == "dominant":
        return [b - a, b - c]
    above_chord = (z - x) * b - (z - y) * a - (y - x) * c
    return [above_chord if property == "convex" else -above_chord]


@rule("since it has no value at {0}")
def undefined_point(claim: Shape, proof: Premises, place: Expr) -> None:
    """Premises: f has no value at `place`, a point of I.
    Conclusion: f is not a real function on I.
    """
    about(claim, False, "defined")
    value = proof.require(Value(claim.formula, place, claim.scope))
    ensure(isinstance(value, Undefined), "the formula is defined there")


@rule("by its values at {0}")
def counterexample(claim: Shape, proof: Premises, places: Terms) -> None:
    """Premises: `places` are two or three rising points of I, at which the values of f strictly
    break the inequality that defines the property.
    Conclusion: f is not monotone, convex, concave or quasiconvex, as claimed.
    """
    about(claim, False, *FORBIDDEN, "dominant")
    _in_order(claim, places, proof)
    values = [proof.require(Value(claim.formula, place, claim.scope)) for place in places]
    ensure(all(isinstance(value, Expr) for value in values), "the formula is undefined at a point")
    for margin in margins(claim.property, places, values):
        proof.signed(margin, POSITIVE, claim.scope)


@rule("by the sign of a derivative between {0}")
def mean_value_counterexample(claim: Shape, proof: Premises, places: Terms) -> None:
    """Premises: `places` are two or three rising numbers inside I. From the first to the last, f is
    one term, whose first or second derivative has strictly the wrong sign.
    Conclusion: those points are a counterexample, though f's values there may be out of reach.
    """
    about(claim, False, *FORBIDDEN)
    ensure(all(place.op == "num" for place in places), "the points must be numbers")
    _in_order(claim, places, proof)
    axis, first, last = claim.scope.axis, places[0], places[-1]
    for place in (first, last):
        proof.on_line(place, axis.line, claim.scope)
    points = claim.scope.with_range(axis.name, Range(first.number, last.number))
    term = proof.term_of(claim.formula, points)
    slope = _derivative_for(claim.property, Cell(axis.between(first, last), term))
    proof.signed(slope, STRICT[FORBIDDEN[claim.property]], points)


@rule("since a derivative has the wrong sign somewhere")
def derivative_of_wrong_sign(claim: Shape, proof: Premises, cell: int) -> None:
    """Premises: somewhere in cell number `cell`, f′ or f″ has strictly the wrong sign.
    Conclusion: f is not monotone, convex or concave, as claimed.
    """
    about(claim, False, *FORBIDDEN)
    chosen = layout_of(claim, proof).cells[cell]
    slope = _derivative_for(claim.property, chosen)
    proof.require(Somewhere(slope, FORBIDDEN[claim.property], chosen.line, claim.scope))


@rule("since it rises somewhere and falls later")
def rise_then_fall(claim: Shape, proof: Premises, rising: int, falling: int, upper: bool) -> None:
    """Premises: f′ > 0 somewhere in cell number `rising`, and f′ < 0 somewhere in the later cell
    `falling`. If they are one cell, the rise is at its lower end or the fall at its `upper` end.
    Conclusion: f is not quasiconvex.
    """
    about(claim, False, "dominant")
    ensure(0 <= rising <= falling, "the fall must come later")
    cells = layout_of(claim, proof).cells
    for cell, letter, pinned in ((cells[rising], "+", not upper), (cells[falling], "-", upper)):
        end = upper if pinned and rising == falling else None
        proof.require(Somewhere(cell.slope, letter, cell.line, claim.scope, end))


@rule("since its slope changes the wrong way at a kink")
def kink_of_wrong_sign(claim: Shape, proof: Premises, cell: int) -> None:
    """Premises: f′ falls strictly across the knot after cell number `cell`.
    Conclusion: f is not convex. Likewise for concave.
    """
    about(claim, False, *CURVED)
    left, right = list(pairwise(layout_of(claim, proof).cells))[cell]
    before, after = slope_at(left, True, claim, proof), slope_at(right, False, claim, proof)
    proof.rise(before, after, STRICT[FORBIDDEN[claim.property]], claim.scope)


@rule("since it jumps")
def discontinuity(claim: Shape, proof: Premises, number: int) -> None:
    """Premises: move `number` of the layout is a jump whose limit does not exist, or one that the
    property forbids: any for continuity, one down for non-decreasing, any inside I for convexity or
    an S shape, and for convexity one that leaves an end's value below its limit.
    Conclusion: f lacks the property. Likewise for non-increasing and concave.
    """
    about(claim, False, "continuous", *FORBIDDEN, *BENT)
    jump = layout_of(claim, proof).moves[number]
    if not isinstance(jump, Jump):
        raise Rejected("there is no such jump")
    if isinstance(jump.size, float) and isnan(jump.size):
        return  # no limit, where each of these properties would give one
    ensure(not (claim.property in BENT and jump.knot.is_end), "an S shape may jump at an end")
    signs = NONZERO
    if claim.property in MONOTONE:
        signs = STRICT[FORBIDDEN[claim.property]]
    elif claim.property in CURVED and jump.knot.is_end:
        signs = STRICT[(CURVED if jump.leaves else FORBIDDEN)[claim.property]]
    proof.rise(jump.start, jump.finish, signs, claim.scope)
