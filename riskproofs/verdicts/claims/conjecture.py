"""From what a user typed to the heading of a claim. This is trusted, like the parser."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from flint import arb, fmpq

from riskproofs.catalog.parameters import as_range, located, unescaped
from riskproofs.catalog.record import MAX_RANGED
from riskproofs.errors import InputError
from riskproofs.formula.evaluate.balls import ball
from riskproofs.formula.precision import working_precision
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.ranges import Range
from riskproofs.formula.syntax.advice import no_such_parameter
from riskproofs.formula.syntax.parser import INFINITIES, parse, parse_condition
from riskproofs.formula.syntax.sizes import refuse_open_sums
from riskproofs.formula.syntax.tokens import fresh_name, is_name, plain_name
from riskproofs.formula.tree import TRUE, Expr, node, subterms, sym
from riskproofs.kernel.scopes import Axis
from riskproofs.kernel.statements import Heading
from riskproofs.verdicts.claims.calls import REAL_LINE, top_level_parts, with_entries_written_out

NO_VARIABLE = ""  # for the parser, to which no name of a claim is special
END_BITS, HULL_GRID = 256, 64  # an irrational end is moved outwards to a multiple of 1/64
MAX_END_DIGITS = 1000  # before the point, as for a literal
ID_LENGTH = 10
# A name other than infinity's, a radical, or a power: what may make an end irrational.
_NAMED_END = re.compile(
    r"(?<![\w.])(?!(?:oo|inf|infinity)\b)[^\W\d]|√|(\^|\*\*)[\s+−-]*(\(|\d*\.)", re.I
)
_LONE_EQUALS = re.compile(r"(?<![<>=!])=(?![<>=])")
_TURNED_SIGN = re.compile(r"=[<>]")


@dataclass(frozen=True)
class Conjecture:
    """A claim as it was given, and the heading that says the same to the kernel."""

    text: str
    variables: Mapping[str, str]  # the range of each, as it was given
    where: str | None
    heading: Heading

    def __str__(self) -> str:
        given = [f"{x} {'in' if ',' in span else '='} {span}" for x, span in self.variables.items()]
        scope = ", ".join(given + [f"where {self.where}"] * bool(self.where))
        return " ".join((f"{self.text}, for {scope}" if scope else self.text).split())


def conjecture(claim: object, where: object, variables: Mapping[str, object]) -> Conjecture:
    """From text or sympy relations, and a range or a value for each variable."""
    if isinstance(where, list | tuple):
        raise InputError("where is one condition; join several with &, as in 'x < y & y < 1'")
    if not isinstance(claim, str) or not isinstance(where, str | None):
        claim, where, variables = _from_sympy(claim, where, variables)
    given = unescaped(variables, re.findall(r"\w+", plain_name(f"{claim} {where}")))
    if len(given) > MAX_RANGED:
        raise InputError(f"{len(given):,} variables are too many; the limit is {MAX_RANGED}")
    ranges, conditions = {}, []
    for name, value in given.items():
        if not is_name(name) or name == "True":
            raise InputError(f"{name!r} is not a name; use letters, digits and _, as in x_1")
        with located(name):
            if "pi" in given and isinstance(value, str) and re.search(r"\bpi\b", value):
                raise InputError("pi is a variable here; write π, or tie variables with --where")
            ranges[name], bounds = _range_of(sym(name), value)
        conditions += [to_text(bound, given) for bound in bounds]
    written = _written(claim, ranges)
    tree, condition = _comparison(written, ranges), TRUE
    if where:
        with located("where"):
            conditions.append(_written(where, ranges))
            condition = parse_condition(conditions[-1], ranges, variable=NO_VARIABLE)
    fixed = {name: span.value for name, span in ranges.items() if span.value is not None}
    refuse_open_sums(node("and", tree, condition), fixed)
    if unused := [name for name in ranges if name not in tree.free | condition.free]:
        used = sorted(tree.free | condition.free)
        raise InputError(f"in this claim {no_such_parameter(unused[0], used)}")
    joined = " & ".join(f"({text})" if "|" in text or "∨" in text else text for text in conditions)
    typed = {name: _as_typed(value) for name, value in given.items()}
    digest = sha256(repr((written, typed, joined)).encode()).hexdigest()[:ID_LENGTH]
    axis = _main_axis(node("and", tree, condition), ranges)
    heading = Heading(f"claim-{digest}", written, axis, ranges, joined or None, claim=True)
    return Conjecture(claim.strip(), typed, where or None, heading)


def _as_typed(value: object) -> str:
    if _is_symbolic(value):
        return _sympy_range(value)
    return value.strip() if isinstance(value, str) else str(as_range(value))


def _written(text: str, ranges: Mapping[str, Range]) -> str:
    """For the parser. Once the entries' keywords are gone, = can only compare."""
    if turned := _TURNED_SIGN.search(text):
        raise InputError(
            f"cannot read {turned[0]!r}: write <= or >= to compare, and give a premise with --where"
        )
    return _LONE_EQUALS.sub("==", with_entries_written_out(text, ranges))


