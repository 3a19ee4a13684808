"""Reading a certificate: a formula as typed, statements about it, and the steps that prove them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args, get_origin

from flint import fmpq

from riskproofs.errors import InputError
from riskproofs.formula.functions import FUNCTIONS
from riskproofs.formula.ranges import Range
from riskproofs.formula.syntax.parser import (
    CONDITIONS,
    parse,
    parse_condition,
    parse_number,
    parse_range,
)
from riskproofs.formula.syntax.tokens import is_name
from riskproofs.formula.tree import BINDERS, TRUE, Expr, node, num, sym
from riskproofs.kernel.errors import REFUSALS, Rejected, ensure
from riskproofs.kernel.replay import Step
from riskproofs.kernel.rules import RULES
from riskproofs.kernel.scopes import Axis
from riskproofs.kernel.statements import MOMENTS, REWARD, Kind, Proof, Statement, Subject

FORMAT, VERSION = "riskproofs-certificate", 2
MAX_DEPTH, MAX_TREE_SIZE, MAX_NUMBER_LENGTH = 500, 1_000_000, 30_000
DIGITS_PER_NODE = 10  # a long number counts towards a term's size
_ARITIES = {"pi": 0, "true": 0, "Abs": 1, "pow": 2, **dict.fromkeys(BINDERS, 4)}
_ARITIES |= dict.fromkeys(("lt", "le", "eq", "ne"), 2)
_ARITIES |= {name: len(function.domain) for name, function in FUNCTIONS.items()}
_ANY_ARITY = ("add", "blend", "mul", "Min", "Max", "and", "or", "Piecewise")


@dataclass(frozen=True)
class Heading:
    """What a certificate is about, as the user typed it."""

    id: str
    formula: str
    axis: Axis
    ranges: Mapping[str, Range]
    where: str | None = None
    definition: str | None = None
    blend: bool = False  # the formula's summands are functions, each with its own end values

    @cached_property
    def subject(self) -> Subject:
        names = [self.axis.name, *self.ranges]
        ensure(all(map(is_name, names)), "a parameter has a bad name")
        ensure(self.axis.name not in self.ranges, "the variable is a parameter too")
        ensure(self.axis.span.value is None, "the interval is one point")
        formula, definition = parse(self.formula, names), None
        where = parse_condition(self.where, names) if self.where else TRUE
        ensure(formula.free | where.free <= set(names), "a variable is not declared")
        if self.definition:
            ensure(REWARD not in names, f"{REWARD} is the reward, and no parameter")
            definition = parse(self.definition, [*names, REWARD], MOMENTS)
        if self.blend:
            ensure(formula.op == "add" and not definition, "a blend is a sum, with no definition")
            formula = node("blend", *formula.args)
        return Subject(formula, self.axis, self.ranges, where, definition)


def read(document: Any) -> tuple[Heading, list[Proof]]:
    """`InputError` if this is not a certificate; `Rejected` if it is a damaged one."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("this is not a riskproofs certificate")
    if document.get("version") != VERSION:
        raise InputError(f"this release reads certificates up to version {VERSION}; upgrade it")
    try:
        terms = _read_terms(document["terms"])
        steps = _read_steps(document["steps"], terms)
        proofs = [_read_statement(row, terms, steps) for row in document["statements"]]
        return _read_heading(document), proofs
    except (Rejected, InputError) as error:
        raise Rejected(f"it is damaged: {error}") from None
    except (*REFUSALS, TypeError, AttributeError):
        raise Rejected("it is damaged: a key is missing or has the wrong type") from None


def _typed(value: Any, kind: type) -> Any:
    ensure(type(value) is kind, f"a {kind.__name__} was expected")
    return value


def _earlier(index: Any, rows: list[Any]) -> Any:
    """Rows refer only to earlier rows, so no proof is circular."""
    ensure(0 <= _typed(index, int) < len(rows), "a reference points nowhere")
    return rows[index]


