"""A replayed proof with each step's claim in full, for a reader or for another checker.

A certificate leaves the claims out, since the kernel derives them. Here each step can be checked
alone, against the statement of its rule and the claims of its premises.
"""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from typing import Any

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr
from riskproofs.kernel.claims import Which
from riskproofs.kernel.replay import Theorem, working_conditions
from riskproofs.kernel.rules import RULES
from riskproofs.kernel.scopes import Scope
from riskproofs.kernel.signs import EACH, Signs
from riskproofs.kernel.statements import Established

SIGN_LETTERS = dict(zip(EACH, "-0+", strict=True))
MAX_WRITTEN = 200  # characters of a term; a longer one is given a name
_INFIX = {"add": " + ", "mul": "*", "pow": "**", "and": " & ", "or": " | "}
_INFIX |= {"lt": " < ", "le": " <= ", "eq": " == ", "ne": " != "}
_SIGN_FIELDS = ("signs", "options", "parts", "rest")


def letters(signs: Signs) -> str:
    return "".join(letter for sign, letter in SIGN_LETTERS.items() if sign & signs)


class Listing:
    """The steps of some established statements, premises first."""

    def __init__(self, established: Iterable[Established]) -> None:
        self.steps: list[dict[str, Any]] = []
        self.abbreviations: dict[str, str] = {}
        self._numbers: dict[Theorem, int] = {}
        self._texts: dict[Expr, str] = {}
        with working_conditions():
            self.proofs = [[*map(self._step, x.theorems)] for x in established]

    def to_json(self) -> dict[str, Any]:
        return {"abbreviations": self.abbreviations, "steps": self.steps, "proofs": self.proofs}

    def _step(self, theorem: Theorem) -> int:
        if theorem not in self._numbers:
            claim, step = theorem.claim, theorem.step
            arguments = dict(zip(RULES[step.rule].arguments, step.arguments, strict=True))
            row = {
                "claim": {"kind": type(claim).__name__, **self._value(claim)},
                "answer": self._value(theorem.answer, "signs" * isinstance(claim, Which)),
                "rule": step.rule,
                "arguments": {name: self._value(x, name) for name, x in arguments.items()},
                "premises": [*map(self._step, theorem.premises)],
                "side_conditions": [*map(self._step, theorem.side_conditions)],
            }
            self._numbers[theorem] = len(self.steps)
            self.steps.append({"number": len(self.steps), **row})
        return self._numbers[theorem]

    def _value(self, value: Any, name: str = "") -> Any:
        if isinstance(value, Expr):
            return self._text(value)
        if isinstance(value, Range | float):
            return str(value)
        if isinstance(value, Scope):
            facts = [{"term": self._text(t), "signs": letters(signs)} for t, signs in value.facts]
            ranges = {name: str(span) for name, span in value.box}
            axis = {"variable": value.axis.name, "domain": str(value.axis.span)}
            return {**axis, "ranges": ranges, "facts": facts}
        names = [x.name for x in fields(value)] if is_dataclass(value) else None
        if names := names or getattr(value, "_fields", None):
            return {name: self._value(getattr(value, name), name) for name in names}
        if isinstance(value, tuple | list):
            return [self._value(item, name) for item in value]
        return letters(value) if name in _SIGN_FIELDS and isinstance(value, int) else value

    def _text(self, term: Expr) -> str:
        """The tree exactly, with a bracket for each operation: rules depend on its structure."""
        if term not in self._texts:
            args = [self._text(arg) for arg in term.args]
            if term.op in _INFIX and len(args) > 1:
                text = f"({_INFIX[term.op].join(args)})"
            elif term.op == "num" and not (term.is_integer and term.number >= 0):
                text = f"({term.number})"
            elif term.op in ("num", "sym"):
                text = repr(term)
            else:
                text = f"{term.op}({', '.join(args)})"
            if len(text) > MAX_WRITTEN:  # or shared parts could make the text exponentially long
                self.abbreviations[name := f"#{len(self.abbreviations) + 1}"] = text
                text = name
            self._texts[term] = text
        return self._texts[term]


def as_lines(listing: dict[str, Any]) -> list[str]:
    """The listing's JSON, for a terminal."""
    lines = [f"{name} = {text}" for name, text in listing["abbreviations"].items()]
    for step in listing["steps"]:
        claim = dict(step["claim"])
        lines.append(f"{step['number']}. {claim.pop('kind')}{_flat(claim)}")
        if step["answer"] is not None:
            lines.append(f"     answer {_flat(step['answer'])}")
        cited = [f"{key.replace('_', ' ')} {_flat(step[key])}" for key in _CITED if step[key]]
        lines.append("; ".join([f"     by {step['rule']}{_flat(step['arguments'])}", *cited]))
    return lines


_CITED = ("premises", "side_conditions")


def _flat(value: Any) -> str:
    if isinstance(value, dict):
        items = [f"{key}: {_flat(x)}" for key, x in value.items() if x not in (None, [], {})]
        return f"({', '.join(items)})"
    return f"[{', '.join(map(_flat, value))}]" if isinstance(value, list) else str(value)
