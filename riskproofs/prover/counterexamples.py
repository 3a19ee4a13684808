"""Refuting a property at fixed parameter values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

from riskproofs.formula.tree import num
from riskproofs.kernel.answers import Jump
from riskproofs.kernel.claims import Profile, Shape
from riskproofs.kernel.errors import REFUSALS
from riskproofs.prover.samples import Point
from riskproofs.prover.search import Attempt, Search, Stuck, by
from riskproofs.prover.witnesses import Graph

SCOUTING_WORK = 120_000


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


def _ideas(search: Search, claim: Shape, care: Care, leads: Sequence[Point]) -> Iterator[Attempt]:
    property = claim.property
    if property == "continuous":
        for i, move in enumerate(search.require(Profile(claim.formula, claim.scope)).moves):
            if isinstance(move, Jump) and move.start is not move.finish:
                yield by("discontinuity", i)
        return
    if (Graph, claim.formula) not in search.notes:
        search.notes[Graph, claim.formula] = Graph(search, claim.formula)
    graph: Graph = search.notes[Graph, claim.formula]
    if property == "defined":
        yield from [by("undefined_point", place)] if (place := graph.fault()) else []
        return
    points = graph.quick_witness(property)
    if not points and care >= Care.CLOSE:
        graph.suspect(leads)
        points = graph.witness(property, deep=care >= Care.THOROUGH)
    if not points and care is Care.PROVING and leads and (point := _stuck_at(search, claim)):
        graph.suspect([point])
        points = graph.witness(property, deep=True)
    if points:
        yield by("counterexample", tuple(map(num, points)))
    elif care >= Care.CLOSE and property != "dominant":
        yield from (by("mean_value_counterexample", places) for places in graph.stretches(property))


def _stuck_at(search: Search, claim: Shape) -> Point | None:
    with search.allowing(SCOUTING_WORK):
        try:
            search.require(replace(claim, holds=True))
        except Stuck as failure:
            return failure.point if failure.point and "p" in failure.point else None
    return None
