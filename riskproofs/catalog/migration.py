"""Whether what release 0.1.0 stored is about the functional, or the number, that is given now.

It took a float for the decimal that it prints as, and kept parameters that a formula did not use.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq

from riskproofs.catalog.parameters import as_number
from riskproofs.catalog.variable import parse_in_p
from riskproofs.errors import InputError
from riskproofs.formula.print.decimals import exact_figures
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.syntax.rationals import DOUBLE_BITS, read_float
from riskproofs.formula.tree import Expr, node, num

FLOAT_DIGITS = range(15, 18)  # as sympy and Python print a rounded float


def is_same_number(stored: Any, given: Any) -> bool:
    """Both are rationals as text. One float may have given either."""
    try:
        double = float(Fraction(stored))
        return Fraction(repr(double)) == Fraction(stored) and str(as_number(double)) == given
    except (ValueError, TypeError, ArithmeticError):
        return False


def is_same_functional(stored: Mapping[str, Any], given: Mapping[str, Any]) -> bool:
    """Each has a `formula`, and the values of its `parameters` as text."""
    values, names = stored["parameters"], given["parameters"]
    if not all(values.get(n) == x or is_same_number(values.get(n), x) for n, x in names.items()):
        return False
    try:
        old, new = (parse_in_p(each["formula"], names) for each in (stored, given))
    except InputError:
        return False
    return old is new or to_text(_reread(old), names) == to_text(new, names)


def _reread(term: Expr) -> Expr:
    if term.op != "num":
        return node(term.op, *map(_reread, term.args)) if term.args else term
    figures = exact_figures(term.number)
    if figures is None or len(figures.digits) not in FLOAT_DIGITS:
        return term
    simple, _ = read_float(Fraction(str(term.number)), DOUBLE_BITS)
    return term if simple is None else num(fmpq(*simple.as_integer_ratio()))
