"""Tactics for properties of ρ that hold throughout a scope."""

from __future__ import annotations

from dataclasses import replace

from riskproofs.formula.calculus import derivative
from riskproofs.formula.syntax.parser import CONDITIONS
from riskproofs.formula.tree import ONE, TRUE, Expr, P, operands, replaced, subterms
from riskproofs.kernel.answers import Cell, Jump
from riskproofs.kernel.claims import Shape
from riskproofs.kernel.reading import Reader
from riskproofs.kernel.rules.shapes import (
    CURVED,
    MONOTONE,
    also,
    datum,
    directions,
    layout_of,
    slope_at,
)
from riskproofs.kernel.rules.structure import NEGATED
from riskproofs.kernel.signs import EACH, NONNEGATIVE, NONPOSITIVE, NULL, STRICT, is_part
from riskproofs.prover.cases import natural_splits, split_on, tidied
from riskproofs.prover.failures import refuting
from riskproofs.prover.outlines import doubtful_values, jump_signs, looks
from riskproofs.prover.search import Attempt, Attempts, Outcome, Search, Stuck, by, tactic
from riskproofs.prover.unit import UNIT_AXIS

GLANCE, DETOUR = 60_000, 500_000  # work for a first try, and for a way round that may lead nowhere
_DIRECT = {
    "defined": "everywhere_defined",
    "continuous": "no_jumps",
    "differentiable": "matching_slopes",
    **dict.fromkeys(MONOTONE, "first_derivative_test"),
    **dict.fromkeys(CURVED, "second_derivative_test"),
    **dict.fromkeys(("zero", "self_map"), "pointwise_bounds"),
}


