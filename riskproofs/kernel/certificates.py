"""Certificates as JSON: a formula as typed, statements about it, and the steps that prove them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, get_args, get_origin

from flint import fmpq

from riskproofs.errors import InputError
from riskproofs.formula.functions import FUNCTIONS
from riskproofs.formula.parser import CONDITIONS, parse, parse_condition, parse_number, parse_range
from riskproofs.formula.ranges import Range
from riskproofs.formula.tokens import is_name
from riskproofs.formula.tree import BINDERS, TRUE, Expr, node, num, subterms, sym
from riskproofs.kernel.errors import Rejected, ensure
from riskproofs.kernel.replay import REFUSALS, Checker, Step, Theorem, signature
from riskproofs.kernel.statements import Statement, Subject

FORMAT, VERSION = "riskproofs-certificate", 2
MAX_CHARACTERS = 20_000_000
MAX_DEPTH, MAX_TREE_SIZE, MAX_NUMBER_LENGTH = 500, 1_000_000, 30_000
_ARITIES = {"pi": 0, "true": 0, "Abs": 1, "pow": 2, **dict.fromkeys(BINDERS, 4)}
_ARITIES |= dict.fromkeys(("lt", "le", "eq", "ne"), 2)
_ARITIES |= {name: len(function.domain) for name, function in FUNCTIONS.items()}
_CHAINS = ("add", "blend", "mul", "Min", "Max", "and", "or", "Piecewise")


class Proof(NamedTuple):
    """A statement, and a step for each of its claims. Nobody has checked it yet."""

    statement: Statement
    steps: tuple[Step, ...]


class Established(NamedTuple):
    """A statement that the kernel has checked, and the theorem that is its main claim."""

    statement: Statement
    theorem: Theorem
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Heading:
    """What a certificate is about, as the user typed it."""

    id: str
    formula: str
    ranges: Mapping[str, Range]
    where: str | None = None
    definition: str | None = None
    blend: bool = False  # the formula's summands are functionals, each with its own end values

    @cached_property
    def subject(self) -> Subject:
        names = list(self.ranges)
        ensure(all(map(is_name, names)), "a parameter has a bad name")
        ensure("p" not in names and not (self.definition and "X" in names), "a name is reserved")
        definition = (
            parse(self.definition, [*names, "X"], ("E", "Var")) if self.definition else None
        )
        where = parse_condition(self.where, names) if self.where else TRUE
        formula = parse(self.formula, names)
        if self.blend:
            ensure(formula.op == "add" and not definition, "a blend is a sum, with no definition")
            formula = node("blend", *formula.args)
        return Subject(formula, self.ranges, where, definition)


def establish(subject: Subject, proof: Proof, checker: Checker | None = None) -> Established:
    """The one way to a verdict."""
    checker, claims = checker or Checker(), proof.statement.claims(subject)
    ensure(len(claims) == len(proof.steps), "a claim has no proof")
    theorems = [checker.check(claim, step) for claim, step in zip(claims, proof.steps, strict=True)]
    return Established(proof.statement, theorems[0], proof.steps)


class _Writer:
    def __init__(self) -> None:
        self.terms: list[Any] = []
        self.steps: list[Any] = []
        self._numbers: dict[Any, int] = {}

    def term(self, expr: Expr) -> int:
        if expr not in self._numbers:
            for part in subterms(expr, into=lambda x: () if x in self._numbers else x.args):
                if part not in self._numbers:
                    self._numbers[part] = len(self.terms)
                    args = (
                        [part.name] if part.op == "sym" else [self._numbers[a] for a in part.args]
                    )
                    self.terms.append(str(part.number) if part.op == "num" else [part.op, *args])
        return self._numbers[expr]

    def argument(self, value: Any) -> Any:
        if isinstance(value, Expr):
            return self.term(value)
        if isinstance(value, Range):
            return str(value)
        return [self.argument(x) for x in value] if isinstance(value, tuple) else value

    def step(self, step: Step) -> int:
        if step not in self._numbers:
            row = [step.rule, self.argument(step.arguments), [*map(self.step, step.premises)]]
            self._numbers[step] = self._numbers.setdefault(repr(row), len(self.steps))
            if self._numbers[step] == len(self.steps):
                self.steps.append(row)
        return self._numbers[step]


def write(heading: Heading, proofs: Iterable[Established]) -> dict[str, Any]:
    writer, statements = _Writer(), []
    for statement, _, steps in proofs:
        optional = {
            "values": {name: str(x) for name, x in statement.values.items()},
            "ranges": {name: str(x) for name, x in statement.ranges.items()},
            "when": [writer.term(statement.when)] if statement.when is not TRUE else [],
            "data": [writer.term(term) for term in statement.data],
        }
        statements.append(
            {"property": statement.property, "kind": statement.kind}
            | {key: value for key, value in optional.items() if value}
            | {"proof": [writer.step(step) for step in steps]}
        )
    return {
        "format": FORMAT,
        "version": VERSION,
        "id": heading.id,
        "formula": heading.formula,
        "parameters": {name: str(span) for name, span in heading.ranges.items()},
        "where": heading.where,
        "definition": heading.definition,
        "blend": heading.blend,
        "statements": statements,
        "terms": writer.terms,
        "steps": writer.steps,
    }


def _typed(value: Any, kind: type) -> Any:
    ensure(type(value) is kind, f"a {kind.__name__} was expected")
    return value


def _earlier(index: Any, rows: list[Any]) -> Any:
    """Rows refer only to earlier rows, so no proof is circular."""
    ensure(0 <= _typed(index, int) < len(rows), "a reference points nowhere")
    return rows[index]


def _read_terms(rows: Any) -> list[Expr]:
    terms: list[Expr] = []
    sizes: dict[Expr, int] = {}
    for row in _typed(rows, list):
        if isinstance(row, str):
            ensure(
                len(row) <= MAX_NUMBER_LENGTH and re.fullmatch(r"-?[0-9]+(/[0-9]+)?", row),
                "a bad number",
            )
            term = num(fmpq(row))
        elif _typed(row, list)[0] == "sym":
            ensure(is_name(_typed(row[1], str)), "a variable has a bad name")
            term = sym(row[1])
        else:
            op, args = _typed(row[0], str), [_earlier(i, terms) for i in row[1:]]
            ensure(args if op in _CHAINS else len(args) == _ARITIES[op], "a bad term")
            ensure(op not in BINDERS or args[1].op == "sym", "a bad bound variable")
            ensure(op != "Piecewise" or len(args) % 2 == 0, "a value lacks its condition")
            for i, arg in enumerate(args):  # or it could be printed as something else
                wanted = op in ("and", "or") or (op == "Piecewise" and i % 2 == 1)
                ensure((arg.op in CONDITIONS) == wanted, "conditions and numbers are mixed up")
            term = node(op, *args)
        sizes[term] = len(row) // 10 if term.op == "num" else 0
        sizes[term] += 1 + sum(sizes[arg] for arg in term.args)
        ensure(term.depth <= MAX_DEPTH and sizes[term] <= MAX_TREE_SIZE, "a term is too large")
        terms.append(term)
    return terms


def _read_argument(value: Any, kind: Any, terms: list[Expr]) -> Any:
    if get_origin(kind) is tuple:
        return tuple(_read_argument(x, get_args(kind)[0], terms) for x in _typed(value, list))
    if kind is Expr:
        return _earlier(value, terms)
    if kind is Range:
        return parse_range(_typed(value, str))
    ensure(_typed(value, kind) is not None and (kind is not int or value >= 0), "a negative count")
    return value


def _read_statement(row: Any, terms: list[Expr], steps: list[Step]) -> Proof:
    ensure(row["kind"] in ("holds", "fails", "fails at"), "there is no such kind of statement")
    statement = Statement(
        _typed(row["property"], str),
        row["kind"],
        {name: parse_number(x) for name, x in row.get("values", {}).items()},
        {name: parse_range(x) for name, x in row.get("ranges", {}).items()},
        _earlier(row["when"][0], terms) if "when" in row else TRUE,
        tuple(_earlier(i, terms) for i in row.get("data", [])),
    )
    return Proof(statement, tuple(_earlier(i, steps) for i in row["proof"]))


def read(document: Any) -> tuple[Heading, list[Proof]]:
    """`InputError` if this is not a certificate; `Rejected` if it is a damaged one."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("this is not a riskproofs certificate")
    if document.get("version") not in (1, VERSION):
        raise InputError(f"this release reads certificates up to version {VERSION}; upgrade it")
    try:
        terms, steps = _read_terms(document["terms"]), list[Step]()
        for rule, arguments, premises in _typed(document["steps"], list):
            pairs = zip(arguments, signature(_typed(rule, str))[1], strict=True)
            values = tuple(_read_argument(value, kind, terms) for value, kind in pairs)
            steps.append(Step(rule, values, tuple(_earlier(i, steps) for i in premises)))
        ranges = {name: parse_range(text) for name, text in document["parameters"].items()}
        where, definition = (
            document[k] and _typed(document[k], str) for k in ("where", "definition")
        )
        blend = _typed(document.get("blend", False), bool)
        heading = Heading(
            _typed(document["id"], str), document["formula"], ranges, where, definition, blend
        )
        ensure(heading.subject, "there is no formula")  # parsing it may fail
        return heading, [_read_statement(row, terms, steps) for row in document["statements"]]
    except (Rejected, InputError) as error:
        raise Rejected(f"it is damaged: {error}") from None
    except (*REFUSALS, TypeError, AttributeError):
        raise Rejected("it is damaged: a key is missing or has the wrong type") from None
