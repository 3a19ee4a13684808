"""Backtracking over the kernel's rules, with a memory and a budget.

A tactic is a function of the search and a claim. It has three ways to try a rule:

    search.attempt(claim, by(rule, ...))      success ends the tactic; else it learns why not
    search.commit(claim, by(rule, ...))       the same, but failure ends the tactic too
    search.failure_of(other, by(rule, ...))   a lemma, by a given rule; the tactic goes on

The rule's premises go to their own tactics. A tactic that returns, or raises `Stuck`, has failed.
The budget counts work, in units of about a microsecond, so a verdict is the same on any machine.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

from flint import arb

from riskproofs.formula.tree import Expr
from riskproofs.kernel.algebra import normal_form
from riskproofs.kernel.claims import Claim, Which
from riskproofs.kernel.enclosures import code
from riskproofs.kernel.errors import REFUSALS, Rejected
from riskproofs.kernel.premises import Premises
from riskproofs.kernel.replay import STEP_WORK, Step
from riskproofs.kernel.scopes import Scope
from riskproofs.prover.algebra.forms import Product, factored
from riskproofs.prover.sampling.points import Point
from riskproofs.prover.sampling.samples import Samples

KEPT_SAMPLES = 100  # scopes; their values are most of what a long search holds
DEEPEST = 4  # inventive steps, one inside another
INVENTIVE_WORK = (0, 40_000, 150_000, 500_000, 2_000_000)  # for one such step, by level
FACTORING_WORK, FACTORING_WORK_PER_PART = 200, 60
EXPANSION_WORK, FREE_MONOMIALS = 400, 100  # for each monomial past these
Key = TypeVar("Key")
Kept = TypeVar("Kept")


@dataclass(eq=False)
class Stuck(Rejected):
    """Why a claim was not proved, with whatever may help."""

    final: bool = False  # it looks false, so trying harder is useless
    point: Point | None = None  # where it is false, or resists
    mixed: Which | None = None  # a sign that was needed, and is not the same throughout


class Resistance(NamedTuple):
    """The narrowest stretch of the axis on which a sign was not settled, and a point to look at."""

    lo: arb
    hi: arb
    point: Point | None = None


class Exhausted(Exception):
    """The work allowed is spent."""


class _Proved(Exception):
    """Ends the running tactic, whose claim is now proved."""


class Idea(NamedTuple):
    """A rule of the kernel, and its arguments."""

    rule: Callable[..., Any]
    arguments: tuple[Any, ...]
    inventive: bool  # its premises get one level less


def by(rule: Callable[..., Any], *arguments: Any, inventive: bool = False) -> Idea:
    return Idea(rule, arguments, inventive)


class Derivation(NamedTuple):
    """How a claim was proved, apart from its side conditions."""

    idea: Idea
    premises: tuple[Claim, ...]
    answer: Any


class Memory(Generic[Key, Kept]):
    """A table that a tactic keeps, one copy to a search."""

    def of(self, search: "Search") -> dict[Key, Kept]:
        return search.memories.setdefault(self, {})


Tactic = Callable[["Search", Any], None]


class Search(Premises):
    """Finds the premises that rules ask for, with a tactic for each kind of claim."""

    def __init__(self, tactics: Mapping[type, Tactic]) -> None:
        self.tactics = tactics
        self.level = DEEPEST  # how inventive a tactic may be
        self.deepening = False  # inside a loop that raises the level
        self.spent, self.ceiling = 0, 0
        self.proofs: dict[Claim, Derivation] = {}
        self.memories: dict[Memory, dict] = {}  # read through `Memory.of`, which knows the types
        self.resisted: Resistance | None = None
        self._failures: dict[Claim, tuple[int, Stuck]] = {}
        self._nesting: Counter[object] = Counter()
        self._samples = lru_cache(KEPT_SAMPLES)(partial(Samples, spend=self.spend))
        self._open: dict[Claim, Stuck] = {}  # being tried, with the clues from failures so far
        self._premises: list[Claim] = []
        self._steps: dict[Claim, Step] = {}
        self._multiplied_out: set[Expr] = set()

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.ceiling:  # the work is not done, so it costs only what was left
            self.spent = max(self.spent - work, self.ceiling + 1)
            raise Exhausted

    def factored(self, term: Expr, scope: Scope) -> Product:
        """Factor a term, and pay for it: once more, the first time, if it multiplies out large."""
        self.spend(FACTORING_WORK + FACTORING_WORK_PER_PART * code(term).size)
        product = factored(term, scope)
        if term not in self._multiplied_out:
            self._multiplied_out.add(term)
            size = len(normal_form(term, scope.positive))
            self.spend(EXPANSION_WORK * max(size - FREE_MONOMIALS, 0))
        return product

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

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Let a `deepened` tactic go through its levels again."""
        with self.at_level(DEEPEST):
            self.deepening = False
            yield

    def start_over(self) -> None:
        """Forget all but the proofs: what failed on a small budget may succeed on a large one."""
        self._failures.clear()
        self.memories.clear()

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
            idea, premises, _ = self.proofs[claim]
            outer, self._premises = self._premises, list(premises)
            try:
                self.side_conditions(claim)
                needed = self._premises
            finally:
                self._premises = outer
            self._steps[claim] = Step(
                idea.rule.__name__, idea.arguments, tuple(map(self.step, needed))
            )
        return self._steps[claim]

    def can(self, claim: Claim) -> bool:
        try:
            self.require(claim)
        except Stuck:
            return False
        return True

    def attempt(self, claim: Claim, idea: Idea) -> Stuck:
        """Try a rule on the running tactic's claim. This returns only if it fails, to say why."""
        failure = self.failure_of(claim, idea)
        if failure is None:
            raise _Proved
        clues = self._open[claim]
        clues.point, clues.mixed = failure.point or clues.point, clues.mixed or failure.mixed
        return failure

    def commit(self, claim: Claim, idea: Idea) -> NoReturn:
        """Let one rule have the last word on the running tactic's claim."""
        raise self.attempt(claim, idea)

    def stop_if_proved(self, claim: Claim) -> None:
        """End a tactic whose lemmas have led to its own claim."""
        if claim in self.proofs:
            raise _Proved

    def failure_of(self, claim: Claim, idea: Idea) -> Stuck | None:
        """Try one rule. On success the claim is remembered as proved."""
        if claim in self.proofs:
            return None
        if not idea.inventive:
            return self._apply(claim, idea)
        # One unlucky idea must not use up what the others need.
        with self.allowing(INVENTIVE_WORK[self.level]), self.at_level(self.level - 1):
            return self._apply(claim, idea)
        return Stuck()

    def _find(self, claim: Claim) -> Derivation:
        level, failure = self._failures.get(claim, _UNTRIED)
        if claim in self._open or level >= self.level or failure.final:
            raise replace(failure)  # a copy, or the memory would hold on to its traceback
        outer, self._premises = self._premises, []  # what a tactic asks is no premise of the rule
        self._open[claim] = Stuck()
        try:
            self.tactics[type(claim)](self, claim)
            self.stop_if_proved(claim)
            raise self._open[claim]
        except _Proved:
            return self.proofs[claim]
        except REFUSALS as error:
            failure = error if isinstance(error, Stuck) else Stuck()
            self._failures[claim] = self.level, replace(failure)
            raise failure from None
        finally:
            del self._open[claim]
            self._premises = outer

    def _apply(self, claim: Claim, idea: Idea) -> Stuck | None:
        self.spend(STEP_WORK)
        outer, self._premises = self._premises, []
        try:
            answer = idea.rule(claim, self, *idea.arguments)
            found = Derivation(idea, (*self._premises,), answer)
            self.proofs.setdefault(claim, found)  # a detour may have proved it on the way
        except REFUSALS as error:
            return error if isinstance(error, Stuck) else Stuck()
        finally:
            self._premises = outer
        return None


_UNTRIED = -1, Stuck()


def deepened(tactic: Tactic) -> Tactic:
    """Run a tactic at each level in turn, so that the simplest proof is found first."""

    def levels(search: Search, claim: Any) -> None:
        if search.deepening:
            tactic(search, claim)
            return
        for level in range(DEEPEST + 1):
            with search.at_level(level):
                try:
                    tactic(search, claim)
                except Stuck as failure:
                    if failure.final or failure.mixed or level == DEEPEST:
                        raise

    return levels
