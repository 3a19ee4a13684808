"""Derivatives of smooth terms: those without Min, Max, Abs or Piecewise."""

from functools import lru_cache

from riskproofs.formula.functions import FUNCTIONS, log
from riskproofs.formula.tree import ONE, ZERO, Expr, add, fold, mul, substitute


class NoDerivativeError(ArithmeticError):
    """The table has no derivative for this term in this variable."""


@lru_cache(maxsize=50_000)
def derivative(term: Expr, name: str) -> Expr:
    """It is defined wherever `term` is, if the bases of fractional powers are positive there."""
    if name not in term.free:
        return ZERO
    op, args = term.op, term.args
    if op == "sym":
        return ONE
    if op == "add":
        return add(*[derivative(arg, name) for arg in args])
    if op == "mul":
        # Constant factors stay outside the sum, where their signs can be read.
        varying = [arg for arg in args if name in arg.free]
        leibniz = [
            mul(*varying[:i], derivative(arg, name), *varying[i + 1 :])
            for i, arg in enumerate(varying)
        ]
        return mul(*[arg for arg in args if name not in arg.free], add(*leibniz))
    if op == "pow":
        base, exponent = args
        if name not in exponent.free:
            return exponent * base ** (exponent - 1) * derivative(base, name)
        return term * derivative(exponent * log(base), name)
    if op == "root":  # implicitly; the bounds only choose the zero
        body, variable, *_ = args
        if name not in body.free - variable.free:
            return ZERO
        slope = -derivative(body, name) / derivative(body, variable.name)
        return substitute(slope, {variable.name: term}, fold)
    if op == "Integral":
        body, variable, lower, upper = args
        if name not in body.free - variable.free:
            gained, lost = (
                substitute(body, {variable.name: end}, fold) * derivative(end, name)
                for end in (upper, lower)
            )
            return gained - lost
    elif (function := FUNCTIONS.get(op)) and function.definition:
        return derivative(function.definition(*args), name)
    elif function and function.slope and all(name not in arg.free for arg in args[:-1]):
        return function.slope(*args) * derivative(args[-1], name)
    elif function and function.slope and function.symmetric:
        return add(*[function.slope(a, b) * derivative(b, name) for a, b in (args, args[::-1])])
    raise NoDerivativeError(f"{op} has no derivative in {name} here")
