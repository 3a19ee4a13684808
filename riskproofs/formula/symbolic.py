"""To and from sympy. Building a sympy expression can cancel a domain fault, as in p/p."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

import sympy
from flint import fmpq

from riskproofs.errors import InputError
from riskproofs.formula.functions import FUNCTIONS
from riskproofs.formula.parser import parse_number
from riskproofs.formula.precision import exclusive
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import BINDERS, ONE, PI, TRUE, ZERO, Expr, node, num, sym

_CLASSES = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "pow": sympy.Pow,
    "Min": sympy.Min,
    "Max": sympy.Max,
    "Abs": sympy.Abs,
    "lt": sympy.Lt,
    "le": sympy.Le,
    "eq": sympy.Eq,
    "ne": sympy.Ne,
    "and": sympy.And,
    "or": sympy.Or,
}
_OPS = {kind: op for op, kind in _CLASSES.items()} | {sympy.beta: "Beta"}
_CONSTANTS = {
    sympy.pi: PI,
    sympy.E: node("exp", ONE),
    sympy.true: TRUE,
    sympy.false: node("lt", ONE, ZERO),
}
_Phi, _Phi_inv, _root = map(sympy.Function, ("Phi", "Phi_inv", "root"))
# Functions that the table lacks, and what sympy can rewrite them in.
_REWRITES = {
    **dict.fromkeys((sympy.Heaviside, sympy.sign), sympy.Piecewise),
    **dict.fromkeys((sympy.asinh, sympy.acosh, sympy.atanh), sympy.log),
    sympy.cot: sympy.sin,
    sympy.sec: sympy.cos,
    sympy.csc: sympy.sin,
}


@exclusive  # sympy sets mpmath's precision as it works
def to_sympy(expr: Expr) -> Any:
    """In plain symbols, so that `Symbol("p")` is its p. Φ and Φ⁻¹ are given by error functions."""

    @cache
    def convert(term: Expr) -> Any:
        args = [convert(arg) for arg in term.args]
        match term.op:
            case "num":
                return _rational(term.number)
            case "sym":
                return sympy.Symbol(term.name)
            case "pi" | "true":
                return sympy.pi if term is PI else sympy.true
            case "Piecewise":
                return sympy.Piecewise(*zip(args[::2], args[1::2], strict=True))
            case "Integral":
                return sympy.Integral(args[0], tuple(args[1:]))
            case "root":
                return _root(sympy.Lambda(args[1], args[0]), *args[2:])
            case op if op in FUNCTIONS:
                # sympy cannot evaluate erfcinv to a number, but it can erfinv.
                made = FUNCTIONS[op].sympy(sympy, *args)
                return made.replace(sympy.erfcinv, lambda x: sympy.erfinv(1 - x))
            case op:
                return (_CLASSES.get(op) or sympy.Function(op))(*args)

    return convert(expr)


def _rational(x: fmpq) -> Any:
    return sympy.Rational(int(x.p), int(x.q))


@exclusive
def with_values(expression: Any, values: Mapping[str, fmpq]) -> Any:
    """Substitute by name, whatever the symbols' assumptions."""
    known = [symbol for symbol in expression.free_symbols if symbol.name in values]
    return expression.subs({symbol: _rational(values[symbol.name]) for symbol in known})


def assumed_range(symbol: Any) -> Range | None:
    """The half-line that a symbol's sign assumption gives, if it has one."""
    if symbol.is_nonnegative:
        return Range(fmpq(0), None, bool(symbol.is_positive), True)
    if symbol.is_nonpositive:
        return Range(None, fmpq(0), True, bool(symbol.is_negative))
    return None


@exclusive
def from_sympy(expression: Any) -> Expr:
    """The tree of a sympy expression. A Float is the exact decimal that sympy prints for it."""

    @cache
    def convert(e: Any) -> Expr:
        if e.is_Rational:
            return num(int(e.p), int(e.q))
        if e.is_Float:
            return num(parse_number(str(e)))
        if e.is_Symbol:
            return sym(e.name)
        if e in _CONSTANTS:
            return _CONSTANTS[e]
        if e.func in _REWRITES and (rewritten := e.rewrite(_REWRITES[e.func])).func != e.func:
            return convert(rewritten)
        if e.func in (sympy.Not, sympy.ITE, sympy.Xor) and (plain := e.to_nnf()) != e:
            return convert(plain)
        op, args = _operation(e)
        if op in BINDERS and args[1].is_Dummy:  # its name may be another symbol's too
            bound = sympy.Symbol(f"{args[1].name}_{args[1].dummy_index % 1000}")
            args = [arg.xreplace({args[1]: bound}) for arg in args]
        return node(op, *map(convert, args))

    try:
        return convert(_with_normal_functions(expression))
    except RecursionError:
        raise InputError("the sympy expression is nested too deeply") from None


def _operation(e: Any) -> tuple[str, Any]:
    """The op and arguments of the node for `e`."""
    name, args = e.func.__name__, e.args
    if e.is_Add or e.is_Mul:  # in the order in which sympy prints them
        return _OPS[e.func], e.as_ordered_terms() if e.is_Add else e.as_ordered_factors()
    if e.func in _OPS:
        return _OPS[e.func], args
    if e.func in (sympy.Gt, sympy.Ge):
        return _OPS[e.reversed.func], args[::-1]
    if e.func == sympy.Piecewise:
        return name, [part for pair in args for part in pair.args]
    if e.func == sympy.Integral and len(args) == 2 and len(args[1]) == 3:
        return name, [args[0], *args[1]]
    if e.func == _root and len(args) == 3 and isinstance(args[0], sympy.Lambda):
        return name, [args[0].expr, *args[0].variables, *args[1:]]
    if e.func == sympy.betainc_regularized and args[2] == 0:
        return name, [args[0], args[1], args[3]]
    if name in FUNCTIONS and len(args) == len(FUNCTIONS[name].domain):
        return name, args
    raise InputError(f"{str(e)[:80]} cannot stand in a formula; docs/formulas.md lists what can")


def _with_normal_functions(expression: Any) -> Any:
    """Write Φ and Φ⁻¹ again where error functions spell them, which shows in a factor √2."""
    two = sympy.sqrt(2)

    def has_root_two(e: Any) -> bool:
        return any(x.base == 2 and x.exp == sympy.S.Half for x in e.atoms(sympy.Pow))

    def quantile(x: Any) -> Any:  # erfinv(x)
        rising = x.as_coeff_Add()[0] <= 0
        return _Phi_inv((1 + x) / 2) / two if rising else -_Phi_inv((1 - x) / 2) / two

    def tail(x: Any) -> Any:  # erfc(x)
        z = min(two * x, sympy.expand_mul(two * x), key=has_root_two)
        if has_root_two(z):
            return sympy.erfc(x)
        return 2 * _Phi(-z) if z.could_extract_minus_sign() else 2 - 2 * _Phi(z)

    expression = expression.replace(sympy.erfcinv, lambda x: quantile(1 - x))
    composed = any(e.has(sympy.erfinv) for e in expression.atoms(sympy.erfc))  # the √2 cancelled
    if not composed and not has_root_two(expression):
        return expression
    return expression.replace(sympy.erfinv, quantile).replace(sympy.erfc, tail)
