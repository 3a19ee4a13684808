"""Tactics that show a property to fail at every parameter value in a scope."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations, combinations_with_replacement, pairwise

from riskproofs.formula.calculus import derivative
from riskproofs.formula.tree import HALF, ONE, ZERO, Expr, sym
from riskproofs.kernel.answers import Jump, Layout, difference
from riskproofs.kernel.claims import Profile, Shape, Value
from riskproofs.kernel.rules.refutations import FORBIDDEN, margins
from riskproofs.kernel.rules.shapes import CURVED, MONOTONE, also, slope_at
from riskproofs.kernel.signs import EACH, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE
from riskproofs.prover.layouts import find_knots
from riskproofs.prover.outlines import jump_signs
from riskproofs.prover.search import Attempt, Attempts, Search, Stuck, by
from riskproofs.prover.values import cut_point

GLANCE, ATTEMPT_WORK = 30_000, 500_000
MAX_HALVINGS = 5


def refuting(search: Search, claim: Shape) -> Attempts:
    if claim.property == "defined":
        yield from _undefined(search, claim)
        return
    if claim.property in (*MONOTONE, *CURVED, "dominant"):
        with suppress(Stuck), search.allowing(GLANCE):
            yield from _at_places(search, claim, [ZERO, HALF, ONE])
    layout = _layout_if_defined(search, claim)
    if layout is None:
        raise (yield by("implication", "defined"))
    if claim.property == "pivot":
        if not search.can(also(claim, "continuous")):
            yield by("implication", "continuous")
        yield by("implication", "dominant")
        _split_on(search, claim, [jump.size for jump in layout.jumps])
        return
    mixed = None
    for attempt in _attempts(search, claim, layout):
        with search.allowing(ATTEMPT_WORK):
            failure = yield attempt
            mixed = mixed or failure.mixed
    if mixed:
        raise Stuck(mixed=mixed)
    _split_on(search, claim, _features(search, claim, layout))
    halvings = search.nesting(refuting)
    cuts = [sym(name) - cut_point(span) for name, span in claim.scope.box]
    if cuts and halvings < MAX_HALVINGS:
        with search.nested(refuting):
            yield by("case_analysis", cuts[halvings % len(cuts)], (NONPOSITIVE, NONNEGATIVE))


def _layout_if_defined(search: Search, claim: Shape) -> Layout | None:
    try:
        layout: Layout = search.require(Profile(claim.formula, claim.scope))
    except Stuck as failure:
        if failure.mixed and "p" not in failure.mixed.term.free:
            raise
        return None
    return layout if layout.is_defined else None


def _undefined(search: Search, claim: Shape) -> Attempts:
    knots = find_knots(search, claim.formula, claim.scope)
    for place in (*knots[1:-1], *[(lo + hi) / 2 for lo, hi in pairwise(knots)], ZERO, ONE):
        failure = yield by("undefined_point", place)
        if failure.mixed:
            raise failure


def _attempts(search: Search, claim: Shape, layout: Layout) -> Iterator[Attempt]:
    """Rules that may work, the likelier first."""
    for i, move in enumerate(layout.moves):
        seen = jump_signs(search, move, claim.scope) if isinstance(move, Jump) else NULL
        if seen and not seen & NULL and claim.property != "dominant":
            yield by("discontinuity", i)
    if claim.property == "continuous":
        return
    yield from _at_places(search, claim, [knot.place for knot in layout.knots[:8]])
    runs = []
    for line, term in layout.cells:
        slope = derivative(derivative(term)) if claim.property in CURVED else derivative(term)
        runs.append(search.samples(line.over(claim.scope), "p").patterns(slope))
    ranked = _hills(runs) if claim.property == "dominant" else _slopes(claim.property, runs)
    for _, attempt in sorted(ranked, key=lambda item: not item[0]):
        yield attempt


def _at_places(search: Search, claim: Shape, places: list[Expr]) -> Attempts:
    """One witness for all parameter values; its places may move with them."""
    samples = search.samples(claim.scope)
    values = {x: search.require(Value(claim.formula, x, claim.scope)) for x in places}
    if not all(isinstance(value, Expr) for value in values.values()):
        return
    for chosen in combinations(places, 2 if claim.property in MONOTONE else 3):
        gaps = margins(claim.property, chosen, [values[place] for place in chosen])
        if all(samples.signs(gap) == POSITIVE and samples.agree(gap, POSITIVE) for gap in gaps):
            yield by("counterexample", chosen)
            return


def _hills(runs: list[set[str]]) -> Iterator[tuple[bool, Attempt]]:
    """Each with whether all the samples support it."""
    for i, j in combinations_with_replacement(range(len(runs)), 2):
        rises, falls = ["+" in run for run in runs[i]], ["-" in run for run in runs[j]]
        if any(rises) and any(falls):
            ends_falling = all(run.endswith("-") for run in runs[j])
            for upper in (ends_falling, not ends_falling)[: 1 + (i == j)]:
                yield all(rises + falls), by("rise_then_fall", i, j, upper)


def _slopes(property: str, runs: list[set[str]]) -> Iterator[tuple[bool, Attempt]]:
    wrong = FORBIDDEN[property]
    for i, seen in enumerate(runs):
        # The wrong sign may hide too close to an end for the samples.
        if any(wrong in run for run in seen) or (len(runs) == 1 and seen != {""}):
            yield all(wrong in run for run in seen), by("derivative_of_wrong_sign", i)
    for i in range(len(runs) - 1) if property in CURVED else ():
        yield True, by("kink_of_wrong_sign", i)


def _features(search: Search, claim: Shape, layout: Layout) -> Iterator[Expr | float]:
    yield from (jump.size for jump in layout.jumps)
    for cell in layout.cells:
        slope = derivative(cell.term)
        yield from (term for term in (slope, derivative(slope)) if "p" not in term.free)
    for left, right in pairwise(layout.cells):
        yield difference(slope_at(left, True, claim, search), slope_at(right, False, claim, search))


def _split_on(search: Search, claim: Shape, features: Iterable[Expr | float]) -> None:
    """Different parameter values may fail for different reasons. Raises the sign to split on."""
    for feature in features:
        if isinstance(feature, Expr):
            search.which(feature, EACH, claim.scope)
