"""Conditions on parameters."""

from riskproofs.formula.tree import ZERO, Expr, node
from riskproofs.kernel.signs import NONZERO, NULL, POSITIVE, Signs


def relation(term: Expr, signs: Signs) -> Expr:
    """The condition that a term has one of these signs, with a constant moved to the right."""
    left, right = term, ZERO
    if term.op == "add" and term.args[0].op == "num" and len(term.args) == 2:
        left, right = term.args[1], -term.args[0]
    if signs in (NULL, NONZERO):
        return node("eq" if signs == NULL else "ne", left, right)
    op = "le" if signs & NULL else "lt"
    return node(op, right, left) if signs & POSITIVE else node(op, left, right)