@tactic(Shape)
def shape(search: Search, claim: Shape) -> Attempts:
    if claim.holds and claim.property == "pivot":
        raise (yield by("pivot_lemma"))
    for stronger in (*MONOTONE, "convex") if claim.holds and claim.property == "dominant" else ():
        if replace(claim, property=stronger) in search.proofs:
            yield by("implication", stronger)
    yield from tidied(search, claim)
    failure, left = Stuck(), search.ceiling - search.spent
    can_split = next(natural_splits(claim), None)  # then some work is kept for that
    try:
        with search.allowing(max(left // 2, DETOUR) if can_split else left):
            if claim.where is not TRUE:
                included = Reader(search, claim.scope).decides(claim.where)
                raise (yield by("weakening" if included else "vacuous_truth"))
            yield from (_proving if claim.holds else refuting)(search, claim)
    except Stuck as stuck:
        failure = stuck
    yield from split_on(search, claim, failure.mixed)
    if not failure.final or failure.mixed:
        yield from natural_splits(claim)
    raise failure


def _proving(search: Search, claim: Shape) -> Attempts:
    property, formula, scope = claim.property, claim.formula, claim.scope
    if property == "defined" and search.can(also(claim, "continuous")):
        yield by("implication", "continuous")
    if not looks(search, property, formula, scope):
        raise Stuck(final=True, point=doubtful_values(search, property, formula, scope)[0])
    if property == "dominant":
        stronger = [name for name in (*MONOTONE, "convex") if looks(search, name, formula, scope)]
        for name in sorted(stronger, key=lambda name: also(claim, name) not in search.proofs):
            yield from _briefly(search, by("implication", name))
    # Moving kinks make many cases, which the formula's structure may avoid.
    if scope.box and any(part.op in ("Min", "Max", "Abs") for part in subterms(formula)):
        yield from _by_structure(search, claim)
    failure = Stuck()
    with search.allowing(GLANCE):
        failure = yield from _directly(search, claim)
    if not (failure.mixed or failure.final):
        yield from _by_structure(search, claim)
        failure = yield from _directly(search, claim)
    raise failure


def _briefly(search: Search, attempt: Attempt) -> Attempts:
    with search.allowing(DETOUR):
        yield attempt


def _directly(search: Search, claim: Shape) -> Outcome:
    if claim.property == "dominant":
        return (yield from _valley(search, claim))
    if claim.property != "pivot_at":
        return (yield by(_DIRECT[claim.property]))
    pivot = datum(claim, 0, search)
    for i, knot in enumerate(layout_of(claim, search, (pivot,)).knots):
        if search.which(knot.place - pivot, EACH, claim.scope) == NULL:
            return (yield by("minimum_at_knot", i))
    return Stuck(final=True)


def _runs(search: Search, move: Cell | Jump, claim: Shape) -> set[str]:
    """The runs of rises and falls that a move is seen to have."""
    if isinstance(move, Cell):
        return search.samples(move.line.over(claim.scope), "p").patterns(derivative(move.term))
    seen = jump_signs(search, move, claim.scope)
    return {letter for letter, signs in STRICT.items() if seen & signs}


def _valley(search: Search, claim: Shape) -> Outcome:
    path = layout_of(claim, search).moves
    runs = [_runs(search, move, claim) for move in path]

    turns = [
        turn
        for turn in range(len(path) + 1)
        if all(
            is_part(run, wanted)
            for seen, wanted in zip(runs, directions(path, turn), strict=True)
            for run in seen
        )
    ]
    cells = [i for i, move in enumerate(path) if isinstance(move, Cell)]
    failure = Stuck()
    for turn in sorted(turns, key=lambda turn: turn not in cells)[:3]:  # inside a cell, for choice
        failure = yield by("unimodality", turn)
        if failure.mixed:
            return failure
    if not turns:  # it turns in different cells for different parameter values: find the cases
        for i, move in enumerate(path):
            if isinstance(move, Jump):
                features = [move.size]
            else:
                inner_ends = [False] * (i > 1) + [True] * (i < len(path) - 2)
                features = [slope_at(move, upper, claim, search) for upper in inner_ends]
            for feature in features:
                if isinstance(feature, Expr):
                    search.which(feature, (NONNEGATIVE, NONPOSITIVE), claim.scope)
    return Stuck(point=failure.point)


def _by_structure(search: Search, claim: Shape) -> Attempts:
    formula, property = claim.formula, claim.property
    varying = [arg for arg in operands(formula) if "p" in arg.free]

    def seem(name: str | None, *parts: Expr) -> bool:
        return name is not None and all(looks(search, name, t, claim.scope) for t in parts)

    if formula.op in ("add", "blend") and property in NEGATED and seem(property, *varying):
        yield from _briefly(search, by("sum_of_functions"))
    elif formula.op == "mul" and len(varying) == 1 and property in (*NEGATED, "dominant"):
        yield from _briefly(search, by("scalar_multiple", varying[0]))
    elif formula.op in ("Min", "Max", "Abs") and seem(property, *varying):
        yield from _briefly(search, by("pointwise_extremum"))
    if property not in (*MONOTONE, *CURVED, "dominant"):
        return
    samples = search.samples(UNIT_AXIS.line.over(claim.scope), "p")
    for inner in _inner_parts(formula):
        if not (samples.agree(inner, NONNEGATIVE) and samples.agree(1 - inner, NONNEGATIVE)):
            continue
        outer = replaced(formula, inner, P)
        for trend in MONOTONE:
            needed = property if trend == "nondecreasing" else NEGATED.get(property)
            bends = property not in CURVED or seem(property, outer)
            if seem(needed, inner) and seem(trend, outer) and bends:
                yield from _briefly(search, by("monotone_composition", outer, inner, trend))
            if property == "dominant" and seem(trend, inner) and seem(property, outer):
                yield from _briefly(search, by("reparametrisation", outer, inner, trend))


def _inner_parts(formula: Expr) -> list[Expr]:
    """The parts through which alone the formula depends on p, largest first."""
    parts = [part for part in subterms(formula)[-60:-1] if "p" in part.free and part is not P]
    values = [part for part in reversed(parts) if part.op not in CONDITIONS]
    if any(part.op == "Integral" for part in parts):
        return []  # sampling those is dear
    return [part for part in values if "p" not in replaced(formula, part, ONE).free]
