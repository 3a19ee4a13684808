"""Functionals from catalogue entries, formulas and sympy expressions."""

import os
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from riskproofs.catalog.arguments import unambiguous
from riskproofs.catalog.domains import Domain
from riskproofs.catalog.entry import builtin_paths, ready_made, stored
from riskproofs.catalog.functional import PROPERTIES, Functional
from riskproofs.catalog.parameters import (
    Assigned,
    Parameter,
    as_range,
    check_name,
    located,
    merged,
    unescaped,
)
from riskproofs.catalog.record import Term
from riskproofs.catalog.variable import PROBABILITY, P, parse_condition_in_p, parse_in_p
from riskproofs.errors import InputError
from riskproofs.formula.print.printer import to_text
from riskproofs.formula.syntax.advice import closest, no_such_parameter
from riskproofs.formula.syntax.tokens import plain_name

__all__ = [
    "PROPERTIES",
    "Functional",
    "Parameter",
    "Term",
    "builtin_ids",
    "from_formula",
    "functional",
]

_ID = re.compile(r"[A-Za-z]{2,40}(-[A-Za-z]{2,40}){0,9}")


def builtin_ids() -> list[str]:
    """The ids of the entries that ship with the package."""
    return list(builtin_paths())


@unambiguous()
def functional(
    thing: object, /, *, domain: Domain = None, parameters: Assigned = None, **keywords: object
) -> Functional:
    """From an id, a path, a formula, a sympy expression, or a `Functional`, checked or not.

    Every public function reads its functional here. Each keyword, or key of `parameters`, gives a
    parameter a value (`alpha=0.05`) or a range (`alpha="(0, 1]"`). Write `lambda_` for lambda.
    `domain`, such as "[0, 1)", is the interval of p.
    """
    return _read(thing, merged(parameters, keywords)).on(domain)


def _read(thing: object, parameters: Mapping[str, object]) -> Functional:
    if made := ready_made(thing) or stored(thing):
        return made.with_parameters(**parameters)
    if isinstance(thing, str):
        try:
            return from_formula(thing, parameters)
        except InputError:
            if os.path.isdir(thing):
                raise InputError(f"{thing} is a folder; name one entry in it") from None
            if os.path.isfile(f"{thing}.toml"):
                raise InputError(f"{thing}: no such catalogue id; write {thing}.toml") from None
            if near := closest(thing, builtin_paths()):
                raise InputError(f"{thing}: no such catalogue id; write {near}") from None
            if _ID.fullmatch(thing) and parameters.keys().isdisjoint(thing.split("-")):
                fix = "`riskproofs list` shows the ids"
                raise InputError(f"{thing}: no such catalogue id; {fix}") from None
            raise
    if "sympy" in sys.modules and isinstance(thing, sys.modules["sympy"].Basic):
        return _from_sympy(thing, parameters)
    raise InputError(
        "a functional is a catalogue id, a path, a formula in p or a sympy expression, or the "
        f"result of functional, check or verified, not a {type(thing).__name__}"
    )


def from_formula(
    formula: str, parameters: Mapping[str, object], spare: Collection[str] = ()
) -> Functional:
    """A formula as typed, with a value or a range for each parameter. Only `spare` go unused."""
    given = unescaped(parameters, re.findall(r"\w+", plain_name(formula)))
    for name in given:
        check_name(name)
    tree = parse_in_p(formula, given)
    _refuse_unused(given, {*tree.free, *spare})
    declared = {}
    for name, value in given.items():
        with located(name):
            declared[name] = Parameter.declared(as_range(value))
    return Functional("expr", formula.strip(), tree, declared)


def _refuse_unused(given: Iterable[str], used: Iterable[str]) -> None:
    known = sorted(set(used) - P.free)
    for name in given:
        if name not in known:
            raise InputError(f"in this formula {no_such_parameter(name, known)}")


def _from_sympy(expression: Any, parameters: Mapping[str, object]) -> Functional:
    from riskproofs.formula.syntax import assumptions, symbolic

    tree, symbols = symbolic.from_sympy(expression), symbolic.symbols_by_name(expression)
    given, nonzero = unescaped(parameters, symbols), []
    _refuse_unused(given, symbols)
    if P.name in symbols:
        assumptions.check_variable(symbols.pop(P.name), PROBABILITY.span)
    elif left_out := sorted(symbols.keys() - given.keys()):
        raise InputError(
            f"the variable must be a symbol named p; if {left_out[0]} is a parameter, and the "
            "functional is constant, give it a value or a range"
        )
    for name, symbol in symbols.items():
        check_name(name)
        if given.setdefault(name, assumptions.assumed_range(symbol)) is None:
            raise InputError(
                f"the parameter {name} needs a value or a range, "
                f'such as {name}="1/2" or {name}="(0, 1]"'
            )
        with located(name):
            assumptions.check_assumptions(symbol, span := as_range(given[name]))
        if assumptions.leaves_out_zero(symbol, span):
            nonzero.append(f"{name} != 0")
    made = replace(from_formula(to_text(tree, [P.name]), given), given=expression)
    if not nonzero:
        return made
    where = " & ".join(nonzero)
    return replace(made, where=where, where_tree=parse_condition_in_p(where, given))
