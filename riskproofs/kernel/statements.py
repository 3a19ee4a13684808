"""What a verdict says, and the claims that it rests on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from flint import fmpq

from riskproofs.formula.ranges import Range
from riskproofs.formula.tree import MINUS_ONE, ONE, PI, TRUE, ZERO, Expr, P, node, substitute
from riskproofs.kernel.claims import MEANINGS, Shape
from riskproofs.kernel.domains import NOWHERE, box
from riskproofs.kernel.errors import ensure

Values = Mapping[str, fmpq]
Kind = Literal["holds", "fails", "fails at"]


@dataclass(frozen=True)
class Subject:
    """A formula in p, for the parameter values in some ranges that meet a condition."""

    formula: Expr
    ranges: Mapping[str, Range]
    where: Expr = TRUE
    definition: Expr | None = None  # its meaning on any reward X, by E and Var

    def part(self, ranges: Mapping[str, Range], when: Expr = TRUE) -> Subject:
        """Some of the parameter values."""
        ensure(ranges.keys() <= self.ranges.keys(), "there is no such parameter")
        inside = all(self.ranges[name].covers(span) for name, span in ranges.items())
        ensure(inside, "a statement reaches outside the parameters' ranges")
        where = when if self.where is TRUE else node("and", self.where, when)
        return replace(
            self, ranges={**self.ranges, **ranges}, where=self.where if when is TRUE else where
        )


@dataclass(frozen=True)
class Statement:
    """A property holds at every parameter value, fails at every one, or fails at `values`.

    `ranges` and `when` narrow the subject's parameter values.
    """

    property: str
    kind: Kind = "holds"
    values: Values = field(default_factory=dict)
    ranges: Mapping[str, Range] = field(default_factory=dict)
    when: Expr = TRUE
    data: tuple[Expr, ...] = ()

    def claims(self, subject: Subject) -> list[Shape]:
        """All of these must be proved."""
        subject, property = subject.part(self.ranges, self.when), self.property
        formula = subject.formula
        if property == "definition":
            ensure(subject.definition and self.kind == "holds", "there is no definition")
            negated = node("mul", MINUS_ONE, on_bernoulli(subject.definition or ZERO))
            property, formula = "zero", node("add", formula, negated)
        ensure(property in MEANINGS, "there is no such property")
        ensure(len(self.data) == MEANINGS[property].count("{"), "the property lacks its numbers")
        ensure(all("p" not in t.free for t in (subject.where, *self.data)), "p is out of place")
        if self.kind != "fails at":
            fixed = {name: r.value for name, r in subject.ranges.items() if r.value is not None}
            scope = box({name: r for name, r in subject.ranges.items() if name not in fixed})
            formula, where, *data = (
                substitute(t, fixed) for t in (formula, subject.where, *self.data)
            )
            return [Shape(property, self.kind == "holds", formula, scope, where, tuple(data))]
        ensure(self.values.keys() == subject.ranges.keys(), "the witness must give every parameter")
        inside = all(span.holds(self.values[name]) for name, span in subject.ranges.items())
        ensure(inside and not self.data, "the witness is outside the parameters' ranges")
        claims = [Shape(property, False, substitute(formula, self.values), NOWHERE)]
        if subject.where is not TRUE:  # this formula is defined only if the values meet `where`
            indicator = node("Piecewise", PI, substitute(subject.where, self.values))
            claims.append(Shape("defined", True, indicator, NOWHERE))
        return claims


def on_bernoulli(definition: Expr) -> Expr:
    """A formula in expectations of X, as a formula in p when X is Ber(p)."""
    if not definition.args:
        return definition
    args = [on_bernoulli(arg) for arg in definition.args]
    if definition.op not in ("E", "Var"):
        return node(definition.op, *args)
    at_0, at_1 = (substitute(args[0], {"X": x}) for x in (ZERO, ONE))
    if definition.op == "E":
        return node("add", node("mul", 1 - P, at_0), node("mul", P, at_1))
    gap = node("add", at_1, node("mul", MINUS_ONE, at_0))
    return node("mul", P, 1 - P, gap, gap)
