"""The questions that a map asks about one property, and the answers of the search."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from riskproofs.formula.calculus import derivative
from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import TRUE, Expr, node
from riskproofs.kernel.answers import Layout
from riskproofs.kernel.claims import Limit, Profile
from riskproofs.kernel.errors import REFUSALS
from riskproofs.kernel.regularity import at
from riskproofs.kernel.rules.cases import case_analysis
from riskproofs.kernel.rules.shapes import CURVED
from riskproofs.kernel.scopes import Line, Scope
from riskproofs.kernel.statements import Proof, Statement, Values
from riskproofs.prover.algebra.solving import zeros
from riskproofs.prover.questions.decisions import Decider
from riskproofs.prover.search import Search, Stuck
from riskproofs.prover.tactics.cases import bases

Ranges = Mapping[str, Range]
Conditions = tuple[Expr, ...]
Seen = bool | None  # whether it seems to hold; None where `where` excludes the values
POINT_SHARE, EQUATION_SHARE = 0.05, 0.1  # of one try: to confirm a look, and to find equations


class Survey:
    """Of a property of a functional, over the parameters in `names`."""

    shares = 30  # the whole map's budget, in tries at one question
    first_share = 1.0  # for the first try at a stretch

    def __init__(self, decider: Decider, property: str, names: Sequence[str]) -> None:
        self.decider, self.property, self.names = decider, property, names
        self.whole = decider.subject.ranges
        self._refuted: list[Ranges] = []  # boxes on which a proof overrules the looks
        self._limit = decider.search.spent + self.shares * decider.work

    @property
    def spent(self) -> bool:
        return self.decider.search.spent > self._limit

    def seems(self, box: Ranges, values: Values) -> Seen:
        """At these values, and those that the box fixes."""
        known = {x: values.get(x, span.value) for x, span in box.items()}
        point = {x: value for x, value in known.items() if value is not None}
        seen = self._look(point)
        return seen and not self.is_refuted({x: Range(value, value) for x, value in point.items()})

    def is_refuted(self, box: Ranges) -> bool:
        return any(all(known[x].covers(box[x]) for x in self.names) for known in self._refuted)

    def overrules(self, box: Ranges, share: float) -> bool:
        """Try to refute a box in spite of the looks: a witness may be exp(-10^4) from an end."""
        if self.spent or self.is_refuted(box) or not self._refutation(box, share, ()):
            return False
        self._refuted.append(box)
        return True

    def proof(
        self, box: Ranges, holds: Seen, share: float = 1, conditions: Conditions = ()
    ) -> Proof | None:
        if self.spent or holds is None:
            return None
        if not holds:
            plausible = self.is_refuted(box) or self._may_fail(box, conditions)
            return self._refutation(box, share, conditions) if plausible else None
        return self.decider.prove(
            Statement(self.property, ranges=box, when=all_of(conditions)), share
        )

    def at_point(self, box: Ranges) -> Proof | None:
        if found := self.decider.within(box).decide(self.property):
            return Proof(replace(found.statement, ranges=box), found.steps)
        return None

    def _look(self, values: Values) -> Seen:
        return self.decider.seems(self.property, values)

    def _may_fail(self, box: Ranges, conditions: Conditions) -> bool:
        """Throughout. The search takes its own samples of a property."""
        return True

    def _refutation(self, box: Ranges, share: float, conditions: Conditions) -> Proof | None:
        statement = Statement(self.property, "fails", ranges=box, when=all_of(conditions))
        return self.decider.prove(statement, share)

    @cached_property
    def equations(self) -> list[Expr]:
        """Terms in the parameters on whose signs the answer may turn."""
        inside = {x: r._replace(lo_open=True, hi_open=True) for x, r in self.whole.items()}
        scope = self.decider.subject.axis.scope({name: inside[name] for name in self.names})
        found: list[Expr] = []
        with self.decider.trying(EQUATION_SHARE):
            for term in self._features(scope):
                found.append(term)  # one by one, as the budget may end
        ideas = [derivation.idea for derivation in self.decider.search.proofs.values()]
        found += [idea.arguments[0] for idea in ideas if idea.rule is case_analysis]
        factors: list[Expr] = []
        for term in dict.fromkeys(x for x in found if x.free and x.free <= {*self.names}):
            with suppress(*REFUSALS):
                factors += bases(term, scope)
        return [term for term in dict.fromkeys(factors) if term.free]

    def _features(self, scope: Scope) -> Iterator[Expr]:
        """The jumps, and the least and greatest values of the derivative that decides."""
        search, subject = self.decider.search, self.decider.subject
        (shape,) = Statement("defined").claims(subject)  # with the fixed parameters put in
        try:
            layout: Layout = search.require(Profile(shape.formula, scope))
        except Stuck as failure:
            yield from [failure.mixed.term] if failure.mixed else []
            return
        if layout.is_defined:
            yield from (jump.size for jump in layout.jumps if isinstance(jump.size, Expr))
        for cell in layout.cells:
            slope = cell.curvature if self.property in CURVED else cell.slope
            yield from extreme_values(search, slope, cell.line, scope)


def extreme_values(search: Search, term: Expr, line: Line, scope: Scope) -> Iterator[Expr]:
    """A term first changes sign at an end, or at a tangency: its factors' values there."""
    for factor in bases(term, line.over(scope)):
        for upper in (False, True):
            try:
                limit = search.require(Limit(factor, upper, line, scope))
                yield from [limit] if isinstance(limit, Expr) else []
            except Stuck as failure:
                yield from [failure.mixed.term] if failure.mixed else []
        with suppress(*REFUSALS):
            turns = zeros(derivative(factor, line.name), line.name, line.over(scope))
            yield from [at(factor, line.name, x) for x in turns]


def all_of(conditions: Conditions) -> Expr:
    if len(conditions) > 1:
        return node("and", *conditions)
    return conditions[0] if conditions else TRUE