def _comparison(text: str, ranges: Mapping[str, Range]) -> Expr:
    try:
        return parse_condition(text, ranges, variable=NO_VARIABLE)
    except InputError as error:
        if "expected a condition" not in str(error):
            raise
        raise InputError("a claim compares two formulas with <, <=, >, >= or ==") from None


def _main_axis(tree: Expr, ranges: Mapping[str, Range]) -> Axis:
    """The variable along which the search looks first: the one in most parts of the claim."""
    parts = subterms(tree, into=lambda x: x.args)
    varying = [name for name, span in ranges.items() if span.value is None]
    for name in sorted(varying, key=lambda x: (-sum(x in part.free for part in parts), x)):
        try:  # it may not stand in an integrand, nor as the parameter of a function
            parse_condition(to_text(tree, ranges), ranges, variable=name)
        except InputError:
            continue
        return Axis(name, ranges[name])
    names = [part.name for part in parts if part.op == "sym"]
    return Axis(fresh_name("x", [*ranges, *names]), REAL_LINE)


def _range_of(x: Expr, value: object) -> tuple[Range, list[Expr]]:
    """A range with rational ends, and the conditions that cut it down to any irrational ones."""
    if _is_symbolic(value):
        value = _sympy_range(value)
    if not (isinstance(value, str) and _NAMED_END.search(value)):
        return as_range(value), []
    text = value.strip()
    parts = top_level_parts(text[1:-1])
    if len(parts) != 2 or text[0] not in "([" or text[-1] not in ")]":
        if text[0] in "[]" or (text[0] == "(" and len(top_level_parts(text[1:])) > 1):
            raise InputError(f"{text[:60]!r} is not a range; write one like (0, pi] or [0, oo)")
        return _one_value(x, text)
    (lo, lo_open, above), (hi, hi_open, below) = (
        _end(x, part, bracket in "()", side)
        for part, bracket, side in zip(parts, (text[0], text[-1]), (-1, 1), strict=True)
    )
    if lo is not None and hi is not None:
        (first, start), (last, finish) = map(_constant, parts)
        if first is last and text[0] + text[-1] == "[]":
            return _one_value(x, parts[0])
        if start > finish:
            raise InputError(f"the range {text} is empty; put the smaller end first")
        if not start < finish:
            raise InputError(
                f"the ends of {text} are equal, or too close to tell apart; "
                f"write {parts[0].strip()} for that one value"
            )
    return Range(lo, hi, lo_open, hi_open), above + below


def _one_value(x: Expr, text: str) -> tuple[Range, list[Expr]]:
    point, size = _constant(text)
    return Range(_outwards(size, -1), _outwards(size, 1)), [node("eq", x, point)]


