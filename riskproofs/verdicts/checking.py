"""Checking a functional: all seven properties, its pivot, and what its entry expects."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal, NamedTuple

from riskproofs.catalog import Functional
from riskproofs.catalog import functional as load
from riskproofs.catalog.functional import PROPERTIES
from riskproofs.display import Displayed
from riskproofs.errors import InputError
from riskproofs.formula.balls import ball
from riskproofs.formula.precision import exclusive, exclusive_property
from riskproofs.formula.printer import to_text
from riskproofs.formula.tree import ONE, ZERO, Expr
from riskproofs.kernel import certificates
from riskproofs.kernel.certificates import Established, Heading, Proof, establish
from riskproofs.kernel.claims import Branch, Shape, Undefined
from riskproofs.kernel.replay import Checker, Theorem, working_conditions
from riskproofs.kernel.statements import Statement
from riskproofs.prover.conditions import negation
from riskproofs.prover.decisions import Decider
from riskproofs.prover.layouts import closed_form
from riskproofs.prover.search import Resistance
from riskproofs.prover.turns import pivot_candidates
from riskproofs.prover.witnesses import SIMPLE
from riskproofs.verdicts.results import Result, Verdict, witness_of

MAX_EFFORT = 1000
Outcome = Literal["met", "failed", "unknown"]


class Expectation(NamedTuple):
    """What an entry says of a property, or of its definition, and how that turned out."""

    expected: str  # "true", "false", or the condition under which it holds
    outcome: Outcome
    detail: str | None = None


class Session:
    """One functional's search, and the proofs that the kernel has accepted so far."""

    def __init__(self, functional: Functional, effort: float = 1) -> None:
        if not 0 < effort <= MAX_EFFORT:
            raise InputError(f"effort must be above 0 and at most {MAX_EFFORT}")
        ranges = {name: parameter.range for name, parameter in functional.parameters.items()}
        self.heading = Heading(
            functional.id, functional.formula, ranges, functional.where, functional.definition
        )
        self.decider = Decider(self.heading.subject, effort)
        if self.decider.is_empty():  # everything would hold
            raise InputError(f"{functional.id}: where = {functional.where!r} rules out every value")
        self.checker = Checker()
        self.proofs: list[Proof] = []
        self.established: list[Established] = []

    def accept(self, proof: Proof) -> Established:
        self.established.append(establish(self.heading.subject, proof, self.checker))
        self.proofs.append(proof)
        return self.established[-1]

    def show(self, statement: Statement, share: float = 1) -> Established | None:
        proof = self.decider.prove(statement, share)
        return self.accept(proof) if proof else None

    def result(self, property: str) -> Result:
        proof = self.decider.decide(property)
        if proof is None:
            return Result(property, Verdict.UNKNOWN, _reason(self.decider.resisted.get(property)))
        established = self.accept(proof)
        if established.statement.kind == "holds":
            return Result(property, Verdict.PROVED, established=established)
        return Result(
            property, Verdict.REFUTED, None, witness_of(established), established=established
        )

    def certificate(self) -> dict[str, Any]:
        with working_conditions():
            return certificates.write(self.heading, self.proofs)


def _reason(resisted: Resistance | None) -> str:
    lo, hi = (
        (resisted.lo.str(8, radius=False), resisted.hi.str(8, radius=False)) if resisted else (0, 1)
    )
    place = f"near p = {lo}" if lo == hi else f"for p in [{lo}, {hi}]"
    return f"no proof or witness in the budget: a sign resisted {place}; more effort may settle it"


@dataclass(frozen=True, repr=False)
class Checked(Displayed):
    """The verdicts on a functional, over the whole range of its parameters."""

    functional: Functional
    properties: dict[str, Result]
    expectations: dict[str, Expectation]
    limit_ends: tuple[int, ...]  # the ends, 0 or 1, at which the formula takes its limit
    session: Session

    continuous = property(lambda self: self.properties["continuous"])
    nondecreasing = property(lambda self: self.properties["nondecreasing"])
    nonincreasing = property(lambda self: self.properties["nonincreasing"])
    pivot = property(lambda self: self.properties["pivot"])
    convex = property(lambda self: self.properties["convex"])
    concave = property(lambda self: self.properties["concave"])
    dominant = property(lambda self: self.properties["dominant"])

    def __bool__(self) -> bool:
        raise TypeError('ask for one verdict, as in check(...).dominant.verdict == "proved"')

    def __repr__(self) -> str:
        return "\n  ".join([repr(self.functional), *map(str, self.properties.values())])

    @property
    def expr(self) -> Any:
        return self.functional.expr

    @exclusive_property
    def certificate(self) -> dict[str, Any]:
        """For `json.dump`, and then for `riskproofs verify`."""
        return self.session.certificate()

    def explain(self) -> str:
        """The proofs, in words."""
        from riskproofs.verdicts.explanation import as_text, explain

        return as_text(explain(self.session.heading.subject, self.session.established))

    def to_json(self) -> dict[str, Any]:
        functional = self.functional
        return {
            "id": functional.id,
            "formula": functional.formula,
            "parameters": {name: str(x.range) for name, x in functional.parameters.items()},
            "where": functional.where,
            "limit_taken_at": [str(end) for end in self.limit_ends],
            "properties": {name: result.to_json() for name, result in self.properties.items()},
            "expectations": {name: x._asdict() for name, x in self.expectations.items()},
        }


