"""The meaning of a formula as typed: which smooth term it equals, and where it is undefined."""

from __future__ import annotations

from itertools import pairwise
from math import isinf

from riskproofs.formula.calculus import derivative
from riskproofs.formula.functions import FUNCTIONS, Function
from riskproofs.formula.tree import ONE, ZERO, Expr, P, add, fold, node, num, substitute, subterms
from riskproofs.kernel.algebra import identical
from riskproofs.kernel.claims import (
    Branch,
    Cell,
    Integrand,
    Knot,
    Layout,
    Limit,
    Premises,
    Primitive,
    Profile,
    Undefined,
    Value,
)
from riskproofs.kernel.domains import Domain, Extended, Line
from riskproofs.kernel.enclosures import enclose
from riskproofs.kernel.errors import Rejected, ensure
from riskproofs.kernel.registry import rule
from riskproofs.kernel.regularity import equal
from riskproofs.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
)

# For a comparison of a with b: the signs of a - b that make it true.
_COMPARISONS = {"lt": NEGATIVE, "le": NONPOSITIVE, "eq": NULL, "ne": NONZERO}


class _Fault(Exception):
    """The formula is undefined throughout the scope."""


class Reader:
    """Reads a formula on a scope over which each of its choices goes one way."""

    def __init__(self, proof: Premises, scope: Domain) -> None:
        self.proof, self.scope = proof, scope
        self._terms: dict[Expr, Expr] = {}

    def read(self, formula: Expr) -> Expr | Undefined:
        try:
            return self.term(formula)
        except _Fault as fault:
            return Undefined(*fault.args)

    def decides(self, condition: Expr) -> bool:
        try:
            return self.truth(condition)
        except _Fault:
            raise Rejected("a condition is undefined") from None

    def _is(self, term: Expr, signs: Signs, otherwise: Signs = 0) -> bool:
        return self.proof.which(term, (signs, otherwise or ANY ^ signs), self.scope) == signs

    def truth(self, condition: Expr) -> bool:
        """& and | stop at the first part that settles them."""
        if condition.op in ("and", "or", "true"):
            return (any if condition.op == "or" else all)(map(self.truth, condition.args))
        a, b = map(self.term, condition.args)
        return self._is(a - b, _COMPARISONS[condition.op])

    def term(self, formula: Expr) -> Expr:
        if formula not in self._terms:
            self._terms[formula] = self._read(formula)
        return self._terms[formula]

    def _read(self, formula: Expr) -> Expr:
        op = formula.op
        if op in ("num", "pi"):
            return formula
        if op in ("sym", "root") or (op == "Integral" and formula.args[1] is P):
            self.proof.regular(formula, self.scope)  # such a binder came with a place or a value
            return formula
        if op == "Integral":
            return self._integral(formula)
        if op == "Piecewise":
            for value, condition in zip(formula.args[::2], formula.args[1::2], strict=True):
                if self.truth(condition):
                    return self.term(value)
            raise _Fault("no condition holds", formula)
        args = [self.term(arg) for arg in formula.args]
        if op in ("add", "mul", "blend"):
            return fold("add" if op == "blend" else op, *args)
        if op == "pow":
            return self._power(formula, *args)
        if op in ("Min", "Max", "Abs"):
            best, *others = [args[0], -args[0]] if op == "Abs" else args
            for other in others:
                if self._is(other - best, NONNEGATIVE, NONPOSITIVE) == (op != "Min"):
                    best = other
            return best
        return self._function(formula, FUNCTIONS[op], args)

    def _power(self, formula: Expr, base: Expr, exponent: Expr) -> Expr:
        if exponent.is_integer:
            if exponent.number <= 0 and self._is(base, NULL):
                raise _Fault("division by zero" if exponent.number else "0**0", formula)
            return base**exponent
        sign = self.proof.which(base, (POSITIVE, NULL, NEGATIVE), self.scope)
        if sign == POSITIVE:
            return base**exponent
        if sign == NULL:
            if self._is(exponent, POSITIVE):
                return ZERO
            raise _Fault("zero to a power that is not positive", formula)
        if exponent.op != "num":
            lo, hi, _, _ = enclose(exponent, self.scope)
            ensure(lo.floor() < lo and hi < lo.floor() + 1, "the exponent may be a whole number")
        raise _Fault("a negative number to a fractional power", formula)

    def _function(self, formula: Expr, function: Function, args: list[Expr]) -> Expr:
        if function.definition:
            try:
                return self.term(function.definition(*args))
            except _Fault:
                raise _Fault(f"outside the domain of {function.name}", formula) from None
        for i, (arg, edges) in enumerate(zip(args, function.domain, strict=True)):
            for edge, side, value in zip(edges, (1, -1), function.image, strict=True):
                if isinf(edge):
                    continue
                gap = side * (arg - int(edge))
                sign = self.proof.which(gap, (POSITIVE, NULL, NEGATIVE), self.scope)
                if sign == NULL and function.closed and i == len(args) - 1:
                    return num(int(value))
                if sign != POSITIVE:
                    raise _Fault(f"outside the domain of {function.name}", formula)
        return function.exact(*args) or function(*args)

    def _integral(self, formula: Expr) -> Expr:
        body, variable, *typed_ends = formula.args
        ensure("p" not in body.free, "an integrand holds p")
        ends = [self.term(end) for end in typed_ends]
        for i, end in enumerate(ends):  # each is 0, or 1, or strictly between
            if self._is(end, NULL, POSITIVE):
                ends[i] = ZERO
            elif self._is(1 - end, NULL, POSITIVE):
                ends[i] = ONE
        integrand: Integrand = self.proof.require(
            Primitive(substitute(body, {variable.name: P}), self.scope.without("p"))
        )
        if integrand.limits is None:
            integral = self.term(node("Integral", integrand.formula, P, *ends))
            return ZERO if ends[0] is ends[1] else integral
        heights = []
        for end in ends:
            if end in (ZERO, ONE):
                height = integrand.limits[end is ONE]
                if not isinstance(height, Expr):
                    if ends[0] is ends[1]:
                        return ZERO
                    raise _Fault("the integral diverges", formula)
                heights.append(height)
            else:
                heights.append(self.term(substitute(integrand.formula, {"p": end})))
        return heights[1] - heights[0]