def _end(x: Expr, text: str, is_open: bool, side: int) -> tuple[fmpq | None, bool, list[Expr]]:
    """The lower (side -1) or upper (side 1) end: a number, if it is open, and any condition."""
    if INFINITIES[side > 0].fullmatch(text.strip()):
        return None, True, []
    if INFINITIES[side < 0].fullmatch(text.strip()):
        raise InputError("the range is empty; put the smaller end first")
    end, size = _constant(text)
    if end.op == "num":
        return end.number, is_open, []
    ordered = (x, end) if side > 0 else (end, x)
    return _outwards(size, side), True, [node("lt" if is_open else "le", *ordered)]


def _constant(text: str) -> tuple[Expr, arb]:
    try:
        end = parse(text, variable=NO_VARIABLE)
    except InputError as error:
        if "is not declared" not in str(error):
            raise
        fix = "tie variables with --where"
        if {"e", "E"} & set(re.findall(r"\w+", text)):
            fix = f"write exp(1) for Euler's number, and {fix}"
        raise InputError(f"{text.strip()} is not a constant; {fix}") from None
    with working_precision(END_BITS):
        size = ball(end)
    if not size.is_finite():
        raise InputError(f"{text.strip()} is not a real number")
    if not abs(size) < 10**MAX_END_DIGITS:
        raise InputError(f"{text.strip()} is too large; the limit is 1e{MAX_END_DIGITS}")
    return end, size


def _outwards(size: arb, side: int) -> fmpq:
    """A simple number strictly beyond a ball, on one side."""
    with working_precision(END_BITS):
        farthest = (side * size * HULL_GRID).upper().floor().fmpq()
    return side * (farthest + 1) / HULL_GRID


def _is_symbolic(value: Any) -> bool:
    """A sympy interval, or a sympy constant that is no plain number."""
    is_formula = getattr(value, "is_number", False) and not value.is_Number
    return is_formula or getattr(value, "is_Interval", False)


def _sympy_range(value: Any) -> str:
    from riskproofs.formula.syntax.symbolic import from_sympy

    def text(end: Any) -> str:
        return str(end) if end.is_infinite else to_text(from_sympy(end))

    if not getattr(value, "is_Interval", False):
        return text(value)
    opening, closing = "(" if value.left_open else "[", ")" if value.right_open else "]"
    return f"{opening}{text(value.start)}, {text(value.end)}{closing}"


def _from_sympy(
    claim: Any, where: Any, variables: Mapping[str, object]
) -> tuple[str, str | None, dict[str, object]]:
    """sympy has simplified under its symbols' assumptions, so the ranges must meet them."""
    sympy = sys.modules.get("sympy")
    relations = [x for x in (claim, where) if not isinstance(x, str | None)]
    if any(isinstance(x, bool) or (sympy and x in (sympy.true, sympy.false)) for x in relations):
        raise InputError(
            "this is already True or False, on the word of sympy or Python, which proves nothing. "
            "Pass a string, or sympy.Le(a, b, evaluate=False), and Eq for =="
        )
    if claim is None or not (sympy and all(isinstance(x, sympy.Basic) for x in relations)):
        raise InputError("a claim is a string such as 'exp(x) >= 1 + x', or a sympy relation")
    from riskproofs.formula.syntax import assumptions, symbolic

    symbols = symbolic.symbols_by_name(sympy.Tuple(*relations))
    given, nonzero = unescaped(variables, symbols), []
    for name, symbol in symbols.items():
        assumed = assumptions.assumed_range(symbol) or (REAL_LINE if symbol.is_real else None)
        if given.setdefault(name, assumed) is None:
            raise InputError(f'{name} needs a range, such as {name}="(-oo, oo)" or {name}="(0, 1]"')
        with located(name):
            span, _ = _range_of(sym(name), given[name])
            assumptions.check_assumptions(symbol, span)
        nonzero += [f"{name} != 0"] * assumptions.leaves_out_zero(symbol, span)
    claim, where = (
        x if isinstance(x, str | None) else to_text(symbolic.from_sympy(x), given)
        for x in (claim, where)
    )
    return claim, " & ".join(nonzero + [f"({where})"] * bool(where)) if nonzero else where, given
