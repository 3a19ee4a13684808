"""A blend as a sympy expression with the blend's own values.

At an end each term of a blend takes its own limit, where a plain sum takes the limit of the whole.
The two differ only if a term jumps there, or if two have poles that cancel.
"""

from dataclasses import replace
from typing import Any

import sympy

from riskproofs.catalog.record import FunctionalRecord
from riskproofs.catalog.variable import PROBABILITY, P
from riskproofs.errors import UndecidedError
from riskproofs.formula.precision import exclusive
from riskproofs.formula.syntax.symbolic import to_sympy
from riskproofs.formula.tree import Expr, substitute
from riskproofs.kernel.answers import Undefined
from riskproofs.kernel.claims import Claim, Shape, Value
from riskproofs.kernel.replay import Checker, Theorem
from riskproofs.kernel.rules.formulas import may_jump
from riskproofs.kernel.statements import Subject
from riskproofs.prover.questions.decisions import Decider


@exclusive
def blend_expression(blend: FunctionalRecord[Any]) -> Any:
    terms = [substitute(term, blend.values) for term in blend.tree.args]
    ranges = {name: x.range for name, x in blend.parameters.items() if name not in blend.values}
    axis = replace(PROBABILITY, span=blend.domain)
    scope, where = axis.scope(ranges), substitute(blend.where_tree, blend.values)
    decider = Decider(Subject(blend.tree, axis, ranges))

    def checked(claim: Claim) -> Theorem | None:
        step = decider.step_for(claim)
        return Checker().check(claim, step) if step else None

    def end_value(term: Expr, end: Expr) -> Any:
        if found := checked(Value(term, end, scope)):
            return sympy.nan if isinstance(found.answer, Undefined) else to_sympy(found.answer)
        if may_jump(term, P.name):
            raise UndecidedError(f"{blend.id}: give its parameters values, to settle ρ({end})")
        side = "+" if end is axis.line.lo else "-"
        return sympy.Limit(to_sympy(term), to_sympy(P), to_sympy(end), side)

    parts = [to_sympy(term) for term in terms]
    jumps = any(may_jump(term, P.name) for term in terms)
    for end in axis.closed_ends:
        typed = [Shape("defined", True, substitute(t, {P.name: end}), scope, where) for t in terms]
        values = {i: end_value(terms[i], end) for i, x in enumerate(typed) if not checked(x)}
        poles = [x for x in values.values() if x.has(sympy.nan, sympy.Limit)]
        if jumps or len(poles) > 1:
            at_end = sympy.Eq(to_sympy(P), to_sympy(end))
            for i, value in values.items():
                parts[i] = sympy.Piecewise((value, at_end), (parts[i], True))
    return sympy.Add(*parts)