@rule("reading it as typed")
def reading(claim: Branch, proof: Premises) -> Expr | Undefined:
    return Reader(proof, claim.scope).read(claim.formula)


def branch_on(line: Line, formula: Expr, proof: Premises, scope: Domain) -> Expr:
    term = proof.require(Branch(formula, line.over(scope)))
    ensure(isinstance(term, Expr), "the formula is undefined on a cell")
    return term


def _typed_value(formula: Expr, place: Expr, proof: Premises, scope: Domain) -> Expr | Undefined:
    return proof.require(Branch(substitute(formula, {"p": place}), scope))


def _or_limit(value: Undefined, limit: Extended) -> Expr | Undefined:
    if isinstance(limit, Expr):
        return limit
    how = "the limit is infinite" if isinf(limit) else "there is no limit"
    return value._replace(cause=f"{value.cause}, and {how}")


def _termwise(blend: Expr, end: Expr, proof: Premises, scope: Domain) -> Expr | Undefined:
    """At an end, each term of a blend has its own value or limit."""
    values = []
    for term in blend.args:
        values.append(proof.require(Value(term, end, scope)))
        if isinstance(values[-1], Undefined):
            return values[-1]
    return add(*values)


@rule("by substitution")
def substitution(claim: Value, proof: Premises) -> Expr | Undefined:
    value = _typed_value(claim.formula, claim.place, proof, claim.scope)
    if isinstance(value, Undefined):
        proof.on_line(claim.place, Line(), claim.scope)  # at an end it might take its limit
    return value