def _read_heading(document: dict[str, Any]) -> Heading:
    heading = Heading(
        _typed(document["id"], str),
        _typed(document["formula"], str),
        Axis(_typed(document["variable"], str), parse_range(document["domain"])),
        {name: parse_range(text) for name, text in document["parameters"].items()},
        document["where"] and _typed(document["where"], str),
        document["definition"] and _typed(document["definition"], str),
        _typed(document["blend"], bool),
    )
    ensure(heading.subject, "there is no formula")  # parsing it may fail
    return heading


def _read_terms(rows: Any) -> list[Expr]:
    terms: list[Expr] = []
    sizes: dict[Expr, int] = {}
    for row in _typed(rows, list):
        term = _read_number(row) if isinstance(row, str) else _read_node(_typed(row, list), terms)
        sizes[term] = len(row) // DIGITS_PER_NODE if term.op == "num" else 0
        sizes[term] += 1 + sum(sizes[arg] for arg in term.args)
        ensure(term.depth <= MAX_DEPTH and sizes[term] <= MAX_TREE_SIZE, "a term is too large")
        terms.append(term)
    return terms


def _read_number(text: str) -> Expr:
    short = len(text) <= MAX_NUMBER_LENGTH
    ensure(short and re.fullmatch(r"-?[0-9]+(/[0-9]+)?", text), "a bad number")
    return num(fmpq(text))


def _read_node(row: list[Any], terms: list[Expr]) -> Expr:
    op, *rest = row
    if op == "sym":
        (name,) = rest
        ensure(is_name(_typed(name, str)), "a variable has a bad name")
        return sym(name)
    args = [_earlier(index, terms) for index in rest]
    ensure(args if op in _ANY_ARITY else len(args) == _ARITIES[op], "a bad term")
    ensure(op not in BINDERS or args[1].op == "sym", "a bad bound variable")
    ensure(op != "Piecewise" or len(args) % 2 == 0, "a value lacks its condition")
    for i, arg in enumerate(args):  # or it could be printed as something else
        wanted = op in ("and", "or") or (op == "Piecewise" and i % 2 == 1)
        ensure((arg.op in CONDITIONS) == wanted, "conditions and numbers are mixed up")
    return node(op, *args)


def _read_steps(rows: Any, terms: list[Expr]) -> list[Step]:
    steps: list[Step] = []
    for rule, arguments, premises in _typed(rows, list):
        ensure(_typed(rule, str) in RULES, f"there is no rule {rule[:40]!r}")
        pairs = zip(arguments, RULES[rule].arguments.values(), strict=True)
        values = tuple(_read_argument(value, kind, terms) for value, kind in pairs)
        steps.append(Step(rule, values, tuple(_earlier(index, steps) for index in premises)))
    return steps


def _read_argument(value: Any, kind: Any, terms: list[Expr]) -> Any:
    if get_origin(kind) is tuple:
        return tuple(_read_argument(x, get_args(kind)[0], terms) for x in _typed(value, list))
    if kind is Expr:
        return _earlier(value, terms)
    if kind is Range:
        return parse_range(_typed(value, str))
    ensure(kind is not int or _typed(value, int) >= 0, "a negative count")
    return _typed(value, kind)


def _read_statement(row: Any, terms: list[Expr], steps: list[Step]) -> Proof:
    ensure(row["kind"] in get_args(Kind), "there is no such kind of statement")
    statement = Statement(
        _typed(row["property"], str),
        row["kind"],
        {name: parse_number(x) for name, x in row.get("values", {}).items()},
        {name: parse_range(x) for name, x in row.get("ranges", {}).items()},
        _earlier(row["when"], terms) if "when" in row else TRUE,
        tuple(_earlier(index, terms) for index in row.get("data", [])),
    )
    ensure(statement.when.op in CONDITIONS, "conditions and numbers are mixed up")
    return Proof(statement, tuple(_earlier(index, steps) for index in row["proof"]))
