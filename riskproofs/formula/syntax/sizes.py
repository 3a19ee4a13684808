"""The limits on a formula's size. They only ever refuse, so no verdict rests on them."""

from collections.abc import Mapping
from math import log10
from typing import NamedTuple

from flint import arb, fmpq

from riskproofs.errors import InputError
from riskproofs.formula.evaluate.balls import operation
from riskproofs.formula.functions import FUNCTIONS
from riskproofs.formula.precision import exclusive
from riskproofs.formula.tree import MAX_SUM_SIZE, MAX_SUMMANDS, Expr, substitute, subterms

MAX_LENGTH = 20_000  # characters
MAX_NESTING = 50  # brackets, signs and powers inside one another
MAX_DEPTH = 150  # of the tree, where one level of brackets can hold several operations
MAX_NODES = 50_000  # of the tree written out, where a < x < b holds x twice
MAX_LITERAL_DIGITS = 1_000  # both the digits of a literal and its power of ten
MAX_DEGREE = 10_000  # once constant powers are multiplied out
MAX_DIGITS = 100_000  # of the exact numbers that multiplying out would give
MAX_EXPONENTIAL = 10**100  # a constant argument of exp, gamma and their like

_UNKNOWN, _FAR = arb("nan"), 1e200
_EXPONENTIAL = ("exp", "sinh", "cosh", "expm1", "expit", "gamma")
_ARITHMETIC = ("add", "mul", "pow", "Abs", "Min", "Max")


def refuse_open_sums(tree: Expr, values: Mapping[str, fmpq]) -> None:
    """Each Sum must be written out once the fixed parameters have their values."""

    def sums(whole: Expr) -> list[Expr]:
        return [part for part in subterms(whole, into=lambda x: x.args) if part.op == "Sum"]

    if not (sums(tree) and (left := sums(substitute(tree, values)))):
        return
    _, _, first, last = left[-1].args  # an outermost one
    if names := sorted(first.free | last.free):
        raise InputError(
            f"a bound of a Sum holds {names[0]}, which varies; a bound may hold only parameters "
            "that have one value"
        )
    raise InputError(
        "the bounds of a Sum must be whole numbers in order; the limit is "
        f"{MAX_SUMMANDS:,} terms, and {MAX_SUM_SIZE:,} nodes written out"
    )


class Size(NamedTuple):
    nodes: int
    degree: float
    digits: float
    value: arb  # roughly, of a constant; else NaN


class Gauge:
    """Measures the nodes of one formula, each once, without multiplying anything out."""

    def __init__(self) -> None:
        self._sizes: dict[Expr, Size] = {}

    @exclusive
    def excess(self, expr: Expr) -> str | None:
        """What is too large about `expr`, if anything."""
        if expr.depth > MAX_DEPTH:
            return f"nested too deeply; the limit is {MAX_DEPTH} operations inside one another"
        size = self._size(expr)
        if size.nodes > MAX_NODES:
            return f"too many nested comparisons; the limit is {MAX_NODES:,} nodes written out"
        if size.degree > MAX_DEGREE:
            return f"this power is too large; the limit on the degree is {MAX_DEGREE:,}"
        if size.digits > MAX_DIGITS:
            return f"this is too large to hold exactly; the limit is {MAX_DIGITS:,} digits"
        if expr.op in _EXPONENTIAL and self._reach(expr.args[0]) > MAX_EXPONENTIAL:
            return f"the argument of {expr.op} is too large; the limit is {MAX_EXPONENTIAL:.0e}"
        return None

    def _reach(self, expr: Expr) -> float:
        """The absolute value of a constant, kept between 1 and `_FAR`; 1 for anything else."""
        value = abs(self._size(expr).value)
        return 1.0 if value.is_nan() else min(max(float(value.mid()), 1.0), _FAR)

    def _size(self, expr: Expr) -> Size:
        if expr not in self._sizes:
            self._sizes[expr] = self._measure(expr)
        return self._sizes[expr]

    def _measure(self, expr: Expr) -> Size:
        if expr.op == "num":
            return Size(1, 0, log10(2) * expr.number.height_bits(), arb(expr.number))
        if not expr.args:
            return Size(1, 1, 0, arb.pi() if expr.op == "pi" else _UNKNOWN)
        counts, degrees, digits, values = zip(*map(self._size, expr.args), strict=True)
        nodes = 1 + sum(counts)
        cheap = expr.op in _ARITHMETIC or (expr.op in FUNCTIONS and len(values) == 1)
        value = operation(expr)(*values) if cheap and not expr.free else _UNKNOWN
        if expr.op == "pow":
            times = self._reach(expr.args[1])
            base = self._size(expr.args[0])
            return Size(nodes, base.degree * times, base.digits * times, value)
        if expr.op in ("add", "mul"):
            degree = sum(degrees) if expr.op == "mul" else max(degrees)
            return Size(nodes, degree, sum(digits), value)
        return Size(nodes, max(1, *degrees), max(digits), value)
