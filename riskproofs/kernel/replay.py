"""Checking a proof, with no search. A `Theorem` is made here and nowhere else."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from sys import getrecursionlimit, setrecursionlimit
from typing import Any, NamedTuple, get_type_hints

from riskproofs.formula.precision import working_precision
from riskproofs.kernel.claims import Claim, Premises
from riskproofs.kernel.enclosures import BITS
from riskproofs.kernel.errors import Rejected, ensure
from riskproofs.kernel.registry import RULES

for _module in ("cases", "inequalities", "limits", "structure", "refutations"):
    import_module(f"riskproofs.kernel.{_module}")  # each registers its rules

MAX_WORK, STEP_WORK = 40_000_000, 60  # in units of about a microsecond
STACK_DEPTH = 6_000
# What a malformed step can make a rule raise. Each of them only ever loses a proof.
REFUSALS = (Rejected, ArithmeticError, LookupError, ValueError, RecursionError)


@dataclass(frozen=True, eq=False)
class Step:
    """A rule, its arguments, and a step for each premise, in the order that the rule asks."""

    rule: str
    arguments: tuple[Any, ...]
    premises: tuple[Step, ...]


class Theorem(NamedTuple):
    """A checked claim, its answer, and how it was shown."""

    claim: Claim
    answer: Any
    step: Step
    premises: tuple[Theorem, ...]


@cache
def signature(rule: str) -> tuple[Any, list[Any]]:
    """The kinds of claim that a rule takes, and the types of its arguments."""
    ensure(rule in RULES, f"there is no rule {rule[:40]!r}")
    hints = get_type_hints(RULES[rule].check)
    return hints["claim"], [t for n, t in hints.items() if n not in ("claim", "proof", "return")]


@contextmanager
def working_conditions() -> Iterator[None]:
    """The same precision and room on the stack, whatever the caller has set."""
    with working_precision(BITS):  # its lock guards the recursion limit, which threads share too
        depth = getrecursionlimit()
        setrecursionlimit(max(depth, STACK_DEPTH))
        try:
            yield
        finally:
            setrecursionlimit(depth)


class Checker:
    """Checks steps against claims, each pair once."""

    def __init__(self) -> None:
        self._checked: dict[tuple[Claim, Step], Theorem] = {}
        self._spent = 0

    def spend(self, work: int) -> None:
        self._spent += work
        ensure(self._spent <= MAX_WORK, "the proof needs more work than a replay is allowed")

    def check(self, claim: Claim, step: Step) -> Theorem:
        try:
            with working_conditions():
                return self.theorem(claim, step)
        except Rejected:
            raise
        except REFUSALS as error:
            raise Rejected(f"a step is malformed ({type(error).__name__})") from error

    def theorem(self, claim: Claim, step: Step) -> Theorem:
        theorem = self._checked.get((claim, step))
        if theorem is None:
            self.spend(STEP_WORK)
            ensure(isinstance(claim, signature(step.rule)[0]), f"{step.rule} is for other claims")
            premises = _Given(self, step)
            answer = RULES[step.rule].check(claim, premises, *step.arguments)
            ensure(len(premises.shown) == len(step.premises), f"{step.rule} has a spare premise")
            theorem = self._checked[claim, step] = Theorem(claim, answer, step, (*premises.shown,))
        return theorem


class _Given(Premises):
    def __init__(self, checker: Checker, step: Step) -> None:
        self.checker, self.step = checker, step
        self.shown: list[Theorem] = []

    def spend(self, work: int) -> None:
        self.checker.spend(work)

    def require(self, claim: Claim) -> Any:
        ensure(len(self.shown) < len(self.step.premises), f"{self.step.rule} lacks a premise")
        self.shown.append(self.checker.theorem(claim, self.step.premises[len(self.shown)]))
        return self.shown[-1].answer
