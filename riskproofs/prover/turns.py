"""Where ρ turns: its pivot, and its monotone pieces."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from riskproofs.formula.calculus import derivative
from riskproofs.formula.tree import ONE, TRUE, ZERO, Expr, node, substitute, subterms
from riskproofs.kernel.claims import Profile, Shape, Trends, Which
from riskproofs.kernel.rules.shapes import also
from riskproofs.kernel.scopes import Scope, relevant
from riskproofs.kernel.signs import NONNEGATIVE, NONPOSITIVE, NULL, Signs
from riskproofs.prover.cases import closed_ends, split_on, tidied
from riskproofs.prover.conditions import relation
from riskproofs.prover.forms import simplified
from riskproofs.prover.layouts import IMPLICIT, MAX_KNOTS, inserted, zeros_on
from riskproofs.prover.outlines import looks
from riskproofs.prover.samples import linear_bound
from riskproofs.prover.search import Attempt, Attempts, Search, Stuck, by, tactic
from riskproofs.prover.unit import UNIT_AXIS


def turning_points(search: Search, formula: Expr, scope: Scope) -> tuple[Expr, ...]:
    """Knots between which the slope keeps its sign."""
    layout = search.require(Profile(formula, scope))
    knots = [knot.place for knot in layout.knots]
    for whole, term in layout.cells:
        slope, waiting = derivative(term), [whole]
        while waiting and len(knots) < MAX_KNOTS:
            line = waiting.pop()
            points = relevant(line.over(scope), slope.free)
            if slope.op == "num" or search.can(
                Which(slope, (NULL, NONNEGATIVE, NONPOSITIVE), points)
            ):
                continue
            before = len(knots)
            for place in zeros_on(search, slope, line, scope):
                knots = inserted(search, knots, place, scope)
            inside = knots[knots.index(line.lo) : knots.index(line.hi) + 1]
            if len(knots) > before and len(inside) > 2:
                waiting += [UNIT_AXIS.between(lo, hi) for lo, hi in pairwise(inside)]
    return tuple(knots[1:-1])


@tactic(Trends)
def trends(search: Search, claim: Trends) -> Attempts:
    raise (yield by("monotone_pieces", turning_points(search, claim.formula, claim.scope)))


def pivot_candidates(search: Search, claim: Shape) -> Iterator[Expr]:
    """Formulas for the pivot of a valley, the neatest first."""
    for part in subterms(claim.formula):  # the corner of an Abs, with no need for cases
        if part.op == "Abs" and claim.scope.box and (corner := _corner(part.args[0])):
            yield corner
    explicit = None
    with suppress(Stuck), search.allowing((search.ceiling - search.spent) // 2):
        explicit = _located(search, claim)
    if explicit:
        yield from _neatest_first(explicit)
    with search.nested(IMPLICIT):
        found = _located(search, claim)
    yield found


def _corner(term: Expr) -> Expr | None:
    line = linear_bound(term, "p")
    return line and simplified(line[1])


def _neatest_first(found: Expr) -> Iterator[Expr]:
    values = [v for part in subterms(found) if part.op == "Piecewise" for v in part.args[::2]]
    inner = [v for v in dict.fromkeys(values) if v.op not in ("Piecewise", "num")]
    if len(inner) == 1:
        yield inner[0]
        above = node("Max", inner[0], ZERO)
        yield from (above, node("Min", inner[0], ONE), node("Min", above, ONE))
    yield found


def _located(search: Search, claim: Shape) -> Expr:
    """The pivot, case by case."""
    scope = claim.scope
    if tidying := _first(tidied(search, claim)):
        if tidying.rule != "elimination" or not (rest := scope.given(*tidying.arguments)):
            return ZERO  # there is no such case
        formula = substitute(claim.formula, dict([tidying.arguments]))
        return _located(search, Shape("dominant", True, formula, rest))
    for property, place in (("nondecreasing", ZERO), ("nonincreasing", ONE)):
        if looks(search, property, claim.formula, scope) and search.can(also(claim, property)):
            return place
    try:
        for place in turning_points(search, claim.formula, scope):
            if search.can(Shape("pivot_at", True, claim.formula, scope, data=(place,))):
                return place
        for _, term in search.require(Profile(claim.formula, scope)).cells:
            if "p" not in derivative(term).free:
                search.which(derivative(term), (NONNEGATIVE, NONPOSITIVE), scope)
        mixed = None
    except Stuck as failure:
        mixed = failure.mixed
    split = _first(split_on(search, claim, mixed)) or _first(closed_ends(claim))
    if not split:
        raise Stuck
    return _by_cases(search, claim, *split.arguments)


def _first(attempts: Attempts) -> Attempt | None:
    first = next(attempts, None)
    attempts.close()
    return first


def _by_cases(search: Search, claim: Shape, term: Expr, parts: tuple[Signs, ...]) -> Expr:
    cases: dict[Expr, Signs] = {}
    for signs in parts:
        if scope := claim.scope.assuming(term, signs):
            place = _located(search, Shape("dominant", True, claim.formula, scope))
            cases[place] = cases.get(place, 0) | signs
    branches = [part for place, signs in cases.items() for part in (place, relation(term, signs))]
    return branches[0] if len(cases) == 1 else node("Piecewise", *branches[:-1], TRUE)
