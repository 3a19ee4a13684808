"""Backtracking over the kernel's rules, with a memory and a budget.

A tactic is a generator. It yields attempts at its claim, and is sent the reason why each failed.
The budget counts work, in units of about a microsecond, so a verdict is the same on any machine.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from flint import arb

from riskproofs.kernel.claims import Claim, Which
from riskproofs.kernel.errors import REFUSALS, Rejected
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.replay import STEP_WORK, Step
from riskproofs.kernel.rules import RULES
from riskproofs.kernel.scopes import Scope
from riskproofs.prover.samples import Point, Samples

KEPT_SAMPLES = 100  # scopes; their values are most of what a long search holds
DEEPEST = 4  # inventive steps, one inside another
INVENTIVE_WORK = (0, 40_000, 150_000, 500_000, 2_000_000)  # for one such step, by level


@dataclass(eq=False)
class Stuck(Rejected):
    """Why a claim was not proved, with whatever may help."""

    final: bool = False  # it looks false, so trying harder is useless
    point: Point | None = None  # where it is false, or resists
    mixed: Which | None = None  # a sign that was needed, and is not the same throughout


class Resistance(NamedTuple):
    """The narrowest stretch of p on which a sign could not be settled, and a point to look at."""

    lo: arb
    hi: arb
    point: Point | None = None


class Exhausted(Exception):
    """The work allowed is spent."""


class Attempt(NamedTuple):
    rule: str
    arguments: tuple[Any, ...] = ()
    inventive: bool = False  # its premises get one level less


class Found(NamedTuple):
    """How a claim was proved, apart from its side conditions."""

    rule: str
    arguments: tuple[Any, ...]
    premises: tuple[Claim, ...]
    answer: Any


def by(rule: str, *arguments: Any, inventive: bool = False) -> Attempt:
    return Attempt(rule, arguments, inventive)


Attempts = Generator[Attempt, Stuck, None]
Outcome = Generator[Attempt, Stuck, Stuck]  # attempts, and then why they failed
Tactic = Callable[["Search", Any], Attempts]
TACTICS: dict[type, Tactic] = {}


def tactic(kind: type) -> Callable[[Tactic], Tactic]:
    return lambda function: TACTICS.setdefault(kind, function)


class Search(Premises):
    def __init__(self) -> None:
        self.level = DEEPEST  # how inventive a tactic may be
        self.deepening = False  # inside a loop that raises the level
        self.spent, self.ceiling = 0, 0
        self.proofs: dict[Claim, Found] = {}
        self.notes: dict[Any, Any] = {}  # tactics' own memory
        self.resisted: Resistance | None = None
        self._failures: dict[Claim, tuple[int, Stuck]] = {}
        self._nesting: Counter[object] = Counter()
        self._samples = lru_cache(KEPT_SAMPLES)(partial(Samples, spend=self.spend))
        self._open: set[Claim] = set()
        self._premises: list[Claim] = []
        self._steps: dict[Claim, Step] = {}

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.ceiling:
            raise Exhausted

    @contextmanager
    def allowing(self, work: int) -> Iterator[None]:
        """Give up on the block after this much work, or when an enclosing allowance ends."""
        outer = self.ceiling
        self.ceiling = min(outer, self.spent + work) if outer else self.spent + work
        try:
            yield
        except Exhausted:
            if outer and self.spent > outer:
                raise
        finally:
            self.ceiling = outer

    @contextmanager
    def at_level(self, level: int) -> Iterator[None]:
        before = self.level, self.deepening
        self.level, self.deepening = level, True
        try:
            yield
        finally:
            self.level, self.deepening = before

    def nesting(self, kind: object) -> int:
        """How many blocks of this kind the search is inside."""
        return self._nesting[kind]

    @contextmanager
    def nested(self, kind: object) -> Iterator[None]:
        self._nesting[kind] += 1
        try:
            yield
        finally:
            self._nesting[kind] -= 1

    def if_proved(self, claim: Claim) -> Attempts:
        """Ends a tactic that has proved its claim by calling `failure_of` itself."""
        if claim in self.proofs:
            yield Attempt(self.proofs[claim].rule)

    def note_resistance(self, found: Resistance) -> None:
        known = self.resisted
        if known is None or found.hi - found.lo < known.hi - known.lo:
            self.resisted = found

    def samples(self, scope: Scope, along: str | None = None) -> Samples:
        return self._samples(scope, along if len(scope.box) > 1 else None)

    def require(self, claim: Claim) -> Any:
        found = self.proofs.get(claim) or self._find(claim)
        self._premises.append(claim)
        return found.answer

    def step(self, claim: Claim) -> Step:
        """The whole proof of a proved claim. Side conditions wait until now, as few are needed."""
        if claim not in self._steps:
            rule, arguments, premises, _ = self.proofs[claim]
            outer, self._premises = self._premises, list(premises)
            try:
                self.side_conditions(claim)
                needed = self._premises
            finally:
                self._premises = outer
            self._steps[claim] = Step(rule, arguments, tuple(map(self.step, needed)))
        return self._steps[claim]

    def can(self, claim: Claim) -> bool:
        try:
            self.require(claim)
        except Stuck:
            return False
        return True

    def _find(self, claim: Claim) -> Found:
        level, failure = self._failures.get(claim, (-1, Stuck()))
        if claim in self._open or level >= self.level or failure.final:
            raise replace(failure)  # a copy, or the memory would hold on to its traceback
        outer, self._premises = self._premises, []  # what a tactic asks is no premise of the rule
        self._open.add(claim)
        try:
            self._run(claim)
        except REFUSALS as error:
            failure = error if isinstance(error, Stuck) else Stuck()
            self._failures[claim] = self.level, replace(failure)
            raise failure from None
        finally:
            self._open.discard(claim)
            self._premises = outer
        return self.proofs[claim]

    def _run(self, claim: Claim) -> None:
        attempts, best = TACTICS[type(claim)](self, claim), Stuck()
        try:
            attempt = next(attempts)
            while True:
                try:
                    failure = self.failure_of(claim, attempt)
                except Exhausted as exhausted:  # perhaps only an allowance that the tactic set
                    attempt = attempts.throw(exhausted)
                    continue
                if not failure:
                    return
                best = Stuck(False, failure.point or best.point, best.mixed or failure.mixed)
                attempt = attempts.send(failure)
        except StopIteration:
            if claim not in self.proofs:
                raise best from None
        finally:
            attempts.close()

    def failure_of(self, claim: Claim, attempt: Attempt) -> Stuck | None:
        """Try one rule. On success the claim is remembered as proved."""
        if claim in self.proofs:
            return None
        if not attempt.inventive:
            return self._apply(claim, attempt)
        # One unlucky idea must not use up what the others need.
        with self.allowing(INVENTIVE_WORK[self.level]), self.at_level(self.level - 1):
            return self._apply(claim, attempt)
        return Stuck()

    def _apply(self, claim: Claim, attempt: Attempt) -> Stuck | None:
        self.spend(STEP_WORK)
        outer, self._premises = self._premises, []
        try:
            answer = RULES[attempt.rule].check(claim, self, *attempt.arguments)
            found = Found(attempt.rule, attempt.arguments, (*self._premises,), answer)
            self.proofs.setdefault(claim, found)  # a detour may have proved it on the way
        except REFUSALS as error:
            return error if isinstance(error, Stuck) else Stuck()
        finally:
            self._premises = outer
        return None


def deepened(tactic: Tactic) -> Tactic:
    """Run a tactic at each level in turn, so that the simplest proof is found first."""

    def levels(search: Search, claim: Any) -> Attempts:
        if search.deepening:
            yield from tactic(search, claim)
            return
        for level in range(DEEPEST + 1):
            with search.at_level(level):
                try:
                    yield from tactic(search, claim)
                except Stuck as failure:
                    if failure.final or failure.mixed or level == DEEPEST:
                        raise

    return levels
