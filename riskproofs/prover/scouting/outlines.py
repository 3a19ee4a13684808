"""What a formula's values at some points say of its shape."""

from collections.abc import Sequence
from itertools import islice

from flint import arb

from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import BINDERS, Expr, fold, node, operands, subterms
from riskproofs.kernel.answers import Cell, Integrand, Jump
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.reading import integration
from riskproofs.kernel.regularity import at
from riskproofs.kernel.rules.shapes import CURVED, MONOTONE
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import NONZERO, NULL, Signs, of_number
from riskproofs.prover.sampling.points import Point
from riskproofs.prover.sampling.samples import SAMPLE_BITS
from riskproofs.prover.search import Memory, Search

SEEN_IN_VALUES = (*MONOTONE, *CURVED, "dominant")
COMPARISON_WORK, CHORD_STEPS = 5, (1, 2, 5)
_DOUBTFUL = Memory[tuple[str, Expr, Scope], list[Point]]()


def closed_form(proof: Premises, formula: Expr, scope: Scope) -> Expr:
    """The formula with its constants folded and its integrals done, for computing with."""
    done: dict[Expr, Expr] = {}
    for part in subterms(formula):
        args = [done[arg] for arg in operands(part)]
        if part.op == "Integral":
            done[part] = _integral(proof, part, args, scope)
        else:
            op = "add" if part.op == "blend" else part.op
            done[part] = fold(op, *args) if args and op not in BINDERS else part
    return done[formula]


def _integral(proof: Premises, integral: Expr, ends: list[Expr], scope: Scope) -> Expr:
    try:
        claim = integration(integral, scope)
        found: Integrand = proof.require(claim)
    except Rejected:
        return integral
    path = claim.scope.axis
    if found.limits is None:
        return node("Integral", found.formula, path.symbol, *ends)
    primitive = closed_form(proof, found.formula, scope)
    limits = dict(zip(path.closed_ends, found.limits, strict=True))
    start, finish = (
        limits[end] if end in limits else at(primitive, path.name, end) for end in ends
    )
    return finish - start if isinstance(start, Expr) and isinstance(finish, Expr) else integral


def has_integral(formula: Expr) -> bool:
    """Then its values are dear."""
    return any(part.op == "Integral" for part in subterms(formula))


def violation(property: str, xs: Sequence[arb], ys: Sequence[arb]) -> tuple[int, ...] | None:
    """The positions of some points that are certainly a witness against the property. xs rise."""
    known = [i for i, y in enumerate(ys) if y.is_finite()]
    ys = [-y for y in ys] if property in ("nonincreasing", "concave") else ys
    if property not in CURVED:
        return _fall(ys, known, after_rise=property == "dominant")
    for step in CHORD_STEPS:
        for i, j, k in zip(known, known[step:], known[2 * step :], strict=False):
            if (xs[k] - xs[i]) * ys[j] > (xs[k] - xs[j]) * ys[i] + (xs[j] - xs[i]) * ys[k]:
                return i, j, k
    return None


def _fall(ys: Sequence[arb], known: list[int], after_rise: bool) -> tuple[int, ...] | None:
    """A top and a later, lower point. For a hill, the top stands above an earlier foot too."""
    lowest = foot = min(known, default=0)
    top = None
    for i in known:
        if top is not None and ys[top] > ys[i]:
            return (foot, top, i) if after_rise else (top, i)
        higher = top is None or ys[i].lower() > ys[top].lower()
        if higher and (not after_rise or ys[i] > ys[lowest]):
            foot, top = lowest, i
        if after_rise and ys[i].upper() < ys[lowest].upper():
            lowest = i
    return None


def doubtful_values(search: Search, property: str, formula: Expr, scope: Scope) -> list[Point]:
    """Sampled points at which the property is seen to fail."""
    known, key = _DOUBTFUL.of(search), (property, formula, scope)
    if key not in known:
        known[key] = _failures_seen(search, *key) if property in SEEN_IN_VALUES else []
    return known[key]


def _failures_seen(search: Search, property: str, formula: Expr, scope: Scope) -> list[Point]:
    closed, axis = closed_form(search, formula, scope), scope.axis
    if has_integral(closed):
        return []  # the derivative will tell
    samples = search.samples(axis.line.over(scope), axis.name)
    values, found = iter(samples.values(closed)), []
    search.spend(COMPARISON_WORK * len(samples.points))
    with working_precision(SAMPLE_BITS):
        for row in samples.rows:
            xs, ys = [point[axis.name] for point in row], list(islice(values, len(row)))
            if witness := violation(property, xs, ys):
                _, second, *_ = witness
                found.append(row[second])
    return found


def runs_on(search: Search, cell: Cell, term: Expr, scope: Scope) -> set[str]:
    """The runs of signs that a term is seen to have along a cell."""
    return search.samples(cell.line.over(scope), cell.line.name).patterns(term)


def jump_signs(search: Search, jump: Jump, scope: Scope) -> Signs:
    """The signs that a jump is seen to have; none, if it is zero up to rounding."""
    size = jump.size
    if not isinstance(size, Expr):
        return of_number(size) & NONZERO
    samples = search.samples(scope)
    return samples.signs(size) | NULL * (not samples.agree(size, NONZERO))


def looks(search: Search, property: str, formula: Expr, scope: Scope) -> bool:
    return not doubtful_values(search, property, formula, scope)
