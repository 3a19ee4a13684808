"""A smooth formula in the few binary operations that are quickest to evaluate again and again.

A lowered tree has three nodes of its own: `sub`, `div`, and `radical`, which is x**(1/n). At many
digits a root costs a sixth of exp(a·log(x)), and a power shares it with its derivative.
"""

import operator
from collections.abc import Callable
from typing import Any

from riskproofs.formula.evaluate import balls
from riskproofs.formula.tree import BINDERS, MINUS_ONE, ONE, Expr, node, num, operands, subterms

MAX_ROOT = 100  # a higher root saves nothing


def lowered(expr: Expr) -> Expr:
    done: dict[Expr, Expr] = {}
    for term in subterms(expr):
        args = [done[arg] for arg in operands(term)]
        if not (args and term.free):  # a constant is evaluated only once
            done[term] = term
        elif term.op == "add":
            done[term] = _chain("add", "sub", args, _negated)
        elif term.op == "mul":
            done[term] = _product(args)
        elif term.op == "pow":
            done[term] = _power(*args)
        else:
            done[term] = node(term.op, *(term.args[:2] if term.op in BINDERS else ()), *args)
    return done[expr]


def _negated(term: Expr) -> Expr | None:
    """x, if the term is -x."""
    return term.args[1] if term.op == "mul" and term.args[:-1] == (MINUS_ONE,) else None


def _inverted(term: Expr) -> Expr | None:
    """x, if the term is 1/x."""
    return term.args[1] if term.op == "div" and term.args[0] is ONE else None


def _chain(op: str, inverse: str, args: list[Expr], undone: Callable[[Expr], Expr | None]) -> Expr:
    """The arguments joined two at a time: the constants first, and those to be undone last."""
    total, *rest = sorted(args, key=lambda arg: (undone(arg) is not None, bool(arg.free)))
    for arg in rest:
        inner = undone(arg)
        total = node(op, total, arg) if inner is None else node(inverse, total, inner)
    return total


def _product(args: list[Expr]) -> Expr:
    if args[0] is MINUS_ONE and len(args) > 1:  # kept outermost, where a sum can take it in
        return node("mul", MINUS_ONE, _product(args[1:]))
    return _chain("mul", "div", args, _inverted)


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.op != "num" or exponent.number.q > MAX_ROOT:
        return node("pow", base, exponent)
    times, degree = int(exponent.number.p), int(exponent.number.q)
    root = base if degree == 1 else node("radical", base, num(degree))
    size = root if abs(times) == 1 else node("pow", root, num(abs(times)))
    return node("div", ONE, size) if times < 0 else size


def ball_operation(term: Expr) -> Callable[..., Any]:
    """The ball form of a node of a lowered tree."""
    if term.op == "radical":
        degree = int(term.args[1].number.p)
        return lambda base, _: base.root(degree)
    if term.op == "pow" and term.free:  # on a smooth piece, no base need be nursed past zero
        return operator.pow
    return _BINARY.get(term.op) or balls.operation(term)


_BINARY = {"sub": operator.sub, "div": operator.truediv}
