"""Deciding a shape in a parameter: at every point of the interval, or a point where it fails."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice

from flint import fmpq

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import TRUE, Expr, node, num, substitute
from riskproofs.kernel.claims import Dependence, Shape, Value
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.reading import COMPARISONS
from riskproofs.kernel.rules import families
from riskproofs.kernel.rules.shapes import STRICTLY
from riskproofs.kernel.scopes import Axis, Scope
from riskproofs.kernel.signs import NEGATIVE, NONZERO, POSITIVE
from riskproofs.kernel.statements import Proof, Statement, Values
from riskproofs.prover.algebra.forms import simplified
from riskproofs.prover.algebra.solving import as_linear
from riskproofs.prover.counterexamples.graph import Graph
from riskproofs.prover.questions.decisions import LOOK_SHARE, Decider
from riskproofs.prover.sampling.points import Point, grid, rounded, simple_values
from riskproofs.prover.scouting.outlines import closed_form, doubtful_values, has_integral
from riskproofs.prover.search import Search, by
from riskproofs.prover.tactics.truth import links

FIRST_LOOKS, LATER_LOOKS, FEW_SAMPLED, FEW_VALUES = 6, 200, 4, 4
PROOF_SHARE = 2  # of one question's budget


def decide_dependence(decider: Decider, property: str) -> Proof | None:
    """For a property such as "convex_in_a". The function must be real."""
    (claim,) = Statement(property).claims(decider.subject)
    inside, axis = _along(claim), claim.scope.axis
    box = {**inside.ranges, axis.name: axis.span}
    leads: list[Point] = []
    with decider.trying() as search:
        weak = STRICTLY.get(claim.property, claim.property)
        leads += doubtful_values(search, weak, _admitted(claim), inside)[:FEW_SAMPLED]
    usual = next(grid(box))
    likely = [*islice(grid(box), FIRST_LOOKS), *[x for y in leads for x in rounded(y, usual)]]
    if found := _refuted(decider, property, likely, closely=False):
        return found
    with decider.trying(PROOF_SHARE) as search:
        real = Shape("continuous", True, claim.formula, claim.scope, claim.where)
        by_limit = claim.property not in STRICTLY and search.can(real)
        equal = families.as_sum(claim.formula)
        if by_limit and has_integral(equal):  # no parameter can be the axis inside an integrand
            equal = closed_form(search, equal, _assuming_where(claim))
        for filler in _fillers(search, replace(claim, formula=equal)):
            how = by(families.sections, inside.axis.span, equal, filler, by_limit)
            if not (failure := search.failure_of(claim, how)):
                break
            leads += [failure.point] if failure.point else []
    if claim in decider.search.proofs:
        return decider.prove(Statement(property))
    suspects = [x for lead in leads for x in rounded(lead, usual)]
    found = _refuted(decider, property, [*islice(grid(box), LATER_LOOKS)], closely=False)
    return found or _refuted(decider, property, [*suspects, *likely], closely=True)


def _along(claim: Dependence) -> Scope:
    """The parameter's axis, less the stretches and the ends that `where` plainly leaves out."""
    scope, whole = claim.scope, claim.scope.ranges[claim.name]
    for condition in links(claim.where):
        gap, signs = condition.args[0] - condition.args[1], COMPARISONS[condition.op]
        if gap.free == {claim.name}:
            sides = [scope.assuming(gap, x) for x in (POSITIVE, NEGATIVE) if signs == NONZERO]
            left = [side for side in sides if side] or [scope.assuming(gap, signs) or scope]
            scope = left[0] if len(left) == 1 else scope
    span = scope.ranges[claim.name]
    return families.along_parameter(claim, span if span.value is None else whole)


def _assuming_where(claim: Dependence) -> Scope:
    """Values that `where` admits, on one side of each gap. A closed form there may serve all."""
    scope = claim.scope
    for condition in links(claim.where):
        left, right = condition.args
        signs = POSITIVE if condition.op == "ne" else COMPARISONS[condition.op]
        scope = scope.assuming(left - right, signs) or scope
    return scope


def _admitted(claim: Dependence) -> Expr:
    """The formula, which is undefined where the condition fails."""
    whole = families.as_sum(claim.formula)
    return whole if claim.where is TRUE else node("Piecewise", whole, claim.where)


def _fillers(search: Search, claim: Dependence) -> Iterator[Expr]:
    """For the values that `where` leaves out: the formula itself; or its values at their edges."""
    whole, inside = families.as_sum(claim.formula), _along(claim)
    narrowed = claim.scope.with_range(claim.name, inside.axis.span)
    if claim.where is TRUE or search.can(Shape("defined", True, claim.formula, narrowed)):
        yield whole
    filler = whole
    for condition in links(claim.where):
        if line := as_linear(condition.args[0] - condition.args[1], claim.name):
            edge = _limit_at(search, whole, line.zero, inside)
            edge = edge or substitute(whole, {claim.name: line.zero})
            filler = edge if filler is whole else node("Piecewise", filler, condition, edge, TRUE)
    if claim.where is not TRUE:
        yield filler
        axis = claim.scope.axis  # a map of the interval into itself lies between its ends
        yield from (end for end in (axis.line.lo, axis.line.hi) if isinstance(end, Expr))


def _limit_at(search: Search, formula: Expr, place: Expr, scope: Scope) -> Expr | None:
    """The value or the limit at a number in the axis's range."""
    span = scope.axis.span
    if place.op != "num" or not span.holds(place.number):
        return None
    side = Range(place.number, span.hi, False, span.hi_open)
    axis = Axis(scope.axis.name, span if place.number == span.hi else side)
    claim = Value(formula, place, replace(scope, axis=axis))
    value = search.require(claim) if search.can(claim) else None
    return simplified(value, scope) if isinstance(value, Expr) else None


def _refuted(decider: Decider, property: str, points: list[Values], closely: bool) -> Proof | None:
    """Each point has a place on the axis, and a value of each other parameter that varies."""
    subject = decider.subject
    fixed = {name: x.value for name, x in subject.ranges.items() if x.value is not None}
    with decider.trying():
        for values in map(dict, dict.fromkeys(tuple(point.items()) for point in points)):
            place = values.pop(subject.axis.name)
            statement = Statement(property, "fails at", fixed | values)
            with decider.trying(LOOK_SHARE) as search:
                (claim,) = statement.claims(subject)
                for found in _witnesses(search, claim, place, closely):
                    witness = tuple(map(num, found))
                    how = by(families.counterexample_in_parameter, num(place), witness)
                    if not search.failure_of(claim, how):
                        return decider.prove(statement)
    return None


def _witnesses(
    search: Search, claim: Dependence, place: fmpq, closely: bool
) -> Iterator[tuple[fmpq, ...]]:
    """Values of the parameter that seem to speak against the property, at this place."""
    along, weak = _along(claim).axis, STRICTLY.get(claim.property, claim.property)
    section = substitute(_admitted(claim), {claim.scope.axis.name: num(place)})
    with suppress(*REFUSALS):
        graph = Graph(search, section, along.scope())
        if found := graph.witness(weak, deep=False) if closely else graph.quick_witness(weak):
            yield found
    if claim.property in STRICTLY:  # two values may tie
        yield from combinations(sorted(simple_values(along.span)[:FEW_VALUES]), 2)
