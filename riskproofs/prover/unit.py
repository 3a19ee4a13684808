"""The one axis on which the tactics work."""

from flint import fmpq

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr
from riskproofs.kernel.scopes import Axis, Line

UNIT_AXIS = Axis("p", Range(fmpq(0), fmpq(1)))
NOWHERE = UNIT_AXIS.scope()


def places_of(line: Line) -> tuple[Expr, Expr]:
    assert isinstance(line.lo, Expr) and isinstance(line.hi, Expr)
    return line.lo, line.hi
