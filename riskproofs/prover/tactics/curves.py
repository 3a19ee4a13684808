"""Tactics for strict monotonicity, for S shapes and for fixed points."""

from riskproofs.formula.tree import Expr
from riskproofs.kernel.answers import Jump, Layout
from riskproofs.kernel.claims import Shape
from riskproofs.kernel.rules import curves
from riskproofs.kernel.rules.curves import BENT_AT
from riskproofs.kernel.rules.refutations import discontinuity
from riskproofs.kernel.rules.shapes import BENT, CURVED, STRICTLY, also, datum, layout_of
from riskproofs.kernel.rules.structure import implication
from riskproofs.kernel.signs import EACH, NULL, is_part
from riskproofs.prover.sampling.points import MIDDLE, THIRD, along, is_bounded
from riskproofs.prover.scouting.outlines import jump_signs, looks, runs_on
from riskproofs.prover.search import Search, Stuck, by
from riskproofs.prover.tactics.cases import halving

FINER = (*STRICTLY, *BENT, *BENT_AT, "fixed_at", "only_fixed_at")
MAX_TURNS, MAX_HALVINGS = 4, 4
WHOLE_WORK = 800_000  # before a range is halved


def finer_shape(search: Search, claim: Shape) -> None:
    if claim.property in STRICTLY:
        if claim.holds:
            search.commit(claim, by(curves.strict_monotonicity))
        _not_strict(search, claim)
    elif claim.property in BENT:
        (_bent if claim.holds else _not_bent)(search, claim)
    elif claim.property in BENT_AT:
        point = datum(claim, 0, search)
        for i, cell in enumerate(layout_of(claim, search, (point,)).cells[:-1]):
            knot = cell.line.hi
            if isinstance(knot, Expr) and search.which(knot - point, EACH, claim.scope) == NULL:
                search.commit(claim, by(curves.inflection, (point,), i, False))
    else:
        search.commit(claim, by(curves.fixed_point))


def flat_places(search: Search, claim: Shape) -> list[tuple[Expr, Expr]]:
    """Two places in each cell on which no slope is seen."""
    return [
        (along(cell.line, THIRD), along(cell.line, MIDDLE))
        for cell in layout_of(claim, search).cells
        if not any(runs_on(search, cell, cell.slope, claim.scope))
    ]


def _not_strict(search: Search, claim: Shape) -> None:
    weak = STRICTLY[claim.property]
    if looks(search, weak, claim.formula, claim.scope):
        for places in flat_places(search, claim):
            search.attempt(claim, by(curves.no_rise, places))
    search.commit(claim, by(implication, weak))


def _turns(search: Search, claim: Shape, layout: Layout, property: str) -> list[tuple[int, bool]]:
    """The cells in which, or after which, the samples allow the curvature to turn."""
    first, second = (CURVED[name] for name in BENT[property])
    runs = [runs_on(search, cell, cell.curvature, claim.scope) for cell in layout.cells]

    def fits(turn: int, inside: bool) -> bool:
        wanted = [first] * turn + [first + second * inside] + [second] * len(runs)
        return all(is_part(run, x) for seen, x in zip(runs, wanted, strict=False) for run in seen)

    turns = [(i, inside) for inside in (False, True) for i in range(len(runs) - (not inside))]
    return [turn for turn in turns if fits(*turn)]


def _bent(search: Search, claim: Shape) -> None:
    """On the whole scope; failing that, on each half of a bounded range."""
    names = [name for name, span in claim.scope.box if is_bounded(span)]
    halvings = search.nesting(_bent)
    if not names or halvings == MAX_HALVINGS:
        _turning(search, claim)
        return
    with search.allowing(WHOLE_WORK):
        _turning(search, claim)
    with search.nested(_bent):
        search.attempt(claim, halving(claim.scope, names[halvings % len(names)]))


def _turning(search: Search, claim: Shape) -> None:
    layout = layout_of(claim, search)
    if not (turns := _turns(search, claim, layout, claim.property)):
        raise Stuck(final=True)
    for turn, inside in turns[:MAX_TURNS]:
        if (failure := search.attempt(claim, by(curves.inflection, (), turn, inside))).mixed:
            raise failure
    for turn in [turn for turn, inside in turns if inside][:MAX_TURNS]:  # a straight cell
        middle = along(layout.cells[turn].line, MIDDLE)
        search.attempt(claim, by(curves.inflection, (middle,), turn, False))


def inner_jumps(search: Search, claim: Shape) -> list[int]:
    """The moves that are seen to be jumps inside the interval, at every parameter value."""
    moves = enumerate(layout_of(claim, search).moves)
    inner = [(i, move) for i, move in moves if isinstance(move, Jump) and not move.knot.is_end]
    seen = {i: jump_signs(search, jump, claim.scope) for i, jump in inner}
    return [i for i, signs in seen.items() if signs and not signs & NULL]


def other_curvatures(search: Search, claim: Shape) -> list[str]:
    """The properties that would exclude an S shape, or an inverse one, and that f seems to have."""
    found = [name for name in CURVED if looks(search, name, claim.formula, claim.scope)]
    (reverse,) = BENT.keys() - {claim.property}
    return [*found, reverse] if _turns(search, claim, layout_of(claim, search), reverse) else found


def _not_bent(search: Search, claim: Shape) -> None:
    if not search.can(also(claim, "defined")):
        search.commit(claim, by(implication, "defined"))
    for i in inner_jumps(search, claim):
        search.attempt(claim, by(discontinuity, i))
    for other in other_curvatures(search, claim):
        search.attempt(claim, by(curves.other_curvature, other))
