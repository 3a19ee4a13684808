"""Tactics that show a property to fail at every parameter value in a scope."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations, combinations_with_replacement, pairwise

from flint import fmpq

from riskproofs.formula.tree import Expr
from riskproofs.kernel.answers import Jump, Layout, difference
from riskproofs.kernel.claims import Profile, Shape, Value
from riskproofs.kernel.rules import refutations
from riskproofs.kernel.rules.shapes import CURVED, MONOTONE, also, slope_at
from riskproofs.kernel.rules.structure import implication
from riskproofs.kernel.scopes import Axis
from riskproofs.kernel.signs import EACH, NULL, POSITIVE
from riskproofs.prover.sampling.points import MIDDLE, along
from riskproofs.prover.scouting.outlines import SEEN_IN_VALUES, jump_signs, runs_on
from riskproofs.prover.search import Idea, Search, Stuck, by
from riskproofs.prover.tactics.cases import halving
from riskproofs.prover.tactics.layout import inner_knots, lines_between

GLANCE, ATTEMPT_WORK = 30_000, 500_000
MAX_HALVINGS, MAX_PLACES, INSET = 5, 8, fmpq(1, 4)  # the last stands in for an open end


def refuting(search: Search, claim: Shape) -> None:
    """Try a witness at simple points, then the layout's jumps, slopes and kinks, then cases."""
    if claim.property == "defined":
        _undefined(search, claim)
        return
    if claim.property in SEEN_IN_VALUES:
        with suppress(Stuck), search.allowing(GLANCE):
            for idea in _at_places(search, claim, _ends_and_middle(claim.scope.axis)):
                search.attempt(claim, idea)
    layout = _layout_if_defined(search, claim)
    if layout is None:
        search.commit(claim, by(implication, "defined"))
    if claim.property == "pivot":
        if not search.can(also(claim, "continuous")):
            search.attempt(claim, by(implication, "continuous"))
        search.attempt(claim, by(implication, "dominant"))
        _split_on(search, claim, [jump.size for jump in layout.jumps])
        return
    mixed = None
    for idea in _ideas(search, claim, layout):
        with search.allowing(ATTEMPT_WORK):
            failure = search.attempt(claim, idea)
            mixed = mixed or failure.mixed
    if mixed:
        raise Stuck(mixed=mixed)
    _split_on(search, claim, _features(search, claim, layout))
    halvings, names = search.nesting(refuting), list(claim.scope.ranges)
    if names and halvings < MAX_HALVINGS:
        with search.nested(refuting):
            search.attempt(claim, halving(claim.scope, names[halvings % len(names)]))


def _layout_if_defined(search: Search, claim: Shape) -> Layout | None:
    try:
        layout: Layout = search.require(Profile(claim.formula, claim.scope))
    except Stuck as failure:
        if failure.mixed and claim.scope.axis.name not in failure.mixed.term.free:
            raise
        return None
    return layout if layout.is_defined else None


def _ends_and_middle(axis: Axis) -> list[Expr]:
    shares = (INSET * axis.span.lo_open, MIDDLE, 1 - INSET * axis.span.hi_open)
    return [along(axis.line, share) for share in shares]


def _undefined(search: Search, claim: Shape) -> None:
    """Look for a place with no value: at the knots, between them, and at the closed ends."""
    knots, axis = inner_knots(search, claim.formula, claim.scope), claim.scope.axis
    middles = [along(line, MIDDLE) for line in lines_between(knots, axis)]
    for place in (*knots, *middles, *axis.closed_ends):
        if (failure := search.attempt(claim, by(refutations.undefined_point, place))).mixed:
            raise failure


def _ideas(search: Search, claim: Shape, layout: Layout) -> Iterator[Idea]:
    """Rules that may work, the likelier first."""
    for i, move in enumerate(layout.moves):
        seen = jump_signs(search, move, claim.scope) if isinstance(move, Jump) else NULL
        if seen and not seen & NULL and claim.property != "dominant":
            yield by(refutations.discontinuity, i)
    if claim.property == "continuous":
        return
    yield from _at_places(search, claim, [knot.place for knot in layout.knots[:MAX_PLACES]])
    runs = []
    for cell in layout.cells:
        slope = cell.curvature if claim.property in CURVED else cell.slope
        runs.append(runs_on(search, cell, slope, claim.scope))
    ranked = list(_hills(runs) if claim.property == "dominant" else _slopes(claim.property, runs))
    yield from (idea for supported, idea in ranked if supported)
    yield from (idea for supported, idea in ranked if not supported)


def _at_places(search: Search, claim: Shape, places: list[Expr]) -> Iterator[Idea]:
    """One witness for all parameter values; its places may move with them."""
    samples = search.samples(claim.scope)
    values = {x: search.require(Value(claim.formula, x, claim.scope)) for x in places}
    if not all(isinstance(value, Expr) for value in values.values()):
        return
    for chosen in combinations(places, 2 if claim.property in MONOTONE else 3):
        gaps = refutations.margins(claim.property, chosen, [values[place] for place in chosen])
        if all(samples.signs(gap) == POSITIVE and samples.agree(gap, POSITIVE) for gap in gaps):
            yield by(refutations.counterexample, chosen)
            return


def _hills(runs: list[set[str]]) -> Iterator[tuple[bool, Idea]]:
    """Each with whether all the samples support it."""
    for i, j in combinations_with_replacement(range(len(runs)), 2):
        rises, falls = ["+" in run for run in runs[i]], ["-" in run for run in runs[j]]
        if any(rises) and any(falls):
            ends_falling = all(run.endswith("-") for run in runs[j])
            for upper in (ends_falling, not ends_falling)[: 1 + (i == j)]:
                yield all(rises + falls), by(refutations.rise_then_fall, i, j, upper)


def _slopes(property: str, runs: list[set[str]]) -> Iterator[tuple[bool, Idea]]:
    wrong = refutations.FORBIDDEN[property]
    for i, seen in enumerate(runs):
        # The wrong sign may hide too close to an end for the samples.
        if any(wrong in run for run in seen) or (len(runs) == 1 and seen != {""}):
            yield all(wrong in run for run in seen), by(refutations.derivative_of_wrong_sign, i)
    for i in range(len(runs) - 1) if property in CURVED else ():
        yield True, by(refutations.kink_of_wrong_sign, i)


def _features(search: Search, claim: Shape, layout: Layout) -> Iterator[Expr | float]:
    yield from (jump.size for jump in layout.jumps)
    for cell in layout.cells:
        yield from (x for x in (cell.slope, cell.curvature) if cell.line.name not in x.free)
    for left, right in pairwise(layout.cells):
        yield difference(slope_at(left, True, claim, search), slope_at(right, False, claim, search))


def _split_on(search: Search, claim: Shape, features: Iterable[Expr | float]) -> None:
    """Different parameter values may fail for different reasons. Raises the sign to split on."""
    for feature in features:
        if isinstance(feature, Expr):
            search.which(feature, EACH, claim.scope)
