"""Deciding a claim: a proof, a counterexample, or neither."""

from collections.abc import Iterable
from itertools import islice

from riskproofs.kernel.statements import Proof, Statement
from riskproofs.prover.counterexamples.points import Exact, Terrain
from riskproofs.prover.questions.decisions import Decider

PROOF_SHARE, POINT_SHARE = 4, 0.05  # of one question's budget
MAX_SUSPECTS = 30  # of one kind


def decide(decider: Decider) -> Proof | None:
    """Look at simple points, try to prove it, and then look where the proof got stuck."""
    landscape = Terrain(decider.search, decider.subject)
    found = refutation(decider, landscape.simple()) or decider.prove(Statement("true"), PROOF_SHARE)
    if found:
        return found
    stuck, resisted = decider.last, decider.search.resisted
    leads = [point for point in (stuck.point, resisted and resisted.point) if point]
    found = (
        refutation(decider, landscape.beside(leads))
        or refutation(decider, landscape.beside(landscape.lowest()))
        or refutation(decider, landscape.special())
    )
    decider.last = stuck
    return found


def refutation(decider: Decider, points: Iterable[Exact]) -> Proof | None:
    """At the first of these points at which the claim provably fails."""
    with decider.trying():
        for point in islice(points, MAX_SUSPECTS):
            values = tuple(point[name] for name in decider.subject.ranges)
            if found := decider.prove(Statement("true", "fails", data=values), POINT_SHARE):
                return found
    return None
