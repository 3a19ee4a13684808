"""Where a valley has its bottom, as a formula in the parameters."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from riskproofs.formula.tree import TRUE, Expr, node, num, substitute, subterms
from riskproofs.kernel.claims import Profile, Shape
from riskproofs.kernel.rules.cases import elimination
from riskproofs.kernel.rules.shapes import also
from riskproofs.kernel.scopes import Axis, Scope
from riskproofs.kernel.signs import NONNEGATIVE, NONPOSITIVE, Signs
from riskproofs.prover.algebra.forms import relation, simplified
from riskproofs.prover.algebra.solving import as_linear
from riskproofs.prover.sampling.points import MIDDLE, along
from riskproofs.prover.scouting.outlines import looks
from riskproofs.prover.search import Search, Stuck, by
from riskproofs.prover.tactics.cases import end_split, split_for, tidyings
from riskproofs.prover.tactics.layout import IMPLICIT, turning_points


def pivot_candidates(search: Search, claim: Shape) -> Iterator[Expr]:
    """Formulas for the pivot of a valley, the neatest first."""
    axis = claim.scope.axis
    for part in subterms(claim.formula):  # the corner of an Abs, with no need for cases
        if part.op == "Abs" and claim.scope.box and (line := as_linear(*part.args, axis.name)):
            yield simplified(line.zero, axis.scope())
    explicit = None
    with suppress(Stuck), search.allowing((search.ceiling - search.spent) // 2):
        explicit = _located(search, claim.formula, claim.scope)
    if explicit:
        yield from _neatest_first(explicit, axis)
    with search.nested(IMPLICIT):
        found = _located(search, claim.formula, claim.scope)
    yield found


def _neatest_first(found: Expr, axis: Axis) -> Iterator[Expr]:
    """Cases with one moving pivot may amount to that one, kept within the closed ends."""
    values = [v for part in subterms(found) if part.op == "Piecewise" for v in part.args[::2]]
    moving = [v for v in dict.fromkeys(values) if v.op not in ("Piecewise", "num")]
    if len(moving) == 1:
        for end in axis.closed_ends:
            moving += [node("Max" if end is axis.line.lo else "Min", v, end) for v in moving]
        yield from moving
    yield found


def _located(search: Search, formula: Expr, scope: Scope) -> Expr:
    """The pivot, case by case. Raises `Stuck` if the bottom is at an open end."""
    claim, axis = Shape("dominant", True, formula, scope), scope.axis
    fixed = [by(elimination, name, num(r.value)) for name, r in scope.box if r.value is not None]
    if tidying := next(chain(fixed, tidyings(search, scope)), None):
        if tidying.rule is not elimination or not (rest := scope.given(*tidying.arguments)):
            return next(iter(axis.closed_ends), along(axis.line, MIDDLE))  # there is no such case
        return _located(search, substitute(formula, dict([tidying.arguments])), rest)
    for end in axis.closed_ends:
        property = "nondecreasing" if end is axis.line.lo else "nonincreasing"
        if looks(search, property, formula, scope) and search.can(also(claim, property)):
            return end
    try:
        for place in turning_points(search, formula, scope):
            if search.can(Shape("pivot_at", True, formula, scope, data=(place,))):
                return place
        for cell in search.require(Profile(formula, scope)).cells:
            if axis.name not in cell.slope.free:
                search.which(cell.slope, (NONNEGATIVE, NONPOSITIVE), scope)
        mixed = None
    except Stuck as failure:
        mixed = failure.mixed
    if not (split := split_for(search, scope, mixed) or end_split(scope)):
        raise Stuck
    return _by_cases(search, claim, *split.arguments)


def _by_cases(search: Search, claim: Shape, term: Expr, parts: tuple[Signs, ...]) -> Expr:
    cases: dict[Expr, Signs] = {}
    for signs in parts:
        if scope := claim.scope.assuming(term, signs):
            place = _located(search, claim.formula, scope)
            cases[place] = cases.get(place, 0) | signs
    branches = [part for place, signs in cases.items() for part in (place, relation(term, signs))]
    return branches[0] if len(cases) == 1 else node("Piecewise", *branches[:-1], TRUE)
