"""Deciding a claim: a proof, a counterexample, or neither."""

from collections.abc import Iterable
from itertools import islice

from riskproofs.kernel.statements import Proof, Statement
from riskproofs.prover.counterexamples.points import Exact, Terrain
from riskproofs.prover.questions.decisions import Decider

QUICK_SHARE, PROOF_SHARE, POINT_SHARE = 0.4, 6, 0.05  # of one question's budget
MAX_SUSPECTS = 30  # of one kind


def decide(decider: Decider) -> Proof | None:
    """Look at simple points, try to prove it, and then hunt for a counterexample.

    In several variables a failing proof is slow, so the hunt comes after only a short try.
    """
    terrain, holds = Terrain(decider.search, decider.subject), Statement("true")
    several = len(terrain.free) > 1
    found = refutation(decider, terrain.simple()) or decider.prove(
        holds, QUICK_SHARE if several else PROOF_SHARE
    )
    found = found or _hunt(decider, terrain, thorough=True)
    if found or not several:
        return found
    decider.search.start_over()
    return decider.prove(holds, PROOF_SHARE) or _hunt(decider, terrain, thorough=False)


def _hunt(decider: Decider, terrain: Terrain, thorough: bool) -> Proof | None:
    """Where the proof got stuck; then wherever the claim is nearest to failing."""
    stuck, resisted = decider.last, decider.search.resisted
    leads = [point for point in (stuck.point, resisted and resisted.point) if point]
    hunts = [terrain.beside(leads)]
    if thorough:
        hunts += [terrain.beside(terrain.lowest()), terrain.beside(terrain.near_ties())]
        hunts += [terrain.on_boundaries(), terrain.special()]
    found = next(filter(None, (refutation(decider, points) for points in hunts)), None)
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
