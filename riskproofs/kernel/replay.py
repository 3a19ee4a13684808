"""Checking a proof, with no search. A `Theorem` is made here and nowhere else."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from sys import getrecursionlimit, setrecursionlimit
from typing import Any, NoReturn

from riskproofs.formula.precision import working_precision
from riskproofs.kernel.claims import Claim
from riskproofs.kernel.enclosures import BITS
from riskproofs.kernel.errors import REFUSALS, Rejected, ensure
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.rules import RULES
from riskproofs.kernel.wellformed import ensure_of_type

MAX_WORK, STEP_WORK, ITEM_WORK = 40_000_000, 60, 10  # in units of about a microsecond
STACK_DEPTH = 6_000
GC_THRESHOLD = 100_000  # proofs make many lasting objects and few cycles, so seldom look for those


@dataclass(frozen=True, eq=False)
class Step:
    """A rule, its arguments, and a step for each premise and then for each side condition.

    Anybody can make one. It proves nothing until it is checked against a claim.
    """

    rule: str
    arguments: tuple[Any, ...]
    premises: tuple[Step, ...]


class Sealed:
    """A record that has no constructor and cannot be changed. The kernel alone issues one."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(f"only the kernel can make or change a {type(self).__name__}")

    __init__ = __setattr__ = __delattr__ = _refuse


def _issue(kind: type[Sealed], **fields: object) -> Any:
    record = object.__new__(kind)
    vars(record).update(fields)
    return record


class Theorem(Sealed):
    """A checked claim, its answer, and how it was shown."""

    claim: Claim
    answer: Any
    step: Step
    premises: tuple[Theorem, ...]
    side_conditions: tuple[Theorem, ...]


@contextmanager
def working_conditions() -> Iterator[None]:
    """The same precision and room on the stack, whatever the caller has set."""
    with working_precision(BITS):  # its lock guards the other settings, which threads share too
        depth, (young, *older) = getrecursionlimit(), gc.get_threshold()
        setrecursionlimit(max(depth, STACK_DEPTH))
        gc.set_threshold(young and max(young, GC_THRESHOLD), *older)
        try:
            yield
        finally:
            setrecursionlimit(depth)
            gc.set_threshold(young, *older)


class Checker:
    """Checks steps against claims, each pair once."""

    def __init__(self) -> None:
        self._checked: dict[tuple[Claim, Step], Theorem] = {}
        self._spent = 0

    def check(self, claim: Claim, step: Step) -> Theorem:
        """The theorem, or `Rejected`."""
        try:
            with working_conditions():
                return self._theorem(claim, step)
        except Rejected:
            raise
        except REFUSALS as error:
            raise Rejected(f"a step is malformed ({type(error).__name__})") from error

    def _spend(self, work: int) -> None:
        self._spent += work
        ensure(self._spent <= MAX_WORK, "the proof needs more work than a replay is allowed")

    def _theorem(self, claim: Claim, step: Step) -> Theorem:
        self._spend(ITEM_WORK * (1 + len(claim.scope.box) + len(claim.scope.facts)))
        if known := self._checked.get((claim, step)):
            return known
        lists = [value for value in step.arguments if isinstance(value, tuple | str)]
        self._spend(STEP_WORK + ITEM_WORK * sum(map(len, lists)))
        rule, proof = RULES[step.rule], _Given(self, step)
        ensure(isinstance(claim, rule.claims), f"{step.rule} is for other claims")
        for value, kind in zip(step.arguments, rule.arguments.values(), strict=True):
            ensure_of_type(value, kind)
        answer = rule.check(claim, proof, *step.arguments)
        premises = tuple(proof.shown)
        proof.side_conditions(claim)
        ensure(len(proof.shown) == len(step.premises), f"{step.rule} has a spare premise")
        sides = tuple(proof.shown[len(premises) :])
        theorem = self._checked[claim, step] = _issue(
            Theorem, claim=claim, answer=answer, step=step, premises=premises, side_conditions=sides
        )
        return theorem


class _Given(Premises):
    """The premises of one step, in the order that its rule asks for them."""

    def __init__(self, checker: Checker, step: Step) -> None:
        self.checker, self.step = checker, step
        self.shown: list[Theorem] = []

    def spend(self, work: int) -> None:
        self.checker._spend(work)

    def require(self, claim: Claim) -> Any:
        ensure(len(self.shown) < len(self.step.premises), f"{self.step.rule} lacks a premise")
        self.shown.append(self.checker._theorem(claim, self.step.premises[len(self.shown)]))
        return self.shown[-1].answer
