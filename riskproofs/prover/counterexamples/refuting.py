"""Refuting a property at fixed parameter values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

from riskproofs.formula.tree import Expr, num
from riskproofs.kernel.answers import Jump
from riskproofs.kernel.claims import Profile, Shape
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.rules.curves import no_rise, opposite_bends, other_curvature
from riskproofs.kernel.rules.refutations import (
    counterexample,
    discontinuity,
    mean_value_counterexample,
    undefined_point,
)
from riskproofs.kernel.rules.shapes import BENT, STRICTLY
from riskproofs.kernel.scopes import Scope
from riskproofs.prover.algebra.rationals import simplest
from riskproofs.prover.counterexamples.graph import Graph
from riskproofs.prover.sampling.points import Point
from riskproofs.prover.scouting.places import approximately
from riskproofs.prover.search import Idea, Memory, Search, Stuck, by
from riskproofs.prover.tactics.curves import flat_places, inner_jumps, other_curvatures

SCOUTING_WORK = 120_000
_GRAPHS = Memory[tuple[Expr, Scope], Graph]()


class Care(IntEnum):
    """How hard to look."""

    QUICK = 0  # at simple points
    CLOSE = 1  # around knots and dips too
    THOROUGH = 2  # and extremely near the ends
    PROVING = 3  # and where an attempt at a proof fails


def refutes(search: Search, claim: Shape, care: Care, leads: Sequence[Point] = ()) -> bool:
    """`leads` are places where a proof got stuck."""
    try:
        return any(not search.failure_of(claim, how) for how in _ideas(search, claim, care, leads))
    except REFUSALS:
        return False


def _ideas(search: Search, claim: Shape, care: Care, leads: Sequence[Point]) -> Iterator[Idea]:
    property = claim.property
    if property == "continuous":
        for i, move in enumerate(search.require(Profile(claim.formula, claim.scope)).moves):
            if isinstance(move, Jump) and move.start is not move.finish:
                yield by(discontinuity, i)
        return
    graphs, key = _GRAPHS.of(search), (claim.formula, claim.scope)
    graph = graphs.get(key) or graphs.setdefault(key, Graph(search, *key))
    if property == "defined":
        yield from [by(undefined_point, place)] if (place := graph.fault()) else []
        return
    if property in STRICTLY or property in BENT:
        yield from (_ties if property in STRICTLY else _bends)(search, claim, graph, care)
        return
    points = graph.quick_witness(property)
    if not points and care >= Care.CLOSE:
        graph.suspect(leads)
        points = graph.witness(property, deep=care >= Care.THOROUGH)
    if not points and care is Care.PROVING and leads and (point := _stuck_at(search, claim)):
        graph.suspect([point])
        points = graph.witness(property, deep=True)
    if points:
        yield by(counterexample, tuple(map(num, points)))
    elif care >= Care.CLOSE and property != "dominant":
        yield from (by(mean_value_counterexample, places) for places in graph.stretches(property))


def _ties(search: Search, claim: Shape, _graph: Graph, _care: Care) -> Iterator[Idea]:
    """Against strict monotonicity, where the weak kind was not refuted: a flat stretch."""
    for lo, hi in flat_places(search, claim):
        x, y = approximately(lo), approximately(hi)
        yield by(no_rise, (num(simplest(x, (2 * x + y) / 3)), num(simplest((x + 2 * y) / 3, y))))


def _bends(search: Search, claim: Shape, graph: Graph, care: Care) -> Iterator[Idea]:
    """Against an S shape, or an inverse one."""
    yield from (by(discontinuity, i) for i in inner_jumps(search, claim))
    if points := graph.bends(*BENT[claim.property], closely=care >= Care.CLOSE):
        yield by(opposite_bends, tuple(map(num, points)))
    others = other_curvatures(search, claim)
    yield from (by(other_curvature, x) for x in others if x not in BENT or care >= Care.CLOSE)


def _stuck_at(search: Search, claim: Shape) -> Point | None:
    with search.allowing(SCOUTING_WORK):
        try:
            search.require(replace(claim, holds=True))
        except Stuck as failure:
            return failure.point if claim.scope.axis.name in (failure.point or ()) else None
    return None
