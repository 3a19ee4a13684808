"""How a rule leans on other claims."""

from typing import Any

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import Expr
from riskproofs.kernel.answers import difference
from riskproofs.kernel.claims import Branch, Claim, OnLine, Regular, Sign, Value, Which
from riskproofs.kernel.errors import ensure
from riskproofs.kernel.scopes import Extended, Line, Scope, bounds, relevant
from riskproofs.kernel.signs import ANY, NONNEGATIVE, POSITIVE, Signs, of_number, within


class Premises:
    """A replay takes each premise's proof from the certificate; the search looks for one.

    A premise about a rational number is checked on the spot, and needs no step.
    """

    def require(self, claim: Claim) -> Any:
        """Prove a claim and give its answer, or raise `Rejected`."""
        raise NotImplementedError

    def spend(self, work: int) -> None:
        """Account for work that is about to be done, in units of about a microsecond."""
        raise NotImplementedError

    def side_conditions(self, claim: Claim) -> None:
        """The part of a claim that is the same for every rule. Each step proves it, last."""
        if isinstance(claim, OnLine):
            self.proper(claim.line, claim.scope)
            self.regular(claim.term, claim.line.over(claim.scope))
        elif isinstance(claim, Value):
            self.in_range(claim.place, claim.scope.axis.span, claim.scope)
        elif isinstance(claim, Sign):  # rules compare sets of signs as numbers
            ensure(within(claim.signs, ANY), "that is not a set of signs")

    def regular(self, term: Extended, scope: Scope) -> None:
        if isinstance(term, Expr) and term.op != "num":
            self.require(Regular(term, relevant(scope, term.free)))

    def signed(self, term: Expr, signs: Signs, scope: Scope) -> None:
        if term.op == "num":
            ensure(of_number(term.number) & signs, "a number has the wrong sign")
        else:
            self.require(Sign(term, signs, relevant(scope, term.free)))

    def which(self, term: Expr, options: tuple[Signs, ...], scope: Scope) -> Signs:
        if term.op != "num":
            return self.require(Which(term, options, relevant(scope, term.free)))
        found = [signs for signs in options if of_number(term.number) & signs]
        ensure(found, "a number has the wrong sign")
        return found[0]

    def term_of(self, formula: Expr, scope: Scope) -> Expr:
        """The term that a formula equals; it must be defined."""
        term = self.require(Branch(formula, scope))
        ensure(isinstance(term, Expr), "a formula is undefined")
        return term

    def rise(self, start: Extended, finish: Extended, signs: Signs, scope: Scope) -> None:
        """finish - start has one of these signs; either may be infinite."""
        size = difference(start, finish)
        if isinstance(size, Expr):
            self.signed(size, signs, scope)
        else:
            ensure(within(of_number(size), signs), "infinite values are out of order")

    def in_range(self, x: Expr, span: Range, scope: Scope) -> None:
        self.regular(x, scope)
        for gap, signs in bounds(x, span):
            self.signed(gap, signs, scope)

    def on_line(self, x: Expr, line: Line, scope: Scope) -> None:
        self.regular(x, scope)
        self.rise(line.lo, x, POSITIVE, scope)
        self.rise(x, line.hi, POSITIVE, scope)

    def proper(self, line: Line, scope: Scope) -> None:
        self.regular(line.lo, scope)
        self.regular(line.hi, scope)
        whole = Line.across(line.name, line.hull)
        for lower, higher in ((whole.lo, line.lo), (line.hi, whole.hi)):
            if lower != higher:
                self.rise(lower, higher, NONNEGATIVE, scope)
        self.rise(line.lo, line.hi, POSITIVE, scope)
