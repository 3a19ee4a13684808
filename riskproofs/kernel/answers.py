"""The answers to claims that are questions. An answer from the kernel is true on all its scope."""

from typing import NamedTuple

from riskproofs.formula.calculus import derivative
from riskproofs.formula.tree import Expr
from riskproofs.kernel.errors import Rejected
from riskproofs.kernel.scopes import Extended, Line


class Undefined(NamedTuple):
    """A formula has no real value, because of this part of it."""

    cause: str
    part: Expr


class Integrand(NamedTuple):
    """A continuous antiderivative inside the path, and its end limits; or, with None, the body."""

    formula: Expr
    limits: tuple[Extended, Extended] | None


class LayoutKnot(NamedTuple):
    """A point of the interval, f's value there, and its one-sided limits (None from outside)."""

    place: Expr
    value: Expr | Undefined
    left: Extended | None
    right: Extended | None

    @property
    def is_end(self) -> bool:
        return self.left is None or self.right is None


class Cell(NamedTuple):
    """A proper line with no knot on it, and the regular term that f equals there."""

    line: Line
    term: Expr

    @property
    def slope(self) -> Expr:
        return derivative(self.term, self.line.name)

    @property
    def curvature(self) -> Expr:
        return derivative(self.slope, self.line.name)


class Jump(NamedTuple):
    """At a knot: from the left limit to the value, or on to the right limit. Mostly it is zero."""

    knot: LayoutKnot
    start: Extended
    finish: Extended
    leaves: bool  # it starts at the value

    @property
    def size(self) -> Extended:
        return difference(self.start, self.finish)


def difference(start: Extended, finish: Extended) -> Extended:
    """finish - start; NaN if that has no meaning."""
    if isinstance(start, Expr) and isinstance(finish, Expr):
        return finish - start
    start, finish = (x if isinstance(x, float) else 0.0 for x in (start, finish))
    return finish - start


class Layout(NamedTuple):
    """A partition of the interval into knots and cells, each in rising order."""

    knots: tuple[LayoutKnot, ...]
    cells: tuple[Cell, ...]

    @property
    def is_defined(self) -> bool:
        return not any(isinstance(knot.value, Undefined) for knot in self.knots)

    @property
    def moves(self) -> list[Cell | Jump]:
        """The graph from left to right: each cell, between the jumps at the knots that bound it."""
        path: list[Cell | Jump] = []
        knots: dict[Extended, LayoutKnot] = {knot.place: knot for knot in self.knots}
        for cell in self.cells:
            if before := knots.get(cell.line.lo):
                path.append(Jump(before, known(before.value), known(before.right), True))
            path.append(cell)
            if after := knots.get(cell.line.hi):
                path.append(Jump(after, known(after.left), known(after.value), False))
        return path

    @property
    def jumps(self) -> list[Jump]:
        return [move for move in self.moves if isinstance(move, Jump)]


def known(height: Extended | Undefined | None) -> Extended:
    if height is None or isinstance(height, Undefined):
        raise Rejected("the formula is undefined at a knot")
    return height
