"""Candidates for the inflection point and the fixed point, as formulas in the parameters."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from flint import fmpq

from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.tree import Expr, fold, num, substitute
from riskproofs.kernel.answers import Cell, Layout
from riskproofs.kernel.claims import Profile, Shape
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.statements import Values
from riskproofs.prover.algebra.rationals import near
from riskproofs.prover.sampling.points import MIDDLE, along
from riskproofs.prover.scouting.places import sign_changes
from riskproofs.prover.search import Search
from riskproofs.prover.tactics.layout import zeros_on

LOOK_WORK = 300_000
EXACT_GAP, MAX_DENOMINATOR = fmpq(1, 10**15), 100  # for a logarithm that may be rational
Vanishing = Callable[[Cell], Expr]  # the term whose zero is sought


def inflection_candidates(search: Search, claim: Shape, usual: Values) -> Iterator[Expr]:
    yield from _candidates(search, claim, usual, lambda cell: cell.curvature)
    for cell in _cells(search, claim):  # along a straight stretch any point will do
        if cell.curvature.op == "num":
            yield along(cell.line, MIDDLE)


def fixed_point_candidates(search: Search, claim: Shape, usual: Values) -> Iterator[Expr]:
    return _candidates(search, claim, usual, lambda cell: cell.term - claim.scope.axis.symbol)


def _cells(search: Search, claim: Shape) -> tuple[Cell, ...]:
    with suppress(*REFUSALS):
        layout: Layout = search.require(Profile(claim.formula, claim.scope))
        return layout.cells
    return ()


def _candidates(search: Search, claim: Shape, usual: Values, term: Vanishing) -> Iterator[Expr]:
    """A place that is found at the `usual` parameter values may serve for all of them."""
    point, found = claim.scope.axis.scope(), list[Expr]()
    with suppress(*REFUSALS), search.allowing(LOOK_WORK):
        for cell in _cells(search, Shape("defined", True, substitute(claim.formula, usual), point)):
            if term(cell).free:
                found += sign_changes(search, term(cell), cell.line, point)
    for place in found:
        yield from _closed_forms(place) if place.op == "root" else [place]
    for cell in _cells(search, claim):
        moving: list[Expr] = []
        with suppress(*REFUSALS), search.allowing(LOOK_WORK):
            moving = zeros_on(search, term(cell), cell.line, claim.scope) if claim.scope.box else []
        yield from moving
    yield from [] if claim.scope.box else [place for place in found if place.op == "root"]
    yield from (
        cell.line.hi for cell in _cells(search, claim)[:-1] if isinstance(cell.line.hi, Expr)
    )


def _closed_forms(root: Expr) -> Iterator[Expr]:
    """A simple rational power of e that agrees with it, or with its distance from 1."""
    for flipped in (False, True):
        logarithm = (1 - ball(root) if flipped else ball(root)).log()
        if logarithm.is_finite() and (power := near(logarithm, EXACT_GAP)).q <= MAX_DENOMINATOR:
            yield 1 - fold("exp", num(power)) if flipped else fold("exp", num(power))
