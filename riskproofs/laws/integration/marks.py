"""Where an integrand may kink, jump, peak or have a pole. Quadrature alone can step over these."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from riskproofs.formula.calculus import NoDerivativeError, derivative
from riskproofs.formula.evaluate.floats import Floats, as_typed
from riskproofs.formula.functions import sin
from riskproofs.formula.tree import PI, Expr, operands, subterms
from riskproofs.laws.integration.quadrature import crossings

COMPARING = ("Min", "Max", "lt", "le", "eq", "ne")
SMOOTH = ("add", "mul", "Piecewise", "and", "or")  # these add no mark to those of their operands


def _operands_at_zero(term: Expr) -> Iterator[Expr]:
    if term.op in COMPARING:
        yield from (a - b for a, b in combinations(term.args, 2))
    elif term.op == "pow" and term.args[1].is_integer and term.args[1].number > 0:
        return
    elif term.op in ("floor", "ceiling"):
        yield sin(PI * term.args[0])
    elif term.op not in SMOOTH:
        yield from operands(term)


@lru_cache(maxsize=256)
def _switches(tree: Expr) -> list[Expr]:
    """Terms whose zeros are marks. A slope comes first, since it parts the zeros of its term."""
    found = []
    for term in subterms(tree):
        for operand in _operands_at_zero(term):
            with suppress(NoDerivativeError):
                found.append(derivative(operand, "X"))
            found.append(operand)
    return [term for term in dict.fromkeys(found) if "X" in term.free]


def marks_of(tree: Expr, variables: Mapping[str, Any], grid: Floats) -> Floats:
    """Those of a tree in X that an increasing grid shows, as it is refined by the earlier ones."""
    marks = np.empty(0)
    for switch in _switches(tree):

        def is_positive(x: Floats, switch: Expr = switch) -> np.ndarray:
            return as_typed(switch, {**variables, "X": x}) > 0

        marks = np.union1d(marks, crossings(is_positive, np.union1d(grid, marks)))
    return marks