@exclusive
def check(thing: object, /, *, effort: float = 1, **parameters: object) -> Checked:
    """Prove or refute each property of a functional, for every value of its parameters.

    `thing` is a sympy expression or string in p, a catalogue id, a path, or a `Functional`. Each
    keyword gives a parameter a value, or a range such as "(0, 1]". `effort` scales the budget.
    """
    functional = load(thing, **parameters)
    session = Session(functional, effort)
    # The pivot rests on the others, so its proof comes last.
    found = {name: session.result(name) for name in sorted(PROPERTIES, key="pivot".__eq__)}
    results = {name: found[name] for name in PROPERTIES}
    if results["pivot"].verdict == "proved":
        results["pivot"] = replace(results["pivot"], pivot=_pivot(session, results))
    if results["dominant"].verdict == "proved":
        convex = results["convex"].verdict == "proved"
        lemmas = {
            "lemma2": results["pivot"].verdict == "proved",
            "lemma3": convex and session.show(Statement("differentiable"), 0.2),
            "remark7": convex,
        }
        results["dominant"] = replace(results["dominant"], by=tuple(filter(lemmas.get, lemmas)))
    expectations = {
        name: _expectation(session, results[name], claim)
        for name, claim in functional.expect.items()
    }
    if functional.definition:
        expectations["definition"] = _definition(session)
    return Checked(functional, results, expectations, _limit_ends(session), session)


def _pivot(session: Session, results: dict[str, Result]) -> Expr | None:
    for name, end in (("nondecreasing", ZERO), ("nonincreasing", ONE)):
        if results[name].verdict == "proved":
            return end
    (claim,) = Statement("dominant").claims(session.heading.subject)
    with session.decider.trying(1.5) as search:
        for place in pivot_candidates(search, claim):
            if session.show(Statement("pivot_at", data=(place,)), 0.6):
                return place
    return None


def _expectation(session: Session, result: Result, claim: bool | Expr) -> Expectation:
    if isinstance(claim, Expr) and all(
        session.heading.ranges[n].value is not None for n in claim.free
    ):
        claim = not session.decider.within({}, claim).is_empty()
    if isinstance(claim, bool):
        agrees = (result.verdict == "proved") == claim
        outcome: Outcome = (
            "unknown" if result.verdict == "unknown" else "met" if agrees else "failed"
        )
        detail = {"met": None, "unknown": result.reason, "failed": f"it is {result.verdict}"}
        return Expectation(str(claim).lower(), outcome, detail[outcome])
    property, text, outside = result.property, to_text(claim), negation(claim)
    shown = [
        session.show(Statement(property, when=claim), 2),
        session.show(Statement(property, "fails", when=outside), 2),
    ]
    if not shown[0] and (found := session.decider.within({}, claim).decide(property)):
        statement = replace(found.statement, when=claim)
        shown[0] = established = session.accept(Proof(statement, found.steps))
        if statement.kind != "holds":
            return Expectation(text, "failed", f"it is refuted there: {witness_of(established)}")
    if not shown[1] and (found := session.decider.within({}, outside).holding_somewhere(property)):
        session.accept(Proof(replace(found.statement, when=outside), found.steps))
        values = ", ".join(f"{name} = {x}" for name, x in found.statement.ranges.items())
        return Expectation(text, "failed", f"it is proved outside that too, for {values}")
    if all(shown):
        return Expectation(text, "met")
    side = "it fails at every other value" if shown[0] else "it holds there"
    return Expectation(text, "unknown", f"no proof within the budget that {side}")


def _definition(session: Session) -> Expectation:
    """The definition on general arms must reduce to the formula on Ber(p)."""
    expected = "a definition that reduces to the formula on Ber(p)"
    if session.show(Statement("definition")):
        return Expectation(expected, "met")
    (claim,) = Statement("definition").claims(session.heading.subject)
    with session.decider.trying():
        difference = closed_form(session.decider.search, claim.formula, claim.scope)
        for values in islice(session.decider.all_admitted(), 20):
            for x in SIMPLE[1]:
                gap = ball(difference, {**values, "p": x})
                if gap > 0 or gap < 0:
                    place = ", ".join(f"{n} = {value}" for n, value in {"p": x, **values}.items())
                    detail = f"they differ by {abs(gap).str(6, radius=False)} at {place}"
                    return Expectation(expected, "failed", detail)
    return Expectation(expected, "unknown", "no proof within the budget")


def _limit_ends(session: Session) -> tuple[int, ...]:
    """Where some part of the proof that ρ is defined had to take a limit."""
    defined = session.decider.decide("defined")
    if not defined or defined.statement.kind != "holds":
        return ()
    found: set[int] = set()
    seen: set[int] = set()

    def visit(theorem: Theorem) -> None:
        if id(theorem) in seen:
            return
        seen.add(id(theorem))
        if theorem.step.rule == "cells":
            branches = [t for t in theorem.premises if isinstance(t.claim, Branch)]
            values = [t.answer for t in branches if "p" not in t.claim.scope.ranges]
            found.update(end for end in (0, 1) if isinstance(values[-end], Undefined))
        elif isinstance(theorem.claim, Shape):
            for premise in theorem.premises:
                visit(premise)

    visit(establish(session.heading.subject, defined, session.checker).theorem)
    return tuple(sorted(found))
