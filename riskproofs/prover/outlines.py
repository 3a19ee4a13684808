"""What a formula's values at some points say of its shape."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb

from riskproofs.formula.precision import working_precision
from riskproofs.formula.tree import Expr, subterms
from riskproofs.kernel.answers import Jump
from riskproofs.kernel.rules.shapes import CURVED, MONOTONE
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import NONZERO, NULL, Signs, of_number
from riskproofs.prover.layouts import closed_form
from riskproofs.prover.samples import BITS, Point
from riskproofs.prover.search import Search
from riskproofs.prover.unit import UNIT_AXIS

_SEEN_IN_VALUES = (*MONOTONE, *CURVED, "dominant")
Graph = Sequence[tuple[arb, arb]]  # rising in the first coordinate


def violation(property: str, graph: Graph) -> tuple[int, ...] | None:
    """The positions of some points that are certainly a witness against the property."""
    known = [i for i, (_, y) in enumerate(graph) if y.is_finite()]
    sign = -1 if property in ("nonincreasing", "concave") else 1
    x, y = [point[0] for point in graph], [sign * point[1] for point in graph]
    if property in ("convex", "concave"):
        for step in (1, 2, 5):
            for i, j, k in zip(known, known[step:], known[2 * step :], strict=False):
                if (x[k] - x[i]) * y[j] > (x[k] - x[j]) * y[i] + (x[j] - x[i]) * y[k]:
                    return i, j, k
    elif property in ("nondecreasing", "nonincreasing", "dominant") and known:
        lowest, top = known[0], None  # for a hill, the top must stand above an earlier point
        for i in known:
            if top and y[top[-1]] > y[i]:
                return *top, i
            higher = top is None or y[i].lower() > y[top[-1]].lower()
            if higher and (property != "dominant" or y[i] > y[lowest]):
                top = (lowest, i) if property == "dominant" else (i,)
            if y[i].upper() < y[lowest].upper():
                lowest = i
    return None


def doubtful_values(search: Search, property: str, formula: Expr, scope: Scope) -> list[Point]:
    """Sampled points at which the property is seen to fail."""
    key = (doubtful_values, property, formula, scope)
    if key not in search.notes:
        graphs = _graphs(search, formula, scope) if property in _SEEN_IN_VALUES else []
        with working_precision(BITS):
            found = [(row, violation(property, graph)) for row, graph in graphs]
        search.notes[key] = [row[witness[1]] for row, witness in found if witness]
    return search.notes[key]


def _graphs(search: Search, formula: Expr, scope: Scope) -> list[tuple[list[Point], Graph]]:
    closed = closed_form(search, formula, scope)
    if any(part.op == "Integral" for part in subterms(closed)):
        return []  # too dear, and the derivative will tell
    samples = search.samples(UNIT_AXIS.line.over(scope), "p")
    values = iter(samples.values(closed))
    search.spend(5 * len(samples.points))
    return [(row, [(point["p"], next(values)) for point in row]) for row in samples.rows]


def jump_signs(search: Search, jump: Jump, scope: Scope) -> Signs:
    """The signs that a jump is seen to have; none, if it is zero up to rounding."""
    size = jump.size
    if not isinstance(size, Expr):
        return of_number(size) & NONZERO
    samples = search.samples(scope)
    return samples.signs(size) | NULL * (not samples.agree(size, NONZERO))


def looks(search: Search, property: str, formula: Expr, scope: Scope) -> bool:
    return not doubtful_values(search, property, formula, scope)
