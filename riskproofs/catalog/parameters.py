"""Parameters: their names, ranges and values, as users give them."""

import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from keyword import iskeyword
from typing import Any, NamedTuple, Self

from flint import fmpq, fmpz

from riskproofs.errors import InputError
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.precision import exclusive
from riskproofs.formula.ranges import Range
from riskproofs.formula.syntax.parser import parse_number, parse_range
from riskproofs.formula.syntax.rationals import DOUBLE_BITS, may_be_simple, read_float
from riskproofs.formula.syntax.tokens import is_name, plain_name
from riskproofs.formula.tree import Expr, fold, substitute

TYPED_DIGITS = 12  # in doubt, a float that prints in so few digits was typed so
BITS_TO_A_DIGIT = 3  # rounded down, so that no bit is lost in print
_SHORT_FLOAT = 8  # characters; a float that prints in so few is that decimal
_PLAIN_DECIMAL = re.compile(r"(-?[0-9]{1,50})\.([0-9]{1,50})")

Assigned = Mapping[str, object] | None  # a public function's `parameters`


class Parameter(NamedTuple):
    range: Range
    default: fmpq | None = None
    allowed: Range | None = None  # the range as first declared; None for a bare value
    level: bool = False  # no default may stand for it on data, as for the level of a quantile

    @classmethod
    def declared(cls, span: Range, default: fmpq | None = None) -> Self:
        if default is not None and not span.holds(default):
            raise InputError(f"the default {default} is outside {span}; write a value inside it")
        return cls(span, default, span) if span.value is None else cls(span, span.value)

    def moved_to(self, span: Range) -> Self:
        """The same parameter on another part of its declared range."""
        if self.allowed is not None and not self.allowed.covers(span):
            fault = "reaches outside" if span.value is None else "is outside"
            raise InputError(f"{span} {fault} its range {self.allowed}; write a value inside it")
        kept = self.default if self.default is not None and span.holds(self.default) else None
        return self._replace(range=span, default=kept if span.value is None else span.value)


@contextmanager
def located(place: object) -> Iterator[None]:
    """Say where any bad input inside the block was found."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def check_name(name: str) -> None:
    if plain_name(name) in ("p", "True"):
        raise InputError(f"{name} cannot be a parameter; give it another name")
    if not is_name(name) or name == "Φ⁻¹":
        raise InputError(f"{name!r} is not a name; use letters, digits and _, as in alpha_1")


def merged(parameters: Assigned, keywords: Mapping[str, object]) -> dict[str, object]:
    """What a call sets, in its `parameters` and as keywords. A key may be a sympy symbol."""
    if parameters is None:
        return dict(keywords)
    if not isinstance(parameters, Mapping):
        raise InputError('parameters= takes a dict, such as parameters={"alpha": "1/20"}')
    named = {str(name): value for name, value in parameters.items()}
    if twice := named.keys() & keywords.keys():
        raise InputError(f"{min(twice)} is given twice, as a keyword and in parameters; keep one")
    return named | dict(keywords)


def unescaped(given: Mapping[str, object], names: Collection[str]) -> dict[str, object]:
    """By the names that Python's keywords stand for: lambda_ for lambda, and φ for ϕ."""
    found: dict[str, object] = {}
    spelled = {plain_name(name): name for name in names} | {name: name for name in names}
    for key, value in given.items():
        escaped = key not in names and key.endswith("_") and iskeyword(key[:-1])
        name = key[:-1] if escaped else spelled.get(key, key)
        if name in found:
            raise InputError(f"{name} is given twice, once as {name}_; keep one")
        found[name] = value
    return found


def as_text(value: object) -> str:
    return str(fmpz(value) if type(value) is int else value)  # str refuses a very long int