@rule("as a limit, since the formula is undefined there")
def extension(claim: Value, proof: Premises, inner: Expr) -> Expr | Undefined:
    ensure(claim.place in (ZERO, ONE), "only an end takes a limit")
    value = _typed_value(claim.formula, claim.place, proof, claim.scope)
    if not isinstance(value, Undefined):
        raise Rejected("the formula is defined there")
    if claim.formula.op == "blend":
        return _termwise(claim.formula, claim.place, proof, claim.scope)
    upper, line = claim.place is ONE, Line()
    if inner not in (ZERO, ONE):
        proof.on_line(inner, line, claim.scope)
        line = line.halves(inner)[upper]
    term = branch_on(line, claim.formula, proof, claim.scope)
    return _or_limit(value, proof.require(Limit(term, upper, line, claim.scope)))


def _may_jump(part: Expr) -> bool:
    """Every other operation is continuous wherever it is defined."""
    if part.op == "Integral":  # both bounds may close in on a pole, where its value is 0
        return all("p" in bound.free for bound in part.args[2:])
    return part.op == "Piecewise" and "p" in part.free


@rule("piece by piece")
def cells(claim: Profile, proof: Premises, inner: tuple[Expr, ...]) -> Layout:
    formula, scope, places = claim.formula, claim.scope, (ZERO, *inner, ONE)
    for place in inner:
        proof.regular(place, scope)
    for lo, hi in pairwise(places):
        proof.signed(hi - lo, POSITIVE, scope)
    lines = [Line(lo, hi) for lo, hi in pairwise(places)]
    terms = [branch_on(line, formula, proof, scope) for line in lines]
    may_jump = any(map(_may_jump, subterms(formula)))
    knots = []
    for i, place in enumerate(places):
        value = _typed_value(formula, place, proof, scope)
        limits: list[Extended | None] = []
        for j, upper in ((i - 1, True), (i, False)):
            if not 0 <= j < len(lines):
                limits.append(None)
            elif may_jump or isinstance(value, Undefined):
                limits.append(proof.require(Limit(terms[j], upper, lines[j], scope)))
            else:
                limits.append(value)
        if isinstance(value, Undefined) and None in limits and formula.op == "blend":
            value = _termwise(formula, place, proof, scope)
        elif isinstance(value, Undefined) and None in limits:
            value = _or_limit(value, next(limit for limit in limits if limit is not None))
        knots.append(Knot(place, value, *limits))
    return Layout(tuple(knots), tuple(map(Cell, lines, terms)))


@rule("with the antiderivative {0}")
def antiderivative(
    claim: Primitive, proof: Premises, formula: Expr, through: tuple[Expr, ...]
) -> Integrand:
    layout: Layout = proof.require(Profile(formula, claim.scope, through))
    for knot in layout.knots[1:-1]:
        if isinstance(knot.value, Undefined) or knot.left is None or knot.right is None:
            raise Rejected("the antiderivative is undefined at a knot")
        for limit in (knot.left, knot.right):
            proof.rise(knot.value, limit, NULL, claim.scope)
    for line, term in layout.cells:
        body = branch_on(line, claim.formula, proof, claim.scope)
        same = identical(derivative(term), body, line.over(claim.scope).positive)
        ensure(same, "that is not an antiderivative")
    start, finish = layout.knots[0].right, layout.knots[-1].left
    assert start is not None and finish is not None
    return Integrand(formula, (start, finish))


@rule("as an integral that converges")
def quadrature(claim: Primitive, proof: Premises, term: Expr) -> Integrand:
    """`term` is the integrand, perhaps in a form that intervals enclose better."""
    equal(
        branch_on(Line(), claim.formula, proof, claim.scope), term, proof, Line().over(claim.scope)
    )
    return Integrand(term, None)