def as_number(value: Any) -> fmpq:
    """An exact rational from any kind of number or its text.

    A float is the simple rational behind it: 0.1 is 1/10, and 1 - 0.95 is 1/20. One with none,
    such as a fitted value, is the decimal that it prints as.
    """
    if isinstance(value, fmpq):
        return value
    if isinstance(value, str):
        return _decimal(value)
    if isinstance(value, float):
        text = repr(float(value))
        is_decimal = len(text) <= _SHORT_FLOAT or not may_be_simple(value)
        return _decimal(text) if is_decimal else _behind(text, Fraction(value), DOUBLE_BITS)
    if isinstance(exact := getattr(value, "exact", None), fmpq):  # a certified result
        return exact
    if isinstance(value, Collection) and getattr(value, "ndim", True):
        raise InputError(f"give one number here, not this {type(value).__name__}")
    if hasattr(value, "man_exp") and not hasattr(value, "digits"):  # mpmath prints too few digits
        if value.bc <= DOUBLE_BITS and (value == float(value) or not value.man):
            return as_number(float(value))
        bits = max(value.bc, DOUBLE_BITS)
        _decimal(text := value.context.nstr(value, bits // BITS_TO_A_DIGIT))  # refused if huge
        return _behind(text, int(value.man) * Fraction(2) ** value.exp * (-1) ** (value < 0), bits)
    printed = _decimal(text := as_text(value))
    binary = len(text) > _SHORT_FLOAT and _binary(value)
    return _behind(text, *binary) if binary else printed


def _decimal(text: str) -> fmpq:
    if not (plain := _PLAIN_DECIMAL.fullmatch(text)):
        return parse_number(text)
    whole, places = plain.groups()  # the parser is much slower
    return fmpq(int(whole + places), 10 ** len(places))


def _behind(text: str, exact: Fraction, bits: int) -> fmpq:
    """What a float that prints as `text` stands for."""
    printed = _decimal(text)
    simple, rival = read_float(exact, bits)
    typed = len(Decimal(text).normalize().as_tuple().digits) <= TYPED_DIGITS
    # A long fraction beside a rival is there by chance, and must not stop a sweep over floats.
    if simple is None or (rival is not None and (typed or len(str(simple)) > _SHORT_FLOAT)):
        return printed
    if rival is None:
        return fmpq(*simple.as_integer_ratio())
    if str(1 / abs(rival - simple)).rstrip("0") == "1":  # set off on purpose, as 1 - 1e-14 is
        return printed
    raise InputError(
        f'the float {text} is ambiguous; write "{text}" or "{simple}", with the quotes'
    )


def _binary(value: Any) -> tuple[Fraction, int] | None:
    """The exact value of a NumPy or sympy float, and its number of bits."""
    numpy, sympy = sys.modules.get("numpy"), sys.modules.get("sympy")
    if numpy and isinstance(value, numpy.floating | numpy.ndarray) and value.dtype.kind == "f":
        return Fraction(*value[()].as_integer_ratio()), numpy.finfo(value.dtype).nmant + 1
    if sympy and isinstance(value, sympy.Float):
        exact = sympy.Rational(value)
        return Fraction(exact.p, exact.q), value._prec
    return None


def as_range(value: object) -> Range:
    """A range from its text, or the range that holds only the given number."""
    if isinstance(value, Range):
        return value
    if isinstance(value, str):
        return parse_range(value)
    if isinstance(value, tuple | list | dict) or getattr(value, "is_Interval", False):
        raise InputError('write a value, or a range in quotes such as "(0, 1]"')
    return Range(number := as_number(value), number)


def fixed_values(parameters: Mapping[str, Parameter]) -> dict[str, fmpq]:
    return {name: x.range.value for name, x in parameters.items() if x.range.value is not None}


def listed(parameters: Mapping[str, Parameter]) -> str:
    return ", ".join(
        f"{name} {'in' if x.range.value is None else '='} {x.range}"
        for name, x in parameters.items()
    )


@exclusive
def is_excluded(condition: Expr, parameters: Mapping[str, Parameter]) -> bool:
    """Whether `condition` is plainly false all over the ranges.

    It sees each comparison alone, and only one that is linear in the parameters not fixed.
    """
    if condition.op in ("and", "or"):
        verdicts = [is_excluded(part, parameters) for part in condition.args]
        return any(verdicts) if condition.op == "and" else all(verdicts)
    if condition.op == "true":
        return False
    values = fixed_values(parameters)
    left, right = (substitute(side, values, fold) for side in condition.args)
    gap = _image(right - left, parameters)
    if gap is None:
        return condition.free <= values.keys() and ball(condition, values) is False
    never_positive, zero = gap.hi is not None and gap.hi <= 0, gap.holds(fmpq(0))
    return {
        "lt": never_positive,
        "le": never_positive and not zero,
        "eq": not zero,
        "ne": gap.value == 0,
    }[condition.op]


def _image(expr: Expr, parameters: Mapping[str, Parameter]) -> Range | None:
    """An interval that holds the values of a linear expression; None if it is not linear."""
    if expr.op == "num":
        return Range(expr.number, expr.number)
    if expr.op == "sym":
        return parameters[expr.name].range
    if expr.op not in ("add", "mul"):
        return None
    images = [x for arg in expr.args if (x := _image(arg, parameters)) is not None]
    if len(images) < len(expr.args):
        return None
    if expr.op == "add":
        los, his, lo_open, hi_open = zip(*images, strict=True)
        lo, hi = (None if any(x is None for x in xs) else sum(xs, fmpq(0)) for xs in (los, his))
        return Range(lo, hi, any(lo_open), any(hi_open))
    factor, span, *others = images
    if others or not (scale := factor.value):
        return None
    lo, hi = (None if end is None else scale * end for end in (span.lo, span.hi))
    if scale < 0:
        return Range(hi, lo, span.hi_open, span.lo_open)
    return span._replace(lo=lo, hi=hi)
